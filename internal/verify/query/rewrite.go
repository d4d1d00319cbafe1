package query

import (
	"cmp"
	"fmt"
	"strings"

	"pubcheck/internal/verify/query/sqlfunc"
	"pubcheck/internal/verify/query/store"
)

// plan is a statement as SQLite gets it, and what the added parts mean.
type plan struct {
	sql     string
	outputs []output

	converters []converter
	calls      []*call
	groupings  []*grouping
	tallies    int                    // see totals.go
	tested     map[*store.Column]bool // the columns that decide which rows count
	resampled  bool
}

// converter is a function that the rewriter put round an expression.
type converter struct {
	conversion
	function string
	from     flow
	written  string
}

// call is a use of a statistic. Each has a function of its own, which counts the rows that it skips.
type call struct {
	*sqlfunc.Function // nil if it only watches the argument of SQLite's count, min or max
	function          string
	written           string
	arity             int
	arguments         flow
	meansToSkip       bool // as count and a CASE without an ELSE do

	grouping *grouping
	columns  []int // in a grouping: the column to take each argument from, or -1
}

// rewriter edits the tokens of a valid statement so that SQLite converts no value silently.
type rewriter struct {
	plan
	statement *statement
	tables    map[string]*table
	tallying  bool
	err       error

	edited   []string // by token
	copied   int      // bytes
	added    map[addition]string
	defined  map[*commonTable]*relation
	compared map[cellText]bool // with = and its like
}

type cellText struct {
	column *store.Column
	text   string
}

// addition identifies a function that was added. SQLite computes equal calls once, if they stay equal.
type addition struct {
	scope   *scope
	purpose string
	written string
}

func rewrite(s *statement, tables map[string]*table, tallying bool) (*plan, error) {
	r := &rewriter{statement: s, tables: tables, added: map[addition]string{}, defined: map[*commonTable]*relation{}}
	r.tested, r.compared = map[*store.Column]bool{}, map[cellText]bool{}
	r.tallying = tallying
	for _, t := range s.tokens {
		if t.text == "/" {
			t.text = "*1.0/" // so that 1/2 is 0.5
		}
		r.edited = append(r.edited, t.text)
	}
	r.edited = append(r.edited, "") // for what follows the last token
	r.outputs = r.selection(s.tree, nil)
	r.sql = strings.Join(r.edited, " ")
	return &r.plan, r.err
}

// render copies a part of the rewritten statement. Copies of copies double at each level, so they have a limit.
func (r *rewriter) render(part span) string {
	const mostCopiedBytes = 8 * maxStatementBytes
	if r.copied > mostCopiedBytes {
		r.refuse("the query is nested too deeply; compute its inner parts in derived tables")
		return ""
	}
	text := strings.Join(r.edited[part.from:part.to], " ")
	r.copied += len(text)
	return text
}

func (r *rewriter) surround(part span, before, after string) {
	r.edited[part.from] = before + r.edited[part.from]
	r.edited[part.to-1] += after
}

func (r *rewriter) replace(part span, text string) {
	clear(r.edited[part.from:part.to])
	r.edited[part.from] = text
}

func (r *rewriter) refuse(format string, arguments ...any) {
	if r.err == nil {
		r.err = fmt.Errorf(format, arguments...)
	}
}

// add names a function for a purpose, and reports whether it is new.
func (r *rewriter) add(in *scope, purpose, written string) (function string, isNew bool) {
	key := addition{in, purpose, written}
	function, known := r.added[key]
	if !known {
		function = fmt.Sprintf("#%d", len(r.added))
		r.added[key] = function
	}
	return function, !known
}

// operand is an expression that was visited.
type operand struct {
	*expr
	flow
	scope *scope
	of    *relation // if it is a plain column
	alias string    // for messages, if it was written as a position
}

// convert puts a conversion round a value that may be text. The flow that it returns is that of the result.
func (r *rewriter) convert(x operand, how conversion) flow {
	mayBeWholeFloat := how.name == forEquality.name && x.number && x.affinity == ""
	if !x.mayBeText() && !mayBeWholeFloat || x.is(tuple) {
		return x.flow
	}
	if x.expr == nil {
		if x.spellsNumbers() {
			r.refuse("column %q has numbers as text, which a * cannot convert; name the columns", x.origins[0].Name)
		}
		return x.flow
	}
	written := cmp.Or(x.alias, r.statement.text(x.span))
	function, isNew := r.add(x.scope, how.name, written)
	if isNew {
		r.converters = append(r.converters, converter{how, function, x.flow, written})
	}
	r.surround(x.span, quoteName(function)+"(", ")")
	result := x.flow
	result.affinity = ""
	switch how.name {
	case forCalculation.name:
		return computed(flow{number: true}, result)
	case forEquality.name, forJSONOrder.name:
		result.number, result.converted = true, true
	case forPresence.name:
		result.nulled = true
	}
	return result
}

// calculate prepares values for arithmetic, or to be taken as true or false.
func (r *rewriter) calculate(operands ...operand) flow {
	flows := make([]flow, len(operands))
	for i, x := range operands {
		flows[i] = r.convert(x, forCalculation)
	}
	return computed(flow{number: true}, flows...)
}

// ignoreMissing makes NULL of the words for "missing".
func (r *rewriter) ignoreMissing(x operand) flow {
	if !x.needsConversion() {
		return x.flow
	}
	return r.convert(x, forPresence)
}

// testNull is ignoreMissing for IS NULL and count. A statement that has x = 'N/A' tells that word from NULL, so it stays one.
func (r *rewriter) testNull(x operand) flow {
	if !x.needsConversion() {
		return x.flow
	}
	return r.convert(x, conversion{"null", func(text string, from flow, written string) (store.Value, error) {
		if from.has(func(c *store.Column) bool { return r.compared[cellText{c, text}] }) {
			return store.TextValue(text), nil
		}
		return present(text, from, written)
	}})
}

// order prepares a value to be sorted, or for min or max.
func (r *rewriter) order(x operand) flow {
	switch {
	case x.onlyCodes():
		result := r.ignoreMissing(x)
		r.surround(x.span, "(", " COLLATE "+codeOrder+")")
		return result
	case x.needsConversion():
		return r.calculate(x)
	case x.json:
		return r.convert(x, forJSONOrder)
	}
	return x.flow
}

// compareOrder prepares values for <, BETWEEN and their like. Texts are compared as text only with other texts.
func (r *rewriter) compareOrder(operands ...operand) bool {
	numeric := false
	for _, x := range operands {
		numeric = numeric || x.needsConversion() || x.onlyNumbers()
	}
	if !numeric {
		return false
	}
	for _, x := range operands {
		if x.is(textValue) {
			r.refuseTextOrder(x.name, operands)
		}
	}
	r.calculate(operands...)
	return true
}

// identify prepares a value for GROUP BY, DISTINCT or PARTITION BY.
func (r *rewriter) identify(x operand) flow {
	r.refuseTwins(x.flow)
	if x.splitsEquals() {
		return r.convert(x, forEquality)
	}
	return x.flow
}

// equate prepares x to be tested for equality with some others, and returns the flow of x. With a text, cells are
// compared as they are written. With a number, they are compared by their value.
func (r *rewriter) equate(x operand, others ...operand) flow {
	all := append([]operand{x}, others...)
	byValue := false
	for _, other := range others {
		byValue = r.needsValues(x, other) || byValue
	}
	if !byValue {
		return x.flow
	}
	onlyTruths := x.hasTruths() && !x.hasType(store.Mixed) && !x.text
	if onlyTruths && len(others) == 1 && others[0].is(numberValue) {
		result := r.calculate(x) // so that ok = 1 is NULL where ok is
		result.converted, result.nulled = true, true
		return result
	}
	for i, each := range all {
		// One side stays a plain column if it can, for the sake of its index.
		staysPlain := len(all) == 2 && each.isIntegerText() && each.of != nil && !all[1-i].is(numberValue)
		if !staysPlain || i == 1 && all[0].isIntegerText() {
			all[i].flow = r.convert(each, forEquality)
		}
	}
	return all[0].flow
}

func (x operand) is(kind exprKind) bool { return x.expr != nil && x.kind == kind }

// needsValues reports whether two values must be converted before SQLite can tell if they are equal.
func (r *rewriter) needsValues(a, b operand) bool {
	isJoin := a.of != nil && b.of != nil && a.of != b.of
	for _, pair := range [][2]operand{{a, b}, {b, a}} {
		x, other := pair[0], pair[1]
		if isJoin || other.mayBeText() {
			r.refuseTwins(x.flow)
		}
		switch {
		case other.is(textValue):
			r.refuseLostSpelling(x, other.name)
			for _, column := range x.origins {
				r.compared[cellText{column, other.name}] = true
			}
			return x.converted
		case x.converted && other.mayBeText():
			return true
		case other.is(numberValue) && x.json && x.text:
			return true
		case other.is(numberValue) && x.onlyYesOrNo():
			r.refuse("column %q holds yes and no, which equal no number; compare it with its text, "+
				"or declare types: {%[1]s: boolean}", x.origins[0].Name)
		case other.is(numberValue) && x.onlyCodes():
			r.replace(other.span, quoteText(other.name))
			return false
		}
	}
	r.refuseEqualByValue(a, b)
	if isJoin && comparesAsStored(a.flow, b.flow) {
		return false
	}
	standsForNumber := func(x operand) bool { return x.mayBeNumber() || x.spellsNumbers() && !x.onlyCodes() }
	return (a.spellsNumbers() || b.spellsNumbers()) && standsForNumber(a) && standsForNumber(b)
}
