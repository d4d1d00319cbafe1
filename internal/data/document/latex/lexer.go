package latex

import (
	"cmp"
	"strings"
	"unicode/utf8"
)

type tokenKind uint8

const (
	endOfInput tokenKind = iota
	character            // also { } $ & # ^ _ ~, whose meanings never change here
	space
	command
	parameter // #1 in a macro's body
	endOfCode // follows the closing code of the environment that it names
)

type token struct {
	text string // of a command, without the backslash
	at   int32
	// use is where the outermost macro that gave it is used, or 0.
	use int32
	// doubt is 1 + the place of the undecidable test on which it depends, or 0.
	doubt int32
	kind  tokenKind
	// frozen commands have their built-in meaning, whatever the paper has defined.
	frozen  bool
	derived bool
}

func (t token) is(text string) bool        { return t.kind == character && t.text == text }
func (t token) isCommand(name string) bool { return t.kind == command && t.text == name }
func (t token) isDigit() bool              { return t.kind == character && isDigit(t.text[0]) }
func (t token) same(other token) bool      { return t.kind == other.kind && t.text == other.text }

// place is where a user should look: in the running text, not in a definition.
func (t token) place() int32 { return cmp.Or(t.use, t.at) }

func (t token) String() string {
	if t.kind == command {
		return `\` + t.text
	}
	return t.text
}

func (t token) end() int {
	if t.kind == command {
		return int(t.at) + len(t.text) + 1
	}
	return int(t.at) + len(t.text)
}

// spell makes the tokens of some code that stands in for t.
func (t token) spell(code string) []token {
	var tokens []token
	for l := (lexer{Source: Source{Text: code}, state: midLine}); ; {
		next := l.next(true)
		if next.kind == endOfInput {
			return tokens
		}
		next.at, next.use, next.doubt, next.frozen, next.derived = t.at, t.use, t.doubt, true, true
		tokens = append(tokens, next)
	}
}

func (t token) braced(tokens []token) []token {
	braces := t.spell("{}")
	return append(append(braces[:1:1], tokens...), braces[1])
}

// textOf spells tokens as a name or a list of options.
func textOf(tokens []token) string {
	var text strings.Builder
	for _, t := range tokens {
		text.WriteString(t.String())
	}
	return strings.TrimSpace(text.String())
}

func isDigit(c byte) bool  { return '0' <= c && c <= '9' }
func isLetter(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' }

type lineState uint8

const (
	newLine lineState = iota
	midLine
	afterBlank
)

// lexer reads one file by TeX's rules for comments, spaces and empty lines.
type lexer struct {
	Source
	offset int
	state  lineState

	folder   string // where the files that it includes are looked for first
	isolated bool   // a package: nothing may read on past its end
	// preambleOnly is for the main file of a subfile that is read on its own.
	preambleOnly bool
	// embedded is a whole document inside another, which ends with its document environment.
	embedded bool
	derived  bool
}

func (l *lexer) rest() string { return l.Text[l.offset:] }

func (l *lexer) next(atIsLetter bool) token {
	for l.offset < len(l.Text) {
		t := token{at: int32(l.Base + l.offset), derived: l.derived}
		state := l.state
		switch l.Text[l.offset] {
		case '%':
			l.skipLine()
		case '\n', '\r':
			l.skipLine()
			switch state {
			case newLine:
				t.kind, t.text = command, "par"
			case midLine:
				t.kind, t.text = space, " "
			}
		case ' ', '\t', '\f', 0:
			l.offset++
			if state == midLine {
				t.kind, t.text, l.state = space, " ", afterBlank
			}
		case '\\':
			l.offset++
			t.kind, t.text = command, l.commandName(atIsLetter)
		default:
			t.kind, t.text, l.state = character, l.character(), midLine
		}
		if t.kind != endOfInput {
			return t
		}
	}
	return token{at: int32(l.Base + l.offset)}
}

func (l *lexer) character() string {
	_, size := utf8.DecodeRuneInString(l.rest())
	l.offset += size
	return l.Text[l.offset-size : l.offset]
}

func (l *lexer) commandName(atIsLetter bool) string {
	start := l.offset
	for l.offset < len(l.Text) && (isLetter(l.Text[l.offset]) || atIsLetter && l.Text[l.offset] == '@') {
		l.offset++
	}
	l.state = afterBlank
	switch {
	case l.offset > start:
		return l.Text[start:l.offset]
	case l.offset == len(l.Text) || strings.IndexByte(" \t\r\n", l.Text[l.offset]) >= 0:
		return " "
	}
	l.state = midLine
	return l.character()
}

func (l *lexer) endOfLine() int {
	if end := strings.IndexAny(l.rest(), "\r\n"); end >= 0 {
		return l.offset + end
	}
	return len(l.Text)
}

func (l *lexer) skipLine() {
	l.offset, l.state = l.endOfLine(), newLine
	if strings.HasPrefix(l.rest(), "\r\n") {
		l.offset++
	}
	l.offset = min(l.offset+1, len(l.Text))
}

// until takes the text before a delimiter as it is typed, and passes the delimiter.
func (l *lexer) until(delimiter string) (Source, bool) {
	text, _, found := strings.Cut(l.rest(), delimiter)
	if !found {
		return Source{}, false
	}
	taken := Source{Path: l.Path, Text: text, Base: l.Base + l.offset}
	l.offset, l.state = l.offset+len(text)+len(delimiter), midLine
	return taken, true
}

// enclosed takes the text in the brackets or braces that follow, as it is typed.
func (l *lexer) enclosed(opening, closing byte) (Source, bool) {
	rest := strings.TrimLeft(l.rest(), " ")
	if rest == "" || rest[0] != opening {
		return Source{}, false
	}
	start, depth := len(l.Text)-len(rest), 0
	for i := 1; i < len(rest); i++ {
		switch {
		case rest[i] == closing && depth == 0:
			l.offset, l.state = start+i+1, midLine
			return Source{Path: l.Path, Text: rest[1:i], Base: l.Base + start + 1}, true
		case rest[i] == '{':
			depth++
		case rest[i] == '}':
			depth--
		}
	}
	l.offset = len(l.Text) // so that the caller finds no end, and says so
	return Source{}, false
}
