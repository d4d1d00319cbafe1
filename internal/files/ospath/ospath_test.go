package ospath

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
)

func TestHoldsFollowsLinksAsTheSystemDoes(t *testing.T) {
	dir := t.TempDir()
	t.Chdir(dir)
	err := errors.Join(os.MkdirAll("raw/deep", 0o777), os.WriteFile("raw/file", nil, 0o666), os.Symlink("raw/deep", "in"), os.Symlink("..", "raw/out"))
	raw, statErr := os.Stat("raw")
	if err := errors.Join(err, statErr); err != nil {
		t.Fatal(err)
	}
	for name, want := range map[string]bool{
		"raw": true, "raw/file": true, "raw/new/newer": true, "in": true, "in/../new": true, "new/../raw/new": true,
		".": false, "..": false, "raw2": false, "raw/../new": false, "raw/out/new": false,
	} {
		for _, spelt := range []string{name, dir + "/" + name, "../" + filepath.Base(dir) + "/" + name} {
			if got := Holds(raw, spelt); got != want {
				t.Errorf("%s: got %v, want %v", spelt, got, want)
			}
		}
	}
}
