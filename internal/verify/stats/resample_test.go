package stats

import (
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

// skewed is ((i·step) mod period)² / 100 + shift for i from 1 to n. The expected values are SciPy 1.18's on the
// same numbers, with 200,000 resamples.
func skewed(n, step, period int, shift float64) []float64 {
	x := make([]float64, n)
	for i := range x {
		x[i] = math.Pow(float64((i+1)*step%period), 2)/100 + shift
	}
	return x
}

func TestBootstrapAgreesWithSciPy(t *testing.T) {
	x := skewed(40, 37, 101, 0)
	for _, c := range []struct {
		centre    Centre
		method    IntervalMethod
		low, high float64
	}{
		{OfMean, PercentileInterval, 25.5015, 44.2248},
		{OfMean, BasicInterval, 25.0432, 43.7665},
		{OfMean, BCaInterval, 25.8770, 44.6623},
		{OfMedian, PercentileInterval, 13.325, 44.225},
		{OfMedian, BasicInterval, 8.865, 39.765},
		{OfMedian, BCaInterval, 13.325, 44.225},
	} {
		low, high := Bootstrap(x, c.centre, 0.95, c.method, Resampling{Count: 100_000})
		for want, got := range map[float64]Estimate{c.low: low, c.high: high} {
			// The methods for the mean differ by 0.37 or more, so these margins tell them apart.
			if math.Abs(got.Value-want) > got.Margin+1e-9 || c.centre == OfMean && got.Margin > 0.3 {
				t.Errorf("%s, %s: got %v, want %v", c.centre, c.method, got, want)
			}
		}
	}
}

func TestAnotherSeedLiesWithinTheMargin(t *testing.T) {
	x, y := skewed(40, 37, 101, 0), skewed(40, 29, 89, 0)
	for name, estimate := range map[string]func(Resampling) Estimate{
		"permutation": func(r Resampling) Estimate { return PairedPermutationP(x, y, r) },
		"accuracy": func(r Resampling) Estimate {
			low, _ := Bootstrap(append(slices.Repeat([]float64{1}, 31), make([]float64, 19)...), OfMean, 0.95, PercentileInterval, r)
			return low
		},
		"bootstrap": func(r Resampling) Estimate {
			low, _ := Bootstrap(x, OfMean, 0.95, BCaInterval, r)
			return low
		},
	} {
		outside, farthest := 0, 0.0
		for seed := range uint64(100) {
			a, b := estimate(Resampling{1000, 2 * seed}), estimate(Resampling{1000, 2*seed + 1})
			distance := orZero(math.Abs(a.Value-b.Value), a.Margin+1e-12)
			outside, farthest = outside+int(indicator(distance > 1+1e-9)), max(farthest, distance)
		}
		if outside > 2 || farthest < 0.25 {
			t.Errorf("%s: %d of 100 runs lie outside the margin, the farthest at %.2f of it", name, outside, farthest)
		}
	}
}

func TestPermutationAndExactTestsAgreeWithSciPy(t *testing.T) {
	x, y := skewed(40, 37, 101, 0), skewed(40, 29, 89, 0)
	if got := PairedPermutationP(x[:12], y[:12], Resampling{Count: 9999}); got != (Estimate{0.65234375, 0}) {
		t.Error("all swaps:", got)
	}
	if got := PairedPermutationP(x, y, Resampling{Count: 100_000}); math.Abs(got.Value-0.22189) > got.Margin {
		t.Error("random swaps:", got)
	}
	for want, groups := range map[float64][2][]float64{
		0.35008812992800054:  {x, skewed(40, 29, 89, 0.001)},
		0.005309473976054046: {skewed(120, 37, 1009, 0), skewed(150, 29, 811, 0.001)},
		0.12554112554112554:  {{1, 2, 2, 5, 7}, {2, 3, 7, 8, 9, 9}},
		0.17748917748917747:  {{1, 2, 4, 5, 7}, {2, 3, 8, 8, 9, 9}},
	} {
		inA := append(slices.Repeat([]bool{true}, len(groups[0])), make([]bool, len(groups[1]))...)
		if got := MannWhitneyP(slices.Concat(groups[0], groups[1]), inA, Enumerated); !near(got, want) {
			t.Errorf("Mann-Whitney is %v, want %v", got, want)
		}
	}
}

func TestRunningStatisticsEqualThoseOfTheWindow(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		var moments RunningMoments
		var order RunningOrder
		var window []float64
		values := rapid.SampledFrom([]float64{0.1, 0.1, 2, -3, 7.5, 1e12, math.Inf(1)})
		for _, value := range rapid.SliceOfN(values, 1, 60).Draw(r, "values") {
			for len(window) > 0 && rapid.IntRange(0, 2).Draw(r, "drop") == 0 {
				moments.Remove()
				order.Remove(window[0])
				window = window[1:]
			}
			window = append(window, value)
			moments.Add(value)
			order.Add(value)
			if got, want := moments.Moments().SampleVariance(), SampleVariance(window); !near(got, want) {
				r.Fatalf("the variance of %v is %v, want %v", window, got, want)
			}
			sorted, p := slices.Sorted(slices.Values(window)), rapid.Float64Range(0, 100).Draw(r, "p")
			want := percentileOf(len(sorted), p, Linear, func(rank int) float64 { return sorted[rank] })
			if running, selected := order.Percentile(p, Linear), Percentile(window, p, Linear); running != want || selected != want {
				r.Fatalf("percentile %v of %v is %v and %v, want %v", p, window, running, selected, want)
			}
		}
	})
}
