package number

import (
	"fmt"
	"math"
	"math/big"
	"strconv"
	"strings"
)

// Rewrite prints a value in this number's style: its scale, decimals, grouping and kind of sign.
// Halves round away from zero. It fails on a value that is not finite at that scale.
func (n Number) Rewrite(value float64) (sign, digits string, ok bool) {
	face := math.Abs(scaled(value, 1/n.Scale))
	exact, ok := new(big.Rat).SetString(strconv.FormatFloat(face, 'e', -1, 64))
	if !ok {
		return "", "", false
	}
	mantissa, exponent := n.Digits, ""
	if at := strings.IndexAny(mantissa, "eE"); at >= 0 {
		mantissa, exponent = mantissa[:at], mantissa[at:]
	}
	whole, decimals, _ := strings.Cut(mantissa, ".")
	if exponent == "" {
		digits = exact.FloatString(len(decimals))
	} else {
		digits, exponent = scientific(face, len(decimals), exponent)
	}
	switch {
	case value/n.Scale < 0 && strings.Trim(digits, "0.") != "":
		if sign = n.Sign; sign == "" || sign == "+" {
			sign = "-"
		}
	case n.Sign == "+":
		sign = "+"
	}
	if whole == "" {
		digits = strings.TrimPrefix(digits, "0")
	}
	return sign, group(digits, groupMark(whole[skipDigits(whole, 0):])) + exponent, true
}

// scientific keeps one digit before the point, and spells the exponent like the old one.
func scientific(face float64, decimals int, old string) (mantissa, exponent string) {
	mantissa, exponent, _ = strings.Cut(strconv.FormatFloat(face, 'e', -1, 64), "e")
	power, _ := strconv.Atoi(exponent)
	exact, _ := new(big.Rat).SetString(mantissa)
	if mantissa = exact.FloatString(decimals); strings.HasPrefix(mantissa, "10") {
		mantissa, power = "1"+mantissa[2:], power+1
	}
	sign := prefix(old[1:], "-", "+", "−")
	width := 1
	if strings.HasPrefix(old[1+len(sign):], "0") {
		width = len(old) - 1 - len(sign)
	}
	switch {
	case power < 0 && sign != "−":
		sign = "-"
	case power >= 0 && sign != "+":
		sign = ""
	}
	return mantissa, fmt.Sprintf("%s%s%0*d", old[:1], sign, width, max(power, -power))
}

func group(digits, mark string) string {
	for at := skipDigits(digits, 0) - 3; at > 0 && mark != ""; at -= 3 {
		digits = digits[:at] + mark + digits[at:]
	}
	return digits
}
