package document

import (
	"bytes"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"pubcheck/internal/text/position"
)

// builder turns a stream of tags and text into a Document. Markdown and HTML both feed it, so an
// HTML table may hold Markdown and the other way round.
type builder struct {
	doc    *Document
	source string
	text   []byte
	open   []int // indexes into doc.Elements
	labels []label
	links  *Links // if set, it takes the place of the text and its elements
	err    error

	use     int  // of the macro that gives the text
	derived bool // the text is not typed as it is printed
	// origin ties source to the file, where it is a string that was decoded from that.
	origin runs

	fresh   bool // at the start of a line or cell, where white space is dropped
	space   byte // white space that is owed if more text follows
	spaceAt Span
	apart   bool // a digit now must not join the digit before it
	hidden  int  // open elements whose text is left out
	pre     int
	cells   int // cells so far in the innermost row
}

// raised is a superscript that is part of the text. If it is a power, its text starts with ^.
const raised = "raised"

type role int

const (
	inline role = iota + 1
	void
	hidden
	line
	block
)

// roleOf lists the elements that are kept. Any other tag is dropped, and its text stays.
func roleOf(name string) role {
	switch name {
	case "a", "b", "strong", "i", "em", "u", "s", "del", "ins", "code", "kbd", "samp", "tt", "sub", "small", "td", "th", raised:
		return inline
	case "br", "hr", "img":
		return void
	case "sup", "script", "style", "title", "template", "svg", "noscript",
		"iframe", "noembed", "noframes", "textarea", "select":
		return hidden
	case "li", "dt", "dd", "tr", "thead", "tbody", "tfoot", "caption":
		return line
	case "p", "div", "h1", "h2", "h3", "h4", "h5", "h6", "pre", "blockquote", "ul", "ol", "dl", "table", "details", "summary",
		"section", "article", "main", "header", "footer", "nav", "aside", "figure", "figcaption", "center", "address":
		return block
	}
	return 0
}

func (b *builder) element(depth int) *Element { return &b.doc.Elements[b.open[depth]] }

// find gives the depth of the innermost open element with one of the names, or -1 if there is
// none or one of the barriers lies inside it.
func (b *builder) find(names []string, barriers ...string) int {
	for depth := len(b.open) - 1; depth >= 0; depth-- {
		if name := b.element(depth).Name; slices.Contains(names, name) {
			return depth
		} else if slices.Contains(barriers, name) {
			break
		}
	}
	return -1
}

// start opens an element, after closing those whose end tags HTML lets authors leave out.
func (b *builder) start(e Element) {
	if b.links != nil {
		b.links.start(e)
		return
	}
	kind := roleOf(e.Name)
	if kind == 0 || b.err != nil {
		return
	}
	if len(b.open) >= maxDepth {
		b.err = errTooDeep
		return
	}
	switch e.Name {
	case "td", "th":
		if !b.startCell() {
			return
		}
	case "tr":
		b.closeDownTo(b.find([]string{"td", "th"}, "table"))
		b.closeDownTo(b.find([]string{"tr", "caption"}, "table"))
		b.cells = 0
	case "thead", "tbody", "tfoot":
		if table := b.find([]string{"table"}); table >= 0 {
			b.closeDownTo(table + 1)
		}
	case "li", "dt", "dd":
		b.closeDownTo(b.find([]string{"li", "dt", "dd"}, "ul", "ol", "dl", "table"))
	case "br":
		b.lineBreak()
	case "sub", "sup", "img", raised:
		b.apart = true
	}
	if kind == block {
		b.closeDownTo(b.find([]string{"p"}, "table"))
	}
	if kind == inline {
		b.flushSpace()
	}
	b.separate(e.Name)
	e.Span, e.Depth = Span{len(b.text), len(b.text)}, len(b.open)
	b.doc.Elements = append(b.doc.Elements, e)
	if kind != void {
		b.open = append(b.open, len(b.doc.Elements)-1)
		b.count(e.Name, 1)
	}
}

func (b *builder) startCell() bool {
	if b.find([]string{"table"}) < 0 {
		return false
	}
	if b.find([]string{"tr"}, "table") < 0 {
		b.start(Element{Name: "tr"})
	}
	b.closeDownTo(b.find([]string{"tr"}, "table") + 1)
	b.cells++
	if b.cells > 1 && b.hidden == 0 {
		b.text = append(b.text, " | "...)
	}
	b.fresh, b.space = true, 0
	return true
}

func (b *builder) count(name string, change int) {
	if roleOf(name) == hidden {
		b.hidden += change
	} else if name == "pre" {
		b.pre += change
	}
}

// end closes an element. A stray end tag closes nothing outside its table.
func (b *builder) end(name string) {
	if b.links != nil {
		b.links.end(name)
	}
	b.closeDownTo(b.find([]string{name}, "table"))
}

func (b *builder) closeDownTo(depth int) {
	for depth >= 0 && len(b.open) > depth {
		e := b.element(len(b.open) - 1)
		e.End = len(b.text)
		b.open = b.open[:len(b.open)-1]
		b.count(e.Name, -1)
		b.separate(e.Name)
	}
}

// separate ends the line or paragraph at either edge of an element. In a cell it is only a space.
func (b *builder) separate(name string) {
	kind := roleOf(name)
	if kind < line && name != "hr" || b.hidden > 0 {
		return
	}
	if name != "table" && b.find([]string{"td", "th"}, "table") >= 0 {
		b.whiteSpace(' ', Span{})
		return
	}
	gap := "\n\n"
	if kind == line || (name == "ul" || name == "ol") && b.find([]string{"li"}) >= 0 {
		gap = "\n"
	}
	for len(b.text) > 0 && !bytes.HasSuffix(b.text, []byte(gap)) {
		b.text = append(b.text, '\n')
	}
	b.fresh, b.space = true, 0
}

func (b *builder) lineBreak() {
	if b.pre > 0 {
		b.text = append(b.text, '\n')
	} else {
		b.whiteSpace(' ', Span{})
	}
}

func (b *builder) whiteSpace(kind byte, source Span) {
	if !b.fresh && b.hidden == 0 && (b.space == 0 || kind == Wrap) {
		b.space, b.spaceAt = kind, source
	}
}

func (b *builder) flushSpace() {
	if b.space != 0 {
		b.emit(string(rune(b.space)), b.spaceAt)
		b.fresh, b.space = true, 0
	}
}

// verbatim renders source that has no entities or escapes.
func (b *builder) verbatim(source Span) { b.literal(b.source[source.Start:source.End], source.Start) }

func (b *builder) literal(text string, start int) {
	if b.links != nil {
		b.links.text(text)
		return
	}
	for at := 0; at < len(text); {
		_, size := utf8.DecodeRuneInString(text[at:])
		if b.pre == 0 || text[at] != '\r' || position.IsLoneReturn(text, at) {
			b.character(text[at:at+size], Span{start + at, start + at + size})
		}
		at += size
	}
}

// character renders one character, or one entity, of the source.
func (b *builder) character(text string, source Span) {
	r, _ := utf8.DecodeRuneInString(text)
	switch {
	case b.links != nil:
		b.links.text(text)
	case b.hidden > 0:
		if sup := b.find([]string{"sup"}); sup >= 0 && len(b.element(sup).Note) < 200 {
			b.element(sup).Note += text
		}
	case b.pre > 0 && r == '\r':
		b.emit("\n", source)
	case b.pre > 0:
		b.emit(text, source)
	case r == '\u200b' || r == '\u00ad' || r == '\ufeff' || r == '\u2060':
	case unicode.IsSpace(r) && r != '\u202f' && r != '\u2009': // the thin spaces group digits
		b.whiteSpace(' ', source)
	case IsFootnoteMark(r) && (r == '†' || r == '‡' || !b.followsTen(true)):
		b.mark(text)
	default:
		if b.apart && isDigit(text[0]) && len(b.text) > 0 && isDigit(b.text[len(b.text)-1]) {
			b.whiteSpace(' ', Span{})
		}
		b.flushSpace()
		b.emit(text, source)
		b.fresh, b.apart = false, false
	}
}

// followsTen reports whether the text ends in the whole number 10, perhaps with the start of its power.
func (b *builder) followsTen(orPower bool) bool {
	const longest = 32
	text := b.text[max(0, len(b.text)-longest):]
	if orPower {
		text = bytes.TrimRight(text, "⁺⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
	}
	before, isTen := bytes.CutSuffix(text, []byte("10"))
	last, _ := utf8.DecodeLastRune(before)
	inName := unicode.IsLetter(last) && last != 'x' || last == '@'
	return isTen && b.space == 0 && !unicode.IsDigit(last) && last != '.' && !inName
}

// mark notes a footnote mark, which is shown but not searched.
func (b *builder) mark(text string) {
	b.start(Element{Name: "sup", Note: text})
	b.end("sup")
}

func (b *builder) emit(text string, source Span) {
	span := Span{len(b.text), len(b.text) + len(text)}
	b.text = append(b.text, text...)
	if source == (Span{}) {
		return
	}
	if b.origin != nil {
		source = Span{b.origin.sourceOf(source.Start, source.Start).Start, b.origin.sourceOf(source.End-1, source.End).End}
	}
	b.doc.runs.add(run{text: span, source: source, use: b.use, derived: b.derived, whole: len(text) != source.End-source.Start})
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func firstWord(text string) string {
	word, _, _ := strings.Cut(strings.TrimSpace(text), " ")
	return strings.ToLower(word)
}

func isBlank(text string) bool { return strings.TrimSpace(text) == "" }
