package citation

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"pubcheck/internal/data/yaml"
	"pubcheck/internal/output"
	"pubcheck/internal/text/suggest"
)

// A shape reports whatever keeps a value from having it. The format is written as shapes and not as
// a JSON Schema, whose alternatives give messages such as "matches none of the subschemas".
type shape func(value)

// value is one place in the citation.
type value struct {
	*yaml.Node
	start    *yaml.Node // its key, or the value itself in a list
	pointer  jsontext.Pointer
	name     string // as messages call it
	problems *[]problem
}

type problem struct {
	rule             output.Rule
	line, column     int
	pointer, message string
}

func (v value) report(rule output.Rule, format string, args ...any) {
	*v.problems = append(*v.problems, problem{rule, v.start.Line, v.start.Column, string(v.pointer), fmt.Sprintf(format, args...)})
}

func (v value) invalid(format string, args ...any) { v.report(invalidRule, format, args...) }

// wants reports that the value is not what it must be.
func (v value) wants(wanted string) {
	if v.Kind == yaml.Null || v.Kind == yaml.String && v.Text == "" {
		v.invalid("%s is empty; give %s, or remove it if it is optional", v.name, wanted)
	} else {
		v.invalid("%s must be %s", v.name, wanted)
	}
}

// item returns the i-th entry of a list or a mapping.
func (v value) item(i int) value {
	if v.Kind == yaml.Mapping {
		key := v.Keys[i]
		return value{v.Items[i], key, v.pointer.AppendToken(key.Text), key.Text, v.problems}
	}
	return value{v.Items[i], v.Items[i], v.pointer.AppendToken(strconv.Itoa(i)), fmt.Sprintf("item %d of %s", i+1, v.name), v.problems}
}

func (v value) get(key string) (value, bool) {
	if i := slices.IndexFunc(v.Keys, func(k *yaml.Node) bool { return k.Text == key }); i >= 0 {
		return v.item(i), true
	}
	return value{}, false
}

// keys gives the shape of each key in a list that spaces separate.
type keys map[string]shape

// mapping allows the keys of its groups and no others.
func mapping(noun, required string, groups ...keys) shape {
	shapes := map[string]shape{}
	for _, group := range groups {
		for names, s := range group {
			for name := range strings.FieldsSeq(names) {
				shapes[name] = s
			}
		}
	}
	known := sortedKeys(shapes)
	return func(v value) {
		if v.Kind != yaml.Mapping {
			v.wants(fmt.Sprintf("%s, written as lines of key: value (it needs %s)", noun, strings.ReplaceAll(required, " ", ", ")))
			return
		}
		for name := range strings.FieldsSeq(required) {
			if v.Get(name) == nil {
				v.invalid("%s lacks %s, which %s must have", v.name, name, noun)
			}
		}
		for i, key := range v.Keys {
			if s := shapes[key.Text]; s != nil {
				s(v.item(i))
			} else {
				v.item(i).invalid("%s has no key %.40q%s", noun, key.Text, v.hint(key.Text, known))
			}
		}
	}
}

// hint suggests a known name. Each costs many comparisons, so a flood of problems gets none.
func (v value) hint(name string, known []string) string {
	if len(*v.problems) > 200 || len(name) > 100 {
		return ""
	}
	return suggest.Hint(name, known)
}

// listOf demands one or more items that differ from each other.
func listOf(each shape) shape {
	return func(v value) {
		if v.Kind != yaml.List || len(v.Items) == 0 {
			v.wants(`a list of one or more items, each on a line that starts with "- "`)
			return
		}
		seen := map[string]int{}
		for i, item := range v.Items {
			each(v.item(i))
			canonical := jsontext.Value(item.JSON())
			_ = canonical.Canonicalize() // it is valid JSON, and would otherwise be compared as it stands
			if first, repeated := seen[string(canonical)]; repeated {
				v.item(i).invalid("%s repeats item %d; remove one of them", v.item(i).name, first+1)
			} else {
				seen[string(canonical)] = i
			}
		}
	}
}

func sortedKeys(shapes map[string]shape) []string { return slices.Sorted(maps.Keys(shapes)) }
