package query

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// output is a column of a table or of a result.
type output struct {
	name string // in lower case
	flow
	values []operand // what it is in each part; behind a star, that has no expression
}

// written is the column's expression in its first part, or nil.
func (o output) written() *expr {
	if len(o.values) == 0 {
		return nil
	}
	return o.values[0].expr
}

// relation is a source of rows, as the expressions of one part see it.
type relation struct {
	name    string
	columns []output
	merged  []string // columns that USING shows only once
	table   *table   // nil unless it is a declared one
}

func (r *relation) column(name string) (position int, found bool) {
	position = slices.IndexFunc(r.columns, func(o output) bool { return o.name == name })
	return position, position >= 0
}

// scope is what names mean at one place of a statement.
type scope struct {
	outer     *scope
	with      []*commonTable
	relations []*relation
	aliases   []output
	grouping  *grouping
}

// resolve finds a column as SQLite does: in the nearest part that has it, and there in tables before aliases.
func (s *scope) resolve(column *expr) (f flow, of *relation, found bool) {
	for ; s != nil; s = s.outer {
		var flows []flow
		for _, rel := range s.relations {
			if i, has := rel.column(column.name); has && (column.table == "" || column.table == rel.name) {
				flows, of = append(flows, rel.columns[i].flow), cmp.Or(of, rel)
			}
		}
		if of != nil {
			return either(flows...), of, true
		}
		if i := s.alias(column); i >= 0 {
			return s.aliases[i].flow, nil, true
		}
	}
	return unknown, nil, false
}

func (s *scope) alias(e *expr) int {
	return slices.IndexFunc(s.aliases, func(o output) bool {
		return e.kind == columnName && e.table == "" && o.name == e.name
	})
}

// selection rewrites a SELECT, and returns its columns.
func (r *rewriter) selection(s *selection, outer *scope) []output {
	return r.recursiveSelection(s, outer, func([]output) {})
}

// recursiveSelection reports the columns after each part, since the later ones may read them.
func (r *rewriter) recursiveSelection(s *selection, outer *scope, sofar func([]output)) []output {
	outer = &scope{outer: outer, with: s.with}
	r.visitAll(s.limit, outer)
	if len(s.parts) == 1 {
		outputs := r.part(s.parts[0], s.orderBy, outer)
		r.keepNames(s.parts[0])
		return outputs
	}
	outputs := r.part(s.parts[0], nil, outer)
	for _, p := range s.parts[1:] {
		if !p.isValues {
			sofar(outputs)
		}
		for i, next := range r.part(p, nil, outer) {
			if i < len(outputs) {
				outputs[i].flow = either(outputs[i].flow, next.flow)
				outputs[i].values = append(outputs[i].values, next.values...)
			}
		}
	}
	if s.compares {
		r.distinguish(outputs)
	}
	r.keepNames(s.parts[0])
	r.orderCompound(s, outputs)
	return outputs
}

// keepNames names the columns that SQLite would name after their rewritten text.
func (r *rewriter) keepNames(p *part) {
	for _, it := range p.items {
		// The next token takes the name, so that the item can still be converted.
		if it.value != nil && it.alias == "" && !p.isValues {
			r.edited[it.to] = " AS " + quoteName(r.nameOf(it)) + " " + r.edited[it.to]
		}
	}
}

func (r *rewriter) nameOf(it item) string {
	if column := it.value.withoutCollation(); column.kind == columnName {
		return cmp.Or(it.alias, column.name)
	}
	return cmp.Or(it.alias, r.statement.text(it.span))
}

// distinguish prepares the columns of a result whose equal rows are merged.
func (r *rewriter) distinguish(outputs []output) {
	for i := range outputs {
		o := &outputs[i]
		r.refuseTwins(o.flow)
		if o.splitsEquals() {
			for _, x := range o.values {
				r.convert(x, forEquality)
			}
			o.number, o.converted, o.affinity = true, true, ""
		}
		o.isKey = true
	}
}

func (r *rewriter) part(p *part, orderBy []*expr, outer *scope) []output {
	in := &scope{outer: outer}
	for _, from := range p.sources {
		r.join(in, from)
	}
	in.grouping = r.group(p, orderBy, in)
	var outputs []output
	for i, it := range p.items {
		if it.value == nil {
			outputs = append(outputs, in.expand(it.table)...)
			continue
		}
		x, name := r.visit(it.value, in), strings.ToLower(r.nameOf(it))
		if p.isValues {
			name = fmt.Sprint("column", i+1)
		}
		outputs = append(outputs, output{name: name, flow: x.flow, values: []operand{x}})
	}
	if len(outputs) == 0 {
		outputs = []output{{flow: unknown}}
	}
	in.aliases = outputs
	r.condition(p.conditions, in)
	r.condition(p.having, in)
	for _, w := range p.windows {
		r.window(w, in)
	}
	for _, term := range p.groupBy {
		r.groupBy(term.withoutCollation(), in)
	}
	for _, term := range orderBy {
		r.orderBy(term.withoutCollation(), in)
	}
	if p.distinct {
		r.distinguish(outputs)
	}
	return outputs
}

// expand lists the columns behind a star.
func (s *scope) expand(table string) (outputs []output) {
	for _, rel := range s.relations {
		for _, column := range rel.columns {
			if table == rel.name && table != "" || table == "" && !slices.Contains(rel.merged, column.name) {
				outputs = append(outputs, output{name: column.name, flow: column.flow, values: []operand{{flow: column.flow, of: rel}}})
			}
		}
	}
	return outputs
}

// positionOf gives the column of a result that a term means by its number or its alias, or -1.
func (s *scope) positionOf(term *expr) int {
	if number, err := strconv.Atoi(term.name); err == nil && term.isPosition() && number <= len(s.aliases) {
		return max(number-1, -1)
	}
	return s.alias(term)
}

// spellOut replaces a term by the expression of the column that it means, so that it can be converted.
func (r *rewriter) spellOut(term *expr, o output, in *scope) operand {
	text := quoteName(o.name)
	if e := o.written(); e != nil {
		text = r.render(e.span)
	} else if len(o.values) > 0 && o.values[0].of.name != "" {
		text = quoteName(o.values[0].of.name) + "." + text
	}
	r.replace(term.span, "("+text+")")
	return operand{expr: term, flow: o.flow, scope: &scope{outer: in}, alias: o.name}
}

func (r *rewriter) groupBy(term *expr, in *scope) {
	position := in.positionOf(term)
	if _, of, _ := in.resolve(term); position < 0 || term.kind == columnName && of != nil {
		r.identify(r.visit(term, in))
		position = -1
	} else if o := in.aliases[position]; o.splitsEquals() {
		r.identify(r.spellOut(term, o, in))
	} else {
		r.refuseTwins(o.flow)
	}
	for i := range in.aliases {
		if i == position || r.isSame(term, in.aliases[i]) {
			in.aliases[i].isKey = true
		}
	}
}

// isSame reports whether a term repeats the expression of a column.
func (r *rewriter) isSame(term *expr, o output) bool {
	return slices.ContainsFunc(o.values, func(x operand) bool {
		if x.expr == nil {
			return term.kind == columnName && term.name == o.name
		}
		if term.kind == columnName && x.kind == columnName {
			return term.name == x.name
		}
		tokens := r.statement.tokens
		return slices.EqualFunc(tokens[term.from:term.to], tokens[x.from:x.to], func(a, b token) bool { return a.is(b.text) })
	})
}

func (r *rewriter) orderBy(term *expr, in *scope) {
	if position := in.positionOf(term); position < 0 {
		r.order(r.visit(term, in))
	} else if o := in.aliases[position]; o.needsConversion() || o.json && o.text {
		r.order(r.spellOut(term, o, in))
	}
}

// orderCompound sorts the rows of a UNION from outside if they need converting, since there SQLite takes no expression.
func (r *rewriter) orderCompound(s *selection, outputs []output) {
	in, converts := &scope{aliases: outputs}, false
	for _, term := range s.orderBy {
		term = term.withoutCollation()
		position := in.positionOf(term)
		if position < 0 {
			position = slices.IndexFunc(outputs, func(o output) bool { return r.isSame(term, o) })
		}
		if position < 0 {
			continue
		}
		if o := outputs[position]; o.needsConversion() {
			r.order(r.spellOut(term, output{name: o.name, flow: o.flow}, in))
			converts = true
		} else {
			r.replace(term.span, strconv.Itoa(position+1))
		}
	}
	if converts {
		r.surround(span{s.parts[0].from, s.parts[len(s.parts)-1].to}, "SELECT * FROM (", ")")
	}
}

// join adds a source to a scope.
func (r *rewriter) join(in *scope, from *input) {
	rel := r.relationOf(from, in)
	rel.name = cmp.Or(from.alias, from.name)
	left := &scope{relations: in.relations}
	for _, column := range rel.columns {
		if !from.natural && !slices.Contains(from.using, column.name) {
			continue
		}
		earlier, _, shared := left.resolve(&expr{name: column.name})
		if !shared {
			continue
		}
		rel.merged = append(rel.merged, column.name)
		r.joinUsing(column.name, earlier, column.flow, append(slices.Clip(in.relations), rel))
	}
	in.relations = append(in.relations, rel)
}

// joinUsing checks a column of USING, round which no conversion can go.
func (r *rewriter) joinUsing(name string, a, b flow, relations []*relation) {
	r.refuseTwins(either(a, b))
	if comparesAsStored(a, b) {
		return
	}
	meets := func(text, computed flow) bool { return text.isIntegerText() && computed.onlyNumbers() }
	if !meets(a, b) && !meets(b, a) {
		r.refuse("the two tables spell the values of %q differently; join them with ON a.%[1]s = b.%[1]s", name)
		return
	}
	for _, rel := range relations { // SQLite compares the computed number as text, so 7.0 must become 7
		if i, has := rel.column(name); has && rel.columns[i].onlyNumbers() {
			for _, x := range rel.columns[i].values {
				r.convert(x, forEquality)
			}
		}
	}
}

func (r *rewriter) relationOf(from *input, in *scope) *relation {
	switch {
	case from.sub != nil:
		return &relation{columns: r.selection(from.sub, in.outer)}
	case from.isCall:
		r.visitAll(from.arguments, in)
		rel := &relation{}
		for name := range strings.FieldsSeq("key value type atom id parent fullkey path") { // of json_each and json_tree
			f := unknown
			f.json = name == "value" || name == "atom"
			rel.columns = append(rel.columns, output{name: name, flow: f})
		}
		return rel
	}
	for s := in; s != nil; s = s.outer {
		if i := slices.IndexFunc(s.with, func(t *commonTable) bool { return t.name == from.name }); i >= 0 {
			return &relation{columns: r.commonTable(s.with[i], s).columns}
		}
	}
	if t := r.tables[from.name]; t != nil {
		return &relation{columns: t.columns, table: t}
	}
	return &relation{}
}

// commonTable rewrites a table of WITH when it is first read.
func (r *rewriter) commonTable(t *commonTable, in *scope) *relation {
	if r.defined[t] != nil {
		return r.defined[t]
	}
	rel := &relation{}
	r.defined[t] = rel
	define := func(outputs []output) {
		rel.columns = slices.Clone(outputs)
		for i := range min(len(t.columns), len(outputs)) {
			rel.columns[i].name = t.columns[i]
		}
	}
	define(r.recursiveSelection(t.body, in, define))
	return rel
}
