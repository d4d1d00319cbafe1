package store

import (
	"bytes"
	"fmt"
	"slices"
	"sync"

	"pubcheck/internal/data/record"
)

// cellBatch is some rows of a table of text cells, with the values of the kept columns, one column after another.
type cellBatch struct {
	rows   []record.Row
	values []Value
}

var cellBatches = sync.Pool{New: func() any { return new(cellBatch) }}

func (l *loader) readCells(table *record.Table) error {
	fields, err := l.headerFields(table.Columns)
	if err != nil {
		return &record.Fault{Line: table.HeaderLine, Message: err.Error()}
	}
	var kept []int
	for i, f := range fields {
		if f.Kept {
			kept = append(kept, i)
		}
	}
	if len(kept) == 0 && table.MayLackHeader {
		return &record.Fault{Line: table.HeaderLine, Message: record.NoHeader}
	}
	const probe = "1.234"
	reading, _ := table.AppendNumber(nil, []byte(probe))
	reader := cellReader{table, string(reading) == probe}
	return record.MapRows(table, func(rows []record.Row) (*cellBatch, error) {
		b := cellBatches.Get().(*cellBatch)
		b.rows, b.values = rows, slices.Grow(b.values[:0], len(kept)*len(rows))[:len(kept)*len(rows)]
		for r := range rows {
			for k, i := range kept {
				b.values[k*len(rows)+r] = reader.read(rows[r].Cells[i])
			}
		}
		return b, nil
	}, func(b *cellBatch) error {
		defer cellBatches.Put(b)
		for k, i := range kept {
			if err := l.putCells(fields[i], table, b.rows, b.values[k*len(b.rows):]); err != nil {
				return err
			}
		}
		l.labelled.look(l.table.Rows, len(b.rows), func(r int) bool {
			lostLabel := r > 0 && r == len(b.rows)-1 && lacksLabel(b.rows[r], b.rows[r-1])
			return lostLabel || slices.ContainsFunc(b.rows[r].Cells, isTotalLabel)
		})
		return l.endRows(len(b.rows))
	})
}

// lacksLabel reports whether a row has no text at all, where the one above it has some, or a first cell.
func lacksLabel(row, above record.Row) bool {
	isWord := func(cell []byte) bool {
		_, spelling := Read(borrowed(cell))
		return spelling == Word
	}
	lacksFirst := len(row.Cells[0]) == 0 && len(above.Cells[0]) > 0
	return !slices.ContainsFunc(row.Cells, isWord) && (lacksFirst || slices.ContainsFunc(above.Cells, isWord))
}

func (l *loader) putCells(f *field, table *record.Table, rows []record.Row, values []Value) error {
	for r := range rows {
		if r%PrefetchRows == 0 && f.texts.isLarge() {
			for _, value := range values[r:min(r+PrefetchRows, len(rows))] {
				l.searches.add(&f.texts, value)
			}
			l.searches.prefetch()
		}
		value := values[r]
		if value.Text == "" {
			continue
		}
		if value.Kind == Null && value.notes&regional != 0 && f.ambiguous == nil {
			_, err := table.AppendNumber(nil, bytesOf(value.Text))
			f.ambiguous = fmt.Errorf("%s:%d: in column %s, %w", l.current.Path, rows[r].Line, record.Quote(f.Name), err)
		}
		if err := f.put(l.table.Rows+r, value); err != nil {
			return &record.Fault{Line: rows[r].Line, Message: err.Error()}
		}
	}
	return nil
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
		fields[i] = f
	}
	return fields, nil
}

type cellReader struct {
	table        *record.Table
	decimalPoint bool
}

func (c cellReader) read(cell []byte) Value {
	text := borrowed(cell)
	value, spelling := readShort(text)
	if spelling == Integer || spelling == Decimal && c.decimalPoint {
		value.Text = text
		return value
	}
	value = Value{Text: text}
	if isPlainWord(text) {
		value.Kind, value.notes = Text, keepsText
		return value
	}
	number, err := c.table.AppendNumber(nil, cell)
	_, isInfinity := record.Infinity(cell)
	switch {
	case err != nil: // it may mean two numbers
		value.notes = regional
	case number != nil:
		value = numberValue(borrowed(number), text)
		if !bytes.Equal(number, bytes.TrimSpace(cell)) {
			value.notes |= regional
		}
		if value.isInfinite() { // rather an id
			value.notes |= keepsText
		}
	case isInfinity:
		value = numberValue(text, text)
	case !isStoredAsNull(cell):
		value.Kind, value.notes = Text, keepsText
	}
	return value
}

// isPlainWord is a quick test for most texts: they start with a letter that neither NA, null nor inf does.
func isPlainWord(text string) bool {
	if text == "" {
		return false
	}
	first := text[0] | 0x20
	return 'a' <= first && first <= 'z' && first != 'n' && first != 'i'
}

// isStoredAsNull knows what programs write for a missing number. The other words for "missing" are as often an
// answer, as None and N/A are, so their cells stay to be compared with and count as NULL only in calculations.
func isStoredAsNull(cell []byte) bool {
	switch string(bytes.TrimSpace(cell)) {
	case "", "NA", "NaN", "nan", "null":
		return true
	}
	return false
}
