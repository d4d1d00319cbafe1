package source

import (
	"bytes"
	"math"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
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

// Each labelled row is compared with all rows, so in a large table only the first are, up to this many cells.
const (
	mostComparedCells = 20_000_000
	leastCompared     = 3
)

// TotalRows finds the rows of totals: those with a label such as Total or Mean whose numbers follow from other
// rows. Those are all the others, the ones since the last total, or the ones that share its other labels.
// A last row with no label at all is one if it holds the sums.
func TotalRows(grid Grid) (totals []Total) {
	rows, columns := grid.Size()
	labelled := make([]bool, rows)
	var candidates []candidate
	for row := range rows {
		for column := 0; column < columns && !labelled[row]; column++ {
			if kind := labelKindOf(grid.Text(row, column)); kind != noLabel {
				labelled[row], candidates = true, append(candidates, candidate{grid, row, column, kind, labelled})
			}
		}
	}
	if rows > 2 && firstText(grid, rows-1) < 0 && firstText(grid, rows-2) >= 0 {
		labelled[rows-1] = true
		candidates = append(candidates, candidate{grid, rows - 1, firstText(grid, rows-2), noLabel, labelled})
	}
	compared := max(leastCompared, mostComparedCells/max(1, rows*columns))
	previous := -1
	for i, c := range candidates {
		if i >= compared && i < len(candidates)-1 {
			continue
		}
		sinceLast := func(other int) bool { return previous < other && other < c.row }
		if c.sumsUp(func(int) bool { return true }) || c.sumsUp(sinceLast) || c.sumsUp(c.sharesLabels) {
			totals = append(totals, Total{c.row, string(grid.Text(c.row, c.label))})
		}
		previous = c.row
	}
	return totals
}

func firstText(grid Grid, row int) int {
	_, columns := grid.Size()
	for column := range columns {
		if len(grid.Text(row, column)) > 0 {
			return column
		}
	}
	return -1
}

type labelKind int

const (
	noLabel       labelKind = iota
	possibleLabel           // also names methods and settings, as in "mean pooling"
	plainLabel
)

// IsTotalLabel reports whether a cell has a word that marks a row of totals or averages.
func IsTotalLabel(cell []byte) bool { return labelKindOf(cell) != noLabel }

func labelKindOf(cell []byte) (kind labelKind) {
	const longestLabel = 32
	if len(cell) > longestLabel {
		return noLabel
	}
	var room [longestLabel]byte
	for word := range bytes.FieldsFuncSeq(cell, func(r rune) bool { return !unicode.IsLetter(r) }) {
		lower := append(room[:0], word...)
		for i, c := range lower {
			if c < utf8.RuneSelf {
				lower[i] = byte(unicode.ToLower(rune(c)))
			}
		}
		switch string(lower) {
		case "total", "totals", "subtotal", "gesamt", "summe", "totale", "totaal", "Σ", "合计", "合計", "总计", "總計":
			return plainLabel
		case "sum", "all", "overall", "combined", "aggregate", "mean", "average", "avg", "moyenne", "mittelwert", "平均":
			kind = possibleLabel
		}
	}
	return kind
}

// candidate is a row that may be a total.
type candidate struct {
	Grid
	row, label int // label is a column
	kind       labelKind
	labelled   []bool // for each row of the grid
}

func (c candidate) sharesLabels(other int) bool {
	_, columns := c.Size()
	for column := range columns {
		if own := c.Text(c.row, column); column != c.label && len(own) > 0 && !bytes.Equal(own, c.Text(other, column)) {
			return false
		}
	}
	return true
}

// sumsUp reports whether the row's numbers are the sums or means of some rows. Beside the word Total one column
// shows that. Beside other words it could be chance, so most of the columns must agree, and with no label all.
func (c candidate) sumsUp(among func(row int) bool) bool {
	rows, columns := c.Size()
	var others []int
	for row := range rows {
		if !c.labelled[row] && among(row) {
			others = append(others, row)
		}
	}
	var sumColumns, unexplained []int
	compared, means := 0, 0
	for column := range columns {
		value, ok := c.Number(c.row, column)
		s := c.summarise(column, others)
		if !ok || s.count < 2 || s.isIndex && value == s.greatest+1 {
			continue
		}
		unit := min(s.unit, lastPlace(value))
		switch {
		case value != s.greatest && agrees(value, s.sum, unit*math.Sqrt(float64(s.count))):
			sumColumns = append(sumColumns, column)
		case s.least == s.greatest && value == s.least:
			continue // a constant says nothing
		case agrees(value, s.sum/float64(s.count), unit), roundsTo(value, s):
			means++
		default:
			unexplained = append(unexplained, column)
		}
		compared++
	}
	sums := len(sumColumns)
	for _, column := range unexplained {
		if sums > 0 && c.isWeightedMean(column, sumColumns[0], others) {
			means++
		}
	}
	switch agreeing := sums + means; {
	case agreeing == 0:
		return false
	case c.kind == noLabel:
		return sums == compared
	case c.kind == plainLabel && sums > 0:
		return true
	default:
		return 2*agreeing > compared || 2*agreeing == compared && len(others) > 2
	}
}

// isWeightedMean reports whether the row's value is the mean of some rows by the counts in another column.
func (c candidate) isWeightedMean(column, counts int, rows []int) bool {
	var sum, total float64
	for _, row := range rows {
		value, _ := c.Number(row, column)
		count, _ := c.Number(row, counts)
		sum, total = sum+value*count, total+count
	}
	value, _ := c.Number(c.row, column)
	return agrees(value, sum/total, min(lastPlace(value), c.summarise(column, rows).unit))
}

// roundsTo reports whether a value is a mean that was rounded further than its terms, to three digits or more.
func roundsTo(value float64, s summary) bool {
	const leastUnits = 100
	unit := lastPlace(value)
	return math.Abs(value) >= leastUnits*unit && agrees(value, s.sum/float64(s.count), unit/2)
}

// agrees allows for rounding to a unit. Whole numbers are counts, and were not rounded.
func agrees(value, computed, unit float64) bool {
	const floatError = 1e-9
	if unit >= 1 {
		unit = 0
	}
	return math.Abs(value-computed) <= unit+floatError*math.Abs(value)
}

type summary struct {
	count                int
	sum, least, greatest float64
	unit                 float64 // the finest decimal place of the first values
	isIndex              bool    // the values count up from 0 or 1, as a data frame's index does
}

func (c candidate) summarise(column int, rows []int) summary {
	const valuesForUnit = 20
	s := summary{least: math.Inf(1), greatest: math.Inf(-1), unit: 1, isIndex: true}
	for _, row := range rows {
		value, ok := c.Number(row, column)
		if !ok {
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

// lastPlace is the worth of a number's last decimal, or 1.
func lastPlace(value float64) float64 {
	_, fraction, _ := strings.Cut(strconv.FormatFloat(value, 'f', -1, 64), ".")
	return math.Pow10(-len(fraction))
}
