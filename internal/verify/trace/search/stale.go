package search

import "slices"

// placeDoubtfulItems ties the items whose figures disagree to the rows that are still free, by their labels if those
// have proved reliable, or by their other figures. Any other may be cited from elsewhere, and stays untraced.
func (a *alignment) placeDoubtfulItems() {
	if !slices.ContainsFunc(a.items, func(places []itemPlace) bool { return len(places) == 0 }) {
		return
	}
	choices := a.choices()
	a.placeAmong(choices)
	if kin := a.kinOfPlaced(choices); len(kin) < len(choices) {
		a.placeAmong(kin)
	}
}

// kinOfPlaced keeps the rows whose names have the words that all placed rows share, as the SIMD of Sort_SIMD and Scan_SIMD.
func (a *alignment) kinOfPlaced(choices []int32) []int32 {
	wordsOf := func(row int32) (words []string) {
		for i := range a.axes {
			if a.open.has(i) {
				words = append(words, a.axes[i].Labels[a.code(a.rows[row][0], i)].Words()...)
			}
		}
		return words
	}
	var shared []string
	placed := 0
	for _, places := range a.items {
		if len(places) > 0 {
			words := wordsOf(places[0].row)
			placed++
			if placed == 1 {
				shared = words
			}
			shared = slices.DeleteFunc(shared, func(word string) bool { return !slices.Contains(words, word) })
		}
	}
	if placed < 3 || len(shared) == 0 || len(choices) > mostRanked {
		return choices
	}
	return slices.DeleteFunc(slices.Clone(choices), func(row int32) bool {
		words := wordsOf(row)
		return slices.ContainsFunc(shared, func(word string) bool { return !slices.Contains(words, word) })
	})
}

func (a *alignment) placeAmong(choices []int32) {
	taken := map[int32]bool{}
	var likenesses []float32
	for i, places := range a.items {
		if len(places) > 0 {
			taken[places[0].row] = true
			if !places[0].isDoubtful && a.rank(i, places[0].row, choices) <= 2 {
				likenesses = append(likenesses, a.likeness(i, places[0].row))
			}
		}
	}
	slices.Sort(likenesses)
	trustsLabels := len(likenesses) >= max(min(2, len(a.items)-1), 1) && 2*len(likenesses) >= len(taken)
	for i, places := range a.items {
		if len(places) > 0 {
			continue
		}
		p, ok := a.placeByOtherFigures(i, choices, taken)
		if !ok && trustsLabels {
			p, ok = a.placeByLabel(i, choices, taken, likenesses[(len(likenesses)-1)/4])
		}
		if ok {
			p.isDoubtful = true
			a.items[i], taken[p.row] = []itemPlace{p}, true
		}
	}
}

// placeByLabel takes the row that is most like an item's label, if it is about as like it as the placed rows are.
func (a *alignment) placeByLabel(item int, choices []int32, taken map[int32]bool, usual float32) (p itemPlace, ok bool) {
	const nearly = 0.75
	row, ok := a.likestRow(item, choices)
	if !ok || taken[row] {
		return p, false
	}
	likeness, isLastFree := a.likeness(item, row), len(taken) == len(choices)-1 && len(taken) == len(a.items)-1
	isUsual := likeness >= nearly*usual || isLastFree && likeness >= alike
	hasRival := slices.ContainsFunc(a.options(item, choices, 1), func(o itemPlace) bool {
		return o.missed == 0 && !taken[o.row] && a.likeness(item, o.row) >= nearly*likeness
	})
	isClose := isUsual && !hasRival && !a.view.items[item].text.HasOtherNumber(a.overlapOf(item, row))
	p = a.weighItem(item, row, 1, choices)
	if p.agreed == 0 && !slices.ContainsFunc(a.lines, (*linePlace).isVaried) {
		return p, false // a setting that many rows share, such as a resolution, is too weak a tie
	}
	// Where several figures of a row all disagree, a label that is only close may well mean something else.
	// So may the name of a field, such as total, whose value is nothing like the figure.
	isField := a.open>>len(a.frame.Keys) != 0
	isSpelt := a.spells(item, row) && isUsual && (!isField || a.isNearRow(item, p))
	return p, p.missed > 0 && (isSpelt || isClose && (p.agreed > 0 || p.missed == 1 && a.isNearRow(item, p)))
}

func (a *alignment) isNearRow(item int, p itemPlace) bool {
	return !slices.ContainsFunc(a.lines, func(l *linePlace) bool {
		entry, _, ok := a.compare(l.figures[item], p, l)
		return ok && !isNear(l.figures[item], a.value(entry)*l.scale.factor)
	})
}

// placeByOtherFigures takes a free row that all but one of an item's figures fit, beyond chance among the free rows.
func (a *alignment) placeByOtherFigures(item int, choices []int32, taken map[int32]bool) (itemPlace, bool) {
	const margin = 6
	free := slices.DeleteFunc(slices.Clone(choices), func(row int32) bool { return taken[row] })
	for _, p := range a.options(item, free, 1) {
		isBeyondChance := p.bits-log2(a.rank(item, p.row, free))-log2(len(a.lines)) >= margin
		if slices.Contains(free, p.row) && p.missed == 1 && isBeyondChance && len(taken) >= 2 {
			return p, true
		}
	}
	return itemPlace{}, false
}

// isVaried reports whether most of a line's figures differ from each other.
func (p *linePlace) isVaried() bool {
	amounts, printed := map[float64]bool{}, 0
	for _, f := range p.figures {
		if f != nil {
			amounts[f.Amount()] = true
			printed++
		}
	}
	return 2*len(amounts) > printed
}
