package store

import (
	"math"
	"sync"
)

// A cell is a value in four bytes: a tag in the two lowest bits, and above them a small integer
// or a position among the column's numbers or texts. The zero cell is NULL.
type cell int32

const (
	tagLarge cell = iota // an integer in numbers, counted from 1
	tagSmall
	tagFloat
	tagText
)

func makeCell(tag cell, payload int) cell { return cell(payload)<<2 | tag }
func (c cell) tag() cell                  { return c & 3 }
func (c cell) payload() int               { return int(c >> 2) }

// Column is the values that the rows of a table have under one name.
type Column struct {
	Name  string
	Kept  bool // false for a column that nobody asked for; it holds no values
	Table *Table
	Typing

	cells   paged[cell]
	numbers paged[uint64]
	padding paged[uint8] // of numbers, up to the last that has any
	texts   dictionary

	holds       [Text + 1]bool
	values      int  // the rows that are not NULL
	numericText bool // some text reads as a number
	bytes       int64

	distinctOnce, spellingsOnce sync.Once
	distinct                    int
	spellings                   Spellings
}

// Holds reports whether some row has a value of this kind.
func (c *Column) Holds(kind Kind) bool {
	if kind == Null {
		return c.values < c.Table.Rows
	}
	return c.holds[kind]
}

// Set gives a row its value. Rows are set in ascending order; those left out are NULL.
func (c *Column) Set(row int, value Value) {
	c.set(row, value)
	c.settle()
}

// set leaves the table alone, so that several columns can be filled at once. Call settle afterwards.
func (c *Column) set(row int, value Value) {
	if !c.Kept || value.Kind == Null {
		return
	}
	c.bytes += int64(4 * (row + 1 - c.cells.length))
	for c.cells.length < row {
		c.cells.append(0)
	}
	c.holds[value.Kind] = true
	c.values++
	c.cells.append(c.store(value))
}

func (c *Column) settle() { c.Table.bytes, c.bytes = c.Table.bytes+c.bytes, 0 }

func (c *Column) store(value Value) cell {
	const bytesPerText = 40
	switch {
	case value.Kind == Text:
		code, isNew := c.texts.add(value.Text)
		if isNew {
			c.bytes += int64(len(value.Text) + bytesPerText)
			c.numericText = c.numericText || !math.IsNaN(AsNumber(value.Text))
		}
		return makeCell(tagText, code)
	case value.Kind == Float:
		if value.padding > 0 {
			for c.padding.length < c.numbers.length {
				c.padding.append(0)
			}
			c.padding.append(value.padding)
		}
		c.bytes += 9
		c.numbers.append(value.bits)
		return makeCell(tagFloat, c.numbers.length-1)
	case -1<<29 <= value.Int() && value.Int() < 1<<29:
		return makeCell(tagSmall, int(value.Int()))
	default:
		c.bytes += 8
		c.numbers.append(value.bits)
		return makeCell(tagLarge, c.numbers.length)
	}
}

func (c *Column) cell(row int) cell {
	if row >= c.cells.length {
		return 0
	}
	return *c.cells.at(row)
}

// Get returns a row's value as it is stored.
func (c *Column) Get(row int) Value { return c.decode(c.cell(row)) }

func (c *Column) decode(stored cell) Value {
	switch {
	case stored == 0:
		return Value{}
	case stored.tag() == tagSmall:
		return IntValue(int64(stored.payload()))
	case stored.tag() == tagFloat:
		return Value{Kind: Float, bits: *c.numbers.at(stored.payload())}
	case stored.tag() == tagText:
		return TextValue(c.texts.text(stored.payload()))
	default:
		return IntValue(int64(*c.numbers.at(stored.payload() - 1)))
	}
}

// Find returns the first row that has a text, or -1.
func (c *Column) Find(text string) int {
	code := c.texts.find(text)
	for row := 0; code >= 0 && row < c.cells.length; row++ {
		if c.cell(row) == makeCell(tagText, code) {
			return row
		}
	}
	return -1
}

// FilesWithout lists the files that have rows but no value in this column, if other files have one.
func (c *Column) FilesWithout() (paths []string) {
	for _, file := range c.Table.Files {
		row := file.First
		for row < file.End && (c.cell(row) == 0 || c.NeedsConversion() && c.Number(row).Kind == Null) {
			row++
		}
		if row == file.End && file.First < file.End && c.values > 0 {
			paths = append(paths, file.Path)
		}
	}
	return paths
}

// paged is a list that grows without copying, so that a large column never needs its memory twice.
type paged[T any] struct {
	pages  [][]T
	length int
}

const pageSize = 1 << 14

func (p *paged[T]) at(i int) *T { return &p.pages[uint(i)/pageSize][uint(i)%pageSize] }

func (p *paged[T]) append(item T) {
	if uint(p.length)%pageSize == 0 {
		p.pages = append(p.pages, make([]T, 0, min(p.length, pageSize)))
	}
	last := &p.pages[len(p.pages)-1]
	*last = append(*last, item)
	p.length++
}
