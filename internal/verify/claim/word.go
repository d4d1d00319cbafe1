package claim

import (
	"math"
	"slices"
	"strings"

	"pubcheck/internal/data/document"
	"pubcheck/internal/verify/claim/printed"
	"pubcheck/internal/verify/number"
)

// Either side may spell a number as text: the query by printf or from a column with words, and the document as ✓ or four.

// roundable gives the number in a text of the query, if a printed number may be that number rounded.
func (c *check) roundable(n number.Number, ref cellRef, value any) (float64, bool) {
	const noise = 1e-9
	text, _ := value.(string)
	given, isNumber := wholeNumber(text)
	isCoarser := n.Step() >= given.Step()*(1-noise) || n.AtImplied().Step() >= given.Step()*(1-noise)
	return given.Value(), isNumber && isCoarser && !c.holdsCodes(ref.column)
}

// holdsCodes reports whether a column's text has versions or ids, such as 3.10, 3.12.1 and 007.
func (c *check) holdsCodes(column int) bool {
	if isCodes, known := c.codes[column]; known {
		return isCodes
	}
	sql := strings.ToLower(c.claim.SQL)
	isFormatted := strings.Contains(sql, "printf") || strings.Contains(sql, "format")
	c.codes[column] = slices.ContainsFunc(c.result.Rows, func(row []any) bool {
		const longestCount = 15 // digits
		text, _ := row[column].(string)
		n, isNumber := wholeNumber(text)
		if !isNumber {
			return startsWithDigit(text)
		}
		whole, decimals, _ := strings.Cut(n.Digits, ".")
		isPadded := len(whole) > 1 && whole[0] == '0' || strings.HasSuffix(decimals, "0") && n.Unit == ""
		return isPadded && !isFormatted || len(whole) > longestCount
	})
	return c.codes[column]
}

// compareWithText holds a number against NULL, a word, or digits that may not be rounded.
func (c *check) compareWithText(n number.Number, ref cellRef, value any) {
	same, complaint := false, "is text"
	given, isNumber := wholeNumber(labelOf(value))
	switch {
	case value == nil:
		complaint = "is NULL"
	case !isNumber:
	case n.Bound != 0:
		same, complaint = n.Agrees(given.Value(), c.within), "is outside the bound"
	case n.Agrees(given.Value(), c.within):
		isCount := given.Step() == 1 && !c.holdsCodes(ref.column)
		same = n.HasDigitsOf(given) || isCount
		complaint = "is text, which must have the same digits; if it is no code, read it with number(…)"
	default:
		complaint = "differs"
	}
	c.addValue(verdict(same), spanOf(n), ref, complaint).publish(c.doc, n)
}

var infinities = []string{"inf", "infinity", "∞"}

// compareWord checks a place that prints a number as a word or sign: one that labels maps to a number, the
// data's own spelling of it, or infinity. It reports whether the place is such.
func (c *check) compareWord(at document.Span, ref cellRef) bool {
	text := c.doc.Slice(at)
	computed, isNumber := asFloat(c.valueAt(ref))
	if !isNumber || strings.Trim(text, "0123456789.,") == "" {
		return false
	}
	written, meaning := c.result.Written(ref.row, ref.column), c.labels.meanings(text, exact)[0]
	same := written != "" && printed.Fold(written) == printed.Fold(meaning)
	if word := strings.TrimLeft(text, "+-−"); slices.Contains(infinities, strings.ToLower(word)) {
		isNegative := strings.ContainsAny(text, "-−")
		same = math.IsInf(computed, 0) && isNegative == (computed < 0)
	}
	meant, isLabel := wholeNumber(c.labels.folded[printed.Fold(text)])
	same = same || isLabel && meant.Exact().Agrees(computed, c.within)
	isWord := printed.NoValue(text) && (isLabel || written != "" && printed.NoValue(written))
	if !same && !isWord {
		return false
	}
	f := c.addValue(verdict(same), at, ref, "differs")
	f.Published = excerpt(text)
	if isLabel {
		f.Printed, f.Published = excerpt(text), meant.Value()
	}
	return true
}
