package search

import (
	"cmp"
	"math"
	"math/bits"
	"slices"
	"sort"

	"pubcheck/internal/verify/trace/catalog"
	"pubcheck/internal/verify/trace/label"
	"pubcheck/internal/verify/trace/sheet"
)

// scale is a factor from the data's unit to the printed one, with the bits that choosing it costs.
type scale struct{ factor, cost float64 }

// The first are looked for in all the data, the rest only beside figures that were found.
var scales = []scale{
	{1, 0}, {100, 1}, {0.01, 1.5}, {1e3, 3}, {1e-3, 3}, {1e-6, 4}, {1e6, 4}, {1e-9, 5}, {1.0 / (1 << 20), 5}, {1.0 / 60, 5},
	{1e9, 5}, {1.0 / (1 << 10), 5}, {1.0 / (1 << 30), 5}, {1.0 / 3600, 5}, {-1, 4}, {-100, 5}, {-0.01, 5}, {10, 5},
}

const seedScales = 10

// indexed is an entry of any frame.
type indexed struct {
	value        float64
	frame, entry int32
}

func (s *Searcher) buildIndex() {
	s.counts = make([][][]int32, len(s.catalog.Frames))
	size := 0
	for _, frame := range s.catalog.Frames {
		size += len(frame.Entries)
	}
	s.index = make([]indexed, 0, size)
	for i, frame := range s.catalog.Frames {
		for j, entry := range frame.Entries {
			if entry.Value != 0 && entry.Value != 1 {
				s.index = append(s.index, indexed{entry.Value, int32(i), int32(j)})
			}
		}
	}
	slices.SortFunc(s.index, indexed.compare)
}

func (a indexed) compare(b indexed) int {
	switch {
	case a.value < b.value:
		return -1
	case a.value > b.value:
		return 1
	case a.frame != b.frame:
		return int(a.frame - b.frame)
	}
	return int(a.entry - b.entry)
}

func (s *Searcher) lookUp(f *sheet.Figure, scale float64) []indexed {
	low, high := f.Range(scale, 1)
	start := sort.Search(len(s.index), func(i int) bool { return s.index[i].value >= low })
	rest := s.index[start:]
	return rest[:sort.Search(len(rest), func(i int) bool { return rest[i].value > high })]
}

// seed is a guess that a view's items run along some axes of a frame.
type seed struct {
	view  *view
	frame *catalog.Frame
	open  axisSet
	score float64
	// line and entry are nil and 0 for a guess from the labels alone.
	line  *line
	entry int32 // one that fits the line
	scale scale
}

// anchor is a figure that is looked up in all the data.
type anchor struct {
	*sheet.Figure
	item *heading
}

const mostAnchors, leastAnchorBits = 16, 3

type hit struct {
	anchor uint8
	entry  int32
}

// anchorsOf gives the most telling figures of a line that are still to be traced, without repeats.
func (t *tracing) anchorsOf(v *view, l *line) (anchors []anchor, bits float64) {
	for i, f := range l.figures {
		isRepeat := func(a anchor) bool { return a.Amount() == f.Amount() }
		if t.isOpen(f) && f.Bits >= leastAnchorBits && !slices.ContainsFunc(anchors[:min(len(anchors), 4*mostAnchors)], isRepeat) {
			anchors = append(anchors, anchor{f, v.items[i]})
		}
	}
	slices.SortStableFunc(anchors, func(a, b anchor) int { return cmp.Compare(b.Bits, a.Bits) })
	anchors = anchors[:min(len(anchors), mostAnchors)]
	for _, a := range anchors {
		bits += a.Bits
	}
	return anchors, bits
}

// valueSeeds looks up the figures of a view's lines, and finds the slices of frames in which many of one line lie.
func (t *tracing) valueSeeds(v *view) []seed {
	const mostLines, leastBits = 8, 8
	type anchored struct {
		line    *line
		anchors []anchor
		bits    float64
	}
	var lines []anchored
	for _, l := range v.lines {
		if anchors, bits := t.anchorsOf(v, l); bits >= leastBits && t.seeded[l] != bits {
			lines = append(lines, anchored{l, anchors, bits})
		}
	}
	slices.SortStableFunc(lines, func(a, b anchored) int { return cmp.Compare(b.bits, a.bits) })
	var seeds []seed
	for _, l := range lines[:min(len(lines), mostLines)] {
		t.seeded[l.line], t.hasNews = l.bits, true
		for _, scale := range scales[:seedScales] {
			seeds = append(seeds, t.lineSeeds(seed{view: v, line: l.line, scale: scale}, l.anchors)...)
		}
	}
	return seeds
}

func (t *tracing) lineSeeds(base seed, anchors []anchor) []seed {
	// The rarest figures come first, and the commonest may be left out.
	found := make([][]indexed, len(anchors))
	order := make([]int, len(anchors))
	for i, a := range anchors {
		found[i], order[i] = t.lookUp(a.Figure, base.scale.factor), i
	}
	slices.SortStableFunc(order, func(a, b int) int { return len(found[a]) - len(found[b]) })
	room, looked := t.hitsPerLine>>min(int(base.scale.cost)/2, 2), 0
	var frames []int32
	for _, i := range order {
		room -= len(found[i])
		if room < 0 {
			break
		}
		looked++
		t.work -= len(found[i])
		for _, x := range found[i] {
			if len(t.hits[x.frame]) == 0 {
				frames = append(frames, x.frame)
			}
			t.hits[x.frame] = append(t.hits[x.frame], hit{uint8(i), x.entry})
		}
	}
	least := min(max(2, looked/4), len(anchors))
	var seeds []seed
	for _, frame := range frames {
		if countAnchors(t.hits[frame]) >= least {
			base.frame = t.catalog.Frames[frame]
			seeds = append(seeds, t.narrow(base, t.countsOf(frame), anchors, t.hits[frame], least)...)
		}
		t.hits[frame] = t.hits[frame][:0]
	}
	return seeds
}

func countAnchors(hits []hit) int {
	var mask uint32
	for _, h := range hits {
		mask |= 1 << h.anchor
	}
	return bits.OnesCount32(mask)
}

// countsOf gives the number of a frame's entries at each place of each axis.
func (s *Searcher) countsOf(index int32) [][]int32 {
	frame := s.catalog.Frames[index]
	if s.counts[index] == nil {
		for _, axis := range frame.Axes() {
			counts := make([]int32, len(axis.Labels))
			for _, entry := range frame.Entries {
				counts[axis.Of(entry)]++
			}
			s.counts[index] = append(s.counts[index], counts)
		}
	}
	return s.counts[index]
}

// narrow closes one axis after another, each time at the place that keeps most figures. It gives a seed
// whenever the next step would lose some.
func (t *tracing) narrow(base seed, counts [][]int32, anchors []anchor, hits []hit, least int) (seeds []seed) {
	axes, entries := base.frame.Axes(), base.frame.Entries
	base.open = 1<<len(axes) - 1
	all := float64(len(entries))
	independent, smallest := all, all
	for kept := countAnchors(hits); ; {
		bestAxis, bestCode, bestKept := -1, int32(0), 0
		for i := range axes {
			if !base.open.has(i) {
				continue
			}
			t.work -= len(hits) / 4
			t.masks = append(t.masks, make([]uint32, max(0, len(axes[i].Labels)-len(t.masks)))...)
			for _, h := range hits {
				t.masks[axes[i].Of(entries[h.entry])] |= 1 << h.anchor
			}
			for _, h := range hits {
				code := axes[i].Of(entries[h.entry])
				n := bits.OnesCount32(t.masks[code])
				if n > bestKept || n == bestKept && n > 0 && counts[i][code] < counts[bestAxis][bestCode] {
					bestAxis, bestCode, bestKept = i, code, n
				}
				t.masks[code] = 0
			}
		}
		if bestKept < kept {
			size := max(math.Sqrt(independent*smallest), float64(kept))
			base.entry, base.score = hits[0].entry, base.weigh(anchors, hits, size)-math.Log2(all/size)-base.scale.cost
			if base.score > 0 {
				seeds = append(seeds, base)
			}
		}
		if bestKept < max(least, (kept+1)/2) {
			return seeds
		}
		hits = slices.DeleteFunc(hits, func(h hit) bool { return axes[bestAxis].Of(entries[h.entry]) != bestCode })
		count := float64(counts[bestAxis][bestCode])
		base.open, kept = base.open&^(1<<bestAxis), bestKept
		independent, smallest = independent*count/all, min(smallest, count)
	}
}

// weigh sums the bits of the figures that were hit, less those of finding each among so many entries.
func (s seed) weigh(anchors []anchor, hits []hit, size float64) (total float64) {
	const mostTried = 3
	axes := s.frame.Axes()
	best, tried := make([]float64, len(anchors)), make([]int, len(anchors))
	for _, h := range hits {
		a := anchors[h.anchor]
		tried[h.anchor]++
		if tried[h.anchor] > mostTried {
			continue
		}
		var overlap label.Overlap
		for i := range axes {
			if s.open.has(i) {
				overlap = overlap.Add(a.item.text.Overlap(axes[i].Labels[axes[i].Of(s.frame.Entries[h.entry])]))
			}
		}
		unlike := max(0, 1-1.5*a.item.text.Likeness(overlap))
		best[h.anchor] = max(best[h.anchor], a.Bits-unlike*(math.Log2(size)+1))
	}
	for _, bits := range best {
		total += bits
	}
	return total
}
