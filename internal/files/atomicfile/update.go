package atomicfile

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"time"
)

// lockName exists in a folder while a run updates one of its files. Creating it works on every
// file system, those of clusters too, which is not so for the system's own locks.
const lockName = tempPrefix + "lock"

// A lock is held for moments. One of this age was left by a run that was killed.
const staleLock = 20 * time.Second

// Update replaces the file name below root with what change makes of its content, which is nil if there
// is no such file. Runs that update a file at once wait for each other, so none loses its change.
func Update(root *os.Root, name string, change func([]byte) ([]byte, error)) error {
	dir := filepath.Dir(filepath.FromSlash(name))
	lock := filepath.Join(dir, lockName)
	if err := acquire(root, lock); err != nil {
		return cannotWrite(name, err)
	}
	defer func() { _ = root.Remove(lock) }() // one that stays goes stale
	data, err := root.ReadFile(name)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	data, err = change(data)
	if err != nil {
		return err
	}
	Sweep(root, dir)
	return Write(root, name, data)
}

func acquire(root *os.Root, lock string) error {
	const pause = 10 * time.Millisecond
	for {
		file, err := root.OpenFile(lock, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
		if err == nil {
			return file.Close()
		} else if !errors.Is(err, fs.ErrExist) {
			return err
		}
		if info, err := root.Lstat(lock); err == nil && time.Since(info.ModTime()).Abs() > staleLock {
			if err := root.Remove(lock); err != nil && !errors.Is(err, fs.ErrNotExist) {
				return err
			}
		}
		time.Sleep(pause)
	}
}
