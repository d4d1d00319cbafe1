package compose

import (
	"cmp"
	"fmt"
	"slices"

	"pubcheck/internal/config"
	"pubcheck/internal/verify/trace/label"
	"pubcheck/internal/verify/trace/search"
	"pubcheck/internal/verify/trace/sheet"
)

// grid lays a result out for claims.
type grid struct {
	*search.Result
	style
}

// field is the cells of a column, or of a row if transposed, that one template reads.
type field struct {
	heading  sheet.Heading
	index    int
	template template
	cells    map[int]*sheet.Cell // by item
}

func (g grid) cell(transposed bool, item, index int) *sheet.Cell {
	if transposed {
		return g.Sheet.Cells[index][item]
	}
	return g.Sheet.Cells[item][index]
}

func (g grid) drafts(transposed bool) (drafts []*Draft) {
	items, across := g.Sheet.Rows, g.Sheet.Columns
	if transposed {
		items, across = across, items
	}
	var sets [][]*field
	for index, heading := range across {
		for _, f := range g.fieldsOf(transposed, len(items), index) {
			f.heading = heading
			i := slices.IndexFunc(sets, func(set []*field) bool {
				return !g.oneByOne && !slices.ContainsFunc(set, func(other *field) bool { return !g.canShareClaim(transposed, f, other) })
			})
			if i < 0 {
				i, sets = len(sets), append(sets, nil)
			}
			sets[i] = append(sets[i], f)
		}
	}
	for _, set := range sets {
		drafts = append(drafts, g.draft(transposed, items, set))
	}
	return drafts
}

func (g grid) fieldsOf(transposed bool, items, index int) (fields []*field) {
	for item := range items {
		cell := g.cell(transposed, item, index)
		t, ok := g.templateOf(cell)
		if !ok {
			continue
		}
		i := slices.IndexFunc(fields, func(f *field) bool { return f.template.absorbs(t) })
		if i < 0 {
			i, fields = len(fields), append(fields, &field{index: index, template: t, cells: map[int]*sheet.Cell{}})
		}
		fields[i].cells[item] = cell
	}
	return fields
}

// canShareClaim reports whether two fields have the same items, but for empty cells, and read the same tables.
func (g grid) canShareClaim(transposed bool, a, b *field) bool {
	for _, pair := range [][2]*field{{a, b}, {b, a}} {
		for item, cell := range pair[0].cells {
			other := pair[1].cells[item]
			if other == nil && g.cell(transposed, item, pair[1].index) != nil || other != nil && g.tableOf(cell) != g.tableOf(other) {
				return false
			}
		}
	}
	return a.index != b.index
}

func (g grid) matchesOf(cell *sheet.Cell) (matches []*search.Match) {
	for i := 0; cell != nil && i < len(cell.Figures); i++ {
		if m := g.Matches[cell.Figures[i]]; m != nil {
			matches = append(matches, m)
		}
	}
	return matches
}

func (g grid) tableOf(cell *sheet.Cell) *Table {
	return g.tables.of(g.tables.ownReads(g.matchesOf(cell)[0].Term, nil)[0])
}

// termsOf gives a term for each placeholder of a cell's template.
func (g grid) termsOf(cell *sheet.Cell, t template) []*search.Term {
	terms := make([]*search.Term, len(t.slots))
	matches := g.matchesOf(cell)
	for i, m := range matches {
		terms[i] = m.Term
		// A figure shares the scale of its neighbour only if the template reads that too.
		if f := m.Figure; f.Unit == "" && len(matches) == 1 && len(cell.Figures) > 1 {
			terms[i] = m.Term.Times(1 / f.Scale)
		}
	}
	return terms
}

func (g grid) keyNames() (names []string) {
	for i, header := range g.Sheet.Keys {
		fallback := "label"
		if i == 0 && len(g.Sheet.Keys) > 1 {
			fallback = "part"
		}
		names = append(names, freeAmong(names, cmp.Or(header, fallback)))
	}
	return names
}

func freeAmong(taken []string, name string) string {
	return numbered(name, func(n string) bool {
		return slices.ContainsFunc(taken, func(other string) bool {
			return label.Squash(other) == label.Squash(n) && (label.Squash(n) != "" || other == n)
		})
	})
}

func (g grid) draft(transposed bool, items []sheet.Heading, fields []*field) *Draft {
	r := &result{keys: g.keyNames()}
	claim := config.Claim{Table: &config.Axes{Rows: r.keys}, Cells: config.Cells{ByHeader: map[string]string{}}}
	if transposed {
		r.keys = []string{"heading"}
		claim.Table = &config.Axes{Columns: r.keys}
	}
	for _, f := range fields {
		header := f.heading.Name()
		if f.template.isPlain() {
			r.values, r.titles = append(r.values, header), append(r.titles, header)
			continue
		}
		start := len(r.values)
		for _, slot := range f.template.slots {
			taken := slices.Concat(r.keys, r.values)
			for _, other := range fields {
				if other != f {
					taken = append(taken, other.heading.Name())
				}
			}
			r.values, r.titles = append(r.values, freeAmong(taken, cmp.Or(identifier(header), "value"))), append(r.titles, titleOf(header, slot))
		}
		claim.Cells.ByHeader[header] = f.template.text(r.values[start:])
	}
	var matches []*search.Match
	for item, heading := range items {
		row := &resultRow{labels: heading.Labels}
		before, isPrinted := len(matches), false
		for _, f := range fields {
			row.terms, matches = append(row.terms, g.termsOf(f.cells[item], f.template)...), append(matches, g.matchesOf(f.cells[item])...)
			isPrinted = isPrinted || g.cell(transposed, item, f.index) != nil
		}
		if len(matches) > before {
			r.rows = append(r.rows, row)
		} else if isPrinted && !slices.Contains(claim.Skip, heading.Name()) {
			claim.Skip = append(claim.Skip, heading.Name())
		}
	}
	return newDraft(r, g.style, claim, matches)
}

func titleOf(header string, slot int) string {
	if slot == 0 {
		return header
	}
	return fmt.Sprintf("number %d of %s", slot+1, header)
}

// pivot writes one claim with keys on both axes, or returns nil if the cells are not all alike.
func (g grid) pivot() *Draft {
	s, matches := g.Sheet, g.InOrder()
	rows, columns := map[int]bool{}, map[int]bool{}
	for _, m := range matches {
		rows[m.Figure.Row], columns[m.Figure.Column] = true, true
	}
	if len(rows) < 2 || len(columns) < 2 {
		return nil
	}
	keys := g.keyNames()
	r := &result{keys: append(slices.Clip(keys), freeAmong(keys, "heading"))}
	claim := config.Claim{Table: &config.Axes{Rows: keys, Columns: r.keys[len(keys):]}}
	all, _ := g.templateOf(s.Cells[matches[0].Figure.Row][matches[0].Figure.Column])
	for i, cells := range s.Cells {
		for j, cell := range cells {
			t, ok := g.templateOf(cell)
			switch {
			case cell == nil:
			case ok && all.absorbs(t):
				r.rows = append(r.rows, &resultRow{labels: slices.Concat(s.Rows[i].Labels, s.Columns[j].Labels), terms: g.termsOf(cell, t)})
			case rows[i] && columns[j]:
				return nil
			case rows[i]:
				claim.Skip = append(claim.Skip, s.Columns[j].Name())
			default:
				claim.Skip = append(claim.Skip, s.Rows[i].Name())
			}
		}
	}
	slices.Sort(claim.Skip)
	claim.Skip = slices.Compact(claim.Skip)
	for _, slot := range all.slots {
		r.values, r.titles = append(r.values, freeAmong(slices.Concat(r.keys, r.values), "figure")), append(r.titles, titleOf("the cell", slot))
	}
	if !all.isPlain() {
		claim.Cells.All = all.text(r.values)
	}
	return newDraft(r, g.style, claim, matches)
}
