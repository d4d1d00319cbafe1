package search

import (
	"math"
	"slices"

	"pubcheck/internal/verify/trace/sheet"
)

// sure is the evidence, in bits, for a source that is not doubted for a figure that does not suit it.
const sure = 20

// telling is the bits of a figure that seldom agrees by chance, as one of two digits or more.
const telling = 6

// With more mismatches than this in a derived column, its formula or its source is not quite the author's.
const mostStale = 2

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
	const leastRanges = 3
	type shape struct {
		line *linePlace
		form sheet.Form
	}
	proven := map[shape]int{}
	for _, m := range t.Matches {
		if m.Agrees {
			proven[shape{m.line, t.Sheet.Form(m.Figure)}]++
			if m.line != nil { // for the figures that belong to no line
				proven[shape{nil, t.Sheet.Form(m.Figure)}]++
			}
		}
	}
	strays := map[int]int{} // by column, the mismatches that no line of the search stands behind
	for f, m := range t.Matches {
		if !m.Agrees && m.line == nil {
			strays[f.Column]++
		}
	}
	isPatchy := 3*t.countAgreeing() < len(t.Sheet.Figures)
	for _, m := range t.InOrder() {
		if m.Agrees {
			continue
		}
		f, value := m.Figure, m.Term.Value*m.Figure.Size
		unit := slices.IndexFunc(otherUnits, func(factor float64) bool { return f.Fits(value * factor) })
		form := t.Sheet.Form(f)
		isOddCell := proven[shape{m.line, form}] == 0 || form.IsRange && proven[shape{m.line, form}] < leastRanges
		isOtherColumn := m.line == nil && strays[f.Column] > mostStale
		switch {
		case unit >= 0 && f.Bits >= telling:
			m.Term, m.Agrees = m.Term.Times(otherUnits[unit]), true
		case unit >= 0 && f.Amount() != 0, m.Bits < sure && (isPatchy || m.isFarOff()), isOddCell, t.isAtOdds(m), isOtherColumn:
			delete(t.Matches, f)
		}
	}
}

// isAtOdds reports whether a match, such as an SD, is of other rows than the first figure in its cell.
func (t *tracing) isAtOdds(m *Match) bool {
	first := t.Matches[t.Sheet.Cells[m.Figure.Row][m.Figure.Column].Figures[0]]
	if first == nil || first.line == nil || m.line == nil {
		return m.Figure.Slot > 0 && first == nil
	}
	own, other := m.Term.Reads()[0].Frame, first.Term.Reads()[0].Frame
	return own != other && own.Relation == other.Relation
}
