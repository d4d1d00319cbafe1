package stats

import (
	"math"
	"slices"
)

// split returns the values that are flagged and the others, each in ascending order.
func split(flagged []bool, x []float64) (in, out []float64) {
	sorted := make([]float64, len(x))
	front, back := 0, len(x)
	for i, value := range x {
		if flagged[i] {
			sorted[front] = value
			front++
		} else {
			back--
			sorted[back] = value
		}
	}
	slices.Sort(sorted[:front])
	slices.Sort(sorted[front:])
	return sorted[:front], sorted[front:]
}

// wins counts the pairs from two sorted lists in which a's value is the greater; a tie counts half.
func wins(a, b []float64) float64 {
	var doubled int64
	below, notAbove := 0, 0
	for _, value := range a {
		for below < len(b) && b[below] < value {
			below++
		}
		for notAbove < len(b) && b[notAbove] <= value {
			notAbove++
		}
		doubled += int64(below + notAbove)
	}
	return float64(doubled) / 2
}

// AUC is the area under the ROC curve. Ties count half.
func AUC(positive []bool, score []float64) float64 {
	positives, negatives := split(positive, score)
	return wins(positives, negatives) / (float64(len(positives)) * float64(len(negatives)))
}

// AveragePrecision sums precision over the steps of recall. Tied scores are one step; without a positive it is 0.
func AveragePrecision(positive []bool, score []float64) float64 {
	if len(score) == 0 {
		return math.NaN()
	}
	positives, negatives := split(positive, score)
	var sum Sum
	for start, end := range runs(len(positives), func(i, j int) bool { return positives[i] == positives[j] }) {
		below, _ := slices.BinarySearch(negatives, positives[start])
		hits := len(positives) - start
		sum.Add(Share(end-start, len(positives)) * Share(hits, hits+len(negatives)-below))
	}
	return sum.Value()
}

func indicator(b bool) float64 {
	if b {
		return 1
	}
	return 0
}

// Brier is the mean squared error of probabilities.
func Brier(positive []bool, p []float64) float64 {
	return meanOf(len(p), func(i int) float64 {
		miss := p[i] - indicator(positive[i])
		return miss * miss
	})
}

// LogLoss uses the natural logarithm, and clips probabilities to [2^-52, 1 - 2^-52].
func LogLoss(positive []bool, p []float64) float64 {
	const epsilon = 0x1p-52
	return meanOf(len(p), func(i int) float64 {
		given := p[i]
		if !positive[i] {
			given = 1 - given
		}
		return -math.Log(min(max(given, epsilon), 1-epsilon))
	})
}

// Side is the end of a bin that belongs to it.
type Side string

// The two ends.
const (
	Left  Side = "left"
	Right Side = "right"
)

// ECE is the expected calibration error over bins of equal width, weighted by their counts.
func ECE(positive []bool, p []float64, bins int, closed Side) float64 {
	totals := make([]struct{ n, positives, p float64 }, bins)
	width := 1 / float64(bins)
	for i, value := range p {
		bin := int(min(max(value*float64(bins), 0), float64(bins-1)))
		if closed == Right { // the count of inner edges below the value, each edge as a float has it
			bin = min(bin+1, bins-1)
			for bin > 0 && float64(bin)*width >= value {
				bin--
			}
		}
		totals[bin].n++
		totals[bin].positives += indicator(positive[i])
		totals[bin].p += value
	}
	weighted := 0.0
	for _, bin := range totals {
		weighted += bin.n * math.Abs(orZero(bin.positives, bin.n)-orZero(bin.p, bin.n))
	}
	return weighted / float64(len(p))
}
