package claim

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"pubcheck/internal/data/document"
	"pubcheck/internal/output"
)

// textPlace checks a claim about sentences.
func (c *check) textPlace() (place, error) {
	if c.claim.Cells.All != "" || len(c.claim.Cells.ByHeader) > 0 {
		return nil, errors.New("cells belongs to table and json claims, not to text")
	}
	var templates []*template
	for _, source := range c.claim.Text {
		t, err := c.template(source)
		if err != nil {
			return nil, fmt.Errorf("text: %w", err)
		}
		if len(t.columns()) == 0 && c.column(holdsColumn) < 0 {
			return nil, fmt.Errorf("text: %s has no {placeholder}, and the query no column named holds, "+
				"so nothing is compared", quote(source))
		}
		c.addKeys(c.wordColumns(t, c.rows))
		templates = append(templates, t)
	}
	c.addNumericKeys(templates)
	return func(g group) error { return c.checkTexts(templates, g) }, nil
}

func (c *check) checkTexts(templates []*template, g group) error {
	complete := true
	figures, labels := len(c.figures), len(c.labelled)
	for _, t := range templates {
		found, err := c.checkText(t, g)
		if err != nil {
			return err
		}
		complete = complete && found
	}
	if !complete {
		return nil
	}
	if len(c.figures) == figures && len(c.labelled) > labels { // labels were all that there was to compare
		text := excerpt(c.doc.Slice(c.labelled[labels]))
		f := c.add(output.OK, c.labelled[labels], "")
		f.Published, f.Computed = text, text
	}
	at := g.scopes[0]
	if g.under == "" {
		at = nowhere
	}
	c.reportUnprinted(g, at, func(int) string { return unused{}.aboutRow(nil) }, func(column int) string {
		return fmt.Sprintf("; put {%s} in the text, or leave it out of the query", c.result.Columns[column])
	})
	return nil
}

// wordColumns are the placeholders of a template that take labels. Text that is a number, as printf gives, is none.
func (c *check) wordColumns(t *template, rows []int) []int {
	return slices.DeleteFunc(t.columns(), func(column int) bool {
		return !slices.ContainsFunc(rows, func(row int) bool {
			text, isText := c.result.Rows[row][column].(string)
			if written := c.result.Written(row, column); written != "" && c.result.Rows[row][column] != nil {
				text, isText = written, true
			}
			_, isNumber := wholeNumber(text)
			return isText && !isNumber
		})
	})
}

// addNumericKeys makes keys of as many placeholders as it takes to tell the rows apart. It takes numbers
// that are text, or that labels gives a name to.
func (c *check) addNumericKeys(templates []*template) {
	for _, t := range templates {
		for _, column := range t.columns() {
			groups := len(c.groupRows(c.rows, c.keys))
			if groups == len(c.rows) {
				return
			}
			if c.mayBeKey(column) && len(c.groupRows(c.rows, append(slices.Clip(c.keys), column))) > groups {
				c.addKeys([]int{column})
			}
		}
	}
}

func (c *check) mayBeKey(column int) bool {
	for spelling, value := range c.vocabularies(c.rows, []int{column})[0].values {
		if spelling != value {
			return true
		}
	}
	return slices.ContainsFunc(c.rows, func(row int) bool {
		_, isText := c.result.Rows[row][column].(string)
		return isText || c.result.Written(row, column) != ""
	})
}

// matcher prepares a template for the labels and NULLs of some rows.
func (c *check) matcher(t *template, rows, keys []int) *matcher {
	if c.words == nil {
		// The labels of all claims include keys such as Large: 70, which prose uses as plain words.
		c.words, c.looseWords = mergeLabels(c.claim.Labels).numberWords(), c.labels.numberWords()
	}
	m := &matcher{
		template: t, units: c.units, keys: map[int]*vocabulary{}, nullable: map[int]bool{},
		words: c.words, looseWords: c.looseWords, typeset: c.doc.Format == document.LaTeX,
	}
	for i, v := range c.vocabularies(rows, keys) {
		m.keys[keys[i]] = v
	}
	for _, column := range t.columns() {
		m.nullable[column] = slices.ContainsFunc(rows, func(row int) bool {
			amount, _ := asFloat(c.result.Rows[row][column])
			return c.result.Rows[row][column] == nil || math.IsInf(amount, 0)
		})
	}
	return m
}

// checkText checks every occurrence of one template, and reports whether there was any.
func (c *check) checkText(t *template, g group) (bool, error) {
	keys := slices.DeleteFunc(t.columns(), func(column int) bool { return !slices.Contains(c.keys, column) })
	index, err := c.rowsByLabels(t, g.rows, keys)
	if err != nil {
		return false, err
	}
	m := c.matcher(t, g.rows, keys)
	occurrences := m.findAll(c.doc.Text, g.scopes)
	if len(occurrences) == 0 {
		c.reportNotFound(m, g, keys)
		return false, nil
	}
	for _, o := range occurrences {
		c.checkOccurrence(t, o, index)
	}
	if len(keys) > 0 {
		return true, c.findStrays(m, g, occurrences)
	}
	return true, nil
}

func (c *check) checkOccurrence(t *template, o occurrence, index map[string][]int) {
	var values, labels []string
	for _, captured := range o.captures {
		if captured.isLabel {
			values, labels = append(values, captured.label), append(labels, c.doc.Slice(captured.Span))
		}
	}
	rows := index[joinKey(values)]
	if len(rows) == 0 && !c.skips(labels...) {
		c.figures = append(c.figures, c.unbacked(o.Span, labels))
	}
	if len(rows) > 0 && c.mayBeAboutOther(o, rows[0]) {
		return
	}
	for i, row := range rows {
		c.rowFound[row] = true
		c.compareHolds(o.Span, row)
		for _, captured := range o.captures {
			if i > 0 {
				c.found[cellRef{row, captured.column}] = true
			} else {
				c.compareCapture(t, captured, row)
			}
		}
	}
}

// rowsByLabels finds rows by the labels in a template. Rows may share labels only where another
// template tells them apart and they agree on all that this one prints, such as a total.
func (c *check) rowsByLabels(t *template, rows, keys []int) (map[string][]int, error) {
	if _, err := c.indexRows(rows, c.keys); err != nil && len(c.keys) == 0 {
		return nil, fmt.Errorf("%w; return one row, "+
			"or put a text column in the template (CAST(… AS TEXT) a numeric one)", err)
	} else if err != nil {
		return nil, err
	}
	index := map[string][]int{}
	for _, row := range rows {
		key := c.keyOf(row, keys)
		index[key] = append(index[key], row)
		if first := index[key][0]; c.keyOf(row, t.columns()) != c.keyOf(first, t.columns()) {
			return nil, fmt.Errorf("duplicate key: the text %s does not tell %s from %s",
				quote(t.source), c.rowName(first), c.rowName(row))
		}
	}
	return index, nil
}

func (c *check) reportNotFound(m *matcher, g group, keys []int) {
	message := fmt.Sprintf("the text %s is not found%s", quote(m.source), g.under)
	if len(keys) > 0 {
		message += " with a label that the query returns, such as " + quote(c.labelAt(cellRef{g.rows[0], keys[0]}))
	}
	switch {
	case m.gaveUp():
		message += " " + errTooManySteps.Error()
	case hasMarkup(m.source, c.doc.Format):
		message += "; write it as it is rendered, without markup"
	case !utf8.ValidString(c.doc.Text):
		message += "; the document is not UTF-8, so save it as that"
	default:
		message += c.nearMiss(m, g)
	}
	c.failIn(g, message)
}

// nearMiss shows the text that has the start of a template or, failing that, all but its first word.
func (c *check) nearMiss(m *matcher, g group) string {
	const telling, firstWord = 3, 2 // in parts, of which a space is one
	which, at := "start", m.nearest
	if m.deepest < telling {
		if m.kindAt(0) != literal || len(m.parts) < firstWord+telling {
			return ""
		}
		m.template = &template{parts: m.parts[firstWord:]}
		found := m.findAll(c.doc.Text, g.scopes)
		if len(found) == 0 {
			return ""
		}
		which, at = "end", strings.LastIndexAny(strings.TrimRight(c.doc.Text[:found[0].Start], " \r"), " \r\n")+1
	}
	line, _, _ := strings.Cut(c.doc.Text[at:], "\n")
	return fmt.Sprintf("; its %s is at line %s, which reads %s", which, lineOf(c.doc, at), quote(line))
}

func hasMarkup(template string, format document.Format) bool {
	if format == document.LaTeX {
		return strings.Contains(template, `\`) || strings.Count(template, "$") > 1
	}
	return strings.Contains(template, "**") || strings.Contains(template, "`") || strings.Contains(template, "](")
}
