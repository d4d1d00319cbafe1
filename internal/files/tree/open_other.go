//go:build !linux

package tree

import "os"

func openBeneath(*os.File, string) *os.File { return nil }
