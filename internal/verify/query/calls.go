package query

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"pubcheck/internal/verify/query/sqlfunc"
	"pubcheck/internal/verify/query/store"
)

// SQLite's functions, by what they do with their arguments.
var (
	calculating = strings.Fields("abs acos acosh asin asinh atan atan2 atanh ceil ceiling cos cosh degrees exp floor ln log " +
		"log10 log2 mod pi pow power radians round sign sin sinh sqrt tan tanh trunc")
	givingNumbers = strings.Fields("cume_dist dense_rank glob instr json_array_length json_valid julianday length like " +
		"ntile octet_length percent_rank rank row_number unicode unixepoch")
	givingText = strings.Fields("char concat concat_ws date datetime format group_concat hex lower ltrim printf quote " +
		"replace rtrim strftime string_agg substr substring time trim upper")
	passingOn   = strings.Fields("first_value last_value nth_value lag lead likely unlikely likelihood")
	showingType = strings.Fields("typeof json_array json_group_array")
	// otherAggregates gather rows, as count, min, max and ours do.
	otherAggregates = strings.Fields("group_concat string_agg json_group_array json_group_object jsonb_group_array " +
		"jsonb_group_object")
)

func isAggregate(e *expr) bool {
	if f := sqlfunc.Find(e.name); f != nil {
		return f.New != nil
	}
	return sqlfunc.Builtin(e.name) != nil && len(e.arguments) <= 1 || slices.Contains(otherAggregates, e.name)
}

func (r *rewriter) call(e *expr, in *scope) flow {
	operands := r.visitAll(e.arguments, in)
	r.condition(e.filter, in)
	r.window(&window{orderBy: e.orderBy}, in)
	if e.over != nil {
		r.window(e.over, in)
	}
	if e.distinct && len(operands) == 1 {
		operands[0].flow = r.identify(operands[0])
	}
	result := r.arguments(e.name, operands)
	if !isAggregate(e) {
		return result
	}
	counted := r.counted(e)
	r.countSkips(e, in, operands)
	if r.tallying {
		r.tally(e, counted)
	}
	result.inputs, result.hidesNull, result.isKey = nil, false, false
	return result
}

// arguments converts a function's arguments as it uses them, and returns the flow of its result.
func (r *rewriter) arguments(name string, operands []operand) flow {
	flows := flowsOf(operands)
	if f := sqlfunc.Find(name); f != nil {
		r.statisticArguments(f, operands)
		return computed(flow{number: true}, flows...)
	}
	switch {
	case len(operands) == 0, slices.Contains(givingNumbers, name):
		return computed(flow{number: true}, flows...)
	case slices.Contains(calculating, name):
		return r.calculate(operands...)
	case slices.Contains(givingText, name):
		if (name == "printf" || name == "format") && operands[0].is(textValue) {
			r.formatted(operands[0].name, operands[1:])
		}
		return computed(flow{text: true}, flows...)
	case slices.Contains(passingOn, name):
		return either(flows[0], either(flows[min(2, len(flows)):]...)) // the third of lag is its default
	case slices.Contains(showingType, name):
		for _, x := range operands {
			// Where a file has both numbers and strings, typeof is asked which it was.
			if x.showsNumbers() && (name != "typeof" || !x.mayBeNumber()) {
				r.calculate(x)
			}
		}
		return computed(flow{text: true}, flows...)
	}
	switch name {
	case "count":
		return computed(flow{number: true}, r.testNull(operands[0]))
	case "min", "max":
		return r.extreme(operands)
	case "json_extract":
		return computed(inJSON, flows...)
	case "nullif":
		operands[0].affinity, operands[1].affinity = "", "" // SQLite ignores it in a function
		return either(r.equate(operands[0], operands[1]), flow{})
	case "coalesce", "ifnull":
		return r.coalesce(operands)
	case "iif", "if":
		return r.choice(slices.Concat([]operand{{}}, operands, make([]operand, 1-len(operands)%2)))
	}
	return computed(unknown, flows...)
}

var formatVerb = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`%[^a-zA-Z%]*l*[a-zA-Z%]`) })

// formatted converts the values that printf writes as numbers.
func (r *rewriter) formatted(format string, values []operand) {
	next := 0
	for _, verb := range formatVerb().FindAllString(format, -1) {
		letter := verb[len(verb)-1:]
		next += strings.Count(verb, "*") // each takes a width
		if next < len(values) && strings.Contains("diufeEgGxXo", letter) {
			r.convert(values[next], forCast)
		}
		if letter != "%" {
			next++
		}
	}
}

func (r *rewriter) statisticArguments(f *sqlfunc.Function, operands []operand) {
	var labels []operand
	for i, x := range operands {
		if f.TakesNumber(i) {
			r.calculate(x)
		} else if f.TakesLabel(i) {
			labels = append(labels, x)
		}
	}
	if all := either(flowsOf(labels)...); (all.spellsNumbers() || all.mayBeNumber()) && !all.onlyCodes() {
		r.refuseEqualByValue(labels[0], labels[len(labels)-1])
		for _, x := range labels {
			if x.mayBeText() {
				r.convert(x, forEquality)
			}
		}
	}
}

func (r *rewriter) extreme(operands []operand) flow {
	all := either(append(flowsOf(operands), flow{})...)
	if len(operands) == 1 && (all.onlyCodes() || all.json) {
		return r.order(operands[0])
	}
	if all.has(func(c *store.Column) bool { return c.Amounts }) {
		r.refuse("column %q has numbers with units or among words, which min and max would order as text; read them with number(…), "+
			"or declare types: {%[1]s: text}", all.origins[0].Name)
	}
	if r.compareOrder(operands...) {
		return computed(flow{number: true, converted: all.needsConversion(), nulled: all.needsConversion()}, all)
	}
	return all
}

// coalesce passes over words for "missing", unless it gives a text itself, beside which they are texts too.
func (r *rewriter) coalesce(operands []operand) flow {
	all := either(flowsOf(operands)...)
	if !all.text && !all.hasType(store.Words) {
		for _, x := range operands {
			all.nulled = r.ignoreMissing(x).nulled || all.nulled
		}
	}
	all.hidesNull = true
	return all
}

// countSkips gives a statistic a function of its own.
func (r *rewriter) countSkips(e *expr, in *scope, operands []operand) {
	c := &call{
		Function: sqlfunc.Find(e.name), written: r.statement.text(span{e.position, e.closing + 1}),
		arity: len(operands), arguments: either(flowsOf(operands)...),
	}
	for _, argument := range e.arguments {
		c.meansToSkip = c.meansToSkip || argument.kind == choice && argument.arguments[len(argument.arguments)-1] == nil
	}
	mayLack := func(column *store.Column) bool { return column.Holds(store.Null) || column.NeedsConversion() }
	watches := (e.name == "min" || e.name == "max") && slices.ContainsFunc(c.arguments.inputs, mayLack)
	if e.name == "count" { // which is meant to skip NULL, though perhaps not N/A
		watches, c.meansToSkip = c.arguments.needsConversion(), !c.arguments.needsConversion()
		c.arguments = flow{}
	}
	grouped := in.grouping != nil
	if c.Function == nil && !grouped && !watches {
		return
	}
	function, isNew := r.add(in, "call", r.statement.text(e.span))
	c.function = function
	if isNew {
		r.calls = append(r.calls, c)
	}
	r.resampled = r.resampled || c.Function != nil && c.Resampled
	switch {
	case grouped:
		r.takeGroups(e, c, in.grouping)
	case c.Function != nil:
		r.edited[e.position] = quoteName(function)
	default:
		r.surround(e.arguments[0].span, quoteName(function)+"(", ")")
	}
}
