package extract

import (
	"iter"
	"slices"
	"strings"

	"pubcheck/internal/text/wtf8"

	"golang.org/x/net/html"
)

var attributePair = pattern(`([_a-zA-Z()[\]#@$.?:][-a-zA-Z0-9._:()[\]#]*)(?:[` + space + `]*=[` + space + `]*('[^']*'|"[^"]*"|[^` + space + `]+))?`)

// attribute gives the first value that is not empty. Of names that differ only in case, the
// spelling that comes up last counts.
func (n *node) attribute(name string) string {
	values := map[string]string{}
	spelling := ""
	for _, pair := range attributePair().FindAllStringSubmatch(n.attributes, -1) {
		key, value := pair[1], pair[2]
		if !strings.EqualFold(key, name) {
			continue
		}
		if value != "" && (value[0] == '"' || value[0] == '\'') {
			characters := []rune(value) // the last one goes even if it is no quote
			value = string(characters[1:max(1, len(characters)-1)])
		}
		earlier, known := values[key]
		if !known {
			spelling = key
		}
		if earlier == "" {
			values[key] = value
		}
	}
	return html.UnescapeString(values[spelling])
}

// source joins the undecoded text below a node.
func (n *node) source() string {
	if n.text != "" {
		return n.text
	}
	var joined strings.Builder
	isBreak := func(n *node) bool { return n.tag == "br" } // <Br> can have children, and hides them
	for part := range n.walkExceptBelow(isBreak) {
		if isBreak(part) {
			joined.WriteByte('\n')
		}
		joined.WriteString(part.text)
	}
	return joined.String()
}

func (n *node) flatText() string { return html.UnescapeString(n.source()) }

// walk yields a node and all below it in document order. Trees can be too deep for recursion.
func (n *node) walk() iter.Seq[*node] {
	return n.walkExceptBelow(func(*node) bool { return false })
}

func (n *node) walkExceptBelow(opaque func(*node) bool) iter.Seq[*node] {
	return func(yield func(*node) bool) {
		if !yield(n) || opaque(n) {
			return
		}
		for pending := []*node{n.first}; len(pending) > 0; {
			top := len(pending) - 1
			current := pending[top]
			if current == nil {
				pending = pending[:top]
				continue
			}
			if !yield(current) {
				return
			}
			pending[top] = current.next
			if !opaque(current) {
				pending = append(pending, current.first)
			}
		}
	}
}

// selector asks for a tag, for an attribute's value, or for both. A class is one word of its value.
type selector struct{ tag, attribute, value string }

func tag(name string) selector   { return selector{tag: name} }
func class(name string) selector { return selector{attribute: "class", value: name} }
func id(name string) selector    { return selector{attribute: "id", value: name} }

func (s selector) matches(n *node) bool {
	switch {
	case s.tag != "" && n.tag != s.tag:
		return false
	case s.attribute == "":
		return true
	case !strings.Contains(n.attributes, s.value) && !strings.Contains(n.attributes, "&"):
		return false // spares most elements the parsing of their attributes
	case s.attribute == "class":
		return slices.Contains(strings.FieldsFunc(n.attribute("class"), wtf8.IsSpace), s.value)
	}
	return n.attribute(s.attribute) == s.value
}

// find returns the first match, or nil.
func (n *node) find(s selector) *node {
	for candidate := range n.walk() {
		if s.matches(candidate) {
			return candidate
		}
	}
	return nil
}

// body is the first body element, or else the root itself.
func (n *node) body() *node {
	if body := n.find(tag("body")); body != nil {
		return body
	}
	return n
}
