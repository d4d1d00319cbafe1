package search

import (
	"cmp"
	"math"
	"slices"

	"pubcheck/internal/verify/trace/sheet"
)

// operand is a number for each item of a view, or nil where it has none.
type operand []*Term

// formula computes a line from operands.
type formula struct {
	op       Op
	operands []operand
	// baseline is the item whose number is the last argument, or previousItem or noItem.
	baseline int
	swapped  bool // the baseline is the first argument
	abs      bool
	cost     float64
}

const (
	noItem       = -1
	previousItem = -2
)

var (
	pairOps       = []Op{Difference, Ratio, Change}
	derivedScales = []scale{{1, 0}, {100, 1}, {0.01, 1}, {-1, 1}, {-100, 2}, {1e3, 4}, {1e-3, 4}}
	// hints are words in the header of a line that is computed from others.
	hints = []string{
		"δ", "delta", "diff", "difference", "gain", "gap", "drop", "change", "improvement", "speedup", "ratio", "vs",
		"relative", "drift", "lift", "increase", "decrease", "margin", "rate", "mean", "overall", "total", "reduction", "overhead",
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

// derivation is the search for one line's formula.
type derivation struct {
	figures   []*sheet.Figure // by item; nil for those that are not wanted
	probes    []int           // the items with the most telling figures
	values    []float64
	mustAgree bool

	best      formula
	bestScale scale
	credit    float64 // the bits by which a formula is likely here
	bestGain  float64
	work      int
}

func (t *tracing) deriveLine(v *view, l *line) {
	const bitsOfHint, probes = 4, 3
	d := &derivation{figures: make([]*sheet.Figure, len(l.figures)), credit: familiar}
	isStale := func(f *sheet.Figure) bool { return t.Matches[f] != nil && !t.Matches[f].Agrees }
	stale, bits := slices.ContainsFunc(l.figures, isStale), 0.0
	seen := map[float64]bool{}
	for i, f := range l.figures {
		if t.isOpen(f) || stale && t.Matches[f] != nil {
			d.figures[i] = f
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
	d.probes = d.probes[:min(len(d.probes), probes)]
	exact, rounded := t.printedOperands(v, l)
	d.tryOperands(exact, 0, true)
	d.mustAgree = true
	d.tryOperands(rounded, 1, true) // authors often compute from the figures as they printed them
	d.mustAgree = false
	for _, a := range t.alignments(v) {
		d.tryOperands(a.operands(), 2, false)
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
	if mustAgree && slices.ContainsFunc(matches, func(m *Match) bool { return !m.Agrees }) {
		return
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
	for _, column := range best(votes, most, cmp.Compare) {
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

// tryOperands tries each formula on some operands. Runs of them are tried only if they are neighbours in print.
func (d *derivation) tryOperands(operands []operand, cost float64, areNeighbours bool) {
	const mostBaselines = 12
	n := len(operands)
	items := len(d.figures)
	for i, a := range operands {
		for _, op := range pairOps {
			for j, b := range operands {
				if i != j {
					pair := formula{op: op, operands: []operand{a, b}, baseline: noItem, cost: cost + log2(len(pairOps)*n*(n-1))}
					d.try(pair)
					pair.abs, pair.cost = true, pair.cost+1.5
					d.try(pair)
				}
			}
			for baseline := previousItem; baseline < items && items > 1; baseline++ {
				if baseline == noItem || baseline >= mostBaselines && baseline < items-1 {
					continue
				}
				against := formula{op: op, operands: operands[i : i+1], baseline: baseline, cost: cost + log2(2*len(pairOps)*n*items)}
				d.try(against)
				against.swapped, against.cost = true, against.cost+0.5
				d.try(against)
			}
		}
		for end := i + 2; end <= n && areNeighbours; end++ {
			for _, op := range []Op{Mean, Sum} {
				d.try(formula{op: op, operands: operands[i:end], baseline: noItem, cost: cost + log2(n*(n-end+i+1))})
			}
		}
	}
}

func (d *derivation) try(f formula) {
	d.work++
	var probed [3]float64
	for p, i := range d.probes {
		probed[p] = d.value(f, i)
	}
	for _, scale := range derivedScales {
		for p, i := range d.probes {
			if d.figures[i].Bound == 0 && d.figures[i].Fits(probed[p]*scale.factor) {
				d.weigh(f, scale)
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
		case seen[figure.Amount()] || i == f.baseline || figure.Bits < leastAnchorBits:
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

// args lists the terms of a formula for an item, or nothing if it lacks one.
func (f formula) args(item int, args []*Term) []*Term {
	for _, o := range f.operands {
		args = append(args, o[item])
	}
	switch {
	case f.baseline == previousItem && item == 0:
		return nil
	case f.baseline == previousItem:
		args = append(args, f.operands[0][item-1])
	case f.baseline != noItem:
		args = append(args, f.operands[0][f.baseline])
	}
	if slices.Contains(args, nil) {
		return nil
	}
	return args
}

func (d *derivation) value(f formula, item int) float64 {
	var room [8]*Term
	args := f.args(item, room[:0])
	if args == nil {
		return math.NaN()
	}
	d.values = d.values[:0]
	for _, arg := range args {
		d.values = append(d.values, arg.Value)
	}
	if f.swapped {
		slices.Reverse(d.values)
	}
	if f.abs {
		return math.Abs(f.op.apply(d.values...))
	}
	return f.op.apply(d.values...)
}

func (f formula) term(item int) *Term {
	args := f.args(item, nil)
	if args == nil {
		return nil
	}
	if f.baseline != noItem {
		args[1] = args[1].asBaseline()
	}
	if f.swapped {
		slices.Reverse(args)
	}
	term := combine(f.op, args...)
	if f.abs {
		term = combine(Abs, term)
	}
	if math.IsNaN(term.Value) || math.IsInf(term.Value, 0) {
		return nil
	}
	return term
}
