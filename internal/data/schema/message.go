package schema

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math/big"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/santhosh-tekuri/jsonschema/v5"

	"pubcheck/internal/data/record"
	"pubcheck/internal/output"
)

// message says in plain words what a keyword asks, and what stands there instead.
func (s *Schema) message(f failure) string {
	switch f.Keyword {
	case "false", "unevaluatedItems":
		return "the schema allows no value here"
	case "not":
		return `the value is one that the schema rules out with "not"`
	case "oneOf":
		return "fits more than one alternative, where only one may fit"
	case "uniqueItems":
		return "the items must differ, but the " + strings.TrimPrefix(f.detail, "the ")
	case "dependencies", "dependentRequired":
		return strings.NewReplacer("property ", "the key ", ", if ", " beside ", " property exists", "", "'", `"`).Replace(f.detail)
	}
	schema := f.schema
	if schema == nil {
		if f.Keyword == "format" {
			return "the value does not have the format that the schema asks for"
		}
		return f.detail
	}
	switch f.Keyword {
	case "type":
		return fmt.Sprintf("expected %s, found %s", typeNames(schema.Types), found(f.value))
	case "const":
		return fmt.Sprintf("must be %s, found %s", literal(schema.Constant[0]), word(f.value))
	case "enum":
		return fmt.Sprintf("must be %s, found %s", choices(schema.Enum), word(f.value))
	case "format":
		return "not a valid " + schema.Format + formatExample(schema.Format)
	case "pattern":
		return "does not match the pattern " + cmp.Or(s.patterns[schema.Pattern.String()], schema.Pattern.String())
	case "minimum":
		return outOfRange("at least", schema.Minimum, f.value)
	case "maximum":
		return outOfRange("at most", schema.Maximum, f.value)
	case "exclusiveMinimum":
		return outOfRange("more than", schema.ExclusiveMinimum, f.value)
	case "exclusiveMaximum":
		return outOfRange("less than", schema.ExclusiveMaximum, f.value)
	case "multipleOf":
		return outOfRange("a multiple of", schema.MultipleOf, f.value)
	case "minLength":
		return wrongSize("at least", schema.MinLength, "character", size(f.value))
	case "maxLength":
		return wrongSize("at most", schema.MaxLength, "character", size(f.value))
	case "minItems":
		return wrongSize("at least", schema.MinItems, "item", size(f.value))
	case "additionalItems":
		positions, _ := schema.Items.([]*jsonschema.Schema)
		return wrongSize("at most", len(positions), "item", size(f.value))
	case "maxItems":
		return wrongSize("at most", schema.MaxItems, "item", size(f.value))
	case "minProperties":
		return wrongSize("at least", schema.MinProperties, "key", size(f.value))
	case "maxProperties":
		return wrongSize("at most", schema.MaxProperties, "key", size(f.value))
	case "minContains":
		return fmt.Sprintf(`must have at least %s of the kind under "contains"`, output.Count(schema.MinContains, "item"))
	case "maxContains":
		return fmt.Sprintf(`must have at most %s of the kind under "contains"`, output.Count(schema.MaxContains, "item"))
	}
	return f.detail
}

func typeNames(types []string) string {
	names := make([]string, len(types))
	for i, name := range types {
		names[i] = "an integer"
		if name != "integer" {
			names[i] = kindNamed(name).String()
		}
	}
	return strings.Join(names, " or ")
}

// found describes a value without quoting text.
func found(value any) string {
	if number, ok := value.(json.Number); ok && isStandIn(number) {
		return "a number of extreme size"
	} else if ok && len(number) <= 12 {
		return "the number " + string(number)
	}
	return kindOf(value).String()
}

// word quotes a value if it is short and made of letters, as a misspelt choice is and a secret is not.
func word(value any) string {
	switch value := value.(type) {
	case bool:
		return strconv.FormatBool(value)
	case string:
		odd := func(r rune) bool { return !unicode.IsLetter(r) && !strings.ContainsRune("-_. ", r) }
		if utf8.RuneCountInString(value) <= 16 && !strings.ContainsFunc(strings.TrimRight(value, "0123456789."), odd) {
			return record.Quote(value)
		}
		return "another string"
	}
	return found(value)
}

func choices(values []any) string {
	const shown = 8
	if len(values) == 1 {
		return literal(values[0])
	}
	var names []string
	for _, value := range values[:min(shown, len(values))] {
		names = append(names, literal(value))
	}
	if len(values) > shown {
		names = append(names, fmt.Sprintf("and %d more", len(values)-shown))
	}
	return "one of " + strings.Join(names, ", ")
}

func formatExample(format string) string {
	switch format {
	case "date":
		return " (such as 2026-01-31)"
	case "time":
		return " (such as 09:30:00Z)"
	case "date-time":
		return " (such as 2026-01-31T09:30:00Z, with the T and a zone)"
	case "uri", "iri":
		return " (such as https://example.org/page)"
	}
	return ""
}

func outOfRange(relation string, bound *big.Rat, value any) string {
	limit, _ := bound.Float64()
	text := strconv.FormatFloat(limit, 'g', -1, 64)
	if bound.IsInt() && bound.Num().BitLen() <= 64 {
		text = bound.Num().String()
	}
	if number, _ := value.(json.Number); len(number) <= 24 && !isStandIn(number) {
		return fmt.Sprintf("must be %s %s, found %s", relation, text, number)
	}
	return fmt.Sprintf("must be %s %s, found %s", relation, text, found(value))
}

func wrongSize(relation string, bound int, unit string, actual int) string {
	return fmt.Sprintf("must have %s %s, found %d", relation, output.Count(bound, unit), actual)
}

func size(value any) int {
	switch value := value.(type) {
	case string:
		return utf8.RuneCountInString(value)
	case []any:
		return len(value)
	case map[string]any:
		return len(value)
	}
	return 0
}
