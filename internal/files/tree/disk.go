package tree

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"pubcheck/internal/files/atomicfile"
	"pubcheck/internal/files/ospath"
)

// origin is what git says about a file.
type origin struct {
	published bool   // tracked, or named by the user: excluding it does not spare it the leak checks
	blob      string // its object in the index
}

// walk adds everything below a folder. Links are never followed, so they cannot form a loop.
func (t *Tree) walk(dir string) {
	entries, err := t.readDir(dir)
	if err != nil {
		t.unread(dir, "cannot list the folder: "+ospath.Cause(err).Error())
	}
	for _, info := range entries {
		name := path.Join(dir, info.Name())
		switch {
		case info.Name() == ".git" && !t.verbatim && isRepositoryMarker(info):
			t.repositoryOf(dir)
		case !info.IsDir():
			t.add(name, info, origin{})
		case t.exclude.Match(name):
			t.excluded = append(t.excluded, name+"/")
		default:
			t.walk(name)
		}
	}
}

func (t *Tree) readDir(dir string) ([]fs.FileInfo, error) {
	handle, err := t.Root.Open(dir)
	if err != nil {
		return nil, err
	}
	defer func() { _ = handle.Close() }()
	return handle.Readdir(-1)
}

// add lists one entry of the disk that is not a folder.
func (t *Tree) add(name string, info fs.FileInfo, from origin) {
	file := File{Path: name, Mode: info.Mode(), Excluded: t.exclude.Match(name), blob: from.blob}
	switch {
	case !from.published && (file.Excluded || atomicfile.IsTemporary(name)):
		t.excluded = append(t.excluded, name)
		return
	case info.Mode().IsRegular():
		file.Size, file.Open = info.Size(), t.opener(name)
	case info.Mode()&fs.ModeSymlink != 0:
		target, err := t.Root.Readlink(name)
		if err != nil {
			t.unread(name, "cannot read the link: "+ospath.Cause(err).Error())
			return
		}
		file.Link, file.Open = filepath.ToSlash(target), openBytes(nil)
	default:
		t.unread(name, "a named pipe, socket or device is not a file; remove or exclude it")
		return
	}
	t.Files = append(t.Files, file)
}

func (t *Tree) opener(name string) func() (io.ReadCloser, error) {
	return func() (io.ReadCloser, error) {
		if handle := openBeneath(t.folder, name); handle != nil {
			return handle, nil
		}
		return openRegular(t.Root, name)
	}
}

func openRegular(root *os.Root, name string) (io.ReadCloser, error) {
	// Without O_NONBLOCK, a file that has since become a named pipe would hang the run.
	handle, err := root.OpenFile(name, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, ospath.Cause(err)
	}
	return handle, nil
}

// statter looks up many paths in sorted order, opening each folder once.
type statter struct {
	root   *os.Root
	known  string // a path of real folders
	name   string // of the open folder
	folder *os.Root
	err    error
}

// lstat treats a path that leads through a link as missing, as git does.
func (s *statter) lstat(name string) (fs.FileInfo, error) {
	dir, base := path.Split(name)
	if dir == "" {
		return s.root.Lstat(base)
	}
	if dir != s.name {
		s.close()
		s.name = dir
		s.folder, s.err = s.open(dir)
	}
	if s.err != nil {
		return nil, s.err
	}
	return s.folder.Lstat(base)
}

func (s *statter) open(dir string) (*os.Root, error) {
	for end, c := range dir {
		if c != '/' || strings.HasPrefix(s.known, dir[:end+1]) {
			continue
		}
		if info, err := s.root.Lstat(dir[:end]); err != nil {
			return nil, err
		} else if !info.IsDir() {
			return nil, fs.ErrNotExist
		}
	}
	s.known = dir
	return s.root.OpenRoot(strings.TrimSuffix(dir, "/"))
}

func (s *statter) close() {
	if s.folder != nil {
		_ = s.folder.Close()
	}
}

// IgnoredEnv returns the .env files that git ignores. Their values are known secrets.
func (t *Tree) IgnoredEnv() []File {
	if t.partial {
		// The files that the user named may hold the values of a .env that they did not name.
		if repo := t.repositoryOf("."); repo != nil {
			_ = t.addIgnored(repo, ".") // without git, no file is ignored
		}
	}
	var files []File
	for _, name := range slices.Compact(slices.Sorted(slices.Values(t.ignored))) {
		if !isEnvFile(path.Base(name)) {
			continue
		}
		if info, err := t.Root.Stat(name); err == nil && info.Mode().IsRegular() {
			files = append(files, File{Path: name, Size: info.Size(), Mode: info.Mode(), Open: t.opener(name)})
		}
	}
	return files
}

func isEnvFile(base string) bool {
	switch path.Ext(base) {
	case ".example", ".sample", ".template", ".dist":
		return false
	case ".env", ".envrc":
		return true
	}
	return strings.HasPrefix(base, ".env.")
}

func isMissing(err error) bool { return errors.Is(err, fs.ErrNotExist) }
