package number

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func first(t *testing.T, text string) Number {
	t.Helper()
	n, ok := At(text, 0, nil)
	if !ok {
		t.Fatalf("%q is no number", text)
	}
	return n
}

func TestBetween(t *testing.T) {
	units := map[string]float64{"ms": 0.001, "µs": 1e-6, "B": 1, "GB/s": 1 << 30}
	for text, want := range map[string][]float64{
		"0.909 .05 4,558,926":     {0.909, 0.05, 4558926},
		"+11.0% −3 1.2e-5 (-4)":   {0.11, -3, 1.2e-5, -4},
		"95-100 GPT-4 5%-7%":      {95, 100, 4, 0.05, 0.07},
		"2K 2KB 3 M 53 万 2亿 4pp":  {2000, 2, 3e6, 530000, 2e8, 0.04},
		"1,2,3 1,2345 0,123":      {1, 2, 3, 1, 2345, 0, 123},
		"5ms 7μs 9B 2 GB/s 3 msx": {0.005, 7e-6, 9, 2 << 30, 3},
		"-$5 3 +/-2 Fig.5 7.":     {-5, 3, 2, 5, 7},
		"2.47×10⁻⁹ 10^-3 1 × 10^{5} 3\\times10^(2) 10² 1920x1080 2×10 210^2":                  {2.47e-9, 1e-3, 1e5, 300, 100, 1920, 1080, 2, 10, 210, 2},
		"4 million, 2 Billions, 3 hundred thousand, 5bn, 2T, 3 T, 1.5万亿, 2千米, 4 millionaires": {4e6, 2e9, 3e5, 5e9, 2e12, 3, 1.5e12, 2, 4},
		"1'500 12{,}837 5'11": {1500, 12837, 5, 11},
		"1\u202f234 5e 1e999": {1234, 5, 999},
	} {
		var got []float64
		for _, n := range Between(text, 0, len(text), units) {
			got = append(got, n.Value())
		}
		if !slices.Equal(got, want) {
			t.Errorf("%q: got %v, want %v", text, got, want)
		}
	}
}

func TestParse(t *testing.T) {
	for text, want := range map[string]float64{"75.58us": 75.58, " 12% ": 0.12, "3 ms": 0.003, "1,200 req/s": 1200, "~2K": 2000} {
		if got, ok := Parse(text, map[string]float64{"ms": 0.001}); !ok || got != want {
			t.Errorf("%q: got %v, %v, want %v", text, got, ok, want)
		}
	}
	for _, text := range []string{"", "n/a", "3 of 4", "1.2.3", "0,85", "<5", "v2", "2026-01-02"} {
		if got, ok := Parse(text, nil); ok {
			t.Errorf("%q was read as %v", text, got)
		}
	}
}

func TestAgrees(t *testing.T) {
	for _, c := range []struct {
		printed, within string
		yes, no         []float64
	}{
		{"2K", "", []float64{1500, 2500}, []float64{1499, 2501, math.Inf(1), math.NaN()}},
		{"38.7%", "", []float64{0.3875}, []float64{0.38751, 38.7}},
		{"≈ 38.8%", "", []float64{0.3875}, []float64{0.38749}},
		{"1.2e-5", "", []float64{1.25e-5}, []float64{1.26e-5}},
		{"< 7%", "", []float64{0.0699, -1}, []float64{0.07}},
		{">0.9", "", []float64{0.901}, []float64{0.9}},
		{"≤4.2pp", "", []float64{0, 0.0425}, []float64{0.0426}},
		{">=10", "", []float64{9.5, 99}, []float64{9.4}},
		{"4,558,926,123", "", []float64{4558926123}, []float64{4558926124}},
		{"2.47×10⁻⁹", "", []float64{2.474e-9}, []float64{2.476e-9, 2.47}},
		{"< 10^-3", "", []float64{0.0009}, []float64{0.001, 9}},
		{"0.500", "0.01", []float64{0.51}, []float64{0.511}},
		{"95", "5%", []float64{100}, []float64{101, 90}},
		{"95", "0.001", []float64{95.4}, []float64{95.6}},
	} {
		within, err := ParseTolerance(c.within)
		if err != nil {
			t.Fatal(err)
		}
		for _, value := range slices.Concat(c.yes, c.no) {
			if got := first(t, c.printed).Agrees(value, within); got != slices.Contains(c.yes, value) {
				t.Errorf("%s within %q against %v: got %v", c.printed, c.within, value, got)
			}
		}
	}
}

func TestRewrite(t *testing.T) {
	for _, c := range []struct {
		old   string
		value float64
		want  string
	}{
		{"5,856", 1234567, "1,234,567"}, {"5856", 5316, "5316"}, {"12.0%", 0.3875, "38.8"},
		{"1.00", 1.005, "1.01"}, {"−3", -2.5, "−3"}, {"+1.0", -0.25, "-0.3"}, {"+1.0", 2, "+2.0"},
		{"-1.0", -0.01, "0.0"}, {".05", 0.126, ".13"}, {".05", 1.5, "1.50"}, {"2K", 13500, "14"},
		{"1.2e-05", 9.96e-4, "1.0e-03"}, {"1E+3", 25000, "3E+4"}, {"1e-3", 0, "0e0"},
		{"1.2×10⁻⁵", 3.46e12, "3.5×10¹²"}, {"1.2\\times10^{5}", 0.02, "2.0\\times10^{-2}"}, {"10^-3", 1.2e-4, "10^-4"},
		{"1{,}000", 1234567, "1{,}234{,}567"}, {"4.0 million", 4558926, "4.6"},
	} {
		if sign, digits, _ := first(t, c.old).Rewrite(c.value); sign+digits.String() != c.want {
			t.Errorf("%s to %v: got %s, want %s", c.old, c.value, sign+digits.String(), c.want)
		}
	}
}

func TestShow(t *testing.T) {
	for _, c := range []struct {
		printed string
		value   float64
		want    string
	}{
		{"≤4.2pp", 0.0541666666667, "5.417"}, {"41", 40, "40"}, {"5,856", 1234567.891, "1,234,567.89"}, {"88K", 87696.8, "87.7"},
		{"<0.1", 2.38111e-6, "2.381e-06"}, {"0", 0.004321, "0.00432"}, {"38.7", 38.75004, "38.75004"}, {"1.2e-5", -3.14159e-7, "-3.142e-07"},
	} {
		if got := first(t, c.printed).Show(c.value); got != c.want {
			t.Errorf("%v beside %s: got %s, want %s", c.value, c.printed, got, c.want)
		}
	}
}

func TestUndeclaredUnit(t *testing.T) {
	units := map[string]float64{"ms": 1, "GB/s": 1, "kWh": 1}
	for text, want := range map[string]bool{
		"4 min": true, "4h": true, "4 Seconds": true, "4 MB/s": true, "4 s/run": true, "4 MJ": true, "4 秒": true,
		"4 ms": false, "4 milliseconds": false, "4 models": false, "4 MB": false, "4 as": false, "4 tokens/s": false, "4": false,
	} {
		n, _ := At(text, 0, units)
		if _, got := UndeclaredUnit(text, n, units); got != want {
			t.Errorf("%q: got %v", text, got)
		}
	}
}

func checkRewriteAgrees(t *testing.T, n Number, value float64) {
	t.Helper()
	if sign, digits, ok := n.Rewrite(value); ok && !first(t, sign+digits.String()+n.Unit).Agrees(value, Tolerance{}) {
		t.Errorf("%s%s rewritten for %v is %s%s, which disagrees", n.Digits, n.Unit, value, sign, digits)
	}
}

func TestWhatIsRewrittenAgrees(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, style := range []string{"1", "+1.00%", "−1,000.0", ".5", "2.5M", "1.20e-07", "3万", "1.0×10⁻³", "10^2", "2 million"} {
		for range 500 {
			checkRewriteAgrees(t, first(t, style), random.NormFloat64()*math.Pow10(random.IntN(24)-10))
		}
	}
}

func FuzzBetween(f *testing.F) {
	f.Add("≤ −$1,200.5 K and 1.2e-5, 95-100% .5, 2.4×10⁻⁹ 10^{3} 4 million", 0.3875)
	f.Fuzz(func(t *testing.T, text string, value float64) {
		end := 0
		for _, n := range Between(text, 0, len(text), nil) {
			if !slices.IsSorted([]int{end, n.Start, n.SignAt, n.DigitsAt, n.DigitsEnd, n.End, len(text)}) {
				t.Fatalf("offsets out of order: %+v", n)
			}
			end = n.End
			if size := math.Abs(value); size < 1e100 && size > 1e-100 {
				checkRewriteAgrees(t, n, value)
			}
		}
	})
}
