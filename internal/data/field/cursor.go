package field

import (
	"cmp"
	"maps"
	"slices"
	"strconv"

	"pubcheck/internal/data/record"
)

// Cursor is what the rules say about one place in a record. A nil Cursor is a place that no rule
// reaches, and all methods accept it. It is safe for concurrent use.
type Cursor struct {
	ending  []*Pointer // those that name this place, strongest first
	through []*Pointer // those that lead further
	action  Action     // the strongest of those without a condition
	keeps   bool
	shared  bool // a rule looks from one value below to another, for its URL or its condition

	named  map[string]*Cursor
	others *Cursor
	// fields are the named cursors at or below which something is removed; a row should have each.
	fields []*Cursor
	bit    uint64 // of this cursor among its parent's fields
}

// newCursor merges the pointers with * at a depth into those with a name, so that a walk needs one cursor.
func newCursor(pointers []*Pointer, depth int) *Cursor {
	if len(pointers) == 0 {
		return nil
	}
	c := &Cursor{named: map[string]*Cursor{}}
	byStep := map[string][]*Pointer{}
	for _, pointer := range pointers {
		c.keeps = c.keeps || pointer.Action == Keep
		c.shared = c.shared || pointer.looksFrom(depth)
		if len(pointer.steps) > depth {
			c.through = append(c.through, pointer)
			byStep[pointer.steps[depth]] = append(byStep[pointer.steps[depth]], pointer)
			continue
		}
		c.ending = append(c.ending, pointer)
		if pointer.conditions == nil {
			c.action = max(c.action, pointer.Action)
		}
	}
	slices.SortStableFunc(c.ending, func(a, b *Pointer) int { return cmp.Compare(b.Action, a.Action) })
	c.others = newCursor(byStep[anyStep], depth+1)
	for _, step := range slices.Sorted(maps.Keys(byStep)) {
		if step == anyStep {
			continue
		}
		below := newCursor(slices.Concat(byStep[step], byStep[anyStep]), depth+1)
		c.named[step] = below
		if slices.ContainsFunc(byStep[step], removes) {
			// A field past the 64th has no bit, and so counts as missing, which errs on the safe side.
			below.bit = 1 << len(c.fields)
			c.fields = append(c.fields, below)
		}
	}
	return c
}

func removes(p *Pointer) bool { return p.Action.Removes() }

// Action is what happens to the value here, by the rules that have no condition.
func (c *Cursor) Action() Action {
	if c == nil {
		return None
	}
	return c.action
}

// Removal returns a pointer that removes something at or below this place, or nil.
func (c *Cursor) Removal() *Pointer {
	if c == nil {
		return nil
	}
	for _, pointers := range [...][]*Pointer{c.ending, c.through} {
		if i := slices.IndexFunc(pointers, removes); i >= 0 {
			return pointers[i]
		}
	}
	return nil
}

// Key moves to a member of an object.
func (c *Cursor) Key(key []byte) *Cursor {
	if c == nil {
		return nil
	}
	if below, ok := c.named[string(key)]; ok {
		return below
	}
	return c.others
}

// Index moves to an element of an array.
func (c *Cursor) Index(i int) *Cursor {
	if c == nil {
		return nil
	}
	if len(c.named) == 0 {
		return c.others
	}
	var digits [20]byte
	return c.Key(strconv.AppendInt(digits[:0], int64(i), 10))
}

// Step moves to a member or an element.
func (c *Cursor) Step(step record.Step) *Cursor {
	if step.Index >= 0 {
		return c.Index(step.Index)
	}
	return c.Key(step.Key)
}

// At moves along a path.
func (c *Cursor) At(path record.Path) *Cursor {
	for _, step := range path {
		c = c.Step(step)
	}
	return c
}

// Keeps reports whether a keep rule names this place or one below it.
func (c *Cursor) Keeps() bool { return c != nil && c.keeps }

// Follow moves along some keys. On the way it passes the strongest action above or at its end.
func (c *Cursor) Follow(keys []string) (end *Cursor, passed Action) {
	for _, key := range keys {
		c = c.Key([]byte(key))
		passed = max(passed, c.Action())
	}
	return c, passed
}

// Splits reports whether the rules can be applied to a large array or object a few children at a time.
func (c *Cursor) Splits(path record.Path, kind record.Kind) bool {
	c = c.At(path)
	return c == nil || !c.shared && !slices.ContainsFunc(c.ending, removes) && c.fits(kind)
}

// fits reports whether the pointers that remove something further down can go on in a kind of value.
// One is enough, since several may be written for the shapes that a field takes.
func (c *Cursor) fits(kind record.Kind) bool {
	if kind == record.Object || !slices.ContainsFunc(c.through, removes) {
		return true
	}
	if kind != record.Array {
		return false
	}
	for step := range c.named {
		if _, err := strconv.Atoi(step); err == nil {
			return true
		}
	}
	return c.others.Removal() != nil
}
