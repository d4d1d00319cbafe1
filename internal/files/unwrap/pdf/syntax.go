package pdf

import (
	"io"
	"slices"
	"sync"
)

// A value is a float64, a string, or one of these.
type (
	name       string
	keyword    string // an operator, a delimiter, or anything else
	reference  int
	array      []any
	dictionary []any // names and values in turn
)

func (d dictionary) get(key name) any {
	for i := 0; i+1 < len(d); i += 2 {
		if found, ok := d[i].(name); ok && found == key {
			return d[i+1]
		}
	}
	return nil
}

func as[T any](value any) T {
	typed, _ := value.(T)
	return typed
}

const (
	deepestNesting = 100
	mostItems      = 1 << 19 // in one value
)

// parser builds values from tokens. The caller releases it.
type parser struct {
	lexer
	items int
	open  []any          // the items of the arrays and dictionaries that are being read
	names map[string]any // each is allocated once
}

var parsers = sync.Pool{New: func() any { return &parser{names: map[string]any{}} }}

func newParser(r io.Reader) *parser {
	p := parsers.Get().(*parser)
	p.source, p.pos, p.end, p.passed, p.readErr, p.err, p.onEscaped = r, 0, 0, 0, nil, nil, nil
	return p
}

func (p *parser) release() { parsers.Put(p) }

// value returns nil at the end.
func (p *parser) value() any { return p.valueFrom(p.next()) }

// valueFrom reads the value that starts with the last token.
func (p *parser) valueFrom(first token) any {
	p.items = 0
	return p.nested(first, 0)
}

func (p *parser) nested(first token, depth int) any {
	p.items++
	if depth > deepestNesting || p.items > mostItems {
		p.stop(ErrTooComplex)
	}
	switch first {
	case endToken:
		return nil
	case numberToken:
		return p.number
	case stringToken:
		return string(p.text)
	case nameToken:
		return p.name()
	case arrayStart:
		return array(p.list(arrayEnd, depth))
	case dictionaryStart:
		return dictionary(p.list(dictionaryEnd, depth))
	}
	return keyword(p.text)
}

func (p *parser) name() any {
	const mostKept, longestKept = 1024, 32
	known := p.names[string(p.text)]
	if known == nil {
		known = name(p.text)
		if len(p.names) < mostKept && len(p.text) <= longestKept {
			p.names[string(p.text)] = known
		}
	}
	return known
}

func (p *parser) is(t token, word string) bool { return t == keywordToken && string(p.text) == word }

func (p *parser) list(end token, depth int) []any {
	start := len(p.open)
	for t := p.next(); t != end && t != endToken && !p.is(t, "endobj"); t = p.next() {
		if id := len(p.open) - 2; id >= start && p.is(t, "R") {
			p.open = append(p.open[:id], reference(as[float64](p.open[id])))
			continue
		}
		item := p.nested(t, depth+1)
		p.open = append(p.open, item)
	}
	items := slices.Clone(p.open[start:])
	clear(p.open[start:])
	p.open = p.open[:start]
	return items
}
