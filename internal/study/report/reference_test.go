package report

import (
	"fmt"
	"io/fs"
	"os"
	"testing"
	"testing/fstest"

	"pubcheck/internal/data/record"
	"pubcheck/internal/files/tree"
	"pubcheck/internal/output"
	"pubcheck/internal/study"
	"pubcheck/internal/testkit"
)

func paths(t *testing.T, fsys fs.FS) (names []string) {
	t.Helper()
	err := fs.WalkDir(fsys, ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			names = append(names, name)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return names
}

func verify(t *testing.T, fsys fs.FS) (ok int, failed []output.Figure) {
	t.Helper()
	var files []tree.File
	for _, name := range paths(t, fsys) {
		files = append(files, tree.File{Path: name})
	}
	figures, unverifiable, unread := Verify(t.Context(), fsys, files, 1e-9)
	if len(unverifiable)+len(unread) > 0 {
		t.Fatal(unverifiable, unread)
	}
	for _, figure := range figures {
		if figure.Status == output.OK {
			ok++
		} else {
			failed = append(failed, figure)
		}
	}
	return ok, failed
}

// The reference report was computed by the bench that defined the formats. Of its 804 numbers, minRecall is an input.
func TestReferenceStudy(t *testing.T) {
	for _, form := range []string{"raw", "published"} {
		if ok, failed := verify(t, os.DirFS(testkit.Shared(t, "reference", "study", form))); ok != 803 || len(failed) > 0 {
			t.Errorf("%s: %d ok, and %v", form, ok, failed)
		}
	}
}

func TestAChangeToAnyNumberIsCaughtAtItsPlace(t *testing.T) {
	fsys := os.DirFS(testkit.Shared(t, "reference", "study", "published"))
	s := study.Find(paths(t, fsys))[0]
	rows, err := tallyRows(t.Context(), fsys, s.Runs[0].Rows, newTruths(fsys, s))
	if err != nil {
		t.Fatal(err)
	}
	published, positions, err := readPublished(fsys, s.Runs[0].Report)
	if err != nil {
		t.Fatal(err)
	}
	changed := 0
	for _, section := range rows.figures(DefaultMinRecall) {
		top := published.Get(section.key)
		var change func(n *node, pointer string)
		change = func(n *node, pointer string) {
			for i, child := range n.Members {
				change(&n.Members[i], pointer+"/"+record.Escape(child.Key))
			}
			if was, isNumber := scalar(n).(float64); isNumber {
				written := n.Raw
				n.Raw = fmt.Append(nil, was+2e-6)
				line, _ := positions.At(n.Start)
				c := comparison{tolerance: 1e-6, positions: positions}
				c.compare(place{pointer: "/" + section.key, nearest: top}, section.value, top)
				var found []string
				for _, figure := range c.figures {
					if figure.Status != output.OK {
						found = append(found, fmt.Sprint(figure.Pointer, figure.Line))
					}
				}
				if len(found) != 1 || found[0] != fmt.Sprint(pointer, line) {
					t.Errorf("a change at %s gave %v", pointer, found)
				}
				n.Raw = written
				changed++
			}
		}
		change(top, "/"+section.key)
	}
	if changed != 803 {
		t.Errorf("changed %d numbers", changed)
	}
}

func TestComputeWritesWhatVerifyAccepts(t *testing.T) {
	fsys, copied := os.DirFS(testkit.Shared(t, "reference", "study", "published")), fstest.MapFS{}
	for _, name := range paths(t, fsys) {
		data, err := fs.ReadFile(fsys, name)
		if err != nil {
			t.Fatal(err)
		}
		copied[name] = &fstest.MapFile{Data: data}
	}
	s := study.Find(paths(t, fsys))[0]
	written, err := Compute(t.Context(), fsys, s, s.Runs[0], 0.8)
	if err != nil {
		t.Fatal(err)
	}
	copied[s.Runs[0].Report].Data = written
	if ok, failed := verify(t, copied); ok != 803 || len(failed) > 0 {
		t.Errorf("%d ok, and %v", ok, failed)
	}
}
