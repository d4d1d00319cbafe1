package stats

import (
	"math"
	"math/bits"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func near(a, b float64) bool {
	return math.IsNaN(a) && math.IsNaN(b) || math.Abs(a-b) <= 1e-9*math.Max(math.Abs(b), 1e-300) || b == 0 && math.Abs(a) < 1e-12
}

// tied draws from few values, so that ties are common.
func tied(r *rapid.T, n int) []float64 {
	return rapid.SliceOfN(rapid.SampledFrom([]float64{0, 0.1, 0.3, 0.5, 0.7, 1}), n, n).Draw(r, "values")
}

func sign(a, b float64) float64 { return indicator(a > b) - indicator(a < b) }

func TestRankMeasuresEqualACountOfPairs(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		n := rapid.IntRange(0, 30).Draw(r, "n")
		x, y, flags := tied(r, n), tied(r, n), rapid.SliceOfN(rapid.Bool(), n, n).Draw(r, "flags")
		before := slices.Concat(x, y)
		var won, pairs, agreement, untiedX, untiedY float64
		for i := range n {
			for j := range n {
				if flags[i] && !flags[j] {
					won, pairs = won+(1+sign(x[i], x[j]))/2, pairs+1
				}
				agreement += sign(x[i], x[j]) * sign(y[i], y[j])
				untiedX, untiedY = untiedX+indicator(x[i] != x[j]), untiedY+indicator(y[i] != y[j])
			}
		}
		if got := AUC(flags, x); !near(got, won/pairs) {
			r.Errorf("AUC is %v, want %v", got, won/pairs)
		}
		if got, want := KendallTau(x, y), agreement/math.Sqrt(untiedX*untiedY); !near(got, want) {
			r.Errorf("tau is %v, want %v", got, want)
		}
		if !slices.Equal(before, slices.Concat(x, y)) {
			r.Error("the arguments changed")
		}
	})
}

func TestExactTestsEqualAnEnumeration(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		n := rapid.IntRange(2, 10).Draw(r, "n")
		chosen := rapid.UintRange(1, 1<<n-2).Draw(r, "chosen")
		rankSum := func(subset uint) (sum int) {
			for i := range n {
				sum += (i + 1) * int(subset>>i&1)
			}
			return sum
		}
		twoSided := func(among func(subset uint) bool) float64 {
			var below, above, all float64
			for subset := range uint(1 << n) {
				if among(subset) {
					below, above, all = below+indicator(rankSum(subset) <= rankSum(chosen)), above+indicator(rankSum(subset) >= rankSum(chosen)), all+1
				}
			}
			return min(1, 2*min(below, above)/all)
		}
		x, signed, inA := make([]float64, n), make([]float64, n), make([]bool, n)
		for i := range n {
			x[i], inA[i] = float64(i+1), chosen>>i&1 == 1
			signed[i] = x[i] * (2*indicator(inA[i]) - 1)
		}
		sameSize := func(subset uint) bool { return bits.OnesCount(subset) == bits.OnesCount(chosen) }
		if got, want := MannWhitneyP(x, inA, Auto), twoSided(sameSize); !near(got, want) {
			r.Errorf("Mann-Whitney is %v, want %v", got, want)
		}
		if got, want := WilcoxonP(signed, make([]float64, n), Auto), twoSided(func(uint) bool { return true }); !near(got, want) {
			r.Errorf("Wilcoxon is %v, want %v", got, want)
		}
	})
}

func first(a, _ float64) float64 { return a }

// Each expected value has a closed form.
func TestKnownValues(t *testing.T) {
	undefined := math.NaN()
	confusion := NewConfusion([]int{0, 0, 1, 1}, []int{0, 1, 1, 1})
	tiedAtTheCutOff := NewRanking([]Hit{{Score: 1, Gain: 1}, {Score: 1}}, []float64{1})
	for name, c := range map[string][2]float64{
		"variance far from zero":   {SampleVariance([]float64{1e9 + 1, 1e9 + 2, 1e9 + 3}), 1},
		"variance of a constant":   {PopulationVariance([]float64{0.1, 0.1, 0.1}), 0},
		"variance of one value":    {SampleVariance([]float64{1}), undefined},
		"geometric mean":           {GeometricMean([]float64{1e200, 1e200, 1e-100}), 1e100},
		"geometric mean with 0":    {GeometricMean([]float64{0, 2}), 0},
		"linear percentile":        {Percentile([]float64{4, 1, 2}, 75, Linear), 3},
		"nearest rank":             {Percentile([]float64{4, 1, 2, 3}, 50, NearestRank), 2},
		"t interval":               {first(MomentsOf([]float64{-1, 1}).Interval(0.5)), -1},
		"paired t":                 {PairedTP([]float64{0, 2}, []float64{0, 0}), 0.5},
		"Welch":                    {WelchP([]float64{0, 2, 0, 0}, []bool{true, true, false, false}), 0.5},
		"Welch without variance":   {WelchP([]float64{1, 1, 0, 0}, []bool{true, true, false, false}), 0},
		"certain and wrong":        {LogLoss([]bool{true}, []float64{0}), 52 * math.Ln2},
		"ECE closed on the left":   {ECE([]bool{true, false}, []float64{0.5, 0.25}, 2, Left), 0.375},
		"ECE closed on the right":  {ECE([]bool{true, false}, []float64{0.5, 0.25}, 2, Right), 0.125},
		"kappa":                    {confusion.Kappa(), 0.5},
		"MCC":                      {confusion.MCC(), 1 / math.Sqrt(3)},
		"weighted precision":       {confusion.Precision(Weighted), 5.0 / 6},
		"Spearman":                 {Spearman([]float64{1, 10, 100}, []float64{1, 3, 2}), 0.5},
		"Pearson of a constant":    {Pearson([]float64{0.1, 0.1, 0.1}, []float64{1, 2, 3}), undefined},
		"Clopper-Pearson":          {first(ClopperPearson(3, 3, 0.95)), math.Cbrt(0.025)},
		"Wilson of nothing":        {first(Wilson(0, 0, 0.95)), undefined},
		"Fisher, one side":         {FisherP(3, 1, 1, 3, Greater), 17.0 / 70},
		"Fisher, equal tables":     {FisherP(3, 1, 1, 3, TwoSided), 34.0 / 70},
		"Fisher on large counts":   {FisherP(1e9, 1e9, 1e9, 1e9, TwoSided), 1},
		"McNemar far out":          {McNemarP(0, 500, Exact), 0x1p-499},
		"McNemar by chi-square":    {McNemarP(0, 2, ChiSquare), math.Erfc(1)},
		"pass@k of a rare success": {PassAtK(1e12, 1, 1), 1e-12},
		"pass^k":                   {PassHatK(4, 3, 2), 0.5},
		"nDCG shares a tie":        {tiedAtTheCutOff.NDCG(1), 0.5},
	} {
		if !near(c[0], c[1]) {
			t.Errorf("%s is %v, want %v", name, c[0], c[1])
		}
	}
}
