package pdf

import (
	"bytes"
	"encoding/hex"
	"io"
	"strconv"
	"strings"
)

// token is a kind of word in a PDF.
type token int

const (
	endToken token = iota
	numberToken
	stringToken
	nameToken
	keywordToken // an operator, or anything else
	arrayStart
	arrayEnd
	dictionaryStart
	dictionaryEnd
)

const (
	bufferSize   = 8 << 10
	longestToken = 4 << 20
)

// lexer cuts a stream into tokens, without allocating. It accepts anything, since the bytes are also examined as they are.
type lexer struct {
	source   io.Reader
	buffer   [bufferSize]byte
	pos, end int   // the unread part of buffer
	passed   int64 // bytes before the buffer
	readErr  error // what comes after the buffer
	err      error // why lexing has ended

	text   []byte // of the last token, until the next
	number float64
	// onEscaped is given each string that does not stand in the file as plain text.
	onEscaped func([]byte)
}

func (l *lexer) offset() int64 { return l.passed + int64(l.pos) }

func (l *lexer) stop(err error) { l.err, l.end = err, l.pos }

// failure is the reason why lexing ended, unless that was the end of the input.
func (l *lexer) failure() error {
	if l.err == io.EOF {
		return nil
	}
	return l.err
}

// peek gives at least n of the bytes that come next, unless the input ends first.
func (l *lexer) peek(n int) []byte {
	if l.end-l.pos < n {
		l.fill(n)
	}
	return l.buffer[l.pos:l.end]
}

func (l *lexer) fill(n int) {
	l.passed, l.pos, l.end = l.offset(), 0, copy(l.buffer[:], l.buffer[l.pos:l.end])
	for l.end < n && l.readErr == nil && l.err == nil {
		var read int
		read, l.readErr = l.source.Read(l.buffer[l.end:])
		l.end += read
	}
	if l.end == 0 && l.err == nil {
		l.err = l.readErr
	}
}

func (l *lexer) skip(n int64) {
	for ; n > int64(len(l.peek(1))) && l.err == nil; l.pos = l.end {
		n -= int64(l.end - l.pos)
	}
	l.pos += int(min(n, int64(l.end-l.pos)))
}

// skipPast consumes bytes up to the end of a word, and reports whether it was found.
func (l *lexer) skipPast(word string) bool {
	for window := l.peek(len(word)); len(window) >= len(word); window = l.peek(len(word)) {
		if i := bytes.Index(window, []byte(word)); i >= 0 {
			l.pos += i + len(word)
			return true
		}
		l.pos += len(window) - len(word) + 1
	}
	l.pos = l.end
	l.fill(1)
	return false
}

// take consumes the next byte. At the end it gives a zero.
func (l *lexer) take() byte {
	window := l.peek(1)
	if len(window) == 0 {
		return 0
	}
	l.pos++
	return window[0]
}

// accept consumes the next byte if it is this one.
func (l *lexer) accept(want byte) bool {
	window := l.peek(1)
	found := len(window) > 0 && window[0] == want
	if found {
		l.pos++
	}
	return found
}

type byteSet [256]bool

func setOf(members string) *byteSet {
	var set byteSet
	for _, c := range []byte(members) {
		set[c] = true
	}
	return &set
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
	spaces      = setOf(whiteSpace)
	lineEnds    = setOf("\n\r")
	wordEnds    = setOf(whiteSpace + "()<>[]/%")
	literalEnds = setOf(`()\`)
	hexEnds     = setOf(whiteSpace + ">")
)

// keepUntil adds to text the bytes before the next of a set.
func (l *lexer) keepUntil(ends *byteSet) {
	for window := l.peek(1); len(window) > 0; window = l.peek(1) {
		length := ends.index(window)
		l.text, l.pos = append(l.text, window[:length]...), l.pos+length
		if len(l.text) > longestToken {
			l.stop(ErrTooComplex)
		}
		if length < len(window) {
			return
		}
	}
}

func (l *lexer) next() token {
	l.text = l.text[:0]
	for l.pos < l.end || len(l.peek(1)) > 0 {
		c := l.buffer[l.pos]
		l.pos++
		switch {
		case !wordEnds[c]:
			return l.word(c)
		case spaces[c]:
		case c == '(':
			return l.literal()
		case c == '/':
			l.keepUntil(wordEnds)
			return nameToken
		case c == '[':
			return arrayStart
		case c == ']':
			return arrayEnd
		case c == '%':
			for window := l.peek(1); len(window) > 0 && !lineEnds[window[0]]; window = l.peek(1) {
				l.pos += lineEnds.index(window)
			}
		case c == '<' && l.accept('<'):
			return dictionaryStart
		case c == '<':
			return l.hexadecimal()
		case c == '>' && l.accept('>'):
			return dictionaryEnd
		default:
			return l.word(c)
		}
	}
	return endToken
}

func (l *lexer) word(first byte) token {
	l.text = append(l.text, first)
	l.keepUntil(wordEnds)
	if first > '9' || first < '+' {
		return keywordToken
	}
	var ok bool
	l.number, ok = parseNumber(l.text)
	if !ok {
		return keywordToken
	}
	return numberToken
}

// parseNumber reads short decimals itself: they are most of a page, and strconv takes three times as long.
func parseNumber(text []byte) (float64, bool) {
	const exactDigits = 15
	digits, negative := text, text[0] == '-'
	if negative {
		digits = text[1:]
	}
	value, divisor, step, count := 0, 1, 1, 0
	for _, c := range digits {
		switch {
		case c-'0' <= 9 && count < exactDigits:
			value, divisor, count = value*10+int(c-'0'), divisor*step, count+1
		case c == '.' && step == 1:
			step = 10
		default:
			number, err := strconv.ParseFloat(string(text), 64)
			return number, err == nil
		}
	}
	if negative {
		value = -value
	}
	return float64(value) / float64(divisor), count > 0
}

func (l *lexer) literal() token {
	escaped := false
	for depth := 1; ; {
		l.keepUntil(literalEnds)
		switch c := l.take(); {
		case c == '\\':
			escaped = true
			l.escape()
		case c == '(':
			depth, l.text = depth+1, append(l.text, c)
		case c == ')' && depth > 1:
			depth, l.text = depth-1, append(l.text, c)
		default:
			if l.onEscaped != nil && (escaped || bytes.IndexByte(l.text, 0) >= 0) {
				l.onEscaped(l.text)
			}
			return stringToken
		}
	}
}

func (l *lexer) escape() {
	c := l.take()
	switch i := strings.IndexByte("nrtbf", c); {
	case i >= 0:
		l.text = append(l.text, "\n\r\t\b\f"[i])
	case c == '\r':
		l.accept('\n')
	case c-'0' < 8:
		code := c - '0'
		for range 2 {
			if digit := l.peek(1); len(digit) > 0 && digit[0]-'0' < 8 {
				code = code<<3 | (l.take() - '0')
			}
		}
		l.text = append(l.text, code)
	case c != '\n':
		l.text = append(l.text, c)
	}
}

func (l *lexer) hexadecimal() token {
	for l.keepUntil(hexEnds); l.take() != '>' && l.err == nil; {
		l.keepUntil(hexEnds)
	}
	l.text, _ = hex.AppendDecode(l.text[:0], append(l.text, '0')) // an odd last digit is followed by a zero
	if l.onEscaped != nil {
		l.onEscaped(l.text)
	}
	return stringToken
}
