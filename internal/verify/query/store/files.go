package store

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"slices"
	"strings"

	"pubcheck/internal/config"
	"pubcheck/internal/data/record"
	"pubcheck/internal/files/unwrap"
)

// The columns that every table of files has.
const (
	FileColumn = "_file"
	RowColumn  = "_row"
)

// maxFields bounds the names in one table, kept or not.
const maxFields = 100_000

func errTooManyFields() error {
	return fmt.Errorf("the rows pass the limit of %d different fields; if keys are ids, make rows of them with at: /{id}", maxFields)
}

// Files is the files of one table, and how to read them.
type Files struct {
	FS     fs.FS
	List   []File
	Format record.Format // "" to go by each file's extension
	At     string
	Header []string
}

// Find checks a table's declaration and lists its files in sorted order.
func Find(fsys fs.FS, spec config.Table) (files Files, err error) {
	files = Files{FS: fsys, At: spec.At, Header: spec.Header}
	if spec.Format != "" {
		if files.Format, err = record.ParseFormat(spec.Format); err != nil {
			return files, err
		}
	}
	for _, pattern := range spec.Files {
		found, err := Glob(fsys, pattern)
		if err != nil {
			return files, err
		}
		if len(found) == 0 {
			return files, errNoMatch(fsys, pattern)
		}
		files.List = append(files.List, found...)
	}
	slices.SortStableFunc(files.List, func(a, b File) int { return cmp.Compare(a.Path, b.Path) })
	files.List = slices.CompactFunc(files.List, func(a, b File) bool { return a.Path == b.Path })
	for _, file := range files.List {
		switch format := files.formatOf(file); {
		case format == "":
			return files, fmt.Errorf("the extension of %s names no format; set format to json, jsonl, csv, tsv, txt or parquet", file.Path)
		case format.Tabular() && spec.At != "":
			return files, fmt.Errorf("at points into JSON, but %s is read as %s", file.Path, format)
		case !format.Tabular() && len(spec.Header) > 0:
			return files, fmt.Errorf("header names the columns of csv, tsv or txt, but %s is read as %s", file.Path, format)
		}
	}
	return files, nil
}

func errNoMatch(fsys fs.FS, pattern string) error {
	if info, err := fs.Stat(fsys, strings.TrimSuffix(pattern, "/")); err == nil && info.IsDir() {
		return fmt.Errorf("%s is a folder; write %s/* for the files in it", pattern, strings.TrimSuffix(pattern, "/"))
	}
	return fmt.Errorf("no file matches %s; check the path, and that git does not ignore it", pattern)
}

func (f Files) formatOf(file File) record.Format { return cmp.Or(f.Format, record.FormatOf(file.Path)) }

// Fill reads the files into an empty table. A row that cannot be read is an error with its file and line.
func (f Files) Fill(ctx context.Context, t *Table) error {
	return f.fill(ctx, t, map[string]bool{})
}

func (f Files) fill(ctx context.Context, t *Table, textColumns map[string]bool) error {
	l := &loader{ctx: ctx, table: t, textColumns: textColumns, fields: map[string]*field{}, idle: make(chan *flattener, 256)}
	l.file, _ = l.field(FileColumn, "the file's path")
	l.row, _ = l.field(RowColumn, "the row's number")
	for _, file := range f.List {
		if err := f.read(l, file); err != nil {
			if fault, ok := errors.AsType[*record.Fault](err); ok && fault.Line > 0 {
				return fmt.Errorf("%s:%d: %s", file.Path, fault.Line, fault.Message)
			}
			return unreadable(file.Path, err)
		}
	}
	again, err := l.reviewCells()
	if again && err == nil {
		t.Reset()
		return f.fill(ctx, t, textColumns)
	}
	t.Columns = slices.Concat(t.Columns[2:], t.Columns[:2]) // the data's own columns first
	return err
}

func (f Files) read(l *loader, file File) error {
	content, err := unwrap.OpenFile(f.FS.Open(file.Path))
	if err != nil {
		return err
	}
	defer func() { _ = content.Close() }()
	if err := l.startFile(file); err != nil {
		return err
	}
	format := f.formatOf(file)
	if format.Tabular() {
		return l.readCells(content, format, f.Header)
	}
	return l.readJSON(content, record.Options{Format: format, Split: true, At: f.At})
}

// loader gathers the rows of several files under one set of columns.
type loader struct {
	ctx         context.Context
	table       *Table
	fields      map[string]*field // by name in lower case, as SQL compares them
	kept        int               // how many of them hold values
	file, row   *field
	textColumns map[string]bool // what an earlier reading found

	path      string
	firstRow  int
	constants []constant // of the current file

	idle chan *flattener
}

// field is a column, and where in the files it comes from.
type field struct {
	*Column
	origin string
	cells  cells
}

type constant struct {
	column *Column
	value  Value
}

// field returns the column for a name. Two things of one name are an error, since a query could not tell them apart.
func (l *loader) field(name, origin string) (*field, error) {
	known := l.fields[strings.ToLower(name)]
	switch {
	case known != nil && known.origin != origin:
		return nil, fmt.Errorf("%s and %s would both be the column %s (names ignore case); rename one", known.origin, origin, record.Quote(name))
	case known != nil:
		return known, nil
	case len(l.fields) == maxFields:
		return nil, errTooManyFields()
	case strings.ContainsRune(name, 0):
		return nil, fmt.Errorf("%s has a NUL character in its name, which no column can have", origin)
	}
	l.table.budget.Spend(2*len(name) + len(origin))
	known = &field{Column: l.table.Add(name), origin: origin}
	l.fields[strings.ToLower(name)] = known
	// Each kept column has a cell in every row, so ids as keys would fill the memory before the end.
	if known.Kept {
		if l.kept++; l.kept > MaxColumns {
			return nil, errTooWide
		}
	}
	return known, l.table.budget.Err()
}

// named is the origin of a field at the top of a JSON row, or under a header.
func named(name string) string { return "the field " + record.Quote(name) }

func (l *loader) startFile(file File) error {
	l.path, l.firstRow = file.Path, l.table.Rows
	l.constants = append(l.constants[:0], constant{l.file.Column, TextValue(file.Path)})
	for i, part := range file.Parts {
		f, err := l.field(part.Name, "{"+part.Name+"} in files")
		if err != nil {
			return err
		}
		if !slices.Contains(file.Parts[:i], part) {
			l.constants = append(l.constants, constant{f.Column, TextValue(part.Text)})
		}
	}
	l.constants = slices.DeleteFunc(l.constants, func(c constant) bool { return !c.column.Kept })
	return l.ctx.Err()
}

func (l *loader) endRow() error {
	row := l.table.Rows
	for _, c := range l.constants {
		c.column.Set(row, c.value)
	}
	l.row.Set(row, Value{Kind: Int, Int: int64(row - l.firstRow + 1)})
	if row%4096 == 0 && l.ctx.Err() != nil {
		return l.ctx.Err()
	}
	return l.table.EndRow()
}

// TextValue makes a Value of a string.
func TextValue(text string) Value { return Value{Kind: Text, Text: []byte(text)} }

// numberValue reads a JSON number. NaN and Infinity are NULL.
func numberValue(raw []byte) Value {
	if integer, ok := record.Int(raw); ok {
		return Value{Kind: Int, Int: integer}
	}
	if float := record.Float(raw); !math.IsNaN(float) && !math.IsInf(float, 0) {
		return Value{Kind: Float, Float: float}
	}
	return Value{}
}
