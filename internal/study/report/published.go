package report

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"slices"
	"strconv"
	"unicode/utf8"

	"pubcheck/internal/data/record"
)

const maxReportBytes = 32 << 20

// node is a value of a published report, with its place. A nil node is a value that is not there.
type node struct {
	kind         record.Kind
	key          string // in its object, or its index in its array
	line, column int
	scalar       any // a float64, a string or a bool
	children     []*node
}

func (n *node) get(key string) *node {
	if n != nil && n.kind == record.Object {
		for _, child := range n.children {
			if child.key == key {
				return child
			}
		}
	}
	return nil
}

func (n *node) is(kind record.Kind) bool { return n != nil && n.kind == kind }

func (n *node) value() any {
	if n == nil {
		return nil
	}
	return n.scalar
}

func (n *node) holdsNumbers() bool {
	return n.is(record.Number) || slices.ContainsFunc(n.children, (*node).holdsNumbers)
}

func readPublished(fsys fs.FS, path string) (root *node, err error) {
	err = withContent(fsys, path, func(content io.Reader) error {
		return record.Each(content, record.Options{Format: record.JSON}, func(rec *record.Record) error {
			if len(rec.Raw) > maxReportBytes {
				return fmt.Errorf("it is larger than the limit of %d MiB for a report", maxReportBytes>>20)
			}
			if err := rec.Err(); err != nil {
				return err
			}
			reader := treeReader{raw: rec.Raw, line: rec.Line, column: rec.Column}
			reader.Reset(rec.Raw)
			root = reader.read("")
			return nil
		})
	})
	if err == nil && root == nil {
		err = errors.New("it is empty")
	}
	return root, err
}

// treeReader reads well-formed JSON, and keeps count of lines and columns on the way.
type treeReader struct {
	record.Scanner
	raw                  []byte
	offset, line, column int
}

func (r *treeReader) read(key string) *node {
	n := &node{kind: r.Peek(), key: key}
	for ; r.offset < r.Offset(); r.offset++ {
		if r.raw[r.offset] == '\n' {
			r.line, r.column = r.line+1, 1
		} else if utf8.RuneStart(r.raw[r.offset]) {
			r.column++
		}
	}
	n.line, n.column = r.line, r.column
	switch n.kind {
	case record.Object:
		for r.Enter(record.Object); r.NextKey(); {
			n.children = append(n.children, r.read(string(r.Key())))
		}
	case record.Array:
		for r.Enter(record.Array); r.NextElement(); {
			n.children = append(n.children, r.read(strconv.Itoa(len(n.children))))
		}
	case record.String:
		n.scalar = string(r.Text())
	case record.Bool:
		n.scalar = string(r.Value()) == "true"
	case record.Number:
		raw := r.Value()
		n.scalar = record.Float(raw)
		if undefined(n.scalar) {
			n.scalar = string(raw) // Infinity is no figure's value
		}
		if string(raw) == "NaN" {
			n.kind, n.scalar = record.Null, nil // Python's way to write an undefined figure
		}
	default:
		r.Value()
	}
	return n
}
