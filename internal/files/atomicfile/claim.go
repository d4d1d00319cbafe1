package atomicfile

import (
	"errors"
	"os"
)

// Claim keeps other runs from claiming a folder until release is called or the process ends. It
// leaves no file behind, so a killed run does not hold up the next.
func Claim(root *os.Root) (release func(), err error) {
	folder, err := root.Open(".")
	if err != nil {
		return nil, err
	}
	release = func() { _ = folder.Close() } // it was only read
	if isLocked(folder) {
		release()
		return nil, errors.New("another run of pubcheck is writing to it; wait for that one to end")
	}
	return release, nil
}
