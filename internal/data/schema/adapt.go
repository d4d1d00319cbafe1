package schema

import (
	"fmt"
	"maps"
	"slices"
	"strconv"

	"pubcheck/internal/data/record"
)

// adapt returns a copy of a schema that v5 reads as the specification means it: with patterns in
// Go's syntax, and with an empty enum that allows nothing.
func (l *loader) adapt(doc *document, value any, pointer string) (any, error) {
	switch value := value.(type) {
	case []any:
		adapted := make([]any, len(value))
		for i, item := range value {
			var err error
			adapted[i], err = l.adapt(doc, item, pointer+"/"+strconv.Itoa(i))
			if err != nil {
				return nil, err
			}
		}
		return adapted, nil
	case map[string]any:
		return l.adaptKeywords(doc, value, pointer)
	}
	return value, nil
}

func (l *loader) adaptKeywords(doc *document, schema map[string]any, pointer string) (map[string]any, error) {
	l.subschemas++
	if l.subschemas > maxSubschemas {
		return nil, fmt.Errorf("%s: the schema has more than the limit of %d subschemas; use $ref for what repeats", doc.name, maxSubschemas)
	}
	adapted := maps.Clone(schema)
	for _, keyword := range slices.Sorted(maps.Keys(schema)) {
		value, below := schema[keyword], pointer+"/"+record.Escape(keyword)
		l.noteUnchecked(doc, below, keyword, value)
		var err error
		switch keyword {
		case "const", "enum", "default", "examples", "example":
		case "properties", "patternProperties", "$defs", "definitions", "dependentSchemas", "dependencies":
			if named, ok := value.(map[string]any); ok {
				adapted[keyword], err = l.adaptNamed(doc, named, below, keyword == "patternProperties")
			}
		default:
			if pattern, ok := value.(string); ok && keyword == "pattern" {
				adapted[keyword], err = l.adaptPattern(doc, pattern, below)
			} else {
				adapted[keyword], err = l.adapt(doc, value, below)
			}
		}
		if err != nil {
			return nil, err
		}
	}
	if values, ok := schema["enum"].([]any); ok && len(values) == 0 {
		delete(adapted, "enum")
		adapted["not"] = map[string]any{}
	}
	return adapted, nil
}

// adaptNamed adapts the schemas of a keyword that gives each a name or a pattern.
func (l *loader) adaptNamed(doc *document, named map[string]any, pointer string, patterns bool) (map[string]any, error) {
	adapted := make(map[string]any, len(named))
	for _, name := range slices.Sorted(maps.Keys(named)) {
		below := pointer + "/" + record.Escape(name)
		schema, err := l.adapt(doc, named[name], below)
		if err == nil && patterns {
			name, err = l.adaptPattern(doc, name, below)
		}
		if err != nil {
			return nil, err
		}
		adapted[name] = schema
	}
	return adapted, nil
}

func (l *loader) adaptPattern(doc *document, pattern, pointer string) (string, error) {
	translated, err := translatePattern(pattern)
	if err != nil {
		return "", doc.errorAt(pointer, fmt.Sprintf("the pattern %s cannot be used: %v", pattern, err))
	}
	l.patterns[translated] = pattern
	return translated, nil
}
