package query

import (
	"slices"
	"strings"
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
		return computed(inJSON, flowsOf(operands)...)
	}
	return r.calculate(operands...)
}

// comparison takes rows such as (a, b) = (c, d) column by column.
func (r *rewriter) comparison(e *expr, in *scope) flow {
	var columns [][]operand
	add := func(i int, operands ...operand) {
		if i == len(columns) {
			columns = append(columns, nil)
		}
		columns[i] = append(columns[i], operands...)
	}
	addResult := func(s *selection) {
		for i, column := range r.selection(s, in) {
			add(i, column.values...)
		}
	}
	for position, side := range e.arguments {
		members := []*expr{side}
		if side.kind == tuple {
			members = side.arguments
		} else if side.kind == subquery && len(side.sub.parts[0].items) > 1 {
			addResult(side.sub)
			continue
		}
		for i, x := range r.visitAll(members, in) {
			if e.name == "in" && position > 0 {
				x.affinity = "" // SQLite ignores it in a list
			}
			add(i, x)
		}
	}
	if e.sub != nil {
		addResult(e.sub)
	}
	result := computed(flow{number: true}, flowsOf(slices.Concat(columns...))...)
	result.hidesNull = result.hidesNull || e.name == "is"
	for _, operands := range columns {
		if len(operands) > 1 {
			r.compare(e.name, operands)
		}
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
		case isTest && last.is(nullValue):
			r.testNull(operands[0])
		case isTest && last.is(numberValue) && !isDigit(last.name[len(last.name)-1]): // IS TRUE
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
	names := func(part string) bool { return strings.Contains(to, part) } // as SQLite reads the name of a type
	if slices.ContainsFunc([]string{"char", "clob", "text", "blob"}, names) && !names("int") {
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
