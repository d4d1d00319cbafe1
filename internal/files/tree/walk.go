package tree

import (
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
)

// Walk visits every entry below a folder of root, in the order of their names. It goes into a folder
// if visit returns true for it. One that cannot be listed is visited again, with the error and no info.
// Links are never followed, so they cannot form a loop.
func Walk(root *os.Root, dir string, visit func(name string, info fs.FileInfo, err error) (enter bool)) {
	entries, err := readDir(root, dir)
	if err != nil {
		visit(dir, nil, err)
	}
	slices.SortFunc(entries, func(a, b fs.FileInfo) int { return strings.Compare(a.Name(), b.Name()) })
	for _, info := range entries {
		name := path.Join(dir, info.Name())
		if visit(name, info, nil) && info.IsDir() {
			Walk(root, name, visit)
		}
	}
}

func readDir(root *os.Root, dir string) ([]fs.FileInfo, error) {
	handle, err := root.Open(dir)
	if err != nil {
		return nil, err
	}
	defer func() { _ = handle.Close() }()
	return handle.Readdir(-1)
}
