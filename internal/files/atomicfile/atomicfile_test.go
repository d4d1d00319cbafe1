package atomicfile

import (
	"io/fs"
	"maps"
	"os"
	"runtime"
	"strings"
	"testing"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// folderWith makes a folder whose files all hold "old".
func folderWith(t *testing.T, names ...string) *os.Root {
	root, err := os.OpenRoot(t.TempDir())
	must(t, err)
	t.Cleanup(func() { _ = root.Close() })
	for _, name := range names {
		must(t, Write(root, name, []byte("old")))
	}
	return root
}

func expectFiles(t *testing.T, root *os.Root, want map[string]string) {
	t.Helper()
	got := map[string]string{}
	must(t, fs.WalkDir(root.FS(), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := root.ReadFile(name)
		got[name] = string(content)
		return err
	}))
	if !maps.Equal(got, want) {
		t.Errorf("the folder holds %q, want %q", got, want)
	}
}

func TestOnlyCommitChangesTheFile(t *testing.T) {
	for want, end := range map[string]func(*os.Root, *File){
		"new":           func(_ *os.Root, file *File) { must(t, file.Commit()); file.Abort() },
		"old (aborted)": func(_ *os.Root, file *File) { file.Abort() },
		"old (killed)":  func(root *os.Root, file *File) { must(t, file.Close()); Sweep(root, "a") },
	} {
		root := folderWith(t, "a/b")
		file, err := Create(root, "a/b")
		must(t, err)
		_, err = file.Write([]byte("new"))
		must(t, err)
		end(root, file)
		expectFiles(t, root, map[string]string{"a/b": strings.Fields(want)[0]})
	}
}

func TestAPrivateFileStaysPrivate(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows has no such modes")
	}
	root := folderWith(t, "a")
	must(t, root.Chmod("a", 0o600))
	must(t, Write(root, "a", []byte("new")))
	info, err := root.Stat("a")
	if must(t, err); info.Mode() != 0o600 {
		t.Errorf("the mode is %v", info.Mode())
	}
}

func TestAFailureNamesTheDestinationAndLeavesNothing(t *testing.T) {
	root := folderWith(t, "a/b")
	if err := Write(root, "a", nil); err == nil || !strings.HasPrefix(err.Error(), "cannot write a: ") || strings.Contains(err.Error(), tempPrefix) {
		t.Errorf("writing over a folder: %v", err)
	}
	expectFiles(t, root, map[string]string{"a/b": "old"})
}

func TestAStoppedBatchKeepsItsJournalUntilAnotherEnds(t *testing.T) {
	root := folderWith(t, "a", "gone/b", "taken/c")
	run := func(remove []string, names ...string) error {
		batch, err := NewBatch(root)
		must(t, err)
		defer batch.Close()
		var files []*Staged
		for _, name := range names {
			file, err := batch.Create(name)
			must(t, err)
			_, err = file.Write([]byte("new"))
			must(t, err)
			must(t, file.Close())
			files = append(files, file)
		}
		return batch.Commit(files, remove, []byte("plan"))
	}
	if run(nil, "a", "taken") == nil {
		t.Fatal("a file replaced a folder")
	}
	if journals := Journals(root); len(journals) != 1 || string(journals[0]) != "plan" {
		t.Errorf("the journals are %q", journals)
	}
	must(t, run([]string{"gone/b"}, "d/e"))
	expectFiles(t, root, map[string]string{"a": "new", "d/e": "new", "taken/c": "old"})
}
