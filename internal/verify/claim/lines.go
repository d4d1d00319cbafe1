package claim

import (
	"strings"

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
