// Package ospath tells where a path of this machine leads, and why it could not be used.
package ospath

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

const separator = string(filepath.Separator)

// Cause drops the operation and the path from a file system's error, for a message that names the file itself.
func Cause(err error) error {
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		return failure.Err
	}
	return err
}

// Below returns the way from dir to name, and whether it stays within dir. It goes by spelling alone.
func Below(dir, name string) (way string, within bool) {
	way, err := filepath.Rel(dir, name)
	return way, err == nil && filepath.IsLocal(way)
}

// Holds reports whether a path, which need not exist, is a folder or lies in it, whatever links lead there.
func Holds(folder fs.FileInfo, name string) bool {
	// The system follows "..", so that other spellings of a folder cannot hide it.
	var below fs.FileInfo
	for dir := nearestFolder(Resolve(name)); ; dir += separator + ".." {
		above, err := os.Stat(dir)
		if err != nil || below != nil && os.SameFile(above, below) {
			return false
		}
		below = above
		if os.SameFile(above, folder) {
			return true
		}
	}
}

// Resolve follows a path one step at a time, since ".." after a link is not the folder that holds the link.
func Resolve(name string) string {
	resolved := filepath.VolumeName(name)
	steps := filepath.ToSlash(name[len(resolved):])
	if strings.HasPrefix(steps, "/") {
		resolved += separator
	}
	for step := range strings.SplitSeq(steps, "/") {
		resolved = filepath.Join(resolved, step)
		if target, err := filepath.EvalSymlinks(resolved); err == nil {
			resolved = target
		}
	}
	return resolved
}

func nearestFolder(name string) string {
	for ; name != filepath.Dir(name); name = filepath.Dir(name) {
		if info, err := os.Stat(name); err == nil && info.IsDir() {
			break
		}
	}
	return name
}
