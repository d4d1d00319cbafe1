package output

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Plain returns text as one line that neither a terminal nor a CI runner will obey: controls and
// bytes that are not UTF-8 become escapes, and workflow commands are broken up.
func Plain(text string) string {
	var out strings.Builder
	for len(text) > 0 {
		r, size := utf8.DecodeRuneInString(text)
		switch {
		case r == utf8.RuneError && size == 1:
			fmt.Fprintf(&out, `\x%02x`, text[0])
		case steers(r):
			out.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		default:
			out.WriteString(text[:size])
		}
		text = text[size:]
	}
	plain := defuse(out.String(), `\[`)
	if strings.HasPrefix(strings.TrimSpace(plain), "::") {
		return strings.Replace(plain, "::", `\::`, 1)
	}
	return plain
}

// steers reports whether a character acts on a terminal instead of showing in it.
func steers(r rune) bool {
	return unicode.IsControl(r) || r > unicode.MaxLatin1 && unicode.In(r, unicode.Bidi_Control, unicode.Zl, unicode.Zp)
}

// defuse respells the bracket of the commands that GitHub's and Azure's runners obey anywhere in a line.
func defuse(text, bracket string) string {
	return strings.ReplaceAll(strings.ReplaceAll(text, "##[", "##"+bracket), "##vso[", "##vso"+bracket)
}

// Count writes a number with its noun: "1 file", "1,200 files".
func Count[N int | int64](n N, noun string) string {
	switch {
	case n == 1:
	case strings.HasSuffix(noun, "ch"), strings.HasSuffix(noun, "ss"):
		noun += "es"
	case strings.HasSuffix(noun, "ry"):
		noun = strings.TrimSuffix(noun, "y") + "ies"
	default:
		noun += "s"
	}
	return Grouped(n) + " " + noun
}

// Grouped writes a count with commas between its thousands.
func Grouped[N int | int64](n N) string {
	if n < 1000 {
		return strconv.FormatInt(int64(n), 10)
	}
	return fmt.Sprintf("%s,%03d", Grouped(n/1000), n%1000)
}

// Size writes a number of bytes for a person: "512 B", "3.4 MB".
func Size(bytes int64) string {
	if bytes < 1000 {
		return fmt.Sprintf("%d B", bytes)
	}
	size, unit := float64(bytes)/1000, 0
	for ; size >= 999.95; unit++ {
		size /= 1000
	}
	return fmt.Sprintf("%.1f %cB", size, "kMGTPE"[unit])
}

// Markdown returns text that stays text in a Markdown line or table cell.
func Markdown(text string) string {
	var out strings.Builder
	for _, r := range Plain(text) {
		if strings.ContainsRune("\\`*_[]<>|&~#@:$!", r) {
			out.WriteByte('\\')
		}
		out.WriteRune(r)
	}
	return out.String()
}
