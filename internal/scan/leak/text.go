package leak

import (
	"bytes"
	"slices"
	"strings"
	"sync"
)

func isLower(c byte) bool  { return c-'a' < 26 }
func isUpper(c byte) bool  { return c-'A' < 26 }
func isLetter(c byte) bool { return isLower(c | 0x20) }
func isDigit(c byte) bool  { return c-'0' < 10 }
func isAlnum(c byte) bool  { return isLetter(c) || isDigit(c) }
func isHex(c byte) bool    { return isDigit(c) || (c|0x20)-'a' < 6 }
func isBlank(c byte) bool  { return c == ' ' || c == '\t' }
func isSpace(c byte) bool  { return isBlank(c) || c == '\n' || c == '\r' }
func isQuote(c byte) bool  { return c == '"' || c == '\'' || c == '`' }
func isSlash(c byte) bool  { return c == '/' || c == '\\' }
func isBase64(c byte) bool { return isAlnum(c) || c == '+' || c == '/' }

// isWord accepts the bytes of identifiers and of URL-safe base64.
func isWord(c byte) bool { return isAlnum(c) || c == '_' || c == '-' }

// isControl accepts the bytes that text never has.
func isControl(c byte) bool { return c < ' ' && !isSpace(c) }

func oneOf(c byte, set string) bool { return strings.IndexByte(set, c) >= 0 }

func lower(c byte) byte {
	if isUpper(c) {
		return c | 0x20
	}
	return c
}

func all(text []byte, accept func(byte) bool) bool {
	for _, c := range text {
		if !accept(c) {
			return false
		}
	}
	return true
}

func has(text []byte, accept func(byte) bool) bool { return slices.ContainsFunc(text, accept) }

// hasPrefixFold compares with a prefix whose ASCII letters are lower-case.
func hasPrefixFold(text []byte, prefix string) bool {
	if len(text) < len(prefix) {
		return false
	}
	for i := range len(prefix) {
		if lower(text[i]) != prefix[i] {
			return false
		}
	}
	return true
}

// lowered changes ASCII letters only, so offsets stay as they are.
func lowered(text []byte) string {
	out := make([]byte, len(text))
	for i, c := range text {
		out[i] = lower(c)
	}
	return string(out)
}

func containsAny(text string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}

// at gives a byte of the text. Outside it, there are line ends.
func (s *scan) at(i int) byte {
	if uint(i) < uint(len(s.text)) {
		return s.text[i]
	}
	return '\n'
}

// slice gives as much of text[from:to] as there is.
func (s *scan) slice(from, to int) []byte {
	to = max(0, min(to, len(s.text)))
	return s.text[min(max(from, 0), to):to]
}

// forward passes at most limit accepted bytes from i on.
func (s *scan) forward(i, limit int, accept func(byte) bool) int {
	for end := min(i+limit, len(s.text)); i < end && accept(s.text[i]); {
		i++
	}
	return i
}

// backward passes at most limit accepted bytes before i.
func (s *scan) backward(i, limit int, accept func(byte) bool) int {
	for end := max(i-limit, 0); i > end && accept(s.text[i-1]); {
		i--
	}
	return i
}

func (s *scan) follows(i int, word string) bool {
	return i <= len(s.text) && hasPrefixFold(s.text[i:], word)
}

func (s *scan) precedes(i int, word string) bool {
	return i >= len(word) && s.follows(i-len(word), word)
}

// lineBefore gives at most limit bytes of the line before i.
func (s *scan) lineBefore(i, limit int) []byte {
	before := s.slice(i-limit, i)
	return before[bytes.LastIndexByte(before, '\n')+1:]
}

// lineAfter gives at most limit bytes of the line from i on.
func (s *scan) lineAfter(i, limit int) []byte {
	line, _, _ := bytes.Cut(s.slice(i, i+limit), []byte{'\n'})
	return line
}

// nextWord finds the first run of letters or of digits from i on. A capital starts a new word, and
// an abbreviation ends before one: "myAPIKey2" is my, API, Key, 2.
func nextWord(name []byte, i int) (from, to int) {
	for i < len(name) && !isAlnum(name[i]) {
		i++
	}
	if i == len(name) {
		return i, i
	}
	accept := isLower
	switch {
	case isDigit(name[i]):
		accept = isDigit
	case isUpper(name[i]) && i+1 < len(name) && isUpper(name[i+1]):
		accept = isUpper
	}
	for to = i + 1; to < len(name) && accept(name[to]); {
		to++
	}
	if to-i > 1 && isUpper(name[to-1]) && to < len(name) && isLower(name[to]) {
		to--
	}
	return i, to
}

// wordsOf splits a name into lower-case words, and leaves out its numbers.
func wordsOf(name []byte) []string {
	words, text := make([]string, 0, 4), lowered(name)
	for from, to := nextWord(name, 0); from < to; from, to = nextWord(name, to) {
		if !isDigit(name[from]) {
			words = append(words, text[from:to])
		}
	}
	return words
}

// vocabulary is a set of words, parted by white space. It is indexed on first use.
type vocabulary struct {
	words string
	once  sync.Once
	set   map[string]bool
}

func (v *vocabulary) has(word string) bool {
	v.once.Do(func() {
		v.set = map[string]bool{}
		for word := range strings.FieldsSeq(v.words) {
			v.set[word] = true
		}
	})
	return v.set[word]
}

func (v *vocabulary) hasAny(words []string) bool { return slices.ContainsFunc(words, v.has) }
