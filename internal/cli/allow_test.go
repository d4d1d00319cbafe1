package cli

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"pubcheck/internal/output"
	"pubcheck/internal/testkit"
)

func writeText(t *testing.T, dir, name, text string) {
	t.Helper()
	name = filepath.Join(dir, name)
	if err := os.MkdirAll(filepath.Dir(name), 0o777); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
}

// printed runs pubcheck, demands an exit code and returns the output.
func printed(t *testing.T, want output.Exit, args ...string) string {
	t.Helper()
	var out strings.Builder
	if exit := Run(t.Context(), "pubcheck", args, &out, &out); exit != want {
		t.Errorf("%v exits %d: %s", args, exit, &out)
	}
	return out.String()
}

func TestAllowCoversMoreFindingsThanARunLists(t *testing.T) {
	dir := t.TempDir()
	var addresses strings.Builder
	for i := range 2100 {
		fmt.Fprintf(&addresses, "p%d.x@%s\np%[1]d.x@%[3]s\n", i, "uni-bonn.de", "yahoo.co.uk")
	}
	writeText(t, dir, "people.txt", addresses.String())
	if out := printed(t, output.Passed, "allow", "--reason", "old", "--only", "email", dir); !strings.Contains(out, "2 entries") {
		t.Error(out)
	}
	if out := printed(t, output.Passed, "--strict", "--only", "email", dir); !strings.Contains(out, "4,200 allowed") {
		t.Error(out)
	}
}

func TestAllowCoversManyFilesOfAnyNameWithOneShortEntry(t *testing.T) {
	dir := t.TempDir()
	for i := range 12 {
		for _, name := range []string{"run[%d].log", "logs/{a,b}/%d/out.txt", "by/" + testkit.Email() + "/%d.txt"} {
			writeText(t, dir, fmt.Sprintf(name, i), "wrote "+testkit.Home()+"/out.csv\n")
		}
	}
	printed(t, output.Passed, "allow", "--reason", "old", "--only", "path", dir)
	text, _ := os.ReadFile(filepath.Join(dir, "pubcheck.yaml"))
	if strings.Count(string(text), "check:") != 1 || len(text) > 200 || strings.Contains(string(text), testkit.Email()) {
		t.Errorf("the list is:\n%s", text)
	}
	printed(t, output.Passed, "--strict", "--only", "path", dir)
	writeText(t, dir, "logs/a/new.txt", "wrote "+testkit.Home()+"/out.csv\n")
	printed(t, output.Failure, "--only", "path", dir)
}

func TestRunsOfAllowAtOnceLoseNoEntry(t *testing.T) {
	dir := t.TempDir()
	writeText(t, dir, "README.md", "[a](gone.md)\n")
	writeText(t, dir, "rows.jsonl", `{"a": 1,}`)
	writeText(t, dir, "run.log", testkit.Email()+" wrote "+testkit.Home()+"/out.csv\n")
	checks := []string{"link", "schema", "email", "path"}
	var runs sync.WaitGroup
	for _, name := range append(checks, checks...) {
		runs.Go(func() { printed(t, output.Passed, "allow", "--reason", "old", "--only", name, dir) })
	}
	runs.Wait()
	printed(t, output.Passed, dir)
	if text, _ := os.ReadFile(filepath.Join(dir, "pubcheck.yaml")); strings.Count(string(text), "check:") != len(checks) {
		t.Errorf("the list is:\n%s", text)
	}
}

func TestEveryDifferentSecretIsShown(t *testing.T) {
	const different = 30
	dir := t.TempDir()
	var keys strings.Builder
	for i := range different {
		writeText(t, dir, fmt.Sprintf("%02d.log", i), strings.Repeat("using "+testkit.Key(1)+"\n", 1000))
		fmt.Fprintln(&keys, "using", testkit.Key(uint64(2+i)))
	}
	writeText(t, dir, "z.log", strings.Repeat("using "+testkit.Key(1)+"\n", 1000)+keys.String())
	out := printed(t, output.Failure, "--only", "secret", dir)
	if strings.Count(out, "error  secret/") != 1+different || !strings.Contains(out, "appears 31,000 times in 31 files") {
		t.Error(out)
	}
}
