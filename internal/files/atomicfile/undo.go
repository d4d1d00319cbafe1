package atomicfile

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"strconv"
	"strings"
)

// Undo keeps files as they are now, so that a change to them can be taken back. The caller defers Close.
type Undo struct {
	root  *os.Root
	dir   string            // a temporary folder at the root
	kept  map[string]string // by path: the file's copy, or "" if there was none
	added map[string]bool   // the folders that did not exist
}

// NewUndo keeps the files at these paths below root, which are about to be replaced, created or removed.
func NewUndo(root *os.Root, paths []string) (*Undo, error) {
	u := &Undo{root: root, dir: ownUndoPrefix() + rand.Text(), kept: map[string]string{}, added: map[string]bool{}}
	if len(paths) == 0 {
		return u, nil // a folder that needs no change is not touched
	}
	if err := root.Mkdir(u.dir, 0o700); err != nil {
		return nil, cannotWrite(root.Name(), err)
	}
	seen := map[string]bool{".": true}
	for i, name := range paths {
		for dir := path.Dir(name); !seen[dir]; dir = path.Dir(dir) {
			seen[dir] = true
			if _, err := root.Lstat(dir); errors.Is(err, fs.ErrNotExist) {
				u.added[dir] = true
			}
		}
		u.kept[name] = ""
		if _, err := root.Lstat(name); err != nil {
			continue
		}
		u.kept[name] = path.Join(u.dir, tempPrefix+strconv.Itoa(i))
		if err := u.keep(name); err != nil {
			u.Close()
			return nil, fmt.Errorf("cannot keep a copy of %s: %w", name, err)
		}
	}
	return u, nil
}

// undoPrefix starts the name of a folder that only its own run removes.
const undoPrefix = tempPrefix + "undo-"

func ownUndoPrefix() string { return undoPrefix + strconv.Itoa(os.Getpid()) + "-" }

// keep links a file into the temporary folder, or copies it where there are no hard links.
func (u *Undo) keep(name string) error {
	if u.root.Link(name, u.kept[name]) == nil {
		return nil
	}
	old, err := u.root.Open(name)
	if err != nil {
		return err
	}
	defer func() { _ = old.Close() }()
	info, err := old.Stat()
	if err != nil {
		return err
	}
	kept, err := u.root.OpenFile(u.kept[name], os.O_WRONLY|os.O_CREATE|os.O_EXCL, info.Mode().Perm())
	if err != nil {
		return err
	}
	_, err = io.Copy(kept, old)
	return errors.Join(err, kept.Close())
}

// Restore puts every file back as it was. If that fails, the copies stay and the error says where.
func (u *Undo) Restore() error {
	var failure error
	for name, kept := range u.kept {
		if kept != "" {
			continue
		}
		if err := u.root.Remove(name); err != nil && !errors.Is(err, fs.ErrNotExist) {
			failure = err
		}
	}
	for dir := range u.added {
		for u.added[dir] && u.root.Remove(dir) == nil {
			dir = path.Dir(dir)
		}
	}
	for name, kept := range u.kept {
		if kept == "" {
			continue
		}
		if err := errors.Join(u.root.MkdirAll(path.Dir(name), 0o777), u.root.Rename(kept, name)); err != nil {
			failure = err
		}
	}
	if failure != nil {
		dir := u.dir
		u.dir = ""
		return fmt.Errorf("cannot put every file back (%w); the earlier ones are in %s", failure, dir)
	}
	return nil
}

// Close removes the copies.
func (u *Undo) Close() {
	if u.dir != "" {
		_ = u.root.RemoveAll(u.dir) // what stays is not part of any release
	}
}

// IsUndo reports whether a path from the root is one of the copies of an Undo of this process.
func IsUndo(name string) bool {
	dir, base, _ := strings.Cut(name, "/")
	return strings.HasPrefix(base, tempPrefix) && strings.HasPrefix(dir, ownUndoPrefix())
}
