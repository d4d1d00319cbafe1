package schema

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v5"

	"pubcheck/internal/data/record"
)

// Kinds is a set of kinds of value.
type Kinds uint8

const anyKind = ^Kinds(0)

// Has reports whether the set holds a kind.
func (k Kinds) Has(kind record.Kind) bool { return k&(1<<kind) != 0 }

func kindNamed(name string) record.Kind {
	switch name {
	case "boolean":
		return record.Bool
	case "number", "integer":
		return record.Number
	case "string":
		return record.String
	case "array":
		return record.Array
	case "object":
		return record.Object
	}
	return record.Null
}

// node is one of v5's subschemas, laid out for the streaming pass.
type node struct {
	source *jsonschema.Schema
	kinds  Kinds // that "type" allows
	// inspected are the kinds for which there is more to check than their syntax.
	inspected Kinds
	// opaque marks keywords that only v5 can judge.
	opaque bool
	// revisits marks keywords that read the value again, such as anyOf.
	revisits bool
	// alias is set on a node that is only a $ref.
	alias *node

	choices []choiceSet // of const and enum
	number  numberRules
	pattern *matcher
	format  func(any) bool
	object  objectRules
	array   arrayRules

	ofValues, ofKeys verdicts

	all, any, one              []*node
	not, when, then, otherwise *node
	dependents                 map[string]*node
}

// choiceSet holds strings as they are, and other values in their canonical form.
type choiceSet struct {
	texts  []string // sorted
	others map[string]bool
}

type objectRules struct {
	named      map[string]*property // nil if there is no rule for objects
	unnamed    property             // stands for every other key
	required   int
	patterns   []patternRule
	additional *node // nil allows any value
	// doubtful means that a key outside named and patterns falls to unevaluatedProperties.
	doubtful bool
	names    *node
	needs    map[string][]string
}

type property struct {
	owner    *objectRules
	node     *node // nil if "properties" does not name it
	required bool
	// evaluated is true if a schema that must hold beside this one names it.
	evaluated bool
}

type patternRule struct {
	matcher *matcher
	node    *node
}

type arrayRules struct {
	prefix         []*node
	rest, contains *node
}

// builder makes the nodes of a schema.
type builder struct {
	nodes        map[string]*node
	built        map[*jsonschema.Schema]*node
	assertFormat bool
	// dynamic is set if some reference depends on the way that led to it.
	dynamic bool
}

func (b *builder) build(s *jsonschema.Schema) *node {
	if s == nil {
		return nil
	}
	if n := b.built[s]; n != nil {
		return n
	}
	if b.built == nil {
		b.built = map[*jsonschema.Schema]*node{}
	}
	n := &node{source: s, kinds: typeKinds(s)}
	b.built[s], b.nodes[s.Location] = n, n
	b.buildScalar(n, s)
	b.buildObject(n, s)
	b.buildArray(n, s)
	b.buildApplicators(n, s)
	return n
}

func (b *builder) buildAll(schemas []*jsonschema.Schema) []*node {
	var nodes []*node
	for _, s := range schemas {
		nodes = append(nodes, b.build(s))
	}
	return nodes
}

// buildEither builds a keyword that v5 holds as nil, a bool or a schema.
func (b *builder) buildEither(value any) *node {
	if s, ok := value.(*jsonschema.Schema); ok {
		return b.build(s)
	}
	if value == false {
		return &node{}
	}
	return nil
}

func typeKinds(s *jsonschema.Schema) (kinds Kinds) {
	if len(s.Types) == 0 && (s.Always == nil || *s.Always) {
		return anyKind
	}
	for _, name := range s.Types {
		kinds |= 1 << kindNamed(name)
	}
	return kinds
}

func (n *node) inspect(kind record.Kind, needed bool) {
	if needed {
		n.inspected |= 1 << kind
	}
}

func (b *builder) buildScalar(n *node, s *jsonschema.Schema) {
	for _, values := range [][]any{s.Constant, s.Enum} {
		if len(values) > 0 {
			n.choices, n.inspected = append(n.choices, newChoiceSet(values)), anyKind
		}
	}
	n.number = newNumberRules(s)
	n.inspect(record.Number, n.number.integer || n.number.bounds != nil || s.MultipleOf != nil)
	if s.Pattern != nil {
		n.pattern = &matcher{regexp: s.Pattern}
	}
	n.format = formatCheck(s.Format)
	n.inspect(record.String, n.pattern != nil || n.format != nil || s.MinLength != -1 || s.MaxLength != -1)
	// Whether v5 asserts these is private to it.
	foreign := !b.assertFormat || strings.Contains(s.Location, "://json-schema.org/")
	content := s.Draft == jsonschema.Draft7 && s.ContentEncoding+s.ContentMediaType != ""
	n.opaque = (n.format != nil && foreign) || content || s.RegexProperties
	b.build(s.ContentSchema)
}

func newChoiceSet(values []any) choiceSet {
	set := choiceSet{others: map[string]bool{}}
	for _, value := range values {
		if text, ok := value.(string); ok {
			set.texts = append(set.texts, text)
			continue
		}
		raw, _ := json.Marshal(value)
		set.others[string(record.AppendCanonical(nil, raw))] = true
	}
	slices.Sort(set.texts)
	return set
}

func (b *builder) buildObject(n *node, s *jsonschema.Schema) {
	o := &n.object
	properties := map[string]property{}
	for name, sub := range s.Properties {
		properties[name] = property{node: b.build(sub)}
	}
	for _, name := range s.Required {
		p := properties[name]
		if !p.required {
			p.required, o.required = true, o.required+1
		}
		properties[name] = p
	}
	for pattern, sub := range s.PatternProperties {
		o.patterns = append(o.patterns, patternRule{&matcher{regexp: pattern}, b.build(sub)})
	}
	o.additional, o.names = b.buildEither(s.AdditionalProperties), b.build(s.PropertyNames)
	o.doubtful = b.build(s.UnevaluatedProperties) != nil && s.AdditionalProperties == nil
	if o.doubtful {
		for _, sub := range conjuncts(s) {
			for name := range sub.Properties {
				p := properties[name]
				p.evaluated = true
				properties[name] = p
			}
		}
	}
	o.needs, n.dependents = maps.Clone(s.DependentRequired), map[string]*node{}
	for name, sub := range s.DependentSchemas {
		n.dependents[name] = b.build(sub)
	}
	// Either spelling alone is usual; with both, one could overwrite the other.
	n.opaque = n.opaque || (len(s.Dependencies) > 0 && len(o.needs)+len(n.dependents) > 0)
	for name, dependency := range s.Dependencies {
		if keys, ok := dependency.([]string); !ok {
			n.dependents[name] = b.buildEither(dependency)
		} else if o.needs == nil {
			o.needs = map[string][]string{name: keys}
		} else {
			o.needs[name] = keys
		}
	}
	speaksOfKeys := len(properties)+len(o.patterns) > 0 || o.additional != nil || o.names != nil
	countsKeys := s.MinProperties != -1 || s.MaxProperties != -1
	if !speaksOfKeys && !countsKeys && !o.doubtful {
		return
	}
	n.inspect(record.Object, true)
	o.named, o.unnamed.owner = make(map[string]*property, len(properties)), o
	for name, p := range properties {
		p.owner = o
		o.named[name] = &p
	}
}

func (b *builder) buildArray(n *node, s *jsonschema.Schema) {
	a := &n.array
	a.prefix, a.rest, a.contains = b.buildAll(s.PrefixItems), b.build(s.Items2020), b.build(s.Contains)
	switch items := s.Items.(type) {
	case *jsonschema.Schema:
		a.rest = b.build(items)
	case []*jsonschema.Schema:
		a.prefix, a.rest = b.buildAll(items), b.buildEither(s.AdditionalItems)
	}
	if b.build(s.UnevaluatedItems) != nil && a.rest == nil {
		a.rest = &node{kinds: anyKind, opaque: true}
	}
	speaksOfItems := a.prefix != nil || a.rest != nil || a.contains != nil
	n.inspect(record.Array, speaksOfItems || s.UniqueItems || s.MinItems != -1 || s.MaxItems != -1)
}

func (b *builder) buildApplicators(n *node, s *jsonschema.Schema) {
	n.all, n.any, n.one = b.buildAll(s.AllOf), b.buildAll(s.AnyOf), b.buildAll(s.OneOf)
	n.not, n.when, n.then, n.otherwise = b.build(s.Not), b.build(s.If), b.build(s.Then), b.build(s.Else)
	if b.build(s.RecursiveRef) != nil || b.build(s.DynamicRef) != nil {
		b.dynamic = true
	}
	n.revisits = len(n.inPlace())+len(n.object.needs) > 0
	if target := b.build(s.Ref); target != nil {
		if !n.revisits && !n.opaque && n.inspected == 0 {
			n.alias = target
		}
		n.all, n.revisits = append(n.all, target), true
	}
}

// inPlace lists the subschemas that apply to the node's own value.
func (n *node) inPlace() []*node {
	nodes := slices.Concat(n.all, n.any, n.one, []*node{n.not, n.when, n.then, n.otherwise}, slices.Collect(maps.Values(n.dependents)))
	return slices.DeleteFunc(nodes, func(sub *node) bool { return sub == nil })
}

// loops reports whether some subschema applies to a value again without going down into it.
func (b *builder) loops() bool {
	open := map[*node]bool{} // false once the node is done
	var visit func(*node) bool
	visit = func(n *node) bool {
		if isOpen, seen := open[n]; seen {
			return isOpen
		}
		open[n] = true
		found := slices.ContainsFunc(n.inPlace(), visit)
		open[n] = false
		return found
	}
	return slices.ContainsFunc(slices.Collect(maps.Values(b.built)), visit)
}
