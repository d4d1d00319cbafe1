package search

import (
	"cmp"
	"slices"
)

// improve lets the fits that lost take single lines that they explain better.
func (t *tracing) improve() {
	slices.SortStableFunc(t.others, func(a, b *fit) int { return cmp.Compare(b.evidence, a.evidence) })
	for _, f := range t.others {
		if f.isMixed || t.surplus(f) < leastEvidence {
			continue
		}
		for _, l := range f.lines {
			matches := slices.DeleteFunc(slices.Clone(f.matches), func(m *Match) bool { return m.line != l })
			if l.gain() < lineMargin || t.splitsLine(matches) || !t.areBetter(matches, t.surplus(f)) {
				continue
			}
			for _, m := range matches {
				m.Bits, t.Matches[m.Figure] = t.surplus(f), m
			}
		}
	}
}

// splitsLine reports whether some matches would take the smaller part of a line that another source explains.
func (t *tracing) splitsLine(matches []*Match) bool {
	taken := map[*linePlace]int{}
	for _, m := range matches {
		if old := t.Matches[m.Figure]; old != nil && old.line != nil && old.Agrees && old.oddness < odd {
			taken[old.line]++
		}
	}
	for l, count := range taken {
		// A line across the other takes one figure of it; the rest must then go the same way.
		if count > 1 && 5*count < 4*l.agreed || count == 1 && l.agreed > 1 && len(matches) < 2 {
			return true
		}
	}
	return false
}

// A statistic that costs this many bits is odd.
const odd = 2.5

// areBetter reports whether the matches of a line should replace those that its figures have: because they come
// from raw rows in place of a summary, need no odd statistic, or they agree where another measure did not. The same measure in
// other files is another run, which must not hide a stale figure.
func (t *tracing) areBetter(matches []*Match, evidence float64) bool {
	const leastToJudge = 3 // agreeing figures, for a line to call one that nothing else explains a mismatch
	isRawer, isPlainer, agreesMore, isExcuse, findsStale := false, false, false, false, false
	mended, agreeing := 0, len(slices.DeleteFunc(slices.Clone(matches), func(m *Match) bool { return !m.Agrees }))
	for _, m := range matches {
		old := t.Matches[m.Figure]
		// A figure that only happens to be somewhere else must not hide that it disagrees here.
		isUnexplained := old == nil || old.Agrees && old.Bits < min(sure, evidence/2)
		switch {
		case !m.Agrees && isUnexplained && agreeing >= leastToJudge && agreeing == len(matches)-1:
			findsStale = true
			continue
		case !m.Agrees && (old == nil || old.Agrees):
			return false
		case old == nil:
			continue
		}
		was, is := old.Term.Reads()[0], m.Term.Reads()[0]
		before, after := was.Frame.Measures[was.Entry.Measure], is.Frame.Measures[is.Entry.Measure]
		sameColumn := before.Column != nil && after.Column != nil && before.Column.SQL == after.Column.SQL
		isOwnRow := sameColumn && was.Frame.Relation == is.Frame.Relation
		isOwnFile := after.Statistic.Picks() && len(is.Files()) > 1 && slices.Contains(is.Files(), was.Files()[0])
		isRawer = isRawer || is.Entry.IsRaw && !old.Term.IsRaw() && !isOwnRow && !isOwnFile && m.oddness < 2*odd
		isPlainer = isPlainer || m.oddness+odd < old.oddness
		if m.Agrees && !old.Agrees {
			// A summary that agrees where its rows do not is itself stale, unless that is so for several of
			// its figures: then it more likely leaves some rows out.
			isSummary := old.Term.IsRaw() && !m.Term.IsRaw() && !isOwnRow
			agreesMore = !isSummary || before.Statistic.Rarity > 1 || mended > 0
			mended++
			isOtherRun := sameColumn && before.Statistic == after.Statistic && (was.Frame == is.Frame || !slices.Equal(was.Files(), is.Files()))
			isExcuse = isExcuse || isOtherRun || old.line != nil && evidence < min(old.line.gain(), old.Bits)
		}
	}
	return (isRawer || isPlainer || agreesMore || findsStale) && !isExcuse
}
