package store

import (
	"bytes"
	"fmt"
	"io"
	"slices"

	"pubcheck/internal/data/record"
)

// readJSON flattens batches of records on all cores, and stores them in the file's order.
func (l *loader) readJSON(content io.Reader, options record.Options) error {
	names, err := record.AtNames(options.At)
	if err != nil {
		return err
	}
	keys := make([]*field, len(names))
	for i, name := range names {
		if keys[i], err = l.field(name, fmt.Sprintf("{%s}, part %d of at,", name, i+1)); err != nil {
			return err
		}
	}
	return record.Map(content, options, l.flatten, func(f *flattener) error {
		err := l.store(f, keys)
		select {
		case l.idle <- f:
		default:
		}
		return err
	})
}

func (l *loader) flatten(batch *record.Batch) (*flattener, error) {
	var f *flattener
	select {
	case f = <-l.idle:
	default:
		f = &flattener{wanted: l.table.wanted}
	}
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
	start := 0
	for i, end := range f.ends {
		if i%warmRecords == 0 {
			l.warm(f.entries[start:f.ends[min(i+warmRecords, len(f.ends))-1]])
		}
		for k, key := range keys {
			value := TextValue(f.records[i].Keys[k])
			if f.records[i].Indexed>>k&1 == 1 {
				value = numberValue(value.Text)
			}
			key.Set(l.table.Rows, value)
		}
		for e := range f.entries[start:end] {
			entry := &f.entries[start+e]
			if entry.node.field == nil {
				var err error
				if entry.node.field, err = l.field(entry.node.name, entry.node.origin()); err != nil {
					return &record.Fault{Line: f.records[i].Line, Message: err.Error()}
				}
			}
			entry.node.field.Set(l.table.Rows, entry.value)
		}
		start = end
		if err := l.endRow(); err != nil {
			return err
		}
	}
	return nil
}

const warmRecords = 32

func (l *loader) warm(entries []entry) {
	hashes := make([]uint32, 0, WarmRows)
	for i := range entries {
		if value := &entries[i].value; value.Kind == Text && len(hashes) < WarmRows {
			hashes = append(hashes, l.table.texts.hash(value.Text))
		}
	}
	l.table.texts.warm(hashes)
}

// flattener turns one batch at a time into the values of wanted columns, and the names of the others.
type flattener struct {
	wanted  func(name string) bool
	root    node
	size    int // of the nodes, in bytes
	scanner record.Scanner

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
	if n.name = n.key; parent.parent != nil {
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
	} else if f.scanner.Value(); n.announced {
		return
	}
	n.announced = true
	f.entries = append(f.entries, entry{n, value})
}

func (f *flattener) value() Value {
	kind := f.scanner.Peek()
	if kind == record.String {
		return Value{Kind: Text, Text: f.scanner.Text()}
	}
	switch raw := f.scanner.Value(); {
	case len(raw) == 0 || kind == record.Null:
		return Value{}
	case kind == record.Number:
		return numberValue(raw)
	case kind == record.Array:
		start := len(f.arrays)
		f.arrays = appendCompact(f.arrays, raw)
		return Value{Kind: Text, Text: f.arrays[start:]}
	case raw[0] == 't':
		return Value{Kind: Int, Int: 1}
	}
	return Value{Kind: Int}
}

// appendCompact appends well-formed JSON without its white space, and with null for NaN and Infinity.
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
			dst, i = append(bytes.TrimSuffix(dst, []byte("-")), "null"...), i+len("nfinity")
		default:
			dst = append(dst, c)
		}
	}
	return dst
}
