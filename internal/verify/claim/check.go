package claim

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"pubcheck/internal/config"
	"pubcheck/internal/data/document"
	"pubcheck/internal/output"
	"pubcheck/internal/text/suggest"
	"pubcheck/internal/verify/claim/printed"
	"pubcheck/internal/verify/number"
	"pubcheck/internal/verify/query"
)

const holdsColumn = "holds"

// check compares one claim's results with one document.
type check struct {
	claim      *config.Claim
	configName string
	doc        *document.Document
	outline    *outline
	result     query.Result
	skipForms  [loose + 1][]string // the patterns of skip, made on first use
	labels     labels
	units      map[string]float64
	within     number.Tolerance

	words, looseWords *vocabulary // the labels that stand for numbers; made on first use

	rows     []int // those of the result that are about this document
	keys     []int // the columns that label the rows, in any way
	rowFound map[int]bool
	found    map[cellRef]bool
	codes    map[int]bool // what holdsCodes has found, by column
	figures  []Figure
	leftovers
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
func (c *check) run(claim placedClaim) error {
	if err := c.prepare(); err != nil {
		return err
	}
	if err := c.pickRows(claim); err != nil || len(c.rows) == 0 {
		return err
	}
	under, err := c.readUnder()
	if err != nil {
		return fmt.Errorf("under: %w", err)
	}
	c.addKeys(under.columns())
	checkGroup, err := c.place()
	if err != nil {
		return err
	}
	c.checkGroups(under, checkGroup)
	c.judgeNumbers()
	return nil
}

func (c *check) prepare() (err error) {
	if len(c.result.Rows) == 0 {
		return errors.New("the query returns no rows")
	}
	c.within, err = number.ParseTolerance(c.claim.Within)
	if err != nil {
		return fmt.Errorf("within: %w", err)
	}
	for i, name := range c.result.Columns {
		if slices.Index(c.result.Columns, name) < i {
			return fmt.Errorf("the query has two columns named %q; rename one with AS", name)
		}
	}
	c.rowFound, c.found, c.codes = map[int]bool{}, map[cellRef]bool{}, map[int]bool{}
	return nil
}

func (c *check) checkGroups(under underPath, checkGroup place) {
	var checked []group
	var absent error // the first part that the document lacks, where the claim allows that
	for _, rows := range c.groupRows(c.rows, under.columns()) {
		g, err := c.locate(under, rows, nil)
		if c.claim.Partial && errors.As(err, new(noSuchPart)) {
			absent = cmp.Or(absent, err)
			continue
		}
		if err == nil {
			err = checkGroup(g)
		}
		if err != nil {
			c.failIn(g, err.Error())
		} else {
			checked = append(checked, g)
		}
	}
	if len(c.figures) == 0 && absent != nil {
		c.add(output.Failed, nowhere, absent.Error())
	}
	c.findOrphans(under, checked, checkGroup)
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
	return indexBy(printed.Fold, c.result.Columns, name)
}

// indexBy finds the first of some names that has the same form as another.
func indexBy(form func(string) string, names []string, name string) int {
	name = form(name)
	return slices.IndexFunc(names, func(other string) bool { return form(other) == name })
}

// printedColumn finds a column that the claim says is printed.
func (c *check) printedColumn(name string) (int, error) {
	column := c.column(name)
	switch {
	case column < 0:
		return 0, fmt.Errorf("the query has no column %q%s", name, suggest.Hint(name, c.result.Columns))
	case c.isHolds(column):
		return 0, errors.New("the column holds is never printed; give a printed value another name")
	}
	return column, nil
}

func (c *check) isHolds(column int) bool {
	return strings.EqualFold(c.result.Columns[column], holdsColumn)
}

func (c *check) isValue(column int) bool {
	return column >= 0 && !c.isHolds(column) && !slices.Contains(c.keys, column)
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
		if c.isValue(column) {
			columns = append(columns, column)
		}
	}
	// SELECT * also gives the place of each row.
	isPlace := func(column int) bool {
		return c.result.Columns[column] == "_file" || c.result.Columns[column] == "_row"
	}
	if rest := slices.DeleteFunc(slices.Clone(columns), isPlace); len(rest) > 0 {
		return rest
	}
	return columns
}

func (c *check) valueAt(ref cellRef) any { return c.result.Rows[ref.row][ref.column] }

// labelAt spells a value as the data did.
func (c *check) labelAt(ref cellRef) string {
	if written := c.result.Written(ref.row, ref.column); written != "" {
		return written
	}
	return labelOf(c.valueAt(ref))
}

func (c *check) labelsAt(row int, columns []int) []string {
	labels := make([]string, len(columns))
	for i, column := range columns {
		labels[i] = c.labelAt(cellRef{row, column})
	}
	return labels
}

func joinKey(values []string) string { return strings.Join(values, "\x00") }

func (c *check) keyOf(row int, columns []int) string {
	values := c.labelsAt(row, columns)
	for i := range values {
		values[i] = printed.Fold(values[i])
	}
	return joinKey(values)
}

// groupRows splits rows by the values of some columns, in order of first appearance.
func (c *check) groupRows(rows, columns []int) [][]int {
	var groups [][]int
	index := map[string]int{}
	for _, row := range rows {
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
		_, taken := index[key]
		switch {
		case taken && len(columns) == 0:
			return nil, fmt.Errorf("the query returns %d rows, and the claim has no key to tell them apart", len(rows))
		case taken:
			return nil, fmt.Errorf("duplicate key: the query returns %s more than once", c.rowName(row))
		}
		index[key] = row
	}
	return index, nil
}

// lookUp gives the entry of an index for some printed labels, or -1.
func lookUp(index map[string]int, words []*vocabulary, labels []string) int {
	key := make([]string, len(words))
	for i, v := range words {
		value, ok := v.resolve(labels[i], exact)
		if !ok {
			return -1
		}
		key[i] = value
	}
	if entry, ok := index[joinKey(key)]; ok {
		return entry
	}
	return -1
}

// rowName is a row's keys, for messages.
func (c *check) rowName(row int) string { return quoteLabels(c.labelsAt(row, c.keys)) }

// reportUnprinted fails for whatever the query returns that the document does not show. The advice
// functions say what to do about a row and a column.
func (c *check) reportUnprinted(g group, at document.Span, aboutRow, aboutColumn func(int) string) {
	var shown []int
	for _, row := range g.rows {
		if c.rowFound[row] {
			shown = append(shown, row)
		}
	}
	if c.claim.Partial && len(shown) == 0 {
		message := fmt.Sprintf("none of the query's rows, such as %s, is printed%s", c.rowName(g.rows[0]), g.under)
		c.add(output.Mismatch, noWidth(at), message)
	}
	for _, row := range g.rows {
		if !c.rowFound[row] && !c.claim.Partial {
			message := fmt.Sprintf("the query's row %s is not printed%s%s", c.rowName(row), g.under, aboutRow(row))
			c.add(output.Mismatch, noWidth(at), message)
		}
	}
	for _, column := range c.valueColumns() {
		missing := slices.DeleteFunc(slices.Clone(shown), func(row int) bool {
			return c.found[cellRef{row, column}] || c.result.Rows[row][column] == nil
		})
		if len(missing) > 0 && len(missing) == len(shown) {
			name := c.result.Columns[column]
			message := fmt.Sprintf("the query's column %q is not printed%s%s", name, g.under, aboutColumn(column))
			c.add(output.Failed, noWidth(at), message)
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
