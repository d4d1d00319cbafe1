package source

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// Grid is the rows of one file, with typed cells.
type Grid interface {
	Size() (rows, columns int)
	// Text is nil for a cell that holds none.
	Text(row, column int) []byte
	Number(row, column int) (float64, bool)
}

// Total is a row that sums up or averages other rows of its file.
type Total struct {
	Row   int
	Label string
}

// A table with more labelled rows than this is not looked through: there the word is a value like any other.
const mostTotals = 200

// TotalRows finds the rows of totals: those with a label such as Total or Mean whose numbers follow from other
// rows. Those are all the others, the ones since the last total, or the ones that share its other labels.
func TotalRows(grid Grid) (totals []Total) {
	rows, columns := grid.Size()
	labels := map[int]int{} // the column of each labelled row
	var labelled []int
	for row := range rows {
		for column := range columns {
			if IsTotalLabel(grid.Text(row, column)) {
				labels[row], labelled = column, append(labelled, row)
				break
			}
		}
		if len(labelled) > mostTotals {
			return nil
		}
	}
	previous := -1
	for _, row := range labelled {
		c := candidate{Grid: grid, row: row, label: labels[row], labelled: make([]bool, rows)}
		for _, other := range labelled {
			c.labelled[other] = true
		}
		sinceLast := func(other int) bool { return previous < other && other < row }
		if c.sumsUp(func(int) bool { return true }) || c.sumsUp(sinceLast) || c.sumsUp(c.sharesLabels) {
			totals = append(totals, Total{row, string(grid.Text(row, c.label))})
		}
		previous = row
	}
	return totals
}

// IsTotalLabel reports whether a cell has a word that marks a row of totals or averages.
func IsTotalLabel(cell []byte) bool {
	const longestLabel = 24
	if len(cell) == 0 || len(cell) > longestLabel {
		return false
	}
	label := strings.ToLower(string(cell))
	if !strings.ContainsAny(label, "astmΣσ计計均") {
		return false
	}
	words := strings.FieldsFunc(label, func(r rune) bool { return !unicode.IsLetter(r) })
	return len(words) <= 3 && slices.ContainsFunc(words, func(word string) bool {
		switch word {
		case "total", "totals", "subtotal", "sum", "all", "overall", "combined", "aggregate", "mean", "average", "avg",
			"gesamt", "summe", "totale", "totaal", "moyenne", "mittelwert", "σ", "合计", "合計", "总计", "總計", "平均":
			return true
		}
		return false
	})
}

// candidate is a row with such a label.
type candidate struct {
	Grid
	row, label int
	labelled   []bool
}

func (c candidate) sharesLabels(other int) bool {
	_, columns := c.Size()
	for column := range columns {
		if own := c.Text(c.row, column); column != c.label && len(own) > 0 && string(own) != string(c.Text(other, column)) {
			return false
		}
	}
	return true
}

// sumsUp reports whether the row's numbers are the sums or means of some rows. One exact sum shows it. A mean,
// which is rounded, could agree by chance, so most of the columns must then agree.
func (c candidate) sumsUp(among func(row int) bool) bool {
	rows, columns := c.Size()
	var others []int
	for row := range rows {
		if !c.labelled[row] && among(row) {
			others = append(others, row)
		}
	}
	compared, agreeing := 0, 0
	for column := range columns {
		value, ok := c.Number(c.row, column)
		if !ok {
			continue
		}
		s := c.summarise(column, others)
		if s.count < 2 || s.sum == 0 || s.isIndex && value == s.last+1 {
			continue
		}
		isSum := math.Abs(value-s.sum) <= rounding(value, s.count) && value != s.greatest
		if isSum && value == math.Trunc(value) {
			return true
		}
		if s.least == s.greatest && !isSum {
			continue
		}
		compared++
		if isSum || math.Abs(value-s.sum/float64(s.count)) <= rounding(value, 1) {
			agreeing++
		}
	}
	return agreeing > 0 && 2*agreeing >= compared
}

type summary struct {
	count                      int
	sum, least, greatest, last float64
	isIndex                    bool // the values count up by one, as a data frame's index does
}

func (c candidate) summarise(column int, rows []int) summary {
	s := summary{least: math.Inf(1), greatest: math.Inf(-1), isIndex: true}
	for _, row := range rows {
		if value, ok := c.Number(row, column); ok {
			s.isIndex = s.isIndex && (s.count > 0 && value == s.last+1 || s.count == 0 && (value == 0 || value == 1))
			s.count, s.sum, s.last = s.count+1, s.sum+value, value
			s.least, s.greatest = min(s.least, value), max(s.greatest, value)
		}
	}
	return s
}

// rounding is how far a value may lie from what some terms give that were rounded like it.
func rounding(value float64, terms int) float64 {
	const floatError = 1e-9
	_, fraction, _ := strings.Cut(strconv.FormatFloat(value, 'f', -1, 64), ".")
	if fraction == "" {
		return floatError * math.Abs(value)
	}
	return math.Sqrt(float64(terms))*math.Pow10(-len(fraction)) + floatError*math.Abs(value)
}
