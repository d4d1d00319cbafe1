package number

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

var scales = [...]struct {
	unit  string
	scale float64
}{
	{"%", 0.01}, {"％", 0.01}, {"pp", 0.01},
	{"k", 1e3}, {"K", 1e3}, {"M", 1e6}, {"B", 1e9}, {"万", 1e4}, {"亿", 1e8},
}

// readScale finds the longest known unit at the start of a text. The user's units come first.
func readScale(text string, units map[string]float64) (unit string, scale float64) {
	try := func(candidate string, factor float64) {
		if len(candidate) <= len(unit) || len(candidate) > len(text) {
			return
		}
		// Folding makes the micro sign and the Greek mu, which look alike, the same.
		printed := text[:len(candidate)]
		if printed != candidate && (candidate[0] < utf8.RuneSelf || !strings.EqualFold(printed, candidate)) {
			return
		}
		if next, _ := utf8.DecodeRuneInString(text[len(candidate):]); !IsLatin(next) {
			unit, scale = printed, factor
		}
	}
	for candidate, factor := range units {
		try(candidate, factor)
	}
	for _, builtIn := range scales {
		try(builtIn.unit, builtIn.scale)
	}
	return unit, scale
}

// IsLatin reports whether a character is a Latin letter.
func IsLatin(r rune) bool { return unicode.Is(unicode.Latin, r) }

// UnitLength measures the word at the start of a text if it could be a unit, such as ms or GB/s.
func UnitLength(text string) int {
	end := 0
	for at, r := range text {
		if unicode.IsLetter(r) || r == '×' || r == '°' {
			end = at + utf8.RuneLen(r)
		} else if r != '/' {
			break
		}
	}
	return end
}

// Share gives both ends of a range, or a value and its margin, the scale that only one prints.
// The text between them says whether they belong together.
func Share(a, b *Number, between string) {
	switch strings.TrimSpace(between) {
	case "-", "–", "~", "～", "±", "+/-":
		if a.Unit == "" && b.Unit != "" {
			a.Scale = b.Scale
		} else if b.Unit == "" && a.Unit != "" {
			b.Scale = a.Scale
		}
	}
}
