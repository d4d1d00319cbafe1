package stats

import (
	"iter"
	"math"

	"gonum.org/v1/gonum/mathext"
)

// Wilson is the score interval for k successes in n, without a continuity correction.
func Wilson(k, n, level float64) (low, high float64) {
	if n == 0 {
		return math.NaN(), math.NaN()
	}
	z := mathext.NormalQuantile((1 + level) / 2)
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
		low = mathext.InvRegIncBeta(k, n-k+1, (1-level)/2)
	}
	if k < n {
		high = mathext.InvRegIncBeta(k+1, n-k, (1+level)/2)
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
	top, bottom, left := a+b, c+d, a+c
	mode := math.Floor((top + 1) * (left + 1) / (top + bottom + 2))
	tables := outwards(max(0, left-bottom), mode, min(top, left), func(first float64) float64 {
		return (top - first) * (left - first) / ((first + 1) * (bottom - left + first + 1))
	})
	seen := 0.0
	for first, weight := range tables {
		if first == a {
			seen = weight
		}
	}
	var tail, all float64
	for first, weight := range tables {
		all += weight
		switch alternative {
		case Less:
			tail += weight * indicator(first <= a)
		case Greater:
			tail += weight * indicator(first >= a)
		default:
			tail += weight * indicator(weight <= seen*(1+1e-9)) // equally likely tables differ by rounding
		}
	}
	return tail / all
}

// outwards yields each count from least to most, with its chance as a multiple of the mode's; ratio(k) is the
// chance of k+1 over that of k. It stops where floats end, so large counts cost only their square root.
func outwards(least, mode, most float64, ratio func(k float64) float64) iter.Seq2[float64, float64] {
	const smallest = 0x1p-1022
	return func(yield func(k, weight float64) bool) {
		for k, weight := mode, 1.0; k <= most && weight > smallest; k, weight = k+1, weight*ratio(k) {
			if !yield(k, weight) {
				return
			}
		}
		for k, weight := mode-1, 1.0; k >= least && weight > smallest; k-- {
			weight /= ratio(k)
			if !yield(k, weight) {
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
	case method == Exact: // summed, since gonum's binomial is off by 0.1% at ten million
		var tail, all float64
		ratio := func(k float64) float64 { return (b + c - k) / (k + 1) }
		for k, weight := range outwards(0, math.Floor((b+c)/2), b+c, ratio) {
			tail, all = tail+weight*indicator(k <= min(b, c)), all+weight
		}
		return min(1, 2*tail/all)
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
