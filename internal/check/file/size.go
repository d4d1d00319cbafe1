package file

import (
	"bufio"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"
	"sync"

	"pubcheck/internal/check"
	"pubcheck/internal/files/glob"
	"pubcheck/internal/files/tree"
	"pubcheck/internal/output"
)

var sizeRule = output.Rule{
	Check: "file", Name: "too-large",
	About: "A file is past GitHub's limits: an error above 100 MiB, where a push is refused, and a warning above 50 MiB. " +
		"Files in Git LFS pass. With history, the error applies to every commit.",
	Remedy: "Compress or split it, or track it with Git LFS. Once it is committed, git lfs migrate import --everything " +
		"--include=PATH takes it out of history. If the release is not for GitHub, allow this rule.",
}

const (
	warnedSize  = 50 << 20
	refusedSize = 100 << 20
)

func reportSizes(release *check.Release, lfs *lfsPatterns) {
	refused := map[string]bool{}
	for _, file := range release.Files {
		if file.Size > warnedSize && !lfs.covers(file.Path) {
			release.Report(tooLarge(file))
			refused[file.Path] = file.Size > refusedSize
		}
	}
	// What .gitattributes says today does not shrink a blob that git already has.
	for _, blob := range release.LargeBlobs {
		if blob.Size > refusedSize && !refused[blob.Path] {
			release.Report(tooLarge(blob))
			refused[blob.Path] = true
		}
	}
}

func tooLarge(file tree.File) output.Finding {
	severity, limit := output.Warning, "warns of files above 50 MiB"
	if file.Size > refusedSize {
		severity, limit = output.Error, "refuses files above 100 MiB"
	}
	message := fmt.Sprintf("%.1f MiB; GitHub %s", float64(file.Size)/(1<<20), limit)
	finding := sizeRule.Finding(severity, file.Path, string(severity), message)
	finding.Commit = file.Commit
	return finding
}

// lfsPatterns are the lines of .gitattributes files that set or unset a filter.
type lfsPatterns struct {
	mu       sync.Mutex
	byFolder map[string][]filterLine
}

type filterLine struct {
	pattern string
	isLFS   bool
}

func (l *lfsPatterns) read(name string, r io.Reader) error {
	var found []filterLine
	lines := bufio.NewScanner(r)
	for lines.Scan() {
		fields := strings.Fields(lines.Text())
		if len(fields) < 2 || fields[0][0] == '#' {
			continue
		}
		// git lfs track spells a space in this way.
		pattern := strings.ReplaceAll(fields[0], "[[:space:]]", " ")
		if !strings.Contains(pattern, "/") {
			pattern = "**/" + pattern
		}
		for _, attribute := range fields[1:] {
			if name, value, _ := strings.Cut(strings.TrimLeft(attribute, "-!"), "="); name == "filter" {
				found = append(found, filterLine{strings.TrimPrefix(pattern, "/"), value == "lfs"})
			}
		}
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.byFolder == nil {
		l.byFolder = map[string][]filterLine{}
	}
	l.byFolder[path.Dir(name)] = found
	return lines.Err()
}

// covers follows git: the nearest file decides, and in it the last line that matches.
func (l *lfsPatterns) covers(name string) bool {
	for folder := path.Dir(name); ; folder = path.Dir(folder) {
		for _, line := range slices.Backward(l.byFolder[folder]) {
			if glob.Matches(line.pattern, strings.TrimPrefix(name, folder+"/")) {
				return line.isLFS
			}
		}
		if folder == path.Dir(folder) {
			return false
		}
	}
}
