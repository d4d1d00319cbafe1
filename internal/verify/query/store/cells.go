package store

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"pubcheck/internal/data/record"
)

// cells is what is known of a column of CSV, TSV or txt files. It is taken for numbers until a cell is none.
type cells struct {
	text      bool
	started   bool  // a cell was stored as a number, or as a missing one
	misread   bool  // that was wrong, so the files must be read again
	ambiguous error // about the first number that can be read in two ways
}

func (l *loader) readCells(content io.Reader, format record.Format, header []string) error {
	reader, err := record.NewTable(content, format, header)
	if err != nil {
		return err
	}
	fields, err := l.headerFields(reader.Columns)
	if err != nil {
		return &record.Fault{Line: reader.HeaderLine, Message: err.Error()}
	}
	for {
		row, err := reader.Next()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		for i, f := range fields {
			if f.Kept && len(row.Cells[i]) > 0 {
				f.Set(l.table.Rows, l.cellValue(f, reader, row.Cells[i], row.Line))
			}
		}
		if err := l.endRow(); err != nil {
			return err
		}
	}
}

func (l *loader) headerFields(names []string) ([]*field, error) {
	fields := make([]*field, len(names))
	seen := map[string]bool{}
	for i, name := range names {
		if name == "" { // as over the index that pandas and R write
			name = fmt.Sprintf("column%d", i+1)
		}
		if seen[name] {
			return nil, fmt.Errorf("two columns are named %s; rename one", record.Quote(name))
		}
		seen[name] = true
		f, err := l.field(name, named(name))
		if err != nil {
			return nil, err
		}
		f.cells.text = f.cells.text || l.textColumns[name]
		fields[i] = f
	}
	return fields, nil
}

func (l *loader) cellValue(f *field, reader *record.Table, cell []byte, line int) Value {
	if c := &f.cells; !c.text {
		number, err := reader.Number(cell)
		if err != nil && c.ambiguous == nil {
			c.ambiguous = fmt.Errorf("%s:%d: in column %s, %w", l.path, line, record.Quote(f.Name), err)
		}
		switch {
		case number != nil:
			c.started = true
			return numberValue(number)
		case err != nil || record.Missing(cell) || isInfinity(cell):
			c.started = true
			return Value{}
		}
		*c = cells{text: true, misread: c.started}
	}
	return Value{Kind: Text, Text: cell}
}

// isInfinity knows the spellings of Python, pandas and R.
func isInfinity(cell []byte) bool {
	return slices.Contains([]string{"Infinity", "inf", "Inf"}, string(bytes.TrimPrefix(bytes.TrimSpace(cell), []byte("-"))))
}

// reviewCells notes which columns hold text, and reports whether the files must be read again for one of them.
func (l *loader) reviewCells() (again bool, err error) {
	for _, column := range l.table.Columns {
		f := l.fields[strings.ToLower(column.Name)]
		l.textColumns[f.Name] = f.cells.text
		again, err = again || f.cells.misread, cmp.Or(err, f.cells.ambiguous)
	}
	return again, err
}
