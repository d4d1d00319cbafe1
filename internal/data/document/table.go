package document

import (
	"errors"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// The spans are those that browsers allow.
const (
	maxColSpan = 1000
	maxRowSpan = 65534
	maxCells   = 1_000_000
)

var errTooManyCells = errors.New("its tables have more than 1,000,000 cells, which is the limit")

// Table is a grid: a cell that spans rows or columns stands in each place that it covers.
type Table struct {
	Span
	// Rows may differ in length, and hold nil where the markup leaves a hole.
	Rows [][]*Cell
	// HeaderRows counts the rows at the top that label the columns; it is at least 1.
	HeaderRows int
	// Caption and Labels are those of the Part that is the table's float, if it has one.
	Caption string
	Labels  []string
}

// Cell is one cell of a table.
type Cell struct {
	Span
	Row, Column int // of its top left corner
}

// Cell gives the cell at a place, or nil.
func (t Table) Cell(row, column int) *Cell {
	if row >= len(t.Rows) || column >= len(t.Rows[row]) {
		return nil
	}
	return t.Rows[row][column]
}

// markedRow is a row as the markup has it.
type markedRow struct {
	cells  []Element
	inHead bool
	last   int // the last row of its group, past which no cell spans
}

func (d *Document) layOutTables() error {
	room, alignedUpTo := maxCells, 0
	for i, e := range d.Elements {
		if e.Name == "pre" && d.Root == nil && e.Language != "yaml" && e.End > alignedUpTo {
			d.Tables, alignedUpTo = append(d.Tables, d.alignedTables(e.Span)...), e.End
		}
		if e.Name != "table" {
			continue
		}
		rows := markedRows(d.Elements[i+1:], e.Depth)
		if len(rows) == 0 {
			continue
		}
		table := Table{Span: e.Span, Rows: make([][]*Cell, len(rows)), HeaderRows: d.headerRows(rows)}
		for r, row := range rows {
			room -= table.place(r, row, room)
			if room < 0 {
				return errTooManyCells
			}
		}
		d.Tables = append(d.Tables, table)
	}
	return nil
}

// markedRows collects the rows of the table that the elements follow, without those of inner tables.
func markedRows(elements []Element, depth int) []markedRow {
	var rows []markedRow
	inner, inHead, group := maxDepth, false, 0
	endGroup := func() {
		for ; group < len(rows); group++ {
			rows[group].last = len(rows) - 1
		}
	}
	for _, e := range elements {
		if e.Depth <= depth {
			break
		}
		if e.Depth > inner {
			continue
		}
		inner = maxDepth
		switch e.Name {
		case "table":
			inner = e.Depth
		case "thead", "tbody", "tfoot":
			endGroup()
			inHead = e.Name == "thead"
		case "tr":
			rows = append(rows, markedRow{inHead: inHead && e.Depth > depth+1})
		case "td", "th":
			if len(rows) > 0 {
				rows[len(rows)-1].cells = append(rows[len(rows)-1].cells, e)
			}
		}
	}
	endGroup()
	return rows
}

// headerRows counts the rows of thead, or else the leading rows that look like headers, with the
// rows that their cells reach down into.
func (d *Document) headerRows(rows []markedRow) int {
	count := 1
	for r := 0; r < len(rows) && r <= count; r++ {
		if r == count && !d.continuesHeader(rows, r) {
			break
		}
		count = max(count, r+1)
		for _, cell := range rows[r].cells {
			count = max(count, min(r+cell.RowSpan, rows[r].last+1))
		}
	}
	if count == len(rows) {
		return 1
	}
	return count
}

func (d *Document) continuesHeader(rows []markedRow, r int) bool {
	if rows[0].inHead || rows[r].inHead {
		return rows[r].inHead
	}
	return onlyHeaders(rows[r].cells) || d.splitsSpans(rows[r-1], rows[r])
}

// splitsSpans reports whether a row names the columns that a cell above it spans, where a table is
// written with td alone.
func (d *Document) splitsSpans(above, row markedRow) bool {
	spansColumns := func(e Element) bool { return e.Name == "td" && e.ColSpan > 1 }
	isNoName := func(e Element) bool {
		first, _ := utf8.DecodeRuneInString(strings.TrimSpace(d.Slice(e.Span)))
		return !unicode.IsLetter(first) || strings.EqualFold(d.Slice(e.Span), "n/a")
	}
	return len(row.cells) > 1 && slices.ContainsFunc(above.cells, spansColumns) && !slices.ContainsFunc(row.cells[1:], isNoName)
}

func onlyHeaders(cells []Element) bool {
	for _, cell := range cells {
		if cell.Name != "th" && cell.End > cell.Start {
			return false
		}
	}
	return true
}

// place puts a row's cells into the grid and returns the places used. It stops once out of room.
func (t Table) place(r int, row markedRow, room int) (used int) {
	column := 0
	for _, e := range row.cells {
		for t.Cell(r, column) != nil {
			column++
		}
		cell, end := &Cell{Span: e.Span, Row: r, Column: column}, column+max(e.ColSpan, 1)
		for below := r; below < r+max(e.RowSpan, 1) && below <= row.last && used <= room; below++ {
			missing := max(end-len(t.Rows[below]), 0)
			t.Rows[below] = append(t.Rows[below], make([]*Cell, missing)...)
			for c := column; c < end; c++ {
				t.Rows[below][c] = cell
			}
			used += max(missing, end-column)
		}
		column = end
	}
	return used
}
