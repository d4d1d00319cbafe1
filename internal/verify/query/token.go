package query

import (
	"slices"
	"strings"
)

type tokenKind int

const (
	symbol tokenKind = iota
	word             // a keyword or a bare name
	quotedName
	literal // a text in single quotes
	numeral
	blob
)

type token struct {
	kind  tokenKind
	text  string
	start int
}

// is reports whether the token is one of some keywords or symbols.
func (t token) is(texts ...string) bool {
	return slices.ContainsFunc(texts, func(text string) bool { return strings.EqualFold(t.text, text) })
}

// name is the name that the token spells, in lower case.
func (t token) name() string {
	return strings.ToLower(t.unquoted())
}

func (t token) unquoted() string {
	if t.kind != quotedName && t.kind != literal || len(t.text) < 2 {
		return t.text
	}
	quote := t.text[len(t.text)-1:]
	return strings.ReplaceAll(t.text[1:len(t.text)-1], quote+quote, quote)
}

func (t token) end() int { return t.start + len(t.text) }

// longSymbols lists a symbol before any that it starts with.
var longSymbols = []string{"->>", "->", "||", "<=", ">=", "<>", "!=", "==", "<<", ">>"}

// tokenize cuts SQL where SQLite would, as far as quotes and comments go, and drops comments and white space.
func tokenize(sql string) []token {
	var tokens []token
	for start := 0; start < len(sql); {
		kind, end := symbol, start+1
		switch c := sql[start]; {
		case strings.HasPrefix(sql[start:], "--"):
			start = after(sql, start+2, "\n")
			continue
		case strings.HasPrefix(sql[start:], "/*"):
			start = after(sql, start+2, "*/")
			continue
		case strings.IndexByte(" \t\n\f\r", c) >= 0:
			start++
			continue
		case c == '[':
			kind, end = quotedName, after(sql, end, "]")
		case c == '\'':
			kind, end = literal, afterQuoted(sql, start)
		case c == '"' || c == '`':
			kind, end = quotedName, afterQuoted(sql, start)
		case c|0x20 == 'x' && strings.HasPrefix(sql[end:], "'"):
			kind, end = blob, afterQuoted(sql, end)
		case isDigit(c), c == '.' && end < len(sql) && isDigit(sql[end]):
			kind, end = numeral, afterNumeral(sql, end)
		case inWord(c):
			kind, end = word, afterWord(sql, end)
		default:
			if i := slices.IndexFunc(longSymbols, func(s string) bool { return strings.HasPrefix(sql[start:], s) }); i >= 0 {
				end = start + len(longSymbols[i])
			}
		}
		tokens = append(tokens, token{kind, sql[start:end], start})
		start = end
	}
	return tokens
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func inWord(c byte) bool {
	isLetter := c >= 0x80 || 'a' <= c|0x20 && c|0x20 <= 'z'
	return isLetter || isDigit(c) || c == '_' || c == '$'
}

func afterWord(sql string, end int) int {
	for end < len(sql) && inWord(sql[end]) {
		end++
	}
	return end
}

func afterNumeral(sql string, end int) int {
	isHexadecimal := end < len(sql) && sql[end]|0x20 == 'x'
	end = afterWord(sql, end)
	if strings.HasPrefix(sql[end:], ".") {
		end = afterWord(sql, end+1)
	}
	hasSignedExponent := sql[end-1]|0x20 == 'e' && strings.IndexAny(sql[end:min(end+1, len(sql))], "+-") == 0
	if hasSignedExponent && !isHexadecimal {
		end = afterWord(sql, end+1)
	}
	return end
}

// after returns the position that follows the next closer, or the end.
func after(sql string, from int, closer string) int {
	if i := strings.Index(sql[from:], closer); i >= 0 {
		return from + i + len(closer)
	}
	return len(sql)
}

// afterQuoted returns the end of a quoted run, in which a doubled quote stands for itself.
func afterQuoted(sql string, start int) int {
	quote, end := sql[start:start+1], start
	for strings.HasPrefix(sql[end:], quote) {
		end = after(sql, end+1, quote)
	}
	return end
}
