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
	titleRows  = 50
)

// sampleRow is a row, not blank, from the start of a table.
type sampleRow struct {
	cells      []string
	line       int
	afterBlank bool
}

// chooseDialect sets the line break and the separator from the buffer, and returns the rows that
// they give. width is the number of columns, or 0 if it is not known.
func (s *splitter) chooseDialect(format Format, width int) []sampleRow {
	s.newline = '\n'
	if bytes.Count(s.buffer, []byte("\r")) > 2*bytes.Count(s.buffer, []byte("\n")) {
		s.newline = '\r'
	}
	candidates := map[Format]string{CSV: ",;\t|", TSV: "\t,;|", Text: " "}[format]
	// Excel's own way to name the separator.
	if line, _, _ := bytes.Cut(s.buffer, []byte{s.newline}); format != Text {
		if named, ok := bytes.CutPrefix(bytes.Trim(line, "\"\r"), []byte("sep=")); ok && len(named) == 1 {
			candidates, s.pos, s.line = string(named), min(len(line)+1, len(s.buffer)), 2
		}
	}
	var best []sampleRow
	bestScore := -1.0
	for _, separator := range []byte(candidates) {
		if bestScore >= 0 && bytes.IndexByte(s.buffer, separator) < 0 {
			continue
		}
		rows := s.sample(separator)
		if score := fit(rows, width); score > bestScore {
			best, bestScore, s.separator = rows, score, separator
		}
	}
	return best
}

func (s *splitter) sample(separator byte) []sampleRow {
	trial := splitter{buffer: s.buffer, pos: s.pos, line: s.line, separator: separator, newline: s.newline, readErr: io.ErrShortBuffer}
	if isEnd(s.readErr) {
		trial.readErr = io.EOF
	}
	var rows []sampleRow
	for afterBlank := false; len(rows) < sampleRows; {
		row, _ := trial.next()
		if row.Line == 0 {
			break
		}
		cells := make([]string, len(row.Cells))
		for i, cell := range row.Cells {
			cells[i] = string(bytes.TrimSpace(cell))
		}
		blank := filled(cells) == 0
		if !blank {
			rows = append(rows, sampleRow{cells, row.Line, afterBlank})
		}
		afterBlank = blank
	}
	return rows
}

// fit scores a separator by the share of rows that are as wide as the header; 0 if it splits nothing.
func fit(rows []sampleRow, width int) float64 {
	if len(rows) == 0 {
		return 0
	}
	start := 0
	if width == 0 {
		start = headerIndex(rows)
		width = len(rows[start].cells)
	}
	if width < 2 {
		return 0
	}
	regular := 0
	for _, row := range rows[start:] {
		if len(row.cells) == width {
			regular++
		}
	}
	// Among equals the wider wins: "a;b,c;d" has semicolons, and a comma in a cell.
	return float64(regular)/float64(len(rows)-start) + min(float64(width), 100)/1e6
}

// isGroupHeader reports whether the first row has gaps, as merged cells leave, above a row of names
// for columns of numbers.
func isGroupHeader(rows []sampleRow) bool {
	return len(rows) > 2 && filled(rows[0].cells[1:]) < usedWidth(rows[1].cells)-1 && len(rows[0].cells) == len(rows[1].cells) &&
		!slices.ContainsFunc(rows[1].cells, looksNumeric) && slices.ContainsFunc(rows[2].cells, looksNumeric)
}

// headerIndex finds the header below any title. Taking a header for a title would lose a row in
// silence, so in doubt the first row is the header, and rows that do not fit it are faults.
func headerIndex(rows []sampleRow) int {
	width := usualWidth(rows)
	if width < 2 {
		return 0
	}
	header, onlyNotes := 0, true
	for i, row := range rows[:min(len(rows)-1, titleRows)] {
		isNote := (filled(row.cells) == 1 && row.cells[0] != "") || (strings.HasPrefix(row.cells[0], "#") && usedWidth(row.cells) != width)
		next, below := rows[i+1], rows[min(i+2, len(rows)-1)]
		allWords := !slices.ContainsFunc(next.cells, looksNumeric)
		headsNumbers := allWords && !below.afterBlank && slices.ContainsFunc(below.cells, looksNumeric)
		if !isNote && usedWidth(row.cells) >= width {
			if i == 0 && next.afterBlank && headsNumbers && len(row.cells) == 2 {
				return 1 // a title with one comma, above two columns
			}
			break
		}
		onlyNotes = onlyNotes && isNote
		switch {
		case filled(next.cells) == 1 && next.cells[0] != "":
		case next.afterBlank && (allWords || onlyNotes),
			onlyNotes && (headsNumbers || (allWords && len(row.cells) > 1)),
			onlyNotes && width > 2 && !looksNumeric(next.cells[0]) && (allWords || len(row.cells) == 1):
			header = i + 1
		}
	}
	return header
}

// usualWidth is the commonest number of cells in a row, without empty columns at the end. Rows of
// one cell count only if most are.
func usualWidth(rows []sampleRow) int {
	counts, usual, used := map[int]int{}, 0, 0
	for _, row := range rows {
		width := len(row.cells)
		if counts[width]++; width > 1 && counts[width] >= counts[usual] {
			usual = width
		}
	}
	if counts[usual] < 2 || counts[1] > 2*counts[usual] {
		return 1
	}
	for _, row := range rows {
		if len(row.cells) == usual {
			used = max(used, usedWidth(row.cells))
		}
	}
	return used
}

func usedWidth(cells []string) int {
	width := len(cells)
	for width > 0 && cells[width-1] == "" {
		width--
	}
	return width
}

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
	return cell != "" && strings.Trim(cell, "0123456789.,-+%") == ""
}
