package claim

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"pubcheck/internal/data/document"
	"pubcheck/internal/verify/claim/printed"
)

// wholeLines finds titles that are no headings, such as a bold line or a line of a code block.
func (s *search) wholeLines() []document.Span {
	if s.lines == nil {
		s.indexLines()
	}
	var spans []document.Span
	for _, spelling := range s.spellings {
		for _, span := range s.lines[spelling] {
			if s.isInside(span) {
				spans = append(spans, span)
			}
		}
	}
	return spans
}

// paragraphs gives the lines of each run of text between empty lines.
func paragraphs(text string) [][]document.Span {
	var all [][]document.Span
	at, afterBlank := 0, true
	for line := range strings.Lines(text) {
		blank := strings.TrimSpace(line) == ""
		if !blank && afterBlank {
			all = append(all, nil)
		}
		if !blank {
			all[len(all)-1] = append(all[len(all)-1], document.Span{Start: at, End: at + len(line)})
		}
		at, afterBlank = at+len(line), blank
	}
	return all
}

// indexLines gives each line the rest of its paragraph or, if it ends one, the next paragraph.
func (o *outline) indexLines() {
	o.lines = map[string][]document.Span{}
	all := paragraphs(o.doc.Text)
	for i, paragraph := range all {
		end, next := paragraph[len(paragraph)-1].End, all[min(i+1, len(all)-1)]
		add := func(text string, start int) {
			scope := document.Span{Start: start, End: end}
			if start+len(text) >= end {
				scope.End = next[len(next)-1].End
			}
			folded := printed.Fold(text)
			o.lines[folded] = append(o.lines[folded], scope)
		}
		for _, line := range paragraph {
			text := o.doc.Slice(line)
			add(text, line.Start)
			for piece := range strings.SplitAfterSeq(text, string(document.Wrap)) {
				if piece != text {
					add(piece, line.Start)
				}
				line.Start += len(piece)
			}
		}
	}
}

var tableNumber = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(?i:table|tab\.)\s*\w{1,4}[.:]\s*`) })

// captionLines finds the table next to a paragraph such as "Table 2: Results", which is all the caption
// that Markdown has. The name is its start, with or without the number.
func (s *search) captionLines() []document.Span {
	var spans []document.Span
	for _, i := range s.tablesIn(s.inside) {
		caption := s.captions()[i]
		if caption == "" {
			continue
		}
		for _, text := range []string{caption, tableNumber().ReplaceAllString(caption, "")} {
			if slices.ContainsFunc(s.spellings, func(spelling string) bool {
				rest, ok := strings.CutPrefix(printed.Fold(text), spelling)
				return ok && startsWithNoWord(rest)
			}) {
				spans = append(spans, s.doc.Tables[i].Span)
			}
		}
	}
	return spans
}

// captions gives one for each table, or "". They are all above their tables or all below, as the first is.
func (o *outline) captions() []string {
	if o.captionTexts == nil {
		isAbove, isKnown := true, false
		for i := range o.doc.Tables {
			if !isKnown {
				isAbove = o.captionOf(i, true) != ""
			}
			caption := o.captionOf(i, isAbove)
			o.captionTexts, isKnown = append(o.captionTexts, caption), isKnown || caption != ""
		}
	}
	return o.captionTexts
}

func (o *outline) captionOf(table int, above bool) string {
	span := o.doc.Tables[table].Span
	line, _, _ := strings.Cut(strings.TrimLeft(o.doc.Text[span.End:], "\n"), "\n")
	if above {
		before := strings.TrimRight(o.doc.Text[:span.Start], "\n")
		line = before[strings.LastIndexByte(before, '\n')+1:]
	}
	if !tableNumber().MatchString(line) {
		return ""
	}
	return line
}
