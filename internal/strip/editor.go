package strip

import (
	"bytes"
	"errors"
	"fmt"
	"sync"

	"pubcheck/internal/data/edit"
	"pubcheck/internal/data/field"
	"pubcheck/internal/data/record"
	"pubcheck/internal/scan/leak"
)

// editor takes the pieces of a file through the filter, the rules and redaction. All else keeps its
// spelling: numbers, escapes, key order and layout.
type editor struct {
	Work
	job    *Job
	rules  *field.Cursor
	filter Filter
	walker field.Walker
	keys   map[string]int // of large objects; see numberKeys

	hasTextInHeader bool

	original *edit.Piece
	piece    edit.Piece // as the filter left it
	out      []byte
	start    int // of the piece in out
	done     int // how much of the piece is in out
	buffers
}

// buffers are kept from one file to the next.
type buffers struct {
	plain, filtered, decoded, marked []byte
	sealed                           [][]byte // what belongs at each sealMark
}

var editors = sync.Pool{New: func() any { return new(editor) }}

// maxPooled keeps the buffers of one very large record from staying in memory.
const maxPooled = 8 << 20

func newEditor(j *Job, name string, rules *field.Cursor) *editor {
	e := editors.Get().(*editor)
	e.Work = Work{Source: name, Path: j.Path, run: j.run, how: j.how}
	e.job, e.rules, e.filter, e.keys, e.hasTextInHeader = j, rules, nil, nil, false
	e.walker.Start(rules, e.visit)
	if j.how.NewFilter != nil {
		e.filter = j.how.NewFilter(&e.Work)
	}
	return e
}

func (e *editor) Flush(last bool) error {
	err := e.run.ctx.Err()
	if !last {
		return err
	}
	e.walker.Finish()
	if e.filter != nil {
		e.filter.Done(e.redacted)
	}
	e.coverage = e.walker.Coverage
	e.coverage.Rows = e.coverage.Rows || e.hasTextInHeader
	if e.how.Closed {
		e.coverage.ForgetStrays()
	}
	e.job.add(&e.tally, e.Source)
	if max(cap(e.plain), cap(e.filtered), cap(e.decoded), cap(e.marked)) <= maxPooled {
		*e = editor{walker: e.walker, buffers: e.buffers}
		editors.Put(e)
	}
	return err
}

func (e *editor) Splits(path record.Path, kind record.Kind, _ []byte) bool {
	if len(path) > 0 && e.Contains(record.AppendQuote(nil, path[len(path)-1].Key), leak.Options{File: e.Path}) {
		return false // a key is redacted with its value
	}
	return e.rules.Splits(path, kind) && (e.filter == nil || e.filter.Splits(path, kind))
}

func (e *editor) Removes(column []string) bool {
	// A table of one row without a header has no piece, and its text would pass as a column's name.
	if field.IsLongText(record.AppendQuote(nil, column[0])) {
		e.hasTextInHeader = true
	}
	_, passed := e.rules.Follow(column)
	return passed == field.Drop
}

func (e *editor) Edit(out []byte, piece *edit.Piece) ([]byte, error) {
	e.original, e.piece = piece, *piece
	if err := e.prepare(); err != nil {
		return nil, err
	}
	e.out, e.start, e.done, e.sealed = out, len(out), 0, e.sealed[:0]
	// Without rules, the walk is only for the syntax, which a filter has checked, and for quotations.
	if e.rules != nil || e.filter == nil || !e.how.HoldsPages && field.HasLongString(e.piece.Raw) {
		if err := e.walker.Walk(&e.piece); err != nil {
			return nil, err
		}
	}
	e.copyTo(len(e.piece.Raw))
	if err := e.redactPiece(); err != nil {
		return nil, err
	}
	if e.how.Guard != nil {
		if pointer, err := e.how.Guard(e.out[e.start:]); err != nil {
			_, offset := record.Find(piece.Raw, pointer)
			return nil, At(piece, offset, piece.Path.Pointer()+pointer, err)
		}
	}
	return e.placeSealed()
}

// prepare gives the piece its line ends, and passes it through the filter.
func (e *editor) prepare() (err error) {
	// Only white space can hold a carriage return, and the output shall not depend on who saved the file.
	if bytes.IndexByte(e.piece.Raw, '\r') >= 0 {
		if err := e.piece.Err(); err != nil {
			return err
		}
		e.plain = e.plain[:0]
		for part := range bytes.SplitSeq(e.piece.Raw, []byte("\r")) {
			e.plain = append(e.plain, part...)
		}
		e.piece.Raw = e.plain
	}
	if e.filter == nil {
		return nil
	}
	// A rule for what the filter removes has done its job.
	e.walker.Coverage.Match(e.rules.At(e.piece.Path), e.piece.Raw)
	e.filtered, err = e.filter.Edit(e.filtered[:0], &e.piece, e.rules)
	e.piece.Raw = e.filtered
	return err
}

// copyTo copies the piece up to an offset, without the comma after a first child that was dropped.
func (e *editor) copyTo(offset int) {
	text := e.piece.Raw[e.done:offset]
	if e.done > 0 && (e.out[len(e.out)-1] == '{' || e.out[len(e.out)-1] == '[') {
		if rest, found := bytes.CutPrefix(bytes.TrimLeft(text, " \t\n"), []byte(",")); found {
			text = rest
		}
	}
	e.out, e.done = append(e.out, text...), offset
}

func (e *editor) visit(v *field.Value) error {
	var err error
	switch v.Finding {
	case field.Ruled:
		err = e.apply(v)
	case field.Misfit:
		err = e.misfit(v)
	case field.Undecided:
		err = fmt.Errorf("the row lacks what the when of the rule for %s asks about; "+
			"add it to the row, or add keep: [%[1]s] to publish such texts", v.Rule.Text)
	case field.Unruled:
		return e.run.quotes.add(e.job.job, e.Source, field.Pattern(v.Path, e.rules), v.Raw) // the search undoes escapes
	}
	if err != nil {
		return e.atValue(v, err)
	}
	return nil
}

func (e *editor) atValue(v *field.Value, cause error) error {
	if e.filter == nil {
		return At(&e.piece, v.Offset, v.Path.Pointer(), cause)
	}
	_, offset := record.Find(e.original.Raw, v.Path[len(e.piece.Path):].Pointer())
	return At(e.original, offset, v.Path.Pointer(), cause)
}

// At places an error at an offset of a piece, where the value that the pointer names starts.
func At(piece *edit.Piece, offset int, pointer string, cause error) error {
	line, column := piece.Position(offset)
	place := fmt.Sprintf("line %d, column %d", line, column)
	if piece.Cells {
		place = fmt.Sprint("line ", piece.Line)
	}
	if pointer != "" {
		place += ", at " + pointer
	}
	return fmt.Errorf("%s: %w", place, cause)
}

// misfit says how the rules could take a value of another type than they expect.
func (e *editor) misfit(v *field.Value) error {
	kind, action, pattern := record.KindOf(v.Raw), v.Rule.Action, field.Pattern(v.Path, e.rules)
	switch {
	case v.Last && kind == record.Object:
		return fmt.Errorf("a %s rule takes strings, and this is an object; "+
			"add its strings to %[1]s, as in %s/KEY or %[2]s/*, or drop it", action, pattern)
	case v.Last:
		return fmt.Errorf("a %s rule takes strings, and this is %s, which would be published as it is; "+
			"use drop: [%s]", action, kind, pattern)
	case kind == record.Array:
		return fmt.Errorf("%s expects an object here, and this is an array; add %s to %s",
			v.Rule.Text, v.Rule.WithStar(len(v.Path)), action)
	case pattern == "":
		return fmt.Errorf("%s expects an object or an array, and the row is %s; put it under a key", v.Rule.Text, kind)
	case kind == record.String:
		return fmt.Errorf("%s expects an array or an object here, and this is a string; "+
			"add %s to %s, or keep: [%s] to publish it", v.Rule.Text, pattern, action, field.Pattern(v.Path, nil))
	}
	return fmt.Errorf("%s expects an array or an object here, and this is %s; add keep: [%s] to publish it",
		v.Rule.Text, kind, field.Pattern(v.Path, nil))
}

var errUnredactable = errors.New("the record cannot be redacted without breaking it; drop the field that holds the leak")

// redactPiece takes the piece whole, since some leaks show only by their key or their neighbour.
func (e *editor) redactPiece() error {
	options := leak.Options{File: e.Path, EveryAmount: e.how.EveryAmount}
	if !e.Contains(e.out[e.start:], options) {
		return nil
	}
	var outer map[string]int
	if e.piece.Partial {
		if e.keys == nil {
			e.keys = map[string]int{}
		}
		outer = e.keys
	}
	redacted, ok := numberKeys(e.Redact(e.out[e.start:], options), e.piece.Base, outer)
	if !ok || bytes.Count(redacted, []byte{sealMark}) != len(e.sealed) {
		return At(e.original, 0, "", errUnredactable)
	}
	e.out = append(e.out[:e.start], redacted...)
	return nil
}
