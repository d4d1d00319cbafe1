package search

import (
	"cmp"
	"slices"

	"pubcheck/internal/verify/trace/catalog"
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
		if old := t.Matches[m.Figure]; old != nil && old.line != nil && old.Agrees && old.oddness < odd && !old.isMixed {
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

// areBetter reports whether the matches of a line, which have some evidence, should replace those that its figures have.
func (t *tracing) areBetter(matches []*Match, evidence float64) (isBetter bool) {
	const leastToJudge = 3 // agreeing figures, for a line to call one that nothing else explains a mismatch
	agreeing := len(slices.DeleteFunc(slices.Clone(matches), func(m *Match) bool { return !m.Agrees }))
	mayJudge := agreeing >= leastToJudge && agreeing == len(matches)-1
	mended := 0
	for _, m := range matches {
		old := t.Matches[m.Figure]
		switch {
		case !m.Agrees && (old == nil || old.Agrees):
			// A figure that only happens to be somewhere else must not hide that it disagrees here.
			if isExplained := old != nil && old.Bits >= min(sure, evidence/2); isExplained || !mayJudge {
				return false
			}
			isBetter = true
			continue
		case old == nil:
			continue
		}
		r := newRivalry(old, m)
		isBetter = isBetter || r.isRawer() || m.oddness+odd < old.oddness || old.isMixed && evidence > old.Bits
		if m.Agrees && !old.Agrees {
			if isWeaker := old.line != nil && evidence < min(old.line.gain(), old.Bits); isWeaker || r.isOtherRun() {
				return false
			}
			// Where several figures agree with a summary and not with its rows, it more likely leaves some rows out.
			mended++
			isBetter = isBetter || !r.isStaleSummary() || mended > 1
		}
	}
	return isBetter
}

// rivalry is two matches of one figure, with the entries and measures that they read.
type rivalry struct {
	old, new      *Match
	was, is       *Term
	before, after catalog.Measure
}

func newRivalry(old, m *Match) rivalry {
	was, is := old.Term.Reads()[0], m.Term.Reads()[0]
	return rivalry{old, m, was, is, was.Frame.Measures[was.Entry.Measure], is.Frame.Measures[is.Entry.Measure]}
}

func (r rivalry) isSameColumn() bool {
	return r.before.Column != nil && r.after.Column != nil && r.before.Column.SQL == r.after.Column.SQL
}

// isOwnRow reports whether one is a statistic of rows among which the other is.
func (r rivalry) isOwnRow() bool {
	return r.isSameColumn() && r.was.Frame.Relation == r.is.Frame.Relation
}

// isRawer reports whether the new match computes from rows what the old one reads from a summary.
func (r rivalry) isRawer() bool {
	picksOld := r.after.Statistic.Picks() && len(r.is.Files()) > 1 && slices.Contains(r.is.Files(), r.was.Files()[0])
	return r.is.Entry.IsRaw && !r.is.Entry.IsSparse && !r.old.Term.IsRaw() && !r.isOwnRow() && !picksOld && r.new.oddness < 2*odd
}

// isOtherRun reports whether the new match is the same measure of other files or rows, which must not hide a stale figure.
func (r rivalry) isOtherRun() bool {
	isElsewhere := r.was.Frame == r.is.Frame || !slices.Equal(r.was.Files(), r.is.Files())
	return r.isSameColumn() && r.before.Statistic == r.after.Statistic && isElsewhere
}

// isStaleSummary reports whether the new match is a summary that agrees where a plain statistic of rows does not.
func (r rivalry) isStaleSummary() bool {
	return r.old.Term.IsRaw() && !r.new.Term.IsRaw() && !r.isOwnRow() && r.before.Statistic.Rarity <= 1
}
