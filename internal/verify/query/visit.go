package query

import (
	"slices"
	"strings"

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

func (r *rewriter) visitAll(all []*expr, in *scope) []operand {
	operands := make([]operand, len(all))
	for i, e := range all {
		if e != nil {
			operands[i] = r.visit(e, in)
		}
	}
	return operands
}

func flowsOf(operands []operand) []flow {
	flows := make([]flow, len(operands))
	for i, x := range operands {
		flows[i] = x.flow
	}
	return flows
}

// visit rewrites what is inside an expression. Whoever uses its value converts that.
func (r *rewriter) visit(e *expr, in *scope) operand {
	x := operand{expr: e, scope: in}
	switch e.kind {
	case columnName:
		var found bool
		x.flow, x.of, found = in.resolve(e)
		if !found && slices.Contains([]string{"true", "false"}, e.name) {
			x.expr, x.flow = &expr{span: e.span, kind: numberValue, name: e.name}, flow{number: true}
		}
	case numberValue:
		x.number = true
	case textValue:
		x.text = true
	case operation:
		x.flow = r.operation(e, in)
	case functionCall:
		x.flow = r.call(e, in)
	case choice:
		x.flow = r.choice(r.visitAll(e.arguments, in))
	case cast:
		x.flow = r.cast(e.name, r.visit(e.arguments[0], in))
	case subquery:
		x.flow = r.selection(e.sub, in)[0].flow
		x.affinity = ""
	case tuple:
		x.flow = computed(unknown, flowsOf(r.visitAll(e.arguments, in))...)
	}
	return x
}

// condition visits expressions that choose rows.
func (r *rewriter) condition(all []*expr, in *scope) {
	for _, column := range r.calculate(r.visitAll(all, in)...).inputs {
		r.tested[column] = true
	}
}

func (r *rewriter) operation(e *expr, in *scope) flow {
	if level := levelOf(e.name); level == levelEquality && e.name != "not" || level == levelOrder {
		return r.comparison(e, in)
	}
	operands := r.visitAll(e.arguments, in)
	switch {
	case e.name == "exists":
		r.selection(e.sub, in)
		return flow{number: true}
	case e.name == "collate":
		return operands[0].flow
	case e.name == "+" && len(operands) == 1:
		operands[0].affinity = ""
		return operands[0].flow
	case e.name == "||", e.name == "->":
		return computed(flow{text: true}, flowsOf(operands)...)
	case e.name == "->>":
		return computed(unknown, flowsOf(operands)...)
	}
	return r.calculate(operands...)
}

// comparison takes rows such as (a, b) = (c, d) column by column.
func (r *rewriter) comparison(e *expr, in *scope) flow {
	var columns [][]operand
	add := func(row []operand) {
		for i, x := range row {
			if i == len(columns) {
				columns = append(columns, nil)
			}
			columns[i] = append(columns[i], x)
		}
	}
	for _, side := range e.arguments {
		if side.kind == tuple {
			add(r.visitAll(side.arguments, in))
		} else if side.kind == subquery && len(side.sub.parts[0].items) > 1 {
			r.selection(side.sub, in) // a row, round which no function can go
		} else {
			add([]operand{r.visit(side, in)})
		}
	}
	if e.sub != nil {
		for i, member := range r.selection(e.sub, in) {
			if i < len(columns) {
				columns[i] = append(columns[i], member.operands()...)
			}
		}
	}
	result := computed(flow{number: true}, flowsOf(slices.Concat(columns...))...)
	result.hidesNull = result.hidesNull || e.name == "is"
	for _, operands := range columns {
		r.compare(e.name, operands)
	}
	return result
}

func (r *rewriter) compare(operator string, operands []operand) {
	last := operands[len(operands)-1]
	switch operator {
	case "<", "<=", ">", ">=", "between":
		r.compareOrder(operands...)
	case "like", "glob", "regexp", "match":
	default:
		isTest := operator == "is" && len(operands) == 2
		switch {
		case isTest && last.isLiteral(nullValue):
			r.ignoreMissing(operands[0])
		case isTest && last.isLiteral(numberValue) && !isDigit(last.name[len(last.name)-1]): // IS TRUE
			r.calculate(operands[0])
		default:
			r.equate(operands[0], operands[1:]...)
		}
	}
}

// choice takes the operands of CASE.
func (r *rewriter) choice(operands []operand) flow {
	base, last := operands[0], len(operands)-1
	var tests []operand
	results := []flow{operands[last].flow}
	for i := 1; i < last; i += 2 {
		tests, results = append(tests, operands[i]), append(results, operands[i+1].flow)
	}
	if base.expr != nil {
		r.equate(base, tests...)
	} else {
		r.calculate(tests...)
	}
	result := either(append(results, flow{})...)
	result.inputs, result.hidesNull = either(flowsOf(operands)...).inputs, operands[last].expr != nil
	return result
}

func (r *rewriter) cast(to string, x operand) flow {
	isText := slices.ContainsFunc([]string{"char", "clob", "text", "blob"}, func(s string) bool { return strings.Contains(to, s) })
	if isText && !strings.Contains(to, "int") {
		return computed(flow{text: true}, x.flow)
	}
	return computed(flow{number: true}, r.convert(x, forCast))
}

func (r *rewriter) window(w *window, in *scope) {
	for _, x := range r.visitAll(w.partitionBy, in) {
		r.identify(x)
	}
	for _, x := range r.visitAll(w.orderBy, in) {
		r.order(x)
	}
}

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
		return computed(flow{number: true}, r.ignoreMissing(operands[0]))
	case "min", "max":
		return r.extreme(operands)
	case "nullif":
		return either(r.equate(operands[0], operands[1]), flow{})
	case "coalesce", "ifnull":
		return r.coalesce(operands)
	case "iif", "if":
		return r.choice(slices.Concat([]operand{{}}, operands, make([]operand, 1-len(operands)%2)))
	}
	return computed(unknown, flows...)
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
		for _, x := range labels {
			if x.mayBeText() {
				r.convert(x, forEquality)
			}
		}
	}
}

func (r *rewriter) extreme(operands []operand) flow {
	all := either(append(flowsOf(operands), flow{})...)
	if len(operands) == 1 && all.onlyCodes() {
		return r.order(operands[0])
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
