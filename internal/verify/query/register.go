package query

import (
	"errors"
	"slices"
	"strings"

	"github.com/ncruces/go-sqlite3"

	"pubcheck/internal/verify/query/sqlfunc"
	"pubcheck/internal/verify/query/store"
)

const pure = sqlite3.DETERMINISTIC | sqlite3.INNOCUOUS

// offer shows SQLite the tables and the functions that the statement names.
func (j *job) offer(c *connection, which trial) error {
	var errs []error
	reader := new(store.Reader)
	for name, t := range j.tables {
		errs = append(errs, c.show(name, &virtualTable{rows: t.in(which), meter: c.meter, reader: reader}))
	}
	for _, name := range slices.Compact(slices.Sorted(slices.Values(j.statement.names))) {
		f := sqlfunc.Find(name)
		if convert := j.db.functions[name]; convert != nil {
			f = sqlfunc.OnText(name, convert)
		}
		if f == nil {
			continue
		}
		for _, arity := range f.Arities() {
			if f.New != nil { // only so that SQLite can check its calls, each of which then gets a function of its own
				errs = append(errs, j.offerAggregate(c, name, arity, &aggregate{call: &call{Function: f}}))
			} else {
				errs = append(errs, c.CreateFunction(name, arity, pure, j.scalar(f)))
			}
		}
	}
	return errors.Join(errs...)
}

// offerPlan adds the functions and the groupings that the rewriter has put in.
func (j *job) offerPlan(c *connection, which trial, result *outcome) error {
	errs := []error{c.CreateCollation(strings.Trim(codeOrder, `"`), compareCodes)}
	for _, each := range j.plan.converters {
		errs = append(errs, c.CreateFunction(each.function, 1, pure, each.run))
	}
	groups := map[*grouping]*virtualTable{}
	for _, g := range j.plan.groupings {
		rows := g.relation.table.in(which)
		groups[g] = &virtualTable{rows: rows, meter: c.meter, groups: rows.Groups(g.keys)}
		errs = append(errs, c.show(g.name, groups[g]))
	}
	for _, each := range j.plan.calls {
		count := &rowCount{}
		result.counts[each] = count
		template := &aggregate{call: each, count: count, groups: groups[each.grouping]}
		switch {
		case each.Function == nil:
			errs = append(errs, c.CreateFunction(each.function, 1, sqlite3.INNOCUOUS, count.watch))
		case each.grouping != nil:
			errs = append(errs, j.offerAggregate(c, each.function, 1+each.arity, template))
		default:
			errs = append(errs, j.offerAggregate(c, each.function, each.arity, template))
		}
	}
	for i := range j.plan.tallies {
		f := sqlfunc.Builtin("count")
		f.New = func(*sqlfunc.Env) sqlfunc.Aggregate { return &tally{groupSize{aggregate: i}, result.sizes} }
		errs = append(errs, j.offerAggregate(c, tallyName(i), 1, &aggregate{call: &call{Function: f}, count: &rowCount{}}))
	}
	return errors.Join(errs...)
}

func (c *connection) show(name string, table *virtualTable) error {
	//nolint:staticcheck // the method that replaces it needs Go 1.27
	return sqlite3.CreateModule(c.Conn, name, nil, func(conn *sqlite3.Conn, _, _, _ string, _ ...string) (*virtualTable, error) {
		return table, conn.DeclareVTab(table.declaration())
	})
}

func (j *job) scalar(f *sqlfunc.Function) sqlite3.ScalarFunction {
	var row []store.Value
	return func(ctx sqlite3.Context, arguments ...sqlite3.Value) {
		row = valuesOf(row, arguments)
		if !f.Skips(row) {
			value, err := f.Call(&j.env, row)
			setResult(ctx, value, err)
		}
	}
}

func valuesOf(room []store.Value, arguments []sqlite3.Value) []store.Value {
	room = room[:0]
	for _, argument := range arguments {
		room = append(room, valueOf(argument))
	}
	return room
}

func (c converter) run(ctx sqlite3.Context, arguments ...sqlite3.Value) {
	value := valueOf(arguments[0])
	var err error
	if value.Kind == store.Text {
		value, err = c.apply(value.Text, c.from, c.written)
	} else if c.name == forEquality.name {
		value = value.Whole()
	}
	if value.Kind == store.Text && err == nil {
		ctx.ResultValue(arguments[0])
		return
	}
	setResult(ctx, value, err)
}

// watch passes a value on, and counts it.
func (count *rowCount) watch(ctx sqlite3.Context, arguments ...sqlite3.Value) {
	count.all++
	if arguments[0].Type() == sqlite3.NULL {
		count.skipped++
	}
	ctx.ResultValue(arguments[0])
}

// aggregate is one of ours as SQLite calls it, for one group or window.
type aggregate struct {
	*call
	count  *rowCount
	groups *virtualTable // if SQLite hands it whole groups
	state  sqlfunc.Aggregate
	row    []store.Value
}

func (j *job) offerAggregate(c *connection, name string, arity int, template *aggregate) error {
	return c.CreateWindowFunction(name, arity, pure, func() sqlite3.AggregateFunction {
		a := *template
		a.state = a.New(&j.env)
		return &a
	})
}

func (a *aggregate) Step(ctx sqlite3.Context, arguments ...sqlite3.Value) {
	a.row = valuesOf(a.row, arguments)
	if a.groups == nil {
		ctx.ResultError(a.add(a.row))
	} else {
		ctx.ResultError(a.addGroup(a.groups.groups[a.row[0].Int()-1], a.row[1:]))
	}
}

func (a *aggregate) add(row []store.Value) error {
	a.count.all++
	if a.Skips(row) {
		a.count.skipped++
		return nil
	}
	return a.state.Add(row)
}

func (a *aggregate) addGroup(rows []int32, arguments []store.Value) error {
	if err := a.groups.meter.Work(int64(len(rows))); err != nil {
		return err
	}
	columns := a.groups.rows.Columns
	for _, row := range rows {
		for i, position := range a.columns {
			if position >= 0 {
				arguments[i] = columns[position].Number(int(row))
			}
		}
		if err := a.add(arguments); err != nil {
			return err
		}
	}
	return nil
}

func (a *aggregate) Inverse(_ sqlite3.Context, arguments ...sqlite3.Value) {
	a.row = valuesOf(a.row, arguments)
	if !a.Skips(a.row) {
		a.state.Remove(a.row)
	}
}

func (a *aggregate) Value(ctx sqlite3.Context) {
	value, err := a.state.Value()
	setResult(ctx, value, err)
}

func (a *aggregate) Close() error {
	a.state.Close()
	return nil
}
