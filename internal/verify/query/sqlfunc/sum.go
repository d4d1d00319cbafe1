package sqlfunc

import (
	"errors"
	"fmt"
	"math"

	"pubcheck/internal/data/record"
	"pubcheck/internal/verify/query/store"
	"pubcheck/internal/verify/stats"
)

// sums stand in for SQLite's own, so that they can say how many rows they skip and take whole groups at once.
func sums() (all []*Function) {
	for _, name := range []string{"sum", "avg", "total"} {
		create := func(*Env) Aggregate { return &total{name: name} }
		all = append(all, &Function{Name: name, New: create, parameters: []parameter{number("x")}})
	}
	return all
}

type total struct {
	name       string
	count      int64
	integers   int64
	floats     stats.Sum
	infinities [2]int64 // negative and positive; counted apart, so that they can leave a window
	inexact    bool     // a value was no integer
	overflow   bool
}

func (t *total) Add(row []store.Value) error { return t.add(row[0], 1) }
func (t *total) Remove(row []store.Value)    { _ = t.add(row[0], -1) } // it was accepted when it came
func (t *total) Close()                      {}

func (t *total) add(value store.Value, sign int64) error {
	t.count += sign
	t.inexact = t.inexact || value.Kind == store.Float
	switch {
	case value.Kind == store.Int:
		term := sign * value.Int()
		if next := t.integers + term; next > t.integers == (term > 0) {
			t.integers = next
		} else {
			t.floats.Add(float64(term))
			t.overflow = true
		}
	case value.Kind != store.Float:
		return fmt.Errorf("%s: %s is not a number", t.name, record.Quote(value.Text))
	case value.Float() < -math.MaxFloat64:
		t.infinities[0] += sign
	case value.Float() > math.MaxFloat64:
		t.infinities[1] += sign
	default:
		t.floats.Add(float64(sign) * value.Float())
	}
	return nil
}

func (t *total) Value() (store.Value, error) {
	all := t.floats
	all.Add(float64(t.integers))
	sum := all.Value()
	for i, sign := range []int{-1, 1} {
		if t.infinities[i] > 0 {
			sum += math.Inf(sign)
		}
	}
	switch {
	case t.count == 0 && t.name != "total":
		return store.Value{}, nil
	case t.name == "avg":
		return store.FloatValue(sum / float64(t.count)), nil
	case t.name == "total" || t.inexact:
		return store.FloatValue(sum), nil
	case t.overflow:
		return store.Value{}, errors.New("sum: integer overflow; use total")
	}
	return store.IntValue(t.integers), nil
}

// Builtin returns a stand-in for SQLite's count, or for its min or max of numbers, that can take whole groups at
// once. It is no window function. For any other name it is nil.
func Builtin(name string) *Function {
	create, known := map[string]func(*Env) Aggregate{
		"count": func(*Env) Aggregate { return &counter{} },
		"min":   func(*Env) Aggregate { return &extreme{sign: -1} },
		"max":   func(*Env) Aggregate { return &extreme{sign: 1} },
	}[name]
	if !known {
		return nil
	}
	return &Function{Name: name, New: create, parameters: []parameter{number("x")}}
}

type counter struct{ rows int64 }

func (c *counter) Add([]store.Value) error     { c.rows++; return nil }
func (c *counter) Remove([]store.Value)        {}
func (c *counter) Value() (store.Value, error) { return store.IntValue(c.rows), nil }
func (c *counter) Close()                      {}

type extreme struct {
	sign int
	best store.Value
}

func (e *extreme) Add(row []store.Value) error {
	if e.best.Kind == store.Null || store.CompareNumbers(row[0], e.best) == e.sign {
		e.best = row[0]
	}
	return nil
}

func (e *extreme) Remove([]store.Value)        {}
func (e *extreme) Value() (store.Value, error) { return e.best, nil }
func (e *extreme) Close()                      {}
