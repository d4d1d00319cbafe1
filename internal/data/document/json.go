package document

import (
	"iter"
	"sort"
	"strings"

	"pubcheck/internal/data/record"
	"pubcheck/internal/text/wtf8"
)

// Value is a value of a JSON document. The span of a string leaves out its quotes.
type Value struct {
	Span
	Kind    record.Kind
	Key     string // its key or index in the value that holds it
	Members []Value
}

// json renders the source as it stands, apart from the escapes in strings.
func (b *builder) json() {
	tree, err := record.Tree([]byte(b.source))
	if err != nil {
		b.err = err
		return
	}
	reader := jsonReader{builder: b}
	b.start(Element{Name: "pre", Language: "json"})
	b.doc.Root = new(reader.value(tree))
	reader.renderTo(len(b.source))
}

type jsonReader struct {
	*builder
	rendered int // of the source
}

func (r *jsonReader) renderTo(end int) {
	if end > r.rendered {
		r.verbatim(Span{r.rendered, end})
		r.rendered = end
	}
}

// value renders a node, and returns it with its place in the rendered text.
func (r *jsonReader) value(n *record.Node) Value {
	r.renderTo(n.Start)
	v := Value{Span: Span{Start: len(r.text)}, Kind: n.Kind, Key: n.Key}
	if n.Kind == record.String {
		r.unescapeTo(n.End - len(`"`))
		v.Span = Span{v.Start + len(`"`), len(r.text)}
		return v
	}
	for i := range n.Members {
		v.Members = append(v.Members, r.value(&n.Members[i]))
	}
	r.renderTo(n.End)
	v.End = len(r.text)
	return v
}

// unescapeTo decodes what Python's json.dump makes of signs such as ±.
func (r *jsonReader) unescapeTo(end int) {
	for text, source := range unescaped(r.source[r.rendered:end], r.rendered) {
		r.emit(text, source)
	}
	r.rendered = end
}

// unescaped gives the pieces of a well-formed JSON string that starts at an offset: each escape, and the text between.
func unescaped(rest string, at int) iter.Seq2[string, Span] {
	return func(yield func(string, Span) bool) {
		for rest != "" {
			text, _, _ := strings.Cut(rest, `\`)
			size := len(text)
			if size == 0 {
				size = wtf8.EscapeSize(rest)
				text = string(record.Unquote([]byte(`"` + rest[:size] + `"`)))
			}
			if !yield(text, Span{at, at + size}) {
				return
			}
			rest, at = rest[size:], at+size
		}
	}
}

// Pointer names the innermost JSON value at an offset in Text.
func (d *Document) Pointer(at int) string {
	pointer := ""
	for v := d.Root; v != nil; {
		members := v.Members
		i := sort.Search(len(members), func(i int) bool { return members[i].Start > at }) - 1
		if i < 0 || at > members[i].End {
			break
		}
		v = &members[i]
		pointer += "/" + record.Escape(v.Key)
	}
	return pointer
}
