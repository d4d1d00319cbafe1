package record

import (
	"bytes"
	"encoding/binary"
	"math/bits"
	"strings"
	"unicode/utf8"
)

// Masks for testing eight bytes at once.
const (
	lowBits  = 0x0101010101010101
	highBits = 0x8080808080808080
)

// plainRun returns the offset of the first quote, backslash or control character from i on, and
// whether bytes beyond ASCII may have come before it.
func plainRun(data []byte, i int) (end int, wide bool) {
	var seen uint64
	for ; i+8 <= len(data); i += 8 {
		word := binary.LittleEndian.Uint64(data[i : i+8])
		stops := (((word ^ '"'*lowBits) - lowBits) | ((word ^ '\\'*lowBits) - lowBits) | (word - ' '*lowBits)) &^ word & highBits
		if stops != 0 {
			return i + bits.TrailingZeros64(stops)/8, (seen|word&(stops-1))&highBits != 0
		}
		seen |= word
	}
	for ; i < len(data) && data[i] != '"' && data[i] != '\\' && data[i] >= ' '; i++ {
		seen |= uint64(data[i])
	}
	return i, seen&highBits != 0
}

// text takes the string at pos and returns it decoded.
func (s *Scanner) text() []byte {
	start := s.pos
	end, wide := plainRun(s.data, start+1)
	if end < len(s.data) && s.data[end] == '"' && !wide {
		s.pos = end + 1
		return s.data[start+1 : end : end]
	}
	escaped := s.skipString()
	switch {
	case s.failed:
		return nil
	case escaped:
		return Unquote(s.data[start:s.pos])
	}
	return s.data[start+1 : s.pos-1 : s.pos-1]
}

func (s *Scanner) skipString() (escaped bool) {
	data, i := s.data, s.pos+1
	for {
		end, wide := plainRun(data, i)
		switch {
		case end == len(data):
			s.fail(CutOff, end, "the record is cut off inside a string")
			return false
		case wide && !utf8.Valid(data[i:end]):
			s.fail(Syntax, i+validPrefix(data[i:end]), notUTF8)
			return false
		case data[end] == '"':
			s.pos = end + 1
			return escaped
		case data[end] != '\\':
			s.fail(Syntax, end, `a string holds a raw line break, tab or control character; close the string, or write \n, \t or \u00XX`)
			return false
		}
		length := escapeLength(data[end:])
		if length == 0 {
			s.fail(Syntax, end, `a backslash starts no JSON escape; write \\ for the character itself`)
			return false
		}
		i, escaped = end+length, true
	}
}

const notUTF8 = "the text is not UTF-8; save the file as UTF-8"

// validPrefix returns the length of the UTF-8 that text starts with.
func validPrefix(text []byte) int {
	for i := 0; i < len(text); {
		r, size := utf8.DecodeRune(text[i:])
		if r == utf8.RuneError && size == 1 {
			return i
		}
		i += size
	}
	return len(text)
}

// escapeLength returns the length of the escape that text starts with, or of as much of one as
// text holds, or 0.
func escapeLength(text []byte) int {
	if len(text) == 1 {
		return 1
	}
	switch text[1] {
	case '"', '\\', '/', 'b', 'f', 'n', 'r', 't':
		return 2
	case 'u':
		length := min(6, len(text))
		for _, c := range text[2:length] {
			if c-'0' > 9 && (c|0x20)-'a' > 5 {
				return 0
			}
		}
		return length
	}
	return 0
}

func (s *Scanner) literal(word string) {
	rest := s.data[s.pos:]
	switch {
	case len(rest) >= len(word) && string(rest[:len(word)]) == word:
		s.pos += len(word)
	case strings.HasPrefix(word, string(rest)):
		s.fail(CutOff, len(s.data), "the record is cut off inside a value")
	default:
		s.expected("a value")
	}
}

func (s *Scanner) skipNumber() {
	data, start := s.data, s.pos
	if start < len(data) && data[start] == '-' {
		start++
	}
	i := skipDigits(data, start)
	if i == start {
		s.skipNonFinite(start)
		return
	}
	complete := data[start] != '0' || i == start+1
	if complete && i < len(data) && data[i] == '.' {
		start = i + 1
		i = skipDigits(data, start)
		complete = i > start
	}
	if complete && i < len(data) && data[i]|0x20 == 'e' {
		start = i + 1
		if start < len(data) && (data[start] == '+' || data[start] == '-') {
			start++
		}
		i = skipDigits(data, start)
		complete = i > start
	}
	switch {
	case complete:
		s.pos = i
	case start == len(data):
		s.fail(CutOff, i, "the record is cut off inside a number")
	default:
		s.fail(Syntax, s.pos, "malformed number: JSON allows no leading zero, and needs digits after a point or an exponent")
	}
}

// skipNonFinite takes the words that Python's json module writes for floats, at i, after any sign.
func (s *Scanner) skipNonFinite(i int) {
	for _, word := range [...]string{"NaN", "Infinity"} {
		if bytes.HasPrefix(s.data[i:], []byte(word)) {
			s.note(NonFinite, s.pos, word+" is not JSON, although Python writes it; write null")
			s.pos = i + len(word)
			return
		}
	}
	s.pos = i
	s.expected("a value")
}

func skipDigits(data []byte, i int) int {
	for i < len(data) && data[i]-'0' <= 9 {
		i++
	}
	return i
}
