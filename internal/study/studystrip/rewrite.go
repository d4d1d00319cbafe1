package studystrip

import (
	"fmt"
	"strings"

	"pubcheck/internal/data/edit"
	"pubcheck/internal/data/field"
	"pubcheck/internal/data/record"
	"pubcheck/internal/scan/leak"
	"pubcheck/internal/strip"
	"pubcheck/internal/study"
)

// rewriter is the filter for a study's files. It copies JSON token by token, with the white space
// between, so that numbers, escapes, key order and layout stay as they were.
type rewriter struct {
	plan     *plan
	work     *strip.Work
	place    study.Place
	shape    *shape
	snapshot bool // no string may pass study.MaxString, and no key may be "text"
	compact  bool // white space between tokens goes
	counts   Counts

	piece *edit.Piece
	scan  record.Scanner
	steps record.Path
	out   []byte
	err   error // the first fault in the piece

	page  pageState
	joins [identifier + 1]map[string]joined // by role; see joinKey
}

func (p *plan) filter(of func() *shape) func(*strip.Work) strip.Filter {
	return func(work *strip.Work) strip.Filter {
		w, reused := p.rewriters.Get().(*rewriter)
		if !reused {
			w = &rewriter{plan: p}
		}
		w.work, w.place, w.shape, w.counts = work, study.Locate(work.Source), of(), Counts{}
		w.snapshot, w.compact = w.place.Kind == study.SnapshotFile, w.place.Kind == study.CacheFile
		return w
	}
}

func (w *rewriter) Done(redacted leak.Counts) {
	w.counts.EmailsRedacted = redacted.Email
	switch w.place.Kind {
	case study.SnapshotFile:
		w.counts.Snapshots++
		w.plan.count(w.place.Set, w.counts)
	case study.LabelFile:
		w.counts.Labels++
		w.plan.count(w.place.Set, w.counts)
	}
	w.piece, w.out = nil, nil
	w.plan.rewriters.Put(w)
}

// Splits allows the arrays and objects that are only copied.
func (w *rewriter) Splits(path record.Path, kind record.Kind) bool {
	s, known := w.shape.follow(path)
	return known && !w.compact && s.does() == plain && s.admits(kind)
}

func (w *rewriter) Edit(out []byte, piece *edit.Piece, rules *field.Cursor) ([]byte, error) {
	w.piece, w.out, w.err = piece, out, nil
	w.steps = append(w.steps[:0], piece.Path...)
	w.page.reset()
	w.scan.Reset(piece.Raw)
	if len(piece.Path) == 0 && !w.shape.open && w.scan.Peek() != record.Object {
		w.failf(0, "%s stands where an object should", w.scan.Peek())
	}
	s, _ := w.shape.follow(piece.Path)
	w.value(s, rules.At(piece.Path), &container{})
	if !w.scan.End() || !w.scan.Strict() {
		if err := piece.Err(); err != nil {
			return nil, err
		}
	}
	return w.out, w.err
}

// value writes the next value, and reports whether it is to stay in its container.
func (w *rewriter) value(s *shape, rules *field.Cursor, in *container) bool {
	kind, role := w.scan.Peek(), s.does()
	isRemoved := role == pageText || role == blockText || role == withheld
	if isRemoved && rules.Action() == field.Keep {
		w.leaveOut("no keep rule can publish this")
	}
	switch {
	case role == withheld:
		return w.skip()
	case rules.Action().Removes() && !isRemoved:
		w.out = append(w.out, w.scan.Value()...) // for the rule, which comes next
	case !s.admits(kind):
		w.leaveOut(kind.String() + " where the schema has none")
		return w.skip()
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
	opening := w.scan.Offset()
	w.out = append(w.out, '{')
	w.scan.Enter(record.Object)
	from := w.scan.Offset()
	for ; w.scan.NextKey(); from = w.scan.Offset() {
		key := w.scan.Key()
		mark := w.begin(&c, from)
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
	case w.snapshot && string(key) == "text" && below == nil && !rules.Action().Removes():
		w.leaveOut("a text key, which no published snapshot may have")
	case known || rules.Action() != field.None:
		return w.value(below, rules, in)
	case rules.Keeps() && w.scan.Peek() >= record.Array:
		// A rule admits only something deeper, so no key on the way there is known.
		return w.value(&shape{kind: w.scan.Peek()}, rules, in)
	default:
		w.leaveOut("a key that the schema does not know; a keep rule would publish it")
	}
	return w.skip()
}

func (w *rewriter) array(s *shape, rules *field.Cursor) {
	var c container
	seen := map[string]bool{}
	first := 0
	if len(w.steps) == len(w.piece.Path) {
		first = w.piece.First
	}
	w.out = append(w.out, '[')
	w.scan.Enter(record.Array)
	from := w.scan.Offset()
	for i := first; w.scan.NextElement(); i, from = i+1, w.scan.Offset() {
		mark := w.begin(&c, from)
		start := len(w.out)
		w.steps = append(w.steps, record.Step{Index: i})
		var stays bool
		if s != nil && !s.open && s.others == nil {
			stays = w.member(s, nil, rules.Index(i), &c)
		} else {
			stays = w.value(s.element(), rules.Index(i), &c)
		}
		if s.does() == distinct {
			redacted := string(w.work.Redact(w.out[start:], leak.Options{File: w.work.Path}))
			w.out = append(w.out[:start], redacted...)
			stays, seen[redacted] = stays && !seen[redacted], true
		}
		w.end(&c, mark, stays)
	}
	w.close(from)
}

func (w *rewriter) skip() (stays bool) {
	w.scan.Value()
	return false
}

const maxShownKey = 60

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
	w.work.Notice(pattern.String(), "left out: "+what)
}

// failf refuses the piece because of the current value, which starts at an offset.
func (w *rewriter) failf(offset int, format string, args ...any) {
	w.failAt(offset, w.steps.Pointer(), fmt.Errorf(format, args...))
}

func (w *rewriter) failAt(offset int, pointer string, cause error) {
	if w.err == nil {
		w.err = strip.At(w.piece, offset, pointer, cause)
	}
}
