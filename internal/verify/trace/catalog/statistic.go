package catalog

import (
	"math"
	"slices"

	"pubcheck/internal/verify/stats"
)

// Statistic turns the values of a group into one number.
type Statistic struct {
	// SQL has {x} for the column, and {filter} wherever a FILTER clause belongs.
	SQL string
	// Name is for people, and is followed by "of" and the column.
	Name string

	// Rarity is the bits that it costs to suppose it where no label does.
	Rarity float64

	words string // that a header may have for it
	of    func(x []float64) float64
	// sorts says that the values must be in order, and spread that they must differ.
	sorts, spread bool
	// ofAll says that the result is divided by the number of rows, those without a value included.
	ofAll       bool
	leastValues int // for it to differ from the plainer statistics
	needs       columnKind
}

type columnKind int

const (
	anyColumn columnKind = iota
	binaryColumn
	measuredColumn
)

func (s *Statistic) suits(c *Column) bool {
	return s.needs == anyColumn || c.isBinary == (s.needs == binaryColumn)
}

// Picks reports whether the statistic may well be one of the values, as a median or a maximum is.
func (s *Statistic) Picks() bool { return s.sorts }

func sum(x []float64) (total float64) {
	for _, value := range x {
		total += value
	}
	return total
}

func percentile(p float64, text string) *Statistic {
	return &Statistic{
		SQL: "percentile({x}, " + text + "){filter}", Name: text + "th percentile", words: "p" + text, Rarity: 7, leastValues: 5,
		of: sortedPercentile(p, stats.Linear), sorts: true, spread: true, needs: measuredColumn,
	}
}

func sortedPercentile(p float64, method stats.PercentileMethod) func([]float64) float64 {
	return func(x []float64) float64 { return stats.SortedPercentile(x, p, method) }
}

// byRank gives the percentiles that are one of the values, as code written by hand picks them.
func byRank(p float64, text string) []*Statistic {
	nearest, higher := percentile(p, text), percentile(p, text)
	nearest.Rarity, nearest.SQL = nearest.Rarity+1, "percentile({x}, "+text+", 'nearest-rank'){filter}"
	nearest.of = sortedPercentile(p, stats.NearestRank)
	higher.Rarity, higher.SQL = higher.Rarity+1, "percentile({x}, "+text+", 'higher'){filter}"
	higher.of = sortedPercentile(p, stats.Higher)
	return []*Statistic{nearest, higher}
}

const confidence = 0.95

func studentMargin(x []float64) float64 {
	low, high := stats.MomentsOf(x).Interval(confidence)
	return (high - low) / 2
}

// The statistics that every frame of groups has.
var (
	// Stored is the value of a group's only row.
	Stored = &Statistic{SQL: "max({x}){filter}", of: func(x []float64) float64 { return x[0] }}

	rowCount = &Statistic{SQL: "count(*){filter}", Name: "count", words: "count"}
	mean     = &Statistic{SQL: "avg({x}){filter}", Name: "mean", words: "mean", of: stats.Mean}
	// Sum is the total of a group's values.
	Sum    = &Statistic{SQL: "sum({x}){filter}", Name: "sum", words: "total", Rarity: 1, of: sum}
	share  = &Statistic{SQL: "sum({x}){filter} / count(*){filter}", Name: "share among all rows", words: "mean", Rarity: 1, of: sum, ofAll: true, needs: binaryColumn}
	median = &Statistic{
		SQL: "median({x}){filter}", Name: "median", words: "median p50", Rarity: 3, sorts: true, spread: true, needs: measuredColumn,
		of: sortedPercentile(50, stats.Linear),
	}
)

// rareStatistics are computed for a frame only once it is likely to be a table's source.
var rareStatistics = slices.Concat([]*Statistic{
	{SQL: "stddev_samp({x}){filter}", Name: "SD", words: "std", Rarity: 2, of: func(x []float64) float64 { return math.Sqrt(stats.SampleVariance(x)) }},
	{SQL: "stddev_pop({x}){filter}", Name: "population SD", words: "std", Rarity: 2.5, of: func(x []float64) float64 { return math.Sqrt(stats.PopulationVariance(x)) }},
	{SQL: "sem({x}){filter}", Name: "standard error", words: "sem", Rarity: 3, of: stats.StandardError},
	{SQL: "1.96 * sem({x}){filter}", Name: "normal 95% margin", words: "ci", Rarity: 4, of: func(x []float64) float64 { return 1.96 * stats.StandardError(x) }},
	{SQL: "t_high({x}){filter} - avg({x}){filter}", Name: "Student's 95% margin", words: "ci", Rarity: 4, of: studentMargin, needs: measuredColumn},
	{
		SQL: "stddev_pop({x}){filter} / sqrt(count({x}){filter})", Name: "population standard error", words: "sem", Rarity: 4,
		of: func(x []float64) float64 { return math.Sqrt(stats.PopulationVariance(x) / float64(len(x))) },
	},
	{SQL: "count({x}){filter}", Name: "count", words: "count", Rarity: 2, of: func(x []float64) float64 { return float64(len(x)) }},
	{SQL: "min({x}){filter}", Name: "minimum", words: "min", Rarity: 6, of: func(x []float64) float64 { return x[0] }, sorts: true, spread: true, needs: measuredColumn},
	{SQL: "max({x}){filter}", Name: "maximum", words: "max best peak", Rarity: 6, of: func(x []float64) float64 { return x[len(x)-1] }, sorts: true, spread: true, needs: measuredColumn},
	{SQL: "geomean({x}){filter}", Name: "geometric mean", words: "geomean", Rarity: 7, of: stats.GeometricMean, spread: true, needs: measuredColumn},
	percentile(5, "5"), percentile(10, "10"), percentile(25, "25"), percentile(75, "75"), percentile(90, "90"), percentile(95, "95"), percentile(99, "99"),
	{
		SQL: "wilson_low(sum({x}){filter}, count({x}){filter})", Name: "lower Wilson bound", words: "ci low", Rarity: 2, needs: binaryColumn,
		of: func(x []float64) float64 {
			low, _ := stats.Wilson(sum(x), float64(len(x)), confidence)
			return low
		},
	},
	{
		SQL: "wilson_high(sum({x}){filter}, count({x}){filter})", Name: "upper Wilson bound", words: "ci high", Rarity: 2, needs: binaryColumn,
		of: func(x []float64) float64 {
			_, high := stats.Wilson(sum(x), float64(len(x)), confidence)
			return high
		},
	},
	{
		SQL:  "(wilson_high(sum({x}){filter}, count({x}){filter}) - wilson_low(sum({x}){filter}, count({x}){filter})) / 2",
		Name: "Wilson margin", words: "ci", Rarity: 4, needs: binaryColumn,
		of: func(x []float64) float64 {
			low, high := stats.Wilson(sum(x), float64(len(x)), confidence)
			return (high - low) / 2
		},
	},
}, byRank(50, "50"), byRank(90, "90"), byRank(95, "95"), byRank(99, "99"))
