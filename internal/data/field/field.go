// Package field follows the pointers of the strip rules in pubcheck.yaml through JSON values.
package field

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"pubcheck/internal/config"
	"pubcheck/internal/data/record"
)

// Action is what a rule does to a value. Where rules meet, the one that publishes least wins.
type Action int

// The actions, from the weakest.
const (
	None Action = iota
	Keep
	Hash
	Drop
)

// String is the action's key in a rule.
func (a Action) String() string { return [...]string{"", "keep", "hash", "drop"}[a] }

// Pointer is one pointer of one rule.
type Pointer struct {
	Rule   *config.StripRule
	Action Action
	Text   string
	steps  []string
}

// Rules are the pointers of all strip rules, in the order of the configuration.
type Rules []*Pointer

// Compile reads the strip rules of a configuration.
func Compile(cfg *config.Config) (Rules, error) {
	var rules Rules
	for i := range cfg.Strip {
		rule := &cfg.Strip[i]
		for action, texts := range [...][]string{Keep: rule.Keep, Hash: rule.Hash, Drop: rule.Drop} {
			for _, text := range texts {
				steps, err := record.SplitPointer(text)
				if err != nil {
					return nil, fmt.Errorf("%s:%d: %w", cfg.Name, rule.Line, err)
				}
				rules = append(rules, &Pointer{rule, Action(action), text, steps})
			}
		}
	}
	return rules, nil
}

// For returns the cursor at the top of each record of a file that goes by any of the names, or nil
// if no rule names it. A rule for a file also holds for it compressed, and one for a run in
// data/runs/ also where strip moves it.
func (r Rules) For(names ...string) *Cursor {
	for _, name := range names {
		if run, ok := strings.CutPrefix(name, "results/"); ok && len(r) > 0 {
			names = append(slices.Clip(names), "data/runs/"+run)
		}
	}
	var pointers []*Pointer
	for _, pointer := range r {
		if slices.ContainsFunc(names, func(name string) bool {
			return pointer.Rule.Files.Match(name) || pointer.Rule.Files.Match(record.Uncompressed(name))
		}) {
			pointers = append(pointers, pointer)
		}
	}
	return newCursor(pointers, 0)
}

// Cursor is what the rules say about one place in a record. A nil Cursor is a place that no rule
// reaches, and all methods accept it. It is safe for concurrent use.
type Cursor struct {
	ending []*Pointer
	action Action
	keeps  bool
	named  map[string]*Cursor
	others *Cursor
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
		if len(pointer.steps) == depth {
			c.ending, c.action = append(c.ending, pointer), max(c.action, pointer.Action)
		} else {
			byStep[pointer.steps[depth]] = append(byStep[pointer.steps[depth]], pointer)
		}
	}
	c.others = newCursor(byStep["*"], depth+1)
	for step, below := range byStep {
		if step != "*" {
			c.named[step] = newCursor(append(below, byStep["*"]...), depth+1)
		}
	}
	return c
}

// Action is what happens to the value here.
func (c *Cursor) Action() Action {
	if c == nil {
		return None
	}
	return c.action
}

// Ending lists the pointers that name this place.
func (c *Cursor) Ending() []*Pointer {
	if c == nil {
		return nil
	}
	return c.ending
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
	var digits [20]byte
	return c.Key(strconv.AppendInt(digits[:0], int64(i), 10))
}

// Keeps reports whether a keep rule names this place or one below it.
func (c *Cursor) Keeps() bool { return c != nil && c.keeps }

// DropsAll reports whether every element of the array here is dropped.
func (c *Cursor) DropsAll() bool { return c != nil && c.others.Action() == Drop }

// Follow moves along a pointer. On the way it passes the strongest action above or at its end.
func (c *Cursor) Follow(pointer string) (end *Cursor, passed Action) {
	steps, _ := record.SplitPointer(pointer)
	for _, step := range steps {
		c = c.Key([]byte(step))
		passed = max(passed, c.Action())
	}
	return c, passed
}

// Each visits every value that a rule names, at or below a value, outer ones first. The pointer is
// that of the value, and grows on the way down. It stops silently where the JSON is broken.
func (c *Cursor) Each(value []byte, pointer string, visit func(at *Cursor, pointer string, value []byte)) {
	if c == nil {
		return
	}
	if c.action != None {
		visit(c, pointer, value)
	}
	if len(c.named) == 0 && c.others == nil {
		return
	}
	switch record.KindOf(value) {
	case record.Object:
		for key, member := range record.Members(value) {
			if below := c.Key(key); below != nil {
				below.Each(member, pointer+"/"+record.Escape(string(key)), visit)
			}
		}
	case record.Array:
		for i, element := range record.Elements(value) {
			if below := c.Index(i); below != nil {
				below.Each(element, pointer+"/"+strconv.Itoa(i), visit)
			}
		}
	}
}
