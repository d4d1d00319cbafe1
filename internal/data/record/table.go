package record

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"
)

// Table reads CSV, TSV or white-space text as people and spreadsheets save it: with another
// separator, a title above the header, empty rows and columns, or decimal commas.
type Table struct {
	// Columns are the names in the header, or those given in its place. They may be empty or repeat.
	Columns []string
	// HeaderLine is the first line of the header; 0 if the names were given.
	HeaderLine int
	// MayLackHeader says that the header looks like the row below it. Whoever names a column knows better.
	MayLackHeader bool

	rows      splitter
	given     func() (Row, error) // in place of rows
	dialect   Dialect
	padded    bool // spaces follow the separators
	commented bool // lines that start with # are no rows
	decimal   func() decimalStyle
	started   bool
	number    [32]byte // room for Number's result
}

// Row is one row of a Table. Its bytes are valid until the next.
type Row struct {
	Cells [][]byte // one for each column
	Line  int
	Text  []byte // as it is in the file, with its line break
}

// TableOptions say what is known of a table before it is read.
type TableOptions struct {
	// Separators are those that it may have, the likeliest first. A space stands for any run of white space.
	Separators string
	// Header names the columns of a file that has no header line.
	Header []string
	// Literal takes one line for the header, even if it or the line below it looks like something else.
	Literal bool
	// Newline ends the rows, if it is not one of the usual line breaks.
	Newline byte
}

// OpenTable reads up to the first row. A file with no header and no rows gives no Columns.
// With a *Fault of the kind Header or Encoding the names are in doubt, but the rows can still be read.
func OpenTable(r io.Reader, options TableOptions) (*Table, error) {
	t := &Table{rows: splitter{reader: r, line: 1}, Columns: options.Header}
	t.rows.buffer, t.rows.readErr = Fill(r, make([]byte, 0, smallTable))
	if t.rows.readErr == nil {
		t.rows.buffer, t.rows.readErr = Fill(r, append(make([]byte, 0, sampleSize), t.rows.buffer...))
	}
	var start trial
	start, t.dialect = t.rows.chooseDialect(options)
	t.decimal = sync.OnceValue(func() decimalStyle { return decimalStyleOf(start.rows, start.separator) })
	if len(options.Header) > 0 {
		return t, nil
	}
	return t, t.readHeader(findHeader(start, options.Literal), start.rows)
}

// TableOf makes a table of rows that are already cut into cells. next ends with io.EOF.
func TableOf(columns []string, next func() (Row, error)) *Table {
	return &Table{Columns: columns, given: next, decimal: func() decimalStyle { return pointMark }}
}

// Dialect tells how the table was cut.
func (t *Table) Dialect() Dialect { return t.dialect }

func (t *Table) readHeader(h header, sample []sampleRow) error {
	row, err := t.skipTo(h.lastLine)
	if isEnd(err) {
		return nil
	} else if err != nil {
		return err
	}
	t.HeaderLine, t.Columns, t.commented, t.MayLackHeader = h.line, h.names, h.commented, h.likeARow
	if h.names == nil {
		t.HeaderLine = row.Line
		if h.rowNames {
			t.Columns = []string{""}
		}
		for _, cell := range row.Cells {
			name := strings.TrimSpace(string(cell))
			t.padded = t.padded || len(name) < len(cell)
			t.Columns = append(t.Columns, name)
		}
	}
	for last := len(t.Columns) - 1; last > 0 && t.Columns[last] == "" && !columnUsed(sample, last); last-- {
		t.Columns = t.Columns[:last]
	}
	switch {
	case !utf8.Valid(row.Text):
		return &Fault{Kind: Encoding, Line: row.Line, Message: notUTF8}
	case h.doubt != "":
		return &Fault{Kind: Header, Line: h.line, Message: h.doubt}
	}
	return nil
}

// skipTo returns the first row that is not blank from a line on. Faults above the line are those of a title.
func (t *Table) skipTo(line int) (Row, error) {
	for {
		row, err := t.rows.next()
		_, isFault := errors.AsType[*Fault](err)
		if err != nil && (!isFault || row.Line >= line) {
			return row, err
		}
		if row.Line >= line && !t.isBlank(row) {
			return row, nil
		}
	}
}

// Next returns the next row that is not blank, or io.EOF. After a *Fault, reading may go on with
// the row after it; any other error is the reader's.
func (t *Table) Next() (Row, error) {
	if t.given != nil {
		return t.given()
	}
	for {
		row, err := t.rows.next()
		if err != nil {
			return row, err
		}
		if t.isBlank(row) || t.isComment(row) {
			continue
		}
		first := !t.started
		t.started = true
		for len(row.Cells) > len(t.Columns) && isBlank(row.Cells[len(row.Cells)-1]) {
			row.Cells = row.Cells[:len(row.Cells)-1]
		}
		if first && t.HeaderLine == 0 && len(t.Columns) > 1 && sameNames(row.Cells, t.Columns[1:]) {
			continue // R's header, which leaves out the column of row names
		}
		if len(row.Cells) != len(t.Columns) {
			return row, t.ragged(row)
		}
		if !utf8.Valid(row.Text) {
			return row, &Fault{Kind: Encoding, Line: row.Line, Message: notUTF8}
		}
		if t.padded {
			for i, cell := range row.Cells {
				row.Cells[i] = bytes.TrimSpace(cell)
			}
		}
		if !t.isHeader(row) {
			return row, nil
		}
		if !first || t.HeaderLine != 0 {
			const message = "the header appears here again, as when files are joined; remove the line"
			return row, &Fault{Kind: Header, Line: row.Line, Message: message}
		}
	}
}

// SkipRegular passes over the next rows that have no quote and the header's width, several times faster than Next.
// It is for a caller that wants no cells, and no faults of the kinds Header and Encoding.
func (t *Table) SkipRegular() {
	s := &t.rows
	if !t.started || t.given != nil || s.separator == ' ' {
		return
	}
	for separator := []byte{s.separator}; ; {
		end := bytes.IndexByte(s.buffer[s.pos:], s.newline)
		line := s.buffer[s.pos : s.pos+end+1]
		if end < 0 || bytes.IndexByte(line, '"') >= 0 || bytes.Count(line, separator) != len(t.Columns)-1 {
			return
		}
		s.pos, s.line, s.width = s.pos+len(line), s.line+1, len(t.Columns)
	}
}

// isComment is true of a # line in a file of NumPy's, and of one above the rows that cannot be a row.
func (t *Table) isComment(row Row) bool {
	if row.Text[0] != '#' {
		return false
	}
	aboveRows := !t.started && t.HeaderLine == 0
	return t.commented || aboveRows && len(row.Cells) != len(t.Columns)
}

func (t *Table) isHeader(row Row) bool {
	same := sameNames(row.Cells, t.Columns)
	// A lone column may hold its own name, as a list of words does, and numbered columns their numbers.
	isWord := func(name string) bool { return name != "" && !looksNumeric(name) }
	return same && (len(t.Columns) > 1 || t.HeaderLine == 0) && slices.ContainsFunc(t.Columns, isWord)
}

func sameNames(cells [][]byte, names []string) bool {
	return slices.EqualFunc(cells, names, func(cell []byte, name string) bool {
		return string(bytes.TrimPrefix(cell, []byte("\ufeff"))) == name
	})
}

// isBlank is true for a row of empty cells, but not for "", a lone column's way to write an empty value.
func (t *Table) isBlank(row Row) bool {
	for _, cell := range row.Cells {
		if !isBlank(cell) {
			return false
		}
	}
	return len(t.Columns) != 1 || bytes.IndexByte(row.Text, '"') < 0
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
	if len(row.Cells) == len(t.Columns)+1 && row.Line == t.HeaderLine+1 {
		advice += "; if the first cell is a row's name, name all columns with `header`"
	}
	cells := "cells"
	if len(row.Cells) == 1 {
		cells = "cell"
	}
	message := fmt.Sprintf("the row has %d %s, but %s %d; %s", len(row.Cells), cells, source, len(t.Columns), advice)
	return &Fault{Kind: Ragged, Line: row.Line, Message: message}
}
