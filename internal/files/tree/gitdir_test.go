//go:build unix

package tree

import (
	"path/filepath"
	"slices"
	"testing"
)

func TestOnlyARepositoryThatPointsBackIsRead(t *testing.T) {
	const outer = `init o; cd o; put a old; save one; put a; save two; cd ..;`
	for _, c := range []struct {
		name, script, dir string
		read              bool
	}{
		{"work tree", `git -C o worktree add -q ../w`, "w", true},
		{"submodule", `init s; git -C s -c protocol.file.allow=always submodule add -q "$PWD/o" m`, "s/m", true},
		{"objects within the folder", `mv o/.git store; put o/.git "gitdir: ../store"`, "", true},
		{"git file", `put x/.git "gitdir: ../o/.git"`, "x", false},
		{"another's work tree", `git -C o worktree add -q ../w; mkdir x; cp w/.git x`, "x", false},
		{"link", `mkdir x; ln -s ../o/.git x/.git`, "x", false},
		{"commondir", `init x; put x/.git/commondir ../../o/.git`, "x", false},
		{"alternates", `git clone -q --shared o x`, "x", false},
		{"linked objects", `git clone -q o x; rm -rf x/.git/objects; ln -s ../../o/.git/objects x/.git/objects`, "x", false},
	} {
		t.Run(c.name, func(t *testing.T) {
			tree := opened(t)(Open(filepath.Join(sandbox(t, outer+c.script), c.dir), nil))
			read := slices.ContainsFunc(historyOf(t, tree), func(f File) bool { return f.Size == int64(len("old")) })
			if read != c.read || read != (len(tree.Unread) == 0) {
				t.Errorf("history read: %v, unread: %v", read, tree.Unread)
			}
		})
	}
}

func TestAPipeDoesNotStallGit(t *testing.T) {
	tree := opened(t)(Open(sandbox(t, `init; put d/a; mkfifo d/.gitignore`), nil))
	expect(t, tree, tree.Files, "d/a", "{d/.gitignore a named pipe", "git waits on a named pipe")
}
