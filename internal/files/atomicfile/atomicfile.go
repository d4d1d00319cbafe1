// Package atomicfile writes files so that a reader, or a crash, sees the old content or the new.
package atomicfile

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

const tempPrefix = ".pubcheck-tmp-"

// File is a temporary sibling of its destination until Commit.
type File struct {
	*os.File
	root       *os.Root
	temp, name string
	committed  bool
}

// Create starts the file name below root, making its folders. A file that it will replace passes on
// its permissions. The caller defers Abort.
func Create(root *os.Root, name string) (*File, error) {
	name = filepath.FromSlash(name)
	if err := root.MkdirAll(filepath.Dir(name), 0o777); err != nil {
		return nil, err
	}
	temp := filepath.Join(filepath.Dir(name), tempPrefix+rand.Text())
	handle, err := root.OpenFile(temp, os.O_RDWR|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return nil, fmt.Errorf("cannot write %s: %w", name, errors.Unwrap(err))
	}
	file := &File{File: handle, root: root, temp: temp, name: name}
	if old, err := root.Stat(name); err == nil {
		if err := handle.Chmod(old.Mode().Perm()); err != nil {
			file.Abort()
			return nil, err
		}
	}
	return file, nil
}

// Write names the destination in its errors, not the temporary file.
func (f *File) Write(data []byte) (int, error) {
	n, err := f.File.Write(data)
	return n, f.failure(err)
}

// Commit puts the file in its place.
func (f *File) Commit() error {
	if err := f.Sync(); err != nil && !errors.Is(err, errors.ErrUnsupported) {
		return f.failure(err)
	}
	if err := f.Close(); err != nil {
		return f.failure(err)
	}
	if err := f.root.Rename(f.temp, f.name); err != nil {
		return f.failure(err)
	}
	f.committed = true
	if dir, err := f.root.Open(filepath.Dir(f.name)); err == nil {
		// Not every system can sync a folder, and the rename stands either way.
		_, _ = dir.Sync(), dir.Close()
	}
	return nil
}

// Abort removes the temporary file. After Commit it does nothing.
func (f *File) Abort() {
	if !f.committed {
		_, _ = f.Close(), f.root.Remove(f.temp)
	}
}

func (f *File) failure(err error) error {
	if err == nil {
		return nil
	}
	if cause := errors.Unwrap(err); cause != nil {
		err = cause
	}
	return fmt.Errorf("cannot write %s: %w", filepath.ToSlash(f.name), err)
}

// Write replaces the file name below root with data.
func Write(root *os.Root, name string, data []byte) error {
	file, err := Create(root, name)
	if err != nil {
		return err
	}
	defer file.Abort()
	if _, err := file.Write(data); err != nil {
		return err
	}
	return file.Commit()
}

// IsTemporary reports whether a path names a file that a killed run left behind.
func IsTemporary(name string) bool {
	return strings.HasPrefix(filepath.Base(name), tempPrefix)
}

// Sweep removes what killed runs left in one folder below root. Call it before writing there.
func Sweep(root *os.Root, dir string) {
	entries, _ := fs.ReadDir(root.FS(), filepath.ToSlash(dir))
	for _, entry := range entries {
		if IsTemporary(entry.Name()) && entry.Name() != lockName {
			_ = root.Remove(filepath.Join(dir, entry.Name()))
		}
	}
}
