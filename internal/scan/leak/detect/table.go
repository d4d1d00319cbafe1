package detect

import (
	"bytes"
	"slices"
	"strings"

	"pubcheck/internal/scan/leak/ascii"
	"pubcheck/internal/scan/leak/words"
)

const (
	longestHeader = 64 << 10
	longestCell   = 8 << 10
	delimiters    = ",\t;|"
)

// ColumnReader returns what examines the cells under a name in a table's header, or nil.
type ColumnReader func(name, header []byte) CellReader

// CellReader examines one cell of a row.
type CellReader func(t *Text, cell, row Span)

// table is a header of delimited text or Markdown with columns that some detector reads.
type table struct {
	delimiter byte
	width     int
	columns   []column
}

type column struct {
	index int
	read  CellReader
}

var (
	afterName = ascii.Of(`" `)
	endOfCell = ascii.Of(delimiters + "\r\n(")
)

// ReadTable reads the rows under a name, if that is a cell of a header which matters, and reports whether it is.
func (t *Text) ReadTable(name Span) bool {
	if name.From < t.tableEnd || !t.Is(t.Skip(name.To, afterName), endOfCell) {
		return false
	}
	before, after := t.LineBefore(name.From, longestHeader), t.LineAfter(name.To, longestHeader)
	// A table that a tool printed into a JSON string starts with that string.
	if quote := bytes.LastIndexByte(before, '"'); quote >= 0 && bytes.IndexByte(before[:quote], ':') >= 0 {
		before = before[quote+1:]
	}
	line := Span{name.From - len(before), name.To + len(after)}
	t.tableEnd = line.To
	header := t.parseHeader(t.Of(line))
	if header == nil || header.isRow(t.Of(line), t.LineBefore(line.From-1, longestHeader)) {
		return false
	}
	ownHeader := t.Head == nil && line.From < LongestValue && t.isTable()
	t.tableEnd = t.readRows(header, line.To+1, ownHeader)
	return t.tableEnd > line.To+1
}

func (t *Text) isTable() bool { return tableFiles.In(strings.ToLower(t.File)) }

// ColumnAt gives the name of the column that i lies in, if the file is delimited text.
func (t *Text) ColumnAt(i int) []byte {
	if !t.isTable() {
		return nil
	}
	head := t.Head
	if head == nil {
		head = t.Slice(0, longestHeader)
	}
	header, _, _ := bytes.Cut(head, []byte{'\n'})
	delimiter, _ := delimiterOf(header)
	names, _ := splitRow(nil, header, 0, delimiter)
	cells, _ := splitRow(nil, t.LineBefore(i, longestHeader), 0, delimiter)
	if len(cells) > len(names) {
		return nil
	}
	name := names[len(cells)-1]
	if words.Opaque(header[name.From:name.To]) { // the file has no header
		return nil
	}
	return header[name.From:name.To]
}

// ContinueTable reads the rows of a table whose header is in an earlier piece of the file.
func (t *Text) ContinueTable() {
	const titleLines = 5
	if t.Head == nil {
		return
	}
	lines := bytes.SplitN(t.Head, []byte{'\n'}, titleLines+1)
	for i, line := range lines[:len(lines)-1] {
		if header := t.parseHeader(line); header != nil && (i == 0 || !header.isRow(line, lines[i-1])) {
			t.tableEnd = t.readRows(header, t.Index(0, '\n')+1, true)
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

var codeSigns = ascii.Of("{}=:")

func (t *Text) parseHeader(line []byte) *table {
	if codeSigns.Any(line) {
		return nil
	}
	delimiter, count := delimiterOf(line)
	endsItem := count == 1 && bytes.HasSuffix(bytes.TrimSpace(line), []byte{delimiter}) // of a list, or a statement
	couldBeCode := count == 0 || endsItem || line[0] == '\t'
	if couldBeCode && !t.isTable() {
		return nil
	}
	cells, _ := splitRow(nil, line, 0, delimiter)
	header := table{delimiter: delimiter, width: len(cells)}
	for i, cell := range cells {
		name := line[cell.From:cell.To]
		if !couldNameColumn(name) {
			return nil
		}
		for _, reader := range t.Columns {
			if read := reader(name, line); read != nil {
				header.columns = append(header.columns, column{i, read})
				break
			}
		}
	}
	if header.columns == nil {
		return nil
	}
	return &header
}

// isRow reports whether what was taken for a header holds a number, as does the line above it.
func (header *table) isRow(line, above []byte) bool {
	hasNumber := func(row []byte) bool {
		cells, _ := splitRow(nil, row, 0, header.delimiter)
		return slices.ContainsFunc(cells, func(c Span) bool { return c.Len() > 0 && inNumber.All(row[c.From:c.To]) })
	}
	return hasNumber(line) && hasNumber(above)
}

var inNumber = ascii.Digit.With(".")

func couldNameColumn(name []byte) bool {
	count := func(c byte) int { return bytes.Count(name, []byte{c}) }
	return len(name) <= LongestName && count(' ') < mostColumnWords && count('(') == count(')') && !words.Opaque(name)
}

// readRows examines the rows from i on, and returns where they end. Under the file's own header a
// damaged row is passed over; elsewhere it ends the table.
func (t *Text) readRows(header *table, i int, ownHeader bool) int {
	var cells []Span
	for i < len(t.Bytes) {
		var next int
		cells, next = splitRow(cells[:0], t.Bytes, i, header.delimiter)
		switch {
		case len(cells) == header.width:
			for _, c := range header.columns {
				c.read(t, cells[c.index], Span{i, next})
			}
			i = next
		case ownHeader:
			i = t.Index(i, '\n') + 1
		default:
			return i
		}
	}
	return i
}

// splitRow appends the cells of the row at text[i], without their quotes and padding.
func splitRow(cells []Span, text []byte, i int, delimiter byte) ([]Span, int) {
	for ; ; i++ {
		from := i
		if i < len(text) && text[i] == '"' {
			i += quotedLength(text[i:min(i+longestCell, len(text))])
		}
		for i < len(text) && text[i] != delimiter && text[i] != '\n' {
			i++
		}
		from += SpaceOrQuote.Prefix(text[from:i])
		to := i
		for from < to && SpaceOrQuote[text[to-1]] {
			to--
		}
		cells = append(cells, Span{from, to})
		if i == len(text) || text[i] == '\n' {
			return cells, min(i+1, len(text))
		}
	}
}

// quotedLength is the length of the quoted cell that text starts with, or 0 if it is never closed.
func quotedLength(text []byte) int {
	for i := 1; i < len(text); i++ {
		if text[i] != '"' {
			continue
		}
		i++
		if i == len(text) || text[i] != '"' {
			return i
		}
	}
	return 0
}
