package cli

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"pubcheck/internal/output"
)

func TestAllowCoversMoreFindingsThanARunLists(t *testing.T) {
	dir := t.TempDir()
	var addresses strings.Builder
	for i := range 2100 {
		fmt.Fprintf(&addresses, "p%d.x@%s\n", i, "uni-bonn.de")
	}
	if err := os.WriteFile(filepath.Join(dir, "people.txt"), []byte(addresses.String()), 0o600); err != nil {
		t.Fatal(err)
	}
	var out strings.Builder
	for _, args := range [][]string{{"allow", "--reason", "old"}, {"--strict"}} {
		if exit := Run(t.Context(), "pubcheck", append(args, "--only", "email", dir), &out, &out); exit != output.Passed {
			t.Fatalf("%v exits %d: %s", args, exit, &out)
		}
	}
	if !strings.Contains(out.String(), "2,100 allowed") {
		t.Error(&out)
	}
}
