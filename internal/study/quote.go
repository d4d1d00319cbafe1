package study

import "strings"

// IsSnapshot reports whether a path is that of a snapshot, in a study in any folder or archive.
func IsSnapshot(name string) bool {
	name = name[strings.LastIndexByte(name, '!')+1:]
	root, ok := RootOf(name)
	return ok && Locate(name[len(root):]).Kind == SnapshotFile
}

// IsQuotation reports whether a pointer into a file is the title or snippet of a search result in
// a snapshot. These repeat short runs of a page by design.
func IsQuotation(name, pointer string) bool {
	steps := strings.Split(pointer, "/")
	return len(steps) == 6 && steps[1] == "engineRuns" && steps[3] == "results" &&
		(steps[5] == "title" || steps[5] == "snippet") && IsSnapshot(name)
}
