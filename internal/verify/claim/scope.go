package claim

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"sort"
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
	doc          *document.Document
	labels       map[string][]document.Span
	titles       [2][]title                 // for each fit, sorted; filled on first use
	lines        map[string][]document.Span // by folded text; filled on first use
	captionTexts []string                   // by table; filled on first use
	suggestions  int                        // made so far
}

// title is that of a part, in the form of a fit.
type title struct {
	text string
	part int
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
	o := &outline{doc: doc, labels: map[string][]document.Span{}}
	for _, part := range doc.Parts {
		for _, label := range part.Labels {
			o.labels[label] = append(o.labels[label], part.Span)
		}
	}
	return o
}

// titlesFrom gives the titles that start with a text. Loose ones have no leading number, as in "2.1" or "Table 3:".
func (o *outline) titlesFrom(start string, how fit) []title {
	if o.titles[how] == nil {
		for i, part := range o.doc.Parts {
			text := part.Title
			if how == loose {
				text = numbering().ReplaceAllString(text, "")
			}
			o.titles[how] = append(o.titles[how], title{how.form(text), i})
		}
		slices.SortStableFunc(o.titles[how], func(a, b title) int { return strings.Compare(a.text, b.text) })
	}
	all := o.titles[how]
	rest := all[sort.Search(len(all), func(i int) bool { return all[i].text >= start }):]
	return rest[:sort.Search(len(rest), func(i int) bool { return !strings.HasPrefix(rest[i].text, start) })]
}

// search looks for one step of `under` inside some parts of the document; nil is all of it.
type search struct {
	*outline
	inside    []document.Span
	spellings []string // folded
	// mayBeAbsent keeps "Run 1" from taking "Run 10" for want of its own section.
	mayBeAbsent bool
	ambiguous   []document.Span
}

func (s *search) find(name string) ([]document.Span, error) {
	for _, way := range []func() []document.Span{
		func() []document.Span { return s.labelled(name) },
		func() []document.Span { return s.titled(isSection, exact) },
		func() []document.Span { return s.equal(isFloat, exact) },
		s.wholeLines,
		func() []document.Span { return s.titled(isFloat, exact) },
		func() []document.Span { return s.titled(isSection, loose) },
		func() []document.Span { return s.titled(isFloat, loose) },
		s.captionLines,
		func() []document.Span { return s.counted(name) },
	} {
		if found := way(); len(found) > 0 {
			return merge(found), nil
		}
	}
	if len(s.ambiguous) > 0 {
		return nil, s.ambiguity(name)
	}
	kinds := "heading or line"
	if s.doc.Format == document.LaTeX {
		kinds = `heading, caption or \label`
	}
	return nil, noSuchPart{fmt.Errorf("under: no %s is %s%s", kinds, quote(name), s.suggestion(name))}
}

func (s *search) suggestion(name string) string {
	s.suggestions++
	if s.suggestions > maxSuggestions {
		return ""
	}
	var names []string
	for _, part := range s.doc.Parts {
		if s.mayFind(part.Span) {
			names = append(append(names, part.Title), part.Labels...)
		}
	}
	return suggest.Hint(excerpt(name), choices(names))
}

func isSection(p document.Part) bool { return !p.IsFloat() }

// isFloat passes over a caption that stands alone, which is read as a line.
func isFloat(p document.Part) bool { return p.IsFloat() && p.End-p.Start > len(p.Title)+2 }

func (s *search) isInside(span document.Span) bool {
	return s.inside == nil || overlaps(s.inside, noWidth(span))
}

func (s *search) mayFind(part document.Span) bool {
	return s.isInside(part) && !slices.Contains(s.inside, part)
}

func (s *search) labelled(name string) []document.Span {
	return slices.DeleteFunc(slices.Clone(s.labels[name]), func(part document.Span) bool { return !s.mayFind(part) })
}

// starting lists the parts of a kind whose title is one of the spellings, and then a rest that passes a test.
func (s *search) starting(kind func(document.Part) bool, how fit, test func(rest string) bool) []document.Span {
	var spans []document.Span
	for _, spelling := range s.spellings {
		if how == loose {
			spelling = printed.Plain(spelling)
		}
		for _, t := range s.titlesFrom(spelling, how) {
			part := s.doc.Parts[t.part]
			if spelling != "" && kind(part) && test(t.text[len(spelling):]) && s.mayFind(part.Span) {
				spans = append(spans, part.Span)
			}
		}
	}
	slices.SortFunc(spans, func(a, b document.Span) int { return cmp.Or(a.Start-b.Start, a.End-b.End) })
	return slices.Compact(spans)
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
	starting := s.starting(kind, how, startsWithNoWord)
	if len(starting) != 1 && !s.mayBeAbsent {
		starting = s.starting(kind, how, func(string) bool { return true })
	}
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
	return fmt.Errorf("under: %d %s start with %s (lines %s and %s); "+
		"give all of one, or a path such as [Outer, Inner]: they are %s",
		len(s.ambiguous), kind, quote(name), lineOf(s.doc, first), lineOf(s.doc, second), quoteSome(titles))
}

func startsWithNoWord(text string) bool {
	r, _ := utf8.DecodeRuneInString(text)
	return !unicode.IsLetter(r) && !unicode.IsDigit(r)
}

// counted finds a table by a name such as "2nd table".
func (s *search) counted(name string) []document.Span {
	nth, _ := strconv.Atoi(strings.TrimRightFunc(name, func(r rune) bool { return !isDigit(r) }))
	if nth < 1 || !strings.EqualFold(name, nthTable(nth)) {
		return nil
	}
	if tables := s.tablesIn(s.inside); nth <= len(tables) {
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
	if scopes == nil {
		scopes = []document.Span{{End: len(o.doc.Text) + 1}}
	}
	var indexes []int
	tables := o.doc.Tables
	for _, scope := range scopes {
		i := sort.Search(len(tables), func(i int) bool { return tables[i].Start >= scope.Start })
		for ; i < len(tables) && tables[i].Start < scope.End; i++ {
			indexes = append(indexes, i)
		}
	}
	return indexes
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
