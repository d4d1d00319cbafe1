package store

import "math"

// A cell is a value in four bytes: a tag in the two lowest bits, and above them a small integer
// or a position in the column's numbers or among the Texts. The zero cell is NULL.
type cell int32

const (
	tagLarge cell = iota // an integer in numbers, counted from 1
	tagSmall
	tagFloat
	tagText
)

func makeCell(tag cell, payload int) cell { return cell(payload)<<2 | tag }
func (c cell) tag() cell                  { return c & 3 }
func (c cell) payload() int               { return int(c >> 2) }

// Column is the values that the rows of a table have under one name.
type Column struct {
	Name string
	// Kept is false for a column that nobody asked for; it holds no values.
	Kept bool

	cells   paged[cell]
	numbers paged[uint64]
	texts   *Texts
	budget  *Budget

	holds       [Text + 1]bool
	numericText bool // some text reads as a number
	lastText    cell
	distinct    int
	touched     byte // see Warm
}

// Holds reports whether some row has a value of this kind.
func (c *Column) Holds(kind Kind) bool { return c.holds[kind] }

// Set gives a row its value. Rows are set in ascending order; those left out are NULL.
func (c *Column) Set(row int, value Value) {
	if !c.Kept || value.Kind == Null {
		return
	}
	c.budget.Spend(4 * (row + 1 - c.cells.length))
	for c.cells.length < row {
		c.cells.append(0)
	}
	c.cells.append(c.store(value))
}

func (c *Column) store(value Value) cell {
	c.holds[value.Kind] = true
	switch {
	case value.Kind == Text:
		if c.lastText == 0 || c.texts.text(c.lastText.payload()) != string(value.Text) { // neighbours tend to repeat a text
			c.lastText = makeCell(tagText, c.texts.add(value.Text))
			c.numericText = c.numericText || !math.IsNaN(AsNumber(value.Text))
		}
		return c.lastText
	case value.Kind == Float:
		c.budget.Spend(8)
		c.numbers.append(math.Float64bits(value.Float))
		return makeCell(tagFloat, c.numbers.length-1)
	case -1<<29 <= value.Int && value.Int < 1<<29:
		return makeCell(tagSmall, int(value.Int))
	default:
		c.budget.Spend(8)
		c.numbers.append(uint64(value.Int))
		return makeCell(tagLarge, c.numbers.length)
	}
}

func (c *Column) cell(row int) cell {
	if row >= c.cells.length {
		return 0
	}
	return *c.cells.at(row)
}

// Get returns a row's value in the result that its kind names.
func (c *Column) Get(row int) (kind Kind, integer int64, float float64, text string) {
	return c.decode(c.cell(row))
}

func (c *Column) decode(stored cell) (kind Kind, integer int64, float float64, text string) {
	switch {
	case stored == 0:
		return Null, 0, 0, ""
	case stored.tag() == tagText:
		return Text, 0, 0, c.texts.read(stored.payload())
	case stored.tag() == tagSmall:
		return Int, int64(stored.payload()), 0, ""
	case stored.tag() == tagFloat:
		return Float, 0, math.Float64frombits(*c.numbers.at(stored.payload())), ""
	default:
		return Int, int64(*c.numbers.at(stored.payload() - 1)), 0, ""
	}
}

// WarmRows is the most rows that Warm takes at once.
const WarmRows = 128

// Warm brings the values of rows into the processor's cache. Loops this tight wait for many reads of
// memory at once, where SQL would wait for each in turn; on rows in no order that halves a query's time.
func (c *Column) Warm(rows []int32) {
	var cells [WarmRows]cell
	var texts [WarmRows]string
	for i, row := range rows {
		cells[i] = c.cell(int(row))
	}
	var touched byte
	for i, stored := range cells[:len(rows)] {
		switch stored.tag() {
		case tagText:
			texts[i] = c.texts.text(stored.payload())
		case tagFloat:
			touched += byte(*c.numbers.at(stored.payload()))
		}
	}
	c.touched = touched + touch(texts[:len(rows)]) // stored, so that the compiler keeps the reads
}

func touch(texts []string) (sum byte) {
	for _, text := range texts {
		if text != "" {
			sum += text[0] + text[len(text)-1]
		}
	}
	return sum
}

// paged is a list that grows without copying, so that a large column never needs its memory twice.
type paged[T any] struct {
	pages  [][]T
	length int
}

const pageSize = 1 << 14

func (p *paged[T]) at(i int) *T { return &p.pages[uint(i)/pageSize][uint(i)%pageSize] }

func (p *paged[T]) append(item T) {
	if p.length%pageSize == 0 {
		p.pages = append(p.pages, make([]T, 0, min(p.length, pageSize)))
	}
	last := &p.pages[len(p.pages)-1]
	*last = append(*last, item)
	p.length++
}
