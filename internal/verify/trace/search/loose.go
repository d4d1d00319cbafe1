package search

import (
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
// A figure that is nothing like its entry may have been given the wrong one, and is looked for too.
func (t *tracing) findLoose() {
	const mostFigures = 400
	open := slices.DeleteFunc(slices.Clone(t.Sheet.Figures), func(f *sheet.Figure) bool {
		isWanted := t.isOpen(f) || t.Matches[f] != nil && t.Matches[f].isFarOff()
		return !isWanted || f.Bits < leastEvidence-4 || t.Sheet.Rows[f.Row].IsAmbiguous || t.Sheet.Columns[f.Column].IsAmbiguous
	})
	if len(open) == 0 || len(open) > mostFigures || len(t.Matches) == 0 {
		return
	}
	pool := t.nearbyEntries()
	for _, f := range open {
		words := newHeading(slices.Concat(t.Sheet.Rows[f.Row].Texts, t.Sheet.Columns[f.Column].Texts)...).text
		likeness := func(n nearby) float64 {
			var overlap label.Overlap
			for _, name := range n.names {
				overlap = overlap.Add(words.Overlap(name))
			}
			return words.Likeness(overlap)
		}
		var all []float64
		var best *Match
		for _, n := range pool {
			for _, scale := range scales[:looseScales] {
				if !f.Fits(n.frame.Entries[n.entry].Value*scale.factor) || t.work <= 0 {
					continue
				}
				for _, other := range pool[len(all):] {
					all, t.work = append(all, likeness(other)), t.work-len(other.names)
				}
				own, rivals := likeness(n), 0
				for _, other := range all {
					if other >= own {
						rivals++
					}
				}
				bits := f.Bits + familiar - log2(rivals) - scale.cost - n.cost
				if bits >= leastEvidence && (best == nil || bits > best.Bits) {
					best = &Match{Figure: f, Term: read(n.frame, n.entry).Times(scale.factor / f.Size), Agrees: true, Bits: bits}
				}
			}
		}
		if best != nil {
			t.Matches[f] = best
		}
	}
}

// nearbyEntries lists the stored values, and the means of whole lists, in the table's files.
func (t *tracing) nearbyEntries() (pool []nearby) {
	const mostEntries, largestFrame = 4000, 20_000
	files := map[string]bool{}
	for _, m := range t.Matches {
		for _, file := range m.Term.Files() {
			files[file] = true
		}
	}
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
		if t.work -= len(frame.Entries); len(pool) > mostEntries {
			pool = pool[:start]
		}
	}
	return pool
}
