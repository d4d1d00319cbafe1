package latex

import (
	"slices"
	"strings"
)

// maxHeaderRows is more than papers have. A rule further down parts groups of rows.
const maxHeaderRows = 5

// finish turns the rows as they were typed into those that a reader sees.
func (t *table) finish(isInner bool) {
	t.rows = slices.Concat(t.head, t.rows, t.foot)
	for _, r := range t.rows {
		r.citeIfEmpty()
		r.absorbCovered()
		t.joinColumns(r)
	}
	t.dropEmptyRows()
	isWide := slices.ContainsFunc(t.rows, func(r *row) bool { return len(r.cells) > 1 })
	if isInner && (!isWide || len(t.rows) == 1) {
		t.flatten()
		return
	}
	header := t.headerRows()
	t.joinMargins(header)
	t.spanRows(t.rows[:header])
	t.spanRows(t.rows[header:])
	head, body := t.node.add(&Node{Tag: "thead"}), t.node.add(&Node{Tag: "tbody"})
	for i, r := range t.rows {
		part, tag := body, "td"
		if i < header {
			part, tag = head, "th"
		}
		tr := part.add(&Node{Tag: "tr"})
		for _, c := range r.cells {
			if !c.covered {
				c.node.Tag, c.node.ColSpan, c.node.RowSpan = tag, c.width, max(c.height, 1)
				tr.add(c.node)
			}
		}
	}
}

// flatten is for a tabular that only breaks the lines of a cell.
func (t *table) flatten() {
	t.node.Tag = "span"
	for _, r := range t.rows {
		for _, c := range r.cells {
			t.node.Children = append(append(t.node.Children, c.node.Children...), derivedText(t.frame.opener, " "))
		}
	}
}

// citeIfEmpty names a row that has only a citation by its key. Empty, it would continue the row above.
func (r *row) citeIfEmpty() {
	if c := r.cells[0]; c.citation != nil && c.node.isEmpty() {
		key := derivedText(c.key, strings.Trim(c.citation.Note, "[]"))
		*c.citation = Node{Tag: "a", Children: []*Node{key}}
	}
}

func (r *row) absorbCovered() {
	var cells []*tableCell
	for _, c := range r.cells {
		if last := len(cells) - 1; last >= 0 && cells[last].width < cells[last].covers && c.node.isEmpty() {
			cells[last].width += c.width
		} else {
			cells = append(cells, c)
		}
	}
	r.cells = cells
}

// joinColumns drops hidden columns, makes one cell of those with a sign between them, and numbers the rest anew.
func (t *table) joinColumns(r *row) {
	var cells []*tableCell
	next := 0
	for _, c := range r.cells {
		width := 0
		for i := c.column; i < c.column+c.width; i++ {
			if kind := t.column(i); !kind.hidden && kind.joint == "" {
				width++
			}
		}
		joint := t.column(c.column).joint
		switch last := len(cells) - 1; {
		case width > 0:
			c.column, c.width = next, width
			cells, next = append(cells, c), next+width
		case joint != "" && last >= 0 && !c.node.isEmpty():
			cells[last].join(c, derivedText(t.frame.opener, joint))
		}
	}
	r.cells = cells
}

func (c *tableCell) join(other *tableCell, joint *Node) {
	c.node.trim(strings.TrimRight, len(c.node.Children)-1)
	other.node.trim(strings.TrimLeft, 0)
	c.node.Children = append(append(c.node.Children, joint), other.node.Children...)
}

// trim drops the spaces at one end of a child.
func (n *Node) trim(cut func(text, set string) string, child int) {
	if child < 0 || child >= len(n.Children) || n.Children[child].Tag != Text {
		return
	}
	c := n.Children[child]
	text := string(c.Text)
	trimmed := cut(text, " ")
	if c.End-c.Start == len(text) {
		c.Start += strings.Index(text, trimmed)
		c.End = c.Start + len(trimmed)
	}
	c.Text = []byte(trimmed)
}

func (t *table) dropEmptyRows() {
	var rows []*row
	ruled := false
	for _, r := range t.rows {
		ruled = ruled || r.ruleAbove
		if slices.ContainsFunc(r.cells, func(c *tableCell) bool { return !c.node.isEmpty() }) {
			r.ruleAbove, ruled = ruled, false
			rows = append(rows, r)
		}
	}
	t.rows = rows
}

// headerRows ends the header at the first rule. It goes on below one where a cell reaches down, or
// spans columns that the next row names. It ends above one at a row of values or the title of a group.
func (t *table) headerRows() int {
	if len(t.rows) < 2 {
		return len(t.rows)
	}
	limit := min(maxHeaderRows, len(t.rows)-1)
	rule := 1 + slices.IndexFunc(t.rows[1:limit+1], func(r *row) bool { return r.ruleAbove })
	count := 1
	for ; count < limit; count++ {
		above, r := t.rows[count-1], t.rows[count]
		isNamed := !r.cells[0].node.isEmpty()
		var continues bool
		switch {
		case r.isBanner():
		case count < rule:
			continues = !isNamed || !r.hasValues() || above.spansColumns() && !r.hasDecimals()
		case above.spansColumns() || above.reachesDown():
			continues = !r.hasDecimals() && (!isNamed || !r.hasValues())
		}
		if !continues {
			break
		}
	}
	return count
}

func (r *row) isBanner() bool { return len(r.cells) == 1 && r.cells[0].width > 1 }

func (r *row) spansColumns() bool {
	return r.isBanner() || slices.ContainsFunc(r.cells[1:], func(c *tableCell) bool { return c.width > 1 && !c.node.isEmpty() })
}

func (r *row) reachesDown() bool {
	return slices.ContainsFunc(r.cells, func(c *tableCell) bool { return c.height > 1 })
}

func (c *tableCell) isValue() bool { return patterns().value.MatchString(c.node.plain()) }

func (r *row) hasValues() bool { return slices.ContainsFunc(r.cells[1:], (*tableCell).isValue) }

func (r *row) hasDecimals() bool {
	return !r.cells[0].node.isEmpty() && slices.ContainsFunc(r.cells[1:], func(c *tableCell) bool {
		return c.isValue() && strings.Contains(c.node.plain(), ".")
	})
}

// at gives the cell that starts in a column, or nil.
func (r *row) at(column int) *tableCell {
	i, found := slices.BinarySearchFunc(r.cells, column, func(c *tableCell, column int) int { return c.column - column })
	if !found {
		return nil
	}
	return r.cells[i]
}

// joinMargins moves a row that has no label and only margins, such as ±0.4 or (0.12), up to its values.
func (t *table) joinMargins(header int) {
	const most = 2 // as in a standard error and then an interval
	rows, joined := t.rows[:min(header+1, len(t.rows))], 0
	for _, r := range t.rows[len(rows):] {
		above := rows[len(rows)-1]
		if joined == most || !r.holdsMarginsOf(above) {
			rows, joined = append(rows, r), 0
			continue
		}
		joined++
		for _, c := range r.cells {
			if !c.node.isEmpty() {
				above.at(c.column).join(c, derivedText(t.frame.opener, " "))
			}
		}
	}
	t.rows = rows
}

func (r *row) holdsMarginsOf(above *row) bool {
	return !r.ruleAbove && r.cells[0].node.isEmpty() && !slices.ContainsFunc(r.cells, func(c *tableCell) bool {
		value := above.at(c.column)
		fits := value != nil && value.isValue() && patterns().margin.MatchString(c.node.plain())
		return !fits && !c.node.isEmpty()
	})
}

// spanRows lets each \multirow cover the empty cells that it reaches. Papers often miscount them.
func (t *table) spanRows(rows []*row) {
	isFree := func(i int, like *tableCell) bool {
		if i < 0 || i >= len(rows) {
			return false
		}
		for column := like.column; column < like.column+like.width; {
			c := rows[i].at(column)
			if c == nil || c.covered || !c.node.isEmpty() || column+c.width > like.column+like.width {
				return false
			}
			column += c.width
		}
		return true
	}
	for i, r := range rows {
		for _, c := range r.cells {
			top, height := i, 1
			for ; height < -c.height && isFree(top-1, c) && rows[top-1].at(c.column).width == c.width; height++ {
				top--
			}
			for height < c.height && isFree(top+height, c) {
				height++
			}
			first := rows[top].at(c.column)
			first.node, c.node = c.node, first.node
			first.height = height
			for _, below := range rows[top+1 : top+height] {
				for column := c.column; column < c.column+c.width; column += below.at(column).width {
					below.at(column).covered = true
				}
			}
		}
	}
}
