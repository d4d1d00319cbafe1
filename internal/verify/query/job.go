package query

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/ncruces/go-sqlite3"

	"pubcheck/internal/verify/query/sqlfunc"
	"pubcheck/internal/verify/query/store"
)

// trial is one run of a statement. Most need only the first. Those from 1 to sqlfunc.Shifts move resampled values.
type trial int

const (
	asWritten     trial = 0
	withoutTotals trial = -1
)

// job is a statement with its loaded tables. It changes nothing that other jobs see.
type job struct {
	db        *DB
	statement *statement
	visible   []*definition
	tables    map[string]*table // by name in lower case
	history
	parallel int // how many jobs share the processor

	// For a derived table:
	wanted   func(name string) bool
	maxBytes int64

	env   sqlfunc.Env
	names []string // of the result's columns
	plan  *plan
}

// outcome is what one trial gave.
type outcome struct {
	rows   *store.Table
	counts map[*call]*rowCount
	sizes  map[groupSize]int
}

type rowCount struct{ all, skipped int64 }

// run gives the statement's rows, and those of the other trials that its tables call for.
func (j *job) run(ctx context.Context) (*table, error) {
	first, err := j.try(ctx, asWritten)
	if err != nil {
		return nil, err
	}
	t := &table{rows: first.rows, history: j.history, trials: map[trial]*store.Table{}}
	for i, column := range t.rows.Columns {
		f := unknown
		if len(j.plan.outputs) == len(t.rows.Columns) {
			f = j.plan.outputs[i].flow
		}
		t.columns = append(t.columns, tableColumn(column, f))
	}
	t.inherit(j.plan.report(first.counts))
	if err := j.checkTotals(ctx, first, t); err != nil {
		return nil, err
	}
	for shift := trial(1); shift <= sqlfunc.Shifts && t.resampled; shift++ {
		if shifted, err := j.try(ctx, shift); err == nil { // else the shift left some argument's range
			t.trials[shift] = shifted.rows
		}
	}
	return t, ctx.Err()
}

func (j *job) checkTotals(ctx context.Context, with *outcome, t *table) error {
	if t.totals == "" {
		return nil
	}
	without, err := j.try(ctx, withoutTotals)
	switch {
	case err != nil || sameRows(with.rows, without.rows) || j.statement.findsLastRow(): // it needs them, or has no part of them
		t.totals = ""
	case mixes(with.sizes, without.sizes):
		return errors.New("the query aggregates " + t.totals)
	default:
		t.trials[withoutTotals] = without.rows
	}
	return nil
}

// report says what the statistics skipped.
func (p *plan) report(counts map[*call]*rowCount) history {
	h := history{resampled: p.resampled}
	for _, c := range p.calls {
		count := counts[c]
		if count.all == 0 {
			continue
		}
		written := strings.Join(strings.Fields(c.written), " ")
		if count.skipped > 0 && !c.meansToSkip {
			h.notes = append(h.notes, fmt.Sprintf("%s skipped %d of %d rows for NULL", written, count.skipped, count.all))
		}
		for _, column := range c.arguments.inputs {
			if count.skipped == 0 && !c.arguments.hidesNull && !p.tested[column] {
				continue // the files that lack it were filtered out by something else
			}
			if files := column.FilesWithout(); len(files) > 0 {
				h.warnings = append(h.warnings, fmt.Sprintf("%s needs the column %q, which has no values in %s",
					written, column.Name, someOf(files)))
			}
		}
	}
	return h
}

// try runs one trial in an SQLite of its own.
func (j *job) try(ctx context.Context, which trial) (*outcome, error) {
	result := &outcome{counts: map[*call]*rowCount{}, sizes: map[groupSize]int{}}
	err := j.guarded(ctx, func(c *connection) error {
		j.env.Units, j.env.Meter, j.env.Shift = j.db.units, c.meter, max(int(which), 0)
		if err := j.offer(c, which); err != nil {
			return err
		}
		if which == asWritten {
			if err := j.makePlan(c); err != nil {
				return err
			}
		}
		if err := j.offerPlan(c, which, result); err != nil {
			return err
		}
		return j.collect(c, result)
	})
	if err != nil {
		return nil, err
	}
	return result, nil
}

// makePlan has SQLite check the statement as it was written, so that errors and names are in the user's words.
func (j *job) makePlan(c *connection) (err error) {
	j.names, err = c.columnsOf(j.statement.sql)
	isSyntax := err != nil && !strings.HasPrefix(sqliteMessage(err), "no such ")
	if j.statement.unparsed != nil && !isSyntax {
		return j.statement.unparsed
	}
	if err == nil && j.wanted != nil { // which tells equal names apart
		j.names, err = c.columnsOf("SELECT * FROM (" + j.statement.sql + ")")
	}
	if err != nil {
		return j.explain(err)
	}
	j.plan, err = rewrite(j.statement, j.tables, j.totals != "")
	return err
}

func (c *connection) columnsOf(sql string) ([]string, error) {
	stmt, _, err := c.Prepare(sql)
	if err != nil {
		return nil, err
	}
	defer func() { _ = stmt.Close() }() // it never ran
	if !stmt.ReadOnly() {
		return nil, errNotSelect
	}
	names := make([]string, stmt.ColumnCount())
	for i := range names {
		names[i] = stmt.ColumnName(i)
	}
	return names, nil
}

var errNotConverted = errors.New("the query is valid, but not once its texts are converted to numbers")

func (j *job) collect(c *connection, result *outcome) error {
	// A result takes more memory than a table, since each of its values stands alone.
	const bytesPerRow, bytesPerValue = 48, 32
	sql, wanted, maxBytes, extraBytes := j.plan.sql, j.wanted, j.maxBytes, int64(0)
	if wanted == nil {
		wanted, maxBytes = func(string) bool { return true }, j.db.limits.resultBytes
		extraBytes = int64(bytesPerRow + bytesPerValue*len(j.names))
	} else {
		sql = onlyWanted(sql, j.names, wanted)
	}
	rows := store.New(wanted, maxBytes)
	for _, name := range j.names {
		rows.Add(name)
	}
	kept := slices.DeleteFunc(slices.Clone(rows.Columns), func(c *store.Column) bool { return !c.Kept })
	stmt, _, err := c.Prepare(sql)
	if err != nil {
		return fmt.Errorf("%w (%w); select the columns in a derived table first", errNotConverted, j.explain(err))
	}
	defer func() { _ = stmt.Close() }() // it only repeats the error of the last step
	for c.step(stmt) {
		for i, column := range kept {
			value := valueOf(stmt.ColumnValue(i))
			column.Set(rows.Rows, value)
		}
		if err := rows.EndRow(extraBytes); err != nil && j.wanted == nil {
			return limitError{fmt.Sprintf("the result passed the limit of %d MiB; select fewer rows", maxBytes>>20)}
		} else if err != nil {
			return err
		}
	}
	result.rows = rows
	return j.explain(stmt.Err())
}

func onlyWanted(sql string, names []string, wanted func(string) bool) string {
	var all, selected []string
	for i, name := range names {
		all = append(all, fmt.Sprint("c", i))
		if wanted(name) {
			selected = append(selected, all[i])
		}
	}
	return fmt.Sprintf(`WITH "#"(%s) AS (%s) SELECT %s FROM "#"`,
		strings.Join(all, ", "), sql, strings.Join(append(selected, "NULL"), ", "))
}

// valueOf borrows a value of SQLite's; its text is valid until the next step.
func valueOf(value sqlite3.Value) store.Value { return valueOfKind(value, value.Type()) }

func valueOfKind(value sqlite3.Value, kind sqlite3.Datatype) store.Value {
	switch kind {
	case sqlite3.NULL:
		return store.Value{}
	case sqlite3.INTEGER:
		return store.IntValue(value.Int64())
	case sqlite3.FLOAT:
		return store.FloatValue(value.Float())
	}
	return store.Borrow(value.RawText())
}

func setResult(ctx sqlite3.Context, value store.Value, err error) {
	switch {
	case err != nil:
		ctx.ResultError(err)
	case value.Kind == store.Int:
		ctx.ResultInt64(value.Int())
	case value.Kind == store.Float:
		ctx.ResultFloat(value.Float())
	case value.Kind == store.Text:
		ctx.ResultText(value.Text)
	}
}
