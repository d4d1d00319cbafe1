package store

import (
	"fmt"
	"math"
)

// Key stands for a value in an index. A number's key is its bits as a float; other keys lie among the NaNs.
type Key uint64

const (
	nullKey      Key = 0x7ff8 << 48
	absentKey        = nullKey + 1
	firstTextKey     = nullKey + 2
)

func numberKey(number float64) Key {
	if number == 0 {
		return 0 // minus zero too
	}
	return Key(math.Float64bits(number))
}

// OnlyWords reports whether the column has nothing that SQL could take for a number. Equal keys then mean equal values.
func (c *Column) OnlyWords() bool {
	return !c.holds[Int] && !c.holds[Float] && !c.numericText
}

// NeedsLoose reports whether only a loose index finds all that SQL may hold equal to the value: 7 may equal '07'.
// Other look-ups are strict, since many hexadecimal ids read as 0 or as infinity, and would all share a key.
func (c *Column) NeedsLoose(value Value) bool {
	return c.numericText && value.IsNumber()
}

// Key returns the key under which an index of a column has the rows that may equal the value.
func (r *Reader) Key(c *Column, value Value, loose bool) Key {
	if value.Kind != Text {
		return keyOf(value)
	}
	if loose && c.numericText || !c.holds[Text] {
		if number := AsNumber(value.Text); !math.IsNaN(number) {
			return numberKey(number)
		}
	}
	if code := r.find(c, value.Text); code >= 0 {
		return firstTextKey + Key(code)
	}
	return absentKey
}

// keyOf takes a number or NULL.
func keyOf(value Value) Key {
	if value.Kind == Null {
		return nullKey
	}
	return numberKey(value.Number())
}

func (c *Column) keyAt(row int, loose bool) Key {
	stored := c.cell(row)
	if stored.tag() != tagText {
		return keyOf(c.decode(stored))
	}
	if loose && c.numericText {
		if number := AsNumber(c.texts.text(stored.payload())); !math.IsNaN(number) {
			return numberKey(number)
		}
	}
	return firstTextKey + Key(stored.payload())
}

// Index finds rows by the keys of some columns. Rows are counted from 0, and -1 is no row.
type Index struct {
	columns []*Column
	loose   bool    // a text that reads as a number has that number's key
	slots   slots   // the code is the keys' first row; the hash's lowest bit says that more follow
	next    []int32 // by row: the next with the same keys
}

// Index returns an index on the columns that yields rows in the given order. It is built on first use.
func (t *Table) Index(columns []int, loose bool, order []Sort) *Index {
	return lookup(t, fmt.Sprint("index", columns, loose, order), func() *Index { return t.buildIndex(columns, loose, order) })
}

func (t *Table) buildIndex(columns []int, loose bool, order []Sort) *Index {
	ordered := t.Ordered(order)
	index := &Index{loose: loose, slots: make(slots, 16), next: make([]int32, t.Rows)}
	for _, position := range columns {
		index.columns = append(index.columns, t.Columns[position])
	}
	keys, used := make([]Key, len(columns)), 0
	for position := t.Rows - 1; position >= 0; position-- {
		row := position
		if ordered != nil {
			row = int(ordered[position])
		}
		for i, column := range index.columns {
			keys[i] = column.keyAt(row, loose)
		}
		hash := hashOf(keys)
		place := index.slot(keys, hash)
		index.next[row] = place.code - 1
		if place.code != 0 {
			*place = slot{hash | 1, int32(row + 1)}
			continue
		}
		*place = slot{hash, int32(row + 1)}
		used++
		if 4*used > 3*len(index.slots) {
			index.slots = index.slots.doubled()
		}
	}
	return index
}

func hashOf(keys []Key) uint32 {
	var hash uint64
	for _, key := range keys {
		hash = (hash ^ uint64(key) ^ uint64(key)>>32) * 0x9e3779b97f4a7c15
		hash = (hash ^ hash>>29) * 0xbf58476d1ce4e5b9
	}
	return uint32(hash>>32) &^ 1
}

// slot returns the slot of the keys, or the empty one where they belong.
func (x *Index) slot(keys []Key, hash uint32) *slot {
	for i := hash >> 1; ; i++ {
		if s := x.slots.at(i); s.code == 0 || s.hash&^1 == hash && x.has(int(s.code-1), keys) {
			return s
		}
	}
}

func (x *Index) has(row int, keys []Key) bool {
	var difference Key // no early way out, so that the columns are fetched side by side
	for i, column := range x.columns {
		difference |= column.keyAt(row, x.loose) ^ keys[i]
	}
	return difference == 0
}

// First returns the first row that has the keys, and whether Next may give more.
func (x *Index) First(keys []Key) (row int, more bool) {
	s := x.slot(keys, hashOf(keys))
	return int(s.code) - 1, s.hash&1 == 1
}

// Next returns the row after the given one that has the same keys.
func (x *Index) Next(row int) int { return int(x.next[row]) }

// Distinct estimates how many different values the column has, from the repeats in a sample.
func (c *Column) Distinct() int {
	const sampleRows = 2000
	c.distinctOnce.Do(func() {
		rows := c.Table.Rows
		sample, seen := min(rows, sampleRows), map[Key]bool{}
		for i := range sample {
			seen[c.keyAt(int(int64(i)*int64(rows)/int64(sample)), false)] = true
		}
		c.distinct = max(1, len(seen))
		if repeats := sample - len(seen); sample < rows && repeats < sample/2 {
			c.distinct = min(rows, sample*sample/(2*repeats+1))
		}
	})
	return c.distinct
}
