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
	rel, retrievedScore, k, doc := orNull(number("rel")), orNull(score), setting(whole("k", 1, math.MaxInt32)), identifier("doc")
	percentileMethod := choice("method", stats.Linear, stats.NearestRank, stats.Lower, stats.Higher)

	return []statistic{
		define("var_pop", ofOne(stats.PopulationVariance), x),
		define("var_samp", ofOne(stats.SampleVariance), x),
		define("stddev_pop", func(s *sample) float64 { return math.Sqrt(stats.PopulationVariance(s.numbers(0))) }, x),
		define("stddev_samp", func(s *sample) float64 { return math.Sqrt(stats.SampleVariance(s.numbers(0))) }, x),
		define("sem", ofOne(stats.StandardError), x),
		define("geomean", ofOne(stats.GeometricMean), x),
		define("median", func(s *sample) float64 { return stats.Percentile(s.numbers(0), 50, stats.Linear) }, x),
		define("percentile", func(s *sample) float64 {
			return stats.Percentile(s.numbers(0), s.value(1), stats.PercentileMethod(s.choice(2)))
		}, x, setting(between("p", 0, 100)), percentileMethod),
		define("t_low", func(s *sample) float64 { return low(stats.MeanInterval(s.numbers(0), s.value(1))) }, x, level()),
		define("t_high", func(s *sample) float64 { return high(stats.MeanInterval(s.numbers(0), s.value(1))) }, x, level()),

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
		define("precision", averaged(stats.Confusion.Precision), actual, predicted, average).requiring(twoClassesIfBinary),
		define("recall", averaged(stats.Confusion.Recall), actual, predicted, average).requiring(twoClassesIfBinary),
		define("f1", averaged(stats.Confusion.F1), actual, predicted, average).requiring(twoClassesIfBinary),

		define("pearson", ofTwo(stats.Pearson), x, y),
		define("spearman", ofTwo(stats.Spearman), x, y),
		define("kendall_tau", ofTwo(stats.KendallTau), x, y),

		define("welch_p", func(s *sample) float64 { return stats.WelchP(s.numbers(0), s.flags(1)) }, x, inA),
		define("mann_whitney_u", func(s *sample) float64 { return stats.MannWhitneyU(s.numbers(0), s.flags(1)) }, x, inA),
		define("mann_whitney_p", func(s *sample) float64 {
			return stats.MannWhitneyP(s.numbers(0), s.flags(1), stats.Method(s.choice(2)))
		}, x, inA, method),
		define("paired_t_p", ofTwo(stats.PairedTP), x, y),
		define("wilcoxon_p", func(s *sample) float64 {
			return stats.WilcoxonP(s.numbers(0), s.numbers(1), stats.Method(s.choice(2)))
		}, x, y, method),

		define("ndcg_at", ofRanking(stats.Ranking.NDCG), rel, retrievedScore, orNull(k), optional(doc, 0)).requiring(distinctDocuments),
		define("ap_at", ofRanking(stats.Ranking.AveragePrecision), rel, retrievedScore, orNull(k), doc).requiring(distinctDocuments),
		define("rr_at", ofRanking(stats.Ranking.ReciprocalRank), rel, retrievedScore, orNull(k), doc).requiring(distinctDocuments),
		define("recall_at", ofRanking(stats.Ranking.Recall), rel, retrievedScore, orNull(k), doc).requiring(distinctDocuments),
		define("precision_at", ofRanking(stats.Ranking.Precision), rel, retrievedScore, notNull(k), doc).requiring(distinctDocuments),
	}
}

// scalars lists the statistics of counts.
func scalars() []statistic {
	count := func(name string) parameter { return setting(whole(name, 0, 1e12)) }
	successes, trials := setting(between("k", 0, 1e12)), setting(between("n", 0, 1e12))
	interval := func(name string, end func(low, high float64) float64, of func(k, n, level float64) (low, high float64)) statistic {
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

func ofOne(f func(x []float64) float64) formula {
	return func(s *sample) float64 { return f(s.numbers(0)) }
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
		judged := make([]float64, s.rows)
		for i, score := range s.numbers(1) {
			if rel := s.numbers(0)[i]; rel > 0 {
				judged[i] = rel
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
		return errors.New("the 'binary' average needs y and pred of 0 or 1; compare them with the positive label, or pass 'macro', 'micro' or 'weighted'")
	}
	return nil
}

func distinctDocuments(s *sample) error {
	sorted := slices.Sorted(slices.Values(s.ids))
	for i := 1; i < len(sorted); i++ {
		if sorted[i] == sorted[i-1] {
			return errors.New("doc " + record.Quote(sorted[i]) + " is repeated; group by the query, and give each document one row")
		}
	}
	return nil
}

func atMost(part, whole int) func(*sample) error {
	return func(s *sample) error {
		if s.value(part) > s.value(whole) {
			return fmt.Errorf("%s is %v, which is more than %s, %v", s.parameters[part].name, s.value(part), s.parameters[whole].name, s.value(whole))
		}
		return nil
	}
}
