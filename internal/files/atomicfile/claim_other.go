//go:build !unix

package atomicfile

import "os"

// isLocked is false where folders cannot be locked.
func isLocked(*os.File) bool { return false }
