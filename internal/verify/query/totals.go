package query

import (
	"fmt"
	"slices"
	"strings"

	"pubcheck/internal/data/record"
	"pubcheck/internal/verify/query/store"
)

// A statement over a table with rows of totals is run twice, with and without them, and each aggregate notes how
// many values it took for each group. If the totals are filtered out or stand in groups of their own, every group
// of the second run is also one of the first. Otherwise, if the result differs too, they were mixed in.

// findsLastRow reports whether a statement takes max(_row). It then deals with the totals by their place, and
// would take another row for them in the second run.
func (s *statement) findsLastRow() bool {
	const longestCall = 5 // max ( t . _row
	isRow := func(t token) bool { return t.is(store.RowColumn) }
	for i, t := range s.tokens {
		if t.is("max") && slices.ContainsFunc(s.tokens[i:min(i+longestCall, len(s.tokens))], isRow) {
			return true
		}
	}
	return false
}

func describeTotals(rows *store.Table) string {
	if len(rows.Totals) == 0 {
		return ""
	}
	const mostFilters = 6
	var filters []string
	for _, total := range rows.Totals {
		filter := quoteName(total.Column) + " IS NOT NULL"
		if total.Label != "" {
			filter = quoteName(total.Column) + " IS NOT " + quoteText(total.Label)
		}
		if len(filters) < mostFilters && !slices.Contains(filters, filter) {
			filters = append(filters, filter)
		}
	}
	first, name := rows.Totals[0], "a row of sums"
	if first.Label != "" {
		name = "the row " + record.Quote(first.Label)
	}
	return fmt.Sprintf("%s (%s) with the rows that it totals; leave it out with WHERE %s, or select it alone",
		name, rows.Place(first.Row), strings.Join(filters, " AND "))
}

func tallyName(i int) string { return fmt.Sprint("#tally", i) }

// counted is an expression that is neither NULL nor 0 for the rows that add something to an aggregate.
func (r *rewriter) counted(e *expr) string {
	switch {
	case !r.tallying || len(e.arguments) == 0:
		return "1"
	case e.arguments[0].kind == columnName: // in which 0 is a value like any other
		return r.render(e.arguments[0].span) + " IS NOT NULL"
	}
	return r.render(e.arguments[0].span)
}

// tally puts a second aggregate beside one, over the same rows.
func (r *rewriter) tally(e *expr, counted string) {
	twin := fmt.Sprintf("%s(%s) %s", quoteName(tallyName(r.tallies)), counted, r.render(span{e.closing + 1, e.end}))
	r.surround(span{e.position, e.end}, "CASE WHEN "+twin+" THEN ", " END")
	r.tallies++
}

// groupSize is one group of one aggregate.
type groupSize struct{ aggregate, values int }

// tally counts the values of a group. Where a CASE gives the totals NULL or 0, it has left them out.
type tally struct {
	groupSize
	sizes map[groupSize]int
}

func counts(value store.Value) bool { return value.Kind != store.Null && value.Number() != 0 }

func (t *tally) Add(row []store.Value) error {
	if counts(row[0]) {
		t.values++
	}
	return nil
}

func (t *tally) Remove(row []store.Value) {
	if counts(row[0]) {
		t.values--
	}
}

func (t *tally) Value() (store.Value, error) {
	t.sizes[t.groupSize]++
	return store.IntValue(1), nil
}

func (t *tally) Close() {}

// mixes compares the groups of the two runs.
func mixes(with, without map[groupSize]int) bool {
	for size, count := range without {
		if size.values > 0 && count > with[size] {
			return true
		}
	}
	return false
}

func sameRows(a, b *store.Table) bool {
	return a.Rows == b.Rows && slices.EqualFunc(a.Columns, b.Columns, func(x, y *store.Column) bool {
		for row := range a.Rows {
			if x.Get(row) != y.Get(row) {
				return false
			}
		}
		return true
	})
}
