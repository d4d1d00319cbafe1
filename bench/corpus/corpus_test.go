package corpus

import (
	"bytes"
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"pubcheck/internal/study"
)

func TestAStudyHasItsSizeAndTheSameBytesEachTime(t *testing.T) {
	wanted, first, second := Study{SnapshotBytes: 1_000_000, Rows: 1234}, t.TempDir(), t.TempDir()
	for _, dir := range []string{first, second} {
		sizes, err := wanted.Write(dir)
		if err != nil || sizes.Snapshots < 900_000 || sizes.Snapshots > 1_150_000 {
			t.Fatalf("got %+v, %v", sizes, err)
		}
	}
	err := fs.WalkDir(os.DirFS(first), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && !bytes.Equal(read(t, first, name), read(t, second, name)) {
			t.Errorf("%s differs", name)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	if meta := read(t, first, RunDir+"/meta.json"); !bytes.Contains(meta, []byte(`"rows": 1234,`)) {
		t.Errorf("meta.json: %s", meta)
	}
}

func TestAnEditChangesOnlyTheText(t *testing.T) {
	var pages []study.Page
	for _, edit := range []func([]string) []string{nil, func(p []string) []string { return p[1:] }} {
		dir := t.TempDir()
		if _, err := (Study{Edit: edit}).Write(dir); err != nil {
			t.Fatal(err)
		}
		snapshot, err := study.ReadSnapshot(os.DirFS(dir), "data/candidates.v1/aa-001.json")
		if err != nil {
			t.Fatal(err)
		}
		pages = append(pages, snapshot.Pages[5])
	}
	if before, after := pages[0], pages[1]; before.URL != after.URL || before.Blocks[1].Hash != after.Blocks[0].Hash {
		t.Errorf("before: %+v\nafter: %+v", before, after)
	}
}

func TestKeysArePlantedOnlyOnRequest(t *testing.T) {
	dir := t.TempDir()
	for _, write := range []func(string, int, Keys) (int64, error){Prose, Rows} {
		for keys, want := range map[Keys]int{Clean: 0, WithKeys: 2} {
			size, err := write(filepath.Join(dir, "out.jsonl"), 1_200_000, keys)
			text := read(t, dir, "out.jsonl")
			if got := bytes.Count(text, []byte(" ghp_")); err != nil || got != want || size != int64(len(text)) {
				t.Errorf("%d keys for %d, %d bytes for %d, error %v", got, want, size, len(text), err)
			}
		}
	}
}

func read(t *testing.T, dir, name string) []byte {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(dir, name))
	if err != nil {
		t.Fatal(err)
	}
	return text
}
