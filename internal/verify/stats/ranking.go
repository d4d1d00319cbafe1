package stats

import (
	"cmp"
	"math"
	"slices"
)

// Ranking is the documents retrieved for one query, and the judgments of that query.
// In its measures, k is the cut-off, a gain of 1 or more is relevant, and nothing relevant gives 0.
type Ranking struct {
	retrieved []Hit     // best first
	ideal     []float64 // the positive gains, greatest first
}

// Hit is one retrieved document.
type Hit struct {
	Score float64
	Gain  float64
	ID    string // among equal scores the greater id comes first; NDCG averages over equal ids
}

// NewRanking takes the retrieved documents, and the gains of all judged ones, retrieved or not.
func NewRanking(retrieved []Hit, judged []float64) Ranking {
	gains := slices.DeleteFunc(slices.Clone(judged), func(gain float64) bool { return gain <= 0 })
	r := Ranking{slices.Clone(retrieved), gains}
	slices.SortStableFunc(r.retrieved, func(a, b Hit) int { return cmp.Or(cmp.Compare(b.Score, a.Score), cmp.Compare(b.ID, a.ID)) })
	slices.SortFunc(r.ideal, func(a, b float64) int { return cmp.Compare(b, a) })
	return r
}

func discount(position int) float64 { return 1 / math.Log2(float64(position+2)) }

// NDCG has linear gains. Documents that tie share their mean gain, also across the cut-off.
func (r Ranking) NDCG(k int) float64 {
	var gained, ideal float64
	hits := r.retrieved
	tied := func(i, j int) bool { return hits[i].Score == hits[j].Score && hits[i].ID == hits[j].ID }
	for start, end := range runs(len(hits), tied) {
		gain := meanOf(end-start, func(i int) float64 { return hits[start+i].Gain })
		for position := start; position < min(end, k); position++ {
			gained += gain * discount(position)
		}
	}
	for position, gain := range r.ideal[:min(k, len(r.ideal))] {
		ideal += gain * discount(position)
	}
	return orZero(gained, ideal)
}

// relevantRanks returns the ranks, from 1, of the relevant documents among the first k.
func (r Ranking) relevantRanks(k int) (found []float64) {
	for position, hit := range r.retrieved[:min(k, len(r.retrieved))] {
		if hit.Gain >= 1 {
			found = append(found, float64(position+1))
		}
	}
	return found
}

func (r Ranking) allRelevant() (count float64) {
	for _, gain := range r.ideal {
		count += indicator(gain >= 1)
	}
	return count
}

// AveragePrecision divides by all relevant documents.
func (r Ranking) AveragePrecision(k int) float64 {
	sum := 0.0
	for i, rank := range r.relevantRanks(k) {
		sum += float64(i+1) / rank
	}
	return orZero(sum, r.allRelevant())
}

// ReciprocalRank is that of the first relevant document.
func (r Ranking) ReciprocalRank(k int) float64 {
	if found := r.relevantRanks(k); len(found) > 0 {
		return 1 / found[0]
	}
	return 0
}

// Precision divides by k, even if fewer were retrieved.
func (r Ranking) Precision(k int) float64 { return Share(len(r.relevantRanks(k)), k) }

// Recall divides by all relevant documents.
func (r Ranking) Recall(k int) float64 {
	return orZero(float64(len(r.relevantRanks(k))), r.allRelevant())
}
