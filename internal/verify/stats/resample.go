package stats

import (
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"
	"sort"

	"gonum.org/v1/gonum/mathext"
)

// Estimate is a resampled value. Another run with as many resamples lies within Margin of it, nearly always.
type Estimate struct{ Value, Margin float64 }

// marginErrors is three standard errors of the difference between two runs, in standard errors of one run.
const marginErrors = 3 * math.Sqrt2

// Resampling says how often to resample. A seed gives the same result on every machine and in any order of the rows.
type Resampling struct {
	Count int
	Seed  uint64
}

func (r Resampling) random() *rand.PCG { return rand.NewPCG(r.Seed, 0x9e3779b97f4a7c15) }

// IntervalMethod is a way from resampled statistics to an interval.
type IntervalMethod string

// The methods are those of SciPy's bootstrap.
const (
	PercentileInterval IntervalMethod = "percentile"
	BasicInterval      IntervalMethod = "basic"
	BCaInterval        IntervalMethod = "bca"
)

// Centre is the statistic of a bootstrap.
type Centre string

// The statistics that can be resampled.
const (
	OfMean   Centre = "mean"
	OfMedian Centre = "median"
)

// of may reorder the values.
func (c Centre) of(x []float64) float64 {
	if c == OfMedian {
		return percentileInPlace(x, 50, Linear)
	}
	sum := 0.0
	for _, value := range x {
		sum += value
	}
	return sum / float64(len(x))
}

// leaveOneOut gives the statistic of sorted values without each of them in turn.
func (c Centre) leaveOneOut(sorted []float64) []float64 {
	n, mean := len(sorted), Mean(sorted)
	values := make([]float64, n)
	for out := range values {
		if c == OfMean {
			values[out] = mean + (mean-sorted[out])/float64(n-1)
			continue
		}
		values[out] = percentileOf(n-1, 50, Linear, func(rank int) float64 {
			return sorted[rank+int(indicator(rank >= out))]
		})
	}
	return values
}

// Bootstrap is the two-sided interval of a mean or a median. It is undefined for fewer than two values,
// and with an infinite one.
func Bootstrap(x []float64, centre Centre, level float64, method IntervalMethod, r Resampling) (low, high Estimate) {
	if len(x) < 2 || slices.ContainsFunc(x, func(v float64) bool { return math.IsInf(v, 0) }) {
		return Estimate{Value: math.NaN()}, Estimate{Value: math.NaN()}
	}
	sorted, drawn := slices.Sorted(slices.Values(x)), make([]float64, len(x))
	random, resampled := r.random(), make([]float64, r.Count)
	for i := range resampled {
		for k := range drawn {
			index, _ := bits.Mul64(random.Uint64(), uint64(len(x)))
			drawn[k] = sorted[index]
		}
		resampled[i] = centre.of(drawn)
	}
	slices.Sort(resampled)
	observed, tail := centre.of(slices.Clone(sorted)), (1-level)/2
	if method == BCaInterval {
		jackknife := centre.leaveOneOut(sorted)
		return bcaEnd(resampled, observed, jackknife, tail), bcaEnd(resampled, observed, jackknife, 1-tail)
	}
	low, high = quantileOf(resampled, tail, 0), quantileOf(resampled, 1-tail, 0)
	if method == BasicInterval {
		return Estimate{2*observed - high.Value, high.Margin}, Estimate{2*observed - low.Value, low.Margin}
	}
	return low, high
}

// quantileOf takes its margin from the neighbouring resamples.
// shareError is the standard error of the share, if that was itself estimated.
func quantileOf(sorted []float64, share, shareError float64) Estimate {
	if math.IsNaN(share + shareError) {
		return Estimate{Value: math.NaN()}
	}
	at := func(share float64) float64 {
		return percentileOf(len(sorted), 100*min(max(share, 0), 1), Linear, func(rank int) float64 { return sorted[rank] })
	}
	value, standardError := at(share), math.Hypot(standardErrorOfShare(share, len(sorted)), shareError)
	const measuredErrors = 2 // further out, the tail thins and would overstate the margin
	width := at(share+measuredErrors*standardError) - at(share-measuredErrors*standardError)
	margin := marginErrors * width / (2 * measuredErrors)
	// Resamples of few values rise in steps, and another run may land on the next.
	next := sort.Search(len(sorted), func(i int) bool { return sorted[i] > value })
	if at(share+marginErrors*standardError) > value {
		margin = max(margin, sorted[next]-value)
	}
	if at(share-marginErrors*standardError) < value {
		margin = max(margin, value-sorted[sort.SearchFloat64s(sorted, value)-1])
	}
	return Estimate{value, margin}
}

func standardErrorOfShare(share float64, count int) float64 {
	return math.Sqrt(share * (1 - share) / float64(count))
}

// bcaEnd is Efron's bias-corrected and accelerated quantile. Resamples that equal the observed value count half.
func bcaEnd(sorted []float64, observed float64, jackknife []float64, share float64) Estimate {
	mean := Mean(jackknife)
	var squares, cubes float64
	for _, value := range jackknife {
		distance := mean - value
		squares, cubes = squares+distance*distance, cubes+distance*distance*distance
	}
	acceleration := cubes / (6 * math.Pow(squares, 1.5))
	adjusted := func(below float64) float64 {
		bias := mathext.NormalQuantile(min(max(below, 0), 1))
		z := bias + mathext.NormalQuantile(share)
		return normalCDF(bias + z/(1-acceleration*z))
	}
	below := wins([]float64{observed}, sorted) / float64(len(sorted))
	return quantileOf(sorted, adjusted(below), adjusted(below+standardErrorOfShare(below, len(sorted)))-adjusted(below))
}

// PairedPermutationP is the two-sided p-value of the mean difference when each pair may be swapped. As in SciPy's
// permutation_test, it is twice the smaller tail; exact if the resamples cover all swaps, and otherwise the observed
// arrangement counts as one more resample.
func PairedPermutationP(x, y []float64, r Resampling) Estimate {
	d := differences(x, y)
	slices.Sort(d)
	var observed, size float64
	for _, value := range d {
		observed, size = observed+value, size+math.Abs(value)
	}
	if len(d) < 2 || math.IsNaN(size) || math.IsInf(size, 0) {
		return Estimate{Value: math.NaN()}
	}
	exact := len(d) < bits.Len(uint(r.Count))
	count, extra := r.Count, 1.0
	if exact {
		count, extra = 1<<len(d), 0
	}
	rounding := 100 * 0x1p-52 * size // sums that are equal on paper differ by this much
	random, below, above := r.random(), extra, extra
	for i := range count {
		sum, swaps := 0.0, uint64(i)
		for k, value := range d {
			if !exact && k%64 == 0 {
				swaps = random.Uint64()
			}
			sum += math.Float64frombits(math.Float64bits(value) ^ swaps>>(k%64)<<63)
		}
		below, above = below+indicator(sum <= observed+rounding), above+indicator(sum >= observed-rounding)
	}
	tail := min(below, above) / (float64(count) + extra)
	return Estimate{min(1, 2*tail), extra * 2 * marginErrors * standardErrorOfShare(min(tail, 0.5), count)}
}
