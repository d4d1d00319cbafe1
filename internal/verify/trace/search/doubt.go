package search

import (
	"math"
	"slices"
)

// otherUnits are the factors by which a single cell may be in another unit than its column.
var otherUnits = []float64{100, 0.01, 1e3, 1e-3, 1 << 10, 1.0 / (1 << 10)}

// reviewMismatches withdraws the disagreements that say more about the source than about the figure.
func (t *tracing) reviewMismatches() {
	const telling, sure, farOff = 6, 20, 10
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
		ratio := math.Abs(f.Amount() / value)
		isFarOff := ratio > farOff || ratio < 1.0/farOff
		switch {
		case unit >= 0 && f.Bits >= telling:
			m.Term, m.Agrees = m.Term.Times(otherUnits[unit]), true
		case unit >= 0 && f.Amount() != 0, m.Bits < sure && (isPatchy || isFarOff):
			delete(t.Matches, f)
		}
	}
}
