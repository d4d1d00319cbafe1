package strip

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"pubcheck/internal/files/ospath"
)

// RefuseProgram returns an error if a path names compiled code, for which the user meant another strip.
func RefuseProgram(name string) error {
	if info, err := os.Stat(name); err != nil || !info.Mode().IsRegular() {
		return nil
	}
	file, err := os.Open(name)
	if err != nil {
		return nil
	}
	defer func() { _ = file.Close() }()
	head := make([]byte, 8)
	n, _ := io.ReadFull(file, head)
	// ELF, Mach-O of 64 and 32 bits and universal, Windows, a static library, WebAssembly.
	for _, magic := range []string{
		"\x7fELF", "\xcf\xfa\xed\xfe", "\xce\xfa\xed\xfe", "\xca\xfe\xba\xbe", "MZ", "!<arch>\n", "\x00asm",
	} {
		if bytes.HasPrefix(head[:n], []byte(magic)) {
			return fmt.Errorf("%s is an executable or a library: you meant binutils' strip, and this one is pubcheck's\n"+
				"run /usr/bin/strip, or take this one off your PATH; \"pubcheck strip\" is the same command", name)
		}
	}
	return nil
}

// openRaw opens the raw folder, and makes sure that out is not it or inside it.
func openRaw(raw, out string) (*os.Root, fs.FileInfo, error) {
	info, err := os.Stat(raw)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, nil, fmt.Errorf("%s does not exist", raw)
	case err != nil:
		return nil, nil, err
	case !info.IsDir():
		return nil, nil, cmp.Or(RefuseProgram(raw),
			fmt.Errorf("%s is not a folder; RAW is the folder that holds the private data", raw))
	}
	if ospath.Holds(info, out) {
		return nil, nil, fmt.Errorf("OUT (%s) is RAW or lies inside it, and RAW is never written to; "+
			"choose a folder outside it", out)
	}
	root, err := os.OpenRoot(raw)
	return root, info, err
}

// missingFolders lists a folder and those above it that do not exist yet, innermost first.
func missingFolders(dir string) []string {
	var missing []string
	for ; !slices.Contains(missing, dir); dir = filepath.Dir(dir) {
		if _, err := os.Lstat(dir); !errors.Is(err, fs.ErrNotExist) {
			break
		}
		missing = append(missing, dir)
	}
	return missing
}

// summaryFolders lists the folders of OUT that may hold a summary.
func summaryFolders(out string) (folders []string) {
	entries, _ := os.ReadDir(out) // opening OUT reports what is wrong with it
	for _, entry := range entries {
		if entry.IsDir() && strings.EqualFold(entry.Name(), summaryFolder) {
			folders = append(folders, entry.Name())
		}
	}
	return folders
}

// chooseSummaryFolder takes the letter case that other files give the folder: on macOS and Windows,
// Data and data cannot lie side by side.
func chooseSummaryFolder(out string, existing []string, jobs []*job) string {
	var used []string
	for _, j := range jobs {
		folder, _, found := strings.Cut(j.path, "/")
		if found && strings.EqualFold(folder, summaryFolder) && !slices.Contains(used, folder) {
			used = append(used, folder)
		}
	}
	for _, folder := range existing {
		entries, _ := os.ReadDir(filepath.Join(out, folder))
		if len(existing) == 1 || slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return e.Name() != summaryName }) {
			used = append(used, folder)
		}
	}
	if len(used) == 0 {
		return summaryFolder
	}
	return used[0]
}
