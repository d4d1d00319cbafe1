package sqlfunc

import (
	"fmt"
	"math"

	"pubcheck/internal/verify/query/store"
	"pubcheck/internal/verify/stats"
)

// statistic is an SQL function that gives a number, or NULL where its formula gives NaN.
type statistic struct {
	name       string
	parameters []parameter
	formula    formula
	require    func(*sample) error // a condition on the arguments together, or nil
	resampled  bool
}

type formula func(*sample) float64

func define(name string, f formula, parameters ...parameter) statistic {
	return statistic{name: name, parameters: parameters, formula: f}
}

func (s statistic) requiring(condition func(*sample) error) statistic {
	s.require = condition
	return s
}

func (s statistic) aggregate() *Function {
	create := func(env *Env) Aggregate { return newSample(&s, env) }
	return &Function{Name: s.name, New: create, Resampled: s.resampled, parameters: s.parameters}
}

func (s statistic) scalar() *Function {
	call := func(env *Env, arguments []store.Value) (store.Value, error) {
		row := newSample(&s, env)
		defer row.Close()
		if err := row.Add(arguments); err != nil {
			return store.Value{}, err
		}
		return row.Value()
	}
	return &Function{Name: s.name, Call: call, parameters: s.parameters}
}

// sample gathers the arguments of a statistic, row by row.
type sample struct {
	*statistic
	env     *Env
	rows    int
	columns [][]float64 // by parameter; a setting has one value
	ids     []string
	labels  map[store.Value]float64 // class numbers; 0 and 1 are themselves

	held, unmetered int64    // bytes
	result          *float64 // until the rows change
	err             error    // of a formula
	evaluations     int

	// A sample that is evaluated again after its rows changed is a window. These then follow its first column.
	moments *stats.RunningMoments
	order   *stats.RunningOrder
}

func newSample(of *statistic, env *Env) *sample {
	return &sample{statistic: of, env: env, columns: make([][]float64, len(of.parameters))}
}

// numbers returns the values of a parameter, and counts a formula's pass over them as work.
func (s *sample) numbers(i int) []float64 {
	const stepsPerValue = 2
	s.work(stepsPerValue * float64(s.rows))
	return s.columns[i]
}

// work counts steps, and reports whether the statement may take them.
func (s *sample) work(steps float64) bool {
	if s.err == nil {
		s.err = s.env.Meter.Work(int64(min(steps, 1<<60)))
	}
	return s.err == nil
}

func (s *sample) flags(i int) []bool {
	flags := make([]bool, s.rows)
	for row, value := range s.numbers(i) {
		flags[row] = value != 0
	}
	return flags
}

func (s *sample) classes(i int) []int {
	classes := make([]int, s.rows)
	for row, value := range s.numbers(i) {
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

func (s *sample) spread() stats.Moments {
	if s.evaluations == 0 {
		return stats.MomentsOf(s.numbers(0))
	}
	if s.moments == nil {
		s.moments = new(stats.RunningMoments)
		for _, value := range s.numbers(0) {
			s.moments.Add(value)
		}
	}
	return s.moments.Moments()
}

func (s *sample) percentile(p float64, method stats.PercentileMethod) float64 {
	if s.evaluations == 0 {
		return stats.Percentile(s.numbers(0), p, method)
	}
	if s.order == nil {
		s.order = new(stats.RunningOrder)
		for _, value := range s.numbers(0) {
			s.order.Add(value)
		}
	}
	return s.order.Percentile(p, method)
}

// bytesPerArgument allows for a formula's sorted copy.
const bytesPerArgument = 16

func (s *sample) Add(row []store.Value) error {
	for i := range row {
		if err := s.add(i, row[i]); err != nil {
			s.rows = 0 // the columns are uneven now, and SQLite still asks for a result
			return fmt.Errorf("%s: %w", s.name, err)
		}
	}
	if s.moments != nil {
		s.moments.Add(s.columns[0][s.rows])
	}
	if s.order != nil {
		s.order.Add(s.columns[0][s.rows])
	}
	s.rows++
	s.result = nil
	s.unmetered += bytesPerArgument * int64(len(row))
	if s.unmetered < 4096 {
		return nil
	}
	bytes := s.unmetered
	s.held, s.unmetered = s.held+bytes, 0
	return s.env.Meter.Hold(bytes)
}

func (s *sample) add(i int, argument store.Value) (err error) {
	p, value := &s.parameters[i], math.NaN()
	switch {
	case argument.Kind == store.Null && p.onNull == refuse:
		return fmt.Errorf("%s must be %s, not NULL", p.name, p.wanted)
	case argument.Kind == store.Null:
	case p.kind == identifying:
		s.ids = append(s.ids, argument.Owned().String())
		s.unmetered += int64(len(argument.Text))
		return nil
	case p.kind == labelled:
		value = s.class(argument.Whole())
	default:
		value, err = p.read(argument)
		if err != nil {
			return err
		}
	}
	if !p.setting || len(s.columns[i]) == 0 {
		s.columns[i] = append(s.columns[i], value)
		return nil
	}
	first := s.columns[i][0]
	bothNull := math.IsNaN(value) && math.IsNaN(first)
	if value != first && !bothNull {
		return fmt.Errorf("%s must be the same in every row", p.name)
	}
	return nil
}

// class numbers a label. 2, 2.0 and '2' are one class.
func (s *sample) class(label store.Value) float64 {
	const bytesPerClass = 96
	if label.Kind == store.Text {
		if number, spelling := store.Read(label.Text); spelling == store.Integer {
			label = number
		}
	}
	if s.labels == nil {
		s.labels = map[store.Value]float64{store.IntValue(0): 0, store.IntValue(1): 1}
	}
	class, known := s.labels[label]
	if !known {
		class = float64(len(s.labels))
		s.labels[label.Owned()] = class
		s.unmetered += int64(len(label.Text) + bytesPerClass)
	}
	return class
}

func (s *sample) Remove(row []store.Value) {
	if s.moments != nil {
		s.moments.Remove()
	}
	if s.order != nil {
		s.order.Remove(s.columns[0][0])
	}
	for i, p := range s.parameters[:len(row)] {
		if p.kind == identifying {
			s.ids = s.ids[1:]
		} else if !p.setting {
			s.columns[i] = s.columns[i][1:]
		}
	}
	s.rows--
	s.result = nil
	s.unmetered -= bytesPerArgument * int64(len(row))
}

func (s *sample) Value() (store.Value, error) {
	if s.rows == 0 || !s.work(1) {
		return store.Value{}, s.err
	}
	if s.result == nil {
		if s.require != nil {
			if err := s.require(s); err != nil {
				return store.Value{}, fmt.Errorf("%s: %w", s.name, err)
			}
		}
		s.result = new(s.formula(s))
		s.evaluations++
	}
	return store.FloatValue(*s.result), s.err
}

func (s *sample) Close() { _ = s.env.Meter.Hold(-s.held) } // giving back passes no limit
