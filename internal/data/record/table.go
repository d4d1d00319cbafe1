package record

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode/utf8"
)

// Table reads CSV, TSV or white-space text as people and spreadsheets save it: with another
// separator, a title above the header, empty rows and columns, or decimal commas.
type Table struct {
	// Columns are the names in the header, or those given in its place. They may be empty or repeat.
	Columns []string
	// HeaderLine is the line of the header; 0 if the names were given.
	HeaderLine int

	rows     splitter
	padded   bool // spaces follow the separators
	decimal  decimalStyle
	started  bool
	readings [2][32]byte // room for Number's results
}

// Row is one row of a Table. Its bytes are valid until the next.
type Row struct {
	Cells [][]byte // one for each column
	Line  int

	text []byte
}

// NewTable reads up to the first row. header names the columns of a file that has no header line.
// A file with no header and no rows gives no Columns.
func NewTable(r io.Reader, format Format, header []string) (*Table, error) {
	t := &Table{rows: splitter{reader: r, line: 1}, Columns: header}
	t.rows.buffer, t.rows.readErr = Fill(r, make([]byte, 0, sampleSize))
	sample := t.rows.chooseDialect(format, len(header))
	if len(header) == 0 {
		if err := t.readHeader(sample); err != nil {
			return nil, err
		}
	}
	t.decimal = decimalStyleOf(sample, t.rows.separator)
	return t, nil
}

func (t *Table) readHeader(sample []sampleRow) error {
	line := 0
	if len(sample) > 0 {
		rows := sample[headerIndex(sample):]
		if line = rows[0].line; isGroupHeader(rows) {
			return &Fault{Line: line, Message: "the header seems to take two rows; give each column one name, in one row"}
		}
	}
	for {
		row, err := t.rows.next()
		var fault *Fault
		switch {
		case isEnd(err):
			return nil
		case err != nil && (!errors.As(err, &fault) || row.Line >= line):
			return err
		case row.Line < line || t.isBlank(row):
			continue
		case !utf8.Valid(row.text):
			return &Fault{Line: row.Line, Message: notUTF8}
		}
		t.HeaderLine = row.Line
		for _, cell := range row.Cells {
			name := strings.TrimSpace(string(cell))
			t.padded = t.padded || len(name) < len(cell)
			t.Columns = append(t.Columns, name)
		}
		for last := len(t.Columns) - 1; last > 0 && t.Columns[last] == "" && !columnUsed(sample, last); last-- {
			t.Columns = t.Columns[:last]
		}
		return nil
	}
}

// Next returns the next row that is not blank, or io.EOF. After a *Fault, reading may go on with
// the row after it; any other error is the reader's.
func (t *Table) Next() (Row, error) {
	for {
		row, err := t.rows.next()
		if err != nil {
			return row, err
		}
		if t.isBlank(row) {
			continue
		}
		first := !t.started
		t.started = true
		if !utf8.Valid(row.text) {
			return row, &Fault{Line: row.Line, Message: notUTF8}
		}
		for len(row.Cells) > len(t.Columns) && isBlank(row.Cells[len(row.Cells)-1]) {
			row.Cells = row.Cells[:len(row.Cells)-1]
		}
		if len(row.Cells) != len(t.Columns) {
			return row, t.ragged(row)
		}
		if t.padded {
			for i, cell := range row.Cells {
				row.Cells[i] = bytes.TrimSpace(cell)
			}
		}
		switch {
		case !t.isHeader(row):
			return row, nil
		case !first || t.HeaderLine != 0:
			return row, &Fault{Line: row.Line, Message: "the header stands here again, as when files are joined; remove the line"}
		}
	}
}

func (t *Table) isHeader(row Row) bool {
	same := slices.EqualFunc(row.Cells, t.Columns, func(cell []byte, name string) bool {
		return string(bytes.TrimPrefix(cell, []byte("\ufeff"))) == name
	})
	// A lone column may hold its own name, as a list of words does, and numbered columns their numbers.
	isWord := func(name string) bool { return name != "" && !looksNumeric(name) }
	return same && (len(t.Columns) > 1 || t.HeaderLine == 0) && slices.ContainsFunc(t.Columns, isWord)
}

// isBlank is true for a row of empty cells, but not for "", a lone column's way to write an empty value.
func (t *Table) isBlank(row Row) bool {
	for _, cell := range row.Cells {
		if !isBlank(cell) {
			return false
		}
	}
	return len(t.Columns) != 1 || bytes.IndexByte(row.text, '"') < 0
}

func isBlank(cell []byte) bool { return len(bytes.TrimSpace(cell)) == 0 }

func (t *Table) ragged(row Row) *Fault {
	source := "`header` names"
	if t.HeaderLine != 0 {
		source = fmt.Sprintf("the header on line %d has", t.HeaderLine)
	}
	advice := "it may be cut off, or a note that is no row"
	switch {
	case t.rows.separator == ' ':
		advice = "cells are split at white space; for tabs set `format: tsv`"
	case len(row.Cells) > len(t.Columns):
		advice = fmt.Sprintf("a cell that holds %q needs quotes round it", string(t.rows.separator))
	}
	cells := "cells"
	if len(row.Cells) == 1 {
		cells = "cell"
	}
	return &Fault{Kind: Ragged, Line: row.Line, Message: fmt.Sprintf("the row has %d %s, but %s %d; %s", len(row.Cells), cells, source, len(t.Columns), advice)}
}
