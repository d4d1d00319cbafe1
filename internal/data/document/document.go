// Package document reads Markdown, HTML and JSON as a reader sees them, and remembers where each
// character stands in the file.
package document

import (
	"errors"
	"path"
	"sort"
	"strings"
	"unicode/utf8"

	"pubcheck/internal/data/record"
)

// MaxSize is the largest document, in bytes, that callers should pass to Parse.
const MaxSize = 32 << 20

const maxDepth = 512

var errTooDeep = errors.New("it is nested more than 512 levels deep, which is the limit")

// Wrap stands in Text where the source of a paragraph goes on in the next line.
const Wrap = '\r'

// Span is a range of bytes in a document's Text.
type Span struct{ Start, End int }

// Contains reports whether an offset lies in the span.
func (s Span) Contains(at int) bool { return s.Start <= at && at < s.End }

// Document is one file, rendered.
type Document struct {
	Format Format
	// Text has no markup. An empty line parts its paragraphs, and " | " the cells of a table row.
	Text string
	// Elements is the structure of the text, parents before their children.
	Elements []Element
	Tables   []Table
	// Root is the value of a JSON document, and nil for any other.
	Root *Value

	source string
	runs   []run
	lines  []int // where each line of the source starts
	counts []int // the characters before each stride of the source
}

// Element is a paragraph, heading, cell, link or the like. Markdown has the names of its HTML.
type Element struct {
	Span
	Name  string // one of a fixed list; never the document's own spelling
	Depth int
	// Note is what a reader sees but Text leaves out: a footnote mark, or an image's description.
	Note             string
	Language         string // of a code block
	ColSpan, RowSpan int
}

// Level is 1 to 6 for a heading, and 0 for anything else.
func (e Element) Level() int {
	if len(e.Name) == 2 && e.Name[0] == 'h' && e.Name != "hr" {
		return int(e.Name[1] - '0')
	}
	return 0
}

// run ties a piece of Text to the source. Unless it is whole, such as an entity, they are equal
// byte for byte. Separators that only rendering adds have no run.
type run struct {
	text, source Span
	whole        bool
}

// Format is the language that a document is written in.
type Format int

// The formats.
const (
	Markdown Format = iota
	HTML
	JSON
)

// FormatOf goes by a file's extension. Plain text reads well as Markdown, so that is the default.
func FormatOf(name string) Format {
	switch strings.ToLower(path.Ext(record.Uncompressed(name))) {
	case ".html", ".htm", ".xhtml":
		return HTML
	case ".json":
		return JSON
	}
	return Markdown
}

// Parse renders a file's text.
func Parse(format Format, source string) (*Document, error) {
	doc := &Document{Format: format, source: source}
	doc.indexSource()
	b := &builder{doc: doc, source: source, fresh: true}
	switch format {
	case HTML:
		b.html(Span{0, len(source)})
	case JSON:
		b.json()
	default:
		b.markdown()
	}
	b.closeDownTo(0)
	doc.Text = string(b.text)
	if b.err == nil {
		b.err = doc.layOutTables()
	}
	if b.err != nil {
		return nil, b.err
	}
	return doc, nil
}

// Slice is the text of a span.
func (d *Document) Slice(s Span) string { return d.Text[s.Start:s.End] }

// RaisedAt gives the superscript that stands at an offset in Text, or the ^ or ⁻ that starts one.
func (d *Document) RaisedAt(at int) string {
	if r, _ := utf8.DecodeRuneInString(d.Text[at:]); r == '^' || r == '⁻' {
		return string(r)
	}
	first := sort.Search(len(d.Elements), func(i int) bool { return d.Elements[i].Start >= at })
	for _, e := range d.Elements[first:] {
		if e.Start > at {
			break
		} else if e.Name == "sup" {
			return e.Note
		}
	}
	return ""
}

// Position gives the line and column in the file of an offset in Text. Columns count characters.
func (d *Document) Position(at int) (line, column int) {
	return d.sourcePosition(d.sourceOf(at, at).Start)
}

// sourceOf finds the source of one character, or the nearest place before it if it has none.
func (d *Document) sourceOf(start, end int) Span {
	i := sort.Search(len(d.runs), func(i int) bool { return d.runs[i].text.Start > start }) - 1
	if i < 0 {
		return Span{}
	}
	switch r := d.runs[i]; {
	case start >= r.text.End:
		return Span{r.source.End, r.source.End}
	case r.whole:
		return r.source
	default:
		shift := r.source.Start - r.text.Start
		return Span{start + shift, end + shift}
	}
}

// stride keeps the cost of a column low on a line of many megabytes.
const stride = 1024

func (d *Document) indexSource() {
	d.lines = []int{0}
	count := 0
	for at := range len(d.source) {
		if at%stride == 0 {
			d.counts = append(d.counts, count)
		}
		if utf8.RuneStart(d.source[at]) {
			count++
		}
		if d.source[at] == '\n' || isLoneReturn(d.source, at) {
			d.lines = append(d.lines, at+1)
		}
	}
	d.counts = append(d.counts, count)
}

func isLoneReturn(text string, at int) bool {
	return text[at] == '\r' && !strings.HasPrefix(text[at+1:], "\n")
}

func (d *Document) sourcePosition(at int) (line, column int) {
	line = sort.SearchInts(d.lines, at+1)
	return line, d.charactersBefore(at) - d.charactersBefore(d.lines[line-1]) + 1
}

func (d *Document) charactersBefore(end int) int {
	count := d.counts[end/stride]
	for at := end / stride * stride; at < end; at++ {
		if utf8.RuneStart(d.source[at]) {
			count++
		}
	}
	return count
}

// IsFootnoteMark reports whether rendering drops a character as the mark of a footnote.
func IsFootnoteMark(r rune) bool {
	return r >= '²' && strings.ContainsRune("†‡⁰¹²³⁴⁵⁶⁷⁸⁹", r)
}
