package document

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/mattn/go-runewidth"
)

// Programs print tables with spaces or bars between the columns. In a code block such a table has a
// header, and rows of which at least one holds a number. The block's text stays as it is.

var alignedPatterns = sync.OnceValue(func() (p struct{ value, rule, bar, array *regexp.Regexp }) {
	p.value = regexp.MustCompile(`^[-+−<>~≈$(]*\.?\d[\d.,]*(?:[eE][-+]?\d+)?[\pL%×*)/]{0,6}$`)
	p.rule = regexp.MustCompile(`^[\s|+:\x{2500}-\x{257f}]*[-=_─━═]{3}[-=_\s|+:\x{2500}-\x{257f}]*$`)
	p.bar = regexp.MustCompile(`(?:^|\s)[|│┃║┆](?:\s|$)`)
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
}

type printedLine struct {
	Span
	words, fields []word // fields are parted by two spaces or more, or by bars
	isRule        bool
	hasBars       bool
}

// isRow tells a row of values from a sentence that holds a number.
func (l printedLine) isRow() bool {
	if len(l.fields) > 1 {
		return slices.ContainsFunc(l.fields[1:], func(w word) bool { return w.isValue }) || l.endsInValues()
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
		w := word{Span{span.Start + at - len(piece), span.Start + at}, column, column + widths.StringWidth(piece), false}
		w.isValue, column = alignedPatterns().value.MatchString(piece), w.right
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
		header := headerAbove(lines[done:first])
		if len(header) == 0 && first+1 < len(lines) && d.isNumericHeader(lines[first], lines[first+1]) {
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

// headerAbove takes the header from the lines before the first row. One empty line or rule may part them.
func headerAbove(lines []printedLine) []printedLine {
	end := len(lines)
	if end > 0 && len(lines[end-1].words) == 0 {
		end--
	}
	start := end
	for start > 0 && end-start < maxAlignedHeaders {
		l := lines[start-1]
		if len(l.words) == 0 || l.hasBars != lines[end-1].hasBars {
			break
		}
		// A line of one field is a title, unless it is indented like a header or, as pandas prints it, names the index.
		isIndexName := start == end && start > 1 && lines[start-2].startsRightOf(l)
		isIndented := l.words[0].left > 0 && (start == end || l.startsRightOf(lines[start]))
		if len(l.fields) < 2 && !isIndexName && !isIndented {
			break
		}
		start--
	}
	return lines[start:end]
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
	var rows [][]Span
	switch {
	case body[0].hasBars != header[0].hasBars, alignedPatterns().array.MatchString(d.Slice(header[len(header)-1].Span)):
		return nil
	case body[0].hasBars || len(header) == 1 && splitsEvenly(header[0], body):
		rows = inOrder(lines, len(header))
	default:
		columns, words := screenColumns(body), 0
		for _, l := range lines {
			words += len(l.words)
		}
		if len(columns)*len(lines) > maxCellsPerWord*words {
			return nil
		}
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
	hasCorner := len(header.fields) == count-1 && header.fields[0].left >= body[0].fields[0].right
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

// screenColumns finds the stretches that the rows fill. One space parts two of them only before numbers.
func screenColumns(body []printedLine) []word {
	var words []word
	startsColumn := map[int]bool{} // by the right edge of a number
	for _, l := range body {
		for i, w := range l.words {
			if i > 0 && w.isValue && (l.words[i-1].isValue || w.left-l.words[i-1].right > 1) {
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
