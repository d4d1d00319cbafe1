// Package sqlfunc adds the statistics and a few functions on text to SQLite.
package sqlfunc

import (
	"errors"
	"fmt"
	"strings"

	"github.com/ncruces/go-sqlite3"

	"pubcheck/internal/text/suggest"
	"pubcheck/internal/verify/query/store"
)

const pure = sqlite3.DETERMINISTIC | sqlite3.INNOCUOUS

// Register adds the functions. The units are those that number() knows; aggregates hold their values on the budget.
func Register(conn *sqlite3.Conn, units map[string]float64, budget *store.Budget) error {
	var errs []error
	for _, s := range aggregates() {
		for _, arity := range s.arities() {
			errs = append(errs, conn.CreateWindowFunction(s.name, arity, pure, func() sqlite3.AggregateFunction { return newSample(&s, budget) }))
		}
	}
	for _, s := range scalars() {
		for _, arity := range s.arities() {
			errs = append(errs, conn.CreateFunction(s.name, arity, pure, func(ctx sqlite3.Context, arguments ...sqlite3.Value) {
				row := newSample(&s, budget)
				row.Step(ctx, arguments...)
				row.Value(ctx)
				ctx.ResultError(row.Close())
			}))
		}
	}
	for _, name := range []string{"sum", "avg", "total"} {
		errs = append(errs, conn.CreateWindowFunction(name, 1, pure, func() sqlite3.AggregateFunction { return &total{name: name} }))
	}
	for _, f := range textFunctions(units) {
		errs = append(errs, conn.CreateFunction(f.name, f.arity, pure, f.call))
	}
	return errors.Join(errs...)
}

// arities lists the numbers of arguments that the statistic takes.
func (s statistic) arities() []int {
	arities := []int{len(s.parameters)}
	for i, p := range s.parameters {
		if p.optional {
			arities = append(arities, i)
		}
	}
	return arities
}

// Usage returns how a statistic is called, such as "percentile(x, p [, method])", or "" for another name.
func Usage(name string) string {
	for _, s := range append(aggregates(), scalars()...) {
		if !strings.EqualFold(s.name, name) {
			continue
		}
		var list, closers string
		for _, p := range s.parameters {
			if p.optional {
				list, closers = list+" [", closers+"]"
			}
			list += ", " + p.name
		}
		return s.name + "(" + list[2:] + closers + ")"
	}
	return ""
}

// Unknown is the error for a function that does not exist.
func Unknown(name string) error {
	hint := ""
	switch strings.ToLower(name) {
	case "stddev", "stdev", "std", "sd":
		hint = "; choose stddev_samp (divides by n - 1) or stddev_pop (divides by n)"
	case "variance", "var":
		hint = "; choose var_samp (divides by n - 1) or var_pop (divides by n)"
	case "mean", "average":
		hint = suggest.Hint(name, []string{"avg"})
	case "auc", "auroc":
		hint = suggest.Hint(name, []string{"roc_auc"})
	case "readfile", "writefile", "load_extension", "edit", "fsdir":
		hint = "; a query cannot reach files, only the tables under data"
	default:
		known := strings.Fields("abs avg ceil coalesce count exp floor format group_concat ifnull iif instr json_array_length " +
			"json_extract json_group_array length ln log lower max min nullif pow rank replace round row_number sqrt substr sum total trim upper")
		for _, s := range append(aggregates(), scalars()...) {
			known = append(known, s.name)
		}
		for _, f := range textFunctions(nil) {
			known = append(known, f.name)
		}
		hint = suggest.Hint(name, known)
	}
	return fmt.Errorf("no such function: %s%s", name, hint)
}
