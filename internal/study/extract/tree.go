package extract

import (
	"strings"

	"pubcheck/internal/text/wtf8"
)

// node is an element, the root, or undecoded text. Children form a linked list so that dissolving
// an element costs the same however many it has.
type node struct {
	tag                         string // in lower case; empty for text and the root
	name, attributes            string // as written
	text                        string
	first, last, previous, next *node
}

// adopt appends the siblings from first to last.
func (n *node) adopt(first, last *node) {
	if first == nil {
		return
	}
	first.previous = n.last
	if n.last == nil {
		n.first = first
	} else {
		n.last.next = first
	}
	n.last = last
}

func (n *node) remove(child *node) {
	if child.previous == nil {
		n.first = child.next
	} else {
		child.previous.next = child.next
	}
	if child.next == nil {
		n.last = child.previous
	} else {
		child.next.previous = child.previous
	}
}

// builder is the stack of open elements, the root first. Its rules are those of
// node-html-parser 9, not HTML5's: nothing is implied, and most stray end tags are ignored.
type builder []*node

func (r *reader) parse(source string) *node {
	root := &node{}
	open := builder{root}
	lexer := r.lex(source)
	textStart := 0
	for lexer.more() {
		start := lexer.at
		token := lexer.next()
		if token.kind == textToken {
			continue
		}
		open.addText(source[textStart:start])
		switch token.kind {
		case cdataToken:
			open.addText(source[start:lexer.at])
		case startToken:
			open.start(token, lexer)
		case endToken:
			open.end(token.name)
		}
		textStart = lexer.at
	}
	open.addText(source[textStart:])
	open.dissolve()
	return root
}

func (b builder) current() *node { return b[len(b)-1] }

func (b *builder) pop() *node {
	current := b.current()
	*b = (*b)[:len(*b)-1]
	return current
}

func (b builder) addText(text string) {
	if text != "" {
		child := &node{text: text}
		b.current().adopt(child, child)
	}
}

func (b *builder) start(tag token, lexer *lexer) {
	if !tag.selfClosing && closedByStart(listed(b.current().name), listed(tag.name)) {
		b.pop()
	}
	element := &node{tag: strings.ToLower(tag.name), name: tag.name, attributes: tag.attributes}
	b.current().adopt(element, element)
	*b = append(*b, element)
	closed := isVoid(listed(tag.name))
	switch element.tag {
	case "script", "style", "noscript", "pre":
		var text string
		text, closed = lexer.rawText(tag.name)
		if wtf8.Trim(text) != "" {
			b.addText(text)
		}
	}
	if closed || tag.selfClosing {
		b.pop()
	}
}

func (b *builder) end(name string) {
	for len(*b) > 1 {
		current, parent := b.current(), (*b)[len(*b)-2]
		if current.name == name {
			b.pop()
			return
		}
		endsParagraph := current.tag == "p" && strings.EqualFold(parent.name, name) && !isTransparent(parent.tag)
		if !endsParagraph && !closedByEnd(current.tag, listed(name)) {
			return
		}
		b.pop()
	}
}

// dissolve replaces the elements that were never closed by their children.
func (b *builder) dissolve() {
	for len(*b) > 2 {
		element := b.pop()
		b.current().remove(element)
		if b.current().tag == element.tag {
			b.pop() // <h3>…<h3> is read as <h3>…</h3>
		}
		b.current().adopt(element.first, element.last)
	}
}

// listed gives a name as the lists below spell it. A name in mixed case is in none of them.
func listed(name string) string {
	if lower := strings.ToLower(name); lower == name || strings.ToUpper(name) == name {
		return lower
	}
	return ""
}

func closedByStart(open, starting string) bool {
	switch open {
	case "li", "h1", "h2", "h3", "h4", "h5", "h6":
		return starting == open
	case "p":
		return starting == "p" || starting == "div"
	case "b":
		return starting == "div"
	case "td", "th":
		return starting == "td" || starting == "th"
	case "dt", "dd":
		return starting == "dt" || starting == "dd"
	}
	return false
}

func closedByEnd(open, ending string) bool {
	switch open {
	case "li":
		return ending == "ul" || ending == "ol"
	case "a", "b", "i", "p":
		return ending == "div"
	case "td", "th":
		return ending == "tr" || ending == "table"
	case "dt", "dd":
		return ending == "dl" || ending == "body" || ending == "html"
	}
	return false
}

func isVoid(tag string) bool {
	switch tag {
	case "area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "param", "source", "track", "wbr":
		return true
	}
	return false
}

func isTransparent(tag string) bool {
	switch tag {
	case "a", "audio", "del", "ins", "map", "noscript", "video":
		return true
	}
	return false
}
