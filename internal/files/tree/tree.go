package tree

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"pubcheck/internal/files/glob"
	"pubcheck/internal/files/ospath"
	"pubcheck/internal/output"
)

// Manifest is the file at the root of a packed release that lists the hashes of all others.
const Manifest = "BLAKE3SUMS"

// Tree is the files of one release. The caller closes it, after the last File has been read.
type Tree struct {
	Root  *os.Root
	Files []File // sorted by path
	// Unread and Notes say what is missing from Files. Only the first is a failure. History adds to both.
	Unread []output.Gap
	Notes  []string
	// InGit is true when the folder lies in a git repository or holds one, so that there is a history.
	InGit bool
	// Archive is the file that the folder came out of, for what it holds around its members.
	Archive *File
	// LargeBlobs are the files of over some megabytes that History met in commits and the index, LFS aside.
	// They cannot be opened.
	LargeBlobs []File

	dir      string   // absolute, without links
	folder   *os.File // the same, open
	exclude  *glob.Set
	partial  bool          // the user named parts of the folder
	staged   bool          // Files are the index
	sparse   bool          // git keeps some of its files off the disk
	verbatim bool          // git has no say, and .git is a folder like any other
	repos    []*repository // those that have files here
	ignored  []string      // by git; a folder ends in a slash
	absent   []string      // the submodules that are not checked out
	removed  []string      // on purpose by this run, sorted
	excluded []string      // by the configuration, and not tracked
}

// Open lists what a folder would publish. In a git repository that is what git tracks or would add,
// unless git ignores the folder itself; anywhere else it is every file.
func Open(dir string, exclude []string) (*Tree, error) {
	return build(dir, exclude, func(t *Tree) error {
		t.addFolder(".")
		return nil
	})
}

// OpenUnpacked lists every file of a folder that came out of an archive. All of it is published,
// so no ignore file applies and git is never run.
func OpenUnpacked(dir string) (*Tree, error) {
	return build(dir, nil, func(t *Tree) error {
		t.verbatim = true
		t.walk(".")
		return nil
	})
}

// OfPaths lists the named files and folders, which are absolute or relative to root, and lie in it.
// A file that is named outright is listed even when git ignores it.
func OfPaths(root string, paths []string, exclude []string) (*Tree, error) {
	return build(root, exclude, func(t *Tree) error {
		t.partial = true
		for _, given := range paths {
			name, err := relative(root, given)
			if err != nil {
				return err
			}
			info, err := t.Root.Lstat(name)
			if err != nil {
				return fmt.Errorf("cannot read %s: %w", given, ospath.Cause(err))
			}
			// A link that is all there is to examine, such as /dev/stdin, was named for its content.
			if info.Mode()&fs.ModeSymlink != 0 && len(paths) == 1 {
				t.unread(name, "links are not followed; name the file that it leads to")
			} else if info.Mode()&fs.ModeSymlink != 0 {
				t.note("%s is a link, and was not followed; name its target to examine that.", name)
			}
			if info.IsDir() {
				t.addFolder(name)
			} else {
				t.add(name, info, origin{published: true})
			}
		}
		if len(t.repos) == 0 {
			t.repositoryOf(".")
		}
		return nil
	})
}

func relative(root, name string) (string, error) {
	inside := filepath.Clean(name)
	if filepath.IsAbs(name) {
		root, err := filepath.Abs(root)
		if err != nil {
			return "", err
		}
		inside, err = filepath.Rel(root, name)
		if err != nil {
			return "", err
		}
	}
	if !filepath.IsLocal(inside) {
		return "", fmt.Errorf("%s is outside %s; examine it in a run of its own", name, root)
	}
	return filepath.ToSlash(inside), nil
}

func build(dir string, exclude []string, fill func(*Tree) error) (*Tree, error) {
	// Opening a named pipe would block.
	if info, err := os.Stat(dir); err == nil && !info.IsDir() {
		return nil, fmt.Errorf("%s is not a folder", dir)
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, fmt.Errorf("cannot read %s: %w", dir, ospath.Cause(err))
	}
	t := &Tree{Root: root, exclude: glob.NewSet(exclude)}
	t.dir, err = filepath.Abs(dir)
	if err == nil {
		t.dir, err = filepath.EvalSymlinks(t.dir)
	}
	if err == nil {
		t.folder, err = root.Open(".")
	}
	if err == nil {
		err = fill(t)
	}
	if err != nil {
		_ = t.Close()
		return nil, err
	}
	slices.SortStableFunc(t.Files, func(a, b File) int { return strings.Compare(a.Path, b.Path) })
	t.Files = slices.CompactFunc(t.Files, func(a, b File) bool { return a.Path == b.Path })
	slices.SortStableFunc(t.Unread, func(a, b output.Gap) int { return strings.Compare(a.Path, b.Path) })
	t.Unread = slices.Compact(t.Unread)
	t.InGit = len(t.repos) > 0
	if !t.staged {
		t.noteLeftOut("git ignores them", t.ignored)
	}
	t.noteLeftOut("they are excluded", t.excluded)
	return t, nil
}

// LeftOut lists what exclude keeps out of Files; a folder ends in a slash.
func (t *Tree) LeftOut() []string { return t.excluded }

// Close releases the folder and ends the git processes that serve it.
func (t *Tree) Close() error {
	for _, repo := range t.repos {
		repo.objects.close()
	}
	return errors.Join(t.folder.Close(), t.Root.Close())
}

// find returns the listed file at a path.
func (t *Tree) find(name string) (File, bool) {
	i, found := t.search(name)
	if !found {
		return File{}, false
	}
	return t.Files[i], true
}

func (t *Tree) search(name string) (int, bool) {
	return slices.BinarySearchFunc(t.Files, name, func(f File, name string) int { return strings.Compare(f.Path, name) })
}

func (t *Tree) unread(name, reason string) {
	t.Unread = append(t.Unread, output.Gap{Path: name, Reason: reason})
}

func (t *Tree) note(format string, args ...any) {
	if note := fmt.Sprintf(format, args...); !slices.Contains(t.Notes, note) {
		t.Notes = append(t.Notes, note)
	}
}

func (t *Tree) noteLeftOut(why string, names []string) {
	const shown = 3
	slices.Sort(names)
	names = slices.DeleteFunc(slices.Compact(slices.Clone(names)), func(name string) bool {
		_, listed := t.find(name)
		return listed
	})
	switch {
	case len(names) > shown:
		t.note("Not examined, since %s: %s and %d more.", why, strings.Join(names[:shown], ", "), len(names)-shown)
	case len(names) > 0:
		t.note("Not examined, since %s: %s.", why, strings.Join(names, ", "))
	}
}
