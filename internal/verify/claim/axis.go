package claim

import (
	"slices"
	"strings"

	"pubcheck/internal/data/document"
	"pubcheck/internal/verify/claim/printed"
)

// line is a row or a column of a table. Its labels are either keys, or the name of a field.
type line struct {
	index  int
	labels []printed.Label
	group  string // the title of a row's group

	keyed bool
	key   []string // the folded values, or nil if the query does not return the labels
	field field
	named bool // the labels name the field
	fit   fit
}

func (l line) texts() []string { return printed.Texts(l.labels) }

// name is all of a line's labels in one.
func (l line) name() string { return strings.TrimSpace(strings.Join(l.texts(), " ")) }

// at is the place of the last label.
func (l line) at() document.Span {
	for _, label := range slices.Backward(l.labels) {
		if label.Cell != nil {
			return label.Span
		}
	}
	return document.Span{}
}

func (l line) holds(cell *document.Cell) bool {
	return slices.ContainsFunc(l.labels, func(label printed.Label) bool { return label.Cell == cell })
}

// view is one way to read a table for a claim.
type view struct {
	groupKey int // the index of the row key that the titles of groups give, or noGroupKey
	isOneRow bool
	headers  fit // how closely a header must name a key
}

const noGroupKey = -1

// bindAxes pairs the rows and columns of a table with the query's keys and fields.
func (t *tableClaim) bindAxes(table *printed.Table, v view, rowWords, columnWords []*vocabulary) layout {
	groupKey := v.groupKey
	inCells := slices.Clone(t.rowKeys)
	if groupKey != noGroupKey {
		inCells = slices.Delete(inCells, groupKey, groupKey+1)
	}
	stub := t.stubColumns(table, inCells, v.headers)
	l := layout{table: table}
	// Without keys, a table is one row under its headers, or else a list of names with their values beside them.
	hasNoKeys := len(t.rowKeys)+len(t.columnKeys) == 0
	isOneRow := hasNoKeys && v.isOneRow
	if isOneRow {
		stub = nil
	}
	for _, column := range table.Columns {
		if !slices.Contains(stub, column.Index) {
			l.columns = append(l.columns, line{index: column.Index, labels: column.Headers})
		}
	}
	for r, labels := range table.Labels(stub) {
		row := table.Rows[r]
		if groupKey != noGroupKey {
			if row.IsGroup {
				continue
			}
			labels = slices.Insert(labels, groupKey, row.Group)
		}
		l.rows = append(l.rows, line{index: row.Index, labels: labels, group: row.Group.Text})
	}
	t.bindAxis(l.rows, rowWords, func(row line, how fit) []string {
		return rowKey(table, row, rowWords, groupKey, how)
	}, t.rowNames)
	t.bindAxis(l.columns, columnWords, func(column line, how fit) []string {
		return stackedKey(column.texts(), columnWords, how)
	}, t.columnNames)
	switch {
	case isOneRow:
		l.rows = onlyLine(l.rows)
	case hasNoKeys:
		l.columns = onlyLine(l.columns)
	}
	return l
}

// onlyLine makes the first of some lines the place of a query's one row.
func onlyLine(lines []line) []line {
	if len(lines) == 0 {
		return nil
	}
	return []line{{index: lines[0].index, labels: lines[0].labels, keyed: true, key: []string{}}}
}

// bindAxis gives each line its key or, on an axis without keys, its field.
func (t *tableClaim) bindAxis(lines []line, words []*vocabulary, keyOf func(line, fit) []string, namesOf func(line) []string) {
	for i := range lines {
		l := &lines[i]
		l.keyed = len(words) > 0
		for _, how := range fits {
			l.fit = how
			if l.keyed {
				l.key = keyOf(*l, how)
			} else {
				l.field, l.named = t.named(how, namesOf(*l)...)
			}
			if l.key != nil || l.named {
				break
			}
		}
	}
	t.dropRivals(lines)
}

// dropRivals unbinds the lines that a better one competes with. One that skip names gives way to one that
// it does not, as under "Cited" and "Ours", and then a loose match to an exact one.
func (t *tableClaim) dropRivals(lines []line) {
	type target struct {
		key   string
		field field
	}
	ranks, best := make([]int, len(lines)), map[target]int{}
	for i, l := range lines {
		if l.key == nil && !l.named {
			continue
		}
		ranks[i] = len(fits) - int(l.fit)
		if !t.skipsLine(l.texts(), l.group) {
			ranks[i] += len(fits)
		}
		best[target{joinKey(l.key), l.field}] = max(best[target{joinKey(l.key), l.field}], ranks[i])
	}
	for i, l := range lines {
		if ranks[i] < best[target{joinKey(l.key), l.field}] {
			lines[i].key, lines[i].named = nil, false
		}
	}
}

// together gives the ways to read stacked labels as one: as printed, and as labels has each of them.
func (t *tableClaim) together(stack []string) []string {
	names := []string{strings.Join(stack, " ")}
	if len(stack) > 1 {
		meant := make([]string, len(stack))
		for i, label := range stack {
			meant[i] = t.labels.meanings(label, exact)[0]
		}
		names = append(names, strings.Join(meant, " "))
	}
	return slices.Compact(names)
}

// columnNames are the ways to read a stack of headers: together, then one by one from the bottom.
func (t *tableClaim) columnNames(column line) []string {
	each := column.texts()
	slices.Reverse(each)
	return append(t.together(column.texts()), each...)
}

// rowNames are the ways to read a row's labels: with the title of its group, together, then one by one.
func (t *tableClaim) rowNames(row line) []string {
	var names []string
	if row.group != "" {
		names = t.together(slices.Insert(row.texts(), 0, row.group))
	}
	return slices.Concat(names, t.together(row.texts()), row.texts())
}

// stubColumns are those that label the rows: for each key the column that it names, or else the one at its position.
func (t *tableClaim) stubColumns(table *printed.Table, keys []int, how fit) []int {
	columns := table.Columns
	if len(keys) == 0 {
		stub, corner := []int{0}, table.Grid.Cell(0, 0)
		for corner != nil && table.Grid.Cell(0, len(stub)) == corner && len(stub) < len(columns)-1 {
			stub = append(stub, len(stub))
		}
		return stub
	}
	stub := make([]int, len(keys))
	for i, key := range keys {
		stub[i] = t.headed(columns, key, how)
		// A header that spans several columns, such as "Model" over a family and a size, names none.
		next := stub[i] + 1
		if stub[i] < 0 || next < len(columns) && slices.Equal(columns[stub[i]].Headers, columns[next].Headers) {
			stub[i] = max(stub[i], i)
		}
	}
	return stub
}

// headed finds the table's column whose header names a column of the query, or gives -1.
func (t *tableClaim) headed(columns []printed.Column, key int, how fit) int {
	return slices.IndexFunc(columns, func(column printed.Column) bool {
		return slices.ContainsFunc(column.Headers, func(header printed.Label) bool {
			meanings := t.labels.meanings(header.Text, how)
			return slices.ContainsFunc(meanings, func(meaning string) bool { return t.columnNamed(meaning, how) == key })
		})
	})
}

func rowKey(table *printed.Table, row line, words []*vocabulary, groupKey int, how fit) []string {
	key := make([]string, len(words))
	for i, v := range words {
		label := row.labels[i]
		value, ok := v.resolve(label.Text, how)
		// An empty cell repeats the one above, unless the query itself leaves that key empty.
		isRepeated := label.Text != table.Doc.Slice(label.Span)
		isSpanned := i > 0 && label.Cell == row.labels[i-1].Cell
		if empty, isMeant := v.resolve("", exact); isMeant && (isRepeated || isSpanned && !ok) {
			value, ok = empty, true
		}
		if !ok && i == groupKey && how == loose {
			value, ok = startOfTitle(label.Text, v)
		}
		if !ok {
			return nil
		}
		key[i] = value
	}
	return key
}

// startOfTitle reads the key in "Easy (n = 16)" or "Panel A: Adults".
func startOfTitle(title string, v *vocabulary) (string, bool) {
	for _, r := range v.readings(title) {
		if startsWithNoWord(strings.TrimPrefix(title[r.length:], " ")) {
			return r.value, true
		}
	}
	return "", false
}

// stackedKey reads the keys from a stack of headers, top down, passing over titles. A header that
// spans the rows below it stands for their keys too, unless the query leaves those empty.
func stackedKey(headers []string, words []*vocabulary, how fit) []string {
	if len(headers) == 0 {
		return nil
	}
	if value, ok := words[0].resolve(strings.Join(headers, " "), how); ok && len(words) == 1 {
		return []string{value}
	}
	titles := len(headers) - len(words)
	var key []string
	for at := 0; len(key) < len(words); at++ {
		v := words[len(key)]
		value, ok := v.resolve(headers[min(at, len(headers)-1)], how)
		if !ok && at >= len(headers) {
			value, ok = v.resolve("", exact)
		}
		switch {
		case ok:
			key = append(key, value)
		case titles <= 0:
			return nil
		default:
			titles--
		}
	}
	return key
}
