package draft

import (
	"slices"
	"strings"

	"pubcheck/internal/data/record"
)

// schemaText writes the family's draft with a line for each simple key, as a person would.
func (f *family) schemaText() string {
	f.shape.prune()
	keywords := append([]string{
		`"$schema": "https://json-schema.org/draft/2020-12/schema"`,
		`"description": "Drafted by pubcheck init. Add ranges, choices and descriptions."`,
	}, f.shape.keywords(f.format.Tabular, "  ")...)
	return object(keywords, "") + "\n"
}

// keywords returns the members of a shape's schema, for lines that start with indent.
func (s *shape) keywords(table bool, indent string) []string {
	var keywords []string
	add := func(name, value string) { keywords = append(keywords, quote(name)+": "+value) }
	below := func(sub *shape, indent string) string { return object(sub.keywords(table, indent+"  "), indent) }
	switch types := s.types(table); len(types) {
	case 0:
	case 1:
		add("type", quote(types[0]))
	default:
		add("type", list(types))
	}
	switch {
	case s.traits&sawString == 0:
	case s.traits&sawNonDate == 0:
		add("format", `"date"`)
	case s.traits&sawNonTimestamp == 0:
		add("format", `"date-time"`)
	}
	if s.items != nil {
		add("items", below(s.items, indent))
	}
	if s.values != nil {
		add("additionalProperties", below(s.values, indent))
	}
	if len(s.keys) == 0 {
		return keywords
	}
	if required := slices.DeleteFunc(slices.Clone(s.keys), func(key string) bool { return s.members[key].count < s.objects }); len(required) > 0 {
		add("required", list(required))
	}
	add("additionalProperties", "false")
	properties := make([]string, len(s.keys))
	for i, key := range s.keys {
		properties[i] = quote(key) + ": " + below(s.members[key], indent+"  ")
	}
	add("properties", block(properties, indent))
	return keywords
}

// types names what was seen. Where only null was, the type is still unknown.
func (s *shape) types(table bool) []string {
	traits := s.traits &^ (sawNonDate | sawNonTimestamp)
	switch {
	case traits == sawNull:
		return nil
	case table && (traits&sawString != 0 || (traits&sawBool != 0 && traits&(sawInteger|sawFraction) != 0)):
		return []string{"string"}
	case traits&sawFraction != 0:
		traits &^= sawInteger
	}
	var types []string
	for _, t := range []struct {
		trait
		name string
	}{
		{sawObject, "object"}, {sawArray, "array"}, {sawString, "string"}, {sawFraction, "number"},
		{sawInteger, "integer"}, {sawBool, "boolean"}, {sawNull, "null"},
	} {
		if traits&t.trait != 0 {
			types = append(types, t.name)
		}
	}
	return types
}

func object(members []string, indent string) string {
	if line := "{" + strings.Join(members, ", ") + "}"; len(line) <= 80 && !strings.Contains(line, "\n") {
		return line
	}
	return block(members, indent)
}

func block(members []string, indent string) string {
	return "{\n" + indent + "  " + strings.Join(members, ",\n"+indent+"  ") + "\n" + indent + "}"
}

func list(names []string) string {
	quoted := make([]string, len(names))
	for i, name := range names {
		quoted[i] = quote(name)
	}
	return "[" + strings.Join(quoted, ", ") + "]"
}

func quote(text string) string { return string(record.AppendQuote(nil, text)) }
