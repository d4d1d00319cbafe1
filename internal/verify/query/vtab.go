package query

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/ncruces/go-sqlite3"

	"pubcheck/internal/verify/query/store"
)

// virtualTable shows a table to SQLite, and offers its planner an index for any equality and any grouping.
type virtualTable struct {
	rows  *store.Table
	plans []plan
	// missed is set when a statement reached, through a *, a column whose values were not kept.
	missed bool
}

// plan is one way to walk a table.
type plan struct {
	columns     []int  // those that must equal an argument
	nullMatches []bool // for each of them: IS, not =
	order       []store.Sort
}

var errColumnNotKept = errors.New("a column was not loaded")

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
	var chosen plan
	found := float64(v.rows.Rows)
	for i, constraint := range info.Constraint {
		equality := constraint.Op == sqlite3.INDEX_CONSTRAINT_EQ || constraint.Op == sqlite3.INDEX_CONSTRAINT_IS
		if !equality || !constraint.Usable || constraint.Column < 0 || slices.Contains(chosen.columns, constraint.Column) ||
			info.In(i, -1) || !strings.EqualFold(info.Collation(i), "BINARY") {
			continue
		}
		column := v.rows.Columns[constraint.Column]
		if !column.Kept {
			continue
		}
		chosen.columns = append(chosen.columns, constraint.Column)
		chosen.nullMatches = append(chosen.nullMatches, constraint.Op == sqlite3.INDEX_CONSTRAINT_IS)
		info.ConstraintUsage[i] = sqlite3.IndexConstraintUsage{ArgvIndex: len(chosen.columns), Omit: column.OnlyWords()}
		found /= float64(column.Distinct(v.rows.Rows))
	}
	chosen.order = v.order(info.OrderBy)
	info.OrderByConsumed = chosen.order != nil
	info.EstimatedRows = int64(max(found, 1))
	info.EstimatedCost = max(found, 1) + 1/float64(1+len(chosen.columns)) // among equals, the plan that uses more keys
	info.IdxNum = len(v.plans)
	v.plans = append(v.plans, chosen)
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

func (v *virtualTable) Open() (sqlite3.VTabCursor, error) {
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

func (c *cursor) Filter(planned int, _ string, arguments ...sqlite3.Value) (err error) {
	rows, chosen := c.table.rows, &c.table.plans[planned]
	if len(arguments) == 0 {
		if c.ordered, err = rows.Ordered(chosen.order); err != nil {
			return err
		}
		c.index, c.place = nil, -1
		return c.Next()
	}

	c.values, c.keys, c.row = c.values[:0], c.keys[:0], -1
	choice := indexChoice{plan: planned}
	for i, argument := range arguments {
		kind := argument.Type()
		if kind == sqlite3.BLOB || kind == sqlite3.NULL && !chosen.nullMatches[i] {
			return nil
		}
		c.values = append(c.values, valueOf(argument, kind))
		choice.loose = choice.loose || rows.Columns[chosen.columns[i]].NeedsLoose(c.values[i])
	}
	if c.index == nil || choice != c.choice {
		if c.index, err = rows.Index(chosen.columns, choice.loose, chosen.order); err != nil {
			return err
		}
		c.choice = choice
	}
	for i, value := range c.values {
		c.keys = append(c.keys, rows.Columns[chosen.columns[i]].Key(value, choice.loose))
	}
	c.row, c.more = c.index.First(c.keys)
	return nil
}

func (c *cursor) Next() error {
	switch c.place++; {
	case c.index != nil && c.more:
		c.row = c.index.Next(c.row)
	case c.index != nil || c.place >= c.table.rows.Rows:
		c.row = -1
	default:
		if c.row = c.rowAt(c.place); c.place%store.WarmRows == 1 {
			c.warm()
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

// warm fetches the next rows of a scan ahead, in the columns that were read so far.
func (c *cursor) warm() {
	rows := make([]int32, min(store.WarmRows, c.table.rows.Rows-c.place), store.WarmRows)
	for i := range rows {
		rows[i] = int32(c.rowAt(c.place + i))
	}
	for position, asked := range c.asked {
		if asked {
			c.table.rows.Columns[position].Warm(rows)
		}
	}
}

func (c *cursor) EOF() bool { return c.row < 0 }

func (c *cursor) RowID() (int64, error) { return int64(c.row) + 1, nil }

func (c *cursor) Column(ctx sqlite3.Context, position int) error {
	column := c.table.rows.Columns[position]
	if !column.Kept {
		c.table.missed = true
		return errColumnNotKept
	}
	c.asked[position] = true
	switch kind, integer, float, text := column.Get(c.row); kind {
	case store.Int:
		ctx.ResultInt64(integer)
	case store.Float:
		ctx.ResultFloat(float)
	case store.Text:
		ctx.ResultText(text)
	}
	return nil
}

// valueOf borrows a value of SQLite's; its text is valid until the next step.
func valueOf(value sqlite3.Value, kind sqlite3.Datatype) store.Value {
	switch kind {
	case sqlite3.NULL:
		return store.Value{}
	case sqlite3.INTEGER:
		return store.Value{Kind: store.Int, Int: value.Int64()}
	case sqlite3.FLOAT:
		return store.Value{Kind: store.Float, Float: value.Float()}
	}
	return store.Value{Kind: store.Text, Text: value.RawText()}
}
