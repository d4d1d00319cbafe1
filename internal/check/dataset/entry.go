package dataset

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"slices"
	"strings"
	"sync"

	"pubcheck/internal/check"
	"pubcheck/internal/config"
	"pubcheck/internal/data/record"
	"pubcheck/internal/data/schema"
	"pubcheck/internal/data/source"
	"pubcheck/internal/files/unwrap"
	"pubcheck/internal/output"
)

// entry is one item of `datasets`, and what its files have shown so far.
type entry struct {
	config.Dataset
	release *check.Release
	source  *source.Source
	schema  *schema.Schema // nil without one
	unique  *key           // nil without one

	mu        sync.Mutex
	matched   []string
	workbooks map[string]bool // these are read last, since the driver shows them only as the archives that they are
	keys      []*keyList      // one for each file
	columns   map[string]bool // of its tables, in lower case; nil if it has none
}

func newEntry(release *check.Release, dataset config.Dataset) (e *entry, err error) {
	e = &entry{Dataset: dataset, release: release, workbooks: map[string]bool{}}
	e.source, err = source.New(dataset.Files, source.Options(dataset.Reading))
	if err == nil && dataset.Schema != "" {
		e.schema, err = schema.Compile(release.FS, dataset.Schema)
	}
	if err == nil && len(dataset.Unique) > 0 {
		e.unique, err = newKey(dataset.Unique)
	}
	return e, err
}

// covers reports whether a file is the entry's. A wildcard does not take the entry's own schema.
func (e *entry) covers(name string) bool {
	if _, ok := e.source.Match(name); !ok || unwrap.IsArchive(name) {
		return false
	}
	return slices.Contains(e.Files, name) || e.schema == nil || !slices.Contains(e.schema.Files(), name)
}

func (e *entry) isWorkbook(name string) bool {
	format, _ := e.source.FormatOf(name) // an error comes again when the file is read
	return format == source.XLSX && e.covers(name)
}

// want returns the reader of a part that is the entry's. Only the first of a part's readers reports its syntax.
func (e *entry) want(part unwrap.Part, first bool) func(io.Reader) error {
	holder := part.Path[:max(0, strings.LastIndexByte(part.Path, '!'))]
	inWorkbook := part.Member && !unwrap.IsArchive(holder) && e.isWorkbook(holder)
	if !inWorkbook && !e.covers(part.Path) {
		return nil
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	if inWorkbook {
		e.workbooks[holder] = true
		return nil
	}
	e.matched = append(e.matched, part.Path)
	return func(content io.Reader) error {
		if _, err := e.source.FormatOf(part.Path); err != nil && !part.Rows {
			return e.release.Config.Errorf(e.Line, "%w", err)
		}
		return e.examine(part.Path, first, func(visit func(*source.Rows) error) error {
			return e.source.ReadPart(part, content, visit)
		})
	}
}

// examine checks the rows that open visits.
func (e *entry) examine(name string, first bool, open func(visit func(*source.Rows) error) error) error {
	var found tally
	defer found.report(e.release, name)
	newReading := func() *reading {
		read := new(reading)
		if first {
			read.judgeFault = func(record.FaultKind) (output.Severity, bool) { return output.Error, true }
		}
		return read
	}
	err := open(func(rows *source.Rows) error {
		read := newReading()
		defer found.merge(&read.found)
		err := e.readRows(read, rows)
		isEmpty := err == nil && read.records == 0 && !read.stopped && read.found.fold.Kinds() == 0
		if isEmpty && first && rows.Format != source.JSON {
			read.addOwn(&noRecords, output.Warning, 0, "", "the file holds no records")
		}
		return err
	})
	if fault, ok := errors.AsType[*record.Fault](err); ok {
		return newReading().addFault(&found, fault)
	}
	return err
}

func (e *entry) readRows(read *reading, rows *source.Rows) error {
	if rows.Document != nil && e.Format == "" && e.describesDocument(rows.Document) {
		rows = &source.Rows{File: rows.File, Format: source.JSON, Content: bytes.NewReader(rows.Document)}
		rows.Records.Format = record.JSON
	}
	read.options, read.linesOnly = record.Options{Format: rows.Records.Format, At: rows.Records.At}, rows.Converted
	read.keys = e.keysOf(rows)
	switch {
	case rows.Table != nil:
		e.noteColumns(rows.Table.Columns)
		return read.asRows(e.schema, func() error { return read.runTable(rows.Table, e.source) })
	case e.At != "" || rows.Format == source.Parquet || rows.Format == source.Pandas && rows.Converted:
		return read.asRows(e.schema, func() error { return read.run(rows.Content) })
	case rows.Records.Format == record.JSON:
		return e.readDocument(read, rows.Content)
	}
	read.schema = e.schema
	return read.run(rows.Content)
}

// describesDocument reports whether the schema is for a data frame's JSON as it is laid out, and not for its rows.
func (e *entry) describesDocument(document []byte) bool {
	if e.schema == nil {
		return false
	}
	for key, value := range record.Members(document) {
		column := e.schema.Column(string(key))
		if column.Kinds.Has(record.KindOf(value)) || column.Required && string(key) == "data" {
			return true
		}
	}
	return false
}

func (e *entry) noteColumns(names []string) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.columns == nil {
		e.columns = map[string]bool{}
	}
	for _, name := range names {
		e.columns[strings.ToLower(name)] = true
	}
}

// keysOf starts a file's list of unique keys, if the entry has any.
func (e *entry) keysOf(rows *source.Rows) []*keyList {
	if e.unique == nil {
		return nil
	}
	list := &keyList{key: e.unique.with(rows.Parts), path: rows.Path, linesOnly: rows.Converted || rows.Table != nil}
	e.mu.Lock()
	defer e.mu.Unlock()
	e.keys = append(e.keys, list)
	return []*keyList{list}
}

// readDocument reads a JSON document, and an array one element at a time wherever the schema allows that.
func (e *entry) readDocument(read *reading, content io.Reader) error {
	buffered := bufio.NewReader(content)
	// An error comes again with the first read.
	head, _ := buffered.Peek(buffered.Size())
	rest, isArray := bytes.CutPrefix(bytes.TrimSpace(head), []byte("["))
	read.schema = e.schema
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
