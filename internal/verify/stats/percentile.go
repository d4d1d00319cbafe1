package stats

import (
	"math"
	"math/bits"
	"slices"
)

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
	return percentileInPlace(slices.Clone(x), p, method)
}

// SortedPercentile is Percentile for values in ascending order.
func SortedPercentile(x []float64, p float64, method PercentileMethod) float64 {
	return percentileOf(len(x), p, method, func(rank int) float64 { return x[rank] })
}

func percentileInPlace(x []float64, p float64, method PercentileMethod) float64 {
	selected := -1
	return percentileOf(len(x), p, method, func(rank int) float64 {
		if selected >= 0 && rank == selected+1 {
			return slices.Min(x[rank:])
		}
		selected = rank
		return selectRank(x, rank)
	})
}

// percentileOf is the percentile of n values. It asks for one or two neighbours by rank, from 0 in ascending order.
func percentileOf(n int, p float64, method PercentileMethod, at func(rank int) float64) float64 {
	position := p / 100 * float64(n-1)
	lower, higher := int(position), int(math.Ceil(position))
	switch {
	case n == 0:
		return math.NaN()
	case method == NearestRank:
		return at(max(1, int(math.Ceil(float64(n)*p/100))) - 1)
	case method == Lower || lower == higher:
		return at(lower)
	case method == Higher:
		return at(higher)
	}
	below, above := at(lower), at(higher)
	if math.IsInf(below, 0) {
		return below + above // undefined between the two infinities
	}
	return below + (above-below)*(position-math.Floor(position))
}

// selectRank moves the value of a rank to that place, with no smaller one after it (Hoare's quickselect).
func selectRank(x []float64, rank int) float64 {
	low, high := 0, len(x)-1
	for rounds := 2 * bits.Len(uint(len(x))); low < high; rounds-- {
		if rounds == 0 { // the pivots were bad, perhaps by design
			slices.Sort(x[low : high+1])
			break
		}
		pivot, i, j := x[low+(high-low)/2], low, high
		for i <= j {
			for x[i] < pivot {
				i++
			}
			for x[j] > pivot {
				j--
			}
			if i <= j {
				x[i], x[j] = x[j], x[i]
				i, j = i+1, j-1
			}
		}
		if j < rank {
			low = i
		}
		if rank < i {
			high = j
		}
	}
	return x[rank]
}
