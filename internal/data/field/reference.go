package field

import (
	"bytes"
	"slices"
	"strconv"
	"strings"

	"pubcheck/internal/data/record"
	"pubcheck/internal/text/weburl"
)

// reference leads from a ruled value to another of its row. Each * in it takes the key or index that
// the same * of the rule's pointer took.
type reference struct {
	text   string
	steps  []string
	shared int   // how many steps it has in common with the pointer
	stars  []int // where the pointer has a * after those
}

// condition holds where its subject has one of the values.
type condition struct {
	subject *reference
	values  []string
}

// newReference reads a pointer, or the key of a sibling of the field that p names.
func (p *Pointer) newReference(text string) (r *reference, err error) {
	r = &reference{text: text}
	if strings.HasPrefix(text, "/") {
		r.steps, err = splitPattern(text)
	} else {
		field := len(p.steps) - 1
		for field > 0 && p.steps[field] == anyStep {
			field--
		}
		r.steps = append(slices.Clone(p.steps[:field]), text)
	}
	for r.shared < min(len(r.steps), len(p.steps))-1 && r.steps[r.shared] == p.steps[r.shared] {
		r.shared++
	}
	for i := r.shared; i < len(p.steps); i++ {
		if p.steps[i] == anyStep {
			r.stars = append(r.stars, i)
		}
	}
	return r, err
}

// looksFrom reports whether a reference of the pointer turns off at a depth.
func (p *Pointer) looksFrom(depth int) bool {
	return p.url != nil && p.url.shared == depth ||
		slices.ContainsFunc(p.conditions, func(c condition) bool { return c.subject.shared == depth })
}

// resolve returns the value that a reference leads to from the walker's place, or nil.
func (w *Walker) resolve(p *Pointer, r *reference) []byte {
	if r.shared >= len(w.frames) {
		return nil
	}
	// The steps that the pointer left open: each *, and the indexes in a list that it names as a whole.
	open := w.open[:0]
	for i := r.shared; i < len(w.path); i++ {
		if i >= len(p.steps) || slices.Contains(r.stars, i) {
			open = append(open, w.path[i])
		}
	}
	w.open = open
	value, level := w.piece.Raw[w.frames[r.shared].offset:], 0
	descend := func(step record.Step) {
		value = w.listing(r, level).child(value, step)
		level++
	}
	for _, key := range r.steps[r.shared:] {
		switch {
		case key != anyStep:
			descend(record.Step{Key: []byte(key), Index: -1})
		case len(open) > 0 && record.KindOf(value) >= record.Array:
			descend(open[0])
			open = open[1:]
		}
	}
	for ; len(open) > 0 && record.KindOf(value) == record.Array; open = open[1:] {
		descend(open[0])
	}
	return value
}

// listing has the children of the container that a step of a reference last went into, so that the
// many values of a parallel array cost one reading of it.
type listing struct {
	start        *byte
	keys, values [][]byte
	scan         record.Scanner
}

type listingKey struct {
	reference *reference
	level     int
}

func (w *Walker) listing(r *reference, level int) *listing {
	key := listingKey{r, level}
	if w.listings[key] == nil {
		w.listings[key] = &listing{}
	}
	return w.listings[key]
}

func (l *listing) child(container []byte, step record.Step) []byte {
	kind := record.KindOf(container)
	if kind < record.Array {
		return nil
	}
	if l.start != &container[0] {
		l.read(container, kind)
	}
	index := step.Index
	if kind == record.Object {
		index = slices.IndexFunc(l.keys, func(key []byte) bool { return step.Index < 0 && bytes.Equal(key, step.Key) })
	} else if number, err := strconv.Atoi(string(step.Key)); index < 0 && err == nil {
		index = number
	}
	if index < 0 || index >= len(l.values) {
		return nil
	}
	return l.values[index]
}

func (l *listing) read(container []byte, kind record.Kind) {
	l.start, l.keys, l.values = &container[0], l.keys[:0], l.values[:0]
	l.scan.Reset(container)
	l.scan.Enter(kind)
	for kind == record.Object && l.scan.NextKey() || kind == record.Array && l.scan.NextElement() {
		l.keys, l.values = append(l.keys, l.scan.Key()), append(l.values, l.scan.Value())
	}
}

// verdict is whether the conditions of a pointer hold.
type verdict int

const (
	fails     verdict = iota
	undecided         // a subject is missing or empty
	holds
)

func (w *Walker) judge(p *Pointer) verdict {
	result := holds
	for _, c := range p.conditions {
		value := w.resolve(p, c.subject)
		if record.KindOf(value) == record.String {
			value = bytes.TrimSpace(record.Unquote(value))
		} else if record.KindOf(value) == record.Null || record.KindOf(value) >= record.Array {
			value = nil
		}
		// pandas writes 1 as 1.0 in a column that has a gap.
		whole, _ := bytes.CutSuffix(value, []byte(".0"))
		matches := func(wanted string) bool { return bytes.EqualFold(value, []byte(wanted)) || string(whole) == wanted }
		switch {
		case slices.ContainsFunc(c.values, matches):
		case len(value) == 0:
			result = undecided
		default:
			return fails
		}
	}
	return result
}

// URL returns the address of the page that a text under a seal rule came from, or "".
func (w *Walker) URL(p *Pointer, text string) string {
	if p.url == nil {
		url, _ := weburl.Leading(text)
		return url
	}
	value := w.resolve(p, p.url)
	if record.KindOf(value) == record.Array {
		// Of several URLs, nothing says which is this text's.
		var list listing
		list.read(value, record.Array)
		if len(list.values) == 1 {
			value = list.values[0]
		}
	}
	if record.KindOf(value) != record.String {
		return ""
	}
	url := bytes.TrimSpace(record.Unquote(value))
	if record.Missing(url) {
		return ""
	}
	return string(url)
}

// Hides reports whether the rules remove the URL that a seal pointer would publish.
func (c *Cursor) Hides(p *Pointer) bool {
	if p.url == nil {
		return false
	}
	_, passed := c.Follow(p.url.steps)
	return passed.Removes()
}
