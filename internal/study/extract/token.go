package extract

import (
	"errors"
	"strings"
	"unicode/utf8"

	"pubcheck/internal/text/wtf8"

	"golang.org/x/net/html"
)

// maxEffort bounds the bytes that are read for one page. Markup can be built so that each tag
// makes the rest be read again; real pages are read about once.
const (
	maxEffort     = 256 << 20
	restartEffort = 4096 // a new tokenizer's buffer
)

// ErrTangled refuses a page past maxEffort.
var ErrTangled = errors.New("its markup is so tangled that over 256 MiB would have to be read")

// reader holds the effort that is left for one page. Once that is negative, all results are void.
type reader struct {
	effort    int
	wholePage bool // navigation and forms are rendered too
}

type tokenKind int

const (
	textToken tokenKind = iota
	commentToken
	cdataToken
	startToken
	endToken
)

type token struct {
	kind             tokenKind
	size             int
	name, attributes string // as written
	selfClosing      bool
}

// lexer runs the HTML5 tokenizer, and restarts it wherever the harvester's parser ends a token elsewhere.
type lexer struct {
	*reader
	source    string
	at        int
	tokenizer *html.Tokenizer // nil when it has to start again at `at`
	// Knowing the last closing marks saves a search to the end from each opening mark after them.
	lastCommentEnd, lastCDATAEnd int
}

func (r *reader) lex(source string) *lexer {
	return &lexer{reader: r, source: source, lastCommentEnd: strings.LastIndex(source, "-->"), lastCDATAEnd: strings.LastIndex(source, "]]>")}
}

func (l *lexer) more() bool { return l.at < len(l.source) && l.effort >= 0 }

func (l *lexer) next() token {
	if l.tokenizer == nil {
		l.tokenizer = html.NewTokenizer(strings.NewReader(l.source[l.at:]))
		l.effort -= restartEffort
	}
	l.tokenizer.NextIsNotRawText() // the tree builder knows the harvester's own raw elements
	kind := l.tokenizer.Next()
	size := len(l.tokenizer.Raw())
	l.effort -= size
	found := token{kind: textToken, size: size}
	if kind != html.TextToken {
		found = l.markup()
	}
	if found.size != size {
		l.tokenizer = nil
	}
	l.at += found.size
	return found
}

// rawText consumes everything up to and including the exact end tag, or else to the end.
func (l *lexer) rawText(name string) (text string, closed bool) {
	text, after, closed := strings.Cut(l.source[l.at:], "</"+name+">")
	l.at, l.tokenizer = len(l.source)-len(after), nil
	return text, closed
}

// markup reads what stands at a "<". All but comments, CDATA and tags is text, a doctype too.
func (l *lexer) markup() token {
	rest := l.source[l.at:]
	const comment, cdata = "<!--", "<![CDATA["
	if strings.HasPrefix(rest, comment) && l.lastCommentEnd >= l.at+len(comment) {
		return token{kind: commentToken, size: len(comment) + strings.Index(rest[len(comment):], "-->") + len("-->")}
	}
	if strings.HasPrefix(rest, cdata) && l.lastCDATAEnd > l.at {
		return token{kind: cdataToken, size: strings.Index(rest, "]]>") + len("]]>")}
	}
	if tag, ok := readTag(rest); ok {
		return tag
	}
	if next := strings.IndexByte(rest[1:], '<'); next >= 0 {
		return token{kind: textToken, size: 1 + next}
	}
	return token{kind: textToken, size: len(rest)}
}

func readTag(s string) (tag token, ok bool) {
	tag.kind = startToken
	rest := s[1:]
	if after, closing := strings.CutPrefix(rest, "/"); closing {
		tag.kind, rest = endToken, after
	}
	if rest == "" || rest[0]|0x20 < 'a' || rest[0]|0x20 > 'z' {
		return tag, false
	}
	nameSize := len(rest) - len(strings.TrimLeftFunc(rest, isNameRune))
	if !isBoundary(rest[nameSize:]) {
		// A few kinds of white space count as letters too, unless the name has to end there.
		nameSize = strings.LastIndexFunc(rest[:nameSize], wtf8.IsSpace)
		if nameSize < 0 {
			return tag, false
		}
	}
	tag.name, rest = rest[:nameSize], rest[nameSize:]
	end := tagEnd(rest)
	if end < 0 {
		tag.attributes, tag.size = rest, len(s)
		return tag, true
	}
	tag.attributes, tag.selfClosing = strings.CutSuffix(rest[:end], "/")
	tag.size = len(s) - len(rest) + end + 1
	return tag, true
}

// tagEnd finds the ">" after the attributes. Quotes hide one only if a boundary follows them.
func tagEnd(s string) int {
	for at := 0; at < len(s); at++ {
		switch c := s[at]; c {
		case '>':
			return at
		case '"', '\'':
			if size := strings.IndexByte(s[at+1:], c); size >= 0 && isBoundary(s[at+size+2:]) {
				at += size + 1
			}
		}
	}
	return -1
}

func isBoundary(s string) bool {
	first, _ := utf8.DecodeRuneInString(s)
	return first == '>' || wtf8.IsSpace(first) || strings.HasPrefix(s, "/>")
}

func isNameRune(r rune) bool {
	within := func(low, high rune) bool { return r >= low && r <= high }
	return within('@', 0x1FFF) || within('0', ':') || r == '-' || r == '.' ||
		within(0x200C, 0x200D) || within(0x203F, 0x2040) || within(0x2070, 0x218F) || within(0x2C00, 0x2FEF) ||
		within(0x3001, 0xD7FF) || within(0xF900, 0xFDCF) || within(0xFDF0, 0xFFFD)
}
