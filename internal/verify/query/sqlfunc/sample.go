package sqlfunc

import (
	"fmt"
	"math"
	"strconv"

	"github.com/ncruces/go-sqlite3"

	"pubcheck/internal/verify/query/store"
)

// statistic is an SQL function that gives a number, or NULL where its formula gives NaN.
type statistic struct {
	name       string
	parameters []parameter
	formula    formula
	require    func(*sample) error // a condition on the arguments together, or nil
}

type formula func(*sample) float64

func define(name string, f formula, parameters ...parameter) statistic {
	return statistic{name: name, parameters: parameters, formula: f}
}

func (s statistic) requiring(condition func(*sample) error) statistic {
	s.require = condition
	return s
}

// sample gathers the arguments of a statistic, row by row. It is SQLite's aggregate and window function.
type sample struct {
	*statistic
	rows    int
	columns [][]float64 // by parameter; a setting has one value
	ids     []string
	labels  map[string]float64 // class numbers; "0" and "1" are 0 and 1
	budget  *store.Budget

	kinds  []sqlite3.Datatype
	result *float64 // until the rows change
}

func newSample(of *statistic, budget *store.Budget) *sample {
	count := len(of.parameters)
	return &sample{statistic: of, columns: make([][]float64, count), kinds: make([]sqlite3.Datatype, count), budget: budget.Part()}
}

func (s *sample) numbers(i int) []float64 { return s.columns[i] }

func (s *sample) flags(i int) []bool {
	flags := make([]bool, s.rows)
	for row, value := range s.columns[i] {
		flags[row] = value != 0
	}
	return flags
}

func (s *sample) classes(i int) []int {
	classes := make([]int, s.rows)
	for row, value := range s.columns[i] {
		classes[row] = int(value)
	}
	return classes
}

func (s *sample) value(i int) float64 {
	if len(s.columns[i]) == 0 {
		return s.parameters[i].fallback
	}
	return s.columns[i][0]
}

func (s *sample) choice(i int) string { return s.parameters[i].choices[int(s.value(i))] }

// counts notes the types of a row's arguments, and reports whether the row takes part.
func (s *sample) counts(arguments []sqlite3.Value) bool {
	for i, argument := range arguments {
		if s.kinds[i] = argument.Type(); s.kinds[i] == sqlite3.NULL && s.parameters[i].onNull == skipRow {
			return false
		}
	}
	return true
}

func (s *sample) Step(ctx sqlite3.Context, arguments ...sqlite3.Value) {
	if !s.counts(arguments) {
		return
	}
	for i, argument := range arguments {
		if err := s.add(i, argument); err != nil {
			s.fail(ctx, err)
			s.rows = 0 // the columns are uneven now, and SQLite still asks for a result
			return
		}
	}
	s.rows++
	s.result = nil
	s.budget.Spend(16 * len(arguments)) // a formula may need a sorted copy
	ctx.ResultError(s.budget.Err())
}

func (s *sample) add(i int, argument sqlite3.Value) (err error) {
	p, kind, value := &s.parameters[i], s.kinds[i], math.NaN()
	switch {
	case kind == sqlite3.NULL && p.onNull == refuse:
		return fmt.Errorf("%s must be %s, not NULL", p.name, p.wanted)
	case kind == sqlite3.NULL:
	case p.kind == identifying:
		s.ids = append(s.ids, argument.Text())
		s.budget.Spend(len(s.ids[len(s.ids)-1]))
		return nil
	case p.kind == labelled:
		value = s.class(argument, kind)
	default:
		if value, err = p.read(argument, kind); err != nil {
			return err
		}
	}
	if !p.setting || len(s.columns[i]) == 0 {
		s.columns[i] = append(s.columns[i], value)
	} else if first := s.columns[i][0]; value != first && (!math.IsNaN(value) || !math.IsNaN(first)) {
		return fmt.Errorf("%s must be the same in every row", p.name)
	}
	return nil
}

// class numbers a label. 2, 2.0 and '2' are one class, since one stray word makes text of a CSV column.
func (s *sample) class(argument sqlite3.Value, kind sqlite3.Datatype) float64 {
	var text []byte
	switch kind {
	case sqlite3.INTEGER:
		text = strconv.AppendInt(make([]byte, 0, 32), argument.Int64(), 10)
	case sqlite3.FLOAT:
		text = strconv.AppendFloat(make([]byte, 0, 32), argument.Float()+0, 'f', -1, 64)
	default:
		text = argument.RawText()
	}
	if s.labels == nil {
		s.labels = map[string]float64{"0": 0, "1": 1}
	}
	class, known := s.labels[string(text)]
	if !known {
		class = float64(len(s.labels))
		s.labels[string(text)] = class
		s.budget.Spend(len(text) + 64)
	}
	return class
}

// Inverse drops the oldest row of a window.
func (s *sample) Inverse(_ sqlite3.Context, arguments ...sqlite3.Value) {
	if !s.counts(arguments) {
		return
	}
	for i, p := range s.parameters[:len(arguments)] {
		if p.kind == identifying {
			s.ids = s.ids[1:]
		} else if !p.setting {
			s.columns[i] = s.columns[i][1:]
		}
	}
	s.rows--
	s.result = nil
	s.budget.Spend(-16 * len(arguments))
}

func (s *sample) Value(ctx sqlite3.Context) {
	if s.rows == 0 || s.budget.Err() != nil {
		return
	}
	if s.result == nil {
		if s.require != nil {
			if err := s.require(s); err != nil {
				s.fail(ctx, err)
				return
			}
		}
		s.result = new(s.formula(s))
	}
	if !math.IsNaN(*s.result) {
		ctx.ResultFloat(*s.result)
	}
}

func (s *sample) Close() error {
	s.budget.Release()
	return nil
}

func (s *sample) fail(ctx sqlite3.Context, err error) {
	ctx.ResultError(fmt.Errorf("%s: %w", s.name, err))
}
