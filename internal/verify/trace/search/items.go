package search

import (
	"cmp"
	"slices"

	"pubcheck/internal/verify/trace/label"
)

// A label at least this like a name is taken to mean it, if no other name is as like.
const alike = 0.5

// ranking is how like an item's label each row of the matrix is.
type ranking struct {
	likeness []float32 // nil if the rows are too many
}

func (a *alignment) overlapOf(item int, row int32) (o label.Overlap) {
	for i := range a.axes {
		if a.open.has(i) {
			o = o.Add(a.view.items[item].overlap(&a.axes[i], a.code(a.rows[row][0], i)))
		}
	}
	return o
}

func (a *alignment) likeness(item int, row int32) float32 {
	compute := func(row int32) float32 { return float32(a.view.items[item].text.Likeness(a.overlapOf(item, row))) }
	if a.ranks[item] == nil {
		a.ranks[item] = &ranking{}
		if len(a.rows) <= mostRanked {
			a.work -= len(a.rows)
			for row := range a.rows {
				a.ranks[item].likeness = append(a.ranks[item].likeness, compute(int32(row)))
			}
		}
	}
	if known := a.ranks[item].likeness; known != nil {
		return known[row]
	}
	return compute(row)
}

// spells reports whether each of an item's labels that tells rows apart is a name of the row, letter for letter.
func (a *alignment) spells(item int, row int32) bool {
	heading := a.view.items[item]
	joined, found := "", 0
	for i := range a.axes {
		if a.open.has(i) {
			name := a.axes[i].Labels[a.code(a.rows[row][0], i)].Squashed()
			joined += name
			if slices.Contains(heading.names, name) {
				found++
			}
		}
	}
	return joined != "" && joined == heading.text.Squashed() || found > 0 && a.overlapOf(item, row).Named() == 1
}

// choices lists the rows that have an entry for a placed line.
func (a *alignment) choices() []int32 {
	has := make([]bool, len(a.rows))
	var rows []int32
	for _, l := range a.lines {
		a.work -= len(a.columns[l.column]) / 8
		for _, entry := range a.columns[l.column] {
			if row := a.rowOf[entry]; !has[row] {
				has[row], rows = true, append(rows, row)
			}
		}
	}
	slices.Sort(rows)
	return rows
}

// rank counts the choices that are at least as like an item's label as one row is.
func (a *alignment) rank(item int, row int32, choices []int32) (rank int) {
	own := a.likeness(item, row)
	if a.ranks[item].likeness == nil && a.spells(item, row) {
		return 1
	} else if a.ranks[item].likeness == nil || own == 0 {
		return len(choices)
	}
	a.work -= len(choices) / 16
	for _, other := range choices {
		if a.ranks[item].likeness[other] >= own {
			rank++
		}
	}
	return rank
}

// likestRow gives the one choice that is most like an item's label.
func (a *alignment) likestRow(item int, choices []int32) (row int32, ok bool) {
	if len(a.rows) > mostRanked {
		return 0, false
	}
	var best float32
	for _, choice := range choices {
		if likeness := a.likeness(item, choice); likeness > best {
			row, best, ok = choice, likeness, true
		} else if likeness == best {
			ok = false
		}
	}
	return row, ok
}

// namedRow gives the one choice that an item's label means.
func (a *alignment) namedRow(item int, choices []int32) (row int32, ok bool) {
	row, ok = a.likestRow(item, choices)
	return row, ok && (a.likeness(item, row) >= alike || a.overlapOf(item, row).Named() == 1 || a.spells(item, row))
}

// rowFactors are the units in which a single row may differ from the rest.
var rowFactors = []float64{100, 0.01, 1e3, 1e-3}

const rowFactorCost = 4

// options lists the rows in which an item's figures lie, the best first.
func (a *alignment) options(item int, choices []int32, factors ...float64) []itemPlace {
	const mostWeighed, mostHits = 6, 300
	var options []itemPlace
	for _, factor := range factors {
		votes := map[int32]float64{}
		for _, l := range a.lines {
			if f := l.figures[item]; a.isOpen(f) && f.Bound == 0 {
				entries := a.fitting(a.columns[l.column], f, factor*l.scale.factor)
				a.work -= 1 + min(len(entries), mostHits)
				for _, entry := range entries[:min(len(entries), mostHits)] {
					votes[a.rowOf[entry]] += f.Bits
				}
			}
		}
		for row := range votes {
			votes[row] += 2 * missCost * float64(a.likeness(item, row))
		}
		for _, row := range best(votes, mostWeighed, cmp.Compare) {
			options = append(options, a.weighItem(item, row, factor, choices))
		}
	}
	slices.SortStableFunc(options, func(x, y itemPlace) int { return cmp.Compare(y.gain(), x.gain()) })
	return options
}

// best gives the keys with the most votes, in an order that is the same on every run.
func best[K comparable](votes map[K]float64, n int, tie func(a, b K) int) []K {
	type entry struct {
		key   K
		votes float64
	}
	order := func(a, b entry) int {
		if a.votes != b.votes {
			return cmp.Compare(b.votes, a.votes)
		}
		return tie(a.key, b.key)
	}
	leaders := make([]entry, 0, min(n, len(votes))+1)
	for key, count := range votes {
		if e := (entry{key, count}); len(leaders) < n || order(e, leaders[n-1]) < 0 {
			at, _ := slices.BinarySearchFunc(leaders, e, order)
			leaders = slices.Insert(leaders, at, e)[:min(len(leaders)+1, n)]
		}
	}
	keys := make([]K, len(leaders))
	for i, e := range leaders {
		keys[i] = e.key
	}
	return keys
}

func (p itemPlace) gain() float64 { return p.earned() - p.cost }

func (a *alignment) weighItem(item int, row int32, factor float64, choices []int32) itemPlace {
	rank := a.rank(item, row, choices)
	p := itemPlace{row: row, factor: factor, cost: log2(rank)}
	p.isNamed = rank == 1 && (a.likeness(item, row) >= alike || a.spells(item, row))
	if !p.isNamed {
		p.cost += 1 + min(log2(rank)/3, 2) // other ranks would have done too
	}
	if a.open.has(len(a.axes) - 1) {
		p.cost += a.statisticCost(a.view.items[item], a.rows[row][0])
	}
	if factor != 1 {
		p.cost += rowFactorCost
	}
	seen := map[float64]bool{}
	for _, l := range a.lines {
		a.count(&p.tally, seen, l.figures[item], p, l)
	}
	return p
}

// guessItems gives each item a few rows, from the one line of a seed.
func (a *alignment) guessItems() {
	const mostGuesses = 3
	choices := a.choices()
	for i := range a.items {
		options := a.options(i, choices, 1)
		a.items[i] = options[:min(len(options), mostGuesses)]
		if row, ok := a.namedRow(i, choices); ok && len(options) == 0 && a.spells(i, row) {
			a.items[i] = []itemPlace{{row: row, factor: 1}}
		}
	}
}

// placeItems gives each item the row that its figures and its label speak for, the surest items first.
func (a *alignment) placeItems() {
	type option struct {
		item int
		itemPlace
	}
	var all []option
	choices := a.choices()
	for i := range a.items {
		a.items[i] = nil
		options := a.options(i, choices, 1)
		if !slices.ContainsFunc(options, itemPlace.isConvincing) {
			options = a.options(i, choices, rowFactors...)
		}
		named, hasName := a.namedRow(i, choices)
		if hasName {
			options = append(options, a.weighItem(i, named, 1, choices))
		}
		for _, p := range options {
			if p.isConvincing() && (!hasName || !a.isStray(i, p, named)) {
				all = append(all, option{i, p})
			}
		}
	}
	sureness := func(o option) float64 {
		if o.isNamed && o.missed == 0 {
			return o.gain() + overwhelming
		}
		return o.gain()
	}
	slices.SortStableFunc(all, func(x, y option) int { return cmp.Compare(sureness(y), sureness(x)) })
	taken := map[int32]bool{}
	for _, o := range all {
		if a.items[o.item] == nil && (!taken[o.row] || o.gain() >= overwhelming || o.isNamed && o.missed == 0) {
			a.items[o.item], taken[o.row] = []itemPlace{o.itemPlace}, true
		}
	}
}

// isStray reports whether an item's figures only happen to be in a row, which must not hide that the row
// that its label names disagrees.
func (a *alignment) isStray(item int, p itemPlace, named int32) bool {
	own, best := a.likeness(item, p.row), a.likeness(item, named)
	isLessAlike := own < best && a.spells(item, named) || 2*own < best
	return isLessAlike && p.gain() < overwhelming && !a.view.items[item].text.HasOtherNumber(a.overlapOf(item, named))
}

func (p itemPlace) isConvincing() bool {
	if p.isNamed && p.factor == 1 {
		return p.agreed > 0 && p.agreed >= p.missed
	}
	return p.gain() >= itemMargin && (p.agreed > p.missed || p.agreed == p.missed && p.gain() >= 2*itemMargin)
}

// mixesRuns reports whether the items differ on an axis that they do not need, that their labels do not
// mention, and on which they had a choice: as when each is taken from the run that suits it.
func (a *alignment) mixesRuns() bool {
	for axis := range a.axes {
		if !a.open.has(axis) || a.axes[axis].Key == nil {
			continue
		}
		others := a.open &^ (1 << axis)
		rowsAt := map[uint64]int{}
		for _, row := range a.choices() {
			rowsAt[a.placeOn(others, a.rows[row][0])]++
		}
		places, codes := map[uint64]bool{}, map[int32]bool{}
		placed, mentioned, chosen := 0, 0.0, 0
		for i, item := range a.items {
			if len(item) == 0 {
				continue
			}
			entry := a.rows[item[0].row][0]
			place, code := a.placeOn(others, entry), a.code(entry, axis)
			placed, places[place], codes[code] = placed+1, true, true
			mentioned += a.view.items[i].overlap(&a.axes[axis], code).Named()
			if rowsAt[place] > 1 {
				chosen++
			}
		}
		if len(codes) > 1 && len(places) == placed && chosen > 0 && mentioned < alike*float64(placed) {
			return true
		}
	}
	return false
}
