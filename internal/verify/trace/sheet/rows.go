package sheet

import (
	"slices"
	"strings"
	"unicode"

	"pubcheck/internal/verify/claim/printed"
	"pubcheck/internal/verify/number"
)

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

// isMarks reports whether a column holds only ticks, crosses and blanks, as in an ablation.
func (r *reader) isMarks(column int) bool {
	texts := map[string]bool{}
	for _, row := range r.Rows {
		text := r.Cell(row.Index, column).Text
		if strings.ContainsFunc(text, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }) {
			return false
		}
		texts[text] = true
	}
	return len(texts) == 2
}

// isRank reports whether a column only numbers the rows, or holds nothing but medals and the like.
func (r *reader) isRank(column int) bool {
	counted := 0
	for i, row := range r.Rows {
		text := r.Cell(row.Index, column).Text
		if rank, ok := number.Parse(strings.Trim(text, "#."), nil); ok && (rank == float64(i+1) || rank == float64(i)) || printed.NoValue(text) {
			counted++
		}
	}
	return !r.isWords(column) && !r.marks[column] && 4*counted >= 3*len(r.Rows)
}

// groupColumn stands for the titles of the groups of rows.
const groupColumn = -1

// labelColumns lists the columns that could label the rows: those of words, and the others in the order to try them.
func (r *reader) labelColumns() (words, others []int) {
	const reach = 5 // how far to the right labels usually are
	var far []int
	startsWithRank := r.isRank(0) && r.isWords(1) && len(r.Columns) > 2
	for c := range r.Columns {
		isNear := c < min(len(r.Columns)-1, reach)
		switch {
		case !isNear && r.isWords(c):
			far = append(far, c)
		case !isNear:
		case r.isWords(c) || c == 0 && !startsWithRank:
			words = append(words, c)
		case r.marks[c] || !r.isRank(c) && r.isSetting(c):
			others = append(others, c)
		}
	}
	if slices.ContainsFunc(r.Rows, func(row printed.Row) bool { return row.Group.Text != "" }) {
		others = slices.Insert(others, 0, groupColumn)
	}
	if all := slices.Concat(words[1:], far); len(all) > 0 && r.isResult(words[0]) {
		return all, others
	}
	return words, append(others, far...)
}

// isResult reports whether a column holds measured numbers, which label nothing.
func (r *reader) isResult(column int) bool {
	return !r.isWords(column) && !r.isSetting(column) && r.startsWithFigure(r.Cell(r.Rows[0].Index, column))
}

// readRows chooses the fewest columns that tell the rows apart, and returns them.
func (r *reader) readRows(s *Sheet) []int {
	words, others := r.labelColumns()
	if len(r.Rows) == 1 && r.isResult(words[0]) {
		s.Rows = []Heading{{}}
		return nil
	}
	keys := slices.Clone(words[:1])
	for _, c := range slices.Concat(words[1:], others) {
		more := append(slices.Clone(keys), c)
		fillsBlanks := slices.Contains(words, c) && c > keys[len(keys)-1] && r.hasBlankLabel(keys)
		slices.Sort(more)
		if r.distinctRows(more) > r.distinctRows(keys) || fillsBlanks {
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
		for j, column := range columns {
			if r.marks[column] { // a blank is no repeat of the tick above
				labels[j] = r.Cell(r.Rows[i].Index, column)
			}
		}
		all[i] = printed.Texts(labels)
		if hasGroup {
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
