package strip

import (
	"bytes"
	"errors"
	"fmt"
	"strings"

	"pubcheck/internal/data/field"
	"pubcheck/internal/data/record"
	"pubcheck/internal/study"
	"pubcheck/internal/text/digest"
	"pubcheck/internal/text/wtf8"
)

// treatment is how the records of one file are rewritten.
type treatment struct {
	path     string // of the output
	shape    *shape
	rules    *field.Cursor
	snapshot bool // no string may pass study.MaxString, and no key may be "text"
	ofRun    bool // money in it can only be what the run cost
	compact  bool // white space between tokens goes
}

// rewriter copies JSON records token by token, with the white space between them, so that numbers,
// escapes, key order and layout stay as they were. It is reused, by one goroutine at a time.
type rewriter struct {
	treatment
	tally

	input []byte // a whole document
	rec   *record.Record
	scan  record.Scanner
	steps record.Path
	out   []byte
	err   error // the first fault in the record

	page     pageState
	decoded  []byte
	joins    [identifier + 1]map[string]joined // by role; see joinKey
	renumber bool                              // see redactRecord
}

// record appends what may be published of a record to out.
func (w *rewriter) record(rec *record.Record, rules *field.Cursor) error {
	start := len(w.out)
	w.rec, w.err, w.steps = rec, nil, w.steps[:0]
	w.page.reset()
	w.scan.Reset(rec.Raw)
	if w.shape != nil && !w.shape.open && w.scan.Peek() != record.Object {
		w.failf(0, "%s stands where an object should", w.scan.Peek())
	}
	if !w.value(w.shape, rules, &container{}) {
		w.out = append(w.out, "null"...)
	}
	if !w.scan.End() || !w.scan.Strict() {
		if err := rec.Err(); err != nil {
			return err
		}
	}
	if w.err != nil {
		return w.err
	}
	if bytes.IndexByte(w.out[start:], '\r') >= 0 {
		// Only white space can hold one, and line endings shall not depend on who saved the file.
		w.out = append(w.out[:start], bytes.ReplaceAll(w.out[start:], []byte("\r\n"), []byte("\n"))...)
	}
	w.redactRecord(start)
	if w.shape == nil || w.shape.open {
		w.refusePages(w.out[start:])
	}
	return w.err
}

// refusePages keeps a copy of a snapshot's pages from passing in a file that has no schema.
func (w *rewriter) refusePages(written []byte) {
	if study.MayHoldPages(written) {
		study.FindText(written, false, func(text study.Text) {
			_, offset := record.Find(w.rec.Raw, text.Pointer)
			w.failAt(offset, w.rec.Pointer()+text.Pointer, errors.New("this is the text of a page, outside a snapshot; give it a hash or drop rule"))
		})
	}
}

// value writes the next value, and reports whether it is to stay in its container.
func (w *rewriter) value(s *shape, rules *field.Cursor, in *container) bool {
	kind := w.scan.Peek()
	if rules.Action() != field.None {
		w.match(rules)
		removedAnyway := s.does() == pageText || s.does() == blockText || s.does() == private
		if rules.Action() == field.Keep && removedAnyway {
			w.leaveOut("no keep rule can publish this")
		} else if rules.Action() != field.Keep && !removedAnyway {
			return w.applyRule(rules)
		}
	}
	switch role := s.does(); {
	case role == private:
		return w.skip(rules)
	case !s.admits(kind):
		w.leaveOut(kind.String() + " where the schema has none")
		return w.skip(rules)
	case kind == record.Object:
		w.object(s, rules)
	case kind == record.Array:
		w.array(s, rules)
	case role >= pageText && role != block:
		return w.pageValue(role, in)
	case kind == record.String:
		return w.text(role, w.scan.Value())
	default:
		w.out = append(w.out, w.scan.Value()...)
	}
	return true
}

func (w *rewriter) object(s *shape, rules *field.Cursor) {
	var c container
	var seen map[string]int
	if w.renumber {
		seen = map[string]int{}
	}
	opening := w.scan.Offset()
	w.out = append(w.out, '{')
	w.scan.Enter(record.Object)
	from := w.scan.Offset()
	for ; w.scan.NextKey(); from = w.scan.Offset() {
		key := w.scan.Key()
		mark := w.begin(&c, from)
		if w.renumber {
			w.numberKey(seen, key, mark)
		}
		w.steps = append(w.steps, record.Step{Key: key, Index: -1})
		w.end(&c, mark, w.member(s, key, rules.Key(key), &c))
	}
	switch s.does() {
	case block:
		w.endBlock(&c, opening)
	case page:
		w.endPage(&c)
	}
	w.close(from)
}

func (w *rewriter) member(s *shape, key []byte, rules *field.Cursor, in *container) bool {
	below, known := s.member(key)
	switch {
	case w.snapshot && string(key) == "text" && below == nil && rules.Action() <= field.Keep:
		w.match(rules)
		w.leaveOut("a text key, which no published snapshot may have")
	case known || rules.Action() != field.None:
		return w.value(below, rules, in)
	case rules.Keeps() && (w.scan.Peek() == record.Object || w.scan.Peek() == record.Array):
		// A rule admits only something deeper, so no key on the way there is known.
		return w.value(&shape{kind: w.scan.Peek()}, rules, in)
	default:
		w.leaveOut(unknownKey)
	}
	return w.skip(rules)
}

func (w *rewriter) array(s *shape, rules *field.Cursor) {
	var c container
	var seen map[string]bool
	if s.does() == distinct {
		seen = map[string]bool{}
	}
	w.out = append(w.out, '[')
	w.scan.Enter(record.Array)
	from := w.scan.Offset()
	for i := 0; w.scan.NextElement(); i, from = i+1, w.scan.Offset() {
		mark := w.begin(&c, from)
		start := len(w.out)
		w.steps = append(w.steps, record.Step{Index: i})
		below := rules.Index(i)
		var stays bool
		if s != nil && !s.open && s.others == nil {
			stays = w.member(s, nil, below, &c)
		} else {
			stays = w.value(s.element(), below, &c)
		}
		if !stays && below.Action() == field.Drop && !rules.DropsAll() {
			w.out, stays = append(w.out, "null"...), true // the elements after it keep their places
		}
		if seen != nil {
			if w.redactRecord(start); seen[string(w.out[start:])] {
				stays = false
			}
			seen[string(w.out[start:])] = true
		}
		w.end(&c, mark, stays)
	}
	w.close(from)
}

// skip passes over the next value. The rules for what it holds have then done their job.
func (w *rewriter) skip(rules *field.Cursor) (stays bool) {
	rules.Each(w.scan.Value(), "", func(at *field.Cursor, _ string, _ []byte) { w.match(at) })
	return false
}

func (w *rewriter) applyRule(rules *field.Cursor) (stays bool) {
	if rules.Action() == field.Drop {
		w.dropped++
		return w.skip(rules)
	}
	offset, value := w.scan.Offset(), w.scan.Value()
	switch kind := record.KindOf(value); {
	case kind == record.String:
		w.hashed++
		w.decoded = wtf8.AppendUnquoted(w.decoded[:0], value)
		w.out = fmt.Appendf(w.out, `{"length":%d,"blake3":"%s"}`, wtf8.Units(w.decoded), digest.Blake3(w.decoded))
	case kind == record.Array || kind == record.Object && !field.IsDigest(value):
		w.failf(offset, "a hash rule takes strings, and this is %s; name its strings with /*, or drop it", kind)
	default:
		w.out = append(w.out, value...)
	}
	return true
}

// leaveOut warns of the current value, with * for each index so that like ones are counted together.
func (w *rewriter) leaveOut(what string) {
	var pattern strings.Builder
	for _, step := range w.steps {
		switch {
		case step.Index >= 0:
			pattern.WriteString("/*")
		case len(step.Key) > maxShownKey:
			pattern.WriteString("/" + record.Quote(string(step.Key)))
		default:
			pattern.WriteString("/" + record.Escape(string(step.Key)))
		}
	}
	w.omit(omission{pattern.String(), what})
}

const maxShownKey = 60

func (w *rewriter) pointer() string { return w.rec.Pointer() + w.steps.Pointer() }

// failf refuses the record because of the current value, which starts at an offset.
func (w *rewriter) failf(offset int, format string, args ...any) {
	w.failAt(offset, w.pointer(), fmt.Errorf(format, args...))
}

func (w *rewriter) failAt(offset int, pointer string, cause error) {
	if w.err != nil {
		return
	}
	line, column := w.rec.Position(offset)
	if pointer != "" {
		pointer = ", at " + pointer
	}
	w.err = fmt.Errorf("line %d, column %d%s: %w", line, column, pointer, cause)
}
