package stats

import (
	"iter"
	"math"

	"gonum.org/v1/gonum/stat/distuv"
)

// Wilson is the score interval for k successes in n, without a continuity correction.
func Wilson(k, n, level float64) (low, high float64) {
	if n == 0 {
		return math.NaN(), math.NaN()
	}
	z := distuv.UnitNormal.Quantile((1 + level) / 2)
	centre, margin := (k+z*z/2)/(n+z*z), z*math.Sqrt(k*(n-k)/n+z*z/4)/(n+z*z)
	low, high = 0, 1
	if k > 0 {
		low = centre - margin
	}
	if k < n {
		high = centre + margin
	}
	return low, high
}

// ClopperPearson is the exact interval for k successes in n.
func ClopperPearson(k, n, level float64) (low, high float64) {
	if n == 0 {
		return math.NaN(), math.NaN()
	}
	low, high = 0, 1
	if k > 0 {
		low = distuv.Beta{Alpha: k, Beta: n - k + 1}.Quantile((1 - level) / 2)
	}
	if k < n {
		high = distuv.Beta{Alpha: k + 1, Beta: n - k}.Quantile((1 + level) / 2)
	}
	return low, high
}

// Alternative is the side or sides that a test looks at.
type Alternative string

// Less and Greater speak of the table's first cell.
const (
	TwoSided Alternative = "two-sided"
	Less     Alternative = "less"
	Greater  Alternative = "greater"
)

// FisherP is the p-value of Fisher's exact test on the table [[a, b], [c, d]].
func FisherP(a, b, c, d float64, alternative Alternative) float64 {
	if a+b == 0 || c+d == 0 || a+c == 0 || b+d == 0 {
		return 1
	}
	tables := hypergeometric(a+b, c+d, a+c)
	seen := 0.0
	for first, weight := range tables {
		if first == a {
			seen = weight
		}
	}
	var tail, all float64
	for first, weight := range tables {
		all += weight
		if alternative == Less && first <= a || alternative == Greater && first >= a ||
			alternative == TwoSided && weight <= seen*(1+1e-9) { // equally likely tables differ by rounding
			tail += weight
		}
	}
	return tail / all
}

// hypergeometric yields each first cell that the margins allow, with its chance as a multiple of the likeliest's.
// It walks outwards from there and stops where floats end, so large counts cost only their square root.
func hypergeometric(top, bottom, left float64) iter.Seq2[float64, float64] {
	const smallest = 0x1p-1022
	ratio := func(a float64) float64 { return (top - a) * (left - a) / ((a + 1) * (bottom - left + a + 1)) } // of a+1 to a
	mode := math.Floor((top + 1) * (left + 1) / (top + bottom + 2))
	return func(yield func(first, weight float64) bool) {
		for a, weight := mode, 1.0; a <= min(top, left) && weight > smallest; a, weight = a+1, weight*ratio(a) {
			if !yield(a, weight) {
				return
			}
		}
		for a, weight := mode-1, 1.0; a >= max(0, left-bottom) && weight > smallest; a-- {
			if weight /= ratio(a); !yield(a, weight) {
				return
			}
		}
	}
}

// McNemarMethod is a form of McNemar's test.
type McNemarMethod string

// The corrected statistic is (|b - c| - 1)² / (b + c), even at b = c.
const (
	Exact              McNemarMethod = "exact"
	ChiSquare          McNemarMethod = "chi2"
	ChiSquareCorrected McNemarMethod = "chi2-corrected"
)

// McNemarP is the p-value for the discordant counts b and c.
func McNemarP(b, c float64, method McNemarMethod) float64 {
	switch {
	case method == Exact && b == c:
		return 1
	case method == Exact:
		return min(1, 2*distuv.Binomial{N: b + c, P: 0.5}.CDF(min(b, c)))
	case b+c == 0:
		return math.NaN()
	}
	return normalP(math.Abs(math.Abs(b-c)-indicator(method == ChiSquareCorrected)) / math.Sqrt(b+c))
}

// PassAtK is the chance that some of k samples pass, drawn from n of which c do. It is undefined for k > n.
func PassAtK(n, c, k float64) float64 { return 0 - math.Expm1(logAllPass(n, n-c, k)) }

// PassHatK is the chance that all k pass.
func PassHatK(n, c, k float64) float64 { return math.Exp(logAllPass(n, c, k)) }

// logAllPass is log(C(c, k) / C(n, k)).
func logAllPass(n, c, k float64) float64 {
	switch {
	case k > n:
		return math.NaN()
	case k > c:
		return math.Inf(-1)
	}
	few, many := min(k, n-c), max(k, n-c) // the ratio is symmetric in the drawn and the failing
	sum := 0.0
	for i := 0.0; i < few && sum > -750; i++ {
		sum += math.Log1p(-many / (n - i))
	}
	return sum
}
