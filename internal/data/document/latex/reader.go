package latex

import (
	"bytes"
	"slices"
	"strings"
	"unicode/utf8"
)

// reader builds the tree from the expander's tokens.
type reader struct {
	*expander
	root   *Node
	frames []*frame
	// pending are the footnotes and floats that wait for the end of their paragraph.
	pending []*Node
	section *Node // the last heading
	// recent is the end of what has been printed, to tell a power from a mark.
	recent     []byte
	printed    int // pieces of text so far, but for spaces
	inPreamble bool
	hasBegun   bool
	pieces     int
	undefined  []token
	tableHead  []token
	columns    []token // of an AAS table
}

type frameKind int

const (
	braces frameKind = iota
	group            // \begingroup
	formula
	environment
	cell
)

// frame is a group that is open. Its fields, but for the first five, are handed down to those inside it.
type frame struct {
	kind     frameKind
	name     string // of an environment
	opener   token
	onClose  func()
	restyled bool

	node *Node // that takes the text
	math bool
	// start is how much had been printed when the formula or the cell opened.
	start int
	table *table // whose cell it is in
	float *Node
	list  *Node
	// aligns is for the environments of math in which & only lines things up.
	aligns bool
	// labelled is what \label names here, if not the section.
	labelled *Node
	// inline text, such as a caption, has no paragraphs for a footnote to follow.
	inline             bool
	rounding, numprint rounding
	doubt              int32
}

func newReader(x *expander) *reader {
	root := &Node{}
	return &reader{expander: x, root: root, frames: []*frame{{kind: environment, node: root}}}
}

func (r *reader) top() *frame { return r.frames[len(r.frames)-1] }

func (r *reader) open(kind frameKind, opener token) *frame {
	f := *r.top()
	f.kind, f.name, f.opener, f.onClose, f.restyled = kind, "", opener, nil, false
	r.frames = append(r.frames, &f)
	r.openScope()
	r.countPiece(opener)
	if len(r.frames) > maxNesting {
		r.fail(opener.place(), "groups are nested past the limit of %d levels; is a } missing?", maxNesting)
	}
	return &f
}

// openArgument opens a frame that ends with the argument that follows.
func (r *reader) openArgument(of token) *frame {
	if !r.accept("{") {
		r.push(of, r.argument(of), of.spell("}"))
	}
	return r.open(braces, of)
}

// into sends a frame's text to a new element.
func (f *frame) into(tag string) *Node {
	f.node = f.node.add(&Node{Tag: tag})
	return f.node
}

// closeDownTo leaves some number of frames open.
func (r *reader) closeDownTo(depth int) {
	for len(r.frames) > max(depth, 1) {
		f := r.top()
		r.frames = r.frames[:len(r.frames)-1]
		r.closeScope()
		if f.onClose != nil {
			f.onClose()
		}
	}
}

// innermost gives the depth of the nearest frame of a kind, unless one of the barriers is nearer. Otherwise it is 0.
func (r *reader) innermost(kind frameKind, barriers ...frameKind) int {
	for depth, f := range slices.Backward(r.frames) {
		if f.kind == kind {
			return depth
		}
		if slices.Contains(barriers, f.kind) {
			break
		}
	}
	return 0
}

// closeInnermost passes over a stray closing mark, as TeX does once it has complained.
func (r *reader) closeInnermost(kind frameKind, barriers ...frameKind) bool {
	depth := r.innermost(kind, barriers...)
	if depth > 0 {
		r.closeDownTo(depth)
	}
	return depth > 0
}

func (r *reader) run() {
	for {
		r.math = r.top().math
		t := r.next()
		switch t.kind {
		case endOfInput:
			r.finish()
			return
		case space:
			r.space(t)
		case command:
			r.runCommand(t)
		case endOfCode:
			r.closeEnvironment(t.text)
		case character:
			r.character(t)
		}
	}
}

func (r *reader) finish() {
	for _, f := range slices.Backward(r.frames[1:]) {
		if f.kind == environment {
			r.fail(f.opener.place(), `\begin{%s} has no \end{%[1]s}`, f.name)
		}
	}
	if r.inPreamble {
		r.fail(0, `it has no \begin{document}`)
	}
	r.closeDownTo(1)
	r.flush(r.root)
	r.noteUndefined()
}

func (r *reader) character(t token) {
	switch t.text {
	case "{":
		if f := r.top(); f.kind == cell && r.printed == f.start {
			f.table.cell().isText = true
		}
		r.open(braces, t)
	case "}":
		r.closeInnermost(braces, cell)
	case "$":
		r.dollar(t)
	case "&":
		r.ampersand(t)
	case "~":
		r.print(t, " ")
	case "^", "_":
		r.script(t, t.text == "^")
	case "-", "`", "'":
		r.ligature(t)
	default:
		r.print(t, t.text)
	}
}

// print adds the text that a token stands for.
func (r *reader) print(t token, text string) { r.printUpTo(t, t.end(), text) }

func (r *reader) printUpTo(t token, end int, text string) {
	f := r.top()
	if t.doubt|f.doubt != 0 && strings.TrimSpace(text) != "" {
		r.failIfInDoubt(t)
	}
	r.remember(text)
	if text != " " {
		r.printed++
	}
	n := Node{Start: int(t.at), End: end, Use: int(t.use), Derived: t.derived}
	if len(f.node.Children) > 0 && n.End-n.Start == len(text) {
		last := f.node.Children[len(f.node.Children)-1]
		continues := last.Tag == Text && last.End == n.Start && last.End-last.Start == len(last.Text)
		if continues && last.Use == n.Use && last.Derived == n.Derived {
			last.Text, last.End = append(last.Text, text...), n.End
			return
		}
	}
	r.countPiece(t)
	f.node.add(&Node{Text: []byte(text), Start: n.Start, End: n.End, Use: n.Use, Derived: n.Derived})
}

func (r *reader) countPiece(t token) {
	r.pieces++
	if r.pieces > maxPieces {
		r.fail(t.place(), "the paper has more than 1,000,000 groups, cells and pieces of text up to here, which is the limit")
	}
}

func (r *reader) failIfInDoubt(t token) {
	if doubt := max(t.doubt, r.top().doubt); doubt != 0 && !r.inPreamble {
		r.fail(doubt-1, "which branch of this test is printed cannot be decided without running TeX; "+
			`keep only that branch, or test a switch made with \newif`)
	}
}

func (r *reader) remember(text string) {
	const kept = 8
	if len(r.recent) > 8*kept {
		r.recent = append(r.recent[:0], r.recent[len(r.recent)-kept:]...)
	}
	r.recent = append(r.recent, text...)
}

func (r *reader) lastPrinted() byte {
	if len(r.recent) == 0 {
		return ' '
	}
	return r.recent[len(r.recent)-1]
}

func (r *reader) gap() {
	r.countPiece(r.command)
	r.top().node.add(&Node{Tag: Gap})
	if isDigit(r.lastPrinted()) {
		r.remember("\x00")
	}
}

// space keeps those of a formula too, where they mostly stand round operators as in print. TeX joins
// digits that a space parts, and a space before a script or a sign of scale means nothing.
func (r *reader) space(t token) {
	if r.math {
		next := r.peek()
		joins := next.isDigit() && (isDigit(r.lastPrinted()) || r.lastPrinted() == '.')
		if joins || r.followsSign() || next.is("^") || next.is("_") || next.is("$") || next.is("}") {
			return
		}
	}
	r.print(t, " ")
}

// followsSign reports whether a formula has just printed a minus that subtracts from nothing.
func (r *reader) followsSign() bool {
	before, isMinus := bytes.CutSuffix(r.recent, []byte("-"))
	last, _ := utf8.DecodeLastRune(bytes.TrimRight(before, " "))
	return r.math && isMinus && (r.printed == r.top().start+1 || strings.ContainsRune("=<>≤≥≈([,", last))
}

// ligatures gives what a character prints once, twice and three times in a row.
var ligatures = map[string][]string{"-": {"-", "–", "—"}, "`": {"‘", "“"}, "'": {"'", "”"}}

func (r *reader) ligature(t token) {
	run := 1
	for ; run < len(ligatures[t.text]) && !r.math; run++ {
		next := r.raw()
		if !next.same(t) {
			r.unread(next)
			break
		}
	}
	r.printUpTo(t, int(t.at)+run, ligatures[t.text][run-1])
}

func (r *reader) dollar(t token) {
	depth := r.innermost(formula, braces, cell, environment)
	if depth > 0 && r.frames[depth].name != "$$" {
		r.closeDownTo(depth)
		return
	}
	next := r.raw()
	isDisplay := next.is("$") && r.top().table == nil
	if !isDisplay {
		r.unread(next)
	}
	switch {
	case isDisplay:
		r.print(t, " ")
		if depth > 0 {
			r.closeDownTo(depth)
		} else {
			r.openFormula(t).name = "$$"
		}
	case depth > 0:
		r.closeDownTo(depth)
	default:
		// In a column of formulas, $ leaves math.
		math := !r.math || r.top().kind != cell
		r.openFormula(t).math = math
	}
}

func (r *reader) openFormula(t token) *frame {
	f := r.open(formula, t)
	f.math, f.start = true, r.printed
	r.peek()
	return f
}

// paragraph also ends a formula that was left open.
func (r *reader) paragraph() {
	r.closeInnermost(formula, braces, cell, environment)
	f := r.top()
	r.countPiece(r.command)
	f.node.add(&Node{Tag: Paragraph})
	r.remember(" ")
	if !f.inline && f.float == nil {
		r.flush(f.node)
	}
}

func (r *reader) flush(into *Node) {
	into.Children, r.pending = append(into.Children, r.pending...), nil
}

// postpone sends a frame's text to an element that follows the paragraph, so that no sentence is split.
func (r *reader) postpone(f *frame, tag string) {
	f.node, f.math, f.table = &Node{Tag: tag}, false, nil
	if !r.inPreamble {
		r.pending = append(r.pending, f.node)
	}
}

// keepNotes makes the footnotes of a frame the end of its own element.
func (r *reader) keepNotes(f *frame) {
	outer, node := r.pending, f.node
	r.pending = nil
	f.onClose = func() {
		r.flush(node)
		r.pending = outer
	}
}
