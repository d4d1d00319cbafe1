package edit

import (
	"bytes"
	"errors"
	"slices"
	"strings"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/compress"
	"github.com/parquet-go/parquet-go/encoding"
	"github.com/parquet-go/parquet-go/format"

	"pubcheck/internal/data/record"
)

// step leads from a value of a row, as JSON, towards a column.
type step struct {
	kind stepKind
	key  string // * for all kinds but member
}

type stepKind int

const (
	member stepKind = iota
	eachElement
	eachKey
	eachValue
)

// leaf is a column of a Parquet file.
type leaf struct {
	column  *parquet.Column
	steps   []step
	removed bool
	index   int // in the new file
}

func (l *leaf) keys() []string {
	keys := make([]string, len(l.steps))
	for i, step := range l.steps {
		keys[i] = step.key
	}
	return keys
}

func (l *leaf) pointer() string { return "/" + strings.Join(l.keys(), "/") }

// field is a field of the schema with some of its children, stored in the way that every reader knows.
type field struct {
	parquet.Field
	children []parquet.Field
}

func (f field) Fields() []parquet.Field     { return f.children }
func (f field) Compression() compress.Codec { return nil }

func (f field) Encoding() encoding.Encoding {
	if f.Leaf() {
		return &parquet.Plain
	}
	return nil
}

// keepColumns lists the leaves, and returns the schema of those that stay, and whether all do.
func (p *parquetCopy) keepColumns(file *parquet.File) (root parquet.Field, complete bool) {
	root = p.keepField(file.Root(), nil, false)
	kept := 0
	for _, leaf := range p.leaves {
		if !leaf.removed {
			leaf.index = kept
			kept++
		}
	}
	return root, kept == len(p.leaves)
}

// keepField returns nil for a field that loses all of its columns. A map stays or goes as a whole.
func (p *parquetCopy) keepField(column *parquet.Column, steps []step, inMap bool) parquet.Field {
	if column.Leaf() {
		l := &leaf{column: column, steps: steps}
		keys := l.keys()
		if inMap {
			keys = keys[:slices.IndexFunc(steps, func(s step) bool { return s.kind >= eachKey })]
		}
		l.removed = p.editor.Removes(keys)
		p.leaves = append(p.leaves, l)
		if l.removed {
			return nil
		}
		return field{Field: column}
	}
	return p.keepChildren(column, func(_ int, child *parquet.Column) parquet.Field {
		then := func(kind stepKind, key string) []step { return append(slices.Clip(steps), step{kind, key}) }
		wraps := len(column.Columns()) == 1 && child.Repeated()
		switch {
		case wraps && annotated[*format.MapType](column) && len(child.Columns()) == 2:
			return p.keepChildren(child, func(i int, half *parquet.Column) parquet.Field {
				return p.keepField(half, then(eachKey+stepKind(i), "*"), true)
			})
		case wraps && annotated[*format.ListType](column) && wrapsElement(child):
			return p.keepChildren(child, func(_ int, element *parquet.Column) parquet.Field {
				return p.keepField(element, then(eachElement, "*"), inMap)
			})
		case wraps && annotated[*format.ListType](column):
			return p.keepField(child, then(eachElement, "*"), inMap)
		case child.Repeated():
			return p.keepField(child, append(then(member, child.Name()), step{eachElement, "*"}), inMap)
		}
		return p.keepField(child, then(member, child.Name()), inMap)
	})
}

func (p *parquetCopy) keepChildren(group *parquet.Column, keep func(int, *parquet.Column) parquet.Field) parquet.Field {
	var children []parquet.Field
	for i, child := range group.Columns() {
		if kept := keep(i, child); kept != nil {
			children = append(children, kept)
		}
	}
	if children == nil {
		return nil
	}
	return field{group, children}
}

func annotated[T format.LogicalTypeValue](column *parquet.Column) bool {
	logical := column.Type().LogicalType()
	if logical == nil {
		return false
	}
	_, is := logical.Value.(T)
	return is
}

// wrapsElement is false in the lists of old writers, which have no group between a list and its element.
func wrapsElement(repeated *parquet.Column) bool {
	return len(repeated.Columns()) == 1 && repeated.Name() != "array" && !strings.HasSuffix(repeated.Name(), "_tuple")
}

// value is JSON whose children are found once, however many columns lie below it.
type value struct {
	raw      []byte
	keys     [][]byte
	children []*value
}

func newValue(raw []byte) *value { return &value{raw: raw} }

func (v *value) list() []*value {
	if v.children == nil {
		for key, child := range record.Members(v.raw) {
			v.keys, v.children = append(v.keys, key), append(v.children, newValue(child))
		}
		for _, child := range record.Elements(v.raw) {
			v.children = append(v.children, newValue(child))
		}
	}
	return v.children
}

// member returns an empty value if there is none.
func (v *value) member(key string) *value {
	for i, child := range v.list() {
		if i < len(v.keys) && string(v.keys[i]) == key {
			return child
		}
	}
	return newValue(nil)
}

var (
	errSomeRemoved = errors.New("only some entries of a Parquet list or map would go; name all of them in the rule")
	errOutOfStep   = errors.New("this kind of Parquet column cannot be changed; drop it")
	errNotText     = errors.New("only a Parquet column of text can be changed; drop it")
)

// update brings the column's values in one row in line with the edited JSON. A column has a value
// for each place that its steps reach, and one for each null or empty list on the way.
func (l *leaf) update(values []parquet.Value, steps []step, before, after *value) (rest []parquet.Value, err error) {
	switch {
	case len(values) == 0 || before.raw == nil:
		return nil, errOutOfStep
	case len(steps) == 0:
		return values[1:], l.replace(&values[0], before.raw, after.raw)
	case len(before.list()) == 0:
		return values[1:], nil
	case steps[0].kind == member:
		return l.update(values, steps[1:], before.member(steps[0].key), after.member(steps[0].key))
	case len(after.list()) != 0 && len(after.list()) != len(before.list()):
		return nil, errSomeRemoved
	}
	for i, old := range before.list() {
		changed := newValue(nil)
		if len(after.list()) > 0 {
			changed = after.list()[i]
		}
		if steps[0].kind == eachKey {
			old, changed = before.key(i), after.key(i)
		}
		values, err = l.update(values, steps[1:], old, changed)
		if err != nil {
			return nil, err
		}
	}
	return values, nil
}

func (v *value) key(i int) *value {
	if i >= len(v.keys) {
		return newValue(nil)
	}
	return newValue(record.AppendQuote(nil, v.keys[i]))
}

func (l *leaf) replace(stored *parquet.Value, before, after []byte) error {
	if stored.IsNull() || bytes.Equal(before, after) {
		return nil
	}
	repetition, definition := stored.RepetitionLevel(), stored.DefinitionLevel()
	gone := record.KindOf(after) <= record.Null
	isText := stored.Kind() == parquet.ByteArray && bytes.Equal(stored.ByteArray(), record.Unquote(before))
	switch {
	case gone && l.column.Optional():
		*stored = parquet.NullValue().Level(repetition, definition-1, l.index)
	case isText:
		*stored = parquet.ByteArrayValue(cellText(after)).Level(repetition, definition, l.index)
	default:
		return errNotText
	}
	return nil
}
