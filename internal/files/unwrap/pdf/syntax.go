package pdf

import (
	"bufio"
	"bytes"
	"encoding/hex"
	"io"
	"strconv"
	"strings"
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
	longestToken   = 4 << 20
	mostItems      = 1 << 19 // in one value
)

// parser reads values. It accepts anything, since the bytes are also examined as they are.
type parser struct {
	in     *bufio.Reader
	offset int64
	err    error
	token  []byte
	items  int
	// onEscaped is given each string that does not stand in the file as plain text.
	onEscaped func(string)
}

func newParser(r io.Reader) *parser { return &parser{in: bufio.NewReader(r)} }

func (p *parser) next() (c byte, ok bool) {
	if p.err == nil {
		c, p.err = p.in.ReadByte()
	}
	if p.err == nil {
		p.offset++
	}
	return c, p.err == nil
}

func (p *parser) back() {
	p.offset--
	_ = p.in.UnreadByte()
}

// accept consumes the next byte if it is this one.
func (p *parser) accept(want byte) bool {
	c, ok := p.next()
	if ok && c != want {
		p.back()
	}
	return ok && c == want
}

func (p *parser) keep(text ...byte) {
	p.token = append(p.token, text...)
	if len(p.token) > longestToken {
		p.err = ErrTooComplex
	}
}

// failure is the reason why parsing ended, unless that was the end of the input.
func (p *parser) failure() error {
	if p.err == io.EOF {
		return nil
	}
	return p.err
}

type byteSet [256]bool

func setOf(members string) (set byteSet) {
	for _, c := range []byte(members) {
		set[c] = true
	}
	return set
}

// index gives the place of the first member in data, or its length.
func (s *byteSet) index(data []byte) int {
	for i, c := range data {
		if s[c] {
			return i
		}
	}
	return len(data)
}

const whiteSpace = " \n\r\t\f\x00"

var (
	spaces   = setOf(whiteSpace)
	wordEnds = setOf(whiteSpace + "()<>[]/%")
)

func isSpace(c byte) bool { return spaces[c] }

// value returns nil at the end.
func (p *parser) value() any {
	p.items = 0
	return p.nested(0)
}

func (p *parser) nested(depth int) any {
	p.items++
	if depth > deepestNesting || p.items > mostItems {
		p.err = ErrTooComplex
	}
	for inComment := false; ; {
		c, ok := p.next()
		p.token = p.token[:0]
		switch {
		case !ok:
			return nil
		case inComment || c == '%':
			inComment = c != '\n' && c != '\r'
		case isSpace(c):
		case c == '(':
			return p.literal()
		case c == '<' && p.accept('<'):
			return dictionary(p.list(">>", depth))
		case c == '<':
			return p.hexadecimal()
		case c == '>' && p.accept('>'):
			return keyword(">>")
		case c == '[':
			return array(p.list("]", depth))
		case c == ']':
			return keyword("]")
		case c == '/':
			return name(p.word())
		default:
			p.keep(c)
			word := p.word()
			if c <= '9' {
				if number, err := strconv.ParseFloat(string(word), 64); err == nil {
					return number
				}
			}
			return keyword(word)
		}
	}
}

func (p *parser) list(end keyword, depth int) (items []any) {
	for {
		item := p.nested(depth + 1)
		switch word := as[keyword](item); {
		case item == nil || word == end || word == "endobj":
			return items
		case word == "R" && len(items) >= 2:
			items = append(items[:len(items)-2], reference(as[float64](items[len(items)-2])))
		default:
			items = append(items, item)
		}
	}
}

func (p *parser) word() []byte {
	for window := p.window(); len(window) > 0; window = p.window() {
		length := wordEnds.index(window)
		p.skip(length)
		p.keep(window[:length]...)
		if length < len(window) {
			break
		}
	}
	return p.token
}

// window gives the bytes that come next, without consuming them. It is empty only once parsing has ended.
func (p *parser) window() []byte {
	if p.err == nil && p.in.Buffered() == 0 {
		_, p.err = p.in.Peek(1)
	}
	if p.err != nil {
		return nil
	}
	window, _ := p.in.Peek(p.in.Buffered())
	return window
}

func (p *parser) literal() string {
	escaped := false
	for depth := 1; ; {
		c, ok := p.next()
		switch c {
		case '(':
			depth++
		case ')':
			depth--
		}
		if !ok || depth == 0 {
			return p.text(escaped || bytes.IndexByte(p.token, 0) >= 0)
		}
		if c == '\\' {
			escaped = true
			p.escape()
		} else {
			p.keep(c)
		}
	}
}

func (p *parser) escape() {
	c, _ := p.next()
	switch i := strings.IndexByte("nrtbf", c); {
	case i >= 0:
		p.keep("\n\r\t\b\f"[i])
	case c == '\r':
		p.accept('\n')
	case '0' <= c && c <= '7':
		code := c - '0'
		for range 2 {
			if digit, _ := p.in.Peek(1); len(digit) == 1 && '0' <= digit[0] && digit[0] <= '7' {
				c, _ = p.next()
				code = code<<3 | (c - '0')
			}
		}
		p.keep(code)
	case c != '\n':
		p.keep(c)
	}
}

func (p *parser) hexadecimal() string {
	for c, ok := p.next(); ok && c != '>'; c, ok = p.next() {
		if !isSpace(c) {
			p.keep(c)
		}
	}
	p.token, _ = hex.AppendDecode(nil, append(p.token, '0')) // an odd last digit is followed by a zero
	return p.text(true)
}

func (p *parser) text(escaped bool) string {
	text := string(p.token)
	if escaped && p.onEscaped != nil {
		p.onEscaped(text)
	}
	return text
}

// skipPast consumes bytes up to the end of a word, and reports whether it was found.
func (p *parser) skipPast(word string) bool {
	for p.err == nil {
		_, p.err = p.in.Peek(len(word))
		if p.err != nil {
			break
		}
		window, _ := p.in.Peek(p.in.Buffered())
		if i := bytes.Index(window, []byte(word)); i >= 0 {
			p.skip(i + len(word))
			return true
		}
		p.skip(len(window) - len(word) + 1)
	}
	return false
}

func (p *parser) skip(n int) {
	n, p.err = p.in.Discard(n)
	p.offset += int64(n)
}
