package claim

import (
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
		if f.comparison != nil && f.number.Implied != 0 {
			key := scaledColumn{f.ref.column, f.number.Implied}
			columns[key] = append(columns[key], f.comparison)
		}
	}
	for _, column := range columns {
		if fitsImpliedScale(column) {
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

// fitsImpliedScale chooses the reading in which more numbers agree or, failing that, are nearer in size.
func fitsImpliedScale(column []*comparison) bool {
	lead, nearer := 0, 0.0
	for _, each := range column {
		face, implied := each.number, each.number.AtImplied()
		if implied.Agrees(each.computed, each.within) {
			lead++
		}
		if face.Agrees(each.computed, each.within) {
			lead--
		}
		gain := ordersApart(face.Value(), each.computed) - ordersApart(implied.Value(), each.computed)
		if !math.IsNaN(gain) && face.Bound == 0 {
			nearer += gain
		}
	}
	return lead > 0 || lead == 0 && nearer > 0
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
