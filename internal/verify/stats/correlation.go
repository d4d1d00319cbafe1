package stats

import (
	"cmp"
	"math"
	"slices"
)

// Pearson's correlation is undefined for a constant side.
func Pearson(x, y []float64) float64 {
	meanX, meanY := Mean(x), Mean(y)
	covariance := meanOf(len(x), func(i int) float64 { return (x[i] - meanX) * (y[i] - meanY) })
	return min(max(covariance/math.Sqrt(PopulationVariance(x))/math.Sqrt(PopulationVariance(y)), -1), 1)
}

// Spearman is Pearson's correlation of the ranks.
func Spearman(x, y []float64) float64 {
	ranksX, _ := ranks(x)
	ranksY, _ := ranks(y)
	return Pearson(ranksX, ranksY)
}

// KendallTau is tau-b, in O(n log n) by Knight's method.
func KendallTau(x, y []float64) float64 {
	n := len(x)
	pairs := make([][2]float64, n)
	for i := range pairs {
		pairs[i] = [2]float64{x[i], y[i]}
	}
	slices.SortFunc(pairs, func(a, b [2]float64) int { return cmp.Or(cmp.Compare(a[0], b[0]), cmp.Compare(a[1], b[1])) })
	tiedX := tiedPairs(n, func(i, j int) bool { return pairs[i][0] == pairs[j][0] })
	tiedBoth := tiedPairs(n, func(i, j int) bool { return pairs[i] == pairs[j] })

	second := make([]float64, n)
	for i, pair := range pairs {
		second[i] = pair[1]
	}
	discordant := sortCountingInversions(second, make([]float64, n))
	tiedY := tiedPairs(n, func(i, j int) bool { return second[i] == second[j] })

	all := float64(n) * float64(n-1) / 2
	return (all - tiedX - tiedY + tiedBoth - 2*discordant) / math.Sqrt((all-tiedX)*(all-tiedY))
}

func tiedPairs(n int, equal func(i, j int) bool) (count float64) {
	for start, end := range runs(n, equal) {
		count += float64(end-start) * float64(end-start-1) / 2
	}
	return count
}

// sortCountingInversions is a merge sort that counts the pairs that were out of order.
func sortCountingInversions(x, scratch []float64) float64 {
	if len(x) < 2 {
		return 0
	}
	half := len(x) / 2
	count := sortCountingInversions(x[:half], scratch) + sortCountingInversions(x[half:], scratch)
	left, right := scratch[:copy(scratch, x[:half])], x[half:]
	for i := 0; len(left) > 0; i++ {
		if len(right) > 0 && right[0] < left[0] {
			x[i], right = right[0], right[1:]
			count += float64(len(left))
		} else {
			x[i], left = left[0], left[1:]
		}
	}
	return count
}
