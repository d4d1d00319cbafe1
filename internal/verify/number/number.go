// Package number reads, compares and rewrites numbers as reports print them.
package number

import (
	"cmp"
	"math"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Bound is the relation that a leading sign such as < claims between the value and the number.
type Bound int

// The zero Bound is a plain number.
const (
	Below Bound = iota + 1
	Above
	AtMost
	AtLeast
)

// Number is one number in a text. Its offsets are in bytes and in the order of the fields:
//
//	≤ −$1,200.5 K
//	^ ^ ^      ^ ^
type Number struct {
	Start, SignAt, DigitsAt, DigitsEnd, End int

	Bound  Bound
	Sign   string  // as printed, or empty
	Digits string  // as printed, with grouping and exponent
	Unit   string  // the scale as printed, or empty
	Scale  float64 // what the unit multiplies by; 1 without one
	// Implied is a scale that the surroundings suggest for a number without one, or 0: that of a header
	// "Accuracy (%)", or of 97.0% for the interval after it. A query may give the value at either.
	Implied  float64
	Spelling Spelling // the parts of Digits

	face float64 // the signed value, before the scale
	step float64 // one unit of the last digit, before the scale
}

// Value is the number with its scale applied.
func (n Number) Value() float64 { return scaled(n.face, n.Scale) }

// Unscaled is the number without its unit, for when a template spells the unit out.
func (n Number) Unscaled() Number {
	n.Unit, n.Scale, n.Implied, n.End = "", 1, 0, n.DigitsEnd
	return n
}

// scaled multiplies without the binary noise that makes 7% 0.07000000000000001.
func scaled(face, scale float64) float64 {
	if scale == 1 {
		return face
	}
	clean, _ := strconv.ParseFloat(strconv.FormatFloat(face*scale, 'e', 14, 64), 64)
	return clean
}

// Parse reads a text that is one number and perhaps a unit, such as "75.58us" or "12%".
// A unit that is neither a scale nor among units counts as 1.
func Parse(text string, units map[string]float64) (float64, bool) {
	text = strings.TrimSpace(text)
	n, ok := At(text, 0, units)
	if !ok || n.Bound != 0 {
		return 0, false
	}
	rest := strings.TrimSpace(text[n.End:])
	if rest != "" && UnitLength(rest) != len(rest) {
		return 0, false
	}
	return n.Value(), true
}

// Between finds the numbers between two offsets of a text, in order.
func Between(text string, start, end int, units map[string]float64) []Number {
	var found []Number
	text = text[:end]
	for at := start; at < end; {
		n, ok := Number{}, false
		if !SignIsHyphen(text, at) {
			n, ok = At(text, at, units)
		}
		if ok {
			found, at = append(found, n), n.End
		} else if past := skipDigits(text, at); past > at {
			at = past
		} else {
			_, size := utf8.DecodeRuneInString(text[at:])
			at += size
		}
	}
	return found
}

// SignIsHyphen reports whether a sign at the offset joins two things, as in 95-100 or GPT-4.
func SignIsHyphen(text string, at int) bool {
	sign := prefix(text[at:], "-", "+", "–", "‑")
	if sign == "" {
		return false
	}
	before, _ := utf8.DecodeLastRuneInString(text[:at])
	return before == '%' || unicode.IsDigit(before) || unicode.IsLetter(before) ||
		sign == "-" && (before == '-' || strings.HasSuffix(text[:at], "+/"))
}

// At reads the number that starts exactly at an offset, with its bound, sign and scale.
func At(text string, at int, units map[string]float64) (Number, bool) {
	n := Number{Start: at, Scale: 1}
	n.Bound, at = readBound(text, at)
	if about := prefix(text[at:], "~", "≈", "～", "∼"); about != "" {
		at = skipSpace(text, at+len(about))
	}
	n.SignAt, n.Sign = at, prefix(text[at:], "-", "+", "−", "–", "‑")
	at += len(n.Sign)
	if n.Sign == "−" && !endsInOperand(text[:n.SignAt]) {
		at = skipSpace(text, at)
	}
	if r, size := utf8.DecodeRuneInString(text[at:]); unicode.Is(unicode.Sc, r) {
		at += size
	}
	end := endOfMantissa(text, at)
	if end == at {
		return Number{}, false
	}
	n.Spelling = readExponent(text[at:end], text[end:])
	n.DigitsAt, n.DigitsEnd = at, at+len(n.Spelling.String())
	n.Digits, n.End = text[at:n.DigitsEnd], n.DigitsEnd
	if !n.evaluate() {
		return Number{}, false
	}
	n.readUnit(text, units)
	return n, true
}

// Spaced reads a text that is one number whose thousands are parted by ordinary spaces, as in 1 500.
// At does not, since those also part one number from the next.
func Spaced(text string, start, end int, units map[string]float64) (Number, bool) {
	joined := []byte(text[start:end])
	for i := 1; i < len(joined)-1; i++ {
		if joined[i] == ' ' && isDigit(joined[i-1]) && isDigit(joined[i+1]) {
			joined[i] = ','
		}
	}
	n, ok := At(string(joined), 0, units)
	if !ok || n.End < len(joined) {
		return Number{}, false
	}
	for _, offset := range []*int{&n.Start, &n.SignAt, &n.DigitsAt, &n.DigitsEnd, &n.End} {
		*offset += start
	}
	n.Digits = text[n.DigitsAt:n.DigitsEnd]
	n.Spelling.Mantissa = n.Digits[:len(n.Spelling.Mantissa)]
	return n, true
}

// endsInOperand tells the subtraction in "5 − 3" from the sign in "| − 3".
func endsInOperand(text string) bool {
	last, _ := utf8.DecodeLastRuneInString(strings.TrimSuffix(text, " "))
	return unicode.IsLetter(last) || unicode.IsDigit(last) || last == '%' || last == ')'
}

func readBound(text string, at int) (Bound, int) {
	sign := prefix(text[at:], "<=", ">=", "<", ">", "≤", "≥", "⩽", "⩾", "＜", "＞")
	end := skipSpace(text, at+len(sign))
	switch sign {
	case "<", "＜":
		return Below, end
	case ">", "＞":
		if at > 0 && (text[at-1] == '-' || text[at-1] == '=') {
			return 0, at // the head of an arrow
		}
		return Above, end
	case "<=", "≤", "⩽":
		return AtMost, end
	case ">=", "≥", "⩾":
		return AtLeast, end
	}
	return 0, at
}

// groupMarks part thousands. The ordinary space comes last, and only Spaced reads it.
var groupMarks = []string{",", "\u202f", "\u2009", "'", "’", "{,}", " "}

// endOfMantissa passes over the whole part with its groups, and the decimals.
func endOfMantissa(text string, start int) int {
	at := skipDigits(text, start)
	mayHaveGroups := at > start && at-start <= 3 && text[start] != '0'
	if mark := prefix(text[at:], groupMarks...); mayHaveGroups && mark != "" && mark != " " {
		for strings.HasPrefix(text[at:], mark) && skipDigits(text, at+len(mark)) == at+len(mark)+3 {
			at += len(mark) + 3
		}
	}
	if strings.HasPrefix(text[at:], ".") && (at > start || mayStartWithPoint(text[:at])) {
		if end := skipDigits(text, at+1); end > at+1 {
			at = end
		}
	}
	return at
}

// mayStartWithPoint tells .05 from the ends of "1.2.05", "Fig.5" and "...5".
func mayStartWithPoint(before string) bool {
	last, _ := utf8.DecodeLastRuneInString(before)
	return last != '.' && !unicode.IsDigit(last) && !IsLatin(last)
}

// plainMantissa has no group marks. That of a bare power is 1.
func (n Number) plainMantissa() string {
	return strings.Map(func(r rune) rune {
		if r == '.' || unicode.IsDigit(r) {
			return r
		}
		return -1
	}, cmp.Or(n.Spelling.Mantissa, "1"))
}

// evaluate fills in the value and the precision, and refuses what a float cannot hold.
func (n *Number) evaluate() bool {
	plain := n.plainMantissa()
	_, decimals, _ := strings.Cut(plain, ".")
	power := 0
	if n.Spelling.Exponent != "" {
		power = n.Spelling.power()
		plain += "e" + strconv.Itoa(power)
	}
	face, err := strconv.ParseFloat(plain, 64)
	n.face, n.step = face, math.Pow10(power-len(decimals))
	if n.Sign != "" && n.Sign != "+" {
		n.face = -face
	}
	return err == nil && !math.IsInf(n.step, 0)
}

func prefix(text string, choices ...string) string {
	for _, choice := range choices {
		if strings.HasPrefix(text, choice) {
			return choice
		}
	}
	return ""
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func skipDigits(text string, at int) int {
	for at < len(text) && isDigit(text[at]) {
		at++
	}
	return at
}

// skipSpace passes over one space, or the carriage return that stands for a wrapped line.
// Wider gaps part columns, not a number from its unit.
func skipSpace(text string, at int) int {
	return at + len(prefix(text[at:], " ", "\r", "\u00a0", "\u202f", "\u2009"))
}
