package store

import (
	"bytes"
	"fmt"
	"io"
	"slices"

	"pubcheck/internal/data/record"
	"pubcheck/internal/data/source"
)

// readJSON flattens batches of records on all cores, and stores them in the file's order.
func (l *loader) readJSON(content io.Reader, options record.Options) error {
	names, err := record.AtNames(options.At)
	if err != nil {
		return err
	}
	keys := make([]*field, len(names))
	for i, name := range names {
		keys[i], err = l.field(name, fmt.Sprintf("{%s}, part %d of at,", name, i+1))
		if err != nil {
			return err
		}
		keys[i].isName = true
	}
	return record.Map(content, options, l.flatten, func(f *flattener) error {
		defer l.idle.Put(f)
		return l.store(f, keys)
	})
}

func (l *loader) flatten(batch *record.Batch) (*flattener, error) {
	f, reused := l.idle.Get().(*flattener)
	if !reused {
		f = &flattener{wanted: l.table.wanted}
	}
	f.keepsZeros = l.format == source.YAML
	f.records, f.entries, f.ends, f.arrays = batch.Records, f.entries[:0], f.ends[:0], f.arrays[:0]
	for i := range batch.Records {
		if err := f.add(&batch.Records[i]); err != nil {
			return nil, err
		}
		if i == 1 { // the first record also has the names; the others will be like the second
			f.ends = slices.Grow(f.ends, len(batch.Records))
			f.entries = slices.Grow(f.entries, min(len(batch.Records)*(f.ends[1]-f.ends[0]), 1<<16))
		}
	}
	return f, nil
}

func (l *loader) store(f *flattener, keys []*field) error {
	const prefetchRecords = 32
	start := 0
	for i, end := range f.ends {
		if i%prefetchRecords == 0 {
			l.prefetchEntries(f.entries[start:f.ends[min(i+prefetchRecords, len(f.ends))-1]])
		}
		if err := l.storeRecord(l.table.Rows+i, &f.records[i], keys, f.entries[start:end]); err != nil {
			return &record.Fault{Line: f.records[i].Line, Message: err.Error()}
		}
		start = end
	}
	l.labelled.look(l.table.Rows, len(f.ends), func(i int) bool { return hasTotalLabel(&f.records[i]) })
	return l.endRows(len(f.ends))
}

func (l *loader) prefetchEntries(entries []entry) {
	for _, e := range entries {
		if e.node.field != nil {
			l.searches.add(&e.node.field.texts, e.value)
		}
	}
	l.searches.prefetch()
}

func (l *loader) storeRecord(row int, rec *record.Record, keys []*field, entries []entry) (err error) {
	for k, key := range keys {
		value := TextValue(rec.Keys[k])
		if rec.Indexed>>k&1 == 1 {
			value = numberValue(value.Text, value.Text)
		}
		if err := key.put(row, value); err != nil {
			return err
		}
	}
	for e := range entries {
		n := entries[e].node
		if n.field == nil {
			n.field, err = l.field(n.name, n.origin())
			if err != nil {
				return err
			}
		}
		if err := n.field.put(row, entries[e].value); err != nil {
			return err
		}
	}
	return nil
}

// hasTotalLabel looks at a record's keys and, roughly, at its strings.
func hasTotalLabel(rec *record.Record) bool {
	const longestRow = 8 << 10
	if slices.ContainsFunc(rec.Keys, func(key string) bool { return isTotalLabel(bytesOf(key)) }) {
		return true
	}
	pieces := bytes.Split(rec.Raw[:min(len(rec.Raw), longestRow)], []byte(`"`))
	for i := 1; i+1 < len(pieces); i++ {
		isValue := bytes.HasSuffix(bytes.TrimSpace(pieces[i-1]), []byte(":"))
		if isValue && isTotalLabel(record.Unquote(slices.Concat([]byte(`"`), pieces[i], []byte(`"`)))) {
			return true
		}
	}
	return false
}

// flattener turns one batch at a time into the values of wanted columns, and the names of the others.
type flattener struct {
	wanted     func(name string) bool
	keepsZeros bool // for YAML, in which people type versions such as 3.10
	root       node
	size       int // of the nodes, in bytes
	scanner    record.Scanner

	records []record.Record
	entries []entry
	ends    []int  // for each record, where its entries end
	arrays  []byte // the text of the batch's arrays
}

type entry struct {
	node  *node
	value Value
}

// node is a place in the rows' objects.
type node struct {
	key, name string
	parent    *node
	children  map[string]*node
	// Rows tend to have their keys in one order, so the key that came next last time is tried before the map.
	first, next *node

	wanted, announced bool
	field             *field
}

func (n *node) origin() string {
	if n.parent.parent == nil {
		return named(n.key)
	}
	return named(n.key) + " in " + n.parent.origin()
}

// maxNodeBytes stops one huge record before the loader gets to count its fields.
const maxNodeBytes = 512 * maxFields

func (f *flattener) add(rec *record.Record) error {
	f.scanner.Reset(rec.Raw)
	if f.scanner.Peek() == record.Object {
		f.object(&f.root)
	} else {
		f.leaf(f.child(&f.root, []byte("value")))
	}
	if f.size > maxNodeBytes {
		return &record.Fault{Line: rec.Line, Message: errTooManyFields().Error()}
	}
	if !f.scanner.End() || !f.scanner.Strict() {
		if err := rec.Err(); err != nil {
			return err
		}
	}
	f.ends = append(f.ends, len(f.entries))
	return nil
}

func (f *flattener) object(parent *node) {
	expected := &parent.first
	for f.scanner.Enter(record.Object); f.size <= maxNodeBytes && f.scanner.NextKey(); {
		if key := f.scanner.Key(); *expected == nil || (*expected).key != string(key) {
			*expected = f.child(parent, key)
		}
		member := *expected
		expected = &member.next
		if f.scanner.Peek() == record.Object {
			f.object(member)
		} else {
			f.leaf(member)
		}
	}
}

func (f *flattener) child(parent *node, key []byte) *node {
	if known := parent.children[string(key)]; known != nil {
		return known
	}
	n := &node{key: string(key), parent: parent}
	n.name = n.key
	if parent.parent != nil {
		n.name = parent.name + "_" + n.key
	}
	n.wanted = f.wanted(n.name)
	if parent.children == nil {
		parent.children = map[string]*node{}
	}
	parent.children[n.key] = n
	f.size += 200 + len(n.name)
	return n
}

func (f *flattener) leaf(n *node) {
	var value Value
	if n.wanted {
		value = f.value()
	} else {
		f.scanner.Value()
	}
	if n.wanted || !n.announced {
		n.announced = true
		f.entries = append(f.entries, entry{n, value})
	}
}

func (f *flattener) value() Value {
	kind := f.scanner.Peek()
	if kind == record.String {
		return Borrow(f.scanner.Text())
	}
	raw := f.scanner.Value()
	switch {
	case len(raw) == 0 || kind == record.Null:
		return Value{}
	case kind == record.Number && f.keepsZeros:
		return numberValue(borrowed(raw), borrowed(raw))
	case kind == record.Number:
		return jsonNumber(raw)
	case kind == record.Array:
		start := len(f.arrays)
		f.arrays = appendCompact(f.arrays, raw)
		return Borrow(f.arrays[start:])
	case raw[0] == 't':
		return Value{Kind: Int, bits: 1, Text: "true"}
	}
	return Value{Kind: Int, Text: "false"}
}

// jsonNumber forgets zeros after the last decimal: JSON says that 3.10 is a number.
func jsonNumber(raw []byte) Value {
	value := numberValue(borrowed(raw), borrowed(raw))
	value.padding = 0
	return value
}

// appendCompact appends well-formed JSON without its white space, and with null for NaN.
func appendCompact(dst, raw []byte) []byte {
	for i := 0; i < len(raw); i++ {
		switch c := raw[i]; c {
		case ' ', '\t', '\r', '\n':
		case '"':
			start := i
			for i++; raw[i] != '"'; i++ {
				if raw[i] == '\\' {
					i++
				}
			}
			dst = append(dst, raw[start:i+1]...)
		case 'N':
			dst, i = append(dst, "null"...), i+len("aN")
		case 'I':
			dst, i = append(dst, "9e999"...), i+len("nfinity")
		default:
			dst = append(dst, c)
		}
	}
	return dst
}
