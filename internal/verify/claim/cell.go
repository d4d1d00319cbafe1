package claim

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"pubcheck/internal/data/document"
	"pubcheck/internal/data/record"
	"pubcheck/internal/output"
	"pubcheck/internal/text/suggest"
	"pubcheck/internal/verify/claim/printed"
	"pubcheck/internal/verify/number"
)

// field says what the cells under one header print: a column of the query, or a template.
type field struct {
	column   int
	template *template
}

// slot is a cell of a table, or a field of a JSON object, that the claim is about.
type slot struct {
	document.Span
	field   field
	row     int           // of the query, or -1 if it has none with these labels
	labels  []string      // as printed
	group   string        // the title of its row's group
	labelAt document.Span // where a holds statement is shown
	implied float64       // the scale that its header names, or 0
	value   *document.Value
}

// fields finds the field that a header names.
type fields struct {
	*check
	headers   []string // the keys of the claim's cells
	templates []*template
}

func (c *check) fields() (*fields, error) {
	f := &fields{check: c, headers: slices.Sorted(maps.Keys(c.claim.Cells.ByHeader))}
	for _, header := range f.headers {
		t, err := c.template(c.claim.Cells.ByHeader[header])
		if err != nil {
			return nil, fmt.Errorf("cells: %w", err)
		}
		f.templates = append(f.templates, t)
	}
	return f, nil
}

func (c *check) columnNamed(name string, how fit) int {
	if how == exact {
		return c.column(name)
	}
	return indexBy(printed.Plain, c.result.Columns, name)
}

// named tries each way to read a header, in order.
func (f *fields) named(how fit, names ...string) (field, bool) {
	for _, name := range names {
		meanings := f.labels.meanings(name, how)
		for _, meaning := range slices.Backward(meanings) {
			if i := indexBy(how.form, f.headers, meaning); i >= 0 {
				return field{template: f.templates[i]}, true
			}
		}
		for _, meaning := range meanings {
			if column := f.columnNamed(meaning, how); f.isValue(column) && (how == exact || !f.isInTemplate(column)) {
				return field{column: column}, true
			}
		}
	}
	return field{}, false
}

func (f *fields) isInTemplate(column int) bool {
	return slices.ContainsFunc(f.templates, func(t *template) bool { return slices.Contains(t.columns(), column) })
}

// checkSlots compares the cells of one table or JSON place, and then demands the rest of the query.
func (f *fields) checkSlots(slots []slot, g group, at document.Span, free unused) {
	used := map[*template]bool{}
	for _, s := range slots {
		used[s.field.template] = true
		f.checkSlot(s)
	}
	for i, header := range f.headers {
		if isOnlyGroup := len(g.rows) == len(f.result.Rows); !used[f.templates[i]] && isOnlyGroup {
			f.add(output.Failed, noWidth(at), fmt.Sprintf("cells: nothing is labelled %s%s",
				quote(header), cmp.Or(suggest.Hint(header, free.plain), "; the labels are "+quoteSome(free.plain))))
		}
	}
	advised := 0
	aboutRow := func(row int) string {
		advised++
		if advised > maxSuggestions {
			return ""
		}
		return free.aboutRow(f.labelsAt(row, f.keys))
	}
	f.reportUnprinted(g, at, aboutRow, func(column int) string { return free.aboutColumn(f.result.Columns[column]) })
}

func (c *check) checkSlot(s slot) {
	if s.row < 0 {
		if !printed.NoValue(c.doc.Slice(s.Span)) && !c.skipsLine(s.labels, s.group) {
			c.figures = append(c.figures, c.unbacked(s.Span, s.labels))
		}
		return
	}
	if !c.rowFound[s.row] {
		c.rowFound[s.row] = true
		c.compareHolds(s.labelAt, s.row)
	}
	if s.field.template != nil {
		c.compareTemplate(s)
	} else {
		c.compareCell(s, cellRef{s.row, s.field.column})
	}
}

func (c *check) compareTemplate(s slot) {
	t, rows := s.field.template, []int{s.row}
	keys := slices.DeleteFunc(t.columns(), func(column int) bool {
		_, isText := c.result.Rows[s.row][column].(string)
		return !isText
	})
	// Text that is a number may be printed like the text, as a code is. If not, it is compared as a number.
	for _, labelColumns := range [][]int{keys, c.wordColumns(t, rows)} {
		if o, ok := c.matcher(t, rows, labelColumns).matchWhole(c.doc.Text, s.Span); ok {
			for _, captured := range o.captures {
				if captured.number != nil && !captured.isSpeltOut {
					captured.number.Imply(s.implied)
				}
				c.compareCapture(t, captured, s.row)
			}
			return
		}
	}
	c.reportUnmatched(s, keys)
}

func (c *check) reportUnmatched(s slot, keys []int) {
	t, text := s.field.template, c.doc.Slice(s.Span)
	for _, column := range t.columns() {
		c.found[cellRef{s.row, column}] = true
	}
	if !printed.NoValue(text) {
		message := "the cell does not match the template " + quote(t.source)
		for _, column := range keys {
			message += fmt.Sprintf(", where %s is %s", c.result.Columns[column], quote(c.labelAt(cellRef{s.row, column})))
		}
		c.add(output.Failed, s.Span, message).Published = excerpt(text)
		return
	}
	for _, column := range t.columns() {
		if ref := (cellRef{s.row, column}); !slices.Contains(c.keys, column) && c.valueAt(ref) != nil {
			c.compareNoValue(s.Span, ref)
			return
		}
	}
}

func (c *check) compareCell(s slot, ref cellRef) {
	value, text := c.valueAt(ref), c.doc.Slice(s.Span)
	if label, isText := value.(string); isText {
		c.compareText(s, ref, label)
		return
	}
	if s.value != nil && s.value.Kind == record.Bool {
		computed, ok := asFloat(value)
		same := ok && (text == "true" && computed == 1 || text == "false" && computed == 0)
		c.addValue(verdict(same), s.Span, ref, "differs").Published = text == "true"
		return
	}
	if c.compareWord(s.Span, ref) {
		return
	}
	switch numbers := c.numbersOf(s); {
	case printed.NoValue(text):
		c.compareNoValue(s.Span, ref)
	case len(numbers) == 1:
		c.compareWhole(numbers[0], ref, value)
	default:
		c.addValue(output.Failed, s.Span, ref, c.aboutSeveralNumbers(text, len(numbers))).Published = excerpt(text)
	}
}

func (c *check) aboutSeveralNumbers(text string, count int) string {
	complaint := fmt.Sprintf("has a cell with %d numbers; give it a template under cells", count)
	if before, after, ok := strings.Cut(text, ","); ok && number.EndsInDigit(before) && startsWithDigit(after) {
		complaint += ", and write decimals with a point"
	}
	return complaint
}

// compareText checks a cell for which the query gives text: a list of numbers, a label, or one number.
func (c *check) compareText(s slot, ref cellRef, label string) {
	if list, isList := numberList(label); isList {
		c.compareList(s, ref, list)
		return
	}
	text := c.doc.Slice(s.Span)
	_, same := c.vocabularyOf(ref).resolve(text, loose)
	if _, isNumber := wholeNumber(label); isNumber && !same {
		if numbers := c.numbersOf(s); len(numbers) == 1 {
			c.compareWhole(numbers[0], ref, label)
			return
		}
	}
	c.addValue(verdict(same), s.Span, ref, "differs").Published = excerpt(text)
}

// numberList reads a JSON array of numbers, such as json_group_array gives, without its NULLs.
func numberList(text string) ([]float64, bool) {
	var list []float64
	var scanner record.Scanner
	scanner.Reset([]byte(text))
	for scanner.Enter(record.Array); scanner.NextElement(); {
		switch kind, element := scanner.Peek(), scanner.Value(); kind {
		case record.Number:
			list = append(list, record.Float(element))
		case record.Null:
		default:
			return nil, false
		}
	}
	return list, scanner.End()
}

func (c *check) compareList(s slot, ref cellRef, list []float64) {
	c.found[ref] = true
	numbers := c.numbersOf(s)
	if printed.NoValue(c.doc.Slice(s.Span)) {
		numbers = nil
	}
	if len(numbers) != len(list) {
		complaint := fmt.Sprintf("has %s, and the cell %d", output.Count(len(list), "number"), len(numbers))
		c.addValue(output.Mismatch, s.Span, ref, complaint).Published = excerpt(c.doc.Slice(s.Span))
		return
	}
	for i, n := range numbers {
		c.compareWithUnit(n, ref, list[i])
	}
}

func (c *check) numbersOf(s slot) []number.Number {
	var numbers []number.Number
	if s.value != nil && s.value.Kind == record.Array {
		for _, element := range s.value.Members { // one by one, since [100,200] has no thousands
			numbers = append(numbers, printed.Numbers(c.doc, element.Span, c.units)...)
		}
		return numbers
	}
	numbers = printed.Numbers(c.doc, s.Span, c.units)
	if _, isText := c.valueAt(cellRef{s.row, s.field.column}).(string); len(numbers) > 1 && !isText {
		if n, ok := number.Spaced(c.doc.Text, numbers[0].Start, numbers[len(numbers)-1].End, c.units); ok {
			numbers = []number.Number{n}
		}
	}
	for i := range numbers {
		numbers[i].Imply(s.implied)
	}
	return numbers
}
