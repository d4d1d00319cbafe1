package claim

import (
	"slices"
	"strings"

	"pubcheck/internal/data/document"
)

// line is a row or a column of a table. Its labels are either keys, or the name of a field.
type line struct {
	index  int
	cells  []*document.Cell // those that hold the labels
	labels []string
	at     document.Span // the last label

	keyed bool
	key   []string // the folded values, or nil if the query does not return the labels
	field field
}

func (t *tableClaim) textOf(cell *document.Cell) string {
	if cell == nil {
		return ""
	}
	return t.doc.Slice(trim(t.doc, cell.Span))
}

func (t *tableClaim) addLabel(l *line, cell *document.Cell) {
	l.cells, l.labels = append(l.cells, cell), append(l.labels, t.textOf(cell))
	if cell != nil {
		l.at = trim(t.doc, cell.Span)
	}
}

// readAxes lists the rows and columns whose cells the claim is about.
func (t *tableClaim) readAxes(table document.Table, rowWords, columnWords []*vocabulary) layout {
	top := max(table.HeaderRows, len(t.columnKeys))
	columns := t.readHeaders(table, top)
	stub := t.stubColumns(table, columns)
	columns = slices.DeleteFunc(columns, func(l line) bool { return slices.Contains(stub, l.index) })
	var rows []line
	for r := top; r < len(table.Rows); r++ {
		if isBanner(table.Rows[r]) || t.repeatsHeader(table, r, top) {
			continue
		}
		row := line{index: r}
		for _, c := range stub {
			t.addLabel(&row, table.Cell(r, c))
		}
		rows = append(rows, row)
	}
	var headers []string
	if len(t.rowKeys) > 0 {
		readRowKeys(rows, rowWords, stub)
	} else {
		headers = labelsOf(rows)
		rows = t.readFields(rows, false)
	}
	if len(t.columnKeys) > 0 {
		readColumnKeys(columns, columnWords)
	} else {
		headers = labelsOf(columns)
		columns = t.readFields(columns, true)
	}
	return layout{table: table, rows: rows, columns: columns, headers: headers}
}

func labelsOf(lines []line) []string {
	var labels []string
	for _, l := range lines {
		labels = append(labels, l.labels...)
	}
	return labels
}

// readHeaders gives each column its stack of headers, top down.
func (t *tableClaim) readHeaders(table document.Table, top int) []line {
	width := 0
	for _, row := range table.Rows {
		width = max(width, len(row))
	}
	columns := make([]line, width)
	for r := range min(top, len(table.Rows)) {
		var left *document.Cell
		for c := range columns {
			cell := table.Cell(r, c)
			// Markdown has no colspan: an empty cell above other headers continues the one on its left.
			if t.textOf(cell) == "" && r < top-1 && c > max(len(t.rowKeys), 1) {
				cell = left
			}
			if columns[c].index, left = c, cell; cell != nil && cell != table.Cell(max(r-1, 0), c) || r == 0 {
				t.addLabel(&columns[c], cell)
			}
		}
	}
	return columns
}

// stubColumns are those that label the rows.
func (t *tableClaim) stubColumns(table document.Table, columns []line) []int {
	if len(t.rowKeys) == 0 {
		stub := []int{0}
		for corner := table.Cell(0, 0); corner != nil && table.Cell(0, len(stub)) == corner && len(stub) < len(columns)-1; {
			stub = append(stub, len(stub))
		}
		return stub
	}
	stub := make([]int, len(t.rowKeys))
	for i, key := range t.rowKeys {
		namesKey := func(meaning string) bool { return t.column(meaning) == key }
		stub[i] = slices.IndexFunc(columns, func(l line) bool {
			return slices.ContainsFunc(l.labels, func(header string) bool {
				return slices.ContainsFunc(t.labels.meanings(header), namesKey)
			})
		})
		// A header that spans several columns, such as "Model" over a family and a size, names none.
		if stub[i] < 0 || stub[i]+1 < len(columns) && slices.Equal(columns[stub[i]].cells, columns[stub[i]+1].cells) {
			stub[i] = max(stub[i], i)
		}
	}
	return stub
}

// isBanner reports whether a row is one cell that spans the table, as the title of a group is.
func isBanner(row []*document.Cell) bool {
	return len(row) > 1 && row[0] == row[len(row)-1]
}

func (t *tableClaim) repeatsHeader(table document.Table, r, top int) bool {
	return slices.ContainsFunc(table.Rows[:top], func(header []*document.Cell) bool {
		return slices.EqualFunc(header, table.Rows[r], func(a, b *document.Cell) bool { return t.textOf(a) == t.textOf(b) })
	})
}

func readRowKeys(rows []line, words []*vocabulary, stub []int) {
	for r := range rows {
		row := &rows[r]
		row.keyed = true
		var key []string
		for i, v := range words {
			// Markdown has no rowspan: an empty cell left of another key continues the one above.
			if _, meant := v.resolve(""); row.labels[i] == "" && !meant && r > 0 && stub[i] < slices.Max(stub) {
				row.labels[i] = rows[r-1].labels[i]
			}
			value, ok := v.resolve(row.labels[i])
			if !ok && i > 0 && row.cells[i] == row.cells[i-1] {
				value, ok = v.resolve("")
			}
			if ok {
				key = append(key, value)
			}
		}
		if len(key) == len(words) {
			row.key = key
		}
	}
}

func readColumnKeys(columns []line, words []*vocabulary) {
	for c := range columns {
		column := &columns[c]
		column.keyed, column.key = true, stackedKey(column.labels, words)
	}
}

// stackedKey reads the keys from a stack of headers, top down, passing over titles. A header that
// spans the rows below it stands for their keys too, unless the query leaves those empty.
func stackedKey(headers []string, words []*vocabulary) []string {
	if len(headers) == 0 {
		return nil
	}
	if value, ok := words[0].resolve(strings.Join(headers, " ")); ok && len(words) == 1 {
		return []string{value}
	}
	spare := len(headers) - len(words)
	var key []string
	for rest := headers; len(key) < len(words); {
		v := words[len(key)]
		value, ok := "", false
		if len(rest) > 0 {
			value, ok = v.resolve(rest[0])
			rest = rest[1:]
		} else if value, ok = v.resolve(headers[len(headers)-1]); !ok {
			value, ok = v.resolve("")
		}
		if ok {
			key = append(key, value)
		} else if spare--; spare < 0 {
			return nil
		}
	}
	return key
}

// readFields keeps the lines that name a field. Stacked labels are read together, then one by one:
// from the bottom for headers, and from the first cell for rows.
func (t *tableClaim) readFields(lines []line, areHeaders bool) []line {
	var named []line
	wanted := map[field]bool{}
	for _, l := range lines {
		names := slices.Clone(l.labels)
		if areHeaders {
			slices.Reverse(names)
		}
		var ok bool
		if l.field, ok = t.named(slices.Insert(names, 0, strings.Join(l.labels, " "))...); ok {
			named = append(named, l)
			wanted[l.field] = wanted[l.field] || !t.skips(l.labels...)
		}
	}
	// Where two headers name one field, as under "Ours" and "Cited", skip may rule one out.
	return slices.DeleteFunc(named, func(l line) bool { return wanted[l.field] && t.skips(l.labels...) })
}
