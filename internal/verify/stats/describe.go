// Package stats computes statistics from slices. No function changes its arguments.
//
// A result that is undefined, such as the AUC of one class, is NaN and never 0.
// Paired slices have one length. Callers check that arguments lie in their stated ranges.
package stats

import (
	"cmp"
	"iter"
	"math"
	"slices"
)

// Sum adds numbers and carries the rounding error along (Neumaier's method). The zero value is 0.
type Sum struct{ sum, lost float64 }

// Add adds x.
func (s *Sum) Add(x float64) {
	next := s.sum + x
	if math.Abs(s.sum) >= math.Abs(x) {
		s.lost += (s.sum - next) + x
	} else {
		s.lost += (x - next) + s.sum
	}
	s.sum = next
}

// Value returns the sum.
func (s Sum) Value() float64 {
	if math.IsInf(s.sum, 0) {
		return s.sum
	}
	return s.sum + s.lost
}

// meanOf averages term(0) to term(n-1).
func meanOf(n int, term func(i int) float64) float64 {
	var sum Sum
	for i := range n {
		sum.Add(term(i))
	}
	return sum.Value() / float64(n)
}

// Share is part/whole, and undefined for a whole of nothing.
func Share(part, whole int) float64 {
	if whole == 0 {
		return math.NaN()
	}
	return float64(part) / float64(whole)
}

// Mean is the arithmetic mean. That of constant data is exact, so that their variance is 0.
func Mean(x []float64) float64 {
	if len(x) > 0 && !slices.ContainsFunc(x, func(v float64) bool { return v != x[0] }) {
		return x[0]
	}
	return meanOf(len(x), func(i int) float64 { return x[i] })
}

// Moments is what the mean and the spread of some values follow from.
type Moments struct {
	count, mean float64
	squares     float64 // of the distances from the mean
}

// MomentsOf takes two passes, so that values far from zero lose no digits.
func MomentsOf(x []float64) Moments {
	mean := Mean(x)
	var squares Sum
	for _, value := range x {
		squares.Add((value - mean) * (value - mean))
	}
	return Moments{float64(len(x)), mean, squares.Value()}
}

// PopulationVariance divides by n.
func (m Moments) PopulationVariance() float64 { return m.squares / m.count }

// SampleVariance divides by n - 1.
func (m Moments) SampleVariance() float64 { return m.squares / max(m.count-1, 0) }

// StandardError is that of the mean, from the sample variance.
func (m Moments) StandardError() float64 { return math.Sqrt(m.SampleVariance() / m.count) }

// Interval is Student's confidence interval of the mean, for a level between 0 and 1.
func (m Moments) Interval(level float64) (low, high float64) {
	if m.count < 2 {
		return math.NaN(), math.NaN()
	}
	margin := studentCritical(level, m.count-1) * m.StandardError()
	return m.mean - margin, m.mean + margin
}

// PopulationVariance is that of MomentsOf(x), as are SampleVariance and StandardError.
func PopulationVariance(x []float64) float64 { return MomentsOf(x).PopulationVariance() }

// SampleVariance divides by n - 1.
func SampleVariance(x []float64) float64 { return MomentsOf(x).SampleVariance() }

// StandardError is that of the mean.
func StandardError(x []float64) float64 { return MomentsOf(x).StandardError() }

// GeometricMean is 0 if a value is 0, and undefined if one is negative.
func GeometricMean(x []float64) float64 {
	return math.Exp(meanOf(len(x), func(i int) float64 { return math.Log(x[i]) }))
}

// ranks counts from 1, and gives equal values the mean of their ranks.
// It also returns the sum of t³ - t over the runs of t equal values, which tests correct for.
func ranks(x []float64) (ranked []float64, ties float64) {
	type entry struct {
		value float64
		index int
	}
	sorted := make([]entry, len(x))
	for i, value := range x {
		sorted[i] = entry{value, i}
	}
	slices.SortFunc(sorted, func(a, b entry) int { return cmp.Compare(a.value, b.value) })
	ranked = make([]float64, len(x))
	for start, end := range runs(len(x), func(i, j int) bool { return sorted[i].value == sorted[j].value }) {
		for _, e := range sorted[start:end] {
			ranked[e.index] = float64(start+end+1) / 2
		}
		t := float64(end - start)
		ties += t*t*t - t
	}
	return ranked, ties
}

// runs yields the start and end of each run of equal items among n sorted ones.
func runs(n int, equal func(i, j int) bool) iter.Seq2[int, int] {
	return func(yield func(start, end int) bool) {
		for start := 0; start < n; {
			end := start + 1
			for end < n && equal(start, end) {
				end++
			}
			if !yield(start, end) {
				return
			}
			start = end
		}
	}
}
