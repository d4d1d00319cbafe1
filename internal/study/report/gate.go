package report

import (
	"maps"
	"math"
	"slices"
	"strings"

	"pubcheck/internal/study"
	"pubcheck/internal/verify/stats"
)

// gate is the samples of one judge under one rubric of stage s4.
type gate struct {
	judge, rubricID, rubricVersion string
	asks                           question
	samples                        []sample
	tasks, calibration, test       taskSet
}

// question is what a rubric asks about a candidate, and so which part of the label is its truth.
type question int

const (
	isRelevant question = iota
	meetsConstraint
	isNavigation
)

// sample is a judge's answer beside the truth.
type sample struct {
	prob              float64
	task              int32
	slice             slice
	positive          bool
	somewhatRelevant  bool // relevance 1 or more
	gold              bool
	calibration, test bool
}

func newGate(judge, rubricID, rubricVersion string) *gate {
	g := &gate{judge: judge, rubricID: rubricID, rubricVersion: rubricVersion}
	if strings.HasPrefix(rubricID, "gate.constraint") {
		g.asks = meetsConstraint
	} else if strings.HasPrefix(rubricID, "gate.nav") {
		g.asks = isNavigation
	}
	return g
}

func (g *gate) add(r *row, task int32) {
	c := r.candidate
	if r.failed || math.IsNaN(r.prob) || c == nil {
		return
	}
	s := sample{
		prob: r.prob, task: task, slice: sliceOf(r.lang), somewhatRelevant: c.Relevance >= 1, gold: c.gold,
		calibration: string(r.split) == study.Calibration, test: string(r.split) == study.Test,
	}
	switch g.asks {
	case isRelevant:
		s.positive = c.Relevance >= 2
	case isNavigation:
		s.positive = c.NavPage
	case meetsConstraint:
		var known bool
		s.positive, known = c.satisfies(r.constraintID)
		if !known {
			return
		}
	}
	g.samples = append(g.samples, s)
	g.tasks.add(task)
	if s.calibration {
		g.calibration.add(task)
	} else if s.test {
		g.test.add(task)
	}
}

// pick returns the truths and the probabilities of the chosen samples.
func (g *gate) pick(chosen, truth func(sample) bool) (positive []bool, prob []float64) {
	n := g.count(chosen)
	positive, prob = make([]bool, 0, n), make([]float64, 0, n)
	for _, s := range g.samples {
		if chosen(s) {
			positive, prob = append(positive, truth(s)), append(prob, s.prob)
		}
	}
	return positive, prob
}

func (g *gate) count(chosen func(sample) bool) (n int) {
	for _, s := range g.samples {
		n += oneIf(chosen(s))
	}
	return n
}

func isPositive(s sample) bool { return s.positive }

func (g *gate) figures(minRecall float64) object {
	figures := object{
		{"judge", g.judge}, {"rubricId", g.rubricID}, {"rubricVersion", g.rubricVersion},
		{"tasks", count(g.tasks.size())}, {"calibrationTasks", count(g.calibration.size())},
		{"testTasks", count(g.test.size())},
		{"slices", bySlice(g.sliceFigures)},
	}
	_, positives := g.pick(func(s sample) bool { return s.calibration && s.positive }, isPositive)
	if g.asks != isRelevant || len(positives) == 0 {
		return append(figures, member{"test", object{}})
	}
	slices.Sort(positives)
	toKeep := max(1, int(math.Ceil(minRecall*float64(len(positives))-1e-9)))
	threshold := positives[len(positives)-toKeep]
	keptShare := func(among func(sample) bool) float64 {
		return stats.Share(g.count(func(s sample) bool { return s.prob >= threshold && among(s) }), g.count(among))
	}
	return append(figures,
		member{"threshold", threshold},
		member{"calibrationDropped", 1 - keptShare(func(s sample) bool { return s.calibration })},
		member{"test", bySlice(func(part slice) object {
			tested := func(s sample) bool { return s.test && part.holds(s.slice) }
			gold := func(s sample) bool { return tested(s) && s.gold }
			return object{
				{"n", count(g.count(tested))},
				{"recall2", keptShare(func(s sample) bool { return tested(s) && s.positive })},
				{"recall1", keptShare(func(s sample) bool { return tested(s) && s.somewhatRelevant })},
				{"dropped", 1 - keptShare(tested)},
				{"goldN", count(g.count(gold))},
				{"goldRecall", keptShare(gold)},
			}
		})},
	)
}

func (g *gate) sliceFigures(part slice) object {
	const bins = 10
	inside := func(s sample) bool { return part.holds(s.slice) }
	positive, prob := g.pick(inside, isPositive)
	auc1 := math.NaN()
	if g.asks == isRelevant {
		auc1 = stats.AUC(g.pick(inside, func(s sample) bool { return s.somewhatRelevant }))
	}
	return object{
		{"n", count(len(prob))},
		{"positives", count(g.count(func(s sample) bool { return s.positive && inside(s) }))},
		{"auc", stats.AUC(positive, prob)},
		{"auc1", auc1},
		{"brier", stats.Brier(positive, prob)},
		{"ece", stats.ECE(positive, prob, bins, stats.Left)},
	}
}

// commonGateFigures compares the judges of each rubric on the tasks that all of them have samples in.
func commonGateFigures(gates []*gate) (figures object) {
	byRubric := map[string][]*gate{}
	for _, g := range gates {
		byRubric[g.rubricID] = append(byRubric[g.rubricID], g)
	}
	for _, rubric := range slices.Sorted(maps.Keys(byRubric)) {
		rivals := byRubric[rubric]
		if len(rivals) < 2 {
			continue
		}
		common := maps.Clone(rivals[0].tasks.members)
		for _, g := range rivals[1:] {
			maps.DeleteFunc(common, func(task int32, _ bool) bool { return !g.tasks.members[task] })
		}
		var aucs object
		for _, g := range rivals {
			aucs = append(aucs, member{g.judge,
				stats.AUC(g.pick(func(s sample) bool { return common[s.task] }, isPositive))})
		}
		figures = append(figures, member{rubric, object{{"tasks", count(len(common))}, {"auc", aucs}}})
	}
	return figures
}
