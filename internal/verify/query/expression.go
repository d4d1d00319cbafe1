package query

import (
	"slices"
	"strings"
)

type exprKind int

const (
	columnName  exprKind = iota
	numberValue          // also TRUE and FALSE, which are columnName until no column has that name
	textValue
	nullValue
	blobValue
	operation
	functionCall
	choice // CASE; its arguments are the base or nil, each WHEN and THEN, and the ELSE or nil
	cast
	subquery
	tuple
)

type expr struct {
	span
	kind      exprKind
	name      string // of the column, operator, function or type, in lower case; or a literal's text
	table     string
	arguments []*expr
	sub       *selection

	// For a call:
	distinct bool
	position int // of its name
	closing  int // of the parenthesis after its arguments
	end      int // after its FILTER and OVER
	orderBy  []*expr
	filter   []*expr
	over     *window
}

// isPosition reports whether a term of GROUP BY or ORDER BY counts the result's columns.
func (e *expr) isPosition() bool { return e.withoutCollation().kind == numberValue }

func (e *expr) withoutCollation() *expr {
	for e.kind == operation && e.name == "collate" {
		e = e.arguments[0]
	}
	return e
}

// Operators bind the more tightly, the higher their level.
const (
	levelOr = 1 + iota
	levelAnd
	levelNot
	levelEquality
	levelOrder
	levelBits
	levelSum
	levelProduct
	levelText
	levelCollate
	levelSign
)

func levelOf(operator string) int {
	switch operator {
	case "or":
		return levelOr
	case "and":
		return levelAnd
	case "=", "==", "<>", "!=", "is", "not", "in", "between", "like", "glob", "regexp", "match", "isnull", "notnull":
		return levelEquality
	case "<", "<=", ">", ">=":
		return levelOrder
	case "&", "|", "<<", ">>":
		return levelBits
	case "+", "-":
		return levelSum
	case "*", "/", "%":
		return levelProduct
	case "||", "->", "->>":
		return levelText
	case "collate":
		return levelCollate
	}
	return 0
}

func (p *parser) expression() *expr { return p.above(0) }

// above reads an expression whose operators all have a higher level.
func (p *parser) above(level int) *expr {
	defer p.nest()()
	from := p.at
	left := p.operand()
	left.span = span{from, p.at}
	for levelOf(strings.ToLower(p.peek(0).text)) > level {
		left = p.infix(left)
		left.span = span{from, p.at}
	}
	return left
}

// infix reads an operator and what follows it. NOT is dropped, as it changes nothing in how operands are used.
func (p *parser) infix(left *expr) *expr {
	p.take("not")
	e := &expr{kind: operation, name: strings.ToLower(p.peek(0).text), arguments: []*expr{left}}
	p.at++
	add := func(level int) { e.arguments = append(e.arguments, p.above(level)) }
	switch e.name {
	case "isnull", "notnull", "null":
		e.name, e.arguments = "is", append(e.arguments, &expr{kind: nullValue})
	case "collate":
		p.name()
	case "in":
		p.members(e)
	case "between":
		add(levelNot)
		p.expect("and")
		add(levelEquality)
	case "is":
		p.take("not")
		if p.take("distinct") {
			p.expect("from")
		}
		add(levelEquality)
	default:
		add(levelOf(e.name))
		if p.take("escape") {
			add(levelEquality)
		}
	}
	return e
}

func (p *parser) members(in *expr) {
	if !p.take("(") {
		from := &input{}
		p.tableName(from)
		in.sub, p.exposesStar = &selection{parts: []*part{{items: []item{{}}, sources: []*input{from}}}}, true
		return
	}
	if p.startsSelection() {
		in.sub = p.selection()
		p.expose(in.sub)
	} else if !p.peek(0).is(")") {
		in.arguments = append(in.arguments, list(p, p.expression)...)
	}
	p.expect(")")
}

func (p *parser) operand() *expr {
	t := p.peek(0)
	switch {
	case p.take("not"):
		return &expr{kind: operation, name: "not", arguments: []*expr{p.above(levelNot - 1)}}
	case t.is("-") && p.peek(1).kind == numeral:
		p.at += 2
		return &expr{kind: numberValue, name: "-" + p.tokens[p.at-1].text}
	case p.take("-", "+", "~"):
		return &expr{kind: operation, name: t.text, arguments: []*expr{p.above(levelSign)}}
	case p.take("("):
		return p.parenthesized()
	case p.take("null"):
		return &expr{kind: nullValue}
	case p.take("case"):
		return p.choice()
	case p.take("exists"):
		p.expect("(")
		e := &expr{kind: operation, name: "exists", sub: p.selection()}
		p.expect(")")
		return e
	case t.is("cast") && p.peek(1).is("("):
		return p.cast()
	case isName(t) && p.peek(1).is("("):
		return p.call()
	case t.kind == numeral, t.kind == blob, t.kind == literal && !p.peek(1).is("."):
		p.at++
		kinds := map[tokenKind]exprKind{numeral: numberValue, blob: blobValue, literal: textValue}
		return &expr{kind: kinds[t.kind], name: t.unquoted()}
	}
	e := &expr{kind: columnName, name: p.name()}
	for p.take(".") {
		e.table, e.name = e.name, p.name()
	}
	return e
}

func (p *parser) parenthesized() *expr {
	defer p.expect(")")
	if p.startsSelection() {
		e := &expr{kind: subquery, sub: p.selection()}
		p.expose(e.sub)
		return e
	}
	members := list(p, p.expression)
	if len(members) == 1 {
		return members[0]
	}
	return &expr{kind: tuple, arguments: members}
}

func (p *parser) choice() *expr {
	e := &expr{kind: choice, arguments: []*expr{nil}}
	if !p.peek(0).is("when") {
		e.arguments[0] = p.expression()
	}
	for p.take("when") {
		when := p.expression()
		p.expect("then")
		e.arguments = append(e.arguments, when, p.expression())
	}
	var otherwise *expr
	if p.take("else") {
		otherwise = p.expression()
	}
	e.arguments = append(e.arguments, otherwise)
	p.expect("end")
	return e
}

func (p *parser) cast() *expr {
	p.expect("cast", "(")
	e := &expr{kind: cast, arguments: []*expr{p.expression()}}
	p.expect("as")
	for isName(p.peek(0)) {
		e.name += p.name()
	}
	if p.take("(") {
		list(p, p.expression)
		p.expect(")")
	}
	p.expect(")")
	return e
}

func (p *parser) call() *expr {
	e := &expr{kind: functionCall, position: p.at}
	e.name = p.name()
	p.expect("(")
	e.distinct = p.take("distinct")
	p.take("all")
	if !p.take("*") && !p.peek(0).is(")") {
		e.arguments = list(p, p.expression)
	}
	e.orderBy = p.orderBy()
	e.closing = p.at
	p.expect(")")
	if p.peek(0).is("filter") && p.peek(1).is("(") {
		p.expect("filter", "(", "where")
		e.filter = []*expr{p.expression()}
		p.expect(")")
	}
	if p.peek(0).is("over") && (p.peek(1).is("(") || isName(p.peek(1)) && !p.peek(1).is("from")) {
		p.expect("over")
		e.over = &window{}
		if p.peek(0).is("(") {
			e.over = p.window()
		} else {
			p.name()
		}
	}
	e.end = p.at
	return e
}

// children lists the expressions directly inside one, without those of a subquery or a window.
func (e *expr) children() []*expr {
	return slices.DeleteFunc(slices.Concat(e.arguments, e.orderBy, e.filter), func(child *expr) bool { return child == nil })
}
