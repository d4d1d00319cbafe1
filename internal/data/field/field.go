// Package field finds the values that the strip rules of pubcheck.yaml name, and those that they left.
package field

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"pubcheck/internal/config"
	"pubcheck/internal/data/record"
	"pubcheck/internal/data/source"
	"pubcheck/internal/files/unwrap"
)

// Action is what a rule does to a value. Where rules meet, the one that publishes least wins.
type Action int

// The actions, from the weakest.
const (
	None Action = iota
	Keep
	Seal
	Hash
	Drop
)

// String is the action's key in a rule.
func (a Action) String() string { return [...]string{"", "keep", "seal", "hash", "drop"}[a] }

// Removes reports whether the action keeps the value from being published.
func (a Action) Removes() bool { return a > Keep }

const anyStep = "*"

// Pointer is one pointer of one rule.
type Pointer struct {
	Rule   *config.StripRule
	Action Action
	Text   string

	index      int // in Rules
	files      *source.Source
	steps      []string
	url        *reference // nil unless it is sealed with a URL from elsewhere in its row
	conditions []condition
}

func (p *Pointer) action() Action {
	if p == nil {
		return None
	}
	return p.Action
}

// WithStar returns the pointer as it would be for an array at a depth.
func (p *Pointer) WithStar(depth int) string {
	return strings.Join(slices.Insert(strings.Split(p.Text, "/"), depth+1, anyStep), "/")
}

// Rules are the pointers of all strip rules. They are safe for concurrent use.
type Rules struct {
	Pointers []*Pointer // in the order of the configuration
	cursors  sync.Map   // by the rules that name a file, so that many files share one
}

// Compile reads the strip rules of a configuration.
func Compile(cfg *config.Config) (*Rules, error) {
	rules := &Rules{}
	for i := range cfg.Strip {
		rule := &cfg.Strip[i]
		for action, texts := range [...][]string{Keep: rule.Keep, Seal: rule.Seal, Hash: rule.Hash, Drop: rule.Drop} {
			for _, text := range texts {
				pointer := &Pointer{Rule: rule, Action: Action(action), Text: text, index: len(rules.Pointers)}
				if err := pointer.compile(); err != nil {
					return nil, fmt.Errorf("%s:%d: %w", cfg.Name, rule.Line, err)
				}
				rules.Pointers = append(rules.Pointers, pointer)
			}
		}
	}
	return rules, nil
}

func (p *Pointer) compile() (err error) {
	p.files, err = source.New(p.Rule.Files, source.Options{})
	if err != nil {
		return err
	}
	p.steps, err = splitPattern(p.Text)
	if err != nil {
		return err
	}
	if url := p.Rule.URL; p.Action == Seal && url != config.URLAtStart && url != p.Text {
		p.url, err = p.newReference(url)
		if err != nil {
			return err
		}
	}
	for _, key := range slices.Sorted(maps.Keys(p.Rule.When)) {
		subject, err := p.newReference(key)
		if err != nil {
			return err
		}
		p.conditions = append(p.conditions, condition{subject, p.Rule.When[key]})
	}
	return nil
}

// splitPattern returns the steps of a pattern, with * for {name} too.
func splitPattern(text string) ([]string, error) {
	pattern, err := record.ParsePattern(text)
	steps := make([]string, len(pattern))
	for i, segment := range pattern {
		steps[i] = segment.Text
		if segment.Any {
			steps[i] = anyStep
		}
	}
	return steps, err
}

// Names reports whether the pointer's rule is for a file that goes by any of the names. A rule for
// a file also holds for it compressed.
func (p *Pointer) Names(names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool {
		return p.names(name) || p.names(unwrap.Uncompressed(name))
	})
}

// names also takes the hidden files in a folder, which a table leaves out: a rule must not miss one.
func (p *Pointer) names(name string) bool {
	_, matches := p.files.Match(name)
	return matches || p.Rule.Files.Match(name)
}

// Enters reports whether a rule names an archive, or members of it.
func (r *Rules) Enters(name string) bool {
	return unwrap.IsArchive(name) && slices.ContainsFunc(r.Pointers, func(p *Pointer) bool { return p.files.Enters(name) })
}

// For returns the cursor at the top of each record of a file, or nil if no rule names it.
func (r *Rules) For(names ...string) *Cursor {
	var pointers []*Pointer
	var key []byte
	for _, pointer := range r.Pointers {
		if pointer.Names(names...) {
			pointers, key = append(pointers, pointer), fmt.Append(key, pointer.index, ",")
		}
	}
	cursor, known := r.cursors.Load(string(key))
	if !known {
		cursor, _ = r.cursors.LoadOrStore(string(key), newCursor(pointers, 0))
	}
	return cursor.(*Cursor)
}
