package search

import (
	"math"
	"slices"
)

// otherUnits are the factors by which a single cell may be in another unit than its column.
var otherUnits = []float64{100, 0.01, 1e3, 1e-3, 1 << 10, 1.0 / (1 << 10)}

// isFarOff reports whether a figure differs from the data in its order of size, and not only in its last digits.
func (m *Match) isFarOff() bool {
	const factor, steps = 5, 100
	printed, computed := m.Figure.Value(), m.Term.Value
	isOtherSize := max(math.Abs(printed), math.Abs(computed)) > factor*min(math.Abs(printed), math.Abs(computed))
	return !m.Agrees && isOtherSize && math.Abs(printed-computed) > steps*m.Figure.Step()
}

// reviewMismatches withdraws the disagreements that say more about the source than about the figure.
func (t *tracing) reviewMismatches() {
	const telling, sure = 6, 20
	agreeing := 0
	for _, m := range t.Matches {
		if m.Agrees {
			agreeing++
		}
	}
	isPatchy := 3*agreeing < len(t.Sheet.Figures)
	for _, m := range t.InOrder() {
		if m.Agrees {
			continue
		}
		f, value := m.Figure, m.Term.Value*m.Figure.Size
		unit := slices.IndexFunc(otherUnits, func(factor float64) bool { return f.Fits(value * factor) })
		switch {
		case unit >= 0 && f.Bits >= telling:
			m.Term, m.Agrees = m.Term.Times(otherUnits[unit]), true
		case unit >= 0 && f.Amount() != 0, m.Bits < sure && (isPatchy || m.isFarOff()):
			delete(t.Matches, f)
		}
	}
}
