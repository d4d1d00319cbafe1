package number

import (
	"fmt"
	"math"
	"math/big"
	"strconv"
	"strings"
)

// Rewrite prints a value in this number's style: its scale, decimals, grouping and kind of sign.
// Halves round away from zero. It fails on a value that the style cannot show.
func (n Number) Rewrite(value float64) (sign string, digits Spelling, ok bool) {
	face := math.Abs(scaled(value, 1/n.Scale))
	if math.IsInf(face, 0) || math.IsNaN(face) {
		return "", Spelling{}, false
	}
	digits = n.Spelling
	whole, decimals, _ := strings.Cut(digits.Mantissa, ".")
	mantissa := rounded(strconv.FormatFloat(face, 'e', -1, 64), len(decimals))
	if digits.Base != "" {
		mantissa, digits.Exponent = scientific(face, len(decimals), digits.Exponent)
	}
	switch {
	case value/n.Scale < 0 && strings.Trim(mantissa, "0.") != "":
		sign = n.Sign
		if sign == "" || sign == "+" {
			sign = "-"
		}
	case n.Sign == "+":
		sign = "+"
	}
	if digits.Mantissa == "" {
		return sign, digits, mantissa == "1"
	}
	if whole == "" {
		mantissa = strings.TrimPrefix(mantissa, "0")
	}
	afterFirstGroup := whole[skipDigits(whole, 0):]
	digits.Mantissa = group(mantissa, prefix(afterFirstGroup, groupMarks...))
	return sign, digits, true
}

// rounded works on the shortest decimal form, so that 1.005 becomes 1.01.
func rounded(decimal string, places int) string {
	exact, _ := new(big.Rat).SetString(decimal)
	return exact.FloatString(places)
}

// scientific keeps one digit before the point, and spells the exponent like the old one.
func scientific(face float64, decimals int, old string) (mantissa, exponent string) {
	mantissa, exponent, _ = strings.Cut(strconv.FormatFloat(face, 'e', -1, 64), "e")
	power, _ := strconv.Atoi(exponent)
	mantissa = rounded(mantissa, decimals)
	if strings.HasPrefix(mantissa, "10") {
		mantissa, power = "1"+mantissa[2:], power+1
	}
	isRaised := strings.ContainsAny(old, RaisedDigits)
	if isRaised {
		old = lower.Replace(old)
	}
	sign := prefix(old, "-", "+", "−", "–")
	width := 1
	if strings.HasPrefix(old[len(sign):], "0") {
		width = len(old) - len(sign)
	}
	switch {
	case power < 0 && (sign == "" || sign == "+"):
		sign = "-"
	case power >= 0 && sign != "+":
		sign = ""
	}
	exponent = fmt.Sprintf("%s%0*d", sign, width, max(power, -power))
	if isRaised {
		exponent = raise.Replace(exponent)
	}
	return mantissa, exponent
}

func group(digits, mark string) string {
	for at := skipDigits(digits, 0) - 3; at > 0 && mark != ""; at -= 3 {
		digits = digits[:at] + mark + digits[at:]
	}
	return digits
}

// Show prints a value to be read beside this number: at its scale, with two more digits, and without the unit.
// It takes more digits where fewer would hide the size of the value, or that the two disagree.
func (n Number) Show(value float64) string {
	const moreDigits, mostDigits, smallest, largest = 2, 9, 1e-4, 1e15
	face := scaled(value, 1/n.Scale)
	size := math.Abs(face)
	_, decimals, _ := strings.Cut(n.Spelling.Mantissa, ".")
	if size != 0 && (n.Spelling.Base != "" || size < smallest || !(size < largest)) {
		return strconv.FormatFloat(face, 'g', 1+moreDigits+min(len(decimals), mostDigits), 64)
	}
	places := len(decimals) + moreDigits
	if size > 0 && size < 1 {
		places = max(places, moreDigits-int(math.Floor(math.Log10(size))))
	}
	for last := places + mostDigits; places < last; places++ {
		shown, _ := strconv.ParseFloat(strconv.FormatFloat(face, 'f', places, 64), 64)
		if n.Agrees(scaled(shown, n.Scale), Tolerance{}) == n.Agrees(value, Tolerance{}) {
			break
		}
	}
	digits := strings.TrimSuffix(strings.TrimRight(strconv.FormatFloat(size, 'f', places, 64), "0"), ".")
	if strings.Contains(n.Spelling.Mantissa, ",") {
		digits = group(digits, ",")
	}
	if face < 0 {
		return "-" + digits
	}
	return digits
}
