// Package sheet reads a printed table for tracing: its figures, and the labels by which a claim can reach them.
package sheet

import (
	"slices"
	"strings"
	"unicode"

	"pubcheck/internal/data/document"
	"pubcheck/internal/verify/claim/printed"
	"pubcheck/internal/verify/number"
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
}

// Read returns nil for a table without figures.
func Read(path string, doc *document.Document, index int, units map[string]float64) *Sheet {
	grid := doc.Tables[index]
	r := reader{Table: printed.Read(doc, grid, printed.Shape{Units: units}), units: units}
	r.Rows = slices.DeleteFunc(r.Rows, func(row printed.Row) bool { return r.isEmpty(row) })
	if len(r.Rows) == 0 || len(r.Columns) < 2 {
		return nil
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
	columns []int // in the grid, for each of the sheet's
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

// isWords reports whether most of a column's cells are labels.
func (r *reader) isWords(column int) bool {
	words, figures := 0, 0
	for _, row := range r.Rows {
		switch cell := r.Cell(row.Index, column); {
		case r.startsWithFigure(cell):
			figures++
		case strings.ContainsFunc(cell.Text, unicode.IsLetter) || isDateOrVersion(cell.Text):
			words++
		}
	}
	return words > figures
}

// isRank reports whether a column only numbers the rows, or holds nothing but marks.
func (r *reader) isRank(column int) bool {
	counted := 0
	for i, row := range r.Rows {
		text := r.Cell(row.Index, column).Text
		if rank, ok := number.Parse(strings.Trim(text, "#."), nil); ok && (rank == float64(i+1) || rank == float64(i)) || printed.NoValue(text) {
			counted++
		}
	}
	return !r.isWords(column) && 4*counted >= 3*len(r.Rows)
}

// groupColumn stands for the titles of the groups of rows.
const groupColumn = -1

// readRows chooses the fewest columns that tell the rows apart, and returns them.
func (r *reader) readRows(s *Sheet) []int {
	const reach = 5 // how far to the right a label may be
	var words, others []int
	for c := range min(len(r.Columns)-1, reach) {
		switch {
		case r.isWords(c) || c == 0 && !(r.isRank(0) && r.isWords(1) && len(r.Columns) > 2):
			words = append(words, c)
		case !r.isRank(c) && r.isSetting(c):
			others = append(others, c)
		}
	}
	if slices.ContainsFunc(r.Rows, func(row printed.Row) bool { return row.Group.Text != "" }) {
		others = slices.Insert(others, 0, groupColumn)
	}
	keys := slices.Clone(words[:1])
	for _, c := range slices.Concat(words[1:], others) {
		more := append(slices.Clone(keys), c)
		if slices.Sort(more); r.distinctRows(more) > r.distinctRows(keys) || r.hasBlankLabel(keys) && c > keys[len(keys)-1] && r.isWords(c) {
			keys = more
		}
	}
	s.FirstIsKey = slices.Equal(keys, []int{0})
	for _, c := range keys {
		name := ""
		if c != groupColumn {
			name = lastText(r.Columns[c].Headers)
		}
		s.Keys = append(s.Keys, name)
	}
	// The labels that are not needed still say what a row is, as far as the first figure.
	described := slices.Clone(keys)
	for _, c := range words {
		if !slices.Contains(described, c) && (slices.Contains(described, c-1) || c < keys[len(keys)-1]) {
			described = append(described, c)
		}
	}
	slices.Sort(described)
	texts := r.labels(described)
	for i, labels := range r.labels(keys) {
		s.Rows = append(s.Rows, Heading{Labels: labels, Texts: texts[i]})
	}
	markAmbiguous(s.Rows)
	// The one number that starts a lone row is a result, and no label.
	if len(s.Rows) == 1 && !r.isWords(keys[0]) && !r.isSetting(keys[0]) {
		s.Rows[0].IsAmbiguous = true
	}
	return keys
}

// isSetting reports whether a column's numbers look chosen, and could thus be labels.
func (r *reader) isSetting(column int) bool {
	const mostDigits = 2
	seen, precise := map[string]bool{}, false
	for _, row := range r.Rows {
		text := r.Cell(row.Index, column).Text
		seen[text] = true
		isWhole := !strings.ContainsAny(text, ".%")
		precise = precise || !isWhole && len(strings.Trim(text, "0.%")) > mostDigits
	}
	return !precise && (column == 0 || len(seen) < len(r.Rows) || column == 1)
}

func (r *reader) hasBlankLabel(keys []int) bool {
	return slices.ContainsFunc(r.labels(keys), func(labels []string) bool { return labels[len(labels)-1] == "" })
}

func (r *reader) labels(columns []int) [][]string {
	hasGroup := columns[0] == groupColumn
	if hasGroup {
		columns = columns[1:]
	}
	all := make([][]string, len(r.Rows))
	for i, labels := range r.Labels(columns) {
		if all[i] = printed.Texts(labels); hasGroup {
			all[i] = slices.Insert(all[i], 0, r.Rows[i].Group.Text)
		}
		for j, text := range all[i] {
			all[i][j] = OneLine(text)
		}
	}
	return all
}

// OneLine puts one space for each run of white space.
func OneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

func (r *reader) distinctRows(columns []int) int {
	seen := map[string]bool{}
	for _, labels := range r.labels(columns) {
		seen[foldAll(labels)] = true
	}
	return len(seen)
}

func foldAll(labels []string) string { return printed.Fold(strings.Join(labels, "\x00")) }

func markAmbiguous(headings []Heading) {
	uses := map[string]int{}
	for _, h := range headings {
		uses[foldAll(h.Labels)]++
	}
	for i, h := range headings {
		headings[i].IsAmbiguous = uses[foldAll(h.Labels)] > 1 || h.Name() == ""
	}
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
		if slices.Contains(stub, c) || c == 0 {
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
			cell := &Cell{}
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
