package schema

import (
	"cmp"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/santhosh-tekuri/jsonschema/v5"

	"pubcheck/internal/data/record"
)

// Each level of narrowing reads its value again, so a deep value goes to v5 from this level on.
const maxNarrowing = 8

// narrow adds the problems of a readable value that the pass did not accept. Where a subschema judges
// each child on its own, v5 is asked only about the children that the pass does not accept, so one
// bad value costs no decoding of the document round it.
func (s *Schema) narrow(problems []Problem, n *node, raw []byte, pointer string) []Problem {
	kind := record.KindOf(raw)
	for n.alias != nil && n.kinds.Has(kind) {
		n = n.alias
	}
	if n.kinds.Has(kind) && !n.opaque && !n.revisits && n.choices == nil && strings.Count(pointer, "/") < maxNarrowing {
		switch o, a := &n.object, &n.array; {
		case kind == record.Object && o.named != nil && o.patterns == nil && o.names == nil && !o.doubtful:
			return s.narrowObject(problems, n, raw, pointer)
		case kind == record.Array && a.rest != nil && a.rest.source != nil && a.prefix == nil && a.contains == nil && !n.source.UniqueItems:
			if found, length := s.narrowArray(problems, a.rest, raw, pointer); gaveUp(found) || within(length, n.source.MinItems, n.source.MaxItems) {
				return found
			}
		}
	}
	return appendBelow(problems, pointer, n.ofValues.recall(raw, func() []Problem { return s.ask(n.source, raw) }))
}

func (s *Schema) narrowArray(problems []Problem, item *node, raw []byte, pointer string) (found []Problem, length int) {
	for i, element := range record.Elements(raw) {
		length++
		if accepts(item, element) {
			continue
		}
		problems = s.narrow(problems, item, element, pointer+"/"+strconv.Itoa(i))
		if gaveUp(problems) {
			break
		}
	}
	return problems, length
}

func gaveUp(problems []Problem) bool {
	return len(problems) > 0 && problems[len(problems)-1].Keyword == Undecided
}

func (s *Schema) narrowObject(problems []Problem, n *node, raw []byte, pointer string) []Problem {
	p := passes.Get().(*pass)
	defer passes.Put(p)
	p.depth = 0
	members := p.scan(raw)
	count, required, keysFit := 0, 0, true
	for members.Enter(record.Object); members.NextKey(); count++ {
		key, known := members.Key(), n.object.recall(members)
		if known.required {
			required++
		}
		child, value := cmp.Or(known.node, n.object.additional), members.Value()
		if child == nil || child.source == nil {
			keysFit = keysFit && child == nil
			continue
		}
		p.depth, p.steps = 1, allowedSteps(len(value))
		if p.recheck(child, value) == yes {
			continue
		}
		problems = s.narrow(problems, child, value, pointer+"/"+record.Escape(string(key)))
		if gaveUp(problems) {
			return problems
		}
	}
	if keysFit && members.Strict() && required == n.object.required && within(count, n.source.MinProperties, n.source.MaxProperties) {
		return problems
	}
	keys := []byte{'{'}
	for key := range record.Members(raw) {
		keys = append(record.AppendQuote(keys, key), ":0,"...)
	}
	keys = append(keys[:max(1, len(keys)-1)], '}')
	return appendBelow(problems, pointer, n.ofKeys.recall(keys, func() []Problem { return s.ask(hollow(n.source), keys) }))
}

// hollow returns a schema that judges an object by its keys alone.
func hollow(source *jsonschema.Schema) *jsonschema.Schema {
	schema, anything := *source, &jsonschema.Schema{Always: new(true)}
	schema.Properties = make(map[string]*jsonschema.Schema, len(source.Properties))
	for name := range source.Properties {
		schema.Properties[name] = anything
	}
	if _, ok := source.AdditionalProperties.(*jsonschema.Schema); ok {
		schema.AdditionalProperties = true
	}
	return &schema
}

func appendBelow(problems []Problem, pointer string, found []Problem) []Problem {
	for _, problem := range found {
		problem.Pointer = pointer + problem.Pointer
		problems = append(problems, problem)
	}
	return problems
}

// verdicts remembers what v5 said, since most bad rows of a file are bad in the same way.
type verdicts struct {
	known sync.Map     // a value's text to its []Problem
	bytes atomic.Int64 // of those texts, and some for each entry
}

const maxRememberedBytes = 256 << 10

func (v *verdicts) recall(raw []byte, ask func() []Problem) []Problem {
	if len(raw) > maxRememberedBytes {
		return ask()
	}
	if problems, ok := v.known.Load(string(raw)); ok {
		return problems.([]Problem)
	}
	problems := ask()
	if v.bytes.Add(int64(len(raw))+256) < maxRememberedBytes {
		v.known.Store(string(raw), problems)
	}
	return problems
}
