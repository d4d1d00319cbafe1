package schema

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
	"github.com/santhosh-tekuri/jsonschema/v5"

	"pubcheck/internal/data/record"
	"pubcheck/internal/text/suggest"
)

// Unchecked says what in the schema looks like a rule and checks nothing. The specification has unknown
// keywords and formats pass in silence, so a slip in one would pass any data.
func (s *Schema) Unchecked() []string { return s.unchecked }

const maxUnchecked = 10

// keywords are those in which a slip can be recognised, and the commonest others, which need no search.
const keywords = `description title additionalItems additionalProperties allOf anyOf const contains dependencies dependentRequired dependentSchemas
	enum exclusiveMaximum exclusiveMinimum format items maxContains maximum maxItems maxLength maxProperties minContains minimum
	minItems minLength minProperties multipleOf oneOf pattern patternProperties prefixItems properties propertyNames required
	type unevaluatedItems unevaluatedProperties uniqueItems`

// noteUnchecked looks at one keyword of a document.
func (l *loader) noteUnchecked(doc *document, pointer, keyword string, value any) {
	if len(l.unchecked) == maxUnchecked || len(keyword) > 30 {
		return
	}
	message := ""
	if format, ok := value.(string); ok && keyword == "format" && jsonschema.Formats[format] == nil {
		message = fmt.Sprintf("the format %s is not checked%s", record.Quote(format), slip(format, slices.Sorted(maps.Keys(jsonschema.Formats))))
	} else if !strings.Contains(keywords, keyword) {
		if hint := slip(keyword, strings.Fields(keywords)); hint != "" {
			message = fmt.Sprintf("%q is no keyword, and checks nothing%s", keyword, hint)
		}
	}
	if message != "" {
		l.unchecked = append(l.unchecked, doc.errorAt(pointer, message).Error())
	}
}

// slip suggests a known word if name differs from it in at most a quarter of its letters.
func slip(name string, known []string) string {
	name = name[:min(len(name), 40)]
	nearest := suggest.Nearest(name, known)
	if 4*levenshtein.ComputeDistance(strings.ToLower(name), strings.ToLower(nearest)) > len(nearest) {
		return ""
	}
	return fmt.Sprintf("; did you mean %q?", nearest)
}

func (n *node) acceptsAll() bool {
	return n.kinds == anyKind && n.inspected == 0 && !n.revisits && !n.opaque
}
