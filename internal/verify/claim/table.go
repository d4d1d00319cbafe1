package claim

import (
	"errors"
	"fmt"
	"slices"

	"pubcheck/internal/data/document"
	"pubcheck/internal/text/suggest"
)

// tableClaim is a claim about a table, with its names bound to the query's columns.
type tableClaim struct {
	*fields
	rowKeys, columnKeys []int
	pivot               *field // what every cell prints, when both axes have keys
}

func (c *check) tablePlace() (place, error) {
	t := &tableClaim{}
	var err error
	if t.rowKeys, err = c.keyColumns(c.claim.Table.Rows); err != nil {
		return nil, fmt.Errorf("table: rows: %w", err)
	}
	if t.columnKeys, err = c.keyColumns(c.claim.Table.Columns); err != nil {
		return nil, fmt.Errorf("table: columns: %w", err)
	}
	if t.fields, err = c.fields(); err != nil {
		return nil, err
	}
	switch {
	case len(t.rowKeys) > 0 && len(t.columnKeys) > 0:
		err = t.bindPivot()
	case len(t.rowKeys)+len(t.columnKeys) == 0:
		err = errors.New("table needs rows or columns: the query columns whose values label them")
	case c.claim.Cells.All != "":
		err = errors.New("cells: one template for all cells needs a pivot; write {Header: template}")
	}
	return t.checkGroup, err
}

func (c *check) keyColumns(names []string) ([]int, error) {
	columns := make([]int, len(names))
	for i, name := range names {
		var err error
		if columns[i], err = c.printedColumn(name); err != nil {
			return nil, err
		}
	}
	c.addKeys(columns)
	return columns, nil
}

func (t *tableClaim) bindPivot() error {
	switch values := t.valueColumns(); {
	case t.claim.Cells.All != "":
		all, err := t.template(t.claim.Cells.All)
		if err != nil {
			return fmt.Errorf("cells: %w", err)
		}
		t.pivot = &field{template: all}
	case len(t.templates) > 0:
		return errors.New("cells: a pivot takes one template for all its cells")
	case len(values) == 1:
		t.pivot = &field{column: values[0]}
	default:
		return fmt.Errorf("a pivot prints one column beside its keys, and the query has %d; give cells a template", len(values))
	}
	return nil
}

// layout is one table read as the claim describes it.
type layout struct {
	table         document.Table
	rows, columns []line
	headers       []string // all that could name a field
	slots         []slot
	reached       int // the slots that have a row in the query
}

func (t *tableClaim) checkGroup(g group) error {
	index, err := t.indexRows(g.rows, slices.Concat(t.rowKeys, t.columnKeys))
	if err != nil {
		return err
	}
	rowWords, columnWords := t.vocabularies(g.rows, t.rowKeys), t.vocabularies(g.rows, t.columnKeys)
	var layouts []layout
	for _, table := range t.doc.Tables {
		if overlaps(g.scopes, noWidth(table.Span)) {
			l := t.readAxes(table, rowWords, columnWords)
			t.fill(&l, index)
			layouts = append(layouts, l)
		}
	}
	best, err := t.choose(layouts, g)
	if err != nil {
		return err
	}
	for _, axis := range [][]line{best.rows, best.columns} {
		if err := t.refuseDuplicates(axis); err != nil {
			return err
		}
		for _, l := range axis {
			for _, cell := range l.cells {
				if cell != nil {
					t.labelled = append(t.labelled, cell.Span)
				}
			}
		}
	}
	t.checkSlots(best.slots, g, best.table.Span, best.headers)
	return nil
}

// fill finds the query's row for each cell that the claim is about.
func (t *tableClaim) fill(l *layout, index map[string]int) {
	for _, row := range l.rows {
		for _, column := range l.columns {
			cell := l.table.Cell(row.index, column.index)
			if cell == nil || slices.Contains(row.cells, cell) || slices.Contains(column.cells, cell) {
				continue
			}
			s := slot{Span: trim(t.doc, cell.Span), row: -1}
			known := true
			for _, axis := range []line{column, row} {
				if axis.keyed {
					s.labels, s.labelAt = slices.Concat(axis.labels, s.labels), axis.at
					known = known && axis.key != nil
				} else {
					s.field = axis.field
				}
			}
			if t.pivot != nil {
				s.field, s.labelAt = *t.pivot, s.Span
			}
			if found, ok := index[joinKey(slices.Concat(row.key, column.key))]; ok && known {
				s.row = found
				l.reached++
			}
			l.slots = append(l.slots, s)
		}
	}
}

// choose takes the table in which the query reaches most cells.
func (t *tableClaim) choose(layouts []layout, g group) (layout, error) {
	if len(layouts) == 0 {
		return layout{}, fmt.Errorf("there is no table%s", g.under)
	}
	slices.SortStableFunc(layouts, func(a, b layout) int { return b.reached - a.reached })
	best := layouts[0]
	if best.reached == 0 {
		return layout{}, fmt.Errorf("no table%s has the query's labels: %s; see labels and cells", g.under, t.wanted(layouts, g))
	}
	if len(layouts) > 1 && layouts[1].reached == best.reached {
		first, _ := t.doc.Position(best.table.Start)
		second, _ := t.doc.Position(layouts[1].table.Start)
		return layout{}, fmt.Errorf("the tables at lines %d and %d fit the query equally; choose one with under", first, second)
	}
	return best, nil
}

// wanted says which side of the query no table has.
func (t *tableClaim) wanted(layouts []layout, g group) string {
	if t.pivot != nil || !slices.ContainsFunc(layouts, func(l layout) bool {
		return slices.ContainsFunc(l.rows, hasKey) || slices.ContainsFunc(l.columns, hasKey)
	}) {
		return "none prints a row such as " + t.rowName(g.rows[0]) + t.nearestLabel(layouts, g.rows[0])
	}
	var names []string
	for _, column := range t.valueColumns() {
		names = append(names, t.result.Columns[column])
	}
	return "none with its rows has a header for " + quoteLabels(names)
}

// nearestLabel names the printed label that is most like the first key of a row that no table has.
func (t *tableClaim) nearestLabel(layouts []layout, row int) string {
	var rows, columns []line
	for _, l := range layouts {
		rows, columns = append(rows, l.rows...), append(columns, l.columns...)
	}
	keys, lines := t.rowKeys, rows
	if len(keys) == 0 || slices.ContainsFunc(rows, hasKey) {
		keys, lines = t.columnKeys, columns
	}
	printed := labelsOf(lines)
	if len(keys) == 0 || len(printed) == 0 {
		return ""
	}
	for i := range printed {
		printed[i] = excerpt(printed[i])
	}
	return fmt.Sprintf(" (the nearest label is %s)", quote(suggest.Nearest(excerpt(labelOf(t.result.Rows[row][keys[0]])), printed)))
}

func hasKey(l line) bool { return l.key != nil }

func (t *tableClaim) refuseDuplicates(axis []line) error {
	seen := map[string]bool{}
	for _, l := range axis {
		if l.key == nil {
			continue
		}
		if seen[joinKey(l.key)] {
			at, _ := t.doc.Position(l.at.Start)
			return fmt.Errorf("duplicate key: the table prints %s again at line %d", quoteLabels(l.labels), at)
		}
		seen[joinKey(l.key)] = true
	}
	return nil
}
