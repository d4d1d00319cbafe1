// Package store holds rows in memory, column by column, and finds and orders them for SQL.
//
// A table is filled by one goroutine. After Finish it is only read, by any number of them.
package store

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"pubcheck/internal/data/source"
)

// Table is a set of named columns of one length.
type Table struct {
	Columns []*Column
	Rows    int
	Files   []FileRows // in the order of the rows; none for a derived table
	Totals  []Total
	// Narrowed says that the columns which were not kept are gone.
	Narrowed bool

	wanted   func(name string) bool
	bytes    int64
	maxBytes int64

	lock    sync.Mutex
	lookups map[string]func() any // orders and indexes, each built once
}

// FileRows is the rows from First up to End, which came from one file.
type FileRows struct {
	Path       string
	First, End int
	NearMisses source.NearMisses
}

// Total is a row that sums or averages other rows of its file.
type Total struct {
	Row           int
	Column, Label string
}

// ErrTooLarge says that a table passed the bytes that it was allowed.
var ErrTooLarge = errors.New("the table is too large")

// New returns an empty table that will keep the values of the wanted columns, and only the names of the others.
func New(wanted func(name string) bool, maxBytes int64) *Table {
	return &Table{wanted: wanted, maxBytes: maxBytes}
}

// Add appends a column.
func (t *Table) Add(name string) *Column {
	column := &Column{Name: name, Kept: t.wanted(name), Table: t}
	t.Columns = append(t.Columns, column)
	t.bytes += int64(2 * len(name))
	return column
}

// Wants reports whether a column of this name would be kept.
func (t *Table) Wants(name string) bool { return t.wanted(name) }

// Keep makes the table keep columns of these names too.
func (t *Table) Keep(names ...string) {
	wanted := t.wanted
	t.wanted = func(name string) bool { return slices.Contains(names, name) || wanted(name) }
}

// Names lists the columns.
func (t *Table) Names() []string {
	names := make([]string, len(t.Columns))
	for i, column := range t.Columns {
		names[i] = column.Name
	}
	return names
}

// Column returns the column of a name, in any case, or nil.
func (t *Table) Column(name string) *Column {
	if i := slices.IndexFunc(t.Columns, func(c *Column) bool { return strings.EqualFold(c.Name, name) }); i >= 0 {
		return t.Columns[i]
	}
	return nil
}

// EndRow completes the row whose values were just set, and counts some bytes more for it.
func (t *Table) EndRow(extraBytes int64) error {
	t.Rows++
	t.bytes += 1 + extraBytes // rows without a kept column must not be endless either
	return t.checkSize()
}

func (t *Table) checkSize() error {
	if t.bytes > t.maxBytes {
		return ErrTooLarge
	}
	return nil
}

// Bytes is the memory that the table's values take.
func (t *Table) Bytes() int64 { return t.bytes }

// maxColumns is SQLite's own limit.
const maxColumns = 2000

var errTooWide = errors.New("it has more than the limit of 2000 columns for a query; name the columns instead of *, " +
	"or make rows of an object's keys with at: /{key}")

// Finish ends the filling. In a table too wide for SQLite, one column takes the place of all that are not kept.
func (t *Table) Finish() error {
	if len(t.Columns) > maxColumns {
		t.Columns, t.Narrowed = slices.DeleteFunc(t.Columns, func(c *Column) bool { return !c.Kept }), true
		t.Columns = append(t.Columns, &Column{Name: "(others)", Table: t})
	}
	if len(t.Columns) > maxColumns {
		return errTooWide
	}
	return nil
}

// Place names a row for a message, as the columns _file and _row would.
func (t *Table) Place(row int) string {
	i := slices.IndexFunc(t.Files, func(file FileRows) bool { return row < file.End })
	if i < 0 {
		return fmt.Sprintf("row %d", row+1)
	}
	return fmt.Sprintf("%s, row %d", t.Files[i].Path, row-t.Files[i].First+1)
}

// EmptyFiles lists the files that gave no row.
func (t *Table) EmptyFiles() (paths []string) {
	hasRows := map[string]bool{}
	for _, file := range t.Files {
		hasRows[file.Path] = hasRows[file.Path] || file.First < file.End
	}
	for _, file := range t.Files {
		if !hasRows[file.Path] {
			paths = append(paths, file.Path)
		}
	}
	return slices.Compact(paths)
}

// WithoutTotals returns a copy that lacks the rows of totals.
func (t *Table) WithoutTotals() *Table {
	isTotal := map[int]bool{}
	for _, total := range t.Totals {
		isTotal[total.Row] = true
	}
	copied := &Table{wanted: t.wanted, Rows: t.Rows - len(isTotal)}
	for _, column := range t.Columns {
		twin, next := copied.Add(column.Name), 0
		twin.Kept, twin.Typing = column.Kept, column.Typing
		for row := 0; row < t.Rows && column.Kept; row++ {
			if !isTotal[row] {
				twin.Set(next, column.Get(row))
				next++
			}
		}
	}
	return copied
}

// maxLookups bounds the orders and indexes that a table remembers.
const maxLookups = 16

// lookup builds something from a finished table once, however many queries ask at the same time.
func lookup[T any](t *Table, name string, build func() T) T {
	t.lock.Lock()
	once := t.lookups[name]
	if once == nil {
		if t.lookups == nil || len(t.lookups) == maxLookups {
			t.lookups = map[string]func() any{}
		}
		once = sync.OnceValue(func() any { return build() })
		t.lookups[name] = once
	}
	t.lock.Unlock()
	return once().(T)
}
