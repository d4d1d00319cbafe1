package query

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/ncruces/go-sqlite3"

	"pubcheck/internal/verify/query/store"
)

// virtualTable shows a table to one statement, and offers its planner an index for any equality and any order.
// A column that was not kept is NULL, since no statement names it.
type virtualTable struct {
	rows   *store.Table
	meter  *meter
	reader *store.Reader
	walks  []walk
	// groups makes it show only the first row of each; see grouping. A group's number is its rowid.
	groups [][]int32
}

// walk is one way through a table.
type walk struct {
	columns     []int  // those that must equal an argument
	nullMatches []bool // for each of them: IS, not =
	order       []store.Sort
	metered     bool
}

func (v *virtualTable) declaration() string {
	columns := make([]string, len(v.rows.Columns))
	for i, column := range v.rows.Columns {
		columns[i] = quoteName(column.Name) + " " + affinity(column)
	}
	return fmt.Sprintf("CREATE TABLE x(%s)", strings.Join(columns, ", "))
}

// affinity makes fold = 1 and id = '7' find their rows, whichever way the file spelt them.
func affinity(column *store.Column) string {
	integers, floats, texts := column.Holds(store.Int), column.Holds(store.Float), column.Holds(store.Text)
	switch {
	case texts && !integers && !floats:
		return "TEXT"
	case texts || !integers && !floats:
		return ""
	case !floats:
		return "INTEGER"
	case !integers:
		return "REAL"
	}
	return "NUMERIC"
}

func (v *virtualTable) BestIndex(info *sqlite3.IndexInfo) error {
	if v.groups != nil {
		return nil
	}
	var chosen walk
	found := float64(v.rows.Rows)
	for i, constraint := range info.Constraint {
		equality := constraint.Op == sqlite3.INDEX_CONSTRAINT_EQ || constraint.Op == sqlite3.INDEX_CONSTRAINT_IS
		isNewKey := constraint.Column >= 0 && !slices.Contains(chosen.columns, constraint.Column)
		if !equality || !constraint.Usable || !isNewKey {
			continue
		}
		if info.In(i, -1) || !strings.EqualFold(info.Collation(i), "BINARY") {
			continue
		}
		column := v.rows.Columns[constraint.Column]
		chosen.columns = append(chosen.columns, constraint.Column)
		chosen.nullMatches = append(chosen.nullMatches, constraint.Op == sqlite3.INDEX_CONSTRAINT_IS)
		info.ConstraintUsage[i] = sqlite3.IndexConstraintUsage{ArgvIndex: len(chosen.columns), Omit: column.OnlyWords()}
		found /= float64(column.Distinct())
	}
	chosen.order = v.order(info.OrderBy)
	info.OrderByConsumed = chosen.order != nil
	info.EstimatedRows = int64(max(found, 1))
	info.EstimatedCost = max(found, 1) + 1/float64(1+len(chosen.columns)) // among equals, the plan that uses more keys
	info.IdxNum = len(v.walks)
	v.walks = append(v.walks, chosen)
	return nil
}

// order returns the terms if the table can sort by all of them.
func (v *virtualTable) order(terms []sqlite3.IndexOrderBy) []store.Sort {
	var order []store.Sort
	for _, term := range terms {
		if term.Column < 0 || !v.rows.Columns[term.Column].Sortable() {
			return nil
		}
		order = append(order, store.Sort{Column: term.Column, Descending: term.Desc})
	}
	return order
}

// meterLookup counts a walk's index or order once, whether this statement or another builds it.
func (v *virtualTable) meterLookup(w *walk) error {
	const bytesPerRow = 20
	if w.metered || len(w.columns)+len(w.order) == 0 {
		return nil
	}
	w.metered = true
	return cmp.Or(v.meter.Work(int64(v.rows.Rows)), v.meter.Hold(bytesPerRow*int64(v.rows.Rows)))
}

func (v *virtualTable) Open() (sqlite3.VTabCursor, error) {
	if v.groups != nil {
		return &groupCursor{table: v}, nil
	}
	return &cursor{table: v, asked: make([]bool, len(v.rows.Columns))}, nil
}

type cursor struct {
	table *virtualTable
	row   int // -1 at the end

	// A scan walks all rows.
	ordered []int32 // nil for the table's own order
	place   int
	asked   []bool // by column: SQLite has read it

	// A search walks those that an index has for some keys.
	index  *store.Index // nil in a scan
	choice indexChoice
	values []store.Value
	keys   []store.Key
	more   bool // the index has several rows for the keys
}

type indexChoice struct {
	plan  int
	loose bool
}

func (c *cursor) Filter(planned int, _ string, arguments ...sqlite3.Value) error {
	rows, chosen := c.table.rows, &c.table.walks[planned]
	if err := c.table.meterLookup(chosen); err != nil {
		return err
	}
	if len(arguments) == 0 {
		c.ordered, c.index, c.place = rows.Ordered(chosen.order), nil, -1
		return c.Next()
	}

	c.values, c.keys, c.row = c.values[:0], c.keys[:0], -1
	choice := indexChoice{plan: planned}
	for i, argument := range arguments {
		kind := argument.Type()
		if kind == sqlite3.BLOB || kind == sqlite3.NULL && !chosen.nullMatches[i] {
			return nil
		}
		c.values = append(c.values, valueOfKind(argument, kind))
		choice.loose = choice.loose || rows.Columns[chosen.columns[i]].NeedsLoose(c.values[i])
	}
	if c.index == nil || choice != c.choice {
		c.index, c.choice = rows.Index(chosen.columns, choice.loose, chosen.order), choice
	}
	for i, value := range c.values {
		c.keys = append(c.keys, c.table.reader.Key(rows.Columns[chosen.columns[i]], value, choice.loose))
	}
	c.row, c.more = c.index.First(c.keys)
	return nil
}

func (c *cursor) Next() error {
	c.place++
	switch {
	case c.index != nil && c.more:
		c.row = c.index.Next(c.row)
	case c.index != nil || c.place >= c.table.rows.Rows:
		c.row = -1
	default:
		c.row = c.rowAt(c.place)
		if c.place%store.PrefetchRows == 1 {
			c.prefetch()
		}
	}
	return nil
}

func (c *cursor) rowAt(place int) int {
	if c.ordered != nil {
		return int(c.ordered[place])
	}
	return place
}

// prefetch fetches the next rows of a scan ahead, in the columns that were read so far.
func (c *cursor) prefetch() {
	rows := make([]int32, min(store.PrefetchRows, c.table.rows.Rows-c.place), store.PrefetchRows)
	for i := range rows {
		rows[i] = int32(c.rowAt(c.place + i))
	}
	for position, asked := range c.asked {
		if asked {
			c.table.reader.Prefetch(c.table.rows.Columns[position], rows)
		}
	}
}

func (c *cursor) EOF() bool { return c.row < 0 }

func (c *cursor) RowID() (int64, error) { return int64(c.row) + 1, nil }

func (c *cursor) Column(ctx sqlite3.Context, position int) error {
	c.asked[position] = true
	setResult(ctx, c.table.reader.Get(c.table.rows.Columns[position], c.row), nil)
	return nil
}

type groupCursor struct {
	table *virtualTable
	group int
}

func (c *groupCursor) Filter(int, string, ...sqlite3.Value) error { c.group = 0; return nil }
func (c *groupCursor) Next() error                                { c.group++; return nil }
func (c *groupCursor) EOF() bool                                  { return c.group >= len(c.table.groups) }
func (c *groupCursor) RowID() (int64, error)                      { return int64(c.group) + 1, nil }

func (c *groupCursor) Column(ctx sqlite3.Context, position int) error {
	setResult(ctx, c.table.rows.Columns[position].Get(int(c.table.groups[c.group][0])), nil)
	return nil
}
