package document

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/mattn/go-runewidth"
)

// Programs print tables with spaces or bars between the columns. In a code block such a table has a
// header, and rows of which at least one holds a number. The block's text stays as it is.

var alignedPatterns = sync.OnceValue(func() (p struct{ value, rule, bar, array *regexp.Regexp }) {
	p.value = regexp.MustCompile(`^[-+−<>~≈$(]*\.?\d[\d.,]*(?:[eE][-+]?\d+)?[\pL%×*)/]{0,6}$`)
	p.rule = regexp.MustCompile(`^[\s|+:\x{2500}-\x{257f}]*[-=_─━═]{3}[-=_\s|+:\x{2500}-\x{257f}]*$|^\|(?::?-+:?\|)+$`)
	p.bar = regexp.MustCompile(`(?:^|\s)[|│┃║┆](?:\s|$)|^\|.+\|.+\|$`)
	p.array = regexp.MustCompile(`^\s*\[[\s\[-]*\d|[:(=]\s*\[[\s\[-]*\d|[\d\])],\s*$`)
	return p
})

const (
	// The limits pass over lines that are data or a log, not a table for a reader.
	maxAlignedWidth   = 2000
	maxAlignedHeaders = 3
	maxCellsPerWord   = 4
	tabWidth          = 8
)

// word is text without spaces, or several such. left and right are its columns on the screen.
type word struct {
	Span
	left, right int
	isValue     bool // it starts with a number
	isSign      bool // such as ±
}

func (w word) linesUpWith(other word) bool { return w.left == other.left || w.right == other.right }

func isAlphanumeric(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

type printedLine struct {
	Span
	words, fields []word // fields are parted by two spaces or more, or by bars
	isRule        bool
	hasBars       bool
	endsInDecimal bool
}

// isRow tells a row of values from a sentence that holds a number.
func (l printedLine) isRow() bool {
	if len(l.fields) > 1 {
		return slices.ContainsFunc(l.fields[1:], func(w word) bool { return w.isValue }) || l.endsInValues() || l.endsInDecimal
	}
	return l.endsInValues()
}

func (l printedLine) startsRightOf(other printedLine) bool {
	return len(l.words) > 0 && len(other.words) > 0 && l.words[0].left >= other.words[0].right
}

func (l printedLine) endsInValues() bool {
	last := len(l.words) - 1
	return last > 0 && l.words[last].isValue && l.words[last-1].isValue
}

func (d *Document) readLine(span Span) printedLine {
	text := d.Slice(span)
	l := printedLine{Span: span}
	if len(text) > maxAlignedWidth {
		return l
	}
	l.isRule = alignedPatterns().rule.MatchString(text)
	if l.isRule {
		return l
	}
	widths := runewidth.Condition{StrictEmojiNeutral: true}
	at, column := 0, 0
	for piece := range strings.FieldsSeq(text) {
		gap := text[at : at+strings.Index(text[at:], piece)]
		for _, r := range gap {
			column++
			if r == '\t' {
				column += (tabWidth - column%tabWidth) % tabWidth
			}
		}
		at += len(gap) + len(piece)
		w := word{Span: Span{span.Start + at - len(piece), span.Start + at}, left: column, right: column + widths.StringWidth(piece)}
		w.isValue, column = alignedPatterns().value.MatchString(piece), w.right
		w.isSign, l.endsInDecimal = !strings.ContainsFunc(piece, isAlphanumeric), w.isValue && strings.Contains(piece, ".")
		if isKnitrMark := at == len(piece) && (piece == "##" || piece == "#>"); isKnitrMark {
			continue
		}
		if last := len(l.fields) - 1; last >= 0 && gap == " " {
			l.fields[last].End, l.fields[last].right = w.End, w.right
		} else {
			l.fields = append(l.fields, w)
		}
		l.words = append(l.words, w)
	}
	l.hasBars = strings.ContainsAny(text, "|│┃║┆") && alignedPatterns().bar.MatchString(text)
	if l.hasBars {
		l.fields = d.betweenBars(span)
	}
	return l
}

func (d *Document) betweenBars(line Span) []word {
	var fields []word
	add := func(start, end int) {
		text := strings.TrimSpace(d.Text[start:end])
		start += strings.Index(d.Text[start:end], text)
		first, _, _ := strings.Cut(text, " ")
		fields = append(fields, word{Span: Span{start, start + len(text)}, isValue: alignedPatterns().value.MatchString(first)})
	}
	start := line.Start
	for i, r := range d.Slice(line) {
		if strings.ContainsRune("|│┃║┆", r) {
			if start > line.Start || !isBlank(d.Text[start:line.Start+i]) {
				add(start, line.Start+i)
			}
			start = line.Start + i + len(string(r))
		}
	}
	if !isBlank(d.Text[start:line.End]) {
		add(start, line.End)
	}
	return fields
}

// alignedTables finds the tables of a code block.
func (d *Document) alignedTables(block Span) []Table {
	var lines []printedLine
	at := block.Start
	for text := range strings.Lines(d.Slice(block)) {
		lines, at = append(lines, d.readLine(Span{at, at + len(strings.TrimRight(text, "\n"))})), at+len(text)
	}
	var tables []Table
	for first, done := 0, 0; first < len(lines); first++ {
		if !lines[first].isRow() {
			continue
		}
		header, below := headerAbove(lines[done:first], lines[first]), lines[first+1:]
		if len(below) > 1 && below[0].namesIndexOf(lines[first]) {
			below = below[1:]
		}
		if len(header) == 0 && len(below) > 0 && d.isNumericHeader(lines[first], below[0]) {
			continue // the next row finds it above itself
		}
		body, count := bodyOf(lines[first:])
		if len(header) > 0 {
			tables = append(tables, d.alignedTable(header, body)...)
		}
		first += count - 1
		done = first + 1
	}
	return tables
}

// isNumericHeader knows "k  1  5  10" by the rule, the longer row or the decimals below it.
func (d *Document) isNumericHeader(l, next printedLine) bool {
	hasDecimals := func(l printedLine) bool {
		return slices.ContainsFunc(l.words[1:], func(w word) bool {
			return w.isValue && strings.Contains(d.Slice(w.Span), ".")
		})
	}
	if next.isRule {
		return true
	}
	return l.startsRightOf(next) || next.isRow() && len(l.fields) > 2 && !hasDecimals(l) && hasDecimals(next)
}

// namesIndexOf knows the line that pandas prints below the names of the columns, and left of them.
func (l printedLine) namesIndexOf(header printedLine) bool {
	if len(l.fields) != 1 || len(header.fields) == 0 || l.hasBars {
		return false
	}
	return header.startsRightOf(l) || len(header.fields) > 1 && header.fields[1].left > l.fields[0].right
}

// headerAbove takes the header from the lines before the first row. One empty line or rule may part them.
func headerAbove(lines []printedLine, row printedLine) (header []printedLine) {
	if last := len(lines) - 1; last >= 0 && len(lines[last].words) == 0 {
		lines = lines[:last]
	}
	for i, l := range slices.Backward(lines) {
		if l.isRule && row.hasBars && len(header) == 1 { // Polars has one between the names and the types
			continue
		}
		if len(l.words) == 0 || l.hasBars != row.hasBars || len(header) == maxAlignedHeaders {
			break
		}
		// A line of one field is a title, unless it is placed like a header.
		isHeader := len(l.fields) > 1 || len(header) > 0 && l.words[0].left > 0 && l.startsRightOf(header[0])
		if len(header) == 0 {
			namesEach := len(l.words) > 1 && slices.EqualFunc(l.words, row.words, word.linesUpWith)
			isHeader = isHeader || l.words[0].left > 0 || namesEach || i > 0 && l.namesIndexOf(lines[i-1])
		}
		if !isHeader {
			break
		}
		header = slices.Insert(header, 0, l)
	}
	return header
}

// bodyOf takes the rows from the first on, and says how many lines they fill. They go on past a rule,
// an empty line or a title if a row of values follows.
func bodyOf(lines []printedLine) (body []printedLine, count int) {
	for i, l := range lines {
		next := printedLine{}
		if i+1 < len(lines) {
			next = lines[i+1]
		}
		sameKind := l.hasBars == lines[0].hasBars
		isFull := len(l.fields) > 1 && len(l.fields) == len(lines[0].fields) && i == count && (l.hasBars || !next.isRule)
		switch {
		case sameKind && (l.isRow() || isFull):
			body, count = append(body, l), i+1
		case len(l.fields) > 1 || !next.isRow() || i > count:
			return body, count
		}
	}
	return body, count
}

func (d *Document) alignedTable(header, body []printedLine) []Table {
	lines := slices.Concat(header, body)
	if alignedPatterns().array.MatchString(d.Slice(header[len(header)-1].Span)) {
		return nil
	}
	columns, words := screenColumns(header, body), 0
	for _, l := range lines {
		words += len(l.words)
	}
	isEven := !body[0].hasBars && len(header) == 1 && splitsEvenly(header[0], body)
	namesMore := len(columns) > len(body[0].fields) && len(header[0].words) >= len(columns)-1
	var rows [][]Span
	switch {
	case body[0].hasBars || isEven && !namesMore:
		rows = inOrder(lines, len(header))
	case len(columns)*len(lines) > maxCellsPerWord*words:
		return nil
	default:
		rows = inColumns(lines, columns)
	}
	table := Table{Span: Span{lines[0].Start, lines[len(lines)-1].End}, HeaderRows: len(header)}
	named := 0
	for r, row := range rows {
		cells := make([]*Cell, len(row))
		for c, span := range row {
			cells[c] = &Cell{Span: span, Row: r, Column: c}
			if r < len(header) && c > 0 && span.End > span.Start {
				named++
			}
		}
		table.Rows = append(table.Rows, cells)
	}
	if named == 0 {
		return nil
	}
	return []Table{table}
}

// splitsEvenly reports whether wide gaps alone give every row the header's columns, however badly they line up.
func splitsEvenly(header printedLine, body []printedLine) bool {
	count := len(body[0].fields)
	hasCorner := len(header.fields) == count-1 && count > 1 && header.fields[0].left >= body[0].fields[0].right
	return (len(header.fields) == count || hasCorner) && count > 1 &&
		!slices.ContainsFunc(body, func(l printedLine) bool { return len(l.fields) != count })
}

func inOrder(lines []printedLine, headers int) [][]Span {
	rows := make([][]Span, len(lines))
	for r, l := range lines {
		if r < headers && len(l.fields) == len(lines[headers].fields)-1 {
			rows[r] = []Span{{l.Start, l.Start}}
		}
		for _, field := range l.fields {
			rows[r] = append(rows[r], field.Span)
		}
	}
	return rows
}

// screenColumns finds the stretches that the rows fill. One space parts two of them only before numbers, or before
// words that line up with a word of the header.
func screenColumns(header, body []printedLine) []word {
	var words []word
	startsColumn := map[int]bool{} // by the right edge of a word
	for _, l := range body {
		for i := 1; i < len(l.words); i++ {
			before, w := l.words[i-1], l.words[i]
			isNumber := w.isValue && (before.isValue || w.left-before.right > 1)
			if isNumber || slices.ContainsFunc(header, func(h printedLine) bool { return h.parts(before, w) }) {
				startsColumn[w.right] = true
			}
		}
		words = append(words, l.words...)
	}
	slices.SortFunc(words, func(a, b word) int { return a.left - b.left })
	var columns []word
	for _, w := range words {
		last := len(columns) - 1
		if last < 0 || w.left > columns[last].right+1 || w.left > columns[last].right && startsColumn[w.right] {
			columns = append(columns, w)
		} else {
			columns[last].right = max(columns[last].right, w.right)
		}
	}
	return columns
}

// parts reports whether a header has a name in line with the second of two words, and one or none with the first.
func (l printedLine) parts(before, w word) bool {
	i, _ := slices.BinarySearchFunc(l.words, w.left, func(name word, left int) int { return name.right - 1 - left })
	if i == len(l.words) || !l.words[i].linesUpWith(w) || l.words[i].left <= before.right || before.isSign || w.isSign {
		return false
	}
	if i == 0 {
		return before.isValue // a row's number
	}
	return l.words[i-1].linesUpWith(before)
}

// inColumns puts each word into the first column that it overlaps. A header's word that overlaps
// none goes with the rest of its field, or else into the nearest.
func inColumns(lines []printedLine, columns []word) [][]Span {
	overlapping := func(w word) (first, end int) {
		first, _ = slices.BinarySearchFunc(columns, w.left, func(c word, left int) int { return c.right - 1 - left })
		end, _ = slices.BinarySearchFunc(columns, w.right, func(c word, right int) int { return c.left - right })
		return first, end
	}
	rows := make([][]Span, len(lines))
	for r, l := range lines {
		rows[r] = slices.Repeat([]Span{{l.Start, l.Start}}, len(columns))
		fields := l.fields
		for _, w := range l.words {
			for fields[0].End < w.End {
				fields = fields[1:]
			}
			c, end := overlapping(fields[0])
			liesBetween := end == c && c > 0 && c < len(columns)
			if end-c > 1 {
				c, _ = overlapping(w)
			} else if liesBetween && fields[0].left-columns[c-1].right < columns[c].left-fields[0].right {
				c--
			}
			cell := &rows[r][min(c, len(columns)-1)]
			if cell.End == cell.Start {
				cell.Start = w.Start
			}
			cell.End = w.End
		}
	}
	return rows
}
