package tree

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
	"syscall"

	"pubcheck/internal/files/atomicfile"
	"pubcheck/internal/files/ospath"
)

// origin is what git says about a file.
type origin struct {
	published bool   // tracked, in an archive or named by the user: excluding it does not spare it the leak checks
	blob      string // its object in the index
}

// walk adds everything below a folder.
func (t *Tree) walk(dir string) {
	Walk(t.Root, dir, func(name string, info fs.FileInfo, err error) bool {
		switch {
		case err != nil:
			t.unread(name, "cannot list the folder: "+ospath.Cause(err).Error())
		case info.Name() == ".git" && !t.verbatim && isRepositoryMarker(info):
			t.repositoryOf(path.Dir(name))
		case !info.IsDir():
			t.add(name, info, origin{published: t.verbatim})
		case t.exclude.Covers(name):
			t.excluded = append(t.excluded, name+"/")
		default:
			return true
		}
		return false
	})
}

// add lists one entry of the disk that is not a folder.
func (t *Tree) add(name string, info fs.FileInfo, from origin) {
	file := File{Path: name, Mode: info.Mode(), Excluded: t.exclude.Covers(name), blob: from.blob}
	switch {
	case !from.published && atomicfile.IsUndo(name):
		return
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
	root *os.Root
	open []openFolder // each lies in the one before
}

type openFolder struct {
	prefix string // its path, with a slash at the end
	*os.Root
}

// lstat treats a path that leads through a link as missing, as git does.
func (s *statter) lstat(name string) (fs.FileInfo, error) {
	s.leaveFor(name)
	for {
		inner := openFolder{"", s.root}
		if len(s.open) > 0 {
			inner = s.open[len(s.open)-1]
		}
		step, _, goesOn := strings.Cut(name[len(inner.prefix):], "/")
		info, err := inner.Lstat(step)
		if err != nil || !goesOn {
			return info, err
		}
		if !info.IsDir() {
			return nil, fs.ErrNotExist
		}
		folder, err := inner.OpenRoot(step)
		if err != nil {
			return nil, err
		}
		s.open = append(s.open, openFolder{name[:len(inner.prefix)+len(step)+1], folder})
	}
}

// leaveFor closes the folders that a path does not lie in.
func (s *statter) leaveFor(name string) {
	for last := len(s.open) - 1; last >= 0 && !strings.HasPrefix(name, s.open[last].prefix); last-- {
		_ = s.open[last].Close()
		s.open = s.open[:last]
	}
}

func (s *statter) close() { s.leaveFor("") }

func isMissing(err error) bool { return errors.Is(err, fs.ErrNotExist) }
