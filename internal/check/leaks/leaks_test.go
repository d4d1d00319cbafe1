package leaks

import (
	"strings"
	"testing"

	"pubcheck/internal/files/unwrap"
	"pubcheck/internal/scan/leak"
	"pubcheck/internal/scan/window"
	"pubcheck/internal/testkit"
)

func TestPointerDoesNotRepeatTheValue(t *testing.T) {
	user := testkit.User()
	found := describe(unwrap.Part{Path: "a.json", Kind: unwrap.Content}, leak.Match{Rule: leak.HomeFolder, Value: user},
		window.Position{Line: 1, Column: 1, Pointer: "/people/" + user + "/folder"})
	if strings.Contains(found.Pointer, user) || !strings.HasSuffix(found.Pointer, "***/folder") {
		t.Errorf("the pointer is %q", found.Pointer)
	}
}
