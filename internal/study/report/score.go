package report

import (
	"math"
	"slices"

	"pubcheck/internal/verify/stats"
)

const (
	topGrade = 3
	cutOff   = 5
)

// score is the grades that one judge gave in stage s6.
type score struct {
	rubricID string
	tasks    taskSet
	pairs    []pair
	needs    []*need // in order of first appearance
	byKey    map[needKey]*need
}

// pair is a block's grade beside the relevance of its page.
type pair struct {
	grade, relevance float64
	slice            slice
}

type needKey struct {
	task int32
	id   string
}

// need is the graded blocks of a need that has gold blocks.
type need struct {
	key    needKey
	slice  slice
	gold   int // its gold blocks, graded or not
	grades []float64
	isGold []bool
}

func (s *score) add(r *row, task int32) {
	if s.byKey == nil {
		s.rubricID, s.byKey = string(r.rubricID), map[needKey]*need{}
	}
	s.tasks.add(task)
	if r.label == nil {
		return
	}
	if r.candidate != nil {
		s.pairs = append(s.pairs, pair{r.grade, r.candidate.Relevance, sliceOf(r.lang)})
	}
	gold := r.label.gold[string(r.needID)]
	if len(gold) == 0 {
		return
	}
	n := s.byKey[needKey{task, string(r.needID)}]
	if n == nil {
		n = &need{key: needKey{task, string(r.needID)}, slice: sliceOf(r.lang), gold: len(gold)}
		s.byKey[n.key], s.needs = n, append(s.needs, n)
	}
	n.grades, n.isGold = append(n.grades, r.grade), append(n.isGold, gold[string(r.itemID)])
}

func (n *need) ndcg() float64 {
	hits := make([]stats.Hit, len(n.grades))
	for i, grade := range n.grades {
		hits[i] = stats.Hit{Score: grade, Gain: float64(oneIf(n.isGold[i]))}
	}
	return stats.NewRanking(hits, slices.Repeat([]float64{1}, n.gold)).NDCG(cutOff)
}

func scoreFigures(judges []*judge) (figures list) {
	graders := map[needKey]int{}
	for _, j := range judges {
		for _, n := range j.score.needs {
			graders[n.key]++
		}
	}
	for _, j := range judges {
		s := &j.score
		ndcg := make([]float64, len(s.needs))
		for i, n := range s.needs {
			ndcg[i] = n.ndcg()
		}
		meanOver := func(chosen func(*need) bool) object {
			var values []float64
			for i, n := range s.needs {
				if chosen(n) {
					values = append(values, ndcg[i])
				}
			}
			return object{{"mean", stats.Mean(values)}, {"needs", count(len(values))}}
		}
		figures = append(figures, object{
			{"judge", j.name}, {"rubricId", s.rubricID}, {"tasks", count(s.tasks.size())},
			{"spearman", bySlice(s.correlation)},
			{"ndcg5", bySlice(func(part slice) object { return meanOver(func(n *need) bool { return part.holds(n.slice) }) })},
			{"ndcg5Common", meanOver(func(n *need) bool { return graders[n.key] == len(judges) })},
			{"confusion", s.confusion()},
		})
	}
	return figures
}

func (s *score) correlation(part slice) object {
	grades, relevances := make([]float64, 0, len(s.pairs)), make([]float64, 0, len(s.pairs))
	for _, p := range s.pairs {
		if part.holds(p.slice) {
			grades, relevances = append(grades, p.grade), append(relevances, p.relevance)
		}
	}
	return object{{"rho", stats.Spearman(grades, relevances)}, {"n", count(len(grades))}}
}

func (s *score) confusion() (rows list) {
	level := func(grade float64) int { return int(math.Round(min(max(grade, 0), topGrade))) }
	var counts [topGrade + 1][topGrade + 1]count
	for _, p := range s.pairs {
		counts[level(p.grade)][level(p.relevance)]++
	}
	for _, row := range counts {
		rows = append(rows, list{row[0], row[1], row[2], row[3]})
	}
	return rows
}
