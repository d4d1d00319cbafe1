package sqlfunc

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"pubcheck/internal/data/record"
	"pubcheck/internal/verify/stats"
)

// aggregates lists the statistics over rows. A new one is a function in package stats and a line here.
func aggregates() []statistic {
	x, y, inA := number("x"), number("y"), flag("in_a")
	positive, score, p := binary("y"), number("score"), probability("p")
	actual, predicted := label("y"), label("pred")
	average := choice("average", stats.Binary, stats.Macro, stats.Micro, stats.Weighted)
	method := choice("method", stats.Auto, stats.Asymptotic)
	k, doc := setting(whole("k", 1, math.MaxInt32)), identifier("doc")
	ranking := func(name string, measure func(stats.Ranking, int) float64, k, doc parameter) statistic {
		return define(name, ofRanking(measure), orNull(number("rel")), orNull(score), k, doc).requiring(distinctDocuments)
	}
	ofLabels := func(name string, measure func(stats.Confusion, stats.Average) float64) statistic {
		return define(name, averaged(measure), actual, predicted, average).requiring(twoClassesIfBinary)
	}
	percentileMethod := choice("method", stats.Linear, stats.NearestRank, stats.Lower, stats.Higher)

	return append([]statistic{
		define("var_pop", func(s *sample) float64 { return s.spread().PopulationVariance() }, x),
		define("var_samp", func(s *sample) float64 { return s.spread().SampleVariance() }, x),
		define("stddev_pop", func(s *sample) float64 { return math.Sqrt(s.spread().PopulationVariance()) }, x),
		define("stddev_samp", func(s *sample) float64 { return math.Sqrt(s.spread().SampleVariance()) }, x),
		define("sem", func(s *sample) float64 { return s.spread().StandardError() }, x),
		define("geomean", func(s *sample) float64 { return stats.GeometricMean(s.numbers(0)) }, x),
		define("median", func(s *sample) float64 { return s.percentile(50, stats.Linear) }, x),
		define("percentile", func(s *sample) float64 {
			return s.percentile(s.value(1), stats.PercentileMethod(s.choice(2)))
		}, x, setting(between("p", 0, 100)), percentileMethod),
		define("t_low", func(s *sample) float64 { return low(s.spread().Interval(s.value(1))) }, x, level()),
		define("t_high", func(s *sample) float64 { return high(s.spread().Interval(s.value(1))) }, x, level()),

		define("roc_auc", ofScores(stats.AUC), positive, score),
		define("average_precision", ofScores(stats.AveragePrecision), positive, score),
		define("brier", ofScores(stats.Brier), positive, p),
		define("log_loss", ofScores(stats.LogLoss), positive, p),
		define("ece", func(s *sample) float64 {
			return stats.ECE(s.flags(0), s.numbers(1), int(s.value(2)), stats.Side(s.choice(3)))
		}, positive, p, optional(setting(whole("bins", 1, 100_000)), 10), choice("closed", stats.Left, stats.Right)),

		define("accuracy", ofClasses(stats.Confusion.Accuracy), actual, predicted),
		define("mcc", ofClasses(stats.Confusion.MCC), actual, predicted),
		define("cohen_kappa", ofClasses(stats.Confusion.Kappa), actual, predicted),
		ofLabels("precision", stats.Confusion.Precision),
		ofLabels("recall", stats.Confusion.Recall),
		ofLabels("f1", stats.Confusion.F1),

		define("pearson", ofTwo(stats.Pearson), x, y),
		define("spearman", ofTwo(stats.Spearman), x, y),
		define("kendall_tau", ofTwo(stats.KendallTau), x, y),

		define("welch_p", func(s *sample) float64 { return stats.WelchP(s.numbers(0), s.flags(1)) }, x, inA),
		define("mann_whitney_u", func(s *sample) float64 { return stats.MannWhitneyU(s.numbers(0), s.flags(1)) }, x, inA),
		define("mann_whitney_p", mannWhitneyP, x, inA, choice("method", stats.Auto, stats.Asymptotic, stats.Enumerated)),
		define("paired_t_p", ofTwo(stats.PairedTP), x, y),
		define("wilcoxon_p", func(s *sample) float64 {
			return stats.WilcoxonP(s.numbers(0), s.numbers(1), stats.Method(s.choice(2)))
		}, x, y, method),

		ranking("ndcg_at", stats.Ranking.NDCG, orNull(k), optional(doc, 0)),
		ranking("ap_at", stats.Ranking.AveragePrecision, orNull(k), doc),
		ranking("rr_at", stats.Ranking.ReciprocalRank, orNull(k), doc),
		ranking("recall_at", stats.Ranking.Recall, orNull(k), doc),
		ranking("precision_at", stats.Ranking.Precision, notNull(k), doc),
	}, resampling()...)
}

// scalars lists the statistics of counts.
func scalars() []statistic {
	count := func(name string) parameter { return setting(whole(name, 0, 1e12)) }
	successes, trials := setting(between("k", 0, 1e12)), setting(between("n", 0, 1e12))
	type ofCounts = func(k, n, level float64) (low, high float64)
	interval := func(name string, end func(low, high float64) float64, of ofCounts) statistic {
		return define(name, func(s *sample) float64 { return end(of(s.value(0), s.value(1), s.value(2))) },
			successes, trials, level()).requiring(atMost(0, 1))
	}
	passing := func(name string, chance func(n, c, k float64) float64) statistic {
		return define(name, func(s *sample) float64 { return chance(s.value(0), s.value(1), s.value(2)) },
			count("n"), count("c"), setting(whole("k", 1, 1e12))).requiring(atMost(1, 0))
	}
	return []statistic{
		interval("wilson_low", low, stats.Wilson),
		interval("wilson_high", high, stats.Wilson),
		interval("clopper_pearson_low", low, stats.ClopperPearson),
		interval("clopper_pearson_high", high, stats.ClopperPearson),
		define("fisher_p", func(s *sample) float64 {
			return stats.FisherP(s.value(0), s.value(1), s.value(2), s.value(3), stats.Alternative(s.choice(4)))
		}, count("a"), count("b"), count("c"), count("d"), choice("alternative", stats.TwoSided, stats.Less, stats.Greater)),
		define("mcnemar_p", func(s *sample) float64 {
			return stats.McNemarP(s.value(0), s.value(1), stats.McNemarMethod(s.choice(2)))
		}, count("b"), count("c"), choice("method", stats.Exact, stats.ChiSquare, stats.ChiSquareCorrected)),
		passing("pass_at_k", stats.PassAtK),
		passing("pass_hat_k", stats.PassHatK),
	}
}

func low(low, _ float64) float64   { return low }
func high(_, high float64) float64 { return high }

func mannWhitneyP(s *sample) float64 {
	inA, method := s.flags(1), stats.Method(s.choice(2))
	sizeA := float64(len(slices.DeleteFunc(slices.Clone(inA), func(in bool) bool { return !in })))
	sizeB := float64(s.rows) - sizeA
	const mostPairs = 250_000 // the exact test counts arrangements for each number of pairs won
	if method == stats.Enumerated && sizeA*sizeB > mostPairs {
		s.err = fmt.Errorf("%s: 'exact' takes groups of up to 500 by 500 values; use 'asymptotic'", s.name)
	}
	if method == stats.Enumerated && !s.work(sizeA*sizeB*min(sizeA, sizeB)) {
		return math.NaN()
	}
	return stats.MannWhitneyP(s.numbers(0), inA, method)
}

func ofTwo(f func(x, y []float64) float64) formula {
	return func(s *sample) float64 { return f(s.numbers(0), s.numbers(1)) }
}

func ofScores(f func(positive []bool, score []float64) float64) formula {
	return func(s *sample) float64 { return f(s.flags(0), s.numbers(1)) }
}

func ofClasses(f func(stats.Confusion) float64) formula {
	return func(s *sample) float64 { return f(stats.NewConfusion(s.classes(0), s.classes(1))) }
}

func averaged(f func(stats.Confusion, stats.Average) float64) formula {
	return func(s *sample) float64 {
		return f(stats.NewConfusion(s.classes(0), s.classes(1)), stats.Average(s.choice(2)))
	}
}

// ofRanking reads (rel, score, k, doc): a NULL score was not retrieved, and a NULL or negative rel gains nothing.
func ofRanking(f func(r stats.Ranking, k int) float64) formula {
	return func(s *sample) float64 {
		var retrieved []stats.Hit
		judged, relevance := make([]float64, s.rows), s.numbers(0)
		for i, score := range s.numbers(1) {
			if relevance[i] > 0 {
				judged[i] = relevance[i]
			}
			hit := stats.Hit{Score: score, Gain: judged[i]}
			if len(s.ids) > 0 {
				hit.ID = s.ids[i]
			}
			if !math.IsNaN(score) {
				retrieved = append(retrieved, hit)
			}
		}
		k := math.MaxInt32
		if !math.IsNaN(s.value(2)) {
			k = int(s.value(2))
		}
		return f(stats.NewRanking(retrieved, judged), k)
	}
}

func twoClassesIfBinary(s *sample) error {
	if stats.Average(s.choice(2)) == stats.Binary && max(slices.Max(s.numbers(0)), slices.Max(s.numbers(1))) > 1 {
		return errors.New("the 'binary' average needs y and pred of 0 or 1; compare them with the positive label, " +
			"or pass 'macro', 'micro' or 'weighted'")
	}
	return nil
}

func distinctDocuments(s *sample) error {
	sorted := slices.Sorted(slices.Values(s.ids))
	for i := 1; i < len(sorted); i++ {
		if sorted[i] == sorted[i-1] {
			return fmt.Errorf("doc %s is repeated; group by the query, and give each document one row", record.Quote(sorted[i]))
		}
	}
	return nil
}

func atMost(part, whole int) func(*sample) error {
	return func(s *sample) error {
		if s.value(part) > s.value(whole) {
			return fmt.Errorf("%s is %v, which is more than %s, %v",
				s.parameters[part].name, s.value(part), s.parameters[whole].name, s.value(whole))
		}
		return nil
	}
}
