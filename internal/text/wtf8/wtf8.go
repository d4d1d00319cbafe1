// Package wtf8 keeps the lone surrogates that JavaScript strings can hold, so that restored text is
// exactly what was harvested. Each is stored in three bytes, as UTF-8 would if it allowed them.
package wtf8

import (
	"bytes"
	"fmt"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"
)

const surrogateSize = 3

func encode(surrogate rune) string {
	return string([]byte{0xED, 0x80 | byte(surrogate>>6)&0x3F, 0x80 | byte(surrogate)&0x3F})
}

// cut splits s around its first lone surrogate, which is 0 if there is none.
func cut(s string) (before string, surrogate rune, after string) {
	for at := 0; ; at++ {
		next := strings.IndexByte(s[at:], 0xED)
		at += next
		if next < 0 || at+surrogateSize > len(s) {
			return s, 0, ""
		}
		if s[at+1] >= 0xA0 {
			return s[:at], 0xD000 | rune(s[at+1]&0x3F)<<6 | rune(s[at+2]&0x3F), s[at+surrogateSize:]
		}
	}
}

// UTF8 gives s as it is hashed: each lone surrogate becomes U+FFFD, which leaves all offsets alone.
func UTF8(s string) []byte {
	text := make([]byte, 0, len(s))
	for {
		before, surrogate, after := cut(s)
		text = append(text, before...)
		if surrogate == 0 {
			return text
		}
		text, s = utf8.AppendRune(text, utf8.RuneError), after
	}
}

// Split divides s after n UTF-16 units. If that is within a pair, each side gets its half.
func Split(s string, n int) (head, tail string) {
	at, exact := Offset(s, n)
	if exact || Units(s[:at]) < n {
		return s[:at], s[at:]
	}
	pair, size := utf8.DecodeLastRuneInString(s[:at])
	high, low := utf16.EncodeRune(pair)
	return s[:at-size] + encode(high), encode(low) + s[at:]
}

// String is a JSON string that keeps its lone surrogates both ways.
type String string

// UnmarshalJSON reads a well-formed string, and null as the empty string.
func (s *String) UnmarshalJSON(quoted []byte) error {
	if kind := jsontext.Value(quoted).Kind(); kind == 'n' {
		return nil
	} else if kind != '"' {
		return fmt.Errorf("want a string, not %v", kind)
	}
	if !utf8.Valid(quoted) {
		quoted = []byte(string(bytes.Runes(quoted))) // each bad byte becomes U+FFFD
	}
	*s = String(appendUnquoted(nil, quoted, true))
	return nil
}

// MarshalJSON writes lone surrogates as lower-case escapes.
func (s String) MarshalJSON() ([]byte, error) {
	quoted := []byte{'"'}
	for rest := string(s); rest != ""; {
		before, surrogate, after := cut(rest)
		piece, err := jsontext.AppendQuote(nil, before)
		if err != nil {
			return nil, err
		}
		quoted, rest = append(quoted, piece[1:len(piece)-1]...), after
		if surrogate != 0 {
			quoted = fmt.Appendf(quoted, `\u%04x`, surrogate)
		}
	}
	return append(quoted, '"'), nil
}
