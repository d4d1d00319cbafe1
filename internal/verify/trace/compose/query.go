package compose

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"pubcheck/internal/output"
	"pubcheck/internal/verify/claim/printed"
	"pubcheck/internal/verify/trace/catalog"
	"pubcheck/internal/verify/trace/search"
)

// result is the rows that a query must return: for each, its labels and a term for each value.
type result struct {
	keys, values []string // the names of the columns
	titles       []string // the values' names for people
	rows         []*resultRow
}

type resultRow struct {
	labels []string
	terms  []*search.Term // nil where nothing is printed

	scope       scope
	conditions  []condition
	expressions []string
}

// style says how much a query may take for granted. The verifier tells whether that was too much.
type style struct {
	tables tableSet
	// trusting leaves out the list of printed rows, and expects no value where none is printed.
	trusting bool
	oneByOne bool
	// hoists states once the conditions that all rows share.
	hoists bool
}

// query is a result, written.
type query struct {
	sql    string
	labels map[string]string // printed, to as in the data
	paired []Pair
	about  string
}

// Pair is a printed label with the keys that it was found to mean.
type Pair struct{ Printed, Data string }

// write gives one SELECT for each set of rows that are computed alike.
func (r *result) write(st style) query {
	r.settle(st.tables)
	var sets [][]*resultRow
	fullest := slices.Clone(r.rows)
	slices.SortStableFunc(fullest, func(a, b *resultRow) int { return countEmpty(a.expressions) - countEmpty(b.expressions) })
	for _, row := range fullest {
		i := slices.IndexFunc(sets, func(set []*resultRow) bool { return row.isComputedLike(set[0], st.trusting) })
		if i < 0 {
			i, sets = len(sets), append(sets, nil)
		}
		sets[i] = append(sets[i], row)
	}
	w := writer{result: r, query: query{labels: map[string]string{}}, meanings: map[string]string{}}
	if len(sets) > 1 && st.hoists {
		w.hoist()
	}
	var selects []string
	for i, set := range sets {
		selects = append(selects, w.writeSelect(set, i == 0, st.trusting && len(sets) == 1))
	}
	w.sql = strings.Join(selects, "\nUNION ALL ")
	if len(w.lists) > 0 {
		w.sql = "WITH " + strings.Join(w.lists, ",\n") + "\n" + w.sql
	}
	w.about = r.describe(sets)
	return w.query
}

func countEmpty(texts []string) int {
	return len(texts) - len(slices.DeleteFunc(slices.Clone(texts), func(text string) bool { return text == "" }))
}

// settle finds for each row the conditions that all its values share, and writes the rest into its expressions.
func (r *result) settle(tables tableSet) {
	usual := map[*Table][]string{} // the columns that the most rows share
	votes := map[string]int{}
	for _, row := range r.rows {
		var reads []*search.Term
		row.scope = scope{tables: tables}
		for _, term := range row.terms {
			if term == nil {
				continue
			}
			if row.scope.from == nil {
				row.scope.from = tables.of(tables.ownReads(term, nil)[0])
			}
			reads = append(reads, tables.ownReads(term, row.scope.from)...)
		}
		from := row.scope.from
		row.conditions = sharedConditions(from, reads)
		columns := columnsOf(row.conditions)
		votes[fmt.Sprint(from.Name, columns)] += 1 + len(r.values) - countNil(row.terms)
		if votes[fmt.Sprint(from.Name, columns)] > votes[fmt.Sprint(from.Name, usual[from])] {
			usual[from] = columns
		}
	}
	for _, row := range r.rows {
		// A row with holes shares more conditions than it needs.
		if countNil(row.terms) > 0 {
			row.conditions = slices.DeleteFunc(row.conditions, func(c condition) bool { return !slices.Contains(usual[row.scope.from], c.column) })
		}
		row.scope.settled = columnsOf(row.conditions)
		row.scope.isGrouped = slices.ContainsFunc(row.terms, func(t *search.Term) bool { return t != nil && row.scope.needsGroups(t) })
		row.expressions = make([]string, len(row.terms))
		for i, term := range row.terms {
			if term != nil {
				row.expressions[i] = inSQL.write(row.scope, term)
			}
		}
	}
}

func countNil(terms []*search.Term) int {
	return len(terms) - len(slices.DeleteFunc(slices.Clone(terms), func(t *search.Term) bool { return t == nil }))
}

func columnsOf(conditions []condition) (columns []string) {
	for _, c := range conditions {
		columns = append(columns, c.column)
	}
	return columns
}

// isComputedLike reports whether two rows differ only in the values of their keys.
func (row *resultRow) isComputedLike(other *resultRow, trusting bool) bool {
	canBeKey := func(a, b condition) bool {
		isOne := len(a.values) == 1 && len(b.values) == 1 && !a.values[0].IsEmpty && !b.values[0].IsEmpty
		return a.equal(b) || a.column == b.column && isOne
	}
	return row.scope.from == other.scope.from && row.scope.isGrouped == other.scope.isGrouped &&
		slices.EqualFunc(row.conditions, other.conditions, canBeKey) &&
		slices.EqualFunc(row.expressions, other.expressions, func(a, b string) bool { return a == b || trusting && a == "" })
}

type writer struct {
	*result
	query
	meanings map[string]string // of each printed label so far, both folded
	hoisted  []condition
	lists    []string // of printed labels with their keys
}

// varying lists the indexes of the conditions in which some rows differ.
func varying(set []*resultRow) (keys []int) {
	for i, first := range set[0].conditions {
		if slices.ContainsFunc(set, func(row *resultRow) bool { return !row.conditions[i].equal(first) }) {
			keys = append(keys, i)
		}
	}
	return keys
}

const hoistedName = "picked"

// hoist picks the rows that all SELECTs read, if that makes the query shorter.
func (w *writer) hoist() {
	const leastSaved = 100 // characters
	from, shared := w.rows[0].scope.from, slices.Clone(w.rows[0].conditions)
	for _, row := range w.rows {
		shared = slices.DeleteFunc(shared, func(c condition) bool {
			return row.scope.from != from || !slices.ContainsFunc(row.conditions, c.equal)
		})
	}
	if where := clause(" WHERE ", from.where(shared), " AND "); 2*len(where) >= leastSaved {
		w.hoisted, w.lists = shared, []string{hoistedName + " AS (SELECT * FROM " + from.Name + where + ")"}
	}
}

func (w *writer) writeSelect(set []*resultRow, isFirst, isAll bool) string {
	first, keys := set[0], varying(set)
	var groups []string
	var fixed []condition
	for i, c := range first.conditions {
		if slices.Contains(keys, i) {
			groups = append(groups, catalog.QuoteName(c.column))
		} else if !slices.ContainsFunc(w.hoisted, c.equal) {
			fixed = append(fixed, c)
		}
	}
	w.pair(set, keys)
	from, where := first.scope.from.Name, first.scope.from.where(fixed)
	if w.hoisted != nil {
		from = hoistedName
	}
	columns, ok := w.labelColumns(set, keys)
	switch {
	case !ok:
		var list string
		list, columns = w.addList(set, keys)
		from, groups = from+" JOIN "+list+clause(" USING (", groups, ", ")+strings.Repeat(")", min(len(groups), 1)), slices.Clone(columns)
	case len(keys) > 0 && !isAll:
		where = append(where, membership(set, keys))
	}
	for _, expression := range first.expressions {
		columns = append(columns, cmp.Or(expression, "NULL"))
	}
	for i, name := range slices.Concat(w.keys, w.values) {
		if isFirst && printed.Fold(strings.Trim(columns[i], `"`)) != printed.Fold(name) {
			columns[i] += " AS " + catalog.QuoteName(name)
		}
	}
	rest := "FROM " + from + clause(" WHERE ", where, " AND ")
	if len(rest) > lineWidth && len(where) > 0 {
		rest = "FROM " + from + clause("\nWHERE ", where, "\n  AND ")
	}
	if first.scope.isGrouped {
		rest += clause(" GROUP BY ", groups, ", ")
	}
	return wrap("SELECT ", columns, rest)
}

const lineWidth = 104

// wrap lays out a list, and what follows it, in lines of about one width.
func wrap(start string, items []string, rest string) string {
	if line := start + strings.Join(items, ", ") + " " + rest; len(line) <= lineWidth {
		return strings.TrimSpace(line)
	}
	text, width := start+items[0], len(start+items[0])
	for _, item := range items[1:] {
		width += len(", " + item)
		if width > lineWidth {
			text, width = text+",\n  "+item, len("  "+item)
		} else {
			text += ", " + item
		}
	}
	return strings.TrimSpace(text + "\n" + rest)
}

func literals(row *resultRow, keys []int) (values []string) {
	for _, key := range keys {
		values = append(values, row.conditions[key].values[0].SQL())
	}
	return values
}

// membership picks the rows of a set by their keys.
func membership(set []*resultRow, keys []int) string {
	var names, tuples []string
	for _, key := range keys {
		names = append(names, catalog.QuoteName(set[0].conditions[key].column))
	}
	for _, row := range set {
		tuples = append(tuples, strings.Join(literals(row, keys), ", "))
	}
	if len(keys) == 1 {
		return wrap(names[0]+" IN (", tuples, "") + ")"
	}
	for i, tuple := range tuples {
		tuples[i] = "(" + tuple + ")"
	}
	return wrap("("+strings.Join(names, ", ")+") IN (VALUES ", tuples, "") + ")"
}

// describe says in a sentence what the query computes for its largest set of rows.
func (r *result) describe(sets [][]*resultRow) string {
	const mostValues = 6
	set := slices.MaxFunc(sets, func(a, b []*resultRow) int { return len(a) - len(b) })
	var each, values []string
	var fixed []condition
	for i, c := range set[0].conditions {
		if slices.Contains(varying(set), i) {
			each = append(each, c.column)
		} else {
			fixed = append(fixed, c)
		}
	}
	// The files are named beside the sentence.
	where := allOf(slices.DeleteFunc(fixed, set[0].scope.from.picksFiles))
	for i, term := range set[0].terms {
		if term != nil {
			values = append(values, r.titles[i]+" is "+inWords.write(set[0].scope, term))
		}
	}
	if len(values) > mostValues {
		values = append(values[:mostValues-1], fmt.Sprintf("and %d more", len(values)-mostValues+1))
	}
	opening := cmp.Or(clause("for each ", each, " and "), strings.TrimSpace(clause("for ", set[0].labels, " ")))
	text := strings.TrimPrefix(opening+clause(" where ", where, " and ")+": ", ": ") + strings.Join(values, "; ")
	if others := len(r.rows) - len(set); others > 0 {
		text += "; " + output.Count(others, "other row") + " in other ways"
	}
	return strings.TrimSpace(text)
}
