package stats

import "math"

// Confusion counts true and predicted classes, which are numbered from 0.
type Confusion struct {
	classes []classCount
	n       float64
}

type classCount struct{ actual, predicted, correct float64 }

// NewConfusion counts the pairs.
func NewConfusion(actual, predicted []int) Confusion {
	c := Confusion{n: float64(len(actual)), classes: make([]classCount, 2)}
	for i, class := range actual {
		for len(c.classes) <= max(class, predicted[i]) {
			c.classes = append(c.classes, classCount{})
		}
		c.classes[class].actual++
		c.classes[predicted[i]].predicted++
		c.classes[class].correct += indicator(class == predicted[i])
	}
	return c
}

func (c Confusion) sum(term func(classCount) float64) (total float64) {
	for _, class := range c.classes {
		total += term(class)
	}
	return total
}

func (c Confusion) correct() float64 {
	return c.sum(func(k classCount) float64 { return k.correct })
}

// chance is n² times the accuracy that guessing with the same frequencies would have.
func (c Confusion) chance() float64 {
	return c.sum(func(k classCount) float64 { return k.actual * k.predicted })
}

// Accuracy is the share of correct predictions.
func (c Confusion) Accuracy() float64 { return c.correct() / c.n }

// Kappa is Cohen's.
func (c Confusion) Kappa() float64 {
	return (c.correct()*c.n - c.chance()) / (c.n*c.n - c.chance())
}

// MCC is Matthews' correlation coefficient; 0 if either side has one class.
func (c Confusion) MCC() float64 {
	if c.n == 0 {
		return math.NaN()
	}
	actual := c.n*c.n - c.sum(func(k classCount) float64 { return k.actual * k.actual })
	predicted := c.n*c.n - c.sum(func(k classCount) float64 { return k.predicted * k.predicted })
	return orZero(c.correct()*c.n-c.chance(), math.Sqrt(actual*predicted))
}

// Average says how the scores of the classes become one.
type Average string

// The averages are scikit-learn's. Binary scores class 1 alone.
const (
	Binary   Average = "binary"
	Macro    Average = "macro"
	Micro    Average = "micro"
	Weighted Average = "weighted"
)

// Precision takes 0/0 as 0, as do Recall and F1.
func (c Confusion) Precision(average Average) float64 {
	return c.average(average, func(k classCount) float64 { return orZero(k.correct, k.predicted) })
}

// Recall is the share of a class that was predicted.
func (c Confusion) Recall(average Average) float64 {
	return c.average(average, func(k classCount) float64 { return orZero(k.correct, k.actual) })
}

// F1 is averaged over the classes' own F1.
func (c Confusion) F1(average Average) float64 {
	return c.average(average, func(k classCount) float64 { return orZero(2*k.correct, k.actual+k.predicted) })
}

func (c Confusion) average(average Average, score func(classCount) float64) float64 {
	switch {
	case c.n == 0:
		return math.NaN()
	case average == Binary:
		return score(c.classes[1])
	case average == Micro:
		return c.Accuracy()
	case average == Weighted:
		return c.sum(func(k classCount) float64 { return k.actual * score(k) }) / c.n
	}
	return c.sum(score) / c.sum(func(k classCount) float64 { return indicator(k.actual+k.predicted > 0) })
}

func orZero(part, whole float64) float64 {
	if whole == 0 {
		return 0
	}
	return part / whole
}
