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
	root, err := record.Tree([]byte(b.source))
	if err == nil && !root.Get("cells").Is(record.Array) {
		err = errNoCells
	}
	if err != nil {
		b.err = err
		return
	}
	for _, cell := range root.Get("cells").Members {
		switch outputs := cell.Get("outputs"); decode(cell.Get("cell_type")).String() {
		case "markdown":
			b.embedded(decode(cell.Get("source")), b.markdown)
		case "code":
			if outputs != nil {
				b.outputs(outputs.Members)
			}
		}
	}
}

// outputs joins the pieces in which a program's printing was stored, since a table may span them.
func (b *builder) outputs(outputs []record.Node) {
	printed := &decoded{}
	for _, output := range outputs {
		if stream := output.Get("text"); stream != nil {
			printed.add(stream)
			continue
		}
		b.embedded(printed, b.terminalText)
		printed = &decoded{}
		b.display(output.Get("data"))
	}
	b.embedded(printed, b.terminalText)
}

// display picks one of an output's forms, in Jupyter's order.
func (b *builder) display(forms *record.Node) {
	has := func(kind string) bool { return forms.Get(kind) != nil }
	switch {
	case has("text/html"):
		b.embedded(decode(forms.Get("text/html")), b.wholeHTML)
	case has("text/markdown"):
		b.embedded(decode(forms.Get("text/markdown")), b.markdown)
	case has("image/png") || has("image/jpeg") || has("image/svg+xml"):
		b.start(Element{Name: "p"})
		b.start(Element{Name: "img"})
		b.end("p")
	default:
		b.embedded(decode(forms.Get("text/plain")), b.terminalText)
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

// decoded is the text of JSON strings, with the place of each character in the file.
type decoded struct {
	strings.Builder
	origin runs
}

func decode(v *record.Node) *decoded {
	text := &decoded{}
	text.add(v)
	return text
}

// add takes a string, or a list of them.
func (d *decoded) add(v *record.Node) {
	if v == nil {
		return
	}
	lines := []record.Node{*v}
	if v.Kind == record.Array {
		lines = v.Members
	}
	for _, line := range lines {
		if line.Kind != record.String {
			continue
		}
		for text, source := range unescaped(string(line.Raw[1:len(line.Raw)-1]), line.Start+1) {
			span := Span{d.Len(), d.Len() + len(text)}
			d.origin.add(run{text: span, source: source, whole: len(text) != source.End-source.Start})
			d.WriteString(text)
		}
	}
}
