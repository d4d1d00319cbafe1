package sheet

import (
	"math"
	"regexp"
	"strings"
	"sync"

	"pubcheck/internal/verify/number"
)

// Figure is a number in a cell.
type Figure struct {
	number.Number
	// Row and Column are indexes in the sheet, and Slot in the cell.
	Row, Column, Slot int
	// Bits says how unlikely it is that an unrelated number agrees with it: one chance in 2^Bits.
	Bits float64
	// Size is that of its unit in the unit that the table prints most often: 1000 for s among ms.
	Size float64
	// IsClaimed says that the configuration has a claim about it.
	IsClaimed bool

	value, slack float64
	otherSize    float64 // with the other meaning of kB, if that differs
}

func newFigure(n number.Number, row, column, slot int) *Figure {
	const noise = 1e-9
	f := &Figure{Number: n, Row: row, Column: column, Slot: slot, Bits: BitsOf(n), Size: 1, value: n.Value()}
	f.slack = n.Step()/2 + noise*math.Abs(f.value)
	return f
}

// BitsOf weighs a number by its digits. Zeros at the end count for little, since round numbers are common.
func BitsOf(n number.Number) float64 {
	const most, perZero, commonest = 20, 1.2, 2
	value := math.Abs(n.Value())
	switch {
	case n.Bound != 0:
		return 0
	case value == 0 || value == 1 || value == 100:
		return commonest
	}
	digits, bits := math.Round(value/n.Step()), 0.0
	for digits >= 10 && digits < 1e15 && math.Mod(digits, 10) == 0 {
		digits, bits = digits/10, bits+perZero
	}
	return min(bits+math.Log2(digits+1), most)
}

// Fits reports whether the figure agrees with a value in the table's usual unit.
func (f *Figure) Fits(value float64) bool {
	if f.Bound != 0 {
		return f.Agrees(value/f.Size, number.Tolerance{})
	}
	return math.Abs(value/f.Size-f.value) <= f.slack
}

// Range gives the values that fit the figure once they are multiplied by a scale, widened so many times.
func (f *Figure) Range(scale, widened float64) (low, high float64) {
	a, b := (f.value-widened*f.slack)*f.Size/scale, (f.value+widened*f.slack)*f.Size/scale
	return min(a, b), max(a, b)
}

// Amount is the figure's value in the table's usual unit.
func (f *Figure) Amount() float64 { return f.value * f.Size }

// The kinds of unit.
const (
	seconds = iota
	bytes
)

type unit struct {
	kind int
	size float64
}

// Timings and sizes are printed in whichever unit suits each.
var units = map[string]unit{
	"ns": {seconds, 1e-9}, "us": {seconds, 1e-6}, "µs": {seconds, 1e-6}, "μs": {seconds, 1e-6},
	"ms": {seconds, 1e-3}, "s": {seconds, 1}, "sec": {seconds, 1}, "min": {seconds, 60}, "h": {seconds, 3600},
	"kb": {bytes, 1 << 10}, "mb": {bytes, 1 << 20}, "gb": {bytes, 1 << 30},
	"kib": {bytes, 1 << 10}, "mib": {bytes, 1 << 20}, "gib": {bytes, 1 << 30},
}

// weighUnits gives each figure the size of its unit. A figure without one shares that of the next in its cell.
func weighUnits(s *Sheet) {
	of := map[*Figure]unit{}
	uses := map[unit]int{}
	var usual [2]unit
	for _, f := range s.Figures {
		for _, text := range s.Cells[f.Row][f.Column].Texts[f.Slot+1:] {
			text = strings.TrimSpace(text)
			if u, ok := units[strings.ToLower(text[:number.UnitLength(text)])]; ok && f.Unit == "" {
				of[f] = u
				uses[u]++
				if uses[u] > uses[usual[u.kind]] {
					usual[u.kind] = u
				}
			}
			if text != "±" {
				break
			}
		}
	}
	for f, u := range of {
		f.Size = u.size / usual[u.kind].size
		if u.kind == bytes && f.Size != 1 {
			f.otherSize = math.Pow(1000, math.Log2(f.Size)/10)
		}
	}
}

// SwitchByteUnits changes between 1,024 and 1,000 kB in a MB, and reports whether that matters to the table.
func (s *Sheet) SwitchByteUnits() (matters bool) {
	for _, f := range s.Figures {
		if f.otherSize != 0 {
			f.Size, f.otherSize, matters = f.otherSize, f.Size, true
		}
	}
	return matters
}

var dateOrVersion = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:\d{4}-\d\d-\d\d|\d+\.\d+\.\d+|\d\d?/\d\d?/\d{4}|[0-9a-f]*\d[a-f]+\d+[a-f][0-9a-f]*$)`)
})

func isDateOrVersion(text string) bool { return dateOrVersion().MatchString(text) }
