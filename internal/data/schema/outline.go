package schema

import (
	"github.com/santhosh-tekuri/jsonschema/v5"

	"pubcheck/internal/data/record"
)

// Outline says which keys and elements a schema allows, and nothing of their values.
type Outline struct {
	Kind   record.Kind         // Object or Array; Invalid where the schema describes neither
	Keys   map[string]*Outline // of an object
	Others *Outline            // an array's elements, or the members that Keys does not name; nil allows none
}

// Outline follows $ref, properties, additionalProperties and items. The schema must not be recursive.
func (s *Schema) Outline() *Outline { return outline(s.compiled) }

func outline(s *jsonschema.Schema) *Outline {
	switch {
	case s.Ref != nil:
		return outline(s.Ref)
	case s.Items2020 != nil:
		return &Outline{Kind: record.Array, Others: outline(s.Items2020)}
	case s.AdditionalProperties == nil:
		return &Outline{}
	}
	o := &Outline{Kind: record.Object, Keys: map[string]*Outline{}}
	for key, property := range s.Properties {
		o.Keys[key] = outline(property)
	}
	if s.AdditionalProperties != false {
		o.Others = &Outline{}
	}
	return o
}
