package tree

import (
	"crypto/sha256"
	"fmt"
	"io"
	"os"
	"path/filepath"
)

// Blobs of these sizes may be Git LFS pointers.
const shortestPointer, longestPointer = 120, 160

// followPointer puts the data of a Git LFS pointer in its place, if the repository has fetched it.
func (r *repository) followPointer(file *File, pointer []byte) {
	var sum []byte
	var size int64
	const layout = "version https://git-lfs.github.com/spec/v1\noid sha256:%x\nsize %d\n"
	_, err := fmt.Sscanf(string(pointer), layout, &sum, &size)
	if err != nil || len(sum) != sha256.Size {
		return
	}
	file.lfs = fmt.Sprintf("%x", sum)
	store, name := r.commonDir, filepath.Join("lfs", "objects", file.lfs[:2], file.lfs[2:4], file.lfs)
	if info, err := os.Lstat(filepath.Join(store, name)); err != nil || !info.Mode().IsRegular() || info.Size() != size {
		return
	}
	file.Size = size
	file.Open = func() (io.ReadCloser, error) { return openIn(store, name) }
}
