package edit

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"

	"pubcheck/internal/data/record"
	"pubcheck/internal/data/source"
)

// table edits delimited text. A cell that does not change keeps its spelling.
type table struct {
	*output
	separator byte
	newline   string
	keys      []string // of the columns, in a row as JSON
	removed   []bool

	before, after []byte   // the row as JSON
	values        [][]byte // of before, by column
	spellings     [][]byte
}

// head keeps the start of a stream, where a table has its header.
type head struct{ bytes.Buffer }

func (h *head) Write(data []byte) (int, error) {
	h.Buffer.Write(data[:min(len(data), max(0, window-h.Len()))])
	return len(data), nil
}

func editTable(content io.Reader, format *source.Format, out io.Writer, options Options) error {
	// With its format declared, a table has a header of one line, so no row is taken for a part of it.
	tables, err := source.New(nil, source.Options{Format: format.Name})
	if err != nil {
		return err
	}
	var start head
	return tables.ReadContent(source.File{}, io.TeeReader(content, &start), func(rows *source.Rows) error {
		return editRows(rows.Table, start.Bytes(), out, options)
	})
}

func editRows(rows *record.Table, start []byte, out io.Writer, options Options) error {
	dialect := rows.Dialect()
	t := &table{output: newOutput(options.NewEditor()), separator: dialect.Separator, newline: dialect.Newline}
	defer t.release()
	if err := t.nameColumns(rows); err != nil {
		return err
	}
	title := t.writeHeader(rows, start)
	if len(bytes.Trim(title, space+",;|\"")) > 0 && options.Warn != nil {
		options.Warn("left out: the text above the header")
	}
	for {
		row, err := rows.Next()
		if err == io.EOF { //nolint:errorlint // an error that wraps EOF is damage
			return t.flush(out, true)
		}
		if err == nil {
			err = t.editRow(row, out != nil)
		}
		if err == nil {
			err = t.flushIfFull(out)
		}
		if err != nil {
			return err
		}
	}
}

func (t *table) nameColumns(rows *record.Table) error {
	seen := map[string]bool{}
	for i, name := range rows.Columns {
		if name == "" && seen[name] {
			name = fmt.Sprint("column ", i+1)
		}
		if seen[name] {
			message := "two columns are named " + record.Quote(name) + "; rename one"
			return &record.Fault{Kind: record.DuplicateKey, Line: rows.HeaderLine, Message: message}
		}
		seen[name] = true
		t.keys = append(t.keys, name)
		t.removed = append(t.removed, t.editor.Removes([]string{name}))
	}
	return nil
}

// writeHeader writes the names of the columns, and returns the lines above them.
func (t *table) writeHeader(rows *record.Table, start []byte) (title []byte) {
	if len(rows.Columns) == 0 {
		return nil
	}
	header := start
	for range rows.HeaderLine - 1 {
		_, header, _ = bytes.Cut(header, []byte(t.newline[len(t.newline)-1:]))
	}
	names := make([][]byte, len(rows.Columns))
	for i, name := range rows.Columns {
		names[i] = []byte(name)
	}
	t.spell(header, names)
	t.writeRow()
	return start[:len(start)-len(header)]
}

func (t *table) editRow(row record.Row, writing bool) (err error) {
	t.before, t.values = append(t.before[:0], '{'), t.values[:0]
	for i, cell := range row.Cells {
		t.before = append(record.AppendQuote(t.before, t.keys[i]), ':')
		start := len(t.before)
		t.before = append(record.AppendQuote(t.before, cell), ',')
		t.values = append(t.values, t.before[start:len(t.before)-1])
	}
	t.before[len(t.before)-1] = '}'
	t.piece = Piece{Record: record.Record{Raw: t.before, Line: row.Line, Column: 1}, Cells: true}
	t.after, err = edited(t.editor, t.after[:0], &t.piece)
	if err != nil || !writing {
		return err
	}
	t.spell(row.Text, row.Cells)
	column := 0
	for key, value := range record.Members(t.after) {
		for ; column < len(t.keys) && t.keys[column] != string(key); column++ {
			t.spellings[column] = nil
		}
		if column == len(t.keys) {
			return errColumnName
		}
		if !bytes.Equal(value, t.values[column]) {
			t.spellings[column] = t.quote(cellText(value))
		}
		column++
	}
	clear(t.spellings[column:])
	t.writeRow()
	return nil
}

var errColumnName = errors.New("the name of a column holds a key, an address or a home folder; rename or drop it")

// cellText is what a table stores for a JSON value.
func cellText(value []byte) []byte {
	switch record.KindOf(value) {
	case record.String:
		return record.Unquote(value)
	case record.Null, record.Invalid:
		return nil
	}
	return value
}

func (t *table) writeRow() {
	start, written := len(t.bytes), 0
	for i, spelling := range t.spellings {
		if !t.removed[i] {
			t.bytes = append(append(t.bytes, spelling...), t.separator)
			written++
		}
	}
	t.bytes = t.bytes[:max(start, len(t.bytes)-1)]
	if written == 1 && len(t.bytes) == start {
		t.bytes = append(t.bytes, `""`...) // or it would be a blank line
	}
	t.bytes = append(t.bytes, t.newline...)
}

func (t *table) quote(cell []byte) []byte {
	if !bytes.ContainsAny(cell, "\"\r\n") && bytes.IndexByte(cell, t.separator) < 0 {
		return cell
	}
	return slices.Concat([]byte(`"`), bytes.ReplaceAll(cell, []byte(`"`), []byte(`""`)), []byte(`"`))
}

// spell finds how each cell is written in the text of its row. Where that fails, it spells them itself.
func (t *table) spell(text []byte, cells [][]byte) {
	t.spellings = t.spellings[:0]
	for _, cell := range cells {
		length, found := t.spellingLength(text, cell)
		if !found {
			text = nil
			t.spellings = append(t.spellings, t.quote(cell))
			continue
		}
		t.spellings = append(t.spellings, text[:length])
		text = text[min(length+1, len(text)):]
	}
}

func (t *table) spellingLength(text, cell []byte) (length int, found bool) {
	endsAt := func(end int) (int, bool) {
		for end < len(text) && text[end] == ' ' {
			end++
		}
		return end, end == len(text) || text[end] == t.separator || text[end] == '\r' || text[end] == '\n'
	}
	start := len(text) - len(bytes.TrimLeft(text, " "))
	if bare := bytes.TrimLeft(cell, " "); bytes.HasPrefix(text[start:], bare) {
		if end, found := endsAt(start + len(bare)); found {
			return end, true
		}
	}
	if start == len(text) || text[start] != '"' {
		return 0, false
	}
	for end := start + 1; ; end++ {
		distance := bytes.IndexByte(text[end:], '"')
		if distance < 0 {
			return 0, false
		}
		end += distance + 1
		if end == len(text) || text[end] != '"' {
			length, found = endsAt(end)
			return length, found && sameCell(text[start+1:end-1], cell)
		}
	}
}

// sameCell compares the inside of a quoted cell with its value, but for quotes, line ends and padding.
func sameCell(inside, cell []byte) bool {
	significant := func(text []byte) int {
		return len(text) - bytes.Count(text, []byte(`"`)) - bytes.Count(text, []byte("\r")) -
			bytes.Count(text, []byte("\n")) - bytes.Count(text, []byte(" "))
	}
	return significant(inside) == significant(cell)
}
