// Package document reads Markdown, HTML, LaTeX, notebooks and JSON as a reader sees them, and
// remembers the file and place that each character comes from.
package document

import (
	"errors"
	"io/fs"
	"sort"
	"strings"
	"unicode/utf8"
)

// MaxSize is the largest file, in bytes, that is read as a document.
const MaxSize = 32 << 20

const maxDepth = 512

var errTooDeep = errors.New("it is nested more than 512 levels deep, which is the limit")

// Wrap stands in Text where the source of a paragraph goes on in the next line.
const Wrap = '\r'

// Span is a range of bytes in a document's Text.
type Span struct{ Start, End int }

// Contains reports whether an offset lies in the span.
func (s Span) Contains(at int) bool { return s.Start <= at && at < s.End }

// Document is one file with those that it includes, rendered.
type Document struct {
	Path   string
	Format Format
	// Text has no markup. An empty line parts its paragraphs, and " | " the cells of a table row.
	Text string
	// Elements is the structure of the text, parents before their children.
	Elements []Element
	Tables   []Table
	// Parts are the sections and the captioned tables and figures, in the order of their starts.
	Parts []Part
	// Omissions are the places that may print numbers which Text lacks, such as the data of a plot.
	Omissions []Omission
	// Root is the value of a JSON document, and nil for any other.
	Root *Value

	fsys  fs.FS
	files []*sourceFile
	runs  runs
	twins []twin // of a notebook
}

// Omission is a part of the source that was passed over. Its reason is a clause for the user.
type Omission struct {
	Place
	Reason string
}

// Element is a paragraph, heading, cell, link or the like. Every format has the names of HTML.
type Element struct {
	Span
	Name  string // one of a fixed list; never the document's own spelling
	Depth int
	// Note is what a reader sees but Text leaves out: a footnote mark, or an image's description.
	Note             string
	Language         string // of a code block
	Number           string // that a list starts with, or that an item has, if the source gives one
	ColSpan, RowSpan int
}

// Level is 1 to 6 for a heading, and 0 for anything else.
func (e Element) Level() int {
	if len(e.Name) == 2 && e.Name[0] == 'h' && e.Name != "hr" {
		return int(e.Name[1] - '0')
	}
	return 0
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

// IsFootnoteMark reports whether rendering drops a character as the mark of a footnote.
func IsFootnoteMark(r rune) bool {
	return r >= '²' && strings.ContainsRune("†‡⁰¹²³⁴⁵⁶⁷⁸⁹", r)
}
