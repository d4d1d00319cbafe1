// Package store holds rows in memory, column by column, and finds and orders them for SQL.
package store

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// Kind is the type of a value, as in SQLite.
type Kind uint8

// The kinds of value.
const (
	Null Kind = iota
	Int
	Float
	Text
)

// Value is one cell on its way into a table, or a key to look for.
type Value struct {
	Kind  Kind
	Int   int64
	Float float64
	Text  []byte
}

// Table is a set of named columns of one length.
type Table struct {
	Columns []*Column
	Rows    int

	wanted  func(name string) bool
	texts   *Texts
	budget  *Budget
	lookups *Budget // the part that orders and indexes take
	orders  map[string][]int32
	indexes map[string]*Index
}

// New returns an empty table that will keep the values of the wanted columns, and only the names of the others.
func New(wanted func(name string) bool, texts *Texts, budget *Budget) *Table {
	t := &Table{wanted: wanted, texts: texts, budget: budget.Part(), lookups: budget.Part()}
	t.Forget()
	return t
}

// Forget frees the table's orders and indexes, which are built again when needed.
func (t *Table) Forget() {
	t.lookups.Release()
	t.orders, t.indexes = map[string][]int32{}, map[string]*Index{}
}

// Add appends a column.
func (t *Table) Add(name string) *Column {
	column := &Column{Name: name, Kept: t.wanted(name), texts: t.texts, budget: t.budget}
	t.Columns = append(t.Columns, column)
	return column
}

// Wants reports whether a column of this name would be kept.
func (t *Table) Wants(name string) bool { return t.wanted(name) }

// Keep makes the table keep columns of these names too.
func (t *Table) Keep(names ...string) {
	wanted := t.wanted
	t.wanted = func(name string) bool { return slices.Contains(names, name) || wanted(name) }
}

// Column returns the column of a name, in any case, or nil.
func (t *Table) Column(name string) *Column {
	if i := slices.IndexFunc(t.Columns, func(c *Column) bool { return strings.EqualFold(c.Name, name) }); i >= 0 {
		return t.Columns[i]
	}
	return nil
}

// EndRow completes the row whose values were just set.
func (t *Table) EndRow() error {
	t.Rows++
	t.budget.Spend(1) // rows without a kept column must not be endless either
	return t.budget.Err()
}

// Reset empties a table that is still being filled.
func (t *Table) Reset() {
	t.Release()
	t.Columns, t.Rows = nil, 0
}

// MaxColumns is SQLite's own limit.
const MaxColumns = 2000

var errTooWide = errors.New("it has more than the limit of 2000 columns for a query; name the columns instead of *, " +
	"or make rows of an object's keys with at: /{key}")

// Narrow makes the table fit MaxColumns, by putting one column in the place of all that are not kept.
func (t *Table) Narrow() error {
	if len(t.Columns) <= MaxColumns {
		return nil
	}
	t.Columns = append(slices.DeleteFunc(t.Columns, func(c *Column) bool { return !c.Kept }), &Column{Name: "(others)"})
	if len(t.Columns) > MaxColumns {
		return errTooWide
	}
	return nil
}

// Bytes is the memory of the table's cells and numbers.
func (t *Table) Bytes() int64 { return t.budget.used }

// Release gives the table's memory back to its budget.
func (t *Table) Release() {
	t.Forget()
	t.budget.Release()
}

// Budget counts bytes against a limit. It is for one goroutine at a time.
type Budget struct {
	used, exempt, limit int64
	whole               *Budget
}

// Allow sets the limit of a whole budget, over and above some bytes that are exempt from it.
func (b *Budget) Allow(exempt, limit int64) { b.exempt, b.limit = exempt, limit }

// Used returns the bytes in use.
func (b *Budget) Used() int64 { return b.used }

// Part returns a budget that draws on b, and can be released by itself.
func (b *Budget) Part() *Budget { return &Budget{whole: b} }

// Spend records that memory is in use.
func (b *Budget) Spend(bytes int) {
	for ; b != nil; b = b.whole {
		b.used += int64(bytes)
	}
}

// Release takes back all that was spent.
func (b *Budget) Release() { b.Spend(-int(b.used)) }

// Tight reports whether a whole budget is more than half spent.
func (b *Budget) Tight() bool { return b.used-b.exempt > b.limit/2 }

// Err says whether the limit has been passed.
func (b *Budget) Err() error {
	for b.whole != nil {
		b = b.whole
	}
	if b.used-b.exempt > b.limit {
		return fmt.Errorf("tables and results passed the memory limit of %d MiB; name fewer columns or select fewer rows", b.limit>>20)
	}
	return nil
}
