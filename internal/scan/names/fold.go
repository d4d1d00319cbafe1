package names

import (
	"bytes"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"pubcheck/internal/scan/escape"
)

// folded is a text with one spelling for each letter: no accents, ligatures or markup within a word.
// ASCII keeps its letter case, and every other byte belongs to a letter in lower case.
type folded struct {
	bytes []byte
	edits escape.Offsets
}

// folder folds a text whose escapes were undone.
type folder struct {
	*folded
	text   *escape.Text
	layout Layout
	// keepUnspaced is false if no name is in a script without spaces, which is then not worth keeping.
	keepUnspaced bool
}

// mayFold marks the bytes at which something other than a copy may be due.
var mayFold = func() (table [256]bool) {
	for c := range table {
		table[c] = c >= utf8.RuneSelf || strings.IndexByte("\\\"'{\r-<", byte(c)) >= 0
	}
	return table
}()

func (f folder) fold() {
	text, copied := f.text.Bytes, 0
	f.bytes, f.edits = f.bytes[:0], f.edits[:0]
	for i := 0; i < len(text); i++ {
		if !mayFold[text[i]] {
			continue
		}
		spelling, end := f.read(i)
		if end == i {
			continue
		}
		f.bytes = append(append(f.bytes, text[copied:i]...), spelling...)
		if len(spelling) != end-i {
			f.edits.Add(len(f.bytes)-len(spelling), len(f.bytes), i, end)
		}
		i, copied = end-1, end
	}
	f.bytes = append(f.bytes, text[copied:]...)
}

// read gives what stands for the text from i to end. With end at i, the byte is copied.
func (f folder) read(i int) (spelling string, end int) {
	text := f.text.Bytes
	switch c := text[i]; {
	case c >= utf8.RuneSelf:
		return f.character(i)
	case c == '-' && f.layout == PageText:
		return "", endOfHyphenation(text, i)
	case c == '<' && f.layout == OfficeXML:
		return "", endOfRunBreak(text, i)
	case c == '-' || c == '<':
		return "", i
	}
	return f.latexLetter(i)
}

func (f folder) character(i int) (spelling string, end int) {
	text := f.text.Bytes
	r, size := utf8.DecodeRune(text[i:])
	if r == utf8.RuneError && size == 1 {
		r = rune(text[i]) // Latin-1, as in old sources and the strings of a PDF
		if r < 'À' {
			return " ", i + 1
		}
	}
	switch {
	case int(r) < len(commonSpellings()):
		return commonSpellings()[r], i + size
	case !isUnspaced(r):
		return spell(r), i + size
	case f.keepUnspaced:
		return " " + string(r) + " ", i + size
	}
	return " ", i + size
}

// isUnspaced reports whether a letter is of a script in which nothing marks the end of a name.
func isUnspaced(r rune) bool {
	const firstHan, lastHan = 0x4e00, 0x9fff
	if firstHan <= r && r <= lastHan {
		return true
	}
	return unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Thai)
}

// commonSpellings covers the Latin, Greek, Cyrillic, Hebrew and Arabic alphabets.
var commonSpellings = sync.OnceValue(func() []string {
	table := make([]string, 0x800)
	for r := range table {
		table[r] = spell(rune(r))
	}
	return table
})

// plainLetters are those that Unicode does not take apart.
var plainLetters = map[rune]string{
	'ß': "ss", 'ẞ': "SS", 'ø': "o", 'Ø': "O", 'ł': "l", 'Ł': "L", 'đ': "d", 'Đ': "D", 'ð': "d", 'Ð': "D", 'ı': "i",
	'æ': "ae", 'Æ': "Ae", 'œ': "oe", 'Œ': "Oe", 'þ': "th", 'Þ': "Th", 'ħ': "h", 'Ħ': "H", 'ς': "σ",
}

// unseen are the accents that TeX draws beside their letters in a PDF, and characters that show nothing.
const unseen = "¨´¯¸ˆˇ˘˙˚˛˜˝\u00ad\u200b\u200c\u200d\u2060\ufeff"

func spell(r rune) string {
	switch {
	case strings.ContainsRune(unseen, r):
		return ""
	case unicode.IsSpace(r):
		return " "
	case r == 'ʼ' || !unicode.IsLetter(r) && !unicode.IsMark(r):
		return ","
	}
	var spelling strings.Builder
	for _, part := range norm.NFKD.String(string(r)) {
		switch {
		case plainLetters[part] != "":
			spelling.WriteString(plainLetters[part])
		case part < utf8.RuneSelf:
			spelling.WriteRune(part)
		case !isAccent(part):
			spelling.WriteRune(unicode.ToLower(part))
		}
	}
	return spelling.String()
}

// isAccent leaves out the marks of Indian scripts, which are vowels that nobody drops.
func isAccent(r rune) bool {
	const firstIndian = 0x900
	return r < firstIndian && unicode.Is(unicode.Mn, r)
}

// endOfHyphenation passes the hyphen and line end that split a word on a page.
func endOfHyphenation(text []byte, i int) int {
	if isLetter(at(text, i-1)) && at(text, i+1) == '\n' && isLower(at(text, i+2)) {
		return i + 2
	}
	return i
}

// endOfRunBreak passes the tags between two pieces of one word, which an edit or a change of style leaves.
func endOfRunBreak(text []byte, i int) int {
	const longestBreak = 2048
	if !isLetter(at(text, i-1)) {
		return i
	}
	for end := i; at(text, end) == '<' && end-i < longestBreak; {
		tag, _, closed := bytes.Cut(text[end+1:min(len(text), end+longestBreak)], []byte(">"))
		name, _, _ := bytes.Cut(tag, []byte(" "))
		element := string(bytes.Trim(name[bytes.IndexByte(name, ':')+1:], "/"))
		if !closed || end == i && element != "t" && element != "span" || breaksWord.Has(element) {
			break
		}
		end += len(tag) + len("<>")
		if opensText := element == "span" || element == "t" && name[0] != '/'; opensText && isLetter(at(text, end)) {
			return end
		}
	}
	return i
}

// at gives a byte of the text, or a space outside it.
func at(text []byte, i int) byte {
	if uint(i) < uint(len(text)) {
		return text[i]
	}
	return ' '
}

func isLower(c byte) bool  { return c-'a' < 26 }
func isUpper(c byte) bool  { return c-'A' < 26 }
func isDigit(c byte) bool  { return c-'0' < 10 }
func isLetter(c byte) bool { return isLower(c|0x20) || c >= utf8.RuneSelf }
func isAlnum(c byte) bool  { return isLetter(c) || isDigit(c) }

func toLower(c byte) byte {
	if isUpper(c) {
		return c | 0x20
	}
	return c
}
