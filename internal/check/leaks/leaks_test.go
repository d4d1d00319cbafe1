package leaks

import (
	"strings"
	"testing"

	"pubcheck/internal/chunk"
	"pubcheck/internal/leak"
	"pubcheck/internal/testkit"
	"pubcheck/internal/unwrap"
)

func TestPointerDoesNotRepeatTheValue(t *testing.T) {
	user := testkit.User()
	found := describe(unwrap.Part{Path: "a.json", Kind: unwrap.Content}, leak.Match{Rule: leak.HomeFolder, Value: user},
		chunk.Position{Line: 1, Column: 1, Pointer: "/people/" + user + "/folder"})
	if strings.Contains(found.Pointer, user) || !strings.HasSuffix(found.Pointer, "***/folder") {
		t.Errorf("the pointer is %q", found.Pointer)
	}
}
