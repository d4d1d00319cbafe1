package claim

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"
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
			return nil, fmt.Errorf("text: %s has no {placeholder}, and the query no column named holds, so nothing is compared", quote(source))
		}
		c.addKeys(c.textColumns(t))
		templates = append(templates, t)
	}
	return func(g group) error {
		complete := true
		for _, t := range templates {
			found, err := c.checkText(t, g)
			if err != nil {
				return err
			}
			complete = complete && found
		}
		if at := g.scopes[0]; complete {
			if g.under == "" {
				at = nowhere
			}
			c.reportUnprinted(g, at, func(column int) string {
				return fmt.Sprintf("; put {%s} in the text, or leave it out of the query", c.result.Columns[column])
			})
		}
		return nil
	}, nil
}

// textColumns are the placeholders of a template that take labels, not numbers.
func (c *check) textColumns(t *template) []int {
	return slices.DeleteFunc(t.columns(), func(column int) bool {
		return !slices.ContainsFunc(c.result.Rows, func(row []any) bool {
			_, isText := row[column].(string)
			return isText
		})
	})
}

// matcher prepares a template for the labels and NULLs of some rows.
func (c *check) matcher(t *template, rows, keys []int) *matcher {
	m := &matcher{template: t, units: c.units, keys: map[int]*vocabulary{}, nullable: map[int]bool{}}
	for i, v := range c.vocabularies(rows, keys) {
		m.keys[keys[i]] = v
	}
	for _, column := range t.columns() {
		m.nullable[column] = slices.ContainsFunc(rows, func(row int) bool { return c.result.Rows[row][column] == nil })
	}
	return m
}

// checkText checks every occurrence of one template, and reports whether there was any.
func (c *check) checkText(t *template, g group) (bool, error) {
	keys := c.textColumns(t)
	index, err := c.rowsByLabels(t, g.rows, keys)
	if err != nil {
		return false, err
	}
	m := c.matcher(t, g.rows, keys)
	occurrences := m.findAll(c.doc.Text, g.scopes)
	for _, o := range occurrences {
		var values, printed []string
		for _, captured := range o.captures {
			if captured.isLabel {
				values, printed = append(values, captured.label), append(printed, c.doc.Slice(captured.Span))
			}
		}
		rows := index[joinKey(values)]
		if len(rows) == 0 && !c.skips(printed...) {
			c.reportUnbacked(o.Span, printed)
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
	if len(occurrences) == 0 {
		c.reportNotFound(m, g, keys)
	}
	return len(occurrences) > 0, nil
}

// rowsByLabels finds rows by the labels in a template. Rows may share labels only where another
// template tells them apart and they agree on all that this one prints, such as a total.
func (c *check) rowsByLabels(t *template, rows, keys []int) (map[string][]int, error) {
	if _, err := c.indexRows(rows, c.keys); err != nil && len(c.keys) == 0 {
		return nil, fmt.Errorf("%w; put a text column in the template, or CAST(… AS TEXT) a numeric one", err)
	} else if err != nil {
		return nil, err
	}
	index := map[string][]int{}
	for _, row := range rows {
		key := c.keyOf(row, keys)
		if index[key] = append(index[key], row); c.keyOf(row, t.columns()) != c.keyOf(index[key][0], t.columns()) {
			return nil, fmt.Errorf("duplicate key: the text %s does not tell %s from %s", quote(t.source), c.rowName(index[key][0]), c.rowName(row))
		}
	}
	return index, nil
}

func (c *check) reportNotFound(m *matcher, g group, keys []int) {
	message := fmt.Sprintf("the text %s is not found%s", quote(m.source), g.under)
	if len(keys) > 0 {
		message += fmt.Sprintf(" with a label that the query returns, such as %s", quote(labelOf(c.result.Rows[g.rows[0]][keys[0]])))
	}
	switch {
	case m.gaveUp():
		message += fmt.Sprintf(" within the limit of %d steps for each byte; put more words between its placeholders", stepsPerByte)
	case strings.Contains(m.source, "**") || strings.ContainsAny(m.source, "`") || strings.Contains(m.source, "]("):
		message += "; write it as it is rendered, without markup"
	case !utf8.ValidString(c.doc.Text):
		message += "; the document is not UTF-8, so save it as that"
	case m.deepest > 2:
		line, _ := c.doc.Position(m.nearest)
		message += fmt.Sprintf("; its start is at line %d", line)
	}
	c.failIn(g, message)
}
