package claim

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"pubcheck/internal/data/document"
	"pubcheck/internal/text/suggest"
)

// outline holds the parts of a document that `under` can name.
type outline struct {
	doc      *document.Document
	sections []section
	lines    map[string][]document.Span // by folded text; filled on first use
}

// section runs from a heading to the next one of its level or above.
type section struct {
	document.Span
	title, folded string
	level         int
	parent        int // 1 + its index, or 0
}

func newOutline(doc *document.Document) *outline {
	o := &outline{doc: doc}
	var open []int
	for _, e := range doc.Elements {
		if e.Level() == 0 {
			continue
		}
		for ; len(open) > 0 && o.sections[open[len(open)-1]].level >= e.Level(); open = open[:len(open)-1] {
			o.sections[open[len(open)-1]].End = e.Start
		}
		title := doc.Slice(e.Span)
		s := section{Span: document.Span{Start: e.Start, End: len(doc.Text)}, title: title, folded: fold(title), level: e.Level()}
		if len(open) > 0 {
			s.parent = open[len(open)-1] + 1
		}
		open, o.sections = append(open, len(o.sections)), append(o.sections, s)
	}
	return o
}

// locate finds where a group of rows is printed.
func (c *check) locate(o *outline, under *template, rows []int) (group, error) {
	if len(under.parts) == 0 {
		return group{rows: rows, scopes: []document.Span{{End: len(c.doc.Text)}}}, nil
	}
	name, spellings := c.spell(under, rows[0])
	scopes, err := o.find(name, spellings)
	return group{rows: rows, scopes: scopes, under: " under " + quote(name)}, err
}

// spell fills in `under` for a row: as the data has it, and folded in each way that labels allow.
func (c *check) spell(under *template, row int) (name string, spellings []string) {
	const most = 1000
	spellings = []string{""}
	for _, p := range under.parts {
		text, choices := p.text, []string{p.text}
		switch p.kind {
		case space:
			text, choices = " ", []string{" "}
		case placeholder:
			value := c.result.Rows[row][p.column]
			text, choices = labelOf(value), c.labels.vocabulary(value).spellings
		}
		var longer []string
		for _, start := range spellings[:min(len(spellings), most)] {
			for _, choice := range choices {
				longer = append(longer, start+choice)
			}
		}
		name, spellings = name+text, longer
	}
	for i := range spellings {
		spellings[i] = fold(spellings[i])
	}
	return name, slices.DeleteFunc(spellings, func(spelling string) bool { return spelling == "" })
}

func (o *outline) find(name string, spellings []string) ([]document.Span, error) {
	headings := func(test func(rest string) bool) []document.Span {
		var spans []document.Span
		for _, s := range o.sections {
			if slices.ContainsFunc(spellings, func(spelling string) bool {
				rest, ok := strings.CutPrefix(s.folded, spelling)
				return ok && test(rest)
			}) {
				spans = append(spans, s.Span)
			}
		}
		return spans
	}
	if equal := headings(func(rest string) bool { return rest == "" }); len(equal) > 0 {
		return merge(equal), nil
	}
	starting := headings(func(string) bool { return true })
	// "Run 1" means "Run 1: warm" sooner than "Run 10".
	if whole := headings(startsWithNoWord); len(whole) == 1 {
		starting = whole
	}
	if len(starting) == 1 {
		return starting, nil
	}
	if lines := o.findLines(spellings); len(lines) > 0 {
		return merge(lines), nil
	}
	if len(starting) > 1 {
		first, _ := o.doc.Position(starting[0].Start)
		second, _ := o.doc.Position(starting[1].Start)
		return nil, fmt.Errorf("under: %d headings start with %s (lines %d and %d); give more of the heading", len(starting), quote(name), first, second)
	}
	titles := make([]string, len(o.sections))
	for i, s := range o.sections {
		titles[i] = excerpt(s.title)
	}
	return nil, fmt.Errorf("under: no heading or line is %s%s", quote(name), suggest.Hint(excerpt(name), titles))
}

func startsWithNoWord(text string) bool {
	r, _ := utf8.DecodeRuneInString(text)
	return !unicode.IsLetter(r) && !unicode.IsDigit(r)
}

func (o *outline) findLines(spellings []string) []document.Span {
	if o.lines == nil {
		o.indexLines()
	}
	var spans []document.Span
	for _, spelling := range spellings {
		spans = append(spans, o.lines[spelling]...)
	}
	return spans
}

// indexLines gives each line the rest of its paragraph or, if it ends one, the next paragraph.
func (o *outline) indexLines() {
	var paragraphs [][]document.Span
	at, fresh := 0, true
	for line := range strings.Lines(o.doc.Text) {
		blank := strings.TrimSpace(line) == ""
		if !blank && fresh {
			paragraphs = append(paragraphs, nil)
		}
		if last := len(paragraphs) - 1; !blank {
			paragraphs[last] = append(paragraphs[last], document.Span{Start: at, End: at + len(line)})
		}
		at, fresh = at+len(line), blank
	}
	o.lines = map[string][]document.Span{}
	for i, paragraph := range paragraphs {
		end, next := paragraph[len(paragraph)-1].End, paragraphs[min(i+1, len(paragraphs)-1)]
		add := func(text string, start int) {
			scope := document.Span{Start: start, End: end}
			if start+len(text) >= end {
				scope.End = next[len(next)-1].End
			}
			o.lines[fold(text)] = append(o.lines[fold(text)], scope)
		}
		for _, line := range paragraph {
			add(o.doc.Slice(line), line.Start)
			for piece := range strings.SplitAfterSeq(o.doc.Slice(line), string(document.Wrap)) {
				add(piece, line.Start)
				line.Start += len(piece)
			}
		}
	}
}

// merge sorts spans and joins those that overlap.
func merge(spans []document.Span) []document.Span {
	slices.SortFunc(spans, func(a, b document.Span) int { return a.Start - b.Start })
	var merged []document.Span
	for _, span := range spans {
		if last := len(merged) - 1; last >= 0 && span.Start < merged[last].End {
			merged[last].End = max(merged[last].End, span.End)
		} else {
			merged = append(merged, span)
		}
	}
	return merged
}

// overlaps reports whether a span shares text with one of some merged spans.
func overlaps(merged []document.Span, span document.Span) bool {
	i, _ := slices.BinarySearchFunc(merged, span.Start, func(s document.Span, start int) int { return s.End - 1 - start })
	return i < len(merged) && merged[i].Start < max(span.End, span.Start+1)
}
