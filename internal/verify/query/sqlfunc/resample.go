package sqlfunc

import (
	encoding "encoding/binary"
	"fmt"
	"math"

	"github.com/zeebo/blake3"

	"pubcheck/internal/verify/stats"
)

// Shifts is the number of ways in which Env.Shift moves resampled values: all up, intervals outwards, and the
// rest by chance, so that the margins of two groups do not always cancel in their difference.
const Shifts = 6

func resampling() []statistic {
	resamples := optional(setting(whole("resamples", 100, 10_000_000)), 9999)
	seed := optional(setting(whole("seed", 0, 1<<53)), 0)
	method := choice("method", stats.PercentileInterval, stats.BasicInterval, stats.BCaInterval)
	interval := []parameter{number("x"), level(), resamples, method, choice("of", stats.OfMean, stats.OfMedian), seed}
	pairs := []parameter{number("x"), number("y"), resamples, seed}
	return []statistic{
		{name: "bootstrap_low", parameters: interval, formula: bootstrap(0), resampled: true},
		{name: "bootstrap_high", parameters: interval, formula: bootstrap(1), resampled: true},
		{name: "permutation_p", parameters: pairs, formula: permutation, resampled: true},
	}
}

// drawsPerStep is how many values can be drawn and added in the time of one of SQLite's steps.
const drawsPerStep = 8

func bootstrap(end int) formula {
	return func(s *sample) float64 {
		centre, r := stats.Centre(s.choice(4)), stats.Resampling{Count: int(s.value(2)), Seed: uint64(s.value(5))}
		draws := float64(s.rows) * float64(r.Count)
		if centre == stats.OfMedian {
			draws *= 6
		}
		return s.estimate(end, draws, func() []stats.Estimate {
			low, high := stats.Bootstrap(s.numbers(0), centre, s.value(1), stats.IntervalMethod(s.choice(3)), r)
			return []stats.Estimate{low, high}
		})
	}
}

func permutation(s *sample) float64 {
	r := stats.Resampling{Count: int(s.value(2)), Seed: uint64(s.value(3))}
	return s.estimate(0, float64(s.rows)*float64(r.Count), func() []stats.Estimate {
		return []stats.Estimate{stats.PairedPermutationP(s.numbers(0), s.numbers(1), r)}
	})
}

// estimate resamples once for both ends of an interval and for all shifts, and returns one of the values.
func (s *sample) estimate(which int, draws float64, resample func() []stats.Estimate) float64 {
	key := s.digest()
	estimates, known := s.env.estimates[key]
	if !known {
		if !s.work(draws / drawsPerStep) {
			s.err = fmt.Errorf("%s: %d rows are too many for so many resamples: %w", s.name, s.rows, s.err)
			return math.NaN()
		}
		if s.env.estimates == nil {
			s.env.estimates = map[[32]byte][]stats.Estimate{}
		}
		estimates = resample()
		s.env.estimates[key] = estimates
	}
	estimate, upwards := estimates[which], true
	switch shift := s.env.Shift; {
	case shift == 0:
		return estimate.Value
	case shift == 2:
		upwards = which == len(estimates)-1
	case shift > 2:
		upwards = key[shift]>>which&1 == 1
	}
	if upwards {
		return estimate.Value + estimate.Margin
	}
	return estimate.Value - estimate.Margin
}

// digest identifies the sample's values and settings.
func (s *sample) digest() [32]byte {
	var data []byte
	for i := range s.columns {
		data = encoding.AppendVarint(data, int64(len(s.columns[i])))
		for _, value := range s.numbers(i) {
			data = encoding.LittleEndian.AppendUint64(data, math.Float64bits(value))
		}
	}
	return blake3.Sum256(data)
}
