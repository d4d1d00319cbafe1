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

	"gonum.org/v1/gonum/stat/distuv"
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

// PopulationVariance divides by n.
func PopulationVariance(x []float64) float64 {
	mean := Mean(x)
	return meanOf(len(x), func(i int) float64 { return (x[i] - mean) * (x[i] - mean) })
}

// SampleVariance divides by n - 1.
func SampleVariance(x []float64) float64 {
	return PopulationVariance(x) * Share(len(x), len(x)-1)
}

// StandardError is that of the mean, from the sample variance.
func StandardError(x []float64) float64 { return math.Sqrt(SampleVariance(x) / float64(len(x))) }

// GeometricMean is 0 if a value is 0, and undefined if one is negative.
func GeometricMean(x []float64) float64 {
	return math.Exp(meanOf(len(x), func(i int) float64 { return math.Log(x[i]) }))
}

// MeanInterval is Student's confidence interval of the mean, for a level between 0 and 1.
func MeanInterval(x []float64, level float64) (low, high float64) {
	if len(x) < 2 {
		return math.NaN(), math.NaN()
	}
	t := distuv.StudentsT{Sigma: 1, Nu: float64(len(x) - 1)}.Quantile((1 + level) / 2)
	mean, margin := Mean(x), t*StandardError(x)
	return mean - margin, mean + margin
}

// PercentileMethod says what a percentile is when it falls between two values.
type PercentileMethod string

// The methods are NumPy's; NearestRank is its inverted_cdf.
const (
	Linear      PercentileMethod = "linear"
	NearestRank PercentileMethod = "nearest-rank"
	Lower       PercentileMethod = "lower"
	Higher      PercentileMethod = "higher"
)

// Percentile takes p from 0 to 100.
func Percentile(x []float64, p float64, method PercentileMethod) float64 {
	if len(x) == 0 {
		return math.NaN()
	}
	sorted := slices.Clone(x)
	slices.Sort(sorted)
	position := p / 100 * float64(len(x)-1)
	below, above := sorted[int(position)], sorted[int(math.Ceil(position))]
	switch {
	case method == NearestRank:
		return sorted[max(1, int(math.Ceil(float64(len(x))*p/100)))-1]
	case method == Lower || below == above:
		return below
	case method == Higher:
		return above
	}
	return below + (above-below)*(position-math.Floor(position))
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
