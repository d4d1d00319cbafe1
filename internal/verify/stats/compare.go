package stats

import (
	"math"
	"math/big"

	"gonum.org/v1/gonum/mathext"
)

// Method says how a rank test finds its p-value.
type Method string

// Auto is exact for small samples, where SciPy is.
const (
	Auto       Method = "auto"
	Asymptotic Method = "asymptotic"
	Enumerated Method = "exact"
)

// The largest samples for which Auto is exact.
const (
	exactGroupSize  = 8
	exactPairs      = 50
	exactPairsIfTie = 13
)

// studentP is the two-sided p-value of a difference with its standard error.
func studentP(difference, standardError, freedom float64) float64 {
	t := math.Abs(difference / standardError)
	switch {
	case math.IsInf(t, 0):
		return 0
	case math.IsNaN(t) || math.IsNaN(freedom):
		return math.NaN()
	}
	return mathext.RegIncBeta(freedom/2, 0.5, freedom/(freedom+t*t))
}

// studentCritical is the t whose two-sided p-value is 1 - level.
func studentCritical(level, freedom float64) float64 {
	x := mathext.InvRegIncBeta(freedom/2, 0.5, 1-level)
	return math.Sqrt(freedom * (1 - x) / x)
}

func normalCDF(z float64) float64 { return math.Erfc(-z/math.Sqrt2) / 2 }

// normalP is two-sided for z >= 0. The lower tail keeps its precision where the upper one rounds to 0.
func normalP(z float64) float64 { return min(1, 2*normalCDF(-z)) }

// WelchP is the p-value of the t-test for unequal variances, between the values in group A and the others.
func WelchP(x []float64, inA []bool) float64 {
	a, b := split(inA, x)
	sizeA, sizeB := float64(len(a)), float64(len(b))
	spreadA, spreadB := SampleVariance(a)/sizeA, SampleVariance(b)/sizeB
	shareA := spreadA / (spreadA + spreadB)
	freedom := 1 / (shareA*shareA/(sizeA-1) + (1-shareA)*(1-shareA)/(sizeB-1))
	return studentP(Mean(a)-Mean(b), math.Sqrt(spreadA+spreadB), freedom)
}

// PairedTP is the p-value of the paired t-test.
func PairedTP(x, y []float64) float64 {
	d := differences(x, y)
	return studentP(Mean(d), StandardError(d), float64(len(x)-1))
}

func differences(x, y []float64) []float64 {
	d := make([]float64, len(x))
	for i := range x {
		d[i] = x[i] - y[i]
	}
	return d
}

// MannWhitneyU is the U of group A.
func MannWhitneyU(x []float64, inA []bool) float64 {
	a, b := split(inA, x)
	if len(a) == 0 || len(b) == 0 {
		return math.NaN()
	}
	return wins(a, b)
}

// MannWhitneyP is, under Auto, exact when there are no ties and a group has at most 8 values.
// Otherwise it is normal, with corrections for ties and continuity. Like SciPy's, the exact test ignores ties.
func MannWhitneyP(x []float64, inA []bool, method Method) float64 {
	a, b := split(inA, x)
	if len(a) == 0 || len(b) == 0 || min(a[0], b[0]) == max(a[len(a)-1], b[len(b)-1]) {
		return math.NaN()
	}
	n, pairs := float64(len(x)), float64(len(a))*float64(len(b))
	u := min(wins(a, b), wins(b, a))
	_, ties := ranks(x)
	small := min(len(a), len(b))
	if method == Enumerated || method == Auto && ties == 0 && small <= exactGroupSize {
		return min(1, 2*uAtMost(int(math.Ceil(u)), small, len(x)-small))
	}
	return normalP((pairs/2 - u - 0.5) / math.Sqrt(pairs/12*(n+1-ties/(n*(n-1)))))
}

// uAtMost is the chance of a U of at most u. Its frequencies are the coefficients of the Gaussian binomial,
// the product over i of (1 - q^(large+i)) / (1 - q^i). In floats the subtractions would cancel every digit.
func uAtMost(u, small, large int) float64 {
	ways := make([]big.Int, u+1)
	ways[0].SetInt64(1)
	for i := 1; i <= small; i++ {
		for k := u; k >= large+i; k-- {
			ways[k].Sub(&ways[k], &ways[k-large-i])
		}
		for k := i; k <= u; k++ {
			ways[k].Add(&ways[k], &ways[k-i])
		}
	}
	var tail big.Int
	for k := range ways {
		tail.Add(&tail, &ways[k])
	}
	chance, _ := new(big.Rat).SetFrac(&tail, new(big.Int).Binomial(int64(small+large), int64(small))).Float64()
	return chance
}

// WilcoxonP is the p-value of the signed-rank test, without the pairs that do not differ. Under Auto it is
// exact up to 50 pairs, or 13 if there are ties or zeros; otherwise normal, with a correction for ties.
func WilcoxonP(x, y []float64, method Method) float64 {
	var sizes []float64
	var positive []bool
	for i := range x {
		if x[i] != y[i] {
			sizes = append(sizes, math.Abs(x[i]-y[i]))
			positive = append(positive, x[i] > y[i])
		}
	}
	if len(sizes) == 0 {
		return math.NaN()
	}
	ranked, ties := ranks(sizes)
	n, sum := float64(len(sizes)), 0.0
	for i, rank := range ranked {
		sum += rank * indicator(positive[i])
	}
	mean := n * (n + 1) / 4
	untied := ties == 0 && len(sizes) == len(x)
	isSmall := len(x) <= exactPairsIfTie || untied && len(x) <= exactPairs
	if method == Auto && isSmall {
		return min(1, 2*rankSumAtMost(min(sum, 2*mean-sum), ranked))
	}
	return normalP(math.Abs(sum-mean) / math.Sqrt((n*(n+1)*(2*n+1)-ties/2)/24))
}

// rankSumAtMost is the chance that a random subset of the ranks adds up to at most the limit.
func rankSumAtMost(limit float64, ranked []float64) float64 {
	ways := make([]float64, int(2*limit)+1) // doubled, since shared ranks end in a half
	ways[0] = 1
	for _, rank := range ranked {
		for step, k := int(2*rank), len(ways)-1; k >= step; k-- {
			ways[k] += ways[k-step]
		}
	}
	return math.Ldexp(Mean(ways)*float64(len(ways)), -len(ranked))
}
