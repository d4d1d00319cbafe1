package claim

import (
	"strings"
	"unicode"

	"pubcheck/internal/verify/claim/printed"
)

type partKind int

const (
	literal     partKind = iota + 1
	space                // any white space, or none
	wildcard             // {*}
	placeholder          // {name}
)

type part struct {
	kind   partKind
	text   string // a literal's text, or a placeholder's name
	column int
}

// template is a text with placeholders for the columns of a query.
type template struct {
	source string
	parts  []part
}

// parseTemplate leaves the placeholders unbound. A brace that opens no name is literal, as is {{.
func parseTemplate(source string) *template {
	t := &template{source: source}
	for rest := strings.TrimSpace(source); rest != ""; {
		before, after, found := strings.Cut(rest, "{")
		t.addText(before)
		if !found {
			break
		}
		name, tail, closed := strings.Cut(after, "}")
		switch {
		case !closed || name == "" || strings.ContainsAny(name, `{"`):
			t.addText("{")
			tail = strings.TrimPrefix(after, "{")
		case name == "*":
			t.parts = append(t.parts, part{kind: wildcard})
		default:
			t.parts = append(t.parts, part{kind: placeholder, text: name})
		}
		rest = tail
	}
	return t
}

func (t *template) addText(text string) {
	for _, r := range text {
		last := len(t.parts) - 1
		switch {
		case printed.IsMark(t.lastText(), r):
		case unicode.IsSpace(r):
			if t.kindAt(last) != space {
				t.parts = append(t.parts, part{kind: space})
			}
		case t.kindAt(last) == literal:
			t.parts[last].text += string(r)
		default:
			t.parts = append(t.parts, part{kind: literal, text: string(r)})
		}
	}
}

func (t *template) lastText() string {
	if last := len(t.parts) - 1; t.kindAt(last) == literal {
		return t.parts[last].text
	}
	return ""
}

// kindAt is 0 past either end.
func (t *template) kindAt(i int) partKind {
	if i < 0 || i >= len(t.parts) {
		return 0
	}
	return t.parts[i].kind
}

// neighbour gives the index of the part before (-1) or after (+1) part i, passing over a space.
func (t *template) neighbour(i, direction int) int {
	if t.kindAt(i+direction) == space {
		return i + 2*direction
	}
	return i + direction
}

func (t *template) columns() []int {
	var columns []int
	for _, p := range t.parts {
		if p.kind == placeholder {
			columns = append(columns, p.column)
		}
	}
	return columns
}

// template parses a template of the claim and binds its placeholders to the query's columns.
func (c *check) template(source string) (*template, error) {
	t := parseTemplate(source)
	for i, p := range t.parts {
		if p.kind == placeholder {
			column, err := c.printedColumn(p.text)
			if err != nil {
				return nil, err
			}
			t.parts[i].column = column
		}
	}
	return t, nil
}
