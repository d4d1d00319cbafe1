package compose

import (
	"slices"
	"strconv"
	"strings"

	"pubcheck/internal/verify/trace/catalog"
	"pubcheck/internal/verify/trace/search"
)

// scope is what a SELECT has settled before it comes to an expression.
type scope struct {
	tables    tableSet
	from      *Table
	settled   []string // the columns that WHERE and GROUP BY pick by
	isGrouped bool
}

type tableSet map[*catalog.Relation]*Table

func (s tableSet) of(read *search.Term) *Table { return s[read.Frame.Relation] }

// ownReads lists the entries of a term that a SELECT from one table can reach without a subquery.
func (s tableSet) ownReads(t *search.Term, from *Table) (reads []*search.Term) {
	switch {
	case t.IsBaseline:
	case t.Op == search.Read && (from == nil || s.of(t) == from):
		reads = append(reads, t)
	default:
		for _, arg := range t.Args {
			reads = append(reads, s.ownReads(arg, from)...)
		}
	}
	return reads
}

func (s scope) unsettled(read *search.Term) []condition {
	return slices.DeleteFunc(s.from.conditions(read), func(c condition) bool { return slices.Contains(s.settled, c.column) })
}

// needsGroups reports whether a term is more than a function of one row.
func (s scope) needsGroups(t *search.Term) bool {
	return slices.ContainsFunc(s.tables.ownReads(t, s.from), func(read *search.Term) bool {
		return !read.Frame.IsStored || len(s.unsettled(read)) > 0
	})
}

// wording is how terms are written: as SQL, or for people.
type wording struct {
	read        func(s scope, read *search.Term) string
	subquery    func(s scope, text string, where []string) string
	times       string
	round, mean func(args []string, constant string) string
}

var inSQL = wording{
	read: func(s scope, read *search.Term) string {
		measure := read.Frame.Measures[read.Entry.Measure]
		if !s.isGrouped {
			return measure.Column.SQL
		}
		column, filter := "", ""
		if measure.Column != nil {
			column = measure.Column.SQL
		}
		if tests := allOf(s.unsettled(read)); len(tests) > 0 {
			filter = " FILTER (WHERE " + strings.Join(tests, " AND ") + ")"
		}
		return strings.NewReplacer("{x}", column, "{filter}", filter).Replace(measure.Statistic.SQL)
	},
	subquery: func(s scope, text string, where []string) string {
		return "(SELECT " + text + " FROM " + s.from.Name + clause(" WHERE ", where, " AND ") + ")"
	},
	times: " * ",
	round: func(args []string, decimals string) string { return "round(" + args[0] + ", " + decimals + ")" },
	mean:  func(args []string, count string) string { return "(" + strings.Join(args, " + ") + ") / " + count },
}

var inWords = wording{
	read: func(s scope, read *search.Term) string {
		measure, text := read.Frame.Measures[read.Entry.Measure], "the number of rows"
		switch {
		case measure.Statistic == catalog.Stored:
			text = measure.Column.Name
		case measure.Column != nil:
			text = "the " + measure.Statistic.Name + " of " + measure.Column.Name
		}
		return text + clause(" where ", allOf(s.unsettled(read)), " and ")
	},
	subquery: func(_ scope, text string, where []string) string {
		return "(" + text + clause(" where ", where, " and ") + ")"
	},
	times: " × ",
	round: func(args []string, _ string) string { return args[0] + " as rounded" },
	mean:  func(args []string, _ string) string { return "the mean of (" + strings.Join(args, ", ") + ")" },
}

func clause(keyword string, items []string, joint string) string {
	if len(items) == 0 {
		return ""
	}
	return keyword + strings.Join(items, joint)
}

func (w wording) write(s scope, t *search.Term) string {
	if reads := t.Reads(); t.IsBaseline || t.Op == search.Read && s.tables.of(t) != s.from {
		return w.writeApart(s.tables, t, reads)
	}
	args := make([]string, len(t.Args))
	for i, arg := range t.Args {
		args[i] = w.write(s, arg)
		isAtom := arg.IsBaseline || arg.Op == search.Number || arg.Op == search.Read && !isCompound(arg) || arg.Op == search.Round || arg.Op == search.Abs
		if !isAtom && t.Op != search.Round && t.Op != search.Abs && (arg.Op != search.Scale || t.Op == search.Ratio || t.Op == search.Change) {
			args[i] = "(" + args[i] + ")"
		}
	}
	constant := strconv.FormatFloat(t.Constant, 'f', -1, 64)
	switch t.Op {
	case search.Number:
		return constant
	case search.Harmonic:
		return "2 / (1 / " + args[0] + " + 1 / " + args[1] + ")"
	case search.Scale:
		if divisor := 1 / t.Constant; divisor > 1 && divisor-float64(int64(divisor+0.5)) < 1e-3 && float64(int64(divisor+0.5))-divisor < 1e-3 {
			return args[0] + " / " + strconv.FormatInt(int64(divisor+0.5), 10)
		}
		return constant + w.times + args[0]
	case search.Round:
		return w.round(args, constant)
	case search.Abs:
		return "abs(" + args[0] + ")"
	case search.Difference:
		return args[0] + " - " + args[1]
	case search.Ratio:
		return args[0] + " / " + args[1]
	case search.Change:
		return args[0] + " / " + args[1] + " - 1"
	case search.Sum:
		return strings.Join(args, " + ")
	case search.Mean:
		return w.mean(args, strconv.Itoa(len(args)))
	}
	return w.read(s, t)
}

// isCompound reports whether the statistic of an entry is itself arithmetic.
func isCompound(read *search.Term) bool {
	return strings.Contains(read.Frame.Measures[read.Entry.Measure].Statistic.SQL, "{filter} ")
}

// writeApart writes a term of another row or another table as a query of its own.
func (w wording) writeApart(tables tableSet, t *search.Term, reads []*search.Term) string {
	inner := *t
	inner.IsBaseline = false
	s := scope{tables: tables, from: tables.of(reads[0])}
	shared := sharedConditions(s.from, tables.ownReads(&inner, s.from))
	for _, c := range shared {
		s.settled = append(s.settled, c.column)
	}
	s.isGrouped = s.needsGroups(&inner)
	return w.subquery(s, w.write(s, &inner), allOf(shared))
}

// sharedConditions are those that hold for all of some entries.
func sharedConditions(from *Table, reads []*search.Term) []condition {
	if len(reads) == 0 {
		return nil
	}
	shared := from.conditions(reads[0])
	for _, read := range reads[1:] {
		own := from.conditions(read)
		shared = slices.DeleteFunc(shared, func(c condition) bool { return !slices.ContainsFunc(own, c.equal) })
	}
	return shared
}
