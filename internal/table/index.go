package table

import (
	"fmt"
	"math"
	"math/bits"
	"strconv"
	"strings"
)

// Key stands for a value in an index. Values that SQL may hold equal share a key: 7, 7.0 and '07' do.
// A number's key is its bits as a float; other keys lie among the NaNs.
type Key uint64

const (
	nullKey      Key = 0x7ff8 << 48
	absentKey        = nullKey + 1
	firstTextKey     = nullKey + 2
)

func numberKey(number float64) Key {
	if number == 0 {
		return 0 // minus zero too
	}
	return Key(math.Float64bits(number))
}

// AsNumber reads a text as SQL does where it needs a number. It returns NaN for any other text.
func AsNumber[T string | []byte](text T) float64 {
	for i := range len(text) {
		if c := text[i]; (c < '0' || c > '9') && strings.IndexByte("+-.eE \t\n\v\f\r", c) < 0 {
			return math.NaN()
		}
	}
	number, err := strconv.ParseFloat(strings.TrimSpace(string(text)), 64)
	if err != nil && !math.IsInf(number, 0) {
		return math.NaN()
	}
	return number
}

// OnlyWords reports whether the column has nothing that SQL could take for a number. Equal keys then mean equal values.
func (c *Column) OnlyWords() bool {
	return !c.holds[Int] && !c.holds[Float] && c.textNumbers() == nil
}

// textNumbers gives AsNumber of each text of the finished column, or nil if none is a number.
func (c *Column) textNumbers() []float64 {
	for ; c.textsRead < c.texts.entries.length; c.textsRead++ {
		number := AsNumber(c.texts.text(c.textsRead))
		if math.IsNaN(number) {
			continue
		}
		if c.numericTexts == nil {
			c.numericTexts = make([]float64, c.texts.entries.length)
			for code := range c.numericTexts {
				c.numericTexts[code] = math.NaN()
			}
		}
		c.numericTexts[c.textsRead] = number
	}
	return c.numericTexts
}

// Key returns the key under which an index of this column has the rows that may equal the value.
func (c *Column) Key(value Value) Key {
	switch value.Kind {
	case Null:
		return nullKey
	case Int:
		return numberKey(float64(value.Int))
	case Float:
		return numberKey(value.Float)
	}
	if code, _ := c.texts.find(value.Text); code >= 0 {
		return c.keyOf(makeCell(tagText, code))
	}
	if number := AsNumber(value.Text); !math.IsNaN(number) {
		return numberKey(number)
	}
	return absentKey
}

func (c *Column) keyOf(stored cell) Key {
	if stored.tag() == tagText {
		if numbers := c.textNumbers(); numbers != nil && !math.IsNaN(numbers[stored.payload()]) {
			return numberKey(numbers[stored.payload()])
		}
		return firstTextKey + Key(stored.payload())
	}
	kind, integer, float, _ := c.decode(stored)
	return c.Key(Value{Kind: kind, Int: integer, Float: float})
}

// Index finds rows by the keys of some columns. Rows are counted from 0, and -1 is no row.
type Index struct {
	columns []*Column
	heads   []int32 // by hash: the first row of a chain, plus one
	next    []int32 // by row: the next of its chain, plus one
	shift   int
}

// Index returns an index on the columns that yields rows in the given order. It is built on first use.
func (t *Table) Index(columns []int, order []Sort) (*Index, error) {
	name := fmt.Sprint(columns, order)
	if index := t.indexes[name]; index != nil {
		return index, nil
	}
	ordered, err := t.Ordered(order)
	if err != nil {
		return nil, err
	}
	width := bits.Len(uint(t.Rows))
	t.budget.Spend(4<<width + 4*t.Rows)
	if err := t.budget.Err(); err != nil {
		return nil, err
	}
	index := &Index{heads: make([]int32, 1<<width), next: make([]int32, t.Rows), shift: 64 - width}
	for _, position := range columns {
		index.columns = append(index.columns, t.Columns[position])
	}
	keys := make([]Key, len(columns))
	for place := t.Rows - 1; place >= 0; place-- {
		row := place
		if ordered != nil {
			row = int(ordered[place])
		}
		for i, column := range index.columns {
			keys[i] = column.keyOf(column.cell(row))
		}
		head := index.head(keys)
		index.next[row], *head = *head, int32(row+1)
	}
	t.indexes[name] = index
	return index, nil
}

func (x *Index) head(keys []Key) *int32 {
	var hash uint64
	for _, key := range keys {
		hash = (hash ^ uint64(key) ^ uint64(key)>>32) * 0x9e3779b97f4a7c15
		hash = (hash ^ hash>>29) * 0xbf58476d1ce4e5b9
	}
	return &x.heads[hash>>x.shift]
}

// First returns the first row that has the keys.
func (x *Index) First(keys []Key) int { return x.match(int(*x.head(keys))-1, keys) }

// Next returns the row that has the keys after the given one.
func (x *Index) Next(row int, keys []Key) int { return x.match(int(x.next[row])-1, keys) }

func (x *Index) match(row int, keys []Key) int {
chain:
	for ; row >= 0; row = int(x.next[row]) - 1 {
		for i, column := range x.columns {
			if column.keyOf(column.cell(row)) != keys[i] {
				continue chain
			}
		}
		break
	}
	return row
}

// Distinct estimates how many different values the column has in so many rows.
func (c *Column) Distinct(rows int) int {
	if c.distinct == 0 {
		const sampleSize = 1000
		sample, seen := min(rows, sampleSize), map[Key]bool{}
		for i := range sample {
			seen[c.keyOf(c.cell(int(int64(i)*int64(rows)/int64(sample))))] = true
		}
		c.distinct = max(1, len(seen), c.texts.entries.length)
		if !c.holds[Text] && len(seen) > sample*9/10 {
			c.distinct = max(1, rows)
		}
	}
	return c.distinct
}
