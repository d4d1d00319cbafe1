package query

import (
	"slices"
	"strings"
)

type tokenKind int

const (
	symbol tokenKind = iota
	word             // a keyword, a bare name or digits
	quotedName
	literal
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
	if t.kind != quotedName || len(t.text) < 2 {
		return strings.ToLower(t.text)
	}
	quote := t.text[len(t.text)-1:]
	return strings.ToLower(strings.ReplaceAll(t.text[1:len(t.text)-1], quote+quote, quote))
}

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
		case inWord(c):
			for kind = word; end < len(sql) && inWord(sql[end]); {
				end++
			}
		}
		tokens = append(tokens, token{kind, sql[start:end], start})
		start = end
	}
	return tokens
}

func inWord(c byte) bool {
	return c >= 0x80 || c == '_' || c == '$' || '0' <= c && c <= '9' || 'a' <= c|0x20 && c|0x20 <= 'z'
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
