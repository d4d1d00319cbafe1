package search

import (
	"cmp"
	"slices"

	"pubcheck/internal/verify/trace/catalog"
)

// scaledColumn is a column of the matrix at one of scales.
type scaledColumn struct {
	column int32
	scale  int
}

func (a scaledColumn) compare(b scaledColumn) int {
	return cmp.Or(a.scale-b.scale, int(a.column-b.column))
}

// votes looks for a line's figures in the rows of their items.
func (a *alignment) votes(l *line) map[scaledColumn]float64 {
	const mostItems, mostHits = 24, 200
	votes := map[scaledColumn]float64{}
	voters := 0
	for i, places := range a.items {
		f := l.figures[i]
		if len(places) == 0 || !a.isOpen(f) || f.Bound != 0 || voters == mostItems {
			continue
		}
		if f.Amount() != 0 {
			voters++
		}
		for s, scale := range scales {
			if f.Amount() == 0 && s > 0 {
				break
			}
			for _, p := range places {
				entries := a.fitting(a.rows[p.row], f, p.factor*scale.factor)
				a.work -= 1 + min(len(entries), mostHits)
				for _, entry := range entries[:min(len(entries), mostHits)] {
					votes[scaledColumn{a.columnOf[entry], s}] += f.Bits / float64(len(places))
				}
			}
		}
	}
	return votes
}

// placeLines gives each line the column that fits it, the surest line first. The others are then
// cheapest where they differ from a placed one on few axes.
func (a *alignment) placeLines() {
	const mostWeighed = 40
	var all [][]*linePlace
	for _, l := range a.view.lines {
		var options []*linePlace
		votes := a.votes(l)
		leaders := best(votes, mostWeighed, scaledColumn.compare)
		for _, choice := range leaders {
			if 3*votes[choice] < votes[leaders[0]] {
				break
			}
			if p := a.weighLine(l, choice.column, scales[choice.scale]); p.mostlyAgrees() {
				options = append(options, p)
			}
		}
		if len(options) > 0 {
			slices.SortStableFunc(options, func(x, y *linePlace) int { return cmp.Compare(y.earned(), x.earned()) })
			all = append(all, options)
		}
	}
	slices.SortStableFunc(all, func(x, y []*linePlace) int { return cmp.Compare(y[0].earned(), x[0].earned()) })
	a.lines = nil
	for _, options := range all {
		if p := a.choose(options, all); p != nil {
			a.lines = append(a.lines, p)
		}
	}
}

func (a *alignment) weighLine(l *line, column int32, scale scale) *linePlace {
	p := &linePlace{line: l, column: column, scale: scale}
	seen := map[float64]bool{}
	for i, places := range a.items {
		if len(places) == 0 || places[0].isDoubtful {
			continue
		}
		fitting := slices.IndexFunc(places, func(item itemPlace) bool {
			_, fits, _ := a.compare(l.figures[i], item, p)
			return fits
		})
		// A guess that fails says little against the line.
		if isGuess := len(places) > 1 || places[0].agreed == 0 && !places[0].isNamed; fitting >= 0 || !isGuess {
			a.count(&p.tally, seen, l.figures[i], places[max(fitting, 0)], p)
		}
	}
	return p
}

func (t tally) mostlyAgrees() bool {
	return t.agreed >= max(t.missed, 1) && t.missed <= max(1, (t.agreed+t.missed)*3/10)
}

func (p *linePlace) gain() float64 { return p.earned() - p.cost }

// isConvincing asks less of a further line if its header names its column, or if it goes with another.
func (p *linePlace) isConvincing() bool {
	switch {
	case p.gain() >= lineMargin:
		return true
	case p.isCompanion && p.bits > 0 && p.agreed >= 3*p.missed:
		return p.gain() >= 1 || p.missed == 0 && p.agreed >= 3
	case !p.isNamed || p.scale.cost > 2:
		return false
	}
	return p.missed == 0 || p.agreed > p.missed && p.bits > 0 || p.bits-p.cost >= lineMargin
}

// choose returns nil if no option is convincing.
func (a *alignment) choose(options []*linePlace, all [][]*linePlace) *linePlace {
	var chosen *linePlace
	var bestGain float64
	for _, p := range options {
		if chosen != nil && p.earned() < bestGain && len(a.lines) > 0 {
			break // the options are in order, and no price is below 0
		}
		a.price(p)
		gain := p.gain()
		isTaken := slices.ContainsFunc(a.lines, func(l *linePlace) bool { return l.column == p.column && l.scale == p.scale })
		isFirst := len(a.lines) == 0
		// A rare statistic that nothing names and that does not even fit is the wrong one.
		const rare = 3
		entry := a.columns[p.column][0]
		isForced := p.missed > 0 && !a.open.has(len(a.axes)-1) && a.statisticCost(p.heading, entry) >= rare &&
			a.statisticCost(a.context, entry) >= rare && p.agreed < 4*p.missed
		if !isFirst && !p.isConvincing() || isForced || isTaken && gain < overwhelming {
			continue
		}
		if isFirst { // of several runs that fit it, the first line takes that which suits the others
			gain += a.support(p, all)
		}
		if chosen == nil || gain > bestGain {
			chosen, bestGain = p, gain
		}
	}
	for _, p := range options {
		if chosen != nil && a.staysInRun(p, chosen) {
			return p
		}
	}
	return chosen
}

// support sums what the lines earn that have an option with the same keys as p.
func (a *alignment) support(p *linePlace, all [][]*linePlace) (bits float64) {
	const weight = 0.25
	keys := ^a.open & (1<<len(a.frame.Keys) - 1)
	place := a.placeOn(keys, a.columns[p.column][0])
	for _, options := range all {
		i := slices.IndexFunc(options, func(o *linePlace) bool { return a.placeOn(keys, a.columns[o.column][0]) == place })
		if i >= 0 && options[i].line != p.line {
			bits += weight * max(options[i].earned(), 0)
		}
	}
	return bits
}

// staysInRun reports whether p is the same measure as chosen, in the files of the first line, while chosen is in
// files that its header does not mention. A stale figure must not pull its column into an older run.
func (a *alignment) staysInRun(p, chosen *linePlace) bool {
	if len(a.lines) == 0 || p.scale != chosen.scale || p.agreed < 2*p.missed {
		return false
	}
	own, other, first := a.columns[p.column][0], a.columns[chosen.column][0], a.columns[a.lines[0].column][0]
	moved := false
	for i := range a.axes {
		if a.open.has(i) || a.code(own, i) == a.code(other, i) {
			continue
		}
		isFile := a.axes[i].Key != nil && a.axes[i].Key.Kind == catalog.FileKey
		if !isFile || a.code(own, i) != a.code(first, i) || p.overlap(&a.axes[i], a.code(other, i)).Named() >= alike {
			return false
		}
		moved = true
	}
	return moved && !slices.ContainsFunc(a.lines, func(l *linePlace) bool { return l.column == p.column })
}

// price sets the cost of a line's choices: of all for the first line, and for the others of those in which
// they differ from the nearest line.
func (a *alignment) price(p *linePlace) {
	entry := a.columns[p.column][0]
	costs := make([]float64, len(a.axes))
	mentioned := make([]bool, len(a.axes))
	whole := p.scale.cost
	for i := range a.axes {
		if a.open.has(i) {
			continue
		}
		code := a.code(entry, i)
		rank := p.rank(&a.axes[i], code)
		mentioned[i] = rank == 1 && p.overlap(&a.axes[i], code).Named() >= alike
		costs[i] = log2(rank)
		if i >= len(a.frame.Keys) && a.isRemembered(p) {
			costs[i], mentioned[i] = 0, true
			continue
		}
		if i == len(a.axes)-1 {
			costs[i] = a.statisticCost(p.heading, entry)
			whole += min(costs[i], a.statisticCost(a.context, entry)+1)
			continue
		}
		whole += min(costs[i], log2(a.context.rank(&a.axes[i], code)))
	}
	ceiling := log2(len(a.columns)) + p.scale.cost + costs[len(costs)-1]/2
	p.cost, p.isNamed = min(whole, ceiling+whole/100), slices.Contains(mentioned, true)
	for _, near := range a.lines {
		cost, isNamed := 0.0, true
		if near.scale != p.scale {
			cost += p.scale.cost
		}
		for i := range a.axes {
			if !a.open.has(i) && a.code(entry, i) != a.code(a.columns[near.column][0], i) {
				cost += 1 + costs[i]
				isNamed = isNamed && (mentioned[i] || a.axes[i].Labels[a.code(entry, i)].Squashed() == "")
			}
		}
		if near == a.lines[0] || cost < p.cost {
			p.cost, p.isNamed = min(cost, ceiling+1+cost/100), isNamed && near.column != p.column
		}
	}
	if a.measureOf(p).Statistic == catalog.Sum && p.scale.factor > 1 {
		p.cost += odd // 100 times the sum of ten is better read as 1,000 times their mean
	}
	if slices.ContainsFunc(a.lines, func(near *linePlace) bool { return a.accompanies(p, near) }) {
		p.cost, p.isCompanion = min(p.cost, 1+a.measureOf(p).Statistic.Rarity/2), true
	}
}

func (a *alignment) measureOf(p *linePlace) catalog.Measure {
	return a.frame.Measures[a.frame.Entries[a.columns[p.column][0]].Measure]
}

// accompanies reports whether p counts the rows of another line, or is a further statistic of them in the same cells.
func (a *alignment) accompanies(p, other *linePlace) bool {
	keys := axisSet(1<<len(a.frame.Keys) - 1)
	if a.open&^keys != 0 || a.placeOn(keys&^a.open, a.columns[p.column][0]) != a.placeOn(keys&^a.open, a.columns[other.column][0]) {
		return false
	}
	own := a.measureOf(p)
	if own.Column == nil {
		return p.scale.factor == 1 && !a.frame.Entries[a.columns[p.column][0]].IsSingle
	}
	isSameScale := p.scale == other.scale || p.scale.factor == 1 || other.scale.factor == 1
	return p.heading == other.heading && own.Column == a.measureOf(other).Column && p.column != other.column && isSameScale
}

// statisticCost is next to nothing for a statistic that a heading names, and else goes by how rare it is.
func (a *alignment) statisticCost(h *heading, entry int32) float64 {
	axis := len(a.axes) - 1
	rarity := a.frame.Measures[a.frame.Entries[entry].Measure].Statistic.Rarity
	if overlap := h.overlap(&a.axes[axis], a.code(entry, axis)); overlap.Named() > 0 {
		return rarity / 8 / overlap.Named()
	}
	return rarity
}
