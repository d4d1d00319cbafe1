package wtf8

import (
	"bytes"
	"unicode/utf16"
	"unicode/utf8"
)

const escapeSize = len(`\u0000`)

// AppendUnquoted decodes a JSON string that a scanner has checked. A lone surrogate becomes U+FFFD.
// jsontext would check every byte again.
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
		if len(rest) < len(`\n`) || rest[1] == 'u' && len(rest) < escapeSize {
			break // the string is cut short
		}
		if rest[1] != 'u' {
			dst, rest = append(dst, unescaped(rest[1])), rest[2:]
			continue
		}
		r := unit(rest)
		rest = rest[escapeSize:]
		if utf16.IsSurrogate(r) && len(rest) >= escapeSize && bytes.HasPrefix(rest, []byte(`\u`)) {
			if pair := utf16.DecodeRune(r, unit(rest)); pair != utf8.RuneError {
				r, rest = pair, rest[escapeSize:]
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

// EscapeSize measures the escape that a well-formed JSON string goes on with. A surrogate pair is one escape.
func EscapeSize(text string) int {
	if text[1] != 'u' {
		return len(`\n`)
	}
	pair := []byte(text[:min(len(text), 2*escapeSize)])
	hasSecond := len(pair) == 2*escapeSize && bytes.HasPrefix(pair[escapeSize:], []byte(`\u`))
	if hasSecond && utf16.DecodeRune(unit(pair), unit(pair[escapeSize:])) != utf8.RuneError {
		return len(pair)
	}
	return escapeSize
}
