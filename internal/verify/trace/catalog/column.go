package catalog

import (
	"cmp"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"pubcheck/internal/verify/number"
	"pubcheck/internal/verify/trace/label"
)

// Column is a number that rows have: a field, or a simple function of fields.
type Column struct {
	// SQL computes it for a row.
	SQL string
	// Name is for people.
	Name string
	// Fields are those that it reads.
	Fields []string

	sparse[float64]
	head, tail string // its name in two parts, either of which may go with a table's rows or columns
	isTest     bool   // it is a condition, which only makes sense as a share or a count
	isRate     bool
	isBinary   bool
}

// keywords are the words of SQLite that cannot be a name without quotes, or that look odd as one.
const keywords = " add all alter and as autoincrement between by case cast check collate commit constraint create cross" +
	" current_date current_time current_timestamp default deferrable delete distinct drop else end escape except exists" +
	" false filter foreign from full glob group having if in index indexed inner insert intersect into is isnull join left" +
	" like limit match natural not nothing notnull null offset on or order outer over primary raise references regexp" +
	" returning right select set table then to transaction true union unique update using values when where window with "

var plainName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[A-Za-z_]\w*$`) })

// QuoteName writes a name for SQL, in quotes if it needs them.
func QuoteName(name string) string {
	if plainName().MatchString(name) && !strings.Contains(keywords, " "+strings.ToLower(name)+" ") {
		return name
	}
	return `"` + strings.ReplaceAll(name, `"`, `""`) + `"`
}

// QuoteText writes a text for SQL.
func QuoteText(text string) string { return "'" + strings.ReplaceAll(text, "'", "''") + "'" }

// SQL writes the value for a query.
func (v Value) SQL() string {
	switch {
	case v.IsEmpty:
		return "NULL"
	case v.IsNumber:
		return v.Text
	}
	return QuoteText(v.Text)
}

func (c *Catalog) findColumns(r *Relation) {
	for _, f := range r.list {
		if len(f.numbers.rows) > 0 && 2*len(f.numbers.rows) >= len(f.texts.rows) {
			column := &Column{SQL: QuoteName(f.name), Name: f.name, Fields: []string{f.name}, sparse: f.numbers}
			if len(f.texts.rows) > 0 {
				column.SQL = "number(" + column.SQL + ")"
			}
			column.head, column.tail = f.name, ""
			if f.parent != "" {
				column.head, column.tail = strings.TrimSuffix(f.parent, "_"), f.name[len(f.parent):]
			}
			r.Columns = append(r.Columns, column)
		}
		r.Columns = append(r.Columns, c.marginColumns(f)...)
	}
	splitNames(r.Columns)
	r.Columns = append(r.Columns, r.rates()...)
	const leastRows = 8 // for a share of them to be a figure
	if r.rows >= leastRows {
		r.Columns = slices.Concat(r.Columns, r.agreements(), r.categories(), r.grades())
	}
	for _, column := range r.Columns {
		column.isBinary = !slices.ContainsFunc(column.values, func(v float64) bool { return v != 0 && v != 1 })
	}
	if r.rows >= leastRows {
		r.Columns = append(r.Columns, r.opposites()...)
	}
}

// opposites gives the failures for the first few fields that record a success, and the other way round.
func (r *Relation) opposites() (columns []*Column) {
	const most = 4
	for _, c := range r.Columns {
		isFlag := c.isBinary && len(c.Fields) == 1 && !c.isTest && slices.Contains(c.values, 0) && slices.Contains(c.values, 1)
		if !isFlag || len(columns) == most {
			continue
		}
		opposite := &Column{SQL: c.SQL + " = 0", Name: c.Name + " = 0", Fields: c.Fields, head: "not " + c.head, tail: c.tail}
		opposite.rows, opposite.isTest, opposite.isBinary = c.rows, true, true
		for _, value := range c.values {
			opposite.values = append(opposite.values, 1-value)
		}
		columns = append(columns, opposite)
	}
	return columns
}

// splitNames cuts flat names before an ending that several have, such as the std of acc_std and f1_std.
func splitNames(columns []*Column) {
	cut := func(c *Column) (head, tail string) {
		if at := strings.LastIndexAny(c.head, "_/. "); at > 0 && c.tail == "" {
			return c.head[:at], c.head[at+1:]
		}
		return c.head, c.tail
	}
	uses := map[string]int{}
	for _, column := range columns {
		_, tail := cut(column)
		uses[tail]++
	}
	for _, column := range columns {
		if head, tail := cut(column); uses[tail] > 1 {
			column.head, column.tail = head, tail
		}
	}
}

// marginColumns reads the two sides of texts such as "0.85 ± 0.02".
func (c *Catalog) marginColumns(f *field) []*Column {
	for _, sign := range []string{"±", "+/-"} {
		if len(f.texts.rows) == 0 || !strings.Contains(c.texts.list[f.texts.values[0]], sign) {
			continue
		}
		name, at := QuoteName(f.name), "instr("+QuoteName(f.name)+", '"+sign+"')"
		skip := cmp.Or(map[string]string{"±": "1"}[sign], "3")
		sides := []*Column{
			{SQL: "number(substr(" + name + ", 1, " + at + " - 1))", Name: f.name, tail: "mean"},
			{SQL: "number(substr(" + name + ", " + at + " + " + skip + "))", Name: "the margin of " + f.name, tail: "std"},
		}
		for i, row := range f.texts.rows {
			texts := strings.Split(c.texts.list[f.texts.values[i]], sign)
			for side, column := range sides {
				column.head, column.Fields = f.name, []string{f.name}
				if value, ok := number.Parse(texts[min(side, len(texts)-1)], nil); ok && len(texts) == 2 {
					column.add(row, value)
				}
			}
		}
		return sides
	}
	return nil
}

// wholes are words in the name of a field that others are a part of.
var wholes = []string{"total", "count", "samples", "questions", "tasks", "trials", "examples", "attempts"}

// rates gives a column for each count that is never more than a total beside it, such as correct / total.
func (r *Relation) rates() (columns []*Column) {
	const mostColumns, mostCells = 10, 500_000
	counts := slices.DeleteFunc(slices.Clone(r.Columns), func(c *Column) bool {
		return slices.ContainsFunc(c.values, func(v float64) bool { return v < 0 || v != math.Trunc(v) }) || len(c.values) == 0
	})
	for _, whole := range counts {
		if !label.Read(whole.Name).HasWord(wholes...) || slices.Contains(whole.values, 0) || slices.Max(whole.values) < 5 {
			continue
		}
		for _, part := range counts {
			if part == whole || !slices.Equal(part.rows, whole.rows) || len(columns) == mostColumns || len(columns)*len(part.rows) > mostCells {
				continue
			}
			rate := &Column{SQL: part.SQL + " / " + whole.SQL, Name: part.Name + " / " + whole.Name, head: part.head + " rate", tail: part.tail}
			rate.Fields, rate.rows = slices.Concat(part.Fields, whole.Fields), part.rows
			for i, value := range part.values {
				rate.values = append(rate.values, value/whole.values[i])
			}
			if slices.Max(rate.values) <= 1 && slices.ContainsFunc(rate.values, func(v float64) bool { return v > 0 && v < 1 }) {
				rate.SQL, rate.isRate = "("+rate.SQL+")", true
				columns = append(columns, rate)
			}
		}
	}
	return columns
}

// answers are words in the names of the fields that are most often compared.
var answers = []string{
	"pred", "prediction", "predicted", "gold", "label", "answer", "target", "truth", "true", "expected", "y", "actual",
}

// agreements gives a column for each of the likeliest pairs of fields that are often equal.
func (r *Relation) agreements() []*Column {
	const mostFields, mostPairs, leastShare = 24, 8, 0.02
	var comparable []*field
	for _, f := range r.list {
		isWhole := !slices.ContainsFunc(f.numbers.values, func(v float64) bool { return v != float64(int64(v)) })
		if 2*len(f.texts.rows) > int(r.rows) || 2*len(f.numbers.rows) > int(r.rows) && isWhole {
			comparable = append(comparable, f)
		}
	}
	isAnswer := func(f *field) bool { return label.Read(f.name).HasWord(answers...) }
	slices.SortStableFunc(comparable, func(a, b *field) int { return int(truth(isAnswer(b)) - truth(isAnswer(a))) })
	comparable = comparable[:min(len(comparable), mostFields)]
	var columns []*Column
	for j, b := range comparable {
		for _, a := range comparable[:j] {
			isText := len(a.texts.rows) > 0
			if len(columns) == mostPairs || isText != (len(b.texts.rows) > 0) || !isText && !isAnswer(a) {
				continue
			}
			equal := compare(a.numbers, b.numbers)
			if isText {
				equal = compare(a.texts, b.texts)
			}
			same := count(equal.values, func(v float64) bool { return v == 1 })
			if same < len(equal.rows) && float64(same) >= leastShare*float64(r.rows) {
				sql := QuoteName(a.name) + " = " + QuoteName(b.name)
				columns = append(columns, &Column{
					SQL: sql, Name: sql, Fields: []string{a.name, b.name}, sparse: equal, head: "accuracy " + a.name + " " + b.name, isTest: true,
				})
			}
		}
	}
	return columns
}

// compare gives 1 or 0 for the rows that have both values. It gives up if none of the first rows agree.
func compare[T comparable](a, b sparse[T]) (equal sparse[float64]) {
	const patience = 2000
	agreed := false
	for i, j := 0, 0; i < len(a.rows) && j < len(b.rows) && (agreed || len(equal.rows) < patience); {
		switch {
		case a.rows[i] < b.rows[j]:
			i++
		case a.rows[i] > b.rows[j]:
			j++
		default:
			agreed = agreed || a.values[i] == b.values[j]
			equal.add(a.rows[i], truth(a.values[i] == b.values[j]))
			i, j = i+1, j+1
		}
	}
	return equal
}

// categories gives a column for each value of the text fields that have very few, such as status = 'pass'.
func (r *Relation) categories() []*Column {
	const mostValues, mostColumns, mostCells = 6, 24, 4 << 20
	var columns []*Column
	for _, key := range r.Keys {
		values := len(key.Values) - 1
		if key.Kind != FieldKey || key.isNumeric() || values < 2 || values > mostValues || 4*values > int(r.rows) {
			continue
		}
		if wanted := len(columns) + values; wanted > mostColumns || wanted*int(r.rows) > mostCells {
			break
		}
		for code, value := range key.Values[1:] {
			sql := QuoteName(key.Name) + " = " + value.SQL()
			column := &Column{SQL: sql, Name: sql, Fields: []string{key.Name}, head: value.Text, tail: key.Name, isTest: true}
			for row, own := range key.codes {
				if own != 0 {
					column.add(int32(row), truth(int(own) == code+1))
				}
			}
			columns = append(columns, column)
		}
	}
	return columns
}

// grades gives a column for each step of the first few fields that hold a short scale, such as score >= 4.
func (r *Relation) grades() (columns []*Column) {
	const mostSteps, mostColumns, mostRows = 6, 10, 100_000
	for _, c := range r.Columns {
		if c.isRate || len(c.rows) > mostRows || len(c.rows) < 4*mostSteps || r.hasBalancedKey(c.Name) {
			continue
		}
		steps := slices.Compact(slices.Sorted(slices.Values(c.values)))
		if len(steps) <= 2 || len(steps) > mostSteps || len(columns)+len(steps) > mostColumns {
			continue
		}
		for _, step := range steps[1:] {
			sql := c.SQL + " >= " + strconv.FormatFloat(step, 'f', -1, 64)
			column := &Column{SQL: sql, Name: sql, Fields: c.Fields, head: sql, isTest: true}
			for i, row := range c.rows {
				column.add(row, truth(c.values[i] >= step))
			}
			columns = append(columns, column)
		}
	}
	return columns
}

func (r *Relation) hasBalancedKey(name string) bool {
	return slices.ContainsFunc(r.Keys, func(k *Key) bool { return k.Name == name && k.isBalanced(1) })
}
