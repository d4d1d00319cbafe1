package tree

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"pubcheck/internal/files/ospath"
)

// An unpacked archive brings a .git of a stranger's making, which can name any other repository on the machine.
var (
	errForeign = errors.New("its .git leads to a repository elsewhere that does not know it as a work tree or submodule" +
		" (after a move, run git worktree repair)")
	errBorrowed = errors.New("it borrows objects from a repository elsewhere; examine a clone that was " +
		"made with --dissociate")
)

// locate finds git's own folders, and refuses those outside bounds unless they point back.
func (r *repository) locate(bounds string) {
	marker := filepath.Join(r.top, ".git")
	r.gitDir = resolve(r.top, marker)
	if target, found := strings.CutPrefix(readSetting(marker), "gitdir: "); found {
		r.gitDir = resolve(r.top, target)
	}
	r.commonDir = resolve(r.gitDir, readSetting(filepath.Join(r.gitDir, "commondir")))
	if !holds(bounds, r.gitDir) && r.isKnownTo(r.gitDir) {
		bounds = r.commonDir
	} else if !holds(bounds, r.gitDir) || !holds(bounds, r.commonDir) {
		r.refusal = errForeign
	}
	objects := filepath.Join(r.commonDir, "objects")
	if readSetting(filepath.Join(objects, "info", "alternates")) != "" ||
		!holds(bounds, resolve(objects, ".")) || !holds(bounds, resolve(objects, "pack")) {
		r.borrowed = errBorrowed
	}
}

// isKnownTo reports whether a git folder names this work tree: a linked one in a file, a submodule in its configuration.
func (r *repository) isKnownTo(gitDir string) bool {
	if marker := readSetting(filepath.Join(gitDir, "gitdir")); marker != "" {
		return filepath.Dir(resolve(gitDir, marker)) == r.top
	}
	for _, name := range []string{"config", "config.worktree"} {
		for line := range strings.Lines(readSetting(filepath.Join(gitDir, name))) {
			top, found := strings.CutPrefix(strings.TrimSpace(line), "worktree = ")
			if found && resolve(gitDir, strings.Trim(top, `"`)) == r.top {
				return true
			}
		}
	}
	return false
}

// readSetting returns the text of one of git's small files, or nothing.
func readSetting(name string) string {
	const largest = 1 << 20
	if info, err := os.Stat(name); err != nil || !info.Mode().IsRegular() || info.Size() > largest {
		return ""
	}
	text, _ := os.ReadFile(name) // git reports what it cannot read
	return strings.TrimRight(string(text), "\r\n")
}

// resolve follows a path from a folder as the system would: a link comes before the .. after it.
func resolve(from, name string) string {
	if !filepath.IsAbs(name) {
		name = from + string(filepath.Separator) + name
	}
	if target, err := filepath.EvalSymlinks(name); err == nil {
		return target
	}
	return filepath.Clean(name)
}

func holds(dir, name string) bool {
	_, within := ospath.Below(dir, name)
	return within
}

// hasPipe reports whether a named pipe stands where git reads a file. Git would wait on it for ever.
func (r *repository) hasPipe() (found bool) {
	_ = filepath.WalkDir(r.top, func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.Type()&fs.ModeNamedPipe == 0 {
			return nil
		}
		found = entry.Name() == ".gitignore" || entry.Name() == ".gitattributes" || holds(r.commonDir, name)
		if found {
			return fs.SkipAll
		}
		return nil
	})
	return found
}
