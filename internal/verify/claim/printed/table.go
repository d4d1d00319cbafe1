// Package printed reads a document's tables as a person does: headers, row labels, groups of rows,
// and the numbers in each cell. It knows nothing of data or queries.
package printed

import (
	"slices"
	"strings"
	"unicode"

	"pubcheck/internal/data/document"
	"pubcheck/internal/verify/number"
)

// Label is the text of a cell, without the white space round it. Cell is nil where a row has a hole.
type Label struct {
	document.Span
	Text string
	Cell *document.Cell
}

// Column is a column with its stack of headers, top down.
type Column struct {
	Index   int
	Headers []Label
	// Unit is what the headers say that the numbers are in, such as the % of "Accuracy (%)".
	// Scale is its factor, or 0 if there is none.
	Unit  string
	Scale float64
}

// Row is a row below the headers. Titles that span the table and repeated headers are none.
type Row struct {
	Index int
	// Group is the nearest title above the row.
	Group Label
	// IsGroup marks a row with text in its first cell alone, which may be a title or a row without values.
	IsGroup bool
}

// Table is one table, read.
type Table struct {
	Doc     *document.Document
	Grid    document.Table
	Columns []Column
	Rows    []Row
	// Stub is a guess at the columns that label the rows: the first, and those after it that print no numbers.
	Stub []int
}

// Shape is what a caller knows of a table beyond its markup. The zero value is nothing.
type Shape struct {
	HeaderRows   int // the least number of header rows
	LabelColumns int // how many columns label the rows
	Units        map[string]float64
}

// Read finds a table's headers, rows and groups.
func Read(doc *document.Document, grid document.Table, shape Shape) *Table {
	t := &Table{Doc: doc, Grid: grid}
	top := min(max(grid.HeaderRows, shape.HeaderRows), len(grid.Rows))
	for top > max(shape.HeaderRows, 1) && spansAll(grid.Rows[top-1]) {
		top-- // the title of the first group, marked up as a header
	}
	t.readHeaders(top, shape)
	t.readRows(top)
	t.guessStub(shape.Units)
	return t
}

// Cell gives the text at a place of the grid.
func (t *Table) Cell(row, column int) Label { return t.labelOf(t.Grid.Cell(row, column)) }

func (t *Table) labelOf(cell *document.Cell) Label {
	if cell == nil {
		return Label{}
	}
	text := strings.TrimRightFunc(t.Doc.Slice(cell.Span), unicode.IsSpace)
	end := cell.Start + len(text)
	text = strings.TrimLeftFunc(text, unicode.IsSpace)
	return Label{Span: document.Span{Start: end - len(text), End: end}, Text: text, Cell: cell}
}

// Texts lists the text of each label.
func Texts(labels []Label) []string {
	texts := make([]string, len(labels))
	for i, label := range labels {
		texts[i] = label.Text
	}
	return texts
}

func (t *Table) readHeaders(top int, shape Shape) {
	width := 0
	for _, row := range t.Grid.Rows {
		width = max(width, len(row))
	}
	t.Columns = make([]Column, width)
	for r := range top {
		var left Label
		for c := range t.Columns {
			header := t.Cell(r, c)
			// Markdown has no colspan: an empty cell above other headers continues the one on its left.
			mayContinue := t.Doc.Format != document.LaTeX && r < top-1 && c > max(shape.LabelColumns, 1)
			if mayContinue && header.Text == "" {
				header = left
			}
			left = header
			if r == 0 || header.Cell != nil && header.Cell != t.Grid.Cell(r-1, c) {
				t.Columns[c].Headers = append(t.Columns[c].Headers, header)
			}
		}
	}
	for c := range t.Columns {
		column := &t.Columns[c]
		column.Index = c
		column.Unit, column.Scale = UnitOf(Texts(column.Headers), shape.Units)
	}
}

func (t *Table) readRows(top int) {
	var group Label
	for r := top; r < len(t.Grid.Rows); r++ {
		title, isAlone := t.onlyText(r)
		switch {
		case spansAll(t.Grid.Rows[r]):
			group = t.Cell(r, 0)
		case isAlone && t.isWideTitle(title):
			group = title
		case t.repeatsHeader(r, top):
		case isAlone && title.Cell.Column == 0 && title.Cell.Row == r && len(t.Columns) > 1:
			t.Rows = append(t.Rows, Row{Index: r, Group: group, IsGroup: true})
			group = title
		default:
			t.Rows = append(t.Rows, Row{Index: r, Group: group})
		}
	}
}

func spansAll(row []*document.Cell) bool {
	return len(row) > 1 && row[0] != nil && row[0] == row[len(row)-1]
}

// onlyText gives the one cell of a row that is not empty.
func (t *Table) onlyText(r int) (only Label, ok bool) {
	for _, cell := range t.Grid.Rows[r] {
		label := t.labelOf(cell)
		if label.Text == "" || cell == only.Cell {
			continue
		}
		if only.Cell != nil {
			return Label{}, false
		}
		only = label
	}
	return only, only.Cell != nil
}

// isWideTitle reports whether a cell sets words above the value columns and leaves the labels' column free.
func (t *Table) isWideTitle(title Label) bool {
	cell := title.Cell
	if cell.Column == 0 || t.Grid.Cell(cell.Row, cell.Column+1) != cell {
		return false
	}
	_, isNumber := number.Parse(title.Text, nil)
	return !isNumber && strings.ContainsFunc(title.Text, unicode.IsLetter)
}

func (t *Table) repeatsHeader(r, top int) bool {
	sameText := func(a, b *document.Cell) bool { return t.labelOf(a).Text == t.labelOf(b).Text }
	return slices.ContainsFunc(t.Grid.Rows[:top], func(header []*document.Cell) bool {
		return slices.EqualFunc(header, t.Grid.Rows[r], sameText)
	})
}

func (t *Table) guessStub(units map[string]float64) {
	t.Stub = []int{0}
	for c := 1; c < len(t.Columns)-1; c++ {
		words, numbers := 0, 0
		for _, row := range t.Rows {
			text := t.Cell(row.Index, c).Text
			if _, ok := number.At(text, 0, units); ok {
				numbers++
			} else if strings.ContainsFunc(text, unicode.IsLetter) {
				words++
			}
		}
		if words <= numbers {
			return
		}
		t.Stub = append(t.Stub, c)
	}
}

// Labels gives each of Rows its labels in some columns. Tables print an outer label once, so an empty
// cell to the left of another label repeats the one above it.
func (t *Table) Labels(stub []int) [][]Label {
	all := make([][]Label, len(t.Rows))
	for r, row := range t.Rows {
		all[r] = make([]Label, len(stub))
		for i, c := range stub {
			label := t.Cell(row.Index, c)
			if label.Text == "" && r > 0 && c < slices.Max(stub) {
				label.Text = all[r-1][i].Text
			}
			all[r][i] = label
		}
	}
	return all
}
