package document

import (
	"cmp"
	"errors"
	"iter"
	"sort"
	"strconv"
	"strings"

	"pubcheck/internal/data/record"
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
	raw := []byte(b.source)
	b.err = checkJSON(raw)
	if b.err != nil {
		return
	}
	reader := jsonReader{builder: b}
	reader.Reset(raw)
	b.start(Element{Name: "pre", Language: "json"})
	root := reader.value("")
	b.doc.Root = &root
	reader.renderTo(len(raw))
}

type jsonReader struct {
	record.Scanner
	*builder
	rendered int // of the source
}

func (r *jsonReader) renderTo(end int) {
	if end > r.rendered {
		r.verbatim(Span{r.rendered, end})
		r.rendered = end
	}
}

func (r *jsonReader) value(key string) Value {
	v := Value{Kind: r.Peek(), Key: key}
	r.renderTo(r.Offset())
	v.Start = len(r.text)
	switch v.Kind {
	case record.Object:
		for r.Enter(record.Object); r.NextKey(); {
			v.Members = append(v.Members, r.value(string(r.Key())))
		}
	case record.Array:
		for r.Enter(record.Array); r.NextElement(); {
			v.Members = append(v.Members, r.value(strconv.Itoa(len(v.Members))))
		}
	case record.String:
		if size := len(r.Value()); size > 0 {
			r.unescapeTo(r.rendered + size - 1)
			v.Span = Span{v.Start + 1, len(r.text)}
		}
		return v
	default:
		r.Value()
	}
	r.renderTo(r.Offset())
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
				size = escapeLength(rest)
				text = string(record.Unquote([]byte(`"` + rest[:size] + `"`)))
			}
			if !yield(text, Span{at, at + size}) {
				return
			}
			rest, at = rest[size:], at+size
		}
	}
}

func escapeLength(escape string) int {
	if escape[1] != 'u' {
		return len(`\n`)
	}
	high := strings.ToLower(escape[2:4])
	if startsPair := "d8" <= high && high <= "db"; startsPair && strings.HasPrefix(escape[6:], `\u`) {
		return len(`\ud83d\ude00`)
	}
	return len(`\u00b1`)
}

func checkJSON(raw []byte) error {
	var s record.Scanner
	s.Reset(raw)
	if s.Value(); s.End() {
		return nil
	}
	return cmp.Or((&record.Record{Raw: raw, Line: 1, Column: 1}).Err(), errors.New("it is not JSON"))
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
