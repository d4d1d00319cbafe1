package unwrap

import (
	"io"
	"math"
	"slices"

	"github.com/parquet-go/parquet-go"
)

// Parquet is a table that is read by column, which spares a query the columns that it does not name.
type Parquet struct {
	Rows    int64
	Columns []ParquetColumn

	file *parquetFile
}

// ParquetColumn is a field that is no struct: a single value, or a list of anything.
type ParquetColumn struct {
	Path []string // the structs that it lies in, then its own name
}

// Value is what a column holds in one row.
type Value struct {
	Kind  ValueKind
	Int   int64 // also 1 or 0 for a Bool
	Float float64
	Text  []byte
}

// ValueKind says which field of a Value counts.
type ValueKind uint8

// The kinds of Value. NaN is Null, as in data frames.
const (
	Null ValueKind = iota
	Bool
	Int
	Float
	Text   // also a date, a time, or the hash of binary data
	Number // digits in Text: a decimal, or an integer past 63 bits
	JSON   // a list, in Text
)

// ParquetOf reports whether content that Open gave was Parquet. It also returns the table, unless that has a
// map, whose keys only the rows show. The table is valid until the content is closed.
func ParquetOf(content io.Reader) (columns *Parquet, isParquet bool) {
	opened, ok := content.(*layers)
	if !ok || opened.parquet == nil {
		return nil, false
	}
	file := opened.parquet
	p := &Parquet{file: file}
	for _, group := range file.RowGroups() {
		p.Rows += group.NumRows()
	}
	for _, field := range flatten(newTable(file, nil).root, nil) {
		if field.shape == wrapper && field.children[0].shape == pairs {
			return nil, true
		}
		p.Columns = append(p.Columns, ParquetColumn{field.path})
	}
	return p, true
}

type flatField struct {
	*node
	path []string
}

// flatten lists the fields below a struct that are no structs themselves.
func flatten(parent *node, path []string) (fields []flatField) {
	for _, n := range parent.children {
		below := append(slices.Clip(path), n.name)
		if n.children != nil && n.shape == object && !n.repeated {
			fields = append(fields, flatten(n, below)...)
		} else if len(n.columns) > 0 {
			fields = append(fields, flatField{n, below})
		}
	}
	return fields
}

// Read gives the values of a column in runs, one value for each row. A run is valid during its visit.
// Several columns may be read at once.
func (p *Parquet) Read(column int, visit func([]Value) error) error {
	t := newTable(p.file, nil)
	field := flatten(t.root, nil)[column].node
	r := &runReader{table: t, field: field}
	for group := range p.file.RowGroups() {
		if err := r.group(group, visit); err != nil {
			return err
		}
	}
	return nil
}

// runReader reads one field of a table.
type runReader struct {
	*table
	field  *node
	values []Value
}

func (r *runReader) group(group int, visit func([]Value) error) error {
	const runLength = 1024
	for _, c := range r.field.columns {
		defer c.close()
	}
	err := r.guarded(func() {
		for _, c := range r.field.columns {
			c.open(r.file, group, &r.err)
		}
	})
	for left := r.file.RowGroups()[group].NumRows(); left > 0 && err == nil; left -= int64(len(r.values)) {
		err = r.guarded(func() { r.fill(int(min(left, runLength))) })
		if err == nil {
			err = visit(r.values)
		}
	}
	if err != nil {
		return err
	}
	return r.guarded(func() { r.checkEnd(r.field.columns) })
}

// guarded runs a step of the reading, and words its failure.
func (r *runReader) guarded(step func()) (err error) {
	defer func() { err = explain("Parquet", err) }()
	defer contain(&err)
	step()
	return r.err
}

func (r *runReader) fill(count int) {
	r.values, r.out = r.values[:0], r.out[:0]
	c, single := r.field.columns[0], r.field.children == nil && !r.field.repeated
	for len(r.values) < count && len(r.out) < bufferSize && r.err == nil {
		start := len(r.out)
		switch {
		case single:
			r.takeDecoded(c, count-len(r.values))
		case r.field.repeated && c.peek().DefinitionLevel() < r.field.definition-1: // the struct above is null
			r.table.field(r.field)
			r.values = append(r.values, Value{})
		default:
			r.table.field(r.field)
			r.values = append(r.values, valueOfJSON(r.out[start:]))
		}
	}
	if r.err == nil {
		r.err = r.file.budget.spend(len(r.out) + len(r.values))
	}
}

// takeDecoded converts up to so many of the values that a column has at hand.
func (r *runReader) takeDecoded(c *column, most int) {
	c.peek() // which decodes more, or notes that there are none
	first, taken := len(r.values), 0
	r.values = slices.Grow(r.values, most)
	values := r.values[first : first+min(most, len(c.values))]
	for ; taken < len(values) && len(r.out) < bufferSize; taken++ {
		v, value := &c.values[taken], &values[taken]
		switch kind := v.Kind(); {
		case c.plain && (kind == parquet.Int64 || kind == parquet.Int32):
			value.Kind, value.Int = Int, integer(*v)
		case c.plain && kind == parquet.Double && !math.IsNaN(v.Double()):
			value.Kind, value.Float = Float, v.Double()
		default:
			*value, r.out = c.value(r.out, *v)
		}
	}
	r.values, c.values = r.values[:first+taken], c.values[taken:]
}

// value converts a value, with any text appended to out.
func (c *column) value(out []byte, v parquet.Value) (Value, []byte) {
	start := len(out)
	switch {
	case v.IsNull():
		return Value{}, out
	case c.plain && v.Kind() == parquet.ByteArray && !isBinary(v.ByteArray()):
		out = append(out, v.ByteArray()...)
		return Value{Kind: Text, Text: out[start:]}, out
	}
	out = c.convert(out, v)
	value := valueOfJSON(out[start:])
	if value.Kind == Number && !c.decimal {
		value = numberValue(value.Text)
	}
	return value, out
}
