package claim

import (
	"cmp"
	"math"
	"strconv"

	"pubcheck/internal/output"
)

// judgeNumbers gives each pair of numbers its verdict. Under a header such as "Accuracy (%)" a query may give
// 0.97 or 97, but the same for its whole column: else a cell that is wrong by a factor of 100 would pass.
func (c *check) judgeNumbers() {
	type scaledColumn struct {
		column int
		scale  float64
	}
	columns := map[scaledColumn][]*comparison{}
	for _, f := range c.figures {
		if f.comparison != nil {
			key := scaledColumn{f.ref.column, cmp.Or(f.number.Implied, f.number.Scale)}
			columns[key] = append(columns[key], f.comparison)
		}
	}
	for key, column := range columns {
		if key.scale != 1 && fitsScale(column, key.scale) {
			for _, each := range column {
				each.number = each.number.AtImplied()
			}
		}
	}
	for i := range c.figures {
		if f := &c.figures[i]; f.comparison != nil {
			f.Status = verdict(f.number.Agrees(f.computed, f.within))
		}
	}
	c.doubtScales()
	for i := range c.figures {
		if f := &c.figures[i]; f.comparison != nil {
			c.describe(f)
		}
	}
}

// fitsScale chooses between the face values of a column and the scale that is implied or printed in it: the
// reading in which more numbers agree or, failing that, are nearer in size.
func fitsScale(column []*comparison, scale float64) bool {
	const negligible = 1e-6
	atFace, atScale, nearer, largest := 0, 0, 0.0, 0.0
	for _, each := range column {
		face, scaled := each.number.Unscaled(), each.number.AtImplied()
		agrees := scaled.Agrees(each.computed, each.within)
		if agrees && each.number.Implied == 0 && !face.Agrees(each.computed, each.within) {
			return true // a cell that prints the scale shows the query's
		}
		if agrees {
			atScale++
		}
		if face.Agrees(each.computed, each.within) {
			atFace++
		}
		gain := ordersApart(face.Value(), each.computed) - ordersApart(scaled.Value(), each.computed)
		if !math.IsNaN(gain) && face.Bound == 0 {
			nearer += gain
		}
		largest = max(largest, math.Abs(each.computed))
	}
	switch {
	case atScale != atFace || atFace == len(column):
		return atScale > atFace
	case math.Abs(nearer) > negligible:
		return nearer > 0
	}
	return (scale < 1) == (largest <= 1) // shares are at most 1
}

// ordersApart is the distance between the sizes of two numbers, in powers of ten.
func ordersApart(a, b float64) float64 { return math.Abs(math.Log10(math.Abs(a / b))) }

func (c *check) describe(f *Figure) {
	n, unit := f.number, c.doc.Text[f.number.DigitsEnd:f.number.End]
	f.publish(c.doc, n)
	f.Computed = forOutput(f.computed)
	const tiny = 1e-3 // of the unit, below which "0.000004 million" reads worse than 4
	if isTiny := n.Scale > 1 && math.Abs(f.computed) < tiny*n.Scale; isTiny {
		f.Shown = n.Unscaled().Show(f.computed)
	} else if !math.IsInf(f.computed, 0) {
		f.Shown = excerpt(n.Show(f.computed) + unit)
	}
	complaint := ""
	if f.Status != output.OK {
		complaint = f.complaint(unit)
	}
	if f.within.Chance > 0 {
		f.Margin = f.within.Chance
		f.Message = "resampled, and compared within its Monte Carlo error of " + c.margin(f.comparison)
		complaint += "; it was " + f.Message
	}
	if f.Status != output.OK {
		f.Message = c.signed(f.Name + " " + complaint)
	}
}

func (m *comparison) complaint(unit string) string {
	sign, digits, ok := m.number.Rewrite(m.computed)
	switch {
	case m.number.Bound != 0:
		return "is outside the bound"
	case m.isRescaled:
		return "differs, perhaps only in its scale or sign"
	case ok:
		return "should read " + excerpt(sign+digits.String()+unit)
	}
	return "differs"
}

// margin prints a value's Monte Carlo error in the unit of its printed number.
func (c *check) margin(of *comparison) string {
	twoDigits, _ := strconv.ParseFloat(strconv.FormatFloat(of.within.Chance/of.number.Scale, 'g', 2, 64), 64)
	return "±" + labelOf(twoDigits) + excerpt(of.number.Unit)
}
