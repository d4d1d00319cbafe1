package dataset

import (
	"bytes"
	"errors"
	"strconv"

	"pubcheck/internal/data/record"
	"pubcheck/internal/data/schema"
	"pubcheck/internal/data/source"
	"pubcheck/internal/output"
)

// runTable validates a table's rows as objects.
func (r *reading) runTable(table *record.Table, declared *source.Source) error {
	rows := &tableRows{table: table, reading: r, line: 1}
	seen := map[string]bool{}
	for i, name := range table.Columns {
		if seen[name] && name != "" {
			r.addOwn(&duplicateKey, output.Error, table.HeaderLine, name, "the header has the column "+record.Quote(name)+" twice")
		}
		if !seen[name] {
			column := column{index: i, name: name, key: append(record.AppendQuote(nil, name), ':')}
			if r.schema != nil {
				column.Column = r.schema.Column(name)
			}
			column.declare(declared.Type(name))
			rows.columns, seen[name] = append(rows.columns, column), true
		}
	}
	r.options, r.linesOnly, r.columns = record.Options{Format: record.JSONL}, true, table.Columns
	return r.run(rows)
}

type column struct {
	schema.Column
	index int
	name  string
	key   []byte // as JSON, with its colon
}

// declare lets the option types say how a cell is read. The schema still says whether it may be missing.
func (c *column) declare(declared source.Type) {
	kinds := map[source.Type]record.Kind{source.Text: record.String, source.Number: record.Number, source.Boolean: record.Bool}
	if kind, ok := kinds[declared]; ok {
		c.Kinds = c.Kinds&(1<<record.Null) | 1<<kind
	}
}

// tableRows is a table as JSON Lines, with each row on the line where it starts in the table.
type tableRows struct {
	table   *record.Table
	columns []column
	reading *reading // its tally is safe to use, since record.Map reads and emits on one goroutine
	line    int
	text    []byte
	unread  []byte // the end of text
	scanner record.Scanner
}

func (t *tableRows) Read(p []byte) (int, error) {
	for len(t.unread) == 0 {
		row, err := t.table.Next()
		if err == nil {
			t.text = t.appendRow(t.text[:0], row)
			t.unread = t.text
			break
		}
		var fault *record.Fault
		if errors.As(err, &fault) {
			err = t.reading.addFault(&t.reading.found, fault)
		}
		if err != nil {
			return 0, err
		}
	}
	n := copy(p, t.unread)
	t.unread = t.unread[n:]
	return n, nil
}

func (t *tableRows) appendRow(dst []byte, row record.Row) []byte {
	for ; t.line < row.Line; t.line++ {
		dst = append(dst, '\n')
	}
	dst = append(dst, '{')
	for i := range t.columns {
		c := &t.columns[i]
		withKey := append(dst, c.key...)
		withValue, err := t.appendCell(withKey, c.Column, row.Cells[c.index])
		if err != nil {
			t.reading.found.add(likeness{&malformed, output.Error, "number", c.name}, func() sighting {
				return sighting{line: row.Line, pointer: "/" + record.Escape(c.name), message: err.Error()}
			})
			// No value stands for the cell, so the schema could only add to the confusion.
			return dst[:bytes.IndexByte(dst, '{')]
		}
		if len(withValue) > len(withKey) {
			dst = append(withValue, ',')
		}
	}
	t.line++
	return append(bytes.TrimSuffix(dst, []byte(",")), "}\n"...)
}

// appendCell appends a cell as the value that the schema expects, if it can be read as one, and else
// as a string. It appends nothing for a value that is missing.
func (t *tableRows) appendCell(dst []byte, c schema.Column, cell []byte) ([]byte, error) {
	trimmed := bytes.TrimSpace(cell)
	isText := c.Kinds == 0 || c.Kinds.Has(record.String)
	if len(cell) == 0 || (!isText && record.Missing(trimmed)) {
		switch {
		case c.Kinds.Has(record.Null):
			return append(dst, "null"...), nil
		case !c.Required || (!isText && len(trimmed) == 0):
			return dst, nil
		}
	}
	if c.Kinds.Has(record.Number) {
		if number, err := t.table.Number(trimmed); number != nil || (err != nil && !isText) {
			return append(dst, number...), err
		}
	}
	if c.Kinds.Has(record.Bool) {
		if value, ok := record.Boolean(trimmed); ok {
			return strconv.AppendBool(dst, value), nil
		}
		if !isText && len(trimmed) == 1 && trimmed[0]|1 == '1' {
			return strconv.AppendBool(dst, trimmed[0] == '1'), nil
		}
	}
	kind := record.KindOf(trimmed)
	isNested := kind == record.Array || kind == record.Object
	if isNested && c.Kinds.Has(kind) && t.scanner.Valid(trimmed) {
		return append(dst, bytes.ReplaceAll(trimmed, []byte("\n"), []byte(" "))...), nil
	}
	return record.AppendQuote(dst, cell), nil
}
