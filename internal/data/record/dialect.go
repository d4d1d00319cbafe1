package record

import (
	"bytes"
	"io"
	"slices"
	"strings"
)

// How much of a table's start decides its dialect.
const (
	sampleSize = 128 << 10
	sampleRows = 500
)

// smallTable is read first, so that thousands of small files do not each take a sample's memory.
const smallTable = 8 << 10

// Dialect is how a table's text is cut into cells.
type Dialect struct {
	Separator byte   // a space stands for any run of white space
	Newline   string // \n, \r\n or \r
}

// sampleRow is a row, not blank, from the start of a table.
type sampleRow struct {
	cells       []string
	line        int
	afterBlank  bool
	startsQuote bool
}

// trial is a table's start, cut at one separator.
type trial struct {
	separator byte
	rows      []sampleRow
	header    int     // the index of the first row below any title
	fit       float64 // the share of the rows from there on that have the header's width; 0 for one column
}

// numbers is the share of the cells from the header on that look like numbers.
func (t trial) numbers() float64 {
	numbers, cells := 0, 0
	for _, row := range t.rows[t.header:] {
		for _, cell := range row.cells {
			if looksNumeric(cell) {
				numbers++
			}
		}
		cells += len(row.cells)
	}
	return float64(numbers) / float64(cells)
}

// chooseDialect sets the line break and the separator from the buffer, and returns the rows that they give.
func (s *splitter) chooseDialect(options TableOptions) (trial, Dialect) {
	newline := "\n"
	switch returns := bytes.Count(s.buffer, []byte("\r")); {
	case returns > 2*bytes.Count(s.buffer, []byte("\n")):
		newline = "\r"
	case returns > 0 && bytes.Contains(s.buffer, []byte("\r\n")):
		newline = "\r\n"
	}
	if options.Newline != 0 {
		newline = string(options.Newline)
	}
	s.newline = newline[len(newline)-1]

	candidates := options.Separators
	firstLine, _, _ := bytes.Cut(s.buffer, []byte{s.newline})
	// Excel's own way to name the separator.
	if named, ok := bytes.CutPrefix(bytes.Trim(firstLine, "\"\r"), []byte("sep=")); ok && len(named) == 1 {
		s.pos, s.line = min(len(firstLine)+1, len(s.buffer)), 2
		if len(candidates) > 1 {
			candidates = string(named)
		}
	}
	s.quoted = bytes.HasPrefix(firstLine, []byte(`"`)) && bytes.HasSuffix(bytes.TrimSpace(firstLine), []byte(`"`))

	best := s.try(candidates[0], len(options.Header))
	for _, separator := range []byte(candidates[1:]) {
		if bytes.IndexByte(s.buffer, separator) < 0 {
			continue
		}
		if other := s.try(separator, len(options.Header)); other.beats(best) {
			best = other
		}
	}
	if best.fit == 0 && len(candidates) > 1 && !options.Literal && options.Header == nil {
		if spaced := s.try(' ', 0); spaced.isSurelySpaced(s.quoted) {
			best = spaced
		}
	}
	s.separator = best.separator
	return best, Dialect{best.separator, newline}
}

// isSurelySpaced knows what savetxt and write.table write by default, whatever the file is called: quoted names,
// or nothing but numbers.
func (t trial) isSurelySpaced(quoted bool) bool {
	if t.fit == 0 || len(t.rows) < t.header+2 {
		return false
	}
	isOther := func(row sampleRow) bool {
		return !row.isComment() && (len(row.cells) < 2 || !allOf(row.cells, isValue))
	}
	return quoted && t.fit == 1 || !slices.ContainsFunc(t.rows[t.header+1:], isOther)
}

// beats reports whether a separator reads the table better than one that was tried before it.
func (t trial) beats(earlier trial) bool {
	const convincingFit = 0.5
	if t.fit == 0 || earlier.fit == 0 {
		return t.fit > 0
	}
	// The header decides: a separator that splits it wins over one that takes it for a title.
	line, earlierLine := t.rows[t.header].line, earlier.rows[earlier.header].line
	switch {
	case line < earlierLine && t.fit > convincingFit:
		return true
	case line > earlierLine && earlier.fit > convincingFit:
		return false
	case t.fit != earlier.fit:
		return t.fit > earlier.fit
	case earlier.separator == ' ': // unless the spaces only follow the separator, as in "a, b"
		return strings.HasSuffix(earlier.rows[earlier.header].cells[0], string(t.separator))
	}
	if ours, theirs := t.numbers(), earlier.numbers(); ours != theirs {
		return ours > theirs
	}
	// "a;b,c;d" has semicolons, and a comma in a cell.
	return len(t.rows[t.header].cells) > len(earlier.rows[earlier.header].cells)
}

// try cuts the sample at a separator. width is the number of columns, or 0 if the header tells.
func (s *splitter) try(separator byte, width int) trial {
	t := trial{separator: separator, rows: s.sample(separator)}
	if len(t.rows) == 0 {
		return t
	}
	if width == 0 {
		t.header = headerIndex(t.rows)
		width = len(t.rows[t.header].cells)
	}
	rows := t.rows[t.header:]
	regular := 0
	if hasRowNames(rows, separator) {
		regular, width = 1, width+1
	}
	if width < 2 {
		return t
	}
	for _, row := range rows {
		if len(row.cells) == width {
			regular++
		}
	}
	t.fit = float64(regular) / float64(len(rows))
	return t
}

func (s *splitter) sample(separator byte) []sampleRow {
	cutter := splitter{buffer: s.buffer, pos: s.pos, line: s.line, separator: separator, newline: s.newline, quoted: s.quoted}
	cutter.readErr = io.ErrShortBuffer
	if isEnd(s.readErr) {
		cutter.readErr = io.EOF
	}
	rows := make([]sampleRow, 0, min(sampleRows, bytes.Count(s.buffer, []byte{s.newline})+1))
	for afterBlank := false; len(rows) < sampleRows; {
		row, _ := cutter.next()
		if row.Line == 0 {
			break
		}
		cells := trimmedCopies(row)
		blank := filled(cells) == 0
		if !blank {
			rows = append(rows, sampleRow{cells, row.Line, afterBlank, row.Text[0] == '"'})
		}
		afterBlank = blank
	}
	return rows
}

// trimmedCopies makes one allocation for the text of all cells.
func trimmedCopies(row Row) []string {
	var all strings.Builder
	all.Grow(len(row.Text))
	cells := make([]string, len(row.Cells))
	for i, cell := range row.Cells {
		start := all.Len()
		all.Write(bytes.TrimSpace(cell))
		cells[i] = all.String()[start:]
	}
	return cells
}

// width counts the cells up to the last that is not empty.
func (r sampleRow) width() int {
	width := len(r.cells)
	for width > 0 && r.cells[width-1] == "" {
		width--
	}
	return width
}

func (r sampleRow) hasNumber() bool { return slices.ContainsFunc(r.cells, looksNumeric) }

// isLone reports whether the row has text in its first cell only.
func (r sampleRow) isLone() bool { return r.width() == 1 }

func (r sampleRow) isComment() bool { return strings.HasPrefix(r.cells[0], "#") }

func filled(cells []string) (count int) {
	for _, cell := range cells {
		if cell != "" {
			count++
		}
	}
	return count
}

func columnUsed(rows []sampleRow, column int) bool {
	return slices.ContainsFunc(rows, func(row sampleRow) bool { return column < len(row.cells) && row.cells[column] != "" })
}

func looksNumeric(cell string) bool {
	hasDigit := false
	for i := range len(cell) {
		switch c := cell[i]; {
		case '0' <= c && c <= '9':
			hasDigit = true
		case c == 'e' || c == 'E':
			return hasDigit && isExponent([]byte(cell[i:]))
		case c != '.' && c != ',' && c != '-' && c != '+' && c != '%':
			return false
		}
	}
	return hasDigit
}
