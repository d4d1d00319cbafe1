package store

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

type labelKind int

const (
	noLabel        labelKind = iota
	statisticLabel           // marks a row of totals only next to another, as std does below mean
	possibleLabel            // also names methods and settings, as in "mean pooling"
	plainLabel
)

// isTotalLabel reports whether a cell has a word that marks a row of totals or averages.
func isTotalLabel(cell []byte) bool { return labelKindOf(borrowed(cell)) >= possibleLabel }

func labelKindOf(cell string) (kind labelKind) {
	const longestLabel, mostSpaces = 48, 2
	if len(cell) > longestLabel || strings.Count(cell, "_") > 1 || strings.Contains(cell, "://") { // an identifier or a URL
		return noLabel
	}
	for word := range strings.FieldsFuncSeq(cell, func(r rune) bool { return !unicode.IsLetter(r) }) {
		isInner := !strings.HasPrefix(cell, word) && !strings.HasSuffix(cell, word)
		if isInner && strings.Count(cell, " ") > mostSpaces { // of a phrase
			continue
		}
		word = strings.ToLower(word)
		switch word {
		case "total", "totals", "subtotal", "gesamt", "insgesamt", "summe", "totale", "totaal", "razem", "toplam",
			"итого", "всего", "合计", "合計", "总计", "總計", "합계":
			return plainLabel
		case "sum", "all", "overall", "combined", "aggregate", "mean", "average", "avg", "σ",
			"moyenne", "mittelwert", "durchschnitt", "promedio", "média", "среднее", "平均", "平均值":
			kind = possibleLabel
		case "std", "stdev", "stddev", "sd", "se", "sem", "variance", "median", "min", "max", "count":
			if strings.EqualFold(word, cell) {
				return statisticLabel
			}
		}
	}
	return kind
}

// grid is the rows of one file. Its rows are counted as in the table.
type grid struct {
	FileRows
	columns []*Column
	labels  map[int]label // by row
}

type label struct {
	kind   labelKind
	column *Column
}

// text is empty for a number.
func (c *Column) text(row int) string { return c.Number(row).Text }

// amount is NaN for a word, but reads 12% and $5.
func (c *Column) amount(row int) float64 {
	value := c.Number(row)
	if value.Kind == Text {
		return bareAmount(value.Text)
	}
	return value.Number()
}

// totals finds the rows with a label such as Total or Mean whose numbers follow from other rows. Those are all the
// others, the ones since the last total, or the ones that share its other labels. A last row without a label is a
// total if it holds the sums.
func (g grid) totals() (totals []Total) {
	// Each candidate is compared with all rows, so in a large table only the first and the last are.
	const mostComparedCells, leastCompared = 20_000_000, 3
	candidates := g.findLabels()
	compared := max(leastCompared, mostComparedCells/max(1, (g.End-g.First)*len(g.columns)))
	total := func(row int) Total {
		column := g.labels[row].column
		return Total{row, column.Name, column.Get(row).Text}
	}
	var addingUp []int
	lead := map[string]int{} // by label: the rows that add up, less those that do not
	for i, row := range candidates {
		if i >= compared && i < len(candidates)-1 {
			continue
		}
		all := func(int) bool { return true }
		sinceLast := func(other int) bool { return other < row && (i == 0 || other > candidates[i-1]) }
		if g.sumsUp(row, all) || g.sumsUp(row, sinceLast) || g.sumsUp(row, g.sharesLabels(row)) {
			lead[total(row).Label]++
			addingUp = append(addingUp, row)
		} else {
			lead[total(row).Label]--
		}
	}
	for _, first := range addingUp {
		if byChance := lead[total(first).Label] < 0; byChance {
			continue
		}
		for row := first; row == first || g.labels[row].kind == statisticLabel; row++ {
			totals = append(totals, total(row))
		}
	}
	return totals
}

// findLabels fills in labels, and returns the rows that may be totals.
func (g grid) findLabels() (candidates []int) {
	for row := g.First; row < g.End; row++ {
		var best label
		for _, column := range g.columns {
			if kind := labelKindOf(column.text(row)); kind > best.kind {
				best = label{kind, column}
			}
		}
		if best.kind >= possibleLabel {
			g.labels[row], candidates = best, append(candidates, row)
		} else if best.kind == statisticLabel && g.labels[row-1].kind != noLabel {
			g.labels[row] = best
		}
	}
	if column := g.lostLabel(g.End - 1); column != nil {
		g.labels[g.End-1], candidates = label{noLabel, column}, append(candidates, g.End-1)
	}
	return candidates
}

// lostLabel gives the column that labels the row above, if this row has no label at all.
func (g grid) lostLabel(row int) *Column {
	firstText := func(row int) int {
		return slices.IndexFunc(g.columns, func(c *Column) bool { return c.text(row) != "" })
	}
	if row-g.First < 2 || len(g.columns) < 2 || firstText(row) >= 0 {
		return nil
	}
	if column := g.columns[max(firstText(row-1), 0)]; column.Number(row).Kind == Null && column.Get(row-1).Kind != Null {
		return column
	}
	return nil
}

// sharesLabels gives the test of whether another row has all the other labels of this one.
func (g grid) sharesLabels(row int) func(other int) bool {
	var columns []*Column
	for _, c := range g.columns {
		if c != g.labels[row].column && c.text(row) != "" && math.IsNaN(c.amount(row)) {
			columns = append(columns, c)
		}
	}
	return func(other int) bool {
		return !slices.ContainsFunc(columns, func(c *Column) bool { return c.text(row) != c.text(other) })
	}
}

// sumsUp reports whether a row's numbers are the sums or means of some rows. Beside the word Total one column
// that sums the whole file shows that. Else it could be chance, so most of the columns must agree, and with no label all.
func (g grid) sumsUp(row int, among func(row int) bool) bool {
	var others []int
	for other := g.First; other < g.End; other++ {
		if _, labelled := g.labels[other]; !labelled && among(other) {
			others = append(others, other)
		}
	}
	kind, ofAll := g.labels[row].kind, len(others)+len(g.labels) == g.End-g.First
	var sums, unexplained []*Column
	means, trivialSums := 0, 0
	for _, column := range g.columns {
		value := column.amount(row)
		if math.IsNaN(value) {
			continue
		}
		s := summarise(column, others)
		countsOn := s.isIndex && value == s.greatest+1
		switch {
		case s.count == 0:
		case s.isSum(value) && (countsOn || value == s.greatest): // as 1, 2, 3 and 5, 0, 5 are
			trivialSums++
		case countsOn:
		case s.isSum(value):
			sums = append(sums, column)
		case s.least == s.greatest && value == s.least: // a constant says nothing
		case s.isMean(value):
			means++
		default:
			unexplained = append(unexplained, column)
		}
	}
	compared := len(sums) + means + len(unexplained)
	for _, column := range unexplained {
		if len(sums) > 0 && isWeightedMean(column, sums[0], row, others) {
			means++
		}
	}
	switch agreeing := len(sums) + means; {
	case compared == 0:
		return kind == plainLabel && trivialSums > 0 && ofAll
	case kind == noLabel:
		return len(sums) == compared
	case kind == plainLabel && len(sums) > 0:
		return ofAll || 2*agreeing >= compared
	default:
		return 2*agreeing > compared || 2*agreeing == compared && len(others) > 2
	}
}

// isWeightedMean reports whether a row's value is the mean of some others by the counts in another column.
func isWeightedMean(column, counts *Column, row int, others []int) bool {
	var sum, total float64
	for _, other := range others {
		if term := column.amount(other) * counts.amount(other); !math.IsNaN(term) {
			sum, total = sum+term, total+counts.amount(other)
		}
	}
	value := column.amount(row)
	return agrees(value, sum/total, min(lastPlace(value), summarise(column, others).unit))
}

// agrees allows for rounding to a unit. Whole numbers are counts, and were not rounded.
func agrees(value, computed, unit float64) bool {
	const floatError = 1e-9
	if unit >= 1 {
		unit = 0
	}
	return math.Abs(value-computed) <= unit+floatError*math.Abs(value)
}

// summary describes the numbers of some rows in one column.
type summary struct {
	count                float64
	sum, least, greatest float64
	unit                 float64 // the finest decimal place of the first values
	isIndex              bool    // the values count up from 0 or 1, as a data frame's index does
}

func summarise(column *Column, rows []int) summary {
	const valuesForUnit = 20
	s := summary{least: math.Inf(1), greatest: math.Inf(-1), unit: 1, isIndex: true}
	for _, row := range rows {
		value := column.amount(row)
		if math.IsNaN(value) {
			continue
		}
		startsIndex := s.count == 0 && (value == 0 || value == 1)
		s.isIndex = s.isIndex && (startsIndex || value == s.greatest+1)
		if s.count < valuesForUnit {
			s.unit = min(s.unit, lastPlace(value))
		}
		s.count, s.sum = s.count+1, s.sum+value
		s.least, s.greatest = min(s.least, value), max(s.greatest, value)
	}
	return s
}

func (s summary) isSum(value float64) bool {
	isRoundedShares := value == 100 && math.Abs(value-s.sum) < s.count*s.unit/2
	return isRoundedShares || agrees(value, s.sum, min(s.unit, lastPlace(value))*math.Sqrt(s.count))
}

// isMean also takes a mean that was rounded further than its terms, if that leaves too many digits for chance.
func (s summary) isMean(value float64) bool {
	const manyUnits, wideSpread = 100, 30
	unit, mean := lastPlace(value), s.sum/s.count
	isTelling := math.Abs(value) >= manyUnits*unit || s.greatest-s.least >= wideSpread*unit
	return s.count > 1 && (agrees(value, mean, min(s.unit, unit)) || isTelling && agrees(value, mean, unit/2))
}

// lastPlace is the worth of a number's last decimal, or 1.
func lastPlace(value float64) float64 {
	_, fraction, _ := strings.Cut(strconv.FormatFloat(value, 'f', -1, 64), ".")
	return math.Pow10(-len(fraction))
}
