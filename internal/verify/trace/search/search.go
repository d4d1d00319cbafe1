// Package search finds the numbers in a catalog that a printed table shows.
//
// One number proves nothing, so it looks for structure: the table's rows must run along some axes of a
// frame, and its columns along the others. It accepts that only if the agreements are far less likely
// than the search is large.
package search

import (
	"cmp"
	"context"
	"slices"

	"pubcheck/internal/verify/trace/catalog"
	"pubcheck/internal/verify/trace/sheet"
)

// Match ties a figure to the data.
type Match struct {
	Figure *sheet.Figure
	Term   *Term
	Agrees bool
	// Bits is the evidence for the source, beyond the size of the search: one chance in 2^Bits.
	Bits float64

	line    *linePlace // nil if it is derived
	isMixed bool       // its rows were each taken from the run that suits them
	oddness float64    // the bits of supposing its statistic
}

// Result is what was found for one sheet.
type Result struct {
	Sheet   *sheet.Sheet
	Matches map[*sheet.Figure]*Match
	// IsCutShort says that the search ran into its limit of work.
	IsCutShort bool
}

// leastEvidence is one chance in a thousand, after the size of the search is paid for.
const leastEvidence = 10

// The limits of work, in steps of some tens of nanoseconds.
const (
	maxWork      = 300_000_000
	maxTableWork = 30_000_000
)

// Searcher holds an index of a catalog.
type Searcher struct {
	catalog *catalog.Catalog
	index   []indexed
	names
	counts   [][][]int32 // by frame; see countsOf
	matrices map[matrixName]*matrix
	orders   map[*catalog.Frame][]int32
	kept     int // entries in matrices

	work        int // that is left for the current table
	hitsPerLine int
	hits        [][]hit // room, by frame
	masks       []uint32
}

// tracing is the search for one sheet.
type tracing struct {
	*Searcher
	*Result
	*document
	views   []*view
	context *heading

	seeded      map[*line]float64 // the bits of its open figures when it was last looked up
	hasNews     bool
	accepted    []*fit
	others      []*fit       // that fell short, or lost to a better one
	overlapping []seed       // of fits that were good, but for figures that a better one has
	byName      []*alignment // that only labels speak for
}

// All traces sheets, and calls done after each.
func All(ctx context.Context, data *catalog.Catalog, sheets []*sheet.Sheet, done func()) []*Result {
	const generosity, linesOfTable = 4, 200 // most tables need a small part of their share
	s := &Searcher{
		catalog: data, names: indexNames(data.Frames), matrices: map[matrixName]*matrix{},
		orders: map[*catalog.Frame][]int32{}, hits: make([][]hit, len(data.Frames)),
	}
	s.buildIndex()
	var results []*Result
	left := maxWork
	for start := 0; start < len(sheets) && ctx.Err() == nil; {
		doc := newDocument()
		var tracings []*tracing
		for path := sheets[start].Path; start < len(sheets) && sheets[start].Path == path && ctx.Err() == nil; start++ {
			allowed := min(maxTableWork, left, generosity*left/(len(sheets)-start))
			s.work, s.hitsPerLine = allowed, max(allowed/linesOfTable, 2000)
			t := s.trace(sheets[start], doc)
			t.IsCutShort = s.work <= 0
			left = max(left-allowed+s.work, maxWork/100)
			tracings = append(tracings, t)
			done()
		}
		for _, t := range tracings {
			allowed := min(maxTableWork, generosity*left/(len(sheets)-len(results)))
			s.work = allowed
			t.acceptAll(t.others)
			t.improve()
			t.fillHoles()
			t.derive()
			t.reviewMismatches()
			if t.findLoose() {
				t.fillHoles()
				t.reviewMismatches()
			}
			left = max(left-allowed+s.work, maxWork/100)
			results = append(results, t.Result)
		}
	}
	return results
}

// trace finds the sources of a table. One that mixes kB and MB is read with 1,024 and, if need be, with 1,000.
func (s *Searcher) trace(table *sheet.Sheet, doc *document) *tracing {
	t := s.newTracing(table, doc)
	t.findSources()
	if t.countAgreeing() == len(table.Figures) || !table.SwitchByteUnits() {
		return t
	}
	decimal := s.newTracing(table, doc)
	decimal.findSources()
	if decimal.countAgreeing() > t.countAgreeing() {
		return decimal
	}
	table.SwitchByteUnits()
	return t
}

func (r *Result) countAgreeing() (n int) {
	for _, m := range r.Matches {
		if m.Agrees {
			n++
		}
	}
	return n
}

func (s *Searcher) newTracing(table *sheet.Sheet, doc *document) *tracing {
	return &tracing{
		Searcher: s, Result: &Result{Sheet: table, Matches: map[*sheet.Figure]*Match{}}, views: viewsOf(table, doc),
		context: newHeading(table.Path, table.Title), document: doc, seeded: map[*line]float64{},
	}
}

// isOpen reports whether a figure is still to be traced.
func (t *tracing) isOpen(f *sheet.Figure) bool {
	return f != nil && !f.IsClaimed && t.Matches[f] == nil
}

// findSources searches again and again for the figures that are left, since a table may have several sources.
func (t *tracing) findSources() {
	const mostRounds = 12
	for round := 0; round < mostRounds && t.work > 0; round++ {
		t.hasNews = false
		var seeds []seed
		for _, v := range t.views {
			seeds = append(seeds, pickSeeds(t.valueSeeds(v))...)
		}
		slices.SortStableFunc(seeds, func(a, b seed) int { return cmp.Compare(b.score, a.score) })
		for _, v := range t.views {
			if round == 0 {
				seeds = append(seeds, t.labelSeeds(v)...)
			}
		}
		seeds, t.overlapping = append(t.overlapping, seeds...), nil
		fits := t.grow(seeds)
		if !t.acceptAll(fits) && (!t.hasNews || round >= 2) {
			return
		}
	}
}

// pickSeeds takes the best seeds, and the best of each line and of those from raw rows.
func pickSeeds(seeds []seed) (picked []seed) {
	const mostOfAll, mostRaw, mostOfLine = 8, 6, 2
	slices.SortStableFunc(seeds, func(a, b seed) int { return cmp.Compare(b.score, a.score) })
	raw, ofLine := 0, map[*line]int{}
	for i, s := range seeds {
		isRaw := s.frame.Entries[s.entry].IsRaw
		if i < mostOfAll || isRaw && raw < mostRaw || ofLine[s.line] < mostOfLine {
			picked = append(picked, s)
			ofLine[s.line]++
			if isRaw {
				raw++
			}
		}
	}
	return picked
}

func (t *tracing) grow(seeds []seed) (fits []*fit) {
	var grown []*alignment
	sure := map[*sheet.Figure]*Match{}
	for _, s := range seeds {
		covers := func(a *alignment) bool {
			return a.frame == s.frame && a.open == s.open && slices.ContainsFunc(a.lines, func(l *linePlace) bool {
				return s.line == nil || l.line == s.line && l.column == a.columnOf[s.entry]
			})
		}
		// Arranging a large frame is costly, and its weak seeds are nearly always chance.
		const freeSize = 11
		isWeak := s.line != nil && s.score < 2*(log2(len(s.frame.Entries))-freeSize)
		if t.work <= 0 || isWeak || slices.ContainsFunc(grown, covers) || t.isSettled(s, sure) {
			continue
		}
		a := t.align(s)
		grown = append(grown, a)
		if f := a.fit(); f != nil {
			fits = append(fits, f)
			for _, m := range f.matches {
				if m.Agrees && !f.isMixed && t.surplus(f) >= beyondDoubt && m.line.gain() >= overwhelming && sure[m.Figure] == nil {
					sure[m.Figure] = m
				}
			}
		} else if s.line == nil && len(a.lines) == 0 {
			t.byName = append(t.byName, a)
		}
	}
	return fits
}

// beyondDoubt is the evidence past which other sources are not worth growing.
const beyondDoubt = 30

// isSettled reports whether a seed could only explain again, and no better, figures that have a sure source.
func (t *tracing) isSettled(s seed, sure map[*sheet.Figure]*Match) bool {
	lines := s.view.lines
	if s.line != nil {
		lines = []*line{s.line}
	}
	bits := 0.0
	for _, l := range lines {
		for _, f := range l.figures {
			if m := sure[f]; m == nil && t.isOpen(f) && f.Bits >= leastAnchorBits {
				return false
			} else if m != nil && !m.Term.IsRaw() {
				bits += f.Bits
			}
		}
	}
	mayBeRawer := s.line != nil && s.frame.Entries[s.entry].IsRaw && bits > 0 && s.score >= min(bits, mostAnchors*leastEvidence)/3
	return !mayBeRawer
}

// surplus is a fit's evidence less the choice of its frame. Like labels narrow that choice, and so does
// another table of the document from the same files.
func (t *tracing) surplus(f *fit) float64 {
	const bitsOfName, bitsOfFamiliarity = 2, 3
	choice := log2(len(t.catalog.Frames)) + 1
	if t.known[f.frame.Relation] {
		choice = min(choice, bitsOfFamiliarity)
	}
	return f.evidence - max(choice-bitsOfName*float64(f.named), 0)
}

// acceptAll takes the best fit, then the best that has none of its figures, and so on.
func (t *tracing) acceptAll(fits []*fit) (found bool) {
	fits = slices.Clone(fits)
	slices.SortStableFunc(fits, func(a, b *fit) int { return cmp.Compare(b.evidence, a.evidence) })
	isFree := func(f *fit) bool {
		return t.surplus(f) >= leastEvidence && !slices.ContainsFunc(f.matches, func(m *Match) bool { return !t.isOpen(m.Figure) })
	}
	for _, f := range fits {
		if f.isMixed && isFree(f) {
			// A table that one run explains but for a few cells is stale; it is not made of several runs.
			single := slices.IndexFunc(fits, func(o *fit) bool { return !o.isMixed && 5*o.agreed >= 3*f.agreed && isFree(o) })
			if single >= 0 {
				t.accept(fits[single])
				found = true
			}
		}
		if isFree(f) {
			t.accept(f)
			found = true
		} else if !slices.Contains(t.others, f) {
			t.others = append(t.others, f)
			if open := slices.IndexFunc(f.matches, func(m *Match) bool { return t.isOpen(m.Figure) && m.Agrees }); open >= 0 && t.surplus(f) >= leastEvidence {
				again, m := f.seed, f.matches[open]
				again.line, again.entry, again.scale = m.line.line, f.columns[m.line.column][0], m.line.scale
				t.overlapping = append(t.overlapping, again)
			}
		}
	}
	return found
}

func (t *tracing) accept(f *fit) {
	for _, m := range f.matches {
		m.Bits, m.isMixed, t.Matches[m.Figure] = t.surplus(f), f.isMixed, m
	}
	t.accepted = append(t.accepted, f)
	t.remember(f)
}

// InOrder lists the matches as their figures are printed.
func (r *Result) InOrder() (matches []*Match) {
	for _, f := range r.Sheet.Figures {
		if m := r.Matches[f]; m != nil {
			matches = append(matches, m)
		}
	}
	return matches
}

// isReachable reports whether a claim can name a figure's row and column.
func (t *tracing) isReachable(f *sheet.Figure) bool {
	return !t.Sheet.Rows[f.Row].IsAmbiguous && !t.Sheet.Columns[f.Column].IsAmbiguous
}
