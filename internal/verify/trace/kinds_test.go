package trace

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"

	"pubcheck/internal/verify/stats"
)

// study makes up data files, and a README.md with one table that is computed from them.
type study struct {
	*rand.Rand
	files map[string]string
}

var (
	methods = []string{"plain", "mixup", "cutout", "dropout", "ours"}
	sets    = []string{"north", "south", "west"}
)

func (s *study) write(name, format string, args ...any) {
	s.files[name] += fmt.Sprintf(format, args...)
}

func (s *study) header(names ...string) {
	s.write("README.md", "# Results\n\n| %s |\n|%s\n", strings.Join(names, " | "), strings.Repeat("---|", len(names)))
}

func (s *study) row(label, format string, args ...any) {
	s.write("README.md", "| "+label+" | "+format+" |\n", args...)
}

func (s *study) between(low, high float64) float64 { return low + (high-low)*s.Float64() }

func (s *study) sample(n int, centre, spread float64) []float64 {
	values := make([]float64, n)
	for i := range values {
		values[i] = centre + spread*s.NormFloat64()
	}
	return values
}

// answers writes a method's answers to some questions of a set, and returns the share that is right.
func (s *study) answers(method, set string, n int) float64 {
	right, skill := 0, s.between(0.4, 0.9)
	for range n {
		gold := s.IntN(4)
		answer := (gold + 1 + s.IntN(3)) % 4
		if s.Float64() < skill {
			answer, right = gold, right+1
		}
		s.write("answers/"+method+"-2026-v2.jsonl", `{"set": %q, "gold": "%c", "answer": "%c"}`+"\n", set, 'A'+gold, 'A'+answer)
	}
	return float64(right) / float64(n)
}

// seeds prints the mean and SD over some runs of each method on each set, which store saves.
func (s *study) seeds(store func(method, set string, seed int, value float64)) {
	s.header(append([]string{"Method"}, sets...)...)
	for _, method := range methods {
		var cells []string
		for _, set := range sets {
			values := s.sample(4, s.between(0.6, 0.9), 0.02)
			for seed, value := range values {
				store(method, set, seed, value)
			}
			cells = append(cells, fmt.Sprintf("%.1f ± %.2f", 100*stats.Mean(values), 100*math.Sqrt(stats.SampleVariance(values))))
		}
		s.row(method, "%s", strings.Join(cells, " | "))
	}
}

var kinds = map[string]func(*study){
	"agreement by two keys, with row means": func(s *study) {
		s.header("Method", "north", "south", "west", "Average")
		for _, m := range methods {
			a, b, c := 100*s.answers(m, "north", 137), 100*s.answers(m, "south", 91), 100*s.answers(m, "west", 113)
			s.row(strings.ToUpper(m), "%.1f | %.1f | %.1f | %.2f", a, b, c, (a+b+c)/3)
		}
	},
	"counts and a margin in one cell": func(s *study) {
		const n = 173
		s.header("Method", "Accuracy", "Right")
		for _, m := range methods {
			share := s.answers(m, "north", n)
			low, high := stats.Wilson(share*n, n, 0.95)
			s.row(m, "%.1f%% ± %.2f | %.0f/%d", 100*share, 50*(high-low), share*n, n)
		}
	},
	"error rates alone": func(s *study) {
		s.header("Method", "Error (%)")
		for _, m := range methods {
			s.row(m, "%.2f", 100-100*s.answers(m, "north", 311))
		}
	},
	"seeds in folders": func(s *study) {
		s.seeds(func(method, set string, seed int, value float64) {
			s.write(fmt.Sprintf("runs/%s/%s/seed%d/metrics.json", set, method, seed), `{"test": {"acc": %v}}`, value)
		})
	},
	"seeds under time stamps": func(s *study) {
		s.seeds(func(method, set string, _ int, value float64) {
			s.write(fmt.Sprintf("runs/%s_%s_20260131_%d.json", set, method, 100000+s.IntN(135959)), `{"acc": %v}`, value)
		})
	},
	"settings beside the results": func(s *study) {
		s.seeds(func(method, set string, _ int, value float64) {
			s.write(fmt.Sprintf("runs/%x.yaml", s.Uint32()), "config: {method: %s, set: %s}\nmetrics: {acc: %v}\n", method, set, value)
		})
	},
	"percentiles by columns, with a filter": func(s *study) {
		s.write("times.csv", "method,phase,ms\n")
		var medians, tails []string
		for _, m := range methods {
			for _, phase := range []string{"warm-up", "timed"} {
				values := s.sample(60, s.between(300, 900), 40)
				for _, value := range values {
					s.write("times.csv", "%s,%s,%v\n", m, phase, value)
				}
				if phase == "timed" {
					medians = append(medians, fmt.Sprintf("%.3f", stats.Percentile(values, 50, stats.Linear)/1000))
					tails = append(tails, fmt.Sprintf("%.3f", stats.Percentile(values, 95, stats.Linear)/1000))
				}
			}
		}
		s.header(append([]string{"Seconds"}, methods...)...)
		s.row("Median", "%s", strings.Join(medians, " | "))
		s.row("p95", "%s", strings.Join(tails, " | "))
	},
	"a baseline in each group": func(s *study) {
		s.write("scores.csv", "set,method,score\n")
		s.header("Set", "Method", "Score", "Δ")
		for _, set := range sets {
			scores := s.sample(len(methods), 70, 8)
			for i, m := range methods {
				s.write("scores.csv", "%s,%s,%v\n", set, m, scores[i])
				change := fmt.Sprintf("%+.2f", scores[i]-scores[0])
				s.row(set, "%s | %.2f | %s", m, scores[i], []string{"–", change}[min(i, 1)])
			}
		}
	},
	"a ratio of sums": func(s *study) {
		s.write("errors.csv", "method,errors,words\n")
		s.header("Method", "WER")
		for _, m := range methods {
			errors, words := 0, 0
			for range 50 {
				e, w := s.IntN(9), 10+s.IntN(80)
				errors, words = errors+e, words+w
				s.write("errors.csv", "%s,%d,%d\n", m, e, w)
			}
			s.row(m, "%.3f", 100*float64(errors)/float64(words))
		}
	},
	"names that join two keys": func(s *study) {
		s.write("bench.csv", "name,ns\n")
		s.header("Kernel", "Scalar (µs)", "Vector (µs)", "Speedup")
		for _, m := range methods {
			scalar, vector := s.between(4e5, 9e5), s.between(1e5, 3e5)
			s.write("bench.csv", "BM_%s_Scalar/1024,%v\nBM_%[1]s_Vector/1024,%[3]v\n", m, scalar, vector)
			s.row(m, "%.1f | %.1f | %.2f×", scalar/1000, vector/1000, scalar/vector)
		}
	},
	"units that differ by row": func(s *study) {
		s.write("sizes.csv", "method,bytes,ns\n")
		s.header("Method", "Size", "Time")
		for i, m := range methods {
			size, time := s.between(10, 900), s.between(10, 900)
			s.write("sizes.csv", "%s,%v,%v\n", m, size*math.Pow(1000, float64(1+i%2)), time*math.Pow(1000, float64(i%3)))
			s.row(m, "%.2f %s | %.2f %s", size, []string{"kB", "MB"}[i%2], time, []string{"ns", "µs", "ms"}[i%3])
		}
	},
	"ticks for labels": func(s *study) {
		s.write("ablation.csv", "aug,ema,top1,top5\n")
		s.header("Aug", "EMA", "Top-1", "Top-5")
		for i := range 4 {
			top1, top5, marks := s.between(60, 80), s.between(80, 99), []string{"✗", "✓"}
			s.write("ablation.csv", "%d,%d,%v,%v\n", i/2, i%2, top1, top5)
			s.row(marks[i/2], "%s | %.2f | %.2f", marks[i%2], top1, top5)
		}
	},
	"labels in the last column": func(s *study) {
		s.header("BLEU", "chrF", "System")
		for _, m := range methods {
			bleu, chrf := s.between(20, 40), s.between(40, 70)
			s.write("logs/"+m+".log", "Done.\nBLEU = %.4f\nchrF: %.4f\n", bleu, chrf)
			s.row(fmt.Sprintf("%.2f", bleu), "%.2f | %s", chrf, m)
		}
	},
	"a table that a program printed": func(s *study) {
		s.write("bench.txt", "goos: linux\n")
		s.header("Codec", "µs/op", "B/op")
		for _, m := range methods {
			ns, bytes := 1000+s.IntN(9000), 100+s.IntN(900)
			s.write("bench.txt", "Benchmark_%s-8 \t %d\t %d ns/op\t %d B/op\n", m, 1e9/ns, ns, bytes)
			s.row(m, "%.3f | %d", float64(ns)/1000, bytes)
		}
	},
	"names and values": func(s *study) {
		names := []string{"accuracy", "precision", "recall", "coverage", "fluency", "novelty"}
		s.header("Metric", "Value")
		for _, name := range slices.Backward(names) {
			value := s.between(0.5, 0.99)
			s.write("metrics.yaml", "%s: %v\n", name, value)
			s.row(name, "%.1f%%", 100*value)
		}
	},
	"one row without a label": func(s *study) {
		v := s.sample(5, 0.5, 0.1)
		s.write("scores.json", `{"bleu": %v, "chrf": %v, "ter": %v, "meteor": %v, "comet": %v}`, v[0], v[1], v[2], v[3], v[4])
		s.header("BLEU", "chrF", "TER", "METEOR", "COMET")
		s.row(fmt.Sprintf("%.4f", v[0]), "%.4f | %.4f | %.4f | %.4f", v[1], v[2], v[3], v[4])
	},
}
