package claim

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"pubcheck/internal/verify/claim/printed"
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
	t.rowKeys, err = c.keyColumns(c.claim.Table.Rows)
	if err != nil {
		return nil, fmt.Errorf("table: rows: %w", err)
	}
	t.columnKeys, err = c.keyColumns(c.claim.Table.Columns)
	if err != nil {
		return nil, fmt.Errorf("table: columns: %w", err)
	}
	t.fields, err = c.fields()
	if err != nil {
		return nil, err
	}
	switch {
	case len(t.rowKeys) > 0 && len(t.columnKeys) > 0:
		err = t.bindPivot()
	case len(t.rowKeys)+len(t.columnKeys) == 0 && len(c.groupRows(c.rows, c.keys)) < len(c.rows):
		err = errors.New("table needs rows or columns for a query of several rows: the columns whose values label them")
	case c.claim.Cells.All != "":
		err = errors.New("cells: one template for all cells needs a pivot; write {Header: template}")
	}
	return t.checkGroup, err
}

func (c *check) keyColumns(names []string) ([]int, error) {
	columns := make([]int, len(names))
	for i, name := range names {
		column, err := c.printedColumn(name)
		if err != nil {
			return nil, err
		}
		columns[i] = column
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
	case len(values) == 0:
		return errors.New("a pivot prints one column beside its keys, and the query has none; add the value to it")
	default:
		return fmt.Errorf("a pivot prints one column beside its keys, and the query has %d; give cells a template",
			len(values))
	}
	return nil
}

// layout is one table read as the claim describes it.
type layout struct {
	table         *printed.Table
	index         int // among the document's tables
	rows, columns []line
	slots         []slot
	reached       int // the slots that have a row in the query
	loosely       int // those of them whose labels match only loosely
}

// compareLayouts puts first the one in which the query reaches most cells.
func compareLayouts(a, b layout) int { return cmp.Or(b.reached-a.reached, a.loosely-b.loosely) }

func (t *tableClaim) checkGroup(g group) error {
	index, err := t.indexRows(g.rows, slices.Concat(t.rowKeys, t.columnKeys))
	if err != nil {
		return err
	}
	rowWords, columnWords := t.vocabularies(g.rows, t.rowKeys), t.vocabularies(g.rows, t.columnKeys)
	var layouts []layout
	for _, i := range t.outline.tablesIn(g.scopes) {
		layouts = append(layouts, t.bestLayout(i, index, rowWords, columnWords))
	}
	best, err := t.choose(layouts, g)
	if err != nil {
		return err
	}
	for _, axis := range [][]line{best.rows, best.columns} {
		if err := t.refuseDuplicates(axis); err != nil {
			return err
		}
		for _, l := range inUse(axis) {
			for _, label := range l.labels {
				t.labelled = append(t.labelled, label.Span)
			}
		}
	}
	t.checkSlots(best.slots, g, best.table.Grid.Span, t.unusedLabels(best))
	return nil
}

// bestLayout tries the ways to read a table, the plainest first.
func (t *tableClaim) bestLayout(tableIndex int, index map[string]int, rowWords, columnWords []*vocabulary) layout {
	shape := printed.Shape{HeaderRows: len(t.columnKeys), LabelColumns: len(t.rowKeys), Units: t.units}
	table := printed.Read(t.doc, t.doc.Tables[tableIndex], shape)
	var best layout
	for i, v := range t.viewsOf(table) {
		if v.headers == loose && best.reached > 0 {
			break
		}
		l := t.bindAxes(table, v, rowWords, columnWords)
		l.index = tableIndex
		t.fill(&l, index)
		if i == 0 || compareLayouts(l, best) < 0 {
			best = l
		}
	}
	return best
}

func (t *tableClaim) viewsOf(table *printed.Table) []view {
	views := []view{{groupKey: noGroupKey}}
	if len(t.rowKeys)+len(t.columnKeys) == 0 && len(table.Rows) == 1 {
		return append(views, view{groupKey: noGroupKey, isOneRow: true})
	}
	hasGroups := slices.ContainsFunc(table.Rows, func(r printed.Row) bool { return r.Group.Text != "" })
	for key := 0; key < len(t.rowKeys) && hasGroups && len(t.rowKeys) > 1; key++ {
		views = append(views, view{groupKey: key})
	}
	for i := range len(views) {
		views = append(views, view{groupKey: views[i].groupKey, headers: loose})
	}
	return views
}

// inUse leaves out the lines that name no field.
func inUse(lines []line) []line {
	return slices.DeleteFunc(slices.Clone(lines), func(l line) bool { return !l.keyed && !l.named })
}

// fill finds the query's row for each cell that the claim is about.
func (t *tableClaim) fill(l *layout, index map[string]int) {
	columns := inUse(l.columns)
	ofCaption := 0.0
	if caption := l.table.Grid.Caption; strings.Contains(caption, "(%") || strings.Contains(caption, "in %") {
		ofCaption = 0.01
	}
	for _, row := range inUse(l.rows) {
		_, ofRow := printed.UnitOf(row.texts(), t.units)
		for _, column := range columns {
			cell := l.table.Cell(row.index, column.index)
			if cell.Cell == nil || row.holds(cell.Cell) || column.holds(cell.Cell) {
				continue
			}
			s := t.slotAt(cell, row, column, index)
			s.implied = cmp.Or(l.table.Columns[column.index].Scale, ofRow, ofCaption)
			if s.row >= 0 {
				l.reached++
				l.loosely += int(max(row.fit, column.fit))
			}
			l.slots = append(l.slots, s)
		}
	}
}

func (t *tableClaim) slotAt(cell printed.Label, row, column line, index map[string]int) slot {
	s := slot{Span: cell.Span, row: -1, group: row.group}
	known := true
	for _, l := range []line{column, row} {
		if l.keyed {
			s.labels, s.labelAt = append(l.texts(), s.labels...), l.at()
			known = known && l.key != nil
		} else {
			s.field = l.field
		}
	}
	if t.pivot != nil {
		s.field, s.labelAt = *t.pivot, s.Span
	}
	if found, ok := index[joinKey(slices.Concat(row.key, column.key))]; ok && known {
		s.row = found
	}
	return s
}

// choose takes the table in which the query reaches most cells.
func (t *tableClaim) choose(layouts []layout, g group) (layout, error) {
	if len(layouts) == 0 {
		return layout{}, t.noTable(g)
	}
	slices.SortStableFunc(layouts, compareLayouts)
	switch {
	case layouts[0].reached == 0:
		return layout{}, t.noFit(layouts, g)
	case len(layouts) > 1 && compareLayouts(layouts[0], layouts[1]) == 0:
		return layout{}, t.tie(layouts[0], layouts[1])
	}
	return layouts[0], nil
}

func (t *tableClaim) refuseDuplicates(axis []line) error {
	seen := map[string]line{}
	for _, l := range axis {
		if l.key == nil {
			continue
		}
		if first, ok := seen[joinKey(l.key)]; ok {
			return t.duplicate(first, l)
		}
		seen[joinKey(l.key)] = l
	}
	return nil
}
