package schema

import (
	"slices"

	"github.com/santhosh-tekuri/jsonschema/v5"

	"pubcheck/internal/data/record"
)

// List is a schema for an array that can be applied to one element at a time.
type List struct {
	Items              *Schema // nil if any element will do
	MinItems, MaxItems int     // -1 where the schema has no bound
	UniqueItems        bool
}

// List returns the schema as a List, or nil if it must see an array whole or says nothing of arrays.
func (s *Schema) List() *List {
	n := s.fast
	for n != nil && n.alias != nil && n.kinds.Has(record.Array) {
		n = n.alias
	}
	if n == nil || !n.kinds.Has(record.Array) {
		return nil
	}
	combines := n.opaque || n.revisits || n.choices != nil
	if combines || n.array.prefix != nil || n.array.contains != nil {
		return nil
	}
	list := &List{MinItems: n.source.MinItems, MaxItems: n.source.MaxItems, UniqueItems: n.source.UniqueItems}
	switch rest := n.array.rest; {
	case rest != nil && rest.source != nil:
		list.Items = &Schema{compiled: rest.source, fast: rest, sources: s.sources}
	case rest != nil || !s.speaksOf(record.Array):
		return nil
	}
	return list
}

// DescribesRows reports whether the schema speaks of objects and not of arrays, so that it is meant
// for each row of an array of objects.
func (s *Schema) DescribesRows() bool { return s.speaksOf(record.Object) && !s.speaksOf(record.Array) }

func (s *Schema) speaksOf(kind record.Kind) bool {
	return slices.ContainsFunc(applying(s.compiled, true), func(sub *jsonschema.Schema) bool {
		n := s.nodes[sub.Location]
		return n != nil && (namedKinds(sub).Has(kind) || (n.choices == nil && n.inspected.Has(kind)))
	})
}

// Column says how a table's cells become the values of one key.
type Column struct {
	// Kinds are those that the schema names for the key; none if it leaves that open.
	Kinds Kinds
	// Required is true if every row must have the key.
	Required bool
}

// Column returns what the schema, which describes an object, says of one key.
func (s *Schema) Column(key string) Column {
	column := Column{Required: slices.Contains(s.Required(), key)}
	for _, object := range applying(s.compiled, true) {
		subs := []*jsonschema.Schema{object.Properties[key]}
		for pattern, sub := range object.PatternProperties {
			if pattern.MatchString(key) {
				subs = append(subs, sub)
			}
		}
		if additional, ok := object.AdditionalProperties.(*jsonschema.Schema); ok && !declares(object, key) {
			subs = append(subs, additional)
		}
		for _, sub := range subs {
			for _, part := range applying(sub, true) {
				column.Kinds |= namedKinds(part)
			}
		}
	}
	return column
}

// Required lists the keys that every object must have.
func (s *Schema) Required() []string {
	var keys []string
	for _, sub := range conjuncts(s.compiled) {
		keys = append(keys, sub.Required...)
	}
	slices.Sort(keys)
	return slices.Compact(keys)
}

// namedKinds are the kinds that a schema's type names, or else its choices or bounds.
func namedKinds(s *jsonschema.Schema) (kinds Kinds) {
	if len(s.Types) > 0 {
		return typeKinds(s)
	}
	for _, value := range slices.Concat(s.Constant, s.Enum) {
		kinds |= 1 << kindOf(value)
	}
	if s.Minimum != nil || s.Maximum != nil || s.ExclusiveMinimum != nil || s.ExclusiveMaximum != nil || s.MultipleOf != nil {
		kinds |= 1 << record.Number
	}
	return kinds
}

// conjuncts lists a schema and those that must hold for the same value.
func conjuncts(s *jsonschema.Schema) []*jsonschema.Schema { return applying(s, false) }

// applying lists a schema and those that must hold for the same value, or may, with alternatives.
func applying(s *jsonschema.Schema, alternatives bool) []*jsonschema.Schema {
	var list []*jsonschema.Schema
	seen := map[*jsonschema.Schema]bool{nil: true}
	for pending := []*jsonschema.Schema{s}; len(pending) > 0; pending = pending[1:] {
		next := pending[0]
		if seen[next] {
			continue
		}
		seen[next], list = true, append(list, next)
		pending = append(append(pending, next.Ref), next.AllOf...)
		if alternatives {
			pending = slices.Concat(pending, next.AnyOf, next.OneOf, []*jsonschema.Schema{next.If, next.Then, next.Else, next.DynamicRef, next.RecursiveRef})
		}
	}
	return list
}
