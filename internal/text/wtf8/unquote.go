package wtf8

import (
	"bytes"
	"unicode/utf16"
	"unicode/utf8"
)

// AppendUnquoted decodes a JSON string that a scanner has checked. A lone surrogate becomes U+FFFD.
// Page text is most of strip's input, and jsontext would check every byte of it again.
func AppendUnquoted(dst, quoted []byte) []byte { return appendUnquoted(dst, quoted, false) }

func appendUnquoted(dst, quoted []byte, keepSurrogates bool) []byte {
	rest := quoted[1 : len(quoted)-1]
	for len(rest) > 0 {
		if rest[0] != '\\' {
			run := bytes.IndexByte(rest, '\\')
			if run < 0 {
				return append(dst, rest...)
			}
			dst, rest = append(dst, rest[:run]...), rest[run:]
		}
		if rest[1] != 'u' {
			dst, rest = append(dst, unescaped(rest[1])), rest[2:]
			continue
		}
		r := unit(rest)
		if rest = rest[6:]; utf16.IsSurrogate(r) && bytes.HasPrefix(rest, []byte(`\u`)) {
			if pair := utf16.DecodeRune(r, unit(rest)); pair != utf8.RuneError {
				r, rest = pair, rest[6:]
			}
		}
		if keepSurrogates && utf16.IsSurrogate(r) {
			dst = append(dst, encode(r)...)
		} else {
			dst = utf8.AppendRune(dst, r)
		}
	}
	return dst
}

func unescaped(letter byte) byte {
	switch letter {
	case 'n':
		return '\n'
	case 't':
		return '\t'
	case 'r':
		return '\r'
	case 'b':
		return '\b'
	case 'f':
		return '\f'
	}
	return letter
}

// unit reads the escape \uXXXX.
func unit(escape []byte) (r rune) {
	for _, digit := range escape[2:6] {
		r = r<<4 | rune(digit&15+9*(digit>>6))
	}
	return r
}
