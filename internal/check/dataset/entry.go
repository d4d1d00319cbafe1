package dataset

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/bmatcuk/doublestar/v4"

	"pubcheck/internal/check"
	"pubcheck/internal/config"
	"pubcheck/internal/data/record"
	"pubcheck/internal/data/schema"
	"pubcheck/internal/files/unwrap"
	"pubcheck/internal/output"
)

// entry is one item of `datasets`, and what its files have shown so far.
type entry struct {
	config.Dataset
	release *check.Release
	starts  []string       // of the patterns, up to their first wildcard: a quick way to rule out a file
	format  record.Format  // "" leaves it to each file's name
	schema  *schema.Schema // nil without one
	unique  *key           // nil without one

	mu      sync.Mutex
	matched []string
	keys    []*keyList // one for each file
}

func newEntry(release *check.Release, dataset config.Dataset) (*entry, error) {
	e := &entry{Dataset: dataset, release: release}
	for _, pattern := range dataset.Files {
		e.starts = append(e.starts, strings.TrimSuffix(pattern[:strings.IndexAny(pattern+"*", `*?[{\`)], "/"))
	}
	_, err := record.SplitPointer(dataset.At)
	if err == nil && dataset.Format != "" {
		e.format, err = record.ParseFormat(dataset.Format)
	}
	if err == nil && dataset.Schema != "" {
		e.schema, err = schema.Compile(release.FS, dataset.Schema)
	}
	if err == nil && len(dataset.Unique) > 0 {
		e.unique, err = newKey(dataset.Unique)
	}
	return e, err
}

// names reports whether a pattern is for the file itself, and not for a folder or archive that holds it.
func (e *entry) names(name string) bool {
	return slices.ContainsFunc(e.Files, func(pattern string) bool { return pattern == name || doublestar.MatchUnvalidated(pattern, name) })
}

// covers reports whether a file is the entry's. Of a folder or archive it takes only the data files,
// and a wildcard takes neither hidden files nor the entry's own schema.
func (e *entry) covers(name string) bool {
	if !slices.ContainsFunc(e.starts, func(start string) bool { return strings.HasPrefix(name, start) }) || !e.Files.Match(name) {
		return false
	}
	switch format := record.FormatOf(name); {
	case slices.Contains(e.Files, name):
		return true
	case strings.HasPrefix(path.Base(name), ".") || (e.schema != nil && slices.Contains(e.schema.Files(), name)):
		return false
	default:
		return e.names(name) || (format != "" && format != record.Text) || (e.format != "" && (format == e.format || path.Ext(name) == ""))
	}
}

// want returns the reader of a part that is the entry's. Only the first of a part's readers reports its syntax.
func (e *entry) want(part unwrap.Part, first bool) func(io.Reader) error {
	if !e.covers(part.Path) {
		return nil
	}
	e.mu.Lock()
	e.matched = append(e.matched, part.Path)
	e.mu.Unlock()

	format := e.format
	if part.Rows {
		format = record.Parquet
	} else if format == "" {
		format = record.FormatOf(part.Path)
	}
	read := &reading{options: record.Options{Format: format, At: e.At}, table: part.Rows}
	if first {
		read.judgeFault = func(record.FaultKind) (output.Severity, bool) { return output.Error, true }
	}
	return func(content io.Reader) error {
		defer read.found.report(e.release, part.Path)
		var err error
		switch {
		case format == "":
			return e.release.Config.Errorf(e.Line, "the file's name does not give its format; set format, or narrow files")
		case format == record.Parquet && !part.Rows:
			return errors.New("it is not a Parquet file")
		case format.Tabular() && e.At != "":
			return e.release.Config.Errorf(e.Line, "at is for JSON, and this file is a table")
		case format.Tabular():
			read.keys = e.keysOf(part.Path, true)
			err = read.asRows(e.schema, func() error { return read.runTable(content, format, e.Header) })
		case format == record.JSON && e.At == "":
			err = e.readDocument(read, part.Path, content)
		case e.At != "" || part.Rows:
			read.keys = e.keysOf(part.Path, part.Rows)
			err = read.asRows(e.schema, func() error { return read.run(content) })
		default:
			read.schema, read.keys = e.schema, e.keysOf(part.Path, false)
			err = read.run(content)
		}
		if err == nil && read.records == 0 && format != record.JSON && !read.stopped && read.found.fold.Kinds() == 0 && first {
			read.addOwn(&noRecords, output.Warning, 0, "", "the file holds no records")
		}
		return err
	}
}

// keysOf starts a file's list of unique keys, if the entry has any.
func (e *entry) keysOf(name string, table bool) []*keyList {
	if e.unique == nil {
		return nil
	}
	list := &keyList{key: e.unique, path: name, table: table}
	e.mu.Lock()
	defer e.mu.Unlock()
	e.keys = append(e.keys, list)
	return []*keyList{list}
}

// readDocument reads a JSON document, and an array one element at a time wherever the schema allows that.
func (e *entry) readDocument(read *reading, name string, content io.Reader) error {
	buffered := bufio.NewReader(content)
	// An error comes again with the first read.
	head, _ := buffered.Peek(buffered.Size())
	rest, isArray := bytes.CutPrefix(bytes.TrimSpace(head), []byte("["))
	read.schema, read.keys = e.schema, e.keysOf(name, false)
	switch {
	case e.schema == nil:
		read.options.Split, read.options.Pieces = true, e.unique == nil
	case !isArray:
	case e.schema.List() != nil:
		read.options.Split = true
		return read.asRows(e.schema, func() error { return read.run(buffered) })
	case e.schema.DescribesRows() && bytes.HasPrefix(bytes.TrimSpace(rest), []byte("{")):
		read.options.Split = true
	case e.unique != nil:
		elements := &reading{options: record.Options{Format: record.JSON, Split: true}, keys: read.keys}
		read.keys = nil
		return check.Share(buffered, []func(io.Reader) error{read.run, elements.run})
	}
	return read.run(buffered)
}

// finish reports what takes all of the entry's files to know.
func (e *entry) finish() {
	e.reportRepeats()
	listed, read := slices.Clone(e.matched), map[string]bool{}
	for _, name := range e.matched {
		for end := len(name); end > 0; end = strings.LastIndexByte(name[:end], '!') {
			read[name[:end]] = true
		}
	}
	for _, file := range e.release.Files {
		if !e.covers(file.Path) {
			continue
		}
		listed = append(listed, file.Path)
		switch {
		case file.Link != "" && !read[path.Join(path.Dir(file.Path), file.Link)]:
			e.release.Unread(file.Path, "it is a symbolic link, which is not followed; give datasets the file that it leads to")
		case file.Link == "" && !read[file.Path]:
			e.release.Unread(file.Path, "datasets names it, but no records could be read from it")
		}
	}
	for _, pattern := range e.Files {
		if e.release.Whole && !slices.ContainsFunc(listed, config.Globs{pattern}.Match) {
			e.reportEntry(pattern, fmt.Sprintf("datasets: no data file of the release matches %s%s", pattern, e.nearFile(pattern)))
		}
	}
}

// nearFile points to a file that a pattern misses only by letter case or compression.
func (e *entry) nearFile(pattern string) string {
	for _, file := range e.release.Files {
		if doublestar.MatchUnvalidated(strings.ToLower(record.Uncompressed(pattern)), strings.ToLower(record.Uncompressed(file.Path))) {
			return "; there is " + file.Path
		}
	}
	return ""
}

func (e *entry) reportEntry(identity, message string) {
	e.release.Report(noMatch.Finding(output.Error, path.Base(e.release.Config.Name), identity, message).At(e.Line, 0, ""))
}

func (e *entry) reportRepeats() {
	slices.SortFunc(e.keys, func(a, b *keyList) int { return strings.Compare(a.path, b.path) })
	found, records, present := map[string]*tally{}, 0, uint64(0)
	for _, list := range e.keys {
		found[list.path], records, present = &tally{}, records+list.records, present|list.present
	}
	report := func(repeat, first occurrence) {
		found[repeat.list.path].add(likeness{rule: &notUnique, severity: output.Error, cause: strings.Join(e.Unique, ",")}, func() sighting {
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
			e.reportEntry(e.Files[0]+e.unique.names[i], fmt.Sprintf("datasets: no record has the unique key %q; write a nested key as a pointer, such as /meta/id", e.unique.names[i]))
		}
	}
}
