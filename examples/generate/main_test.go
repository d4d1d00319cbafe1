package main

import (
	"bytes"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/bmatcuk/doublestar/v4"

	"pubcheck/internal/cli"
	"pubcheck/internal/output"
	"pubcheck/internal/testkit"
)

const remedy = "run go run ./examples/generate, then go run ./cmd/pubcheck strip examples/raw ."

func TestTheCommittedStudyIsWhatTheProgramWrites(t *testing.T) {
	examples, fresh := filepath.Join(testkit.Root(t), "examples"), t.TempDir()
	if err := generate(t.Context(), fresh); err != nil {
		t.Fatal(err)
	}
	// The last digit of a figure may differ between processors, so the report is verified instead.
	compare(t, examples, fresh, "{raw,later/data,later/tasks}/**", "report.json")
	pubcheck(t, output.Passed, "verify", filepath.Join(examples, "raw"))
}

func TestThePublishedStudyIsWhatStripWrites(t *testing.T) {
	root, fresh := testkit.Root(t), t.TempDir()
	pubcheck(t, output.Passed, "strip", filepath.Join(root, "examples", "raw"), fresh)
	compare(t, root, fresh, "{data/**,results/"+runID+"/**,tasks/**,rubrics/**}", "")
	pubcheck(t, output.Passed, "--strict", "--skip", "file", fresh)
}

func TestTheLaterHarvestShowsEveryStatus(t *testing.T) {
	root := testkit.Root(t)
	printed := pubcheck(t, output.Failure, "verify", "drift", root, "--against", filepath.Join(root, "examples", "later"), "--format", "json")
	for _, status := range []string{"intact", "moved", "changed", "unreachable", "whole", "partial"} {
		if !strings.Contains(printed, `"status": "`+status+`"`) {
			t.Errorf("nothing is %s", status)
		}
	}
}

func TestJudgesGiveTheirFormulas(t *testing.T) {
	if got := terms("Larch 3.0：青砚网关，茶"); !slices.Equal(got, []string{"larch", "3", "0", "青砚", "砚网", "网关", "茶"}) {
		t.Errorf("terms: %q", got)
	}
	if got := overlap("a b b c d", "d a x"); got != 0.5 {
		t.Errorf("overlap: %v", got)
	}
	// In a text of mean length, a term that occurs once scores its rarity, here ln(1 + 1.5/1.5).
	if got, want := newBM25([]string{"a b", "c d"}).match("a z", "a b"), math.Ln2/(math.Ln2+5); math.Abs(got-want) > 1e-12 {
		t.Errorf("BM25: %v, want %v", got, want)
	}
}

func pubcheck(t *testing.T, want output.Exit, args ...string) string {
	t.Helper()
	var stdout, stderr strings.Builder
	if exit := cli.Run(t.Context(), "pubcheck", args, &stdout, &stderr); exit != want {
		t.Fatalf("%v: exit %d, want %d\n%s%s", args, exit, want, &stdout, &stderr)
	}
	return stdout.String()
}

// compare demands the same files in both folders, and the same bytes in all but those named except.
func compare(t *testing.T, committed, fresh, pattern, except string) {
	t.Helper()
	list := func(dir string) []string {
		names, err := doublestar.Glob(os.DirFS(dir), pattern, doublestar.WithFilesOnly())
		if err != nil || len(names) == 0 {
			t.Fatalf("no files in %s: %v", dir, err)
		}
		return slices.Sorted(slices.Values(names))
	}
	names := list(fresh)
	if have := list(committed); !slices.Equal(have, names) {
		t.Fatalf("committed: %v\nfresh: %v\n%s", have, names, remedy)
	}
	for _, name := range names {
		have, haveErr := os.ReadFile(filepath.Join(committed, name))
		want, wantErr := os.ReadFile(filepath.Join(fresh, name))
		if haveErr != nil || wantErr != nil || filepath.Base(name) != except && !bytes.Equal(have, want) {
			t.Errorf("%s is out of date; %s", name, remedy)
		}
	}
}
