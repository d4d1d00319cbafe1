package store

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"pubcheck/internal/data/record"
	"pubcheck/internal/data/source"
	"pubcheck/internal/text/suggest"
)

// The columns that every table of files has.
const (
	FileColumn = "_file"
	RowColumn  = "_row"
)

// maxFields bounds the names in one table, kept or not.
const maxFields = 100_000

func errTooManyFields() error {
	return fmt.Errorf("the rows pass the limit of %d different fields; if keys are ids, make rows of them with at: /{id}",
		maxFields)
}

// Files is the files of one table, and how to read them.
type Files struct {
	FS     fs.FS
	Source *source.Source
	List   []source.File
}

// Fill reads the files into an empty table. A row that cannot be read is an error with its file and line.
func (f Files) Fill(ctx context.Context, t *Table) error {
	l, err := f.load(ctx, t)
	if err != nil {
		return err
	}
	for _, column := range t.Columns {
		if err := l.fieldOf(column).ambiguous; err != nil {
			return err
		}
	}
	for _, name := range f.Source.TypedColumns() {
		if l.fields[strings.ToLower(name)] == nil && t.Rows > 0 {
			return fmt.Errorf("types names %s, which is no column%s", record.Quote(name), suggest.Hint(name, t.Names()))
		}
	}
	return f.findTotals(ctx, l)
}

// load reads the files, and once more if a column that began with numbers turns out to need its cells as written.
func (f Files) load(ctx context.Context, t *Table) (*loader, error) {
	asText := map[string]bool{}
	for {
		l := &loader{ctx: ctx, source: f.Source, table: t, asText: asText, fields: map[string]*field{}}
		l.file, _ = l.field(FileColumn, "the file's path")
		l.row, _ = l.field(RowColumn, "the row's number")
		if err := f.Source.Read(f.FS, f.List, l.read); err != nil {
			return nil, err
		}
		if l.settleTypes() {
			t.Columns = slices.Concat(t.Columns[2:], t.Columns[:2]) // the data's own columns first
			return l, nil
		}
		t.Columns, t.Files, t.Rows, t.bytes = nil, nil, 0, 0
	}
}

// loader gathers the rows of several files under one set of columns.
type loader struct {
	ctx       context.Context
	source    *source.Source
	table     *Table
	fields    map[string]*field // by name in lower case, as SQL compares them
	kept      []*field
	file, row *field
	asText    map[string]bool // what an earlier reading found

	current   FileRows
	format    *source.Format // of the current file
	constants []constant     // of the current file
	labelled  labelledRows
	searches  searches
	idle      sync.Pool    // of flatteners
	unsettled atomic.Int64 // the bytes of columns that are being filled side by side
}

type constant struct {
	*field
	value Value
}

func (l *loader) read(rows *source.Rows) error {
	if err := l.startFile(rows.File); err != nil {
		return err
	}
	l.format = rows.Format
	var err error
	switch {
	case rows.Table != nil:
		err = l.readCells(rows.Table)
	case rows.Parquet != nil:
		err = l.readParquet(rows.Parquet)
	default:
		err = l.readJSON(rows.Content, rows.Records)
	}
	l.current.End, l.current.NearMisses = l.table.Rows, rows.NearMisses
	l.table.Files = append(l.table.Files, l.current)
	l.labelled.endFile(l.current)
	return err
}

func (l *loader) fieldOf(column *Column) *field { return l.fields[strings.ToLower(column.Name)] }

// field returns the column for a name. Two things of one name are an error once a query asks for it.
func (l *loader) field(name, origin string) (*field, error) {
	known := l.fields[strings.ToLower(name)]
	switch {
	case known != nil && known.origin != origin && (known.Kept || known == l.row || known == l.file):
		return nil, fmt.Errorf("%s and %s would both be the column %s (names ignore case); rename one",
			known.origin, origin, record.Quote(name))
	case known != nil:
		return known, nil
	case len(l.fields) == maxFields:
		return nil, errTooManyFields()
	case strings.ContainsRune(name, 0):
		return nil, fmt.Errorf("%s has a NUL character in its name, which no column can have", origin)
	}
	known = &field{Column: l.table.Add(name), origin: origin, wanted: l.source.Type(name)}
	known.asText = l.asText[name] || known.wanted == source.Text
	l.fields[strings.ToLower(name)] = known
	if known.Kept {
		l.kept = append(l.kept, known)
	}
	if len(l.kept) > maxColumns { // each has a cell in every row, so ids as keys would fill the memory before the end
		return nil, errTooWide
	}
	return known, l.table.checkSize()
}

// named is the origin of a field at the top of a JSON row, or under a header.
func named(name string) string { return "the field " + record.Quote(name) }

func (l *loader) startFile(file source.File) error {
	l.current = FileRows{Path: file.Path, First: l.table.Rows}
	l.constants = append(l.constants[:0], constant{l.file, TextValue(file.Path)})
	for i, part := range file.Parts {
		f, err := l.field(part.Name, "{"+part.Name+"} in files")
		if err != nil {
			return err
		}
		f.isName, f.isConstant = true, true
		if !slices.Contains(file.Parts[:i], part) {
			l.constants = append(l.constants, constant{f, TextValue(part.Text)})
		}
	}
	l.constants = slices.DeleteFunc(l.constants, func(c constant) bool { return !c.Kept })
	return l.ctx.Err()
}

// endRows completes rows whose own fields were just set.
func (l *loader) endRows(count int) error {
	first := l.table.Rows
	l.table.Rows += count
	l.table.bytes += int64(count)
	if err := l.table.checkSize(); err != nil {
		return err
	}
	for _, c := range l.constants {
		for row := first; row < l.table.Rows; row++ {
			if err := c.put(row, c.value); err != nil {
				return err
			}
		}
	}
	for row := first; row < l.table.Rows && l.row.Kept; row++ {
		l.row.set(row, IntValue(int64(row-l.current.First+1)))
	}
	for _, f := range l.kept {
		f.settle()
	}
	l.unsettled.Store(0)
	return errors.Join(l.ctx.Err(), l.table.checkSize())
}
