package store

import (
	"cmp"
	"fmt"
	"slices"
)

// Sort is one term of an order.
type Sort struct {
	Column     int
	Descending bool
}

// Sortable reports whether Ordered takes the column: equal values must be equal cells.
func (c *Column) Sortable() bool { return c.Kept && c.numbers.length == 0 }

// Ordered returns the rows in SQL's order of some sortable columns, ties as in the table; nil for no order.
// It spares SQLite its sorter, which is most of the time and memory of a GROUP BY.
func (t *Table) Ordered(order []Sort) []int32 {
	if len(order) == 0 {
		return nil
	}
	return lookup(t, fmt.Sprint("order", order), func() []int32 {
		rows := t.allRows()
		for _, term := range slices.Backward(order) {
			values, codes := t.Columns[term.Column].codes()
			ranked := make([]int32, len(values))
			for code := range ranked {
				ranked[code] = int32(code)
			}
			slices.SortFunc(ranked, func(a, b int32) int { return compare(values[a], values[b]) })
			if term.Descending {
				slices.Reverse(ranked)
			}
			rows = slices.Concat(pick(bucket(rows, codes, len(values)), ranked)...)
		}
		return rows
	})
}

// Groups divides the rows into those that have the same stored values in some columns. A group keeps the table's order.
func (t *Table) Groups(columns []int) [][]int32 {
	return lookup(t, fmt.Sprint("groups", columns), func() [][]int32 {
		groups, count := make([]int32, t.Rows), min(t.Rows, 1) // by row
		for i, position := range columns {
			values, codes := t.Columns[position].codes()
			if i == 0 {
				groups, count = codes, len(values)
				continue
			}
			pairs := numbering[[2]int32]{}
			for row, code := range codes {
				groups[row] = pairs.of([2]int32{groups[row], code})
			}
			count = len(pairs)
		}
		return slices.DeleteFunc(bucket(t.allRows(), groups, count), func(rows []int32) bool { return len(rows) == 0 })
	})
}

func (t *Table) allRows() []int32 {
	rows := make([]int32, t.Rows)
	for row := range rows {
		rows[row] = int32(row)
	}
	return rows
}

// numbering counts things from 0 in order of arrival.
type numbering[T comparable] map[T]int32

func (n numbering[T]) of(item T) int32 {
	code, known := n[item]
	if !known {
		code = int32(len(n))
		n[item] = code
	}
	return code
}

// codes lists the column's different values, and gives each row the position of its own.
func (c *Column) codes() (values []Value, byRow []int32) {
	values = make([]Value, 1, 1+c.texts.entries.length) // NULL comes first
	for code := range c.texts.entries.length {
		values = append(values, TextValue(c.texts.text(code)))
	}
	byRow = make([]int32, c.Table.Rows)
	numbers := [Float + 1]numbering[uint64]{Int: {}, Float: {}}
	for row := range c.cells.length {
		switch stored := *c.cells.at(row); {
		case stored.tag() == tagText:
			byRow[row] = int32(1 + stored.payload())
		case stored != 0:
			value := c.decode(stored)
			seen := numbers[value.Kind]
			code, known := seen[value.bits]
			if !known {
				code = int32(len(values))
				seen[value.bits], values = code, append(values, value)
			}
			byRow[row] = code
		}
	}
	return values, byRow
}

// bucket is a counting sort: it puts each row in the bucket of its code, and keeps their order.
func bucket(rows, codes []int32, count int) [][]int32 {
	sizes := make([]int32, count)
	for _, code := range codes {
		sizes[code]++
	}
	buckets, room := make([][]int32, count), make([]int32, len(rows))
	for code, size := range sizes {
		buckets[code], room = room[:0:size], room[size:]
	}
	for _, row := range rows {
		buckets[codes[row]] = append(buckets[codes[row]], row)
	}
	return buckets
}

func pick(buckets [][]int32, order []int32) [][]int32 {
	picked := make([][]int32, len(order))
	for i, code := range order {
		picked[i] = buckets[code]
	}
	return picked
}

func compare(a, b Value) int {
	return cmp.Or(cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Int(), b.Int()), cmp.Compare(a.Text, b.Text))
}
