package query

import (
	"cmp"
	"slices"
	"strings"

	"pubcheck/internal/data/record"
	"pubcheck/internal/verify/query/store"
)

// A cell such as "7.0" or True is both a text and a number. Where a statement could mean either, and the two give
// different answers, it is refused with what to write.

// refuseTwins stops a statement that would take 3.1 and 3.10 of a file for one thing.
func (r *rewriter) refuseTwins(f flow) {
	for _, column := range f.origins {
		if column.Type == store.Numeric && hasTwins(column) {
			twins := column.Spellings().Twins
			r.refuse("column %q has both %s and %s, which may be two codes or one number; "+
				"declare types: {%[1]s: text} or {%[1]s: number}", column.Name, twins[0], twins[1])
		}
	}
}

// refuseLostSpelling stops ok = 'true' and ms = 'N/A' where they would miss rows that mean just that.
func (r *rewriter) refuseLostSpelling(x operand, text string) {
	if x.expr == nil {
		return
	}
	value, spelling := store.Read(text)
	written := r.statement.text(x.span)
	storedAsNumbers := x.has(func(c *store.Column) bool { return c.Holds(store.Int) })
	switch {
	case spelling == store.Missing && x.nulled && text != "":
		r.refuse("in %s, %s has become NULL; compare the column itself, or write IS NULL", written, quoteText(text))
	case spelling == store.Truth && !x.converted && (storedAsNumbers || x.otherSpelling(text) != ""):
		r.refuse("%s = %s misses rows that spell it another way; write %[1]s = %[3]d", written, quoteText(text), value.Int())
	}
}

// textColumn gives the column of a file that a value is, if that stores only text.
func (f flow) textColumn() *store.Column {
	if len(f.origins) != 1 || f.mayBeNumber() || f.text || !f.needsConversion() {
		return nil
	}
	return f.origins[0]
}

// refuseEqualByValue stops gold = pred where a row has "7" and "7.0", which an exact match tells apart.
func (r *rewriter) refuseEqualByValue(x, y operand) {
	a, b := x.textColumn(), y.textColumn()
	if a == nil || b == nil || a == b || a.Table != b.Table || x.of != y.of {
		return
	}
	for row := range a.Table.Rows {
		first, second := a.Get(row).Text, b.Get(row).Text
		if first == second {
			continue
		}
		one, _ := equatable(first, x.flow, "")
		if other, _ := equatable(second, y.flow, ""); one == other {
			r.refuse("%s has %s and %s, which are equal as numbers but not as text; compare number(%s) with number(%s), "+
				"or declare types: {%[4]s: text, %[5]s: text}",
				a.Table.Place(row), record.Quote(first), record.Quote(second), a.Name, b.Name)
			return
		}
	}
}

// refuseTextOrder stops day > '2024' where a cell such as "20231201" is less as text, and greater as a number.
func (r *rewriter) refuseTextOrder(text string, operands []operand) {
	bound, _ := store.Read(text)
	if !bound.IsNumber() {
		r.refuse("%s is no number, but the query orders it among numbers; compare with = or <>, "+
			"or order as text with CAST(… AS TEXT)", quoteText(text))
		return
	}
	i := slices.IndexFunc(operands, func(x operand) bool { return x.textColumn() != nil })
	if i < 0 {
		return
	}
	column := operands[i].textColumn()
	for row := range column.Table.Rows {
		cell, value := column.Get(row).Text, column.Number(row)
		if value.IsNumber() && cmp.Compare(value.Number(), bound.Number()) != strings.Compare(cell, text) {
			r.refuse("%s and %s (%s) are in another order as numbers than as text; write %s without quotes, or CAST(%s AS TEXT)",
				quoteText(text), record.Quote(cell), column.Table.Place(row), bound, column.Name)
			return
		}
	}
}
