package document

import (
	"errors"
	"regexp"
	"strings"
	"sync"

	"pubcheck/internal/data/record"
)

var errNoCells = errors.New("it has no list of cells, so it is no notebook of format 4; save it again with Jupyter")

// notebook renders what Jupyter shows of a notebook, but for its code.
func (b *builder) notebook() {
	file := []byte(b.source)
	b.err = checkJSON(file)
	if b.err != nil {
		return
	}
	cells, ok := jsonText{raw: file}.members()["cells"]
	if !ok {
		b.err = errNoCells
	}
	for _, cell := range cells.elements() {
		switch parts := cell.members(); parts["cell_type"].decode().String() {
		case "markdown":
			b.embedded(parts["source"].decode(), b.markdown)
		case "code":
			b.outputs(parts["outputs"].elements())
		}
	}
}

// outputs joins the pieces in which a program's printing was stored, since a table may span them.
func (b *builder) outputs(outputs []jsonText) {
	printed := &decoded{}
	for _, output := range outputs {
		parts := output.members()
		if text, isStream := parts["text"]; isStream {
			printed.add(text)
			continue
		}
		b.embedded(printed, b.terminalText)
		printed = &decoded{}
		b.display(parts["data"].members())
	}
	b.embedded(printed, b.terminalText)
}

// display picks one of an output's forms, in Jupyter's order.
func (b *builder) display(forms map[string]jsonText) {
	has := func(kind string) bool { return forms[kind].raw != nil }
	switch {
	case has("text/html"):
		b.embedded(forms["text/html"].decode(), b.wholeHTML)
	case has("text/markdown"):
		b.embedded(forms["text/markdown"].decode(), b.markdown)
	case has("image/png") || has("image/jpeg") || has("image/svg+xml"):
		b.start(Element{Name: "p"})
		b.start(Element{Name: "img"})
		b.end("p")
	default:
		b.embedded(forms["text/plain"].decode(), b.terminalText)
	}
}

// embedded renders a text that was decoded from the file.
func (b *builder) embedded(text *decoded, render func()) {
	if text.Len() == 0 || b.err != nil {
		return
	}
	file := b.source
	b.source, b.origin = text.String(), text.origin
	render()
	b.closeDownTo(0)
	b.separate("p")
	b.source, b.origin = file, nil
}

var terminalCode = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile("\x1b\\[[0-9;?]*[A-Za-z]") })

// terminalText leaves out colours, and what a progress bar has written over.
func (b *builder) terminalText() {
	b.start(Element{Name: "pre", Language: "output"})
	start := 0
	for line := range strings.Lines(b.source) {
		first := start + strings.LastIndexByte(strings.TrimRight(line, "\r\n"), '\r') + 1
		start += len(line)
		at := first
		for _, code := range terminalCode().FindAllStringIndex(b.source[first:start], -1) {
			b.verbatim(Span{at, first + code[0]})
			at = first + code[1]
		}
		b.verbatim(Span{at, start})
	}
}

// jsonText is a well-formed value, and where it starts in its file.
type jsonText struct {
	raw   []byte
	start int
}

func (v jsonText) next(s *record.Scanner) jsonText {
	s.Peek()
	start := v.start + s.Offset()
	return jsonText{s.Value(), start}
}

// members is empty for a value that is no object.
func (v jsonText) members() map[string]jsonText {
	members := map[string]jsonText{}
	var s record.Scanner
	s.Reset(v.raw)
	for s.Enter(record.Object); s.NextKey(); {
		key := string(s.Key())
		members[key] = v.next(&s)
	}
	return members
}

func (v jsonText) elements() []jsonText {
	var elements []jsonText
	var s record.Scanner
	s.Reset(v.raw)
	for s.Enter(record.Array); s.NextElement(); {
		elements = append(elements, v.next(&s))
	}
	return elements
}

// decoded is the text of JSON strings, with the place of each character in the file.
type decoded struct {
	strings.Builder
	origin runs
}

func (v jsonText) decode() *decoded {
	text := &decoded{}
	text.add(v)
	return text
}

// add takes a string, or a list of them.
func (d *decoded) add(v jsonText) {
	for _, line := range append(v.elements(), v) {
		if len(line.raw) == 0 || line.raw[0] != '"' {
			continue
		}
		for text, source := range unescaped(string(line.raw[1:len(line.raw)-1]), line.start+1) {
			span := Span{d.Len(), d.Len() + len(text)}
			d.origin.add(run{text: span, source: source, whole: len(text) != source.End-source.Start})
			d.WriteString(text)
		}
	}
}
