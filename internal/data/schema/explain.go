package schema

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v5"

	"pubcheck/internal/data/record"
	"pubcheck/internal/text/suggest"
)

// failure is one of v5's errors, with the subschema and the value that it is about.
type failure struct {
	Problem
	schema *jsonschema.Schema // nil if only a dynamic reference leads there
	value  any
	detail string // v5's own message
}

// explain turns v5's tree of errors into the problems that a person can act on.
func (s *Schema) explain(err *jsonschema.ValidationError, root any) []Problem {
	f := s.failureOf(err, root)
	switch {
	case len(err.Causes) == 0 || f.Keyword == "minContains":
		return s.describe(f, strings.Contains(err.KeywordLocation, "/propertyNames"))
	case (f.Keyword == "anyOf" || f.Keyword == "oneOf") && err.Message == f.Keyword+" failed":
		return s.explainAlternatives(f, err.Causes, root)
	}
	var problems []Problem
	for _, cause := range err.Causes {
		problems = append(problems, s.explain(cause, root)...)
	}
	return problems
}

func (s *Schema) failureOf(err *jsonschema.ValidationError, root any) failure {
	address, fragment, _ := strings.Cut(err.AbsoluteKeywordLocation, "#")
	f := failure{detail: err.Message}
	f.Pointer, f.SchemaPointer, f.SchemaFile = unescape(err.InstanceLocation), unescape(fragment), s.files[address]
	f.value = valueAt(root, f.Pointer)
	location := err.AbsoluteKeywordLocation
	f.Keyword = location[strings.LastIndexAny(location, "/#")+1:]
	if err.Message == "not allowed" {
		if !strings.HasPrefix(f.Keyword, "unevaluated") {
			f.Keyword = "false"
		}
		return f
	}
	// These two name a key and an index after the keyword.
	if strings.HasSuffix(err.Message, "property exists") {
		for range 2 {
			location = location[:strings.LastIndexByte(location, '/')]
		}
		f.Keyword = location[strings.LastIndexByte(location, '/')+1:]
	}
	if n := s.nodes[strings.TrimSuffix(location, "/"+f.Keyword)]; n != nil {
		f.schema = n.source
	}
	return f
}

func unescape(pointer string) string {
	if plain, err := url.PathUnescape(pointer); err == nil {
		return plain
	}
	return pointer
}

// describe words one failure. One about several keys gives a problem for each.
func (s *Schema) describe(f failure, aboutKey bool) []Problem {
	object, _ := f.value.(map[string]any)
	lastKey := func() string {
		keys, _ := record.SplitPointer(f.Pointer)
		return strings.Join(keys[max(0, len(keys)-1):], "")
	}
	var problems []Problem
	switch {
	case f.Keyword == "required" && f.schema != nil:
		for _, key := range f.schema.Required {
			if _, present := object[key]; !present {
				f.Key, f.Message = key, fmt.Sprintf("the required key %q is missing%s", key, respelled(key, object))
				problems = append(problems, f.Problem)
			}
		}
	case f.Keyword == "additionalProperties" && f.schema != nil:
		for key := range object {
			if !declares(f.schema, key) {
				problem := f.Problem
				problem.Pointer += "/" + record.Escape(key)
				problems = append(problems, unknownKey(problem, key, nearKey(key, f.schema, object)))
			}
		}
	case f.Keyword == "unevaluatedProperties":
		problems = append(problems, unknownKey(f.Problem, lastKey(), ""))
	case aboutKey && !strings.Contains(f.SchemaPointer, "/properties/propertyNames"):
		f.value = lastKey()
		f.Message = "the key's name: " + s.message(f)
	}
	if problems == nil {
		f.Message = cmp.Or(f.Message, s.message(f))
		return []Problem{f.Problem}
	}
	return problems
}

// respelled points to a key of the object that differs from a missing one only in case or spacing.
func respelled(key string, object map[string]any) string {
	plain := func(r rune) rune {
		if r == ' ' || r == '_' || r == '-' {
			return -1
		}
		return r
	}
	nearest := ""
	for present := range object {
		if strings.EqualFold(strings.Map(plain, present), strings.Map(plain, key)) {
			nearest = max(nearest, present)
		}
	}
	if nearest == "" {
		return ""
	}
	return "; there is " + record.Quote(nearest) + ", but the spelling must be exact"
}

func unknownKey(problem Problem, key, hint string) Problem {
	problem.Key, problem.Unknown, problem.Message = key, true, "unknown key "+record.Quote(key)+hint
	return problem
}

func declares(schema *jsonschema.Schema, key string) bool {
	for pattern := range schema.PatternProperties {
		if pattern.MatchString(key) {
			return true
		}
	}
	return schema.Properties[key] != nil
}

// nearKey suggests a key that the schema names and the object lacks, if it could be a slip for it.
func nearKey(key string, schema *jsonschema.Schema, object map[string]any) string {
	var candidates []string
	for _, name := range slices.Sorted(maps.Keys(schema.Properties)) {
		_, present := object[name]
		sameStart := key != "" && name != "" && strings.EqualFold(name[:1], key[:1])
		similarLength := max(len(name)-len(key), len(key)-len(name)) <= 2
		if !present && sameStart && similarLength {
			candidates = append(candidates, name)
		}
	}
	return suggest.Hint(key, candidates)
}

// explainAlternatives reports the alternative that the value was evidently meant for: the only one
// of its type, or the only one whose constants, such as a "kind" key, it has.
func (s *Schema) explainAlternatives(f failure, causes []*jsonschema.ValidationError, root any) []Problem {
	var ofType, tagged [][]Problem
	var types []string
	for _, cause := range causes {
		problems := ordered(s.explain(cause, root))
		if first := problems[0]; len(problems) == 1 && first.Pointer == f.Pointer && first.Keyword == "type" {
			expected, _, _ := strings.Cut(strings.TrimPrefix(first.Message, "expected "), ", found")
			types = append(types, expected)
			continue
		}
		ofType = append(ofType, problems)
		if !slices.ContainsFunc(problems, func(p Problem) bool { return p.Keyword == "const" || p.Keyword == "enum" }) {
			tagged = append(tagged, problems)
		}
	}
	switch {
	case len(ofType) == 0:
		f.Keyword, f.Message = "type", fmt.Sprintf("expected %s, found %s", strings.Join(slices.Compact(types), " or "), found(f.value))
		return []Problem{f.Problem}
	case len(ofType) == 1:
		return ofType[0]
	case len(tagged) == 1:
		return tagged[0]
	case len(tagged) > 1:
		ofType = tagged
	}
	var reasons []string
	for _, problems := range ofType[:min(3, len(ofType))] {
		reason := problems[0].Message
		if below := strings.TrimPrefix(problems[0].Pointer, f.Pointer); below != "" {
			reason = below + ": " + reason
		}
		// Alternatives within alternatives would make a message of any length.
		if len(reason) < 200 {
			reasons = append(reasons, reason)
		}
	}
	f.Message = fmt.Sprintf("fits none of the %d alternatives", len(causes))
	if reasons != nil {
		f.Message += " (" + strings.Join(slices.Compact(reasons), "; or ") + ")"
	}
	return []Problem{f.Problem}
}

// ordered sorts problems, which v5 gives in the order of its maps, and drops repeats.
func ordered(problems []Problem) []Problem {
	slices.SortFunc(problems, func(a, b Problem) int {
		return cmp.Or(comparePointers(a.Pointer, b.Pointer), strings.Compare(a.Message, b.Message), strings.Compare(a.SchemaPointer, b.SchemaPointer))
	})
	return slices.CompactFunc(problems, func(a, b Problem) bool { return a.Pointer == b.Pointer && a.Message == b.Message })
}

// comparePointers puts /2 before /10, by taking the shorter segment first.
func comparePointers(a, b string) int {
	for a != "" && b != "" {
		var x, y string
		x, a, _ = strings.Cut(a, "/")
		y, b, _ = strings.Cut(b, "/")
		if order := cmp.Or(cmp.Compare(len(x), len(y)), strings.Compare(x, y)); order != 0 {
			return order
		}
	}
	return cmp.Compare(len(a), len(b))
}

// literal writes one of the schema's own values.
func literal(value any) string {
	if text, ok := value.(string); ok {
		return record.Quote(text)
	}
	text, _ := json.Marshal(value)
	if len(text) > 60 {
		return "(" + kindOf(value).String() + " in the schema)"
	}
	return string(text)
}
