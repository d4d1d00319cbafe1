package number

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

var signs = map[string]float64{
	"%": 0.01, "％": 0.01, "pp": 0.01, "‰": 0.001,
	"k": 1e3, "K": 1e3, "M": 1e6, "B": 1e9, "T": 1e12,
	"千": 1e3, "万": 1e4, "萬": 1e4, "百万": 1e6, "千万": 1e7,
	"亿": 1e8, "億": 1e8, "十亿": 1e9, "百亿": 1e10, "千亿": 1e11, "万亿": 1e12,
}

// magnitudes are read in any letter case, and in the plural.
var magnitudes = map[string]float64{
	"dozen": 12, "hundred": 100, "thousand": 1e3, "lakh": 1e5, "million": 1e6, "crore": 1e7, "billion": 1e9, "trillion": 1e12,
	"mn": 1e6, "mio": 1e6, "mln": 1e6, "bn": 1e9, "bln": 1e9, "tn": 1e12, "quadrillion": 1e15,
	"mil": 1e6, "millionen": 1e6, "millone": 1e6, "milliard": 1e9, "milliarden": 1e9, "mrd": 1e9,
}

// percentWords only imply their scale, since a query may well count in them.
var percentWords = []string{"percent", "per cent", "pct", "p.p.", "个百分点"}

// readUnit gives the number the scale that follows it, if there is one.
func (n *Number) readUnit(text string, units map[string]float64) {
	at := skipSpace(text, n.End)
	unit, scale := readScale(text[at:], units)
	if unit == "T" && at > n.End && units["T"] == 0 {
		return // set apart, it is a name or tesla
	}
	if unit == "" && prefix(text[n.End:], "-", "+") != "" { // a 7-billion-token corpus, or 4+ million
		at = skipSpace(text, n.End+1)
		unit, scale = readMagnitude(text[at:])
	}
	if unit != "" {
		n.Unit, n.Scale, n.End = unit, scale, at+len(unit)
		return
	}
	// In Markdown's math, braces and dollar signs may part a number from its percent sign.
	rest := strings.TrimLeft(text[n.End:min(len(text), n.End+32)], " \r}$")
	for _, word := range percentWords {
		if hasPrefixFold(rest, word) || strings.HasPrefix(rest, "%") {
			n.Implied = 0.01
		}
	}
}

func hasPrefixFold(text, start string) bool {
	return len(text) >= len(start) && strings.EqualFold(text[:len(start)], start)
}

// readScale finds the longest known unit at the start of a text. The user's units come first.
func readScale(text string, units map[string]float64) (unit string, scale float64) {
	first, _ := utf8.DecodeRuneInString(text)
	if len(units) == 0 && first < utf8.RuneSelf && first != '%' && !unicode.IsLetter(first) {
		return "", 0
	}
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
	if word, factor := readMagnitude(text); word != "" {
		try(word, factor)
	}
	for candidate, factor := range signs {
		try(candidate, factor)
	}
	if unit == "千" && prefix(text, "千米", "千克", "千瓦", "千卡", "千字节") != "" {
		return "", 0 // the kilo of a unit
	}
	return unit, scale
}

// readMagnitude reads "million", or "hundred thousand".
func readMagnitude(text string) (words string, scale float64) {
	end := len(text) - len(strings.TrimLeftFunc(text, IsLatin))
	scale = magnitudes[strings.TrimSuffix(strings.ToLower(text[:end]), "s")]
	if scale == 0 {
		return "", 0
	}
	if next := skipSpace(text, end); scale == 100 && !hasPrefixFold(text[next:], "hundred") {
		if more, factor := readMagnitude(text[next:]); more != "" {
			return text[:next+len(more)], scale * factor
		}
	}
	return text[:end], scale
}

// ScaleOf gives the factor of a unit in a header, such as %, millions or ×10⁻³. It is 0 for any other text.
func ScaleOf(unit string, units map[string]float64) float64 {
	if n, ok := At("1"+unit, 0, units); ok && n.End == 1+len(unit) && unit != "" && skipDigits(unit, 0) == 0 {
		return n.Value()
	}
	if n, ok := At(unit, 0, nil); ok && n.End == len(unit) && n.IsPower() {
		return n.Value()
	}
	if strings.EqualFold(unit, "percent") {
		return 0.01
	}
	return 0
}

// IsLatin reports whether a character is a Latin letter.
func IsLatin(r rune) bool { return unicode.Is(unicode.Latin, r) }

// EndsInDigit reports whether a text ends in 0 to 9.
func EndsInDigit(text string) bool { return text != "" && skipDigits(text, len(text)-1) == len(text) }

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

// WithScaleAhead gives the 4 of "4–5 million" the scale at the end of its range, and that of "4–5%" a choice of it.
func WithScaleAhead(text string, n Number, units map[string]float64) Number {
	at := skipSpace(text, n.End)
	joint := prefix(text[at:], "-", "–", "±", "to ", "or ")
	next, ok := At(text, skipSpace(text, at+len(joint)), nil)
	if isRange := ok && joint != "" && (n.face < next.face) != (joint == "±"); !isRange || n.Scale != 1 || units[next.Unit] != 0 {
		return n
	}
	if next.Scale > 1 {
		n.Scale, n.Implied = next.Scale, 0
	} else {
		n.Imply(next.Scale)
	}
	return n
}

// Share gives both ends of a range, or a value and its margin, the scale that only one prints. An interval
// or a margin in brackets may have the scale of the number before it. The text between them says which.
func Share(a, b *Number, between string) {
	between = strings.TrimSpace(between)
	switch between {
	case "-", "–", "~", "～", "±", "+/-":
		if a.Unit == "" && b.Unit != "" {
			a.Scale = b.Scale
		} else if b.Unit == "" && a.Unit != "" {
			b.Scale = a.Scale
		}
	}
	if b.Unit != "" || b.Scale != 1 {
		if between == "to" || between == "," || between == "and" {
			a.Imply(b.Scale)
		}
		return
	}
	isCount := between == "(" && strings.Contains(a.Digits, ".") && !strings.Contains(b.Digits, ".") // 97.0% (200)
	switch opens := strings.ContainsAny(between, "[("); {
	case isCount:
	case opens && a.Unit != "":
		b.Imply(a.Scale)
	case between == "," || between == ";" || between == "-" || between == "–" || between == "to" || opens:
		b.Imply(a.Implied)
	case between == "±" || between == "+/-":
		b.Imply(a.Implied)
		a.Imply(b.Implied)
	}
}

// Imply notes a scale that the surroundings suggest, unless the number has one.
func (n *Number) Imply(scale float64) {
	if n.Unit == "" && n.Scale == 1 && n.Implied == 0 && scale != 1 {
		n.Implied = scale
	}
}

// AtImplied is the number read at the scale that its surroundings suggest.
func (n Number) AtImplied() Number {
	if n.Implied != 0 {
		n.Scale = n.Implied
	}
	return n
}
