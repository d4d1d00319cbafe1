package pdf

import (
	"bytes"
	"fmt"
	"regexp"
	"sync"
)

var (
	authorKey  = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`/(?:Author|T)\b\s*(?:[(<]|(\d+) \d+ R)`) })
	subtypeKey = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`/Subtype\s*/(\w+)`) })
	commentKey = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(Text|FreeText|Highlight|Underline|Squiggly|StrikeOut|Caret|Ink|Stamp|Square|Circle|Line)$`)
	})
)

// Authors visits the authors of the document and of its comments in a stretch of objects, replaced ones too.
// A name that lies outside the stretch is not known.
func Authors(objects []byte, visit func(at int, author string, known bool)) {
	for _, m := range authorKey().FindAllSubmatchIndex(objects, -1) {
		if objects[m[0]+1] == 'T' && !inComment(objects, m[0]) {
			continue
		}
		start := m[1] - 1
		if isReference := m[2] >= 0; isReference {
			start = objectStart(objects, objects[m[2]:m[3]])
		}
		if start < 0 {
			visit(m[0], "", false)
			continue
		}
		p := newParser(bytes.NewReader(objects[start:]))
		visit(m[0], decodeString(as[string](p.value())), true)
		p.release()
	}
}

// objectStart gives the place of an object's value, or -1.
func objectStart(objects, id []byte) int {
	for _, lineEnd := range "\n\r" {
		header := fmt.Appendf(nil, "%c%s 0 obj", lineEnd, id)
		if at := bytes.LastIndex(objects, header); at >= 0 {
			return at + len(header)
		}
	}
	return -1
}

// inComment goes by the nearest subtype, since the fields of a form have their own name under the same key.
func inComment(objects []byte, at int) bool {
	const reach = 1000
	from := max(0, at-reach)
	around := objects[from:min(len(objects), at+reach)]
	nearest, subtype := reach, []byte(nil)
	for _, m := range subtypeKey().FindAllSubmatchIndex(around, -1) {
		between := around[min(m[0], at-from):max(m[0], at-from)]
		if len(between) < nearest && !bytes.Contains(between, []byte("endobj")) {
			nearest, subtype = len(between), around[m[2]:m[3]]
		}
	}
	return commentKey().Match(subtype)
}
