package escape

import (
	"bytes"
	"html"
	"slices"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// What an escape may stand for, other than a character.
const (
	literal rune = -1      // it is no escape
	nothing rune = -2      // a terminal code
	rawByte rune = 1 << 24 // added to one byte of a character
)

func appendRune(out []byte, r rune) []byte {
	switch {
	case r == nothing:
		return out
	case r >= rawByte:
		return append(out, byte(r))
	}
	return utf8.AppendRune(out, r)
}

// escapeReader reads escapes from left to right. It remembers when it is in a Windows path, where
// the "\n" of a folder called "new" is no line end.
type escapeReader struct {
	separator int // how many backslashes part the folders of the current path; 0 outside one
	pathEnd   int // how far that path is known to reach
}

// read gives what the escape at text[i] stands for, and where to go on.
func (e *escapeReader) read(text []byte, i int) (rune, int) {
	switch text[i] {
	case '\\':
		return e.backslashes(text, i)
	case '%':
		return percent(text, i)
	case '&':
		return entity(text, i)
	case '\x1b':
		if end := terminalCodeEnd(text, i+1); end > 0 {
			return nothing, end
		}
	}
	return literal, i + 1
}

// backslashes reads a whole run of them as one, since each level of JSON in JSON only adds more.
func (e *escapeReader) backslashes(text []byte, i int) (rune, int) {
	end := i + 1
	if e.separator == 0 && end < len(text) && text[end] == 'n' { // most escapes of most files
		return '\n', end + 1
	}
	for end < len(text) && text[end] == '\\' {
		end++
	}
	count := end - i
	r, after := backslashed(text, end)
	if count < e.separator && i == e.pathEnd && r != literal {
		return r, after // the start of a folder's name
	}
	if e.separator > 0 && (count < e.separator || endsPath(text[e.pathEnd:i])) {
		e.separator = 0
	}
	switch {
	case r == literal:
		if e.separator > 0 || (end < len(text) && isLetter(text[end])) {
			e.separator = count
		}
	case e.separator > 0 && r != '"' && r != '\'':
		if count%e.separator != 0 {
			end = i + e.separator // the rest of the run opens an escape in the folder's name
		}
	default:
		e.separator = 0
		return r, after
	}
	e.pathEnd = end
	if end == i+1 {
		return literal, end
	}
	return '\\', end
}

// endsPath reports whether the text after a path's last separator is more than a folder's name.
func endsPath(text []byte) bool {
	endsName := func(c byte) bool { return c <= '\'' && strings.IndexByte(" \t\r\n\"'", c) >= 0 }
	return slices.ContainsFunc(text, endsName) && string(text) != "Documents and Settings"
}

// backslashed reads what follows a backslash in JSON, Python, JavaScript, a shell or Markdown.
func backslashed(text []byte, i int) (rune, int) {
	if i == len(text) {
		return literal, i
	}
	switch c := text[i]; c {
	case 'n', 'f':
		return '\n', i + 1
	case 'r':
		return '\r', i + 1
	case 't', 'b':
		return '\t', i + 1
	case '"', '\'', '/', '_', '@':
		return rune(c), i + 1
	case 'u':
		return unicodeEscape(text, i)
	case 'x':
		if b := hex(text, i+1, 2); b >= 0 {
			return oneByte(b), i + 3
		}
	case 'e':
		if end := terminalCodeEnd(text, i+1); end > 0 {
			return nothing, end
		}
	case '0', '1', '2', '3':
		if i+2 < len(text) && text[i+1]-'0' < 8 && text[i+2]-'0' < 8 {
			return oneByte(rune(c-'0')<<6 | rune(text[i+1]-'0')<<3 | rune(text[i+2]-'0')), i + 3
		}
	}
	return literal, i
}

func unicodeEscape(text []byte, i int) (rune, int) {
	r, end := hex(text, i+1, 4), i+5
	if r < 0 {
		return literal, i
	}
	if utf16.IsSurrogate(r) {
		low := end
		for low < len(text) && text[low] == '\\' {
			low++
		}
		if low > end && low < len(text) && text[low] == 'u' {
			if pair := utf16.DecodeRune(r, hex(text, low+1, 4)); pair != utf8.RuneError {
				return pair, low + 5
			}
		}
	}
	return r, end
}

func percent(text []byte, i int) (rune, int) {
	b, end := hex(text, i+1, 2), i+3
	if b < 0 {
		return literal, i + 1
	}
	for b == '%' && hex(text, end, 2) >= 0 {
		b, end = hex(text, end, 2), end+2
	}
	return oneByte(b), end
}

func entity(text []byte, i int) (rune, int) {
	const longest = 12
	r, end := literal, i+1
	for r == literal || r == '&' {
		name := end
		for name < len(text) && name-end < longest && (isLetter(text[name]) || text[name]-'0' < 10 || text[name] == '#') {
			name++
		}
		if name == end || name == len(text) || text[name] != ';' {
			break
		}
		next := namedEntity(text[end:name])
		if next == literal {
			break
		}
		r, end = next, name+1
	}
	return r, end
}

func namedEntity(name []byte) rune {
	switch string(name) { // the usual ones, without building the library's table
	case "amp":
		return '&'
	case "lt":
		return '<'
	case "gt":
		return '>'
	case "quot":
		return '"'
	}
	decoded := html.UnescapeString("&" + string(name) + ";")
	if r, size := utf8.DecodeRuneInString(decoded); size == len(decoded) {
		return r
	}
	return literal
}

// terminalCodeEnd gives the end of the colour or cursor code that follows an ESC, or 0.
func terminalCodeEnd(text []byte, i int) int {
	if bytes.HasPrefix(text[i:], []byte("(B")) {
		return i + 2
	}
	if i == len(text) || text[i] != '[' {
		return 0
	}
	for i++; i < len(text) && '0' <= text[i] && text[i] <= '?'; i++ {
	}
	if i < len(text) && isLetter(text[i]) {
		return i + 1
	}
	return 0
}

func oneByte(b rune) rune {
	if b < utf8.RuneSelf {
		return b
	}
	return rawByte + b
}

// hex reads n hexadecimal digits, or gives -1.
func hex(text []byte, i, n int) rune {
	if i+n > len(text) {
		return -1
	}
	var value rune
	valid := true
	for _, c := range text[i : i+n] {
		const digits, letters = 0x03ff << '0', 0x7e0000007e
		valid = valid && (uint64(digits)>>c|uint64(letters)>>(c-'@'))&1 != 0
		value = value<<4 | rune(c&15+c>>6*9)
	}
	if !valid {
		return -1
	}
	return value
}

func isLetter(c byte) bool { return (c|0x20)-'a' < 26 }
