package study

import "strings"

// IsQuotation reports whether a pointer into a file is the title or snippet of a search result in
// a snapshot. These repeat short runs of a page by design. The study may lie in any folder.
func IsQuotation(name, pointer string) bool {
	at := strings.LastIndex(name, "data/candidates.")
	if at < 0 || at > 0 && name[at-1] != '/' && name[at-1] != '!' || Locate(name[at:]).Kind != SnapshotFile {
		return false
	}
	steps := strings.Split(pointer, "/")
	return len(steps) == 6 && steps[1] == "engineRuns" && steps[3] == "results" && (steps[5] == "title" || steps[5] == "snippet")
}
