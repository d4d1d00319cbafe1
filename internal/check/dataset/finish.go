package dataset

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"pubcheck/internal/data/record"
	"pubcheck/internal/data/source"
	"pubcheck/internal/output"
)

// finish reports what takes all of the entry's files to know.
func (e *entry) finish() {
	e.readWorkbooks()
	e.reportRepeats()
	listed := e.listUnread()
	if !e.release.Whole {
		return
	}
	allMatch := true
	for _, pattern := range e.Files {
		one, _ := source.New([]string{pattern}, source.Options(e.Reading)) // newEntry has checked it
		matches := func(file source.File) bool {
			_, ok := one.Match(file.Path)
			return ok
		}
		if !slices.ContainsFunc(listed, matches) {
			allMatch = false
			e.reportEntry(pattern, "datasets: no data file of the release matches "+pattern+one.Hint(e.release.FS, pattern))
		}
	}
	if allMatch {
		e.reportOverlooked(listed)
	}
	for _, column := range e.source.TypedColumns() {
		if len(e.columns) > 0 && !e.columns[strings.ToLower(column)] {
			e.reportEntry("types "+column, "datasets: types names the column "+record.Quote(column)+", which no table has")
		}
	}
}

func (e *entry) readWorkbooks() {
	for _, name := range slices.Sorted(maps.Keys(e.workbooks)) {
		e.matched = append(e.matched, name)
		file, _ := e.source.Match(name)
		err := e.examine(name, true, func(visit func(*source.Rows) error) error {
			return e.source.Read(e.release.FS, []source.File{file}, visit)
		})
		if err != nil {
			e.release.Unread(name, strings.TrimPrefix(err.Error(), name+": "))
		}
	}
}

// listUnread names the entry's files that gave no content, and returns all of its files, each once.
func (e *entry) listUnread() (listed []source.File) {
	read := map[string]bool{}
	for _, name := range e.matched {
		listed = append(listed, source.File{Path: name})
		for end := len(name); end > 0; end = strings.LastIndexByte(name[:end], '!') {
			read[name[:end]] = true
		}
	}
	for _, file := range e.release.Files {
		if !e.covers(file.Path) {
			continue
		}
		listed = append(listed, source.File{Path: file.Path})
		switch {
		case file.Link != "" && !read[path.Join(path.Dir(file.Path), file.Link)]:
			e.release.Unread(file.Path, "it is a symbolic link, which is not followed; give datasets the file that it leads to")
		case file.Link == "" && !read[file.Path]:
			e.release.Unread(file.Path, "datasets names it, but no records could be read from it")
		}
	}
	slices.SortFunc(listed, func(a, b source.File) int { return strings.Compare(a.Path, b.Path) })
	return slices.CompactFunc(listed, func(a, b source.File) bool { return a.Path == b.Path })
}

func (e *entry) reportOverlooked(listed []source.File) {
	for _, miss := range e.source.Overlooked(e.release.FS, listed) {
		severity := output.Warning
		if miss.Fails {
			severity = output.Error
		}
		finding := noMatch.Finding(severity, path.Base(e.release.Config.Name), miss.Path, "datasets: "+miss.Message)
		e.release.Report(finding.At(e.Line, 0, ""))
	}
}

func (e *entry) reportEntry(identity, message string) {
	e.release.Report(noMatch.Finding(output.Error, path.Base(e.release.Config.Name), identity, message).At(e.Line, 0, ""))
}

func (e *entry) reportRepeats() {
	slices.SortStableFunc(e.keys, func(a, b *keyList) int { return strings.Compare(a.path, b.path) })
	found, records, present := map[string]*tally{}, 0, uint64(0)
	for _, list := range e.keys {
		found[list.path], records, present = &tally{}, records+list.records, present|list.present
	}
	report := func(repeat, first occurrence) {
		kind := likeness{rule: &notUnique, severity: output.Error, cause: strings.Join(e.Unique, ",")}
		found[repeat.list.path].add(kind, func() sighting {
			return repeat.sighting(fmt.Sprintf("the same %s as %s", strings.Join(e.unique.names, " and "), first.describe(repeat)))
		})
	}
	if e.unique != nil && e.unique.perFile {
		for _, list := range e.keys {
			findRepeats([]*keyList{list}, report)
		}
	} else {
		findRepeats(e.keys, report)
	}
	for name, tally := range found {
		tally.report(e.release, name)
	}
	for i := 0; records > 0 && i < len(e.unique.names); i++ {
		if present&(1<<i) == 0 {
			const message = "datasets: no record has the unique key %q; write a nested key as a pointer, such as /meta/id"
			e.reportEntry(e.Files[0]+e.unique.names[i], fmt.Sprintf(message, e.unique.names[i]))
		}
	}
}
