package leak

import (
	"bytes"
)

const (
	longestHeader = 4 << 10
	longestCell   = 8 << 10
	delimiters    = ",\t;|"
)

// table is a header of delimited text or Markdown with columns of credentials or of money.
type table struct {
	delimiter byte
	width     int
	header    []byte
	columns   []column
}

type column struct {
	index      int
	name       []byte
	credential credential // or else it holds money
}

type span struct{ from, to int }

// readTable reads the rows under text[start:end], if that is a cell of a header which matters.
// It reports whether the cell is one.
func (s *scan) readTable(start, end int) bool {
	if start < s.tableEnd || !s.endsCell(end) {
		return false
	}
	before, after := s.lineBefore(start, longestHeader), s.lineAfter(end, longestHeader)
	// A table that a tool printed into a JSON string starts with that string.
	if quote := bytes.LastIndexByte(before, '"'); quote >= 0 && bytes.IndexByte(before[:quote], ':') >= 0 {
		before = before[quote+1:]
	}
	lineStart, lineEnd := start-len(before), end+len(after)
	s.tableEnd = lineEnd
	t := s.parseHeader(s.text[lineStart:lineEnd])
	if t == nil {
		return false
	}
	// Under the file's own header a damaged row is passed over; elsewhere it ends the table.
	s.tableEnd = s.readRows(t, lineEnd+1, s.Head == nil && lineStart < longestHeader && tabular(s.File))
	return s.tableEnd > lineEnd+1
}

func (s *scan) endsCell(i int) bool {
	i = s.forward(i, 32, func(c byte) bool { return c == '"' || c == ' ' })
	return oneOf(s.at(i), delimiters+"\r\n") || s.at(i) == '('
}

func tabular(file string) bool {
	return containsAny(lowered([]byte(file)), ".csv", ".tsv", ".tab", ".psv")
}

// columnAt gives the name of the column that i lies in, if the file is delimited text.
func (s *scan) columnAt(i int) []byte {
	head := s.Head
	if head == nil {
		head = s.slice(0, longestHeader)
	}
	if !tabular(s.File) {
		return nil
	}
	header, _, _ := bytes.Cut(head, []byte{'\n'})
	delimiter, _ := delimiterOf(header)
	names, _ := splitRow(nil, header, 0, delimiter)
	cells, _ := splitRow(nil, s.lineBefore(i, longestHeader), 0, delimiter)
	if len(cells) > len(names) {
		return nil
	}
	name := names[len(cells)-1]
	if opaque(header[name.from:name.to]) { // the file has no header
		return nil
	}
	return header[name.from:name.to]
}

// continueTable reads the rows of a table whose header is in an earlier piece of the file.
func (s *scan) continueTable() {
	const titleLines = 5
	if s.Head == nil {
		return
	}
	lines := bytes.SplitN(s.Head, []byte{'\n'}, titleLines+1)
	for _, line := range lines[:len(lines)-1] {
		if t := s.parseHeader(line); t != nil {
			s.tableEnd = s.readRows(t, bytes.IndexByte(s.text, '\n')+1, true)
			return
		}
	}
}

// delimiterOf gives the most frequent delimiter of a line, and its count.
func delimiterOf(line []byte) (delimiter byte, most int) {
	for _, c := range []byte(delimiters) {
		if count := bytes.Count(line, []byte{c}); count > most {
			delimiter, most = c, count
		}
	}
	return delimiter, most
}

func (s *scan) parseHeader(line []byte) *table {
	delimiter, most := delimiterOf(line)
	t := table{delimiter: delimiter}
	if most == 0 && !tabular(s.File) || bytes.ContainsAny(line, "{}=:") || bytes.HasPrefix(line, []byte("\t")) && !tabular(s.File) {
		return nil
	}
	cells, _ := splitRow(nil, line, 0, t.delimiter)
	t.width, t.header = len(cells), line
	for i, cell := range cells {
		name := line[cell.from:cell.to]
		if len(name) > longestName || opaque(name) || bytes.Count(name, []byte(" ")) > 3 || bytes.Count(name, []byte("(")) != bytes.Count(name, []byte(")")) {
			return nil
		}
		if kind := credentialIn(name); kind != noCredential {
			t.columns = append(t.columns, column{i, name, kind})
		} else if moneyIn(name) != notMoney {
			t.columns = append(t.columns, column{i, name, noCredential})
		}
	}
	if t.columns == nil {
		return nil
	}
	return &t
}

// readRows examines the rows from i on, and returns where they end.
func (s *scan) readRows(t *table, i int, toTheEnd bool) int {
	var cells []span
	for i < len(s.text) {
		var next int
		cells, next = splitRow(cells[:0], s.text, i, t.delimiter)
		if len(cells) != t.width {
			if !toTheEnd {
				break
			}
			i += len(s.lineAfter(i, len(s.text))) + 1
			continue
		}
		for _, c := range t.columns {
			cell := cells[c.index]
			if c.credential == noCredential {
				s.detectMoneyCell(t, c, cell, s.text[i:min(next, i+512)])
			} else if c.credential.accepts(s.text[cell.from:cell.to]) && !has(s.text[cell.from:cell.to], isSpace) {
				s.report(NamedSecret, namedKind(c.name), cell.from, cell.to)
			}
		}
		i = next
	}
	return i
}

// splitRow appends the cells of the row at text[i], without their quotes and padding.
func splitRow(cells []span, text []byte, i int, delimiter byte) ([]span, int) {
	for {
		from := i
		if i < len(text) && text[i] == '"' {
			i += quotedLength(text[i:min(i+longestCell, len(text))])
		}
		for i < len(text) && text[i] != delimiter && text[i] != '\n' {
			i++
		}
		to := i
		padding := func(c byte) bool { return isSpace(c) || isQuote(c) }
		for from < to && padding(text[from]) {
			from++
		}
		for from < to && padding(text[to-1]) {
			to--
		}
		cells = append(cells, span{from, to})
		if i == len(text) || text[i] == '\n' {
			return cells, min(i+1, len(text))
		}
		i++
	}
}

// quotedLength is the length of the quoted cell that text starts with, or 0 if it is never closed.
func quotedLength(text []byte) int {
	for i := 1; i < len(text); i++ {
		if text[i] == '"' {
			if i++; i == len(text) || text[i] != '"' {
				return i
			}
		}
	}
	return 0
}
