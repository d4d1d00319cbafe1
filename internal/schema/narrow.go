package schema

import (
	"strconv"
	"strings"
	"sync"

	"github.com/santhosh-tekuri/jsonschema/v5"

	"pubcheck/internal/record"
)

// Each level of narrowing reads its value again, so a deep value goes to v5 from this level on.
const maxNarrowing = 8

// narrow adds the problems of a strict value that the pass did not accept. Where a subschema judges
// each child on its own, v5 is asked only about the children that the pass does not accept, so one
// bad value costs no decoding of the document round it.
func (s *Schema) narrow(problems []Problem, n *node, raw []byte, pointer string) []Problem {
	kind := record.KindOf(raw)
	for n.alias != nil && n.kinds.Has(kind) {
		n = n.alias
	}
	if n.kinds.Has(kind) && !n.opaque && !n.revisits && n.choices == nil && strings.Count(pointer, "/") < maxNarrowing {
		switch o, a := &n.object, &n.array; {
		case kind == record.Object && o.buckets != nil && o.patterns == nil && o.names == nil && !o.doubtful:
			return s.narrowObject(problems, n, raw, pointer)
		case kind == record.Array && a.rest != nil && a.rest.source != nil && a.prefix == nil && a.contains == nil && !n.source.UniqueItems &&
			n.source.MinItems <= 1 && n.source.MaxItems == -1 && hasElements(raw):
			for i, element := range record.Elements(raw) {
				if problems = s.narrowChild(problems, a.rest, element, func() string { return pointer + "/" + strconv.Itoa(i) }); gaveUp(problems) {
					break
				}
			}
			return problems
		}
	}
	return appendBelow(problems, pointer, s.ask(n.source, raw))
}

func hasElements(array []byte) bool {
	for range record.Elements(array) {
		return true
	}
	return false
}

func gaveUp(problems []Problem) bool {
	return len(problems) > 0 && problems[len(problems)-1].Keyword == Undecided
}

func (s *Schema) narrowChild(problems []Problem, n *node, raw []byte, pointer func() string) []Problem {
	if accepts(n, raw) {
		return problems
	}
	return s.narrow(problems, n, raw, pointer())
}

func (s *Schema) narrowObject(problems []Problem, n *node, raw []byte, pointer string) []Problem {
	keys := append(make([]byte, 0, 512), '{')
	for key, value := range record.Members(raw) {
		keys = append(record.AppendQuote(keys, key), ":0,"...)
		child := n.object.find(key).node
		if child == nil {
			child = n.object.additional
		}
		if child == nil || child.source == nil {
			continue
		}
		if problems = s.narrowChild(problems, child, value, func() string { return pointer + "/" + record.Escape(string(key)) }); gaveUp(problems) {
			return problems
		}
	}
	keys = append(keys[:max(1, len(keys)-1)], '}')
	return appendBelow(problems, pointer, n.shell.problems(s, n.source, keys))
}

func appendBelow(problems []Problem, pointer string, found []Problem) []Problem {
	for _, problem := range found {
		problem.Pointer = pointer + problem.Pointer
		problems = append(problems, problem)
	}
	return problems
}

// shell judges an object by its keys alone. Most rows of a file have the same keys, so it remembers.
type shell struct {
	mu     sync.Mutex
	schema *jsonschema.Schema // the node's, with no rule for any value
	known  map[string][]Problem
	bytes  int // of the keys of known
}

const maxRememberedBytes = 64 << 10

// problems asks v5 about an object whose values are left out.
func (h *shell) problems(s *Schema, source *jsonschema.Schema, keys []byte) []Problem {
	h.mu.Lock()
	defer h.mu.Unlock()
	if problems, ok := h.known[string(keys)]; ok {
		return problems
	}
	if h.schema == nil {
		hollow, anything := *source, &jsonschema.Schema{Always: new(true)}
		hollow.Properties = map[string]*jsonschema.Schema{}
		for name := range source.Properties {
			hollow.Properties[name] = anything
		}
		if _, ok := source.AdditionalProperties.(*jsonschema.Schema); ok {
			hollow.AdditionalProperties = true
		}
		h.schema, h.known = &hollow, map[string][]Problem{}
	}
	problems := s.ask(h.schema, keys)
	if h.bytes += len(keys); h.bytes < maxRememberedBytes {
		h.known[string(keys)] = problems
	}
	return problems
}
