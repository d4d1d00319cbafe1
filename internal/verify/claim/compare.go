package claim

import (
	"fmt"
	"math"

	"pubcheck/internal/config"
	"pubcheck/internal/data/document"
	"pubcheck/internal/output"
	"pubcheck/internal/verify/number"
)

// nowhere is the span of a figure that concerns the document as a whole.
var nowhere = document.Span{Start: -1, End: -1}

// Figure is a verdict with its place in the rendered document.
type Figure struct {
	output.Figure
	// Span is empty where something is missing from the document.
	Span document.Span
	// Claim is nil for an uncovered number.
	Claim *config.Claim
	// Name says which value of the claim's query this is.
	Name string

	number *number.Number // if a number was compared
	value  cellRef
	within number.Tolerance
}

func newFigure(doc *document.Document, status output.Status, at document.Span) Figure {
	f := Figure{Figure: output.Figure{Status: status}, Span: at}
	if at != nowhere {
		f.Line, f.Column = doc.Position(at.Start)
		f.Pointer = doc.Pointer(at.Start)
	}
	return f
}

// add records a verdict. The pointer is valid until the next one.
func (c *check) add(status output.Status, at document.Span, message string) *Figure {
	f := newFigure(c.doc, status, at)
	if f.Claim = c.claim; status != output.OK {
		f.Message = fmt.Sprintf("%s (claim at %s)", message, c.where)
	}
	c.figures = append(c.figures, f)
	return &c.figures[len(c.figures)-1]
}

// addValue records a verdict on one value of the query. The complaint follows the value's name.
func (c *check) addValue(status output.Status, at document.Span, ref cellRef, complaint string) *Figure {
	name := c.result.Columns[ref.column]
	if len(c.keys) > 0 {
		name += " of " + c.rowName(ref.row)
	}
	c.found[ref] = true
	f := c.add(status, at, name+" "+complaint)
	f.Name, f.value, f.Computed = name, ref, c.valueAt(ref)
	if value, ok := asFloat(f.Computed); ok && math.IsInf(value, 0) {
		f.Computed = fmt.Sprint(value) // JSON has no infinity
	} else if ok {
		f.Computed = value
	} else if f.Computed != nil {
		f.Computed = excerpt(labelOf(f.Computed))
	}
	return f
}

func (c *check) valueAt(ref cellRef) any { return c.result.Rows[ref.row][ref.column] }

func asFloat(value any) (float64, bool) {
	switch value := value.(type) {
	case int64:
		return float64(value), true
	case float64:
		return value, true
	}
	return 0, false
}

func verdict(agrees bool) output.Status {
	if agrees {
		return output.OK
	}
	return output.Mismatch
}

func spanOf(n number.Number) document.Span { return document.Span{Start: n.Start, End: n.End} }

// publish notes the number that the figure is about.
func (f *Figure) publish(doc *document.Document, n number.Number) {
	f.Printed = excerpt(doc.Slice(spanOf(n)))
	if f.Published = n.Value(); math.IsInf(n.Value(), 0) {
		f.Published = f.Printed
	}
}

// compareNumber checks a printed number against a value: the one at ref, or an element of it.
func (c *check) compareNumber(n number.Number, ref cellRef, value any) {
	if isBase(c.doc, n) {
		c.addValue(output.Failed, spanOf(n), ref, powerComplaint)
		return
	}
	computed, ok := asFloat(value)
	if !ok {
		complaint := "is NULL"
		if value != nil {
			complaint = "is text"
		}
		c.addValue(output.Mismatch, spanOf(n), ref, complaint).publish(c.doc, n)
		return
	}
	complaint := "differs"
	if sign, digits, ok := n.Rewrite(computed); n.Bound != 0 {
		complaint = "is outside the bound"
	} else if ok {
		complaint = "should read " + sign + digits.String() + c.doc.Text[n.DigitsEnd:n.End]
	}
	f := c.addValue(verdict(n.Agrees(computed, c.within)), spanOf(n), ref, complaint)
	f.publish(c.doc, n)
	if !math.IsInf(computed, 0) {
		f.Computed, f.number, f.within = computed, &n, c.within
	}
}

// compareNoValue checks a place that prints no number. That is right for NULL, and is no figure.
func (c *check) compareNoValue(at document.Span, ref cellRef) {
	if c.valueAt(ref) != nil {
		c.addValue(output.Mismatch, at, ref, "is not printed as a number").Published = excerpt(c.doc.Slice(at))
	}
}

// compareCapture checks what one placeholder of a template matched against a row.
func (c *check) compareCapture(t *template, captured capture, row int) {
	switch ref, n := (cellRef{row, captured.column}), captured.number; {
	case captured.isLabel:
		c.found[ref], c.labelled = true, append(c.labelled, captured.Span)
	case n == nil:
		c.compareNoValue(captured.Span, ref)
	case t.kindAt(t.neighbour(captured.part, +1)) != literal && continuation(c.doc, *n) != "":
		c.addValue(output.Failed, captured.Span, ref, continuation(c.doc, *n))
	default:
		c.compareNumber(*n, ref, c.valueAt(ref))
	}
}

// compareHolds checks a row's statement, if the query makes one, and marks the words that it backs.
func (c *check) compareHolds(at document.Span, row int) {
	for column := range c.result.Columns {
		if !c.isHolds(column) {
			continue
		}
		ref := cellRef{row, column}
		value, isNumber := asFloat(c.valueAt(ref))
		complaint := "is false"
		if !isNumber {
			complaint = "is neither true nor false"
		}
		f := c.addValue(verdict(value != 0), at, ref, complaint)
		if f.Published = excerpt(c.doc.Slice(at)); isNumber {
			f.Computed = value != 0
		}
	}
}

// reportUnbacked fails for a printed number whose label the query does not return.
func (c *check) reportUnbacked(at document.Span, printedLabels []string) {
	f := c.add(output.Mismatch, at, fmt.Sprintf("the query returns no row for %s; is data missing? If not, name it under labels or skip", quoteLabels(printedLabels)))
	f.Published = excerpt(c.doc.Slice(at))
	if numbers := c.numbersIn(at); len(numbers) == 1 {
		f.publish(c.doc, numbers[0])
	}
}
