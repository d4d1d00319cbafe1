package tree

import (
	"os"

	"golang.org/x/sys/unix"
)

// openBeneath has the kernel confine a path to a folder in one call, where os.Root makes two for
// each folder on the way. It returns nil on any failure, which os.Root then explains.
func openBeneath(folder *os.File, name string) *os.File {
	descriptor, err := unix.Openat2(int(folder.Fd()), name, &unix.OpenHow{
		Flags: unix.O_RDONLY | unix.O_NONBLOCK | unix.O_CLOEXEC, Resolve: unix.RESOLVE_BENEATH | unix.RESOLVE_NO_SYMLINKS,
	})
	if err != nil {
		return nil
	}
	return os.NewFile(uintptr(descriptor), name)
}
