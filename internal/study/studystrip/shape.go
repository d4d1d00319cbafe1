package studystrip

import (
	"strings"
	"sync"

	"pubcheck/internal/data/record"
	"pubcheck/internal/data/schema"
	"pubcheck/schemas"
)

// shape says what may be written at one place of a record. A nil shape admits anything.
type shape struct {
	kind   record.Kind       // Object or Array; Invalid for any value that holds no other
	keys   map[string]*shape // of an object
	others *shape            // an array's elements, or the members that keys does not name; nil admits none
	open   bool              // admits anything, and only leads to a role
	role   role
}

// role is what strip does with a value other than copy it.
type role uint8

const (
	plain      role = iota
	quotation       // every address goes: a result's title or snippet, a labeller's name
	failure         // a provider's error message
	flag            // a value from a run's command line
	link            // a URL by which records are joined
	identifier      // its values must stay distinct
	note
	distinct // a list without repeats
	withheld // left out, as everybody expects
	page
	pageText
	block
	blockText
	blockStart
	blockEnd
	blockHash
	derived // computed from the text, where there is one
)

func (s *shape) does() role {
	if s == nil {
		return plain
	}
	return s.role
}

// member returns the shape below a key, and whether there may be such a key.
func (s *shape) member(key []byte) (*shape, bool) {
	if s == nil {
		return nil, true
	}
	if below, ok := s.keys[string(key)]; ok {
		return below, true
	}
	return s.others, s.others != nil || s.open
}

// follow returns the shape at a path, and whether the schema knows every step of it.
func (s *shape) follow(path record.Path) (*shape, bool) {
	for _, step := range path {
		below, known := s.member(step.Key)
		if !known {
			return nil, false
		}
		s = below
	}
	return s, true
}

func (s *shape) element() *shape {
	if s == nil {
		return nil
	}
	return s.others
}

// admits refuses an object or array in the place of another kind of value: nothing says what it may hold.
func (s *shape) admits(kind record.Kind) bool {
	return s == nil || s.open || kind == s.kind || kind != record.Object && kind != record.Array
}

var (
	snapshotShape = lazyShape("published-snapshot", map[string]role{
		"engineRuns/*/error":             failure,
		"engineRuns/*/results/*/url":     link,
		"engineRuns/*/results/*/title":   quotation,
		"engineRuns/*/results/*/snippet": quotation,

		"pages/*":            page,
		"pages/*/url":        link,
		"pages/*/finalUrl":   link,
		"pages/*/title":      withheld,
		"pages/*/text":       pageText,
		"pages/*/textLength": derived,
		"pages/*/blake3":     derived,

		"pages/*/blocks/*":         block,
		"pages/*/blocks/*/heading": withheld,
		"pages/*/blocks/*/text":    blockText,
		"pages/*/blocks/*/start":   blockStart,
		"pages/*/blocks/*/end":     blockEnd,
		"pages/*/blocks/*/hash":    blockHash,
		"pages/*/blocks/*/length":  derived,
		"pages/*/blocks/*/blake3":  derived,
	})
	labelShape = lazyShape("label", map[string]role{
		"labeler/id": quotation, "candidates/*/url": link, "candidates/*/note": note, "gold/*/evidence/*/url": link,
	})
	rowShape     = lazyShape("result-row", map[string]role{"itemId": link, "requestId": identifier, "error": failure})
	cacheShape   = lazyShape("judge-cache", map[string]role{"key": withheld, "requestId": identifier})
	packedShape  = lazyShape("judge-cache", map[string]role{"requestId": identifier})
	summaryShape = lazyShape("ledger-summary", nil)
)

// reportShape copies a report. Labellers that differ only in what is redacted become one.
func reportShape() *shape { return openShape("labelers", distinct, quotation) }

func metaShape() *shape { return openShape("flags", plain, flag) }

// openShape admits anything, and gives roles to the value under one key and to those in it.
func openShape(key string, own, inside role) *shape {
	value := &shape{open: true, role: own, others: &shape{open: true, role: inside}}
	return &shape{open: true, keys: map[string]*shape{key: value}}
}

// lazyShape takes the keys from an embedded schema, and gives roles to some places. A role also
// makes a key known that the published schema lacks.
func lazyShape(name string, roles map[string]role) func() *shape {
	return sync.OnceValue(func() *shape {
		compiled, err := schema.Compile(schemas.FS, name+".schema.json")
		if err != nil {
			panic(err) // the schemas are part of the binary
		}
		root := newShape(compiled.Outline())
		for pointer, role := range roles {
			root.at(pointer).role = role
		}
		return root
	})
}

func (s *shape) at(pointer string) *shape {
	for step := range strings.SplitSeq(pointer, "/") {
		if step == "*" {
			s = s.others
			continue
		}
		if s.keys[step] == nil {
			s.keys[step] = &shape{}
		}
		s = s.keys[step]
	}
	return s
}

func newShape(outline *schema.Outline) *shape {
	if outline == nil {
		return nil
	}
	s := &shape{kind: outline.Kind, keys: map[string]*shape{}, others: newShape(outline.Others)}
	for key, below := range outline.Keys {
		s.keys[key] = newShape(below)
	}
	return s
}
