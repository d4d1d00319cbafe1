package search

import (
	"cmp"
	"math"
	"slices"

	"pubcheck/internal/verify/trace/catalog"
	"pubcheck/internal/verify/trace/label"
	"pubcheck/internal/verify/trace/sheet"
)

// looseScales is how many of scales a single figure may be printed at.
const looseScales = 3

// familiar is the bits that it is worth that a table's other figures come from the same numbers or files.
const familiar = 3

// nearby is an entry of a file that a table has been traced to.
type nearby struct {
	frame *catalog.Frame
	entry int32
	names []*label.Text
	cost  float64
}

// findLoose looks for single figures in the files that the rest of a table comes from. These hold few numbers,
// so one figure can be evidence enough if it is precise, or if its labels name the number that it fits.
// A figure that disagrees may have been given the wrong entry, and is looked for too.
func (t *tracing) findLoose() (found bool) {
	const mostFigures = 400
	open := slices.DeleteFunc(slices.Clone(t.Sheet.Figures), func(f *sheet.Figure) bool {
		old := t.Matches[f]
		isWanted := t.isOpen(f) || old != nil && !old.Agrees && (old.isFarOff() || !old.Term.IsRaw())
		return !isWanted || f.Bits < leastAnchorBits || !t.isReachable(f)
	})
	if len(open) == 0 || len(open) > mostFigures || len(t.Matches) == 0 {
		return false
	}
	files, used, evidence := map[string]bool{}, map[float64]bool{}, math.Inf(1)
	tracedColumns := map[int]bool{}
	for f, m := range t.Matches {
		tracedColumns[f.Column] = true
		evidence, used[m.Term.Reads()[0].Value] = min(evidence, m.Bits), true
		for _, file := range m.Term.Files() {
			files[file] = true
		}
	}
	pool := t.entriesIn(files)
	for _, f := range open {
		if t.work <= 0 || len(pool) == 0 {
			break
		}
		likenesses := t.likenesses(f, pool)
		m, named := byValue(f, pool, likenesses), t.byLabel(f, pool, likenesses)
		if old := t.Matches[f]; old != nil && !old.isFarOff() {
			m = nil // or a stale figure would be excused by any number that it happens to equal
		}
		if named != nil {
			isStale := !named.Agrees && t.isOpen(f) && tracedColumns[f.Column] && !used[named.Term.Reads()[0].Value]
			if named.Agrees && m == nil || isStale && (m == nil || m.Bits < sure) {
				m, named.Bits = named, evidence
			}
		}
		if m != nil {
			t.Matches[f], found = m, true
		}
	}
	return found
}

// likenesses compares the labels of a figure with the names of each entry.
func (t *tracing) likenesses(f *sheet.Figure, pool []nearby) []float64 {
	texts := t.Sheet.Rows[f.Row].Texts
	if len(t.Sheet.Columns) > 1 { // a lone header, such as Value, names nothing
		texts = slices.Concat(texts, t.Sheet.Columns[f.Column].Texts)
	}
	words := newHeading(texts...).text
	overlaps := map[*label.Text]label.Overlap{}
	all := make([]float64, len(pool))
	for i, n := range pool {
		var sum label.Overlap
		for _, name := range n.names {
			overlap, ok := overlaps[name]
			if !ok {
				overlap = words.Overlap(name)
				overlaps[name] = overlap
			}
			sum = sum.Add(overlap)
		}
		all[i], t.work = words.Likeness(sum), t.work-len(n.names)
	}
	return all
}

// byValue gives the entry that fits a figure beyond chance among those whose names are at least as like its labels.
func byValue(f *sheet.Figure, pool []nearby, likenesses []float64) (best *Match) {
	for i, n := range pool {
		for _, scale := range scales[:looseScales] {
			if !f.Fits(n.value() * scale.factor) {
				continue
			}
			rivals := 0
			for _, other := range likenesses {
				if other >= likenesses[i] {
					rivals++
				}
			}
			bits := f.Bits + familiar - log2(rivals) - scale.cost - n.cost
			if bits >= leastEvidence && (best == nil || bits > best.Bits) {
				best = &Match{Figure: f, Term: read(n.frame, n.entry).Times(scale.factor / f.Size), Agrees: true, Bits: bits}
			}
		}
	}
	return best
}

// byLabel judges a figure that is alone in its cell by the one entry that its labels all but spell out, if that is near it.
func (t *tracing) byLabel(f *sheet.Figure, pool []nearby, likenesses []float64) *Match {
	const nearlySame = 0.8
	best := slices.Index(likenesses, slices.Max(likenesses))
	n := pool[best]
	for i, other := range pool {
		if likenesses[i] == likenesses[best] && other.value() != n.value() {
			return nil
		}
	}
	if likenesses[best] < nearlySame || len(t.Sheet.Cells[f.Row][f.Column].Figures) > 1 {
		return nil
	}
	distance := func(s scale) float64 { return math.Abs(n.value()*s.factor - f.Amount()) }
	nearest := slices.MinFunc(scales[:looseScales], func(a, b scale) int { return cmp.Compare(distance(a), distance(b)) })
	value := n.value() * nearest.factor
	if !isNear(f, value) || !f.Fits(value) && f.Bits < telling {
		return nil
	}
	return &Match{Figure: f, Term: read(n.frame, n.entry).Times(nearest.factor / f.Size), Agrees: f.Fits(value)}
}

func (n nearby) value() float64 { return n.frame.Entries[n.entry].Value }

// entriesIn lists the stored values, and the means of whole lists, in some files.
func (t *tracing) entriesIn(files map[string]bool) (pool []nearby) {
	const mostEntries, largestFrame = 4000, 20_000
	for _, frame := range t.catalog.Frames {
		r := frame.Relation
		isField := func(k *catalog.Key) bool { return k.Kind == catalog.FieldKey }
		if len(frame.Entries) > largestFrame || !frame.IsStored && slices.ContainsFunc(frame.Keys, isField) ||
			!slices.ContainsFunc(r.Files, func(file string) bool { return files[file] }) {
			continue
		}
		start, axes := len(pool), frame.Axes()
		for i, entry := range frame.Entries {
			rarity := frame.Measures[entry.Measure].Statistic.Rarity
			if !frame.IsStored && (!entry.IsRaw || rarity > 0) {
				continue
			}
			if own := frame.Files(entry); len(own) > 1 || !files[r.Files[own[0]]] {
				continue
			}
			n := nearby{frame: frame, entry: int32(i), cost: math.Log2(float64(frame.Size(entry))) / 100}
			for _, axis := range axes {
				if axis.Key == nil || axis.Key.Kind != catalog.FileKey {
					n.names = append(n.names, axis.Labels[axis.Of(entry)])
				}
			}
			pool = append(pool, n)
		}
		t.work -= len(frame.Entries)
		if len(pool) > mostEntries {
			pool = pool[:start]
		}
	}
	return pool
}
