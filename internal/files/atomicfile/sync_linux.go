package atomicfile

import (
	"os"

	"golang.org/x/sys/unix"
)

// syncFileSystem flushes all that was written to the file system that holds root.
func syncFileSystem(root *os.Root) error {
	dir, err := root.Open(".")
	if err != nil {
		return err
	}
	defer func() { _ = dir.Close() }()
	return unix.Syncfs(int(dir.Fd()))
}
