package document

import (
	"errors"
	"regexp"
	"sort"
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
		start := len(b.text)
		b.embedded(decode(forms.Get("text/html")), b.wholeHTML)
		b.doc.twins = append(b.doc.twins, twin{Span{start, len(b.text)}, forms.Get("text/plain")})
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

// twin is the text form of an output that is shown as HTML.
type twin struct {
	Span
	plain *record.Node
}

var numeral = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[-+]?\d[\d,]*(?:\.\d+)?(?:e[-+]?\d+)?`) })

// inTwins repeats some differences in the text forms of their outputs, where those have the number as often.
func (d *Document) inTwins(differences []change) (changes []change) {
	byTwin := map[int][]change{}
	for _, c := range differences {
		i := sort.Search(len(d.twins), func(i int) bool { return d.twins[i].End > c.Start })
		if i < len(d.twins) && d.twins[i].Contains(c.Start) {
			byTwin[i] = append(byTwin[i], c)
		}
	}
	for i, own := range byTwin {
		t, plain := d.twins[i], decode(d.twins[i].plain)
		shifts, shown, hidden := map[int]int{}, numeralsIn(d.Slice(t.Span)), numeralsIn(plain.String())
		for number, starts := range shown {
			for n := 0; n < len(starts) && len(starts) == len(hidden[number]); n++ {
				for at := range len(number) {
					shifts[t.Start+starts[n]+at] = hidden[number][n] + at
				}
			}
		}
		for _, c := range own {
			if at, ok := shifts[c.Start]; ok {
				changes = append(changes, change{plain.origin.sourceOf(at, at+c.End-c.Start), c.with})
			}
		}
	}
	return changes
}

// numeralsIn gives the offsets of each number in a text.
func numeralsIn(text string) map[string][]int {
	starts := map[string][]int{}
	for _, found := range numeral().FindAllStringIndex(text, -1) {
		starts[text[found[0]:found[1]]] = append(starts[text[found[0]:found[1]]], found[0])
	}
	return starts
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
