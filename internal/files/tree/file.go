// Package tree says which files are in a release: of a folder, of git's index or history, or of an archive.
package tree

import (
	"bytes"
	"io"
	"io/fs"
)

// File is one file or link of a release.
type File struct {
	Path string // from the root, with forward slashes
	Size int64
	Mode fs.FileMode
	Link string // the target of a symbolic link, which is never followed
	// Excluded marks a file that git tracks but that is not packed. Only the leak checks see it.
	Excluded bool
	// Commit is set on a file from git's history: the commit that brought it, or output.Index.
	Commit string
	// Open gives the stored bytes of a regular file. The reader is an io.ReaderAt where that is cheap.
	Open func() (io.ReadCloser, error)

	blob    string // the object that git's index has at this path
	stored  bool   // Open reads that object
	lfs     string // the SHA-256 that the object points to
	deleted bool   // tracked, but not on the disk
}

// memory is a file's content that is already loaded.
type memory struct{ *bytes.Reader }

func (memory) Close() error { return nil }

func openBytes(data []byte) func() (io.ReadCloser, error) {
	return func() (io.ReadCloser, error) { return memory{bytes.NewReader(data)}, nil }
}
