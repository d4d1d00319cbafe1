package claim

import (
	"fmt"
	"math"
	"strings"

	"pubcheck/internal/config"
	"pubcheck/internal/data/document"
	"pubcheck/internal/output"
	"pubcheck/internal/verify/claim/printed"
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

	*comparison // nil unless two numbers were compared
}

// comparison is a printed number beside the query's value for it.
type comparison struct {
	number   number.Number
	computed float64
	ref      cellRef
	within   number.Tolerance
	// isRescaled is set where the query, and not the document, seems to be at fault.
	isRescaled bool
}

func newFigure(doc *document.Document, status output.Status, at document.Span) Figure {
	f := Figure{Figure: output.Figure{Status: status, Path: doc.Path}, Span: at}
	if at != nowhere {
		f.placeAt(doc, at.Start)
		f.Pointer = doc.Pointer(at.Start)
	}
	return f
}

func (f *Figure) placeAt(doc *document.Document, at int) {
	place := doc.Place(at)
	f.Path, f.Line, f.Column, f.UsedAt = place.Path, place.Line, place.Column, nil
	if use, ok := doc.UsedAt(at); ok {
		f.UsedAt = &output.Place{Path: use.Path, Line: use.Line, Column: use.Column}
	}
}

// where is the claim's place in the configuration.
func (c *check) where() string { return fmt.Sprintf("%s:%d", c.configName, c.claim.Line) }

// signed adds the claim's place to a message, unless the claim is in no file.
func (c *check) signed(message string) string {
	if c.claim.Line == 0 {
		return message
	}
	return fmt.Sprintf("%s (claim at %s)", message, c.where())
}

func (c *check) newFigure(status output.Status, at document.Span, message string) Figure {
	f := newFigure(c.doc, status, at)
	f.Claim = c.claim
	if status != output.OK {
		f.Message = c.signed(message)
	}
	return f
}

// add records a verdict. The pointer is valid until the next one.
func (c *check) add(status output.Status, at document.Span, message string) *Figure {
	c.figures = append(c.figures, c.newFigure(status, at, message))
	return &c.figures[len(c.figures)-1]
}

// addAtClaim records a verdict that has no place in the document.
func (c *check) addAtClaim(status output.Status, message string) {
	f := output.Figure{Status: status, Path: c.configName, Line: c.claim.Line, Message: message}
	if c.configName == "" {
		f.Path = c.doc.Path
	}
	c.figures = append(c.figures, Figure{Figure: f, Span: nowhere, Claim: c.claim})
}

// addValue records a verdict on one value of the query. The complaint follows the value's name.
func (c *check) addValue(status output.Status, at document.Span, ref cellRef, complaint string) *Figure {
	name := c.result.Columns[ref.column]
	if len(c.keys) > 0 {
		name += " of " + c.rowName(ref.row)
	}
	c.found[ref] = true
	f := c.add(status, at, name+" "+complaint)
	f.Name, f.Computed = name, forOutput(c.valueAt(ref))
	return f
}

func forOutput(value any) any {
	amount, isNumber := asFloat(value)
	switch {
	case isNumber && math.IsInf(amount, 0):
		return fmt.Sprint(amount) // JSON has no infinity
	case isNumber:
		return amount
	case value == nil:
		return nil
	}
	return excerpt(labelOf(value))
}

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
	f.Printed, f.Published = excerpt(doc.Slice(spanOf(n))), n.Value()
	if math.IsInf(n.Value(), 0) {
		f.Published = f.Printed
	}
	if doc.Format == document.LaTeX { // the sign may be typed where the digits come from a macro
		f.placeAt(doc, n.DigitsAt)
	}
}

// compareWhole is compareNumber for a number after which the claim says nothing of the text.
func (c *check) compareWhole(n number.Number, ref cellRef, value any) {
	if complaint := c.aboutRest(n); complaint != "" {
		c.addValue(output.Failed, spanOf(n), ref, complaint).publish(c.doc, n)
		return
	}
	c.compareWithUnit(n, ref, value)
}

// compareWithUnit is compareNumber for a number that a unit may follow which units should have.
func (c *check) compareWithUnit(n number.Number, ref cellRef, value any) {
	unit, isUndeclared := number.UndeclaredUnit(c.doc.Text, n, c.units)
	if !isUndeclared {
		c.compareNumber(number.WithUnitAfter(c.doc.Text, n, c.units), ref, value)
		return
	}
	status := output.Failed
	if unit.Scale != 0 {
		converted := n
		converted.Scale *= unit.Scale
		if computed, ok := asFloat(value); ok && !converted.Agrees(computed, c.within) && !n.Agrees(computed, c.within) {
			status = output.Mismatch
		}
	}
	c.addValue(status, spanOf(n), ref, "is printed in "+unit.Lacks()).publish(c.doc, n)
}

// compareNumber pairs a printed number with a value: the one at ref, or an element of it. Two numbers
// get their verdict from judgeNumbers, once the scale of their column is known.
func (c *check) compareNumber(n number.Number, ref cellRef, value any) {
	computed, isNumber := asFloat(value)
	if !isNumber {
		computed, isNumber = c.roundable(n, ref, value)
	}
	if !isNumber {
		c.compareWithText(n, ref, value)
		return
	}
	if c.mayBeTenWithFootnote(n) && computed == 10 {
		n = n.WithoutPower()
	}
	within := c.within
	within.Chance = c.result.Margin(ref.row, ref.column)
	f := c.addValue(output.OK, spanOf(n), ref, "")
	f.comparison = &comparison{number: n, computed: computed, ref: ref, within: within}
}

// compareNoValue checks a place that prints no number. That is right for NULL, and is no figure.
func (c *check) compareNoValue(at document.Span, ref cellRef) {
	if c.valueAt(ref) != nil {
		c.addValue(output.Mismatch, at, ref, "is not printed as a number").Published = excerpt(c.doc.Slice(at))
	}
}

// compareCapture checks what one placeholder of a template matched against a row.
func (c *check) compareCapture(t *template, captured capture, row int) {
	ref, n := cellRef{row, captured.column}, captured.number
	next := t.neighbour(captured.part, +1)
	switch {
	case captured.isLabel:
		c.found[ref], c.labelled = true, append(c.labelled, captured.Span)
	case n == nil:
		if !c.compareWord(captured.Span, ref) {
			c.compareNoValue(captured.Span, ref)
		}
	case captured.part == 0 && endsLongerNumber(c.doc.Text, *n):
		c.addValue(output.Failed, spanOf(*n), ref, "is the end of a power or a duration; put its start in the template").publish(c.doc, *n)
	case next == len(t.parts):
		c.compareWhole(number.WithScaleAhead(c.doc.Text, *n, c.units), ref, c.valueAt(ref))
	case t.kindAt(next) != literal, captured.End > n.End: // the template does not spell out what follows
		c.compareWhole(*n, ref, c.valueAt(ref))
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
		f.Published = excerpt(c.doc.Slice(at))
		if isNumber {
			f.Computed = value != 0
		}
	}
}

// unbacked is the verdict on a printed number whose label the query does not return.
func (c *check) unbacked(at document.Span, labels []string) Figure {
	advice := "name it under labels or skip"
	if strings.Join(labels, "") == "" {
		advice = `return '' as its key, or add skip: ""`
	}
	message := fmt.Sprintf("the query returns no row for %s; is data missing? If not, %s", quoteLabels(labels), advice)
	f := c.newFigure(output.Mismatch, at, message)
	f.Published = excerpt(c.doc.Slice(at))
	if numbers := printed.Numbers(c.doc, at, c.units); len(numbers) == 1 {
		f.publish(c.doc, numbers[0])
	}
	return f
}
