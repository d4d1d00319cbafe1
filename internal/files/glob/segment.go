package glob

import (
	"iter"
	"slices"
	"strings"
	"unicode/utf8"
)

// segment is the part of a pattern between two slashes.
type segment struct {
	spans  bool // it is **
	tokens []token
}

type token struct {
	kind tokenKind
	text string // a literal, the inside of a class, or the name of a {name}
}

type tokenKind int

const (
	literal tokenKind = iota
	anyCharacter
	class
	anyText
)

// literals yields the texts that every match of the segments contains.
func literals(segments []segment) iter.Seq[string] {
	return func(yield func(string) bool) {
		for _, s := range segments {
			for _, t := range s.tokens {
				if t.kind == literal && !yield(t.text) {
					return
				}
			}
		}
	}
}

func (s segment) namesHidden() bool {
	return len(s.tokens) > 0 && s.tokens[0].kind == literal && strings.HasPrefix(s.tokens[0].text, ".")
}

// match adds the segment's parts to the earlier ones. A name that appears twice, as in {run}/{run}.csv,
// must match one text.
func (s segment) match(name string, earlier []Part) ([]Part, bool) {
	m := matcher{tokens: s.tokens, name: name, triedFrom: make([]int, len(s.tokens)), earlier: earlier}
	for i := range m.triedFrom {
		m.triedFrom[i] = len(name) + 1
	}
	if !m.from(0, 0) {
		return nil, false
	}
	parts := slices.Clip(earlier)
	for _, part := range slices.Backward(m.found) {
		known, repeated := textOf(parts, part.Name)
		if !repeated {
			parts = append(parts, part)
		} else if known != part.Text {
			return nil, false
		}
	}
	return parts, true
}

func textOf(parts []Part, name string) (string, bool) {
	for _, part := range parts {
		if part.Name == name {
			return part.Text, true
		}
	}
	return "", false
}

type matcher struct {
	tokens []token
	name   string
	// triedFrom has, for each *, the least offset at which ending it has failed. No end is tried twice.
	triedFrom      []int
	earlier, found []Part
}

// from reports whether the tokens from an index on match the name from an offset on.
func (m *matcher) from(index, offset int) bool {
	for ; index < len(m.tokens); index++ {
		t, rest := m.tokens[index], m.name[offset:]
		if known, repeated := textOf(m.earlier, t.text); repeated && t.kind == anyText {
			t = token{literal, known}
		}
		switch t.kind {
		case anyText:
			return m.longest(index, offset)
		case literal:
			if !strings.HasPrefix(rest, t.text) {
				return false
			}
			offset += len(t.text)
		default:
			r, size := utf8.DecodeRuneInString(rest)
			if size == 0 || t.kind == class && !inClass(t.text, r) {
				return false
			}
			offset += size
		}
	}
	return offset == len(m.name)
}

// longest lets the * at an index take as much as it can.
func (m *matcher) longest(index, offset int) bool {
	for end := m.triedFrom[index] - 1; end >= offset; end-- {
		m.triedFrom[index] = end
		betweenCharacters := end == len(m.name) || end == offset || utf8.RuneStart(m.name[end])
		if betweenCharacters && m.from(index+1, end) {
			if name := m.tokens[index].text; name != "" {
				m.found = append(m.found, Part{name, m.name[offset:end]})
			}
			return true
		}
	}
	return false
}

func inClass(inside string, r rune) bool {
	negated := inside[0] == '!' || inside[0] == '^'
	if negated {
		inside = inside[1:]
	}
	next := func() rune {
		inside = strings.TrimPrefix(inside, `\`)
		c, size := utf8.DecodeRuneInString(inside)
		inside = inside[size:]
		return c
	}
	for inside != "" {
		low := next()
		high := low
		if len(inside) > 1 && inside[0] == '-' {
			inside = inside[1:]
			high = next()
		}
		if low <= r && r <= high {
			return !negated
		}
	}
	return negated
}
