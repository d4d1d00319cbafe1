//go:build unix

package atomicfile

import (
	"errors"
	"os"

	"golang.org/x/sys/unix"
)

// isLocked takes the system's lock on an open folder, and reports whether another run has it. A file
// system without such locks says that none has.
func isLocked(folder *os.File) bool {
	return errors.Is(unix.Flock(int(folder.Fd()), unix.LOCK_EX|unix.LOCK_NB), unix.EWOULDBLOCK)
}
