// Package sqlfunc defines the statistics and the few functions on text that queries have beside SQLite's own.
package sqlfunc

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"pubcheck/internal/text/suggest"
	"pubcheck/internal/verify/query/store"
	"pubcheck/internal/verify/stats"
)

// Function is a scalar function, which has Call, or an aggregate, which has New.
type Function struct {
	Name      string
	Call      func(env *Env, arguments []store.Value) (store.Value, error)
	New       func(env *Env) Aggregate
	Resampled bool

	parameters []parameter
}

// Aggregate gathers the rows of one group or window. It is given no row that its Function skips.
type Aggregate interface {
	Add(row []store.Value) error
	// Remove drops the oldest row.
	Remove(row []store.Value)
	Value() (store.Value, error)
	Close()
}

// Meter holds a statement to its limits.
type Meter interface {
	// Work counts steps that are about as costly as SQLite's own.
	Work(steps int64) error
	// Hold counts bytes that are taken, or given back.
	Hold(bytes int64) error
}

// Env is what the functions of one statement share. It is for one goroutine at a time.
type Env struct {
	Units map[string]float64 // for number()
	Meter Meter
	// Shift, from 1 to Shifts, moves every resampled value by its margin. Running a statement under each shift
	// shows how far the margins carry into its result, whatever it calculates with them.
	Shift int

	estimates map[[32]byte][]stats.Estimate
	pattern   *regexp.Regexp
}

var functions = sync.OnceValue(func() map[string]*Function {
	all := slices.Concat(sums(), textFunctions())
	for _, s := range aggregates() {
		all = append(all, s.aggregate())
	}
	for _, s := range scalars() {
		all = append(all, s.scalar())
	}
	byName := map[string]*Function{}
	for _, f := range all {
		byName[f.Name] = f
	}
	return byName
})

// Find returns the function of a name in lower case, or nil.
func Find(name string) *Function { return functions()[name] }

// Arities lists the numbers of arguments that the function takes.
func (f *Function) Arities() []int {
	arities := []int{len(f.parameters)}
	for i, p := range f.parameters {
		if p.optional {
			arities = append(arities, i)
		}
	}
	return arities
}

// TakesNumber reports whether the function calculates with an argument.
func (f *Function) TakesNumber(i int) bool { return f.parameters[i].kind == numeric }

// TakesLabel reports whether the function compares an argument with its other labels.
func (f *Function) TakesLabel(i int) bool { return f.parameters[i].kind == labelled }

// Skips reports whether a NULL leaves a row out of an aggregate, or makes a scalar NULL.
func (f *Function) Skips(row []store.Value) bool {
	for i := range row {
		if row[i].Kind == store.Null && f.parameters[i].onNull == skipRow {
			return true
		}
	}
	return false
}

// Usage returns how the function is called, such as "percentile(x, p [, method])".
func (f *Function) Usage() string {
	var list, closers string
	for _, p := range f.parameters {
		if p.optional {
			list, closers = list+" [", closers+"]"
		}
		list += ", " + p.name
	}
	return f.Name + "(" + list[2:] + closers + ")"
}

// Unknown is the error for a function that does not exist. The others are names that it may have meant.
func Unknown(name string, others []string) error {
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
		hint = suggest.Hint(name, slices.Concat(slices.Sorted(maps.Keys(functions())), others))
	}
	return fmt.Errorf("no such function: %s%s", name, hint)
}
