package field

import (
	"bytes"
	"slices"

	"pubcheck/internal/data/edit"
	"pubcheck/internal/data/record"
)

// Finding is what a walk has to say about a value.
type Finding int

// The findings.
const (
	// Ruled is a string under a hash or seal rule, or any value under a drop rule.
	Ruled Finding = iota
	// Misfit is a value of another type than a pointer expects, which the rule therefore cannot remove.
	Misfit
	// Undecided is a long text whose rule has a condition on a value that its row lacks.
	Undecided
	// Unruled is a string of at least LongText bytes, or a list of strings that add up to a text, that no rule names.
	Unruled
)

// Value is a value that a walk met. It is valid during its visit.
type Value struct {
	Finding Finding
	Rule    *Pointer // nil for Unruled
	Raw     []byte
	Path    record.Path
	Offset  int // in the piece
	From    int // where the child before it ends, or else the bracket: its comma and key start here
	// Last is set for a Misfit at the end of its pointer, and not on the way.
	Last bool
	// Positional is set for a dropped element of an array whose other elements may stay.
	Positional bool
}

// Walker applies rules to the pieces of one file, in order. It is for one goroutine at a time.
type Walker struct {
	Coverage Coverage
	root     *Cursor
	visit    func(*Value) error

	piece       *edit.Piece
	scan, ahead record.Scanner
	path        record.Path
	frames      []frame // frames[i] is the array or object at path[:i]
	value       Value
	err         error
	texts       []longText
	line        int // of the offset counted
	counted     int
	open        []record.Step
	listings    map[listingKey]*listing
	applying    []*Pointer
}

// frame is an array or object that the walk is in. One that is given in pieces outlasts a piece.
type frame struct {
	cursor  *Cursor
	kind    record.Kind
	offset  int
	covered *Pointer // the keep rule above it, or the hash or seal rule for its strings
	present uint64   // the bits of the cursor's fields that it has
	texts   int      // where its long texts start in Walker.texts
}

// Start prepares the walker for another file.
func (w *Walker) Start(rules *Cursor, visit func(*Value) error) {
	w.root, w.visit, w.Coverage = rules, visit, Coverage{}
	w.path, w.frames, w.texts = w.path[:0], w.frames[:0], w.texts[:0]
	if w.listings == nil {
		w.listings = map[listingKey]*listing{}
	}
}

// Walk visits the values of a piece, and checks its syntax.
func (w *Walker) Walk(piece *edit.Piece) error {
	w.piece, w.err = piece, nil
	w.line, w.counted = piece.Line, 0
	for _, l := range w.listings {
		l.start = nil
	}
	w.scan.Reset(piece.Raw)
	w.Coverage.Rows = w.Coverage.Rows || string(piece.Raw) != "{}" && string(piece.Raw) != "[]"
	if piece.Partial {
		w.enter(piece.Path, w.scan.Peek())
		w.children(piece.First)
		w.compactTexts()
	} else {
		w.step(w.root, nil, 0)
		w.texts = w.texts[:0]
	}
	if w.err == nil && w.scan.End() && w.scan.Strict() {
		return nil
	}
	// Broken syntax explains whatever else seemed wrong.
	if err := piece.Err(); err != nil {
		return err
	}
	return w.err
}

// Finish ends the arrays and objects that were given in pieces.
func (w *Walker) Finish() {
	for len(w.frames) > 0 {
		w.leave()
	}
	w.piece = nil
}

// enter leaves the large values that a path does not lie in, and enters the others on its way.
func (w *Walker) enter(path record.Path, kind record.Kind) {
	common := 0
	for common < min(len(path), len(w.path)) && sameStep(path[common], w.path[common]) {
		common++
	}
	for len(w.frames) > common+1 {
		w.leave()
	}
	for depth := len(w.frames); depth <= len(path); depth++ {
		next := frame{cursor: w.root, kind: kind, texts: len(w.texts)}
		if depth > 0 {
			parent := w.frames[depth-1]
			w.path = append(w.path, path[depth-1])
			next.cursor = parent.cursor.Step(path[depth-1])
			next.covered = stronger(parent.covered, w.ruleAt(next.cursor))
		}
		if depth < len(path) {
			next.kind = record.Array
			if path[depth].Index < 0 {
				next.kind = record.Object
			}
		}
		w.frames = append(w.frames, next)
	}
}

func (w *Walker) leave() {
	w.endFrame()
	w.path = w.path[:max(0, len(w.frames)-1)]
}

func sameStep(a, b record.Step) bool { return a.Index == b.Index && bytes.Equal(a.Key, b.Key) }

func stronger(a, b *Pointer) *Pointer {
	if b.action() >= a.action() {
		return b
	}
	return a
}

// ruleAt returns the strongest pointer that names the current value, and counts all that do as matched.
func (w *Walker) ruleAt(c *Cursor) (rule *Pointer) {
	if c == nil {
		return nil
	}
	for _, p := range c.ending {
		switch w.judge(p) {
		case holds:
			w.Coverage.match(p)
			if rule == nil {
				rule = p
			}
		case fails:
			w.Coverage.Reached = true
			w.markPresent(c)
		}
	}
	return rule
}

// step takes the next value, which lies at a cursor.
func (w *Walker) step(c *Cursor, covered *Pointer, from int) {
	own := w.ruleAt(c)
	rule := stronger(covered, own)
	kind := w.scan.Peek()
	w.value = Value{Rule: rule, Offset: w.scan.Offset(), From: from}
	switch {
	case rule.action() == Drop:
		w.drop(c)
	case rule.action().Removes():
		w.replace(c, rule, kind)
	case c == nil && rule == nil && kind == record.Array && w.isTextInPieces():
		w.addText()
		w.report(Unruled, w.scan.Value())
	case c == nil && rule != nil:
		w.scan.Value()
	case own == nil && w.missed(c, kind):
	case kind >= record.Array:
		w.container(c, rule)
	case rule == nil:
		w.unruled(c, w.scan.Value())
	default:
		w.scan.Value()
	}
}

func (w *Walker) report(finding Finding, raw []byte) {
	if raw != nil && w.err == nil {
		w.value.Finding, w.value.Raw, w.value.Path = finding, raw, w.path
		w.err = w.visit(&w.value)
	}
}

func (w *Walker) drop(c *Cursor) {
	raw := w.scan.Value()
	w.Coverage.Match(c, raw)
	if !isBlank(raw) {
		w.markPresent(c)
	}
	parent := w.frames[len(w.frames)-1]
	w.value.Positional = parent.kind == record.Array && parent.cursor.others.Action() != Drop &&
		w.value.Rule.conditions == nil
	w.report(Ruled, raw)
}

// isBlank takes NaN for null, as pandas does.
func isBlank(raw []byte) bool {
	return record.KindOf(raw) == record.Null || string(raw) == `""` || string(raw) == "NaN"
}

// isMissing reports whether a value stands for none. A cell has no null, so R writes NA and pandas nothing.
func (w *Walker) isMissing(raw []byte) bool {
	if record.KindOf(raw) != record.String {
		return isBlank(raw)
	}
	return w.piece.Cells && record.Missing(raw[1:len(raw)-1])
}

// replace takes a value under a hash or seal rule: a string, or a list of them.
func (w *Walker) replace(c *Cursor, rule *Pointer, kind record.Kind) {
	if kind == record.Array {
		w.container(c, rule)
		return
	}
	isDigest := kind == record.Object && IsDigest(w.piece.Raw[w.value.Offset:])
	if kind == record.Object && !isDigest && c != nil && len(c.through) > 0 {
		w.container(c, nil)
		return
	}
	raw := w.scan.Value()
	isMissing := w.isMissing(raw)
	if !isMissing && !isBlank(raw) {
		w.markPresent(c)
	}
	switch {
	case isMissing || isDigest || IsDigest(inCell(raw, w.piece.Cells)):
	case kind == record.String:
		w.report(Ruled, raw)
	default:
		w.value.Last = true
		w.report(Misfit, raw)
	}
}

// missed takes a value in which the pointers through a cursor cannot go on, and reports whether it did.
func (w *Walker) missed(c *Cursor, kind record.Kind) bool {
	if c == nil || kind == record.Null || c.fits(kind) {
		return false
	}
	w.applying = w.applying[:0]
	for _, p := range c.through {
		if removes(p) && w.judge(p) != fails {
			w.applying = append(w.applying, p)
		}
	}
	if len(w.applying) == 0 {
		return false
	}
	raw := w.scan.Value()
	if isEmpty := isBlank(raw) || kind == record.Array && len(bytes.Trim(raw, "[] \t\r\n")) == 0; !isEmpty {
		w.value.Rule = w.applying[0]
		w.report(Misfit, raw)
	}
	return true
}

func (w *Walker) unruled(c *Cursor, raw []byte) {
	if len(raw) < LongText || record.KindOf(raw) != record.String || IsDigest(inCell(raw, w.piece.Cells)) {
		return
	}
	if w.root.Removal() != nil && IsLongText(raw) {
		if c != nil {
			isUndecided := func(p *Pointer) bool { return removes(p) && w.judge(p) == undecided }
			if i := slices.IndexFunc(c.ending, isUndecided); i >= 0 {
				w.value.Rule = c.ending[i]
				w.report(Undecided, raw)
				return
			}
		}
		w.addText()
	}
	w.report(Unruled, raw)
}

// longKey takes a text that is used as a key, as in a map from passages to their scores. It counts as
// a text of its object.
func (w *Walker) longKey(key []byte, offset int) {
	w.value = Value{Offset: offset, From: offset}
	w.report(Unruled, record.AppendQuote(nil, key))
}

func (w *Walker) container(c *Cursor, covered *Pointer) {
	w.frames = append(w.frames, frame{c, w.scan.Peek(), w.scan.Offset(), covered, 0, len(w.texts)})
	count := w.children(0)
	w.endFrame()
	// An empty list is a field that has nothing in it, not one that is missing.
	if count == 0 && c.Removal() != nil && (covered.action().Removes() || c.others != nil) {
		w.Coverage.Reached = true
		w.markPresent(c)
	}
}

// children walks the array or object that comes next, which is the innermost frame.
func (w *Walker) children(first int) (count int) {
	parent := w.frames[len(w.frames)-1]
	w.scan.Enter(parent.kind)
	for ; w.err == nil; count++ {
		from, step := w.scan.Offset(), record.Step{Index: first + count}
		if parent.kind == record.Object && w.scan.NextKey() {
			step = record.Step{Key: w.scan.Key(), Index: -1}
		} else if parent.kind == record.Object || !w.scan.NextElement() {
			break
		}
		below := parent.cursor.Step(step)
		isPublished := parent.covered == nil && below.Action() != Drop
		if len(step.Key) >= LongText && isPublished && !w.piece.Cells {
			w.longKey(step.Key, from)
		}
		w.path = append(w.path, step)
		w.step(below, parent.covered, from)
		w.path = w.path[:len(w.path)-1]
	}
	return count
}

// markPresent notes in each frame that the field on the way to a cursor is there.
func (w *Walker) markPresent(c *Cursor) {
	for i := len(w.frames) - 1; i >= 0; i-- {
		if c != nil {
			w.frames[i].present |= c.bit
		}
		c = w.frames[i].cursor
	}
}
