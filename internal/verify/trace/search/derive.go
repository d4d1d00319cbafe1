package search

import (
	"cmp"
	"math"
	"slices"

	"pubcheck/internal/verify/trace/sheet"
)

var (
	derivedScales = []scale{{1, 0}, {100, 1}, {0.01, 1}, {-1, 1}, {-100, 2}, {1e3, 4}, {1e-3, 4}, {1e6, 5}}
	// hints are words in the header of a line that is computed from others.
	hints = []string{
		"δ", "delta", "diff", "difference", "gain", "gap", "drop", "change", "improvement", "speedup", "ratio", "vs",
		"relative", "drift", "lift", "increase", "decrease", "margin", "rate", "mean", "overall", "total", "reduction", "overhead",
		"error", "per",
	}
)

// derive tries arithmetic on the lines that are left, and on those that a source explains only in part.
func (t *tracing) derive() {
	if len(t.accepted)+len(t.byName) == 0 {
		return
	}
	for range 2 { // what is derived may be an operand in turn
		before := len(t.Matches)
		for _, v := range t.views {
			for _, l := range v.lines {
				t.deriveLine(v, l)
			}
		}
		if len(t.Matches) == before {
			return
		}
	}
}

const mostProbes = 3

// derivation is the search for one line's formula.
type derivation struct {
	figures   []*sheet.Figure // by item; nil for those that are not wanted
	probes    []int           // the items with the most telling figures
	present   []float64       // by item, the entry that its figure already agrees with
	ranges    [][][2]float64  // by scale and probe, the values that fit
	values    []float64
	baselines []baseline
	mustAgree bool

	best      formula
	bestScale scale
	credit    float64 // the bits by which a formula is likely here
	bestGain  float64
	work      int
}

func (t *tracing) deriveLine(v *view, l *line) {
	const bitsOfHint = 4
	d := &derivation{figures: make([]*sheet.Figure, len(l.figures)), present: make([]float64, len(l.figures)), credit: familiar}
	isStale := func(f *sheet.Figure) bool { return t.Matches[f] != nil && !t.Matches[f].Agrees }
	stale, bits := slices.ContainsFunc(l.figures, isStale), 0.0
	seen := map[float64]bool{}
	for i, f := range l.figures {
		if t.isOpen(f) || stale && t.Matches[f] != nil {
			d.figures[i], d.present[i] = f, math.NaN()
			if m := t.Matches[f]; m != nil && m.Agrees {
				d.present[i] = m.Term.Reads()[0].Value
			}
			if f.Bits >= leastAnchorBits && !seen[f.Amount()] {
				d.probes, bits, seen[f.Amount()] = append(d.probes, i), bits+f.Bits, true
			}
		}
	}
	isSigned := slices.ContainsFunc(d.figures, func(f *sheet.Figure) bool { return f != nil && f.Sign == "+" })
	if isSigned || l.text.HasWord(hints...) {
		d.credit += bitsOfHint
	}
	d.bestGain = leastEvidence - d.credit
	if bits < d.bestGain+2 || t.work <= 0 {
		return
	}
	slices.SortStableFunc(d.probes, func(a, b int) int { return cmp.Compare(d.figures[b].Bits, d.figures[a].Bits) })
	d.probes = d.probes[:min(len(d.probes), mostProbes)]
	for _, scale := range derivedScales {
		ranges := make([][2]float64, len(d.probes))
		for p, i := range d.probes {
			ranges[p][0], ranges[p][1] = d.figures[i].Range(scale.factor, 1)
		}
		d.ranges = append(d.ranges, ranges)
	}
	d.baselines = baselinesOf(v)
	exact, rounded := t.printedOperands(v, l)
	d.tryOperands(exact, 0)
	d.mustAgree = true
	d.tryOperands(rounded, 1) // authors often compute from the figures as they printed them
	d.mustAgree = false
	for _, a := range t.alignments(v) {
		d.tryOperands(a.operands(), 2)
	}
	t.work -= d.work
	if d.best.operands != nil {
		t.acceptDerived(d, stale)
	}
}

func (t *tracing) alignments(v *view) (all []*alignment) {
	const most = 4
	for _, f := range t.accepted {
		all = append(all, f.alignment)
	}
	all = slices.DeleteFunc(append(all, t.byName...), func(a *alignment) bool { return a.view != v })
	return all[:min(len(all), most)]
}

func (t *tracing) acceptDerived(d *derivation, mustAgree bool) {
	var matches []*Match
	for i, f := range d.figures {
		if term := d.best.term(i); f != nil && term != nil {
			agrees := f.Fits(term.Value * d.bestScale.factor)
			matches = append(matches, &Match{Figure: f, Term: term.Times(d.bestScale.factor / f.Size), Agrees: agrees})
		}
	}
	agreeing := slices.DeleteFunc(slices.Clone(matches), func(m *Match) bool { return !m.Agrees })
	if missed := len(matches) - len(agreeing); mustAgree && missed > 0 {
		return
	} else if missed > mostStale {
		matches = agreeing
	}
	for _, m := range matches {
		m.Bits, t.Matches[m.Figure] = d.bestGain+d.credit, m
	}
}

// printedOperands gives the data behind the view's other lines, as it is and rounded as it is printed.
func (t *tracing) printedOperands(v *view, except *line) (exact, rounded []operand) {
	const most = 60
	lines := slices.Clone(v.lines)
	slices.SortStableFunc(lines, func(a, b *line) int { return a.slot - b.slot })
	for _, l := range lines {
		terms, short := make(operand, len(l.figures)), make(operand, len(l.figures))
		for i, f := range l.figures {
			if m := t.Matches[f]; m != nil && l != except {
				terms[i], short[i] = m.Term.Times(f.Size), m.Term.rounded(f.Step()).Times(f.Size)
			}
		}
		if slices.ContainsFunc(terms, func(t *Term) bool { return t != nil }) && len(exact) < most {
			exact, rounded = append(exact, terms), append(rounded, short)
		}
	}
	return exact, rounded
}

// operands gives the columns of the matrix that most items have, those nearest to the placed lines first.
func (a *alignment) operands() (operands []operand) {
	const most, mostEntries = 48, 2000
	votes := map[int32]float64{}
	for _, places := range a.items {
		if len(places) > 0 && len(a.rows[places[0].row]) <= mostEntries {
			for _, entry := range a.rows[places[0].row] {
				votes[a.columnOf[entry]]++
			}
		}
	}
	for column := range votes {
		entry := a.columns[column][0]
		if a.frame.Measures[a.frame.Entries[entry].Measure].Statistic.Rarity > 1 {
			delete(votes, column)
			continue
		}
		for i := range a.frame.Keys {
			if len(a.lines) > 0 && !a.open.has(i) && a.code(entry, i) != a.code(a.columns[a.lines[0].column][0], i) {
				votes[column] -= 0.1
			}
		}
	}
	// Like statistics become neighbours, in the order of the data, so that a run of them can be averaged.
	columns := best(votes, most, cmp.Compare)
	statisticOf := func(column int32) int32 { return a.code(a.columns[column][0], len(a.axes)-1) }
	slices.SortFunc(columns, func(x, y int32) int { return int(cmp.Or(statisticOf(x)-statisticOf(y), x-y)) })
	for _, column := range columns {
		terms := make(operand, len(a.items))
		for i, places := range a.items {
			if len(places) == 0 {
				continue
			}
			if entry, ok := a.at(places[0].row, column); ok {
				terms[i] = read(a.frame, entry)
			}
		}
		operands = append(operands, terms)
	}
	return operands
}

// try weighs a formula at each scale at which it gives one of the most telling figures.
func (d *derivation) try(f formula) {
	const cost = 3
	d.work += cost
	var probed [mostProbes]float64
	for p, i := range d.probes {
		probed[p] = d.value(f, i)
	}
	for s, ranges := range d.ranges {
		for p, r := range ranges {
			if r[0] <= probed[p] && probed[p] <= r[1] {
				d.weigh(f, derivedScales[s])
				break
			}
		}
	}
}

func (d *derivation) weigh(f formula, scale scale) {
	var t tally
	seen := map[float64]bool{}
	d.work += len(d.figures)
	for i, figure := range d.figures {
		if figure == nil {
			continue
		}
		switch value := d.value(f, i); {
		case math.IsNaN(value) || math.IsInf(value, 0):
		case !figure.Fits(value * scale.factor):
			t.missed++
		case slices.Contains(d.values, d.present[i]):
			t.agreed++ // adding next to nothing to the right number must not excuse a stale one
		case seen[figure.Amount()] || f.baseline != nil && f.baseline[i] == i || figure.Bits < leastAnchorBits:
			t.agreed++
		default:
			seen[figure.Amount()] = true
			t.agreed, t.bits = t.agreed+1, t.bits+figure.Bits
		}
	}
	agrees := t.missed == 0 || t.mostlyAgrees() && t.agreed >= 2*t.missed && !d.mustAgree
	if gain := t.earned() - f.cost - scale.cost; agrees && gain > d.bestGain {
		d.best, d.bestScale, d.bestGain = f, scale, gain
	}
}
