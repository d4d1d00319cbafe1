package search

import (
	"math"

	"pubcheck/internal/verify/trace/catalog"
	"pubcheck/internal/verify/trace/sheet"
)

// Evidence is counted in bits. An agreement earns those of its figure; each choice costs those of picking
// one of the choices that there were, or of those whose names are at least as like the label.
const (
	missCost = 3 // of a figure that disagrees
	// An item or a line that no label vouches for must earn this much by itself.
	itemMargin, lineMargin = 3, 5
	// With this much, values outweigh labels.
	overwhelming = 12
	// More names than this are not ranked by likeness.
	mostRanked = 2000
)

// alignment ties the items and lines of a view to the rows and columns of a matrix.
type alignment struct {
	*tracing
	*matrix
	seed  seed
	view  *view
	items [][]itemPlace // by item: at first several guesses, in the end one or none
	lines []*linePlace

	ranks []*ranking // by item
}

type itemPlace struct {
	row    int32
	factor float64 // for a row in another unit than the rest
	cost   float64
	tally
	isNamed bool // its label picks this row
	// isDoubtful says that only its label ties it, and its figures disagree.
	isDoubtful bool
}

type linePlace struct {
	*line
	column int32
	scale  scale
	cost   float64
	tally
	isNamed bool
	// isCompanion says that it is the size of a placed line's groups, or the spread printed beside that line.
	isCompanion bool
}

// tally counts how some figures compare with their entries.
type tally struct {
	agreed, missed int
	bits           float64
}

func (t tally) earned() float64 { return t.bits - missCost*float64(t.missed) }

// align grows a seed by turns: the lines that are placed suggest rows for the items, and those columns for the lines.
func (t *tracing) align(s seed) *alignment {
	a := &alignment{tracing: t, matrix: t.matrixOf(s.frame, s.open), seed: s, view: s.view}
	a.items, a.ranks = make([][]itemPlace, len(s.view.items)), make([]*ranking, len(s.view.items))
	if s.line == nil {
		a.placeItemsByName()
	} else {
		a.lines = []*linePlace{{line: s.line, column: a.columnOf[s.entry], scale: s.scale}}
		a.guessItems()
	}
	for range 2 {
		a.placeLines()
		if len(a.lines) == 0 {
			return a
		}
		a.placeItems()
	}
	a.placeLines()
	a.placeDoubtfulItems()
	return a
}

// compare gives the entry for a figure, if the figure is still to be traced and has one, and whether it fits.
func (a *alignment) compare(f *sheet.Figure, item itemPlace, l *linePlace) (entry int32, fits, ok bool) {
	if !a.isOpen(f) {
		return 0, false, false
	}
	a.work--
	entry, ok = a.at(item.row, l.column)
	return entry, ok && f.Fits(a.value(entry)*item.factor*l.scale.factor), ok
}

// count adds one figure to a tally. A number that is printed again says little more.
func (a *alignment) count(t *tally, seen map[float64]bool, f *sheet.Figure, item itemPlace, l *linePlace) {
	const repeatBits, vague = 0.7, 3
	entry, fits, ok := a.compare(f, item, l)
	switch {
	case fits && f.Bits < vague && a.value(entry)*item.factor*l.scale.factor != f.Amount():
		t.agreed++
		if digit := math.Abs(f.Value() / f.Step()); digit > 1.5 && digit < 10 && !seen[f.Amount()] {
			seen[f.Amount()], t.bits = true, t.bits+f.Bits/2 // unlike 0 and 1, to which a great many numbers round
		}
	case fits && seen[f.Amount()]:
		t.agreed, t.bits = t.agreed+1, t.bits+min(f.Bits, repeatBits)
	case fits:
		seen[f.Amount()] = true
		t.agreed, t.bits = t.agreed+1, t.bits+a.bits(f, entry, item.factor*l.scale.factor)
	case ok:
		t.missed++
	}
}

// fit is the figures that an alignment explains, with the evidence for it.
type fit struct {
	*alignment
	tally
	matches []*Match
	// evidence is what the agreements earn, less all choices within the frame.
	evidence float64
	named    int // items and lines whose labels vouch for them
	isRaw    bool
	isMixed  bool
	sparse   int // figures from groups in which most rows have no value
}

// fit returns nil if too many figures disagree.
func (a *alignment) fit() *fit {
	result := &fit{alignment: a}
	seen := map[float64]bool{}
	for _, l := range a.lines {
		result.evidence -= l.cost
		if l.isNamed {
			result.named++
		}
	}
	placed, doubtful := 0, 0
	for _, places := range a.items {
		if len(places) > 0 && places[0].isDoubtful {
			doubtful++
		} else if len(places) > 0 {
			placed++
		}
	}
	// Many rows that disagree under their own names are not stale cells: they come from somewhere else.
	keepsDoubtful := doubtful <= max(1, placed/3)
	for i, places := range a.items {
		if len(places) == 0 {
			continue
		}
		item := places[0]
		if item.isDoubtful {
			result.evidence -= missCost
			if keepsDoubtful {
				result.addMatches(i, item)
			}
			continue
		}
		result.evidence -= item.cost
		if item.isNamed {
			result.named++
		}
		for _, l := range a.lines {
			a.count(&result.tally, seen, l.figures[i], item, l)
		}
		result.addMatches(i, item)
	}
	if result.agreed == 0 || result.missed > max(1, result.agreed/4) {
		return nil
	}
	result.evidence += result.earned() - a.costOfPart(placed+doubtful)
	if !a.frame.IsStored && !result.isRaw {
		result.evidence -= 2 + float64(result.agreed)/2 // the mean of equal rows is better read from one of them
	}
	if 2*result.sparse > result.agreed {
		result.evidence -= min(4+float64(result.sparse)/2, max(result.evidence-beyondDoubt, 1)) // a narrower group says it better
	}
	for _, key := range a.frame.Keys {
		if !a.frame.IsStored && key.Kind == catalog.FieldKey && !key.IsPrinted() {
			result.evidence -= 2 // a filter that no table mentions
		}
	}
	result.isMixed = a.mixesRuns()
	return result
}

// costOfPart is that of choosing which items and lines to explain, where they are not all.
func (a *alignment) costOfPart(placed int) float64 {
	const most = 6
	items, lines := map[int]bool{}, 0
	for _, l := range a.view.lines {
		isTelling := false
		for i, f := range l.figures {
			if a.isOpen(f) && f.Bits >= leastAnchorBits {
				items[i], isTelling = true, true
			}
		}
		if isTelling {
			lines++
		}
	}
	choose := func(all, some int) float64 { return min(float64(max(min(some, all-some), 0))*log2(all)/2, most) }
	return choose(len(items), placed) + choose(lines, len(a.lines))
}

func (r *fit) addMatches(i int, item itemPlace) {
	for _, l := range r.lines {
		f := l.figures[i]
		if entry, fits, ok := r.compare(f, item, l); ok {
			term := read(r.frame, entry).Times(item.factor * l.scale.factor / f.Size)
			oddness := min(r.statisticCost(l.heading, entry), r.statisticCost(r.view.items[i], entry), r.statisticCost(r.context, entry))
			if e := r.frame.Entries[entry]; !r.frame.IsStored && (e.IsSingle || !e.IsRaw && r.frame.Size(e) == 2) {
				oddness += 3 // a statistic of one row, or of two that are equal
			}
			r.matches = append(r.matches, &Match{Figure: f, Term: term, Agrees: fits, line: l, oddness: oddness})
			if r.frame.Entries[entry].IsSparse {
				r.sparse++
			}
			r.isRaw = r.isRaw || r.frame.Entries[entry].IsRaw
		}
	}
}

func log2(n int) float64 { return math.Log2(float64(max(n, 1))) }
