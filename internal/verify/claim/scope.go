package claim

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"pubcheck/internal/data/document"
	"pubcheck/internal/text/suggest"
	"pubcheck/internal/verify/claim/printed"
)

// outline holds the parts of a document that `under` can name.
type outline struct {
	doc    *document.Document
	titles [2][]string                // of the document's parts, in the form of each fit
	lines  map[string][]document.Span // by folded text; filled on first use
}

// noSuchPart is the error for a name that the document does not have.
type noSuchPart struct{ error }

var numbering = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^\s*(?:(?i:table|tab\.|figure|fig\.)\s*\w{1,4}[.:]|\d+(?:\.\d+)*\.?\s|[^\pL\pN]+)\s*`)
})

func (p *Page) outline() *outline {
	if p.sections == nil || p.sections.doc != p.Doc {
		p.sections = newOutline(p.Doc)
	}
	return p.sections
}

func newOutline(doc *document.Document) *outline {
	o := &outline{doc: doc}
	for _, part := range doc.Parts {
		o.titles[exact] = append(o.titles[exact], printed.Fold(part.Title))
	}
	return o
}

// titlesAs gives the titles in one form. The loose one has no leading number, as in "2.1" or "Table 3:".
func (o *outline) titlesAs(how fit) []string {
	if o.titles[how] == nil {
		for _, part := range o.doc.Parts {
			o.titles[how] = append(o.titles[how], printed.Plain(numbering().ReplaceAllString(part.Title, "")))
		}
	}
	return o.titles[how]
}

// search looks for one step of `under` inside some parts of the document; nil is all of it.
type search struct {
	*outline
	inside    []document.Span
	spellings []string // folded
	ambiguous []document.Span
}

func (o *outline) find(inside []document.Span, name string, spellings []string) ([]document.Span, error) {
	s := &search{outline: o, inside: inside, spellings: spellings}
	for _, way := range []func() []document.Span{
		func() []document.Span { return s.labelled(name) },
		func() []document.Span { return s.titled(isSection, exact) },
		func() []document.Span { return s.equal(isFloat, exact) },
		s.wholeLines,
		func() []document.Span { return s.titled(isFloat, exact) },
		func() []document.Span { return s.titled(isSection, loose) },
		func() []document.Span { return s.titled(isFloat, loose) },
		func() []document.Span { return s.counted(name) },
	} {
		if found := way(); len(found) > 0 {
			return merge(found), nil
		}
	}
	if len(s.ambiguous) > 0 {
		return nil, s.ambiguity(name)
	}
	var names []string
	for _, i := range s.parts() {
		names = append(append(names, o.doc.Parts[i].Title), o.doc.Parts[i].Labels...)
	}
	names = choices(names)
	kinds, hint := "heading or line", suggest.Hint(excerpt(name), names)
	if o.doc.Format == document.LaTeX {
		kinds = `heading, caption or \label`
	}
	return nil, noSuchPart{fmt.Errorf("under: no %s is %s%s", kinds, quote(name), hint)}
}

func isSection(p document.Part) bool { return !p.IsFloat() }

// isFloat passes over a caption that stands alone, which is read as a line.
func isFloat(p document.Part) bool { return p.IsFloat() && p.End-p.Start > len(p.Title)+2 }

func (s *search) isInside(span document.Span) bool {
	return s.inside == nil || overlaps(s.inside, noWidth(span))
}

// parts lists the indexes of those that the search may find.
func (s *search) parts() []int {
	var indexes []int
	for i, part := range s.doc.Parts {
		if s.isInside(part.Span) && !slices.Contains(s.inside, part.Span) {
			indexes = append(indexes, i)
		}
	}
	return indexes
}

func (s *search) labelled(name string) []document.Span {
	var spans []document.Span
	for _, i := range s.parts() {
		if part := s.doc.Parts[i]; slices.Contains(part.Labels, name) {
			spans = append(spans, part.Span)
		}
	}
	return spans
}

// starting lists the parts of a kind whose title is one of the spellings, and then a rest that passes a test.
func (s *search) starting(kind func(document.Part) bool, how fit, test func(rest string) bool) []document.Span {
	var spans []document.Span
	titles, parts := s.titlesAs(how), s.parts()
	for _, spelling := range s.spellings {
		if how == loose {
			spelling = printed.Plain(spelling)
		}
		for _, i := range parts {
			rest, ok := strings.CutPrefix(titles[i], spelling)
			if part := s.doc.Parts[i]; ok && spelling != "" && kind(part) && test(rest) && !slices.Contains(spans, part.Span) {
				spans = append(spans, part.Span)
			}
		}
	}
	return spans
}

func (s *search) equal(kind func(document.Part) bool, how fit) []document.Span {
	return s.starting(kind, how, func(rest string) bool { return rest == "" })
}

// titled gives the parts whose title is the name, or else the only one whose title starts with it.
func (s *search) titled(kind func(document.Part) bool, how fit) []document.Span {
	if equal := s.equal(kind, how); len(equal) > 0 {
		return equal
	}
	// "Run 1" means "Run 1: warm" sooner than "Run 10".
	if whole := s.starting(kind, how, startsWithNoWord); len(whole) == 1 {
		return whole
	}
	starting := s.starting(kind, how, func(string) bool { return true })
	if len(starting) <= 1 {
		return starting
	}
	if s.ambiguous == nil {
		s.ambiguous = starting
	}
	return nil
}

func (s *search) ambiguity(name string) error {
	first, second := s.ambiguous[0].Start, s.ambiguous[1].Start
	var titles []string
	kind := "headings"
	for _, part := range s.doc.Parts {
		if slices.Contains(s.ambiguous, part.Span) {
			titles = append(titles, part.Title)
			if part.IsFloat() {
				kind = "captions"
			}
		}
	}
	return fmt.Errorf("under: %d %s start with %s (lines %s and %s); give all of one, or a path such as [Outer, Inner]: they are %s",
		len(s.ambiguous), kind, quote(name), lineOf(s.doc, first), lineOf(s.doc, second), quoteSome(titles))
}

func startsWithNoWord(text string) bool {
	r, _ := utf8.DecodeRuneInString(text)
	return !unicode.IsLetter(r) && !unicode.IsDigit(r)
}

// counted finds a table by a name such as "2nd table".
func (s *search) counted(name string) []document.Span {
	nth, _ := strconv.Atoi(strings.TrimRightFunc(name, func(r rune) bool { return !isDigit(r) }))
	if tables := s.tablesIn(s.inside); nth >= 1 && nth <= len(tables) && strings.EqualFold(name, nthTable(nth)) {
		return []document.Span{s.doc.Tables[tables[nth-1]].Span}
	}
	return nil
}

func nthTable(n int) string {
	suffix := "th"
	if last := n % 10; last >= 1 && last <= 3 && n/10%10 != 1 {
		suffix = []string{"st", "nd", "rd"}[last-1]
	}
	return fmt.Sprintf("%d%s table", n, suffix)
}

// tablesIn lists the indexes of the tables that start in some merged spans; nil is the whole document.
func (o *outline) tablesIn(scopes []document.Span) []int {
	var indexes []int
	for i, table := range o.doc.Tables {
		if scopes == nil || overlaps(scopes, noWidth(table.Span)) {
			indexes = append(indexes, i)
		}
	}
	return indexes
}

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
