// Package sheet reads a printed table for tracing: its figures, and the labels by which a claim can reach them.
package sheet

import (
	"slices"
	"strings"
	"unicode"

	"pubcheck/internal/data/document"
	"pubcheck/internal/verify/claim/printed"
)

// Sheet is one printed table.
type Sheet struct {
	Path string // of the document
	Doc  *document.Document
	// Index is the table's in Doc.Tables.
	Index int
	// Title is the caption or the nearest heading.
	Title string
	// Keys are the headers of the columns that label the rows. That of the group titles is empty.
	// A table of one row may have none.
	Keys    []string
	Rows    []Heading
	Columns []Heading
	// Cells holds nil where a row prints no figure in a column.
	Cells   [][]*Cell
	Figures []*Figure
	// FirstIsKey says that the table's first column alone labels the rows.
	FirstIsKey bool
}

// Heading is the labels of a row or a column.
type Heading struct {
	// Labels has a row's label for each of Keys, or a column's shortest name.
	Labels []string
	// Texts is all that describes it.
	Texts []string
	// IsAmbiguous says that another has the same labels, so that no claim can name it.
	IsAmbiguous bool
}

// Name joins the labels.
func (h Heading) Name() string { return strings.TrimSpace(strings.Join(h.Labels, " ")) }

// Cell is a cell with figures.
type Cell struct {
	Figures []*Figure
	// Texts stand before, between and after the figures.
	Texts []string

	isWide bool // it spans columns
}

// Form is how a figure is set in its cell.
type Form struct {
	Joint           string // to the figure before it, such as ±
	IsRange, IsWide bool
}

// Form gives the form of one of the sheet's figures.
func (s *Sheet) Form(f *Figure) Form {
	cell := s.Cells[f.Row][f.Column]
	isDash := func(text string) bool { return strings.Trim(text, " ") == "-" || strings.Trim(text, " ") == "–" }
	form := Form{IsRange: slices.ContainsFunc(cell.Texts[1:], isDash), IsWide: cell.isWide}
	if f.Slot > 0 {
		form.Joint = strings.TrimSpace(cell.Texts[f.Slot])
	}
	return form
}

// Read returns nil for a table without figures.
func Read(path string, doc *document.Document, index int, units map[string]float64) *Sheet {
	grid := doc.Tables[index]
	r := reader{Table: printed.Read(doc, grid, printed.Shape{Units: units}), units: units}
	r.Rows = slices.DeleteFunc(r.Rows, func(row printed.Row) bool { return r.isEmpty(row) })
	if len(r.Rows) == 0 || len(r.Columns) < 2 {
		return nil
	}
	for c := range r.Columns {
		r.marks = append(r.marks, r.isMarks(c))
	}
	s := &Sheet{Path: path, Doc: doc, Index: index, Title: grid.Caption}
	if part := doc.PartAt(grid.Start); part >= 0 && s.Title == "" {
		s.Title = doc.Parts[part].Title
	}
	stub := r.readRows(s)
	r.readColumns(s, stub)
	r.readCells(s)
	if len(s.Figures) == 0 {
		return nil
	}
	weighUnits(s)
	return s
}

type reader struct {
	*printed.Table
	units   map[string]float64
	marks   []bool // for each column of the grid; see isMarks
	columns []int  // in the grid, for each of the sheet's
}

func (r *reader) isEmpty(row printed.Row) bool {
	return !slices.ContainsFunc(r.Columns[1:], func(c printed.Column) bool { return r.Cell(row.Index, c.Index).Text != "" })
}

// startsWithFigure tells "0.85 (n=3)" from "GPT-4" and "3 layers, no dropout".
func (r *reader) startsWithFigure(cell printed.Label) bool {
	const mostLetters = 12
	numbers := printed.Numbers(r.Doc, cell.Span, r.units)
	if len(numbers) == 0 || printed.NoValue(cell.Text) || isDateOrVersion(cell.Text) {
		return false
	}
	lead := r.Doc.Text[cell.Start:numbers[0].Start]
	letters := len(cell.Text) - len(strings.Map(dropLetter, cell.Text))
	isPrecise := strings.Contains(numbers[0].Digits, ".") || numbers[0].Unit == "%"
	const longestName = 6 // as in n=45 and p < 0.01
	lead = strings.TrimSpace(lead)
	isNamed := len(lead) <= longestName && (strings.HasSuffix(lead, "=") || numbers[0].Bound != 0) && cell.Cell.Column > 0
	return (isNamed || !strings.ContainsFunc(lead, unicode.IsLetter)) && (letters <= mostLetters || isPrecise)
}

func dropLetter(r rune) rune {
	if unicode.IsLetter(r) {
		return -1
	}
	return r
}

func lastText(labels []printed.Label) string {
	for _, label := range slices.Backward(labels) {
		if label.Text != "" {
			return OneLine(label.Text)
		}
	}
	return ""
}

func (r *reader) readColumns(s *Sheet, stub []int) {
	uses := map[string]int{}
	for _, column := range r.Columns {
		for _, header := range column.Headers {
			uses[printed.Fold(header.Text)]++
		}
	}
	for c, column := range r.Columns {
		if slices.Contains(stub, c) || c == 0 && r.isRank(0) && len(stub) > 0 {
			continue
		}
		texts := printed.Texts(column.Headers)
		name := OneLine(strings.Join(texts, " "))
		if last := lastText(column.Headers); uses[printed.Fold(last)] == 1 && !strings.HasPrefix(last, "(") {
			name = last
		}
		s.Columns, r.columns = append(s.Columns, Heading{Labels: []string{name}, Texts: texts}), append(r.columns, c)
	}
	markAmbiguous(s.Columns)
}

func (r *reader) readCells(s *Sheet) {
	const mostFigures = 6 // in one cell
	s.Cells = make([][]*Cell, len(r.Rows))
	for i, row := range r.Rows {
		s.Cells[i] = make([]*Cell, len(r.columns))
		for j, column := range r.columns {
			text := r.Cell(row.Index, column)
			if printed.NoValue(text.Text) {
				continue
			}
			cell := &Cell{isWide: r.Grid.Cell(row.Index, column+1) == text.Cell}
			s.Cells[i][j] = cell
			numbers := printed.Numbers(r.Doc, text.Span, r.units)
			isFirst := text.Cell.Row == row.Index && text.Cell.Column == column
			if !r.startsWithFigure(text) || len(numbers) > mostFigures || !isFirst {
				continue
			}
			at := text.Start
			for slot, n := range numbers {
				cell.Figures = append(cell.Figures, newFigure(n, i, j, slot))
				cell.Texts, at = append(cell.Texts, r.Doc.Text[at:n.Start]), n.End
			}
			cell.Texts = append(cell.Texts, r.Doc.Text[at:text.End])
			s.Figures = append(s.Figures, cell.Figures...)
		}
	}
}
