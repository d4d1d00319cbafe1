package store

import (
	"cmp"
	"fmt"
	"maps"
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
func (t *Table) Ordered(order []Sort) ([]int32, error) {
	if len(order) == 0 {
		return nil, nil
	}
	name := fmt.Sprint(order)
	if rows, ok := t.orders[name]; ok {
		return rows, nil
	}
	t.lookups.Spend(4 * t.Rows)
	if err := t.lookups.Err(); err != nil {
		return nil, err
	}
	var rows []int32
	for _, term := range slices.Backward(order) {
		rows = t.Columns[term.Column].countingSort(rows, t.Rows, term.Descending)
	}
	t.orders[name] = rows
	return rows, nil
}

// countingSort sorts the rows by this column, keeping the order of ties. Nil is every row, as in the table.
func (c *Column) countingSort(rows []int32, count int, descending bool) []int32 {
	places := map[cell]int32{}
	for row := range count {
		places[c.cell(row)]++
	}
	values := slices.SortedFunc(maps.Keys(places), c.compare)
	if descending {
		slices.Reverse(values)
	}
	var start int32
	for _, value := range values {
		start, places[value] = start+places[value], start
	}
	sorted := make([]int32, count)
	for i := range count {
		row := int32(i)
		if rows != nil {
			row = rows[i]
		}
		value := c.cell(int(row))
		sorted[places[value]] = row
		places[value]++
	}
	return sorted
}

func (c *Column) compare(a, b cell) int {
	kindA, integerA, _, textA := c.decode(a)
	kindB, integerB, _, textB := c.decode(b)
	return cmp.Or(cmp.Compare(kindA, kindB), cmp.Compare(integerA, integerB), cmp.Compare(textA, textB))
}
