package search

import (
	"slices"

	"pubcheck/internal/verify/trace/catalog"
	"pubcheck/internal/verify/trace/sheet"
)

// fillHoles traces the few figures that are left in traced rows and columns. Three corners of a rectangle say
// where in a frame the fourth is, so such a figure is judged whether it agrees or not.
func (t *tracing) fillHoles() {
	const mostHoles = 50
	s := t.Sheet
	holes := slices.DeleteFunc(slices.Clone(s.Figures), func(f *sheet.Figure) bool { return !t.isOpen(f) })
	inRow, inColumn := map[[2]int]int{}, map[[2]int]int{}
	for _, f := range holes {
		inRow[[2]int{f.Row, f.Slot}]++
		inColumn[[2]int{f.Column, f.Slot}]++
	}
	var filled []*Match
	for _, f := range holes {
		isAlone := inColumn[[2]int{f.Column, f.Slot}] <= max(1, len(s.Rows)/5) || inRow[[2]int{f.Row, f.Slot}] <= max(1, len(s.Columns)/5)
		if !isAlone || len(filled) == mostHoles || !t.isReachable(f) || t.work <= 0 {
			continue
		}
		if m := t.fourthCorner(f); m != nil {
			filled = append(filled, m)
		}
	}
	for _, m := range filled {
		t.Matches[m.Figure] = m
	}
}

// plainMatch gives the match of a figure if it agrees with one entry.
func (t *tracing) plainMatch(row, column, slot int) *Match {
	cell := t.Sheet.Cells[row][column]
	if cell == nil || slot >= len(cell.Figures) {
		return nil
	}
	if m := t.Matches[cell.Figures[slot]]; m != nil && m.Agrees && m.Term.IsEntry() && m.oddness < 2*odd {
		return m
	}
	return nil
}

// fourthCorner returns nil unless nearly all rectangles point to one entry.
func (t *tracing) fourthCorner(f *sheet.Figure) *Match {
	const mostRectangles, mostTried = 12, 2000
	var found []*Match
	tried := 0
	for column := range t.Sheet.Columns {
		for slot := range 2 {
			beside := t.plainMatch(f.Row, column, slot)
			for row := 0; beside != nil && row < len(t.Sheet.Rows) && len(found) < mostRectangles && tried < mostTried; row++ {
				tried++
				above, across := t.plainMatch(row, f.Column, f.Slot), t.plainMatch(row, column, slot)
				if above == nil || across == nil {
					continue
				}
				if m := t.complete(f, beside, above, across); m != nil {
					found = append(found, m)
				}
			}
		}
	}
	differs := func(m *Match) bool { return m.Term.Value != found[0].Term.Value }
	if len(found) == 0 || slices.ContainsFunc(found, differs) {
		return nil
	}
	return found[0]
}

// complete takes each axis from the figure in the same row or from that in the same column, whichever differs
// from the opposite corner.
func (t *tracing) complete(f *sheet.Figure, beside, above, across *Match) *Match {
	b, a, x := beside.Term.Reads()[0], above.Term.Reads()[0], across.Term.Reads()[0]
	// A figure that was found by itself says little of where its neighbours are.
	isStray := beside.line == nil || above.line == nil && a.Entry.Group != x.Entry.Group
	if a.Frame != x.Frame || b.Frame != x.Frame || isStray {
		return nil
	}
	axes := x.Frame.Axes()
	wanted := make([]int32, len(axes))
	for i := range axes {
		inRow, inColumn, opposite := axes[i].Of(b.Entry), axes[i].Of(a.Entry), axes[i].Of(x.Entry)
		switch opposite {
		case inRow:
			wanted[i] = inColumn
		case inColumn:
			wanted[i] = inRow
		default:
			return nil
		}
	}
	t.work -= len(x.Frame.Entries) / 8
	entry := slices.IndexFunc(x.Frame.Entries, func(e catalog.Entry) bool {
		for i := range axes {
			if axes[i].Of(e) != wanted[i] {
				return false
			}
		}
		return true
	})
	if entry < 0 || x.Frame.Entries[entry] == a.Entry || x.Frame.Entries[entry] == b.Entry {
		return nil
	}
	term := read(x.Frame, int32(entry)).Times(beside.factor() * above.factor() / across.factor() / f.Size)
	return &Match{Figure: f, Term: term, Agrees: f.Fits(term.Value * f.Size), Bits: min(beside.Bits, above.Bits), line: above.line}
}

// factor takes the entry of a match to the table's usual unit.
func (m *Match) factor() float64 {
	if m.Term.Op == Scale {
		return m.Term.Constant * m.Figure.Size
	}
	return m.Figure.Size
}
