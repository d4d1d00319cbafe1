package unwrap

import (
	"bytes"
	"errors"
	"io"
	"strings"

	"github.com/parquet-go/parquet-go/deprecated"
	layout "github.com/parquet-go/parquet-go/format"
)

// table puts rows together from columns. A value's definition level says how many of the optional
// and repeated fields above it are present, and its repetition level at which of them it repeats.
type table struct {
	file    *parquetFile
	root    *node
	columns []*column
	out     []byte
	sink    io.Writer
	err     error
}

// node is a field of the schema.
type node struct {
	name                   string
	key                    []byte // the name as JSON, with its colon
	optional, repeated     bool
	definition, repetition int
	children               []*node
	columns                []*column // all that lie below it
	shape                  shape
}

type shape int

const (
	object  shape = iota
	wrapper       // stands for its only child, as the groups around a list's element do
	pairs         // the repeated keys and values of a map
)

func newTable(file *parquetFile, notes *spool) *table {
	t := &table{file: file}
	t.root, _ = t.node(file.Metadata().Schema, nil, notes)
	return t
}

// node builds the first field of a flattened schema, and returns what follows that field.
func (t *table) node(schema []layout.SchemaElement, parent *node, notes *spool) (*node, []layout.SchemaElement) {
	element, rest := &schema[0], schema[1:]
	n := &node{name: element.Name, key: append(appendString(nil, []byte(element.Name)), ':')}
	if parent != nil {
		n.optional, n.repeated = element.RepetitionType.V == layout.Optional, element.RepetitionType.V == layout.Repeated
		n.definition, n.repetition = parent.definition, parent.repetition
	}
	if n.optional || n.repeated {
		n.definition++
	}
	if n.repeated {
		n.repetition++
	}
	first := len(t.columns)
	if parent != nil && element.NumChildren.V == 0 && element.Type.Valid {
		t.columns = append(t.columns, &column{index: first, definition: n.definition, repeated: n.repetition > 0, notes: notes})
	}
	for range element.NumChildren.V {
		var child *node
		child, rest = t.node(rest, n, notes)
		n.children = append(n.children, child)
	}
	n.columns = t.columns[first:]
	if len(n.children) == 1 && n.children[0].repeated && parent != nil {
		n.annotate(element, schema[1].Name)
	}
	return n, rest
}

// annotate makes a list or a map of a group with one repeated field.
func (n *node) annotate(element *layout.SchemaElement, childName string) {
	_, isList := element.LogicalType.Value.(*layout.ListType)
	_, isMap := element.LogicalType.Value.(*layout.MapType)
	old := element.ConvertedType
	child := n.children[0]
	switch {
	case isList || old.Valid && old.V == deprecated.List:
		n.shape = wrapper
		// Old writers have no group between the list and its element, and show it by these names.
		if len(child.children) == 1 && childName != "array" && !strings.HasSuffix(childName, "_tuple") {
			child.shape = wrapper
		}
	case (isMap || old.Valid && (old.V == deprecated.Map || old.V == deprecated.MapKeyValue)) && len(child.children) == 2:
		n.shape = wrapper
		if len(child.children[0].children) == 0 {
			child.shape = pairs
		}
	}
}

func (t *table) write(sink io.Writer) (err error) {
	defer contain(&err)
	t.sink = sink
	for group := range t.file.RowGroups() {
		t.group(group)
	}
	t.out = t.out[:bytes.LastIndexByte(t.out, '\n')+1]
	if _, err := sink.Write(t.out); t.err == nil {
		return err
	}
	return t.err
}

func (t *table) group(group int) {
	for _, column := range t.columns {
		column.open(t.file, group, &t.err)
		defer column.close()
	}
	for left := t.file.RowGroups()[group].NumRows(); left > 0 && t.err == nil; left-- {
		t.value(t.root)
		if t.err == nil {
			t.out = append(t.out, '\n')
		}
	}
	t.checkEnd(t.columns)
}

func (t *table) checkEnd(columns []*column) {
	for _, column := range columns {
		if t.err == nil && column.more() {
			t.err = errors.New("a column has more values than the table has rows")
		}
	}
}

func (t *table) field(n *node) {
	open, end := byte('['), byte(']')
	if n.shape == pairs {
		open, end = '{', '}'
	}
	switch {
	case len(n.columns) == 0:
		t.out = append(t.out, "{}"...)
	case n.children == nil && !n.repeated:
		t.out = n.columns[0].appendNext(t.out)
	case n.columns[0].peek().DefinitionLevel() < n.definition:
		for _, column := range n.columns {
			column.take()
		}
		if n.repeated {
			t.out = append(t.out, open, end)
		} else {
			t.out = append(t.out, "null"...)
		}
	case n.repeated:
		t.out = append(t.out, open)
		for t.value(n); t.err == nil && n.columns[0].more() && n.columns[0].peek().RepetitionLevel() == n.repetition; t.value(n) {
			t.out = append(t.out, ',')
		}
		t.out = append(t.out, end)
	default:
		t.value(n)
	}
}

func (t *table) value(n *node) {
	switch {
	case t.err != nil:
	case t.sink != nil && len(t.out) >= 2*bufferSize:
		_, t.err = t.sink.Write(t.out)
		t.out = t.out[:0]
	case len(t.out) > largestParquetPages:
		t.err = errParquetPages
	}
	switch {
	case n.children == nil && n != t.root:
		t.out = n.columns[0].appendNext(t.out)
	case n.shape == wrapper:
		t.field(n.children[0])
	case n.shape == pairs:
		key := n.columns[0].appendNext(nil)
		if key[0] != '"' {
			key = appendString(nil, key)
		}
		t.out = append(append(t.out, key...), ':')
		t.field(n.children[1])
	default:
		t.out = append(t.out, '{')
		for i, child := range n.children {
			if i > 0 {
				t.out = append(t.out, ',')
			}
			t.out = append(t.out, child.key...)
			t.field(child)
		}
		t.out = append(t.out, '}')
	}
}

// walkBinaries visits the values that the rows show only as a hash: images, pickles, compressed text.
func (t *table) walkBinaries(w *walker, at Part, in *input) (err error) {
	defer contain(&err)
	at = at.beside(Extra, "binary Parquet value")
	for _, c := range t.columns {
		for group := range t.file.RowGroups() {
			if !c.hasBinaries || err != nil {
				break
			}
			c.notes = nil
			for c.open(t.file, group, &err); c.more() && !w.exhausted(); {
				if value := c.take(); !value.IsNull() && isBinary(value.ByteArray()) && hidesText(value.ByteArray()) {
					w.layer(at, in.inner(bytes.NewReader(value.ByteArray())))
				}
			}
			c.close()
		}
	}
	return err
}
