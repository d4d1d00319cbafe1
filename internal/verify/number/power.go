package number

import (
	"strconv"
	"strings"
)

// RaisedDigits are the superscripts 0 to 9.
const RaisedDigits = "⁰¹²³⁴⁵⁶⁷⁸⁹"

var (
	lower = strings.NewReplacer("⁰", "0", "¹", "1", "²", "2", "³", "3", "⁴", "4", "⁵", "5", "⁶", "6", "⁷", "7", "⁸", "8", "⁹", "9",
		"⁻", "-", "⁺", "+", "−", "-", "–", "-")
	raise = strings.NewReplacer("0", "⁰", "1", "¹", "2", "²", "3", "³", "4", "⁴", "5", "⁵", "6", "⁶", "7", "⁷", "8", "⁸", "9", "⁹",
		"-", "⁻", "+", "⁺")
)

const maxExponentDigits = 3

// Spelling is a number's digits in their parts: 1.2, "×10^{", -5 and "}". A bare power has no mantissa.
type Spelling struct{ Mantissa, Base, Exponent, Close string }

func (s Spelling) String() string { return s.Mantissa + s.Base + s.Exponent + s.Close }

// IsPower reports whether the number is printed with a power of ten, as 1.2×10⁻⁵ and 10^-3 are.
func (n Number) IsPower() bool { return strings.Contains(n.Spelling.Base, "10") }

// readExponent reads what may follow a mantissa: e-5, or a power of ten. A mantissa of 10 may be the base itself.
func readExponent(mantissa, rest string) Spelling {
	if letter := prefix(rest, "e", "E"); letter != "" {
		if exponent := integer(rest[1:]); exponent != "" {
			return Spelling{Mantissa: mantissa, Base: letter, Exponent: exponent}
		}
	}
	if power, ok := readPower("10", rest); ok && mantissa == "10" {
		return power
	}
	at := skipSpace(rest, 0)
	if times := prefix(rest[at:], "×", "x", "·", "⋅", "*", `\times`, `\cdot`); times != "" {
		at = skipSpace(rest, at+len(times))
		if strings.HasPrefix(rest[at:], "10") {
			if power, ok := readPower(rest[:at+2], rest[at+2:]); ok {
				power.Mantissa = mantissa
				return power
			}
		}
	}
	return Spelling{Mantissa: mantissa}
}

// readPower reads the ⁻⁵, ^-5, ^{-5} or ^(-5) after a base.
func readPower(base, rest string) (Spelling, bool) {
	sign := prefix(rest, "⁻", "⁺")
	if end := len(rest) - len(strings.TrimLeft(rest[len(sign):], RaisedDigits)); end > len(sign) {
		return Spelling{Base: base, Exponent: rest[:end]}, integer(lower.Replace(rest[:end])) != ""
	}
	opener := prefix(rest, "^{", "^(", "^")
	if opener == "" {
		return Spelling{}, false
	}
	power := Spelling{Base: base + opener, Exponent: integer(rest[len(opener):])}
	power.Close = map[string]string{"^{": "}", "^(": ")"}[opener]
	after := rest[len(opener)+len(power.Exponent):]
	isFraction := strings.HasPrefix(after, ".") && skipDigits(after, 1) > 1
	return power, power.Exponent != "" && strings.HasPrefix(after, power.Close) && !isFraction
}

// integer gives the signed exponent that a text starts with.
func integer(text string) string {
	start := len(prefix(text, "-", "+", "−", "–"))
	if end := skipDigits(text, start); end > start && end-start <= maxExponentDigits {
		return text[:end]
	}
	return ""
}

func (s Spelling) power() int {
	power, _ := strconv.Atoi(lower.Replace(s.Exponent)) // no exponent is 0
	return power
}

// WithoutPower is the number without its power of ten: the mantissa, or the 10 of a bare power.
func (n Number) WithoutPower() Number {
	n.Spelling = Spelling{Mantissa: n.Spelling.Mantissa}
	if n.Spelling.Mantissa == "" {
		n.Spelling.Mantissa = "10"
	}
	n.Digits = n.Spelling.Mantissa
	n.DigitsEnd = n.DigitsAt + len(n.Digits)
	n.evaluate()
	return n.Unscaled()
}
