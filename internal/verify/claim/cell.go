package claim

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"pubcheck/internal/data/document"
	"pubcheck/internal/data/record"
	"pubcheck/internal/output"
	"pubcheck/internal/text/suggest"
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
	labelAt document.Span // where a holds statement is shown
	value   *document.Value
}

// fields finds the field that a header names.
type fields struct {
	*check
	templates map[string]*template // by folded header
	headers   map[string]string    // as the claim spells them
}

func (c *check) fields() (*fields, error) {
	f := &fields{check: c, templates: map[string]*template{}, headers: map[string]string{}}
	for _, header := range slices.Sorted(maps.Keys(c.claim.Cells.ByHeader)) {
		t, err := c.template(c.claim.Cells.ByHeader[header])
		if err != nil {
			return nil, fmt.Errorf("cells: %w", err)
		}
		f.templates[fold(header)], f.headers[fold(header)] = t, header
	}
	return f, nil
}

// named tries each way to read a header, in order.
func (f *fields) named(names ...string) (field, bool) {
	for _, name := range names {
		meanings := f.labels.meanings(name)
		for _, meaning := range slices.Backward(meanings) {
			if t := f.templates[fold(meaning)]; t != nil {
				return field{template: t}, true
			}
		}
		for _, meaning := range meanings {
			if column := f.column(meaning); column >= 0 && !f.isHolds(column) && !slices.Contains(f.keys, column) {
				return field{column: column}, true
			}
		}
	}
	return field{}, false
}

// checkSlots compares the cells of one table or JSON place, and then demands the rest of the query.
// The headers are those that are printed, for suggestions.
func (f *fields) checkSlots(slots []slot, g group, at document.Span, headers []string) {
	used := map[*template]bool{}
	for _, s := range slots {
		used[s.field.template] = true
		if s.row < 0 {
			if !f.printsNoValue(s.Span) && !f.skips(append(slices.Clip(s.labels), strings.Join(s.labels, " "))...) {
				f.reportUnbacked(s.Span, s.labels)
			}
			continue
		}
		if !f.rowFound[s.row] {
			f.rowFound[s.row] = true
			f.compareHolds(s.labelAt, s.row)
		}
		if s.field.template != nil {
			f.compareTemplate(s)
		} else {
			f.compareCell(s, cellRef{s.row, s.field.column})
		}
	}
	for i := range headers {
		headers[i] = excerpt(headers[i])
	}
	for _, header := range slices.Sorted(maps.Keys(f.templates)) {
		if name := f.headers[header]; !used[f.templates[header]] && len(g.rows) == len(f.result.Rows) {
			f.add(output.Failed, noWidth(at), fmt.Sprintf("cells: nothing is labelled %s%s", quote(name), suggest.Hint(name, headers)))
		}
	}
	f.reportUnprinted(g, at, func(column int) string {
		if len(headers) == 0 {
			return "; put it in a template under cells, or leave it out of the query"
		}
		return fmt.Sprintf("; the nearest label is %s: name the column so with AS, or use labels or cells", quote(suggest.Nearest(f.result.Columns[column], headers)))
	})
}

func (c *check) printsNoValue(cell document.Span) bool {
	text := c.doc.Slice(cell)
	return !strings.ContainsFunc(text, isDigit) || strings.EqualFold(text[:min(len(text), 3)], "n/a")
}

func (c *check) compareTemplate(s slot) {
	t, row := s.field.template, c.result.Rows[s.row]
	keys := slices.DeleteFunc(t.columns(), func(column int) bool {
		_, isText := row[column].(string)
		return !isText
	})
	if o, ok := c.matcher(t, []int{s.row}, keys).matchWhole(c.doc.Text, s.Span); ok {
		for _, captured := range o.captures {
			c.compareCapture(t, captured, s.row)
		}
		return
	}
	for _, column := range t.columns() {
		c.found[cellRef{s.row, column}] = true
	}
	if !c.printsNoValue(s.Span) {
		message := "the cell does not match the template " + quote(t.source)
		for _, column := range keys {
			message += fmt.Sprintf(", where %s is %s", c.result.Columns[column], quote(labelOf(row[column])))
		}
		c.add(output.Failed, s.Span, message).Published = excerpt(c.doc.Slice(s.Span))
		return
	}
	for _, column := range t.columns() {
		if !slices.Contains(c.keys, column) && row[column] != nil {
			c.compareNoValue(s.Span, cellRef{s.row, column})
			return
		}
	}
}

func (c *check) compareCell(s slot, ref cellRef) {
	value, printed := c.valueAt(ref), c.doc.Slice(s.Span)
	if text, isText := value.(string); isText {
		if list, isList := numberList(text); isList {
			c.compareList(s, ref, list)
			return
		}
		_, same := c.labels.vocabulary(text).resolve(printed)
		c.addValue(verdict(same), s.Span, ref, "differs").Published = excerpt(printed)
		return
	}
	if s.value != nil && s.value.Kind == record.Bool {
		computed, ok := asFloat(value)
		same := ok && (printed == "true" && computed == 1 || printed == "false" && computed == 0)
		c.addValue(verdict(same), s.Span, ref, "differs").Published = printed == "true"
		return
	}
	switch numbers := c.numbersOf(s); {
	case c.printsNoValue(s.Span):
		c.compareNoValue(s.Span, ref)
	case len(numbers) == 1:
		c.compareNumber(numbers[0], ref, value)
	default:
		c.addValue(output.Failed, s.Span, ref, fmt.Sprintf(
			"has a cell with %d numbers; give it a template under cells, and write decimals with a point", len(numbers))).Published = excerpt(printed)
	}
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
	numbers := c.numbersOf(s)
	if c.printsNoValue(s.Span) {
		numbers = nil
	}
	if c.found[ref] = true; len(numbers) != len(list) {
		complaint := fmt.Sprintf("has %s, and the cell %d", output.Count(len(list), "number"), len(numbers))
		c.addValue(output.Mismatch, s.Span, ref, complaint).Published = excerpt(c.doc.Slice(s.Span))
		return
	}
	for i := range numbers {
		if i+1 < len(numbers) {
			number.Share(&numbers[i], &numbers[i+1], c.doc.Text[numbers[i].End:numbers[i+1].SignAt])
		}
		c.compareNumber(numbers[i], ref, list[i])
	}
}

func (c *check) numbersOf(s slot) []number.Number {
	if s.value == nil || s.value.Kind != record.Array {
		return c.numbersIn(s.Span)
	}
	var numbers []number.Number
	for _, element := range s.value.Members { // one by one, since [100,200] has no thousands
		numbers = append(numbers, c.numbersIn(element.Span)...)
	}
	return numbers
}

// numbersIn leaves out digits that end a word, as in "0.85 F1", unless there are no others.
func (c *check) numbersIn(cell document.Span) []number.Number {
	all := number.Between(c.doc.Text, cell.Start, cell.End, c.units)
	free := slices.DeleteFunc(slices.Clone(all), func(n number.Number) bool {
		before, _ := utf8.DecodeLastRuneInString(c.doc.Text[:n.DigitsAt])
		return number.IsLatin(before) && before != 'x'
	})
	if len(free) == 0 {
		return all
	}
	return free
}

// trim drops the white space round a cell.
func trim(doc *document.Document, s document.Span) document.Span {
	text := strings.TrimRightFunc(doc.Slice(s), unicode.IsSpace)
	return document.Span{Start: s.Start + len(text) - len(strings.TrimLeftFunc(text, unicode.IsSpace)), End: s.Start + len(text)}
}
