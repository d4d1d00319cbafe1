package claim

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"pubcheck/internal/config"
	"pubcheck/internal/data/document"
	"pubcheck/internal/output"
	"pubcheck/internal/text/suggest"
	"pubcheck/internal/verify/number"
	"pubcheck/internal/verify/query"
)

const holdsColumn = "holds"

// check compares one claim's results with one document.
type check struct {
	claim  *config.Claim
	where  string // the claim's place in the configuration
	doc    *document.Document
	result query.Result
	labels labels
	units  map[string]float64
	within number.Tolerance

	keys     []int // the columns that label the rows, in any way
	rowFound []bool
	found    map[cellRef]bool
	figures  []Figure
	labelled []document.Span // keys, whose digits are no figures
	orphans  []orphan
}

// cellRef names one value of a query's result.
type cellRef struct{ row, column int }

// group is the rows that share a part of the document.
type group struct {
	rows   []int
	scopes []document.Span
	under  string // for messages: ` under "Results"`, or empty
}

// place checks the rows of one group. Its error means that they could not be looked for.
type place func(group) error

// run reports the faults of the claim itself as its error, and all else as figures.
func (c *check) run(outline *outline) (err error) {
	if len(c.result.Rows) == 0 {
		return errors.New("the query returns no rows")
	}
	if c.within, err = number.ParseTolerance(c.claim.Within); err != nil {
		return fmt.Errorf("within: %w", err)
	}
	for i, name := range c.result.Columns {
		if slices.Index(c.result.Columns, name) < i {
			return fmt.Errorf("the query has two columns named %q; rename one with AS", name)
		}
	}
	c.rowFound, c.found = make([]bool, len(c.result.Rows)), map[cellRef]bool{}
	under, err := c.template(c.claim.Under)
	if err != nil {
		return fmt.Errorf("under: %w", err)
	}
	c.addKeys(under.columns())
	checkGroup, err := c.place()
	if err != nil {
		return err
	}
	var repeated []group
	for _, rows := range c.groupRows(under.columns()) {
		g, err := c.locate(outline, under, rows)
		if err == nil {
			err = checkGroup(g)
		}
		if err != nil {
			c.failIn(g, err.Error())
		} else if len(under.columns()) > 0 {
			repeated = append(repeated, g)
		}
	}
	c.findOrphans(outline, repeated, checkGroup)
	return nil
}

func (c *check) place() (place, error) {
	switch {
	case c.claim.Table != nil:
		return c.tablePlace()
	case c.claim.JSON != nil:
		return c.jsonPlace()
	}
	return c.textPlace()
}

// column finds a column by its name, or failing that as a label; -1 if there is none.
func (c *check) column(name string) int {
	if i := slices.Index(c.result.Columns, name); i >= 0 {
		return i
	}
	name = fold(name)
	return slices.IndexFunc(c.result.Columns, func(column string) bool { return fold(column) == name })
}

// printedColumn finds a column that the claim says is printed.
func (c *check) printedColumn(name string) (int, error) {
	switch column := c.column(name); {
	case column < 0:
		return 0, fmt.Errorf("the query has no column %q%s", name, suggest.Hint(name, c.result.Columns))
	case c.isHolds(column):
		return 0, errors.New("the column holds is never printed; give a printed value another name")
	default:
		return column, nil
	}
}

func (c *check) isHolds(column int) bool {
	return strings.EqualFold(c.result.Columns[column], holdsColumn)
}

func (c *check) addKeys(columns []int) {
	for _, column := range columns {
		if !slices.Contains(c.keys, column) {
			c.keys = append(c.keys, column)
		}
	}
}

// valueColumns are those that must be printed as figures.
func (c *check) valueColumns() []int {
	var columns []int
	for column := range c.result.Columns {
		if !c.isHolds(column) && !slices.Contains(c.keys, column) {
			columns = append(columns, column)
		}
	}
	return columns
}

func joinKey(values []string) string { return strings.Join(values, "\x00") }

func (c *check) keyOf(row int, columns []int) string {
	values := make([]string, len(columns))
	for i, column := range columns {
		values[i] = fold(labelOf(c.result.Rows[row][column]))
	}
	return joinKey(values)
}

// groupRows splits the rows by the values of some columns, in order of first appearance.
func (c *check) groupRows(columns []int) [][]int {
	var groups [][]int
	index := map[string]int{}
	for row := range c.result.Rows {
		key := c.keyOf(row, columns)
		if _, ok := index[key]; !ok {
			index[key], groups = len(groups), append(groups, nil)
		}
		groups[index[key]] = append(groups[index[key]], row)
	}
	return groups
}

// indexRows finds rows by their keys, which must tell them apart.
func (c *check) indexRows(rows, columns []int) (map[string]int, error) {
	index := make(map[string]int, len(rows))
	for _, row := range rows {
		key := c.keyOf(row, columns)
		if _, taken := index[key]; taken && len(columns) == 0 {
			return nil, fmt.Errorf("the query returns %d rows, and the claim has no key to tell them apart", len(rows))
		} else if taken {
			return nil, fmt.Errorf("duplicate key: the query returns %s more than once", c.rowName(row))
		}
		index[key] = row
	}
	return index, nil
}

func (c *check) vocabularies(rows, columns []int) []*vocabulary {
	all := make([]*vocabulary, len(columns))
	for i, column := range columns {
		values := make([]any, len(rows))
		for j, row := range rows {
			values[j] = c.result.Rows[row][column]
		}
		all[i] = c.labels.vocabulary(values...)
	}
	return all
}

// rowName is a row's keys, for messages.
func (c *check) rowName(row int) string {
	names := make([]string, len(c.keys))
	for i, column := range c.keys {
		names[i] = labelOf(c.result.Rows[row][column])
	}
	return quoteLabels(names)
}

func quoteLabels(labels []string) string {
	quoted := make([]string, len(labels))
	for i, label := range labels {
		quoted[i] = quote(label)
	}
	return strings.Join(quoted, " / ")
}

// quote shows text in a message. Long text loses whole words only, since a part of a secret would
// no longer be recognised and masked.
func quote(text string) string { return `"` + excerpt(text) + `"` }

func excerpt(text string) string {
	const most = 80
	characters := []rune(strings.Join(strings.Fields(text), " "))
	if len(characters) <= most {
		return string(characters)
	}
	return strings.TrimRightFunc(string(characters[:most]), func(r rune) bool { return r != ' ' && !unicode.Is(unicode.Han, r) }) + "…"
}

// reportUnprinted fails for whatever the query returns that the document does not show.
func (c *check) reportUnprinted(g group, at document.Span, advice func(column int) string) {
	printed := slices.DeleteFunc(slices.Clone(g.rows), func(row int) bool { return !c.rowFound[row] })
	for _, row := range g.rows {
		if !c.rowFound[row] {
			c.add(output.Mismatch, noWidth(at), fmt.Sprintf("the query's row %s is not printed%s", c.rowName(row), g.under))
		}
	}
	for _, column := range c.valueColumns() {
		missing := slices.DeleteFunc(slices.Clone(printed), func(row int) bool {
			return c.found[cellRef{row, column}] || c.result.Rows[row][column] == nil
		})
		if len(missing) > 0 && len(missing) == len(printed) {
			c.add(output.Failed, noWidth(at), fmt.Sprintf("the query's column %q is not printed%s%s", c.result.Columns[column], g.under, advice(column)))
			continue
		}
		for _, row := range missing {
			c.addValue(output.Mismatch, noWidth(at), cellRef{row, column}, "is not printed"+g.under)
		}
	}
}

// noWidth points at the start of a span without marking any of its text.
func noWidth(s document.Span) document.Span { return document.Span{Start: s.Start, End: s.Start} }

func (c *check) failIn(g group, message string) {
	at := nowhere
	if g.under != "" && len(g.scopes) > 0 {
		at = noWidth(g.scopes[0])
	}
	c.add(output.Failed, at, message)
}
