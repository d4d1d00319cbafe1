package query

import (
	"fmt"
	"slices"

	"pubcheck/internal/data/record"
)

// The syntax tree has what is needed to tell which tables a statement reads and how it uses each value.
// SQLite alone decides whether a statement is valid, and runs it.

// span is the tokens from one position up to another.
type span struct{ from, to int }

// selection is a whole SELECT: its parts, which UNION and its like join, and their order.
type selection struct {
	with     []*commonTable
	parts    []*part
	compares bool // UNION, INTERSECT or EXCEPT compares whole rows
	orderBy  []*expr
	limit    []*expr
}

type commonTable struct {
	name    string
	columns []string
	body    *selection
}

// part is one SELECT without UNION and ORDER BY, or one row of VALUES.
type part struct {
	span
	distinct   bool
	isValues   bool
	items      []item
	sources    []*input
	conditions []*expr // of ON and WHERE
	groupBy    []*expr
	having     []*expr
	windows    []*window
}

// item is a column of a result. A star has no value, and may have the name of a table.
type item struct {
	span
	value *expr
	alias string
	table string
}

// input is a table, a subquery or a function such as json_each after FROM.
type input struct {
	name      string
	position  int // of the name
	alias     string
	sub       *selection
	isCall    bool
	arguments []*expr
	natural   bool
	using     []string
}

type window struct{ partitionBy, orderBy []*expr }

const maxNesting = 1000

type parser struct {
	tokens []token
	at     int
	depth  int
	err    error

	tables []string // those that are read, without the names that a WITH defines
	// exposesStar says that the columns behind a star matter without being named, as in SELECT DISTINCT *.
	exposesStar bool
}

// peek gives an empty token at the end and after an error, so that every loop stops.
func (p *parser) peek(ahead int) token {
	if p.err != nil || p.at+ahead >= len(p.tokens) {
		return token{}
	}
	return p.tokens[p.at+ahead]
}

func (p *parser) take(texts ...string) bool {
	found := p.peek(0).is(texts...)
	if found {
		p.at++
	}
	return found
}

func (p *parser) expect(texts ...string) {
	for _, text := range texts {
		if !p.take(text) {
			p.fail()
		}
	}
}

func (p *parser) fail() {
	if p.err == nil {
		p.err = fmt.Errorf("near %s: syntax error", record.Quote(p.tokens[min(p.at, len(p.tokens)-1)].text))
	}
}

// nest counts one level until the function that it returns is called.
func (p *parser) nest() (leave func()) {
	p.depth++
	if p.depth > maxNesting && p.err == nil {
		p.err = fmt.Errorf("the query is nested more than %d levels deep", maxNesting)
	}
	return func() { p.depth-- }
}

func isName(t token) bool { return t.kind == word || t.kind == quotedName || t.kind == literal }

func (p *parser) name() string {
	t := p.peek(0)
	if !isName(t) {
		p.fail()
		return ""
	}
	p.at++
	return t.name()
}

// list reads things that commas separate.
func list[T any](p *parser, read func() T) []T {
	all := []T{read()}
	for p.take(",") {
		all = append(all, read())
	}
	return all
}

func (p *parser) startsSelection() bool { return p.peek(0).is("select", "with", "values") }

func (p *parser) selection() *selection {
	defer p.nest()()
	s, outerTables := &selection{}, len(p.tables)
	if p.take("with") {
		p.take("recursive")
		s.with = list(p, p.commonTable)
	}
	for more := true; more; {
		s.parts = append(s.parts, p.parts()...)
		more = p.take("union", "intersect", "except")
		if more && !p.take("all") {
			s.compares = true
		}
	}
	s.orderBy = p.orderBy()
	if p.take("limit") {
		s.limit = list(p, p.expression)
		if p.take("offset") {
			s.limit = append(s.limit, p.expression())
		}
	}
	p.tables = append(p.tables[:outerTables], slices.DeleteFunc(p.tables[outerTables:], func(name string) bool {
		return slices.ContainsFunc(s.with, func(t *commonTable) bool { return t.name == name })
	})...)
	first := s.parts[0]
	byPosition := slices.ContainsFunc(slices.Concat(s.orderBy, first.groupBy), (*expr).isPosition)
	if len(s.parts) > 1 || first.distinct || byPosition {
		p.expose(s)
	}
	return s
}

func (p *parser) expose(s *selection) { p.exposesStar = p.exposesStar || s.hasStar() }

func (s *selection) hasStar() bool {
	return slices.ContainsFunc(s.parts, func(p *part) bool {
		return slices.ContainsFunc(p.items, func(i item) bool { return i.value == nil })
	})
}

func (p *parser) commonTable() *commonTable {
	t := &commonTable{name: p.name()}
	if p.take("(") {
		t.columns = list(p, p.name)
		p.expect(")")
	}
	p.expect("as")
	p.take("not")
	p.take("materialized")
	p.expect("(")
	t.body = p.selection()
	p.expect(")")
	if t.columns != nil {
		p.expose(t.body)
	}
	return t
}

func (p *parser) parts() []*part {
	from := p.at
	if !p.take("values") {
		return []*part{p.part()}
	}
	return list(p, func() *part {
		p.expect("(")
		items := list(p, p.item)
		p.expect(")")
		return &part{span: span{from, p.at}, items: items, isValues: true}
	})
}

func (p *parser) part() *part {
	s := &part{span: span{from: p.at}}
	p.expect("select")
	s.distinct = p.take("distinct")
	p.take("all")
	s.items = list(p, p.item)
	if p.take("from") {
		p.joins(s)
	}
	if p.take("where") {
		s.conditions = append(s.conditions, p.expression())
	}
	if p.take("group") {
		p.expect("by")
		s.groupBy = list(p, p.expression)
	}
	if p.take("having") {
		s.having = []*expr{p.expression()}
	}
	if p.take("window") {
		s.windows = list(p, func() *window {
			p.name()
			p.expect("as")
			return p.window()
		})
	}
	s.to = p.at
	return s
}

func (p *parser) item() item {
	i := item{span: span{from: p.at}}
	if p.peek(1).is(".") && p.peek(2).is("*") {
		i.table = p.name()
		p.expect(".")
	}
	if p.take("*") {
		return i
	}
	i.value = p.expression()
	i.to = p.at
	i.alias = p.alias()
	return i
}

var joinWords = []string{"natural", "left", "right", "full", "outer", "inner", "cross"}

// startsClause reports whether the next word ends an expression, and so is no alias.
func (p *parser) startsClause() bool {
	t := p.peek(0)
	return t.is(joinWords...) || t.is("window") && p.peek(2).is("as") ||
		t.is("from", "where", "group", "having", "order", "limit", "union", "intersect", "except", "join", "on", "using", "not")
}

func (p *parser) alias() string {
	if p.take("as") || isName(p.peek(0)) && !p.startsClause() {
		return p.name()
	}
	return ""
}

func (p *parser) joins(s *part) {
	defer p.nest()()
	for more, natural := true, false; more; {
		first := len(s.sources)
		p.source(s)
		if p.take("on") {
			s.conditions = append(s.conditions, p.expression())
		} else if p.take("using") {
			p.expect("(")
			s.sources[first].using = list(p, p.name)
			p.expect(")")
		}
		s.sources[first].natural, natural = natural, false
		for p.take(joinWords...) {
			natural = natural || p.tokens[p.at-1].is("natural")
		}
		p.exposesStar = p.exposesStar || natural
		more = p.take(",", "join")
	}
}

// source adds one source, or all those of a join in parentheses.
func (p *parser) source(s *part) {
	from := &input{}
	switch {
	case !p.take("("):
		p.tableName(from)
	case p.startsSelection():
		from.sub = p.selection()
		p.expect(")")
	default:
		p.joins(s)
		p.expect(")")
		if alias := p.alias(); alias != "" {
			s.sources[len(s.sources)-1].alias = alias
		}
		return
	}
	from.alias = p.alias()
	if p.take("not") {
		p.expect("indexed")
	}
	s.sources = append(s.sources, from)
}

func (p *parser) tableName(from *input) {
	if p.peek(1).is(".") {
		p.at += 2 // the schema, which can only be main
	}
	from.position = p.at
	from.name = p.name()
	from.isCall = p.take("(")
	if !from.isCall {
		p.tables = append(p.tables, from.name)
	} else if !p.take(")") {
		from.arguments = list(p, p.expression)
		p.expect(")")
	}
}

func (p *parser) orderBy() []*expr {
	if !p.take("order") {
		return nil
	}
	p.expect("by")
	return list(p, func() *expr {
		term := p.expression()
		p.take("asc", "desc")
		if p.take("nulls") {
			p.take("first", "last")
		}
		return term
	})
}

func (p *parser) window() *window {
	w := &window{}
	p.expect("(")
	if isName(p.peek(0)) && !p.peek(0).is("partition", "order", "rows", "range", "groups") {
		p.name() // of the window that it extends
	}
	if p.take("partition") {
		p.expect("by")
		w.partitionBy = list(p, p.expression)
	}
	w.orderBy = p.orderBy()
	for open := 1; open > 0 && p.peek(0).text != ""; p.at++ { // the frame holds only constants
		if p.peek(0).is("(") {
			open++
		} else if p.peek(0).is(")") {
			open--
		}
	}
	return w
}
