package pack

import (
	"bufio"
	"encoding/hex"
	"fmt"
	"path"
	"strings"
	"unicode/utf8"

	"pubcheck/internal/files/tree"
	"pubcheck/internal/files/unwrap"
)

// formatManifest writes the lines that b3sum -c reads. Like b3sum, it takes a link for the file that
// it leads to. A link to a folder has no line.
func formatManifest(files []tree.File, checked map[string]Sum) ([]byte, error) {
	escape := strings.NewReplacer(`\`, `\\`, "\n", `\n`, "\r", `\r`)
	var manifest []byte
	for _, file := range files {
		if strings.ContainsRune(file.Path, utf8.RuneError) {
			return nil, fmt.Errorf("cannot pack %q: b3sum cannot check a name that is not UTF-8; rename the file",
				file.Path)
		}
		target, err := tree.Resolve(files, file.Path)
		if err != nil {
			return nil, fmt.Errorf("cannot pack the link %s, which leads to nothing in the release; put the file "+
				"in its place, or exclude it", file.Path)
		}
		if target.Mode.IsDir() {
			continue
		}
		sum, known := checked[target.Path]
		if !known {
			return nil, fmt.Errorf("%s was not checked, so nothing was packed", target.Path)
		}
		name := escape.Replace(file.Path)
		if name != file.Path {
			manifest = append(manifest, '\\')
		}
		manifest = fmt.Appendf(manifest, "%x  %s\n", sum, name)
	}
	return manifest, nil
}

// listing is one line of a manifest. A line that cannot be read has no path.
type listing struct {
	line int
	path string
	sum  Sum
}

func readManifest(file tree.File) (listings []listing, err error) {
	text, err := unwrap.OpenFile(file.Open())
	if err != nil {
		return nil, err
	}
	defer func() { _ = text.Close() }()
	lines := bufio.NewScanner(text)
	for number, faults := 1, 0; lines.Scan(); number++ {
		if strings.TrimSpace(lines.Text()) == "" {
			continue
		}
		entry := parseListing(lines.Text())
		entry.line = number
		listings = append(listings, entry)
		if entry.path == "" {
			faults++
		}
		if faults > mostFaults || len(listings) > mostListings {
			return nil, fmt.Errorf("it has over %d lines, or over %d that are not b3sum's; write it again with b3sum",
				mostListings, mostFaults)
		}
	}
	return listings, lines.Err()
}

const (
	mostFaults   = 100
	mostListings = 1_000_000
)

// parseListing reads "HASH  PATH" or "BLAKE3 (PATH) = HASH". A backslash before either says that the path is escaped.
func parseListing(line string) listing {
	line, escaped := strings.CutPrefix(line, `\`)
	digits, name, _ := strings.Cut(line, "  ")
	if rest, tagged := strings.CutPrefix(line, "BLAKE3 ("); tagged {
		if end := strings.LastIndex(rest, ") = "); end >= 0 {
			name, digits = rest[:end], rest[end+len(") = "):]
		}
	}
	sum, err := hex.DecodeString(digits)
	if err != nil || len(sum) != len(Sum{}) || name == "" {
		return listing{}
	}
	if escaped {
		name = strings.NewReplacer(`\\`, `\`, `\n`, "\n", `\r`, "\r").Replace(name)
	}
	return listing{path: path.Clean(name), sum: Sum(sum)}
}
