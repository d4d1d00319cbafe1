package query

import (
	"cmp"
	"fmt"
	"slices"

	"pubcheck/internal/verify/query/sqlfunc"
	"pubcheck/internal/verify/query/store"
)

// grouping hands SQLite a table's rows already grouped, which spares it a step for each row.
//
// It serves a part that aggregates one table. The keys are all columns that the part names, other than as the plain
// argument of an aggregate. SQLite sees one row for all that agree in the keys, and filters and groups those as it
// would the rows. Each aggregate is told the row's number, and takes the other values straight from the columns.
type grouping struct {
	name     string // of the virtual table
	relation *relation
	keys     []int
}

// rowsPerGroup is the least for which grouping pays.
const rowsPerGroup = 8

const rowNumber = "_rowid_"

// group returns nil for a part that must see every row.
func (r *rewriter) group(p *part, orderBy []*expr, in *scope) *grouping {
	if r.tallying || len(in.relations) != 1 || in.relations[0].table == nil || len(p.windows) > 0 {
		return nil
	}
	g := &grouping{name: fmt.Sprint("#groups", len(r.groupings)), relation: in.relations[0]}
	survey := groupSurvey{grouping: g, part: p, possible: true}
	shown := slices.Concat(orderBy, p.having)
	for _, it := range p.items {
		survey.possible = survey.possible && it.value != nil
		shown = append(shown, it.value)
	}
	if _, shadowed := g.relation.column(rowNumber); shadowed || !survey.possible {
		return nil
	}
	survey.walk(slices.Concat(shown, p.conditions, p.groupBy))
	if !survey.possible || survey.aggregates == 0 || !survey.onlyGroupedColumns(shown) || !g.pays() {
		return nil
	}
	from := p.sources[0]
	r.edited[from.position] = quoteName(g.name)
	if from.alias == "" {
		r.edited[from.position] += " AS " + quoteName(from.name)
	}
	r.groupings = append(r.groupings, g)
	return g
}

func (g *grouping) pays() bool {
	rows, groups := g.relation.table.rows, 1
	slices.Sort(g.keys)
	g.keys = slices.Compact(g.keys)
	for _, key := range g.keys {
		groups = min(groups*rows.Columns[key].Distinct(), rows.Rows)
	}
	return max(groups, 1)*rowsPerGroup <= rows.Rows
}

// columnOf gives the position of the table's column that an expression is, or -1.
func (g *grouping) columnOf(e *expr) int {
	if e.kind != columnName || e.table != "" && e.table != g.relation.name {
		return -1
	}
	position, _ := g.relation.column(e.name)
	return position
}

// direct gives the column from which an aggregate can take an argument without SQLite, or -1.
func (g *grouping) direct(aggregate *expr, argument int) int {
	position := g.columnOf(aggregate.arguments[argument])
	if position < 0 {
		return -1
	}
	column := g.relation.table.rows.Columns[position]
	if !column.Holds(store.Text) || column.Type == store.NumberText && statisticOf(aggregate).TakesNumber(argument) {
		return position
	}
	return -1
}

func statisticOf(aggregate *expr) *sqlfunc.Function {
	return cmp.Or(sqlfunc.Find(aggregate.name), sqlfunc.Builtin(aggregate.name))
}

// groupSurvey gathers the keys of a grouping, and finds what rules it out.
type groupSurvey struct {
	*grouping
	part       *part
	possible   bool
	aggregates int
}

func (s *groupSurvey) walk(all []*expr) {
	for _, e := range all {
		switch {
		case e.sub != nil || e.over != nil:
			s.possible = false
		case e.kind == columnName && s.columnOf(e) >= 0:
			s.keys = append(s.keys, s.columnOf(e))
		case e.kind == columnName:
			isAlias := slices.ContainsFunc(s.part.items, func(it item) bool { return it.alias == e.name })
			s.possible = s.possible && e.table == "" && (isAlias || e.name == "true" || e.name == "false")
		case e.kind == functionCall && isAggregate(e):
			s.aggregate(e)
		default:
			s.walk(e.children())
		}
	}
}

func (s *groupSurvey) aggregate(e *expr) {
	s.aggregates++
	if statisticOf(e) == nil || e.distinct || e.orderBy != nil {
		s.possible = false
		return
	}
	for i, argument := range e.arguments {
		if s.direct(e, i) < 0 {
			s.possible = s.possible && e.name != "min" && e.name != "max" // SQLite's own order texts
			s.walk([]*expr{argument})
		}
	}
	s.walk(e.filter)
}

// onlyGroupedColumns is false if a column is shown from one row of its group, since which row would change.
func (s *groupSurvey) onlyGroupedColumns(shown []*expr) bool {
	return !slices.ContainsFunc(shown, func(e *expr) bool {
		switch {
		case e.kind == functionCall && isAggregate(e) || s.isGrouped(e):
			return false
		case e.kind == columnName:
			return s.columnOf(e) >= 0
		}
		return !s.onlyGroupedColumns(e.children())
	})
}

func (s *groupSurvey) isGrouped(e *expr) bool {
	return slices.ContainsFunc(s.part.groupBy, func(term *expr) bool {
		for i, it := range s.part.items {
			byAlias := term.kind == columnName && s.columnOf(term) < 0 && term.name == it.alias
			if byAlias || term.kind == numberValue && term.name == fmt.Sprint(i+1) {
				term = it.value
				break
			}
		}
		return term == e || s.columnOf(e) >= 0 && s.columnOf(e) == s.columnOf(term)
	})
}

// takeGroups rewrites an aggregate's arguments: first the row's number, and NULL for those that it fetches itself.
func (r *rewriter) takeGroups(e *expr, c *call, g *grouping) {
	c.Function, c.grouping = statisticOf(e), g
	for i, argument := range e.arguments {
		c.columns = append(c.columns, g.direct(e, i))
		if c.columns[i] >= 0 {
			r.replace(argument.span, "NULL")
		}
	}
	opening := e.position + 1
	r.edited[e.position], r.edited[opening] = quoteName(c.function), "("+rowNumber+","
	if len(e.arguments) == 0 { // count(*)
		r.replace(span{opening, e.closing}, "("+rowNumber+", 1")
		c.arity, c.columns = 1, []int{-1}
	} else if r.statement.tokens[opening+1].is("all") {
		r.edited[opening+1] = ""
	}
}
