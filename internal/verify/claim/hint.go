package claim

import (
	"math"
	"slices"
	"strings"

	"pubcheck/internal/config"
	"pubcheck/internal/output"
	"pubcheck/internal/verify/number"
	"pubcheck/internal/verify/query"
)

// addHints says which near convention, if any, would make each mismatched number agree.
func (c *check) addHints(tables []config.Named[config.Table], run func(sql string) query.Answer) {
	var open []*Figure
	for i := range c.figures {
		if f := &c.figures[i]; f.Status == output.Mismatch && f.comparison != nil && f.number.Bound == 0 {
			open = append(open, f)
		}
	}
	if len(open) == 0 {
		return
	}
	hint := func(find func(*Figure) string) {
		open = slices.DeleteFunc(open, func(f *Figure) bool {
			text := find(f)
			if text != "" {
				f.Message += "; agrees " + text
			}
			return text != ""
		})
	}
	hint(c.boundHint)
	hint(c.scaleHint)
	for _, variant := range query.Variants(c.claim.SQL, tables) {
		if len(open) > 0 {
			hint(c.variantHint(variant.Hint, run(variant.SQL)))
		}
	}
	hint(roundingHint)
}

// variantHint holds numbers against the answer to the claim's query under another convention.
func (c *check) variantHint(hint string, answer query.Answer) func(*Figure) string {
	rows := map[string][]any{}
	if answer.Err == nil && len(answer.Columns) == len(c.result.Columns) {
		other := &check{result: answer.Result}
		for row, values := range answer.Rows {
			rows[other.keyOf(row, c.keys)] = values
		}
	}
	return func(f *Figure) string {
		if row := rows[c.keyOf(f.ref.row, c.keys)]; row != nil {
			if value, ok := asFloat(row[f.ref.column]); ok && f.number.Agrees(value, f.within) {
				return hint
			}
		}
		return ""
	}
}

func (c *check) boundHint(f *Figure) string {
	if bounded, ok := withBound(c.doc.Text, f.number); ok && bounded.Agrees(f.computed, f.within) {
		return "as a bound, if the template leaves the sign out"
	}
	return ""
}

// slips are the usual ones of unit and sign. One digit without a unit agrees with too much to suggest the rarer.
var slips = []struct {
	hint   string
	factor float64
	isRare bool
}{
	{"times 100", 100, false}, {"divided by 100", 1e-2, false}, {"times 1000", 1e3, false}, {"divided by 1000", 1e-3, false},
	{"times a million", 1e6, false}, {"divided by a million", 1e-6, false},
	{"times a billion", 1e9, false}, {"divided by a billion", 1e-9, false}, {"with the opposite sign", -1, false},
	{"times 60", 60, true}, {"divided by 60", 1.0 / 60, true},
	{"times 3600", 3600, true}, {"divided by 3600", 1.0 / 3600, true},
	{"times 1024", 1 << 10, true}, {"divided by 1024", 1.0 / (1 << 10), true},
	{"times 1024²", 1 << 20, true}, {"divided by 1024²", 1.0 / (1 << 20), true},
	{"times 1024³", 1 << 30, true}, {"divided by 1024³", 1.0 / (1 << 30), true},
}

// scaleHint names the slip under which a number agrees. Anything shrinks to a printed 0, so that gets none.
func (c *check) scaleHint(f *Figure) string {
	n := f.number
	if n.Value() == 0 {
		return ""
	}
	isVague := math.Abs(n.Value()) < 10*n.Step() && !number.HasMeasure(c.doc.Text, n)
	for _, slip := range slips {
		if byChance := slip.isRare && isVague; !byChance && n.Agrees(f.computed*slip.factor, f.within) {
			return slip.hint
		}
	}
	if n.Scale != 1 && n.Unscaled().Agrees(f.computed, f.within) {
		return "without its unit"
	}
	return ""
}

// doubtScales keeps --update from turning a right 57% into 5703%. A number is doubted if it agrees at another
// scale, if the rest of its column does, or if it is stale too, but of the size that such a slip gives.
func (c *check) doubtScales() {
	lead := map[int]int{} // by column: the numbers that agree at another scale, less those that agree
	for i, f := range c.figures {
		switch {
		case f.comparison == nil || f.number.Bound != 0:
		case f.Status == output.OK && f.computed != 0:
			lead[f.ref.column]--
		case f.Status == output.Mismatch && c.scaleHint(&c.figures[i]) != "":
			lead[f.ref.column]++
			f.isRescaled = true
		}
	}
	for _, f := range c.figures {
		if f.comparison == nil || f.Status == output.OK {
			continue
		}
		if others := lead[f.ref.column]; others > 0 || others == 0 && looksRescaled(f.number, f.computed) {
			f.isRescaled = true
		}
	}
}

// looksRescaled reports whether a value is within a factor of two of what a number says at another scale.
func looksRescaled(n number.Number, value float64) bool {
	isNear := func(a, b float64) bool { return ordersApart(a, b) < math.Log10(2) }
	printed := n.Value()
	switch {
	case isNear(printed, value):
		return false
	case n.Scale != 1:
		vanishes := n.Scale > 1 && value != 0 && math.Abs(value) < n.Step()/2 // it would read "0 million"
		size := math.Abs(value)
		overflows := n.Unit == "%" && size > max(1, 10*math.Abs(printed)) && size <= 100 // or "1200%"
		return vanishes || overflows || isNear(n.Unscaled().Value(), value)
	case math.Abs(printed) > 1 && value != 0 && math.Abs(value) < min(1, n.Step())/2: // a share, where 5 would become 0
		return true
	case math.Abs(value) <= 1 && isNear(printed, value*100), math.Abs(printed) < 1 && isNear(printed*100, value):
		return true
	}
	// A 1 may only hold the place of a number that is yet to come.
	hasOneDigit := len(strings.Trim(n.Spelling.Mantissa, "0.,")) <= 1
	return !hasOneDigit && (isNear(printed, value*1e3) || isNear(printed*1e3, value))
}

// roundingHint is only for decimals: a count that is off by one was not rounded.
func roundingHint(f *Figure) string {
	const nearlyAll, coarseStep = 0.999, 0.1
	value, printed := f.computed, f.number.Value()
	cut := math.Abs(value) - math.Abs(printed)
	isCutOff := value*printed > 0 && cut > 0 && cut < f.number.Step()*nearlyAll
	isShare := value > 0 && value < 1 && f.number.Step() < coarseStep
	switch {
	case isCutOff && value != math.Trunc(value):
		return "when cut off instead of rounded"
	case isShare && f.number.Agrees(1-value, number.Tolerance{}):
		return "with 1 minus the value"
	}
	return ""
}
