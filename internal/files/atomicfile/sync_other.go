//go:build !linux

package atomicfile

import (
	"errors"
	"os"
)

func syncFileSystem(*os.Root) error { return errors.ErrUnsupported }
