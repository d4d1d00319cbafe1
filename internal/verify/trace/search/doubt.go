package search

import (
	"math"
	"slices"

	"pubcheck/internal/verify/trace/sheet"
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

// isNear reports whether a figure could be a value as it once was, or with a slip in its last digits.
func isNear(f *sheet.Figure, value float64) bool {
	const steps, share = 100, 0.25
	return math.Abs(f.Amount()-value) <= max(steps*f.Step()*f.Size, share*math.Abs(value))
}

// reviewMismatches withdraws the disagreements that say more about the source than about the figure.
func (t *tracing) reviewMismatches() {
	const telling, sure = 6, 20
	type shape struct {
		line *linePlace
		form string
	}
	proven := map[shape]bool{}
	for _, m := range t.Matches {
		if m.Agrees {
			proven[shape{m.line, t.Sheet.Form(m.Figure)}] = true
		}
	}
	isPatchy := 3*t.countAgreeing() < len(t.Sheet.Figures)
	for _, m := range t.InOrder() {
		if m.Agrees {
			continue
		}
		f, value := m.Figure, m.Term.Value*m.Figure.Size
		unit := slices.IndexFunc(otherUnits, func(factor float64) bool { return f.Fits(value * factor) })
		switch {
		case unit >= 0 && f.Bits >= telling:
			m.Term, m.Agrees = m.Term.Times(otherUnits[unit]), true
		case unit >= 0 && f.Amount() != 0, m.Bits < sure && (isPatchy || m.isFarOff()), !proven[shape{m.line, t.Sheet.Form(f)}]:
			delete(t.Matches, f)
		}
	}
}
