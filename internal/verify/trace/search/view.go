package search

import (
	"strings"

	"pubcheck/internal/verify/trace/catalog"
	"pubcheck/internal/verify/trace/label"
	"pubcheck/internal/verify/trace/sheet"
)

// view is a sheet read in one direction. Its items are the things that are compared, such as models, and
// its lines what is printed for each: a column, or one of the numbers in each of a column's cells.
// The other view has the columns as items.
type view struct {
	items []*heading
	lines []*line
}

type line struct {
	*heading
	slot    int
	figures []*sheet.Figure // by item; nil where it has none
}

// heading is the labels of a row or a column, with what they share with the names in the data.
type heading struct {
	text     *label.Text
	names    []string                    // each label, squashed
	means    map[string]bool             // the names, squashed, that it was found to stand for
	compared map[*label.Text]*comparison // by the first label of an axis
}

// comparison holds for each place on an axis its overlap with a heading, and how many places are at least as alike.
type comparison struct {
	overlaps []label.Overlap
	ranks    []int
}

func newHeading(texts ...string) *heading {
	h := &heading{text: label.Read(strings.Join(texts, " ")), compared: map[*label.Text]*comparison{}}
	for _, text := range texts {
		if name := label.Squash(text); name != "" {
			h.names = append(h.names, name)
		}
	}
	return h
}

func (h *heading) compare(axis *catalog.Axis) *comparison {
	c := h.compared[axis.Labels[0]]
	if c == nil {
		c = &comparison{overlaps: make([]label.Overlap, len(axis.Labels))}
		for i, name := range axis.Labels {
			if h.means[name.Squashed()] {
				name = h.text
			}
			c.overlaps[i] = h.text.Overlap(name)
		}
		h.compared[axis.Labels[0]] = c
	}
	return c
}

// overlap compares the heading with one place on an axis. Those of short axes are remembered.
func (h *heading) overlap(axis *catalog.Axis, code int32) label.Overlap {
	if len(axis.Labels) > mostRanked {
		return h.text.Overlap(axis.Labels[code])
	}
	return h.compare(axis).overlaps[code]
}

// rank counts the places on an axis that are at least as like the heading as one of them.
func (h *heading) rank(axis *catalog.Axis, code int32) int {
	if len(axis.Labels) > mostRanked {
		return len(axis.Labels)
	}
	c := h.compare(axis)
	own := h.text.Likeness(c.overlaps[code])
	if own == 0 {
		return len(axis.Labels)
	}
	if c.ranks == nil {
		c.ranks = make([]int, len(axis.Labels))
	}
	if c.ranks[code] == 0 {
		for _, other := range c.overlaps {
			if h.text.Likeness(other) >= own {
				c.ranks[code]++
			}
		}
	}
	return c.ranks[code]
}

func viewsOf(s *sheet.Sheet, doc *document) []*view {
	headings := func(of []sheet.Heading) (all []*heading) {
		for _, h := range of {
			read := newHeading(h.Texts...)
			read.means = doc.namesOf(h.Name())
			all = append(all, read)
		}
		return all
	}
	rows, columns := headings(s.Rows), headings(s.Columns)
	byRows, byColumns := &view{items: rows}, &view{items: columns}
	type place struct {
		view        *view
		index, slot int
	}
	lines := map[place]*line{}
	add := func(v *view, across []*heading, index, item int, f *sheet.Figure) {
		l := lines[place{v, index, f.Slot}]
		if l == nil {
			l = &line{across[index], f.Slot, make([]*sheet.Figure, len(v.items))}
			lines[place{v, index, f.Slot}] = l
		}
		l.figures[item] = f
	}
	const mostSlots = 8
	for _, f := range s.Figures {
		if !s.Rows[f.Row].IsAmbiguous && !s.Columns[f.Column].IsAmbiguous {
			add(byRows, columns, f.Column, f.Row, f)
			add(byColumns, rows, f.Row, f.Column, f)
		}
	}
	for v, count := range map[*view]int{byRows: len(columns), byColumns: len(rows)} {
		for i := range count * mostSlots {
			if l := lines[place{v, i / mostSlots, i % mostSlots}]; l != nil {
				v.lines = append(v.lines, l)
			}
		}
	}
	return []*view{byRows, byColumns}
}
