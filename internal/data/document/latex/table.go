package latex

import (
	"slices"
	"strconv"
	"strings"
)

// table is a tabular that is being read.
type table struct {
	frame   *frame
	node    *Node
	float   *Node // that a long table makes for its own caption
	columns []column
	rows    []*row
	// head and foot are the parts of a long table that have been declared.
	head, foot []*row
}

type row struct {
	cells     []*tableCell
	ruleAbove bool
}

type tableCell struct {
	node *Node
	// column is the first that it takes, and width how many.
	column, width int
	// covers is the width of a cell whose other columns are written too, empty.
	covers int
	height int // negative if it reaches upwards
	// isText is for a cell that a column of numbers leaves as it is.
	isText bool
	// citation is the mark of the last one in the cell, and key where its key starts.
	citation *Node
	key      token
	covered  bool
}

// cell gives the one that is being read, or nil outside a table.
func (t *table) cell() *tableCell {
	if t == nil {
		return nil
	}
	cells := t.row().cells
	return cells[len(cells)-1]
}

func (t *table) row() *row { return t.rows[len(t.rows)-1] }

func (t *table) rule() {
	if t != nil {
		t.row().ruleAbove = true
	}
}

func (t *table) column(index int) column {
	if index < len(t.columns) {
		return t.columns[index]
	}
	return column{}
}

func (r *reader) beginTable(f *frame, b builtin) {
	t := f.opener
	if b.kind == "tblr" {
		outer, _ := r.optional()
		r.argument(t)
		options := keyValues(outer)
		if options["caption"] == nil {
			r.openTable(f, nil)
			return
		}
		r.openLongTable(f, nil)
		r.push(t, t.spell(`\caption`), t.braced(options["caption"]), t.spell(`\label`), t.braced(options["label"]))
		return
	}
	r.arguments(t, b.detail)
	columns := r.argument(t)
	if strings.HasPrefix(f.name, "Nice") {
		r.optional()
	}
	switch {
	case f.name == "array" && (f.float == nil || f.table != nil):
		r.openMath(f)
	case b.kind == "longtable":
		r.openLongTable(f, columns)
	default:
		r.openTable(f, columns)
	}
}

func (r *reader) openLongTable(f *frame, columns []token) {
	f.labelled = f.into("figure")
	float := f.node
	r.openTable(f, columns)
	f.table.float, r.top().float = float, float
	// The caption goes above the table.
	float.Children = nil
	finish := f.onClose
	f.onClose = func() {
		finish()
		float.add(f.table.node)
	}
}

func (r *reader) openTable(f *frame, columns []token) {
	isInner := f.table != nil
	t := &table{frame: f, node: f.into("table"), rows: []*row{{}}}
	t.columns = r.readColumns(f.opener, columns)
	f.table, f.inline, f.aligns, f.list, f.math = t, true, false, nil, f.name == "array"
	f.onClose = func() { t.finish(isInner) }
	r.openCell(f.opener)
	r.push(f.opener, r.tableHead)
	r.tableHead = nil
}

func (r *reader) openCell(opener token) {
	t := r.top().table
	c := &tableCell{node: &Node{Tag: "td"}, width: 1}
	if cells := t.row().cells; len(cells) > 0 {
		c.column = t.cell().column + t.cell().width
	}
	t.row().cells = append(t.row().cells, c)
	r.spend(opener, 1)
	kind := t.column(c.column)
	f := r.open(cell, opener)
	f.node, f.math, f.start = c.node, f.math || kind.math, r.printed
	r.remember(" ")
	f.onClose = func() {
		if kind.isNumber && !c.isText {
			f.rounding.with(kind.options).apply(c.node)
		}
		if kind.suffix != "" && !c.isText && !c.node.isEmpty() {
			c.node.add(derivedText(opener, kind.suffix))
		}
	}
}

func derivedText(t token, text string) *Node {
	return &Node{Text: []byte(text), Start: int(t.at), End: int(t.at), Derived: true}
}

func (r *reader) ampersand(t token) {
	f := r.top()
	switch {
	case f.aligns:
		r.print(t, " ")
	case f.table != nil && r.closeInnermost(cell):
		r.failIfInDoubt(t)
		r.openCell(t)
	default:
		r.print(t, " ")
		if !r.inPreamble && !f.math && r.once("& in "+strconv.Itoa(int(r.environmentStart()))) {
			r.omit(t, "this & is in no table that is known, so what it belongs to was read as text")
		}
	}
}

func (r *reader) environmentStart() int32 { return r.frames[r.innermost(environment)].opener.place() }

// endRow is a space inside the braces or the environment of a cell, as in \makecell.
func (r *reader) endRow(t token) {
	if t.text == `\` {
		r.skipRowSpace(t)
	}
	if depth := r.innermost(cell, braces, environment); depth > 0 {
		r.closeDownTo(depth)
		table := r.top().table
		if t.text == "kill" {
			table.rows = table.rows[:len(table.rows)-1]
		}
		table.rows = append(table.rows, &row{})
		r.openCell(t)
		return
	}
	r.print(t, " ")
}

// skipRowSpace passes the *[2pt] of \\*[2pt], but not an interval that starts the next row.
func (r *reader) skipRowSpace(t token) {
	if next := r.raw(); !next.is("*") {
		r.unread(next)
	}
	bracket := r.raw()
	if bracket.kind == space {
		bracket = r.nonSpace()
	}
	if !bracket.is("[") {
		r.unread(bracket)
		return
	}
	const longest = 40
	taken := []token{bracket}
	for len(taken) < longest && !taken[len(taken)-1].is("]") {
		taken = append(taken, r.raw())
	}
	text := textOf(taken)
	isLength := strings.Contains(text, `\`) && !strings.Contains(text, ",") ||
		slices.ContainsFunc(points, func(p unitSize) bool { return strings.Contains(text, p.unit) })
	if !isLength || !strings.HasSuffix(text, "]") {
		r.push(t, slices.DeleteFunc(taken, func(t token) bool { return t.kind == endOfInput }))
	}
}

// span reads a number of rows or columns. \multirow allows a fraction.
func span(text string) int {
	const most = 1000
	value, _ := strconv.ParseFloat(strings.TrimSpace(text), 64)
	if !(value > -most && value < most) {
		return most
	}
	return int(value)
}

func (r *reader) tableCommand(t token) {
	table := r.top().table
	c := table.cell()
	if c == nil {
		c = &tableCell{}
	}
	switch t.text {
	case `\`, "tabularnewline", "cr", "crcr", "kill":
		r.endRow(t)
	case "multicolumn":
		c.width, c.isText = max(span(r.name()), 1), true
		r.argument(t)
		r.top().math = r.top().math && table != nil && table.frame.math
	case "multirow":
		r.optional()
		c.height = span(r.name())
		r.arguments(t, "omo")
	case "multirowcell", "multirowthead":
		c.height = span(r.name())
		r.arguments(t, "oo")
	case "SetCell":
		given, _ := r.optional()
		options := keyValues(given)
		c.height, c.covers = span(textOf(options["r"])), span(textOf(options["c"]))
		r.argument(t)
	case "Block":
		r.optional()
		height, width, _ := strings.Cut(r.name(), "-")
		c.height, c.covers = span(height), span(width)
	case "tablehead", "tablefirsthead":
		if head := r.argument(t); r.tableHead == nil {
			r.tableHead = slices.Concat(head, t.spell(`\\\midrule`))
		}
	case "ctable":
		r.ctable(t)
	case "startdata":
		r.push(t, t.spell(`\begin{tabular}`), t.braced(r.columns))
	case "enddata":
		r.closeEnvironment("tabular")
	case "cutinhead", "sidehead":
		if table != nil {
			r.push(t, t.spell(`\multicolumn{`+strconv.Itoa(len(table.columns))+`}{c}`), t.braced(r.argument(t)), t.spell(`\\`))
		}
	default:
		if depth := r.innermost(cell, braces, environment); depth > 0 {
			r.closeDownTo(depth)
			table.endPart(t.text)
			r.openCell(t)
		}
	}
}

// ctable reads a whole float: \ctable[caption=…, label=…]{columns}{notes}{rows}.
func (r *reader) ctable(t token) {
	given, _ := r.optional()
	options, columns, notes, rows := keyValues(given), r.argument(t), r.argument(t), r.argument(t)
	ends := t.spell(`\def\NN{\tabularnewline}\def\ML{\\\hline}\def\LL{\\\hline}\def\FL{\hline}`)
	r.push(t, t.spell(`\begin{table}`), ends, t.spell(`\caption`), t.braced(options["caption"]), t.spell(`\label`), t.braced(options["label"]),
		t.spell(`\begin{tabular}`), t.braced(columns), rows, t.spell(`\end{tabular}`), notes, t.spell(`\end{table}`))
}

// endPart keeps the first head and the last foot of a long table, which are printed once.
func (t *table) endPart(command string) {
	rows := t.rows
	t.rows = []*row{{ruleAbove: true}}
	switch {
	case command == "endfirsthead", command == "endhead" && t.head == nil:
		t.head = rows
	case command == "endlastfoot":
		t.foot = rows
	}
}
