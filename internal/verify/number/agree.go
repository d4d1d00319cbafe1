package number

import (
	"fmt"
	"math"
	"strconv"
	"strings"
)

// noise is the share of a value by which floating-point arithmetic may be off.
const noise = 1e-9

// Tolerance widens the printed precision. The zero value adds nothing.
type Tolerance struct {
	Absolute float64 // in the unit of the computed value
	Relative float64 // as a share of the computed value
	// Chance is how far resampling may move the value. It adds to the rest, and to a bound.
	Chance float64
}

// ParseTolerance reads "0.001" or "5%". An empty text is no tolerance.
func ParseTolerance(text string) (Tolerance, error) {
	if text == "" {
		return Tolerance{}, nil
	}
	digits, relative := strings.CutSuffix(strings.TrimSpace(text), "%")
	amount, err := strconv.ParseFloat(strings.TrimSpace(digits), 64)
	switch {
	case err != nil || !(amount >= 0) || math.IsInf(amount, 0):
		return Tolerance{}, fmt.Errorf("%q is no tolerance; write an amount such as 0.001, or a share such as 5%%", text)
	case relative:
		return Tolerance{Relative: amount / 100}, nil
	}
	return Tolerance{Absolute: amount}, nil
}

// Step is one unit of the last printed digit, with the scale applied.
func (n Number) Step() float64 { return math.Abs(n.step * n.Scale) }

// Exact is the number without the room that rounding gives.
func (n Number) Exact() Number {
	n.step = 0
	return n
}

// noiseIn leaves a count, which a float holds exactly, no room to be off by one.
func (n Number) noiseIn(size float64) float64 {
	const largestCount, smallShare = 1e15, 1e-3
	if isCount := size == math.Trunc(size) && size < largestCount; isCount && n.Step() >= 1 {
		return min(noise*size, smallShare*n.Step())
	}
	return noise * size
}

// HasDigitsOf reports whether two numbers have the same value and precision, however each is scaled or grouped.
func (n Number) HasDigitsOf(other Number) bool {
	significant := func(n Number) string { return strings.TrimLeft(strings.ReplaceAll(n.plainMantissa(), ".", ""), "0") }
	samePrecision := math.Abs(n.Step()/other.Step()-1) < noise
	return samePrecision && significant(n) == significant(other) && n.Value()*other.Value() >= 0
}

// Agrees reports whether the printed number is true of a value. At a tie both neighbours are.
func (n Number) Agrees(value float64, within Tolerance) bool {
	printed, size := n.Value(), math.Abs(value)
	slack := max(n.Step()/2, within.Absolute, within.Relative*size) + within.Chance + n.noiseIn(size)
	near := !math.IsInf(value, 0) && math.Abs(value-printed) <= slack
	switch n.Bound {
	case Below:
		return value-within.Chance < printed-noise*math.Abs(printed)
	case Above:
		return value+within.Chance > printed+noise*math.Abs(printed)
	case AtMost:
		return value <= printed || near
	case AtLeast:
		return value >= printed || near
	}
	return near
}
