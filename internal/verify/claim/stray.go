package claim

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"pubcheck/internal/data/document"
	"pubcheck/internal/verify/claim/printed"
	"pubcheck/internal/verify/number"
)

// stray is a sentence that fits a keyed template, with a label that the query does not return. Like such
// a row of a table it fails, since that is how lost data shows, unless another claim backs it.
type stray struct {
	figure Figure
	values []document.Span
}

const (
	maxLabelWords = 4
	maxLabelBytes = 80
)

// unknownLabels says what may pass for a label.
type unknownLabels struct {
	// wordless is for a template without words of its own, such as "{model}: {score}". Much fits that
	// by chance, so the label must start an item of a list, as those of the query do.
	wordless  bool
	startLine bool // the labels of the query all start their lines
}

func (m *matcher) matchUnknownLabel(i, at int) (int, bool) {
	words := maxLabelWords
	isQuoted := i > 0 && strings.ContainsRune(`"“‘'(`, m.after(at))
	if i == 0 && m.unknown.wordless && !m.startsItem(at) || !isAlphanumeric(m.after(at)) && !isQuoted {
		return 0, false
	}
	if i == 0 && !m.unknown.wordless {
		words = 1 // nothing tells where a longer name would start
	}
	for end := at; end < min(len(m.text), at+maxLabelBytes); {
		r, size := utf8.DecodeRuneInString(m.text[end:])
		end += size
		if unicode.IsSpace(r) {
			words--
		}
		if words == 0 || r == '\n' || r == '|' || strings.ContainsRune(",;。，；、", r) && !m.besideMark(end) {
			break
		}
		endsSentence := r == '.' && unicode.IsSpace(m.after(end))
		if endsSentence {
			break
		}
		if unicode.IsSpace(r) || m.insideName(end) || m.besideMark(end) {
			continue
		}
		if end, ok := m.take(i, capture{Span: document.Span{Start: at, End: end}, isLabel: true, isUnknown: true}); ok {
			return end, true
		}
	}
	return 0, false
}

// leadOf gives the text of a line before an offset, or the end of that text if it is long.
func leadOf(text string, at int) string {
	lead := text[max(0, at-maxLabelBytes):at]
	return lead[strings.LastIndexByte(lead, '\n')+1:]
}

func startsLine(text string, at int) bool {
	return !strings.ContainsFunc(leadOf(text, at), isAlphanumeric)
}

func (m *matcher) startsItem(at int) bool {
	if isFirst := startsLine(m.text, at); isFirst || m.unknown.startLine {
		return isFirst
	}
	lead := strings.TrimRightFunc(leadOf(m.text, at), unicode.IsSpace)
	last, _ := utf8.DecodeLastRuneInString(lead)
	return strings.ContainsRune(",;:(，；、：", last) || last == document.Wrap || strings.HasSuffix(lead, " and")
}

func (t *template) hasWords() bool {
	return slices.ContainsFunc(t.parts, func(p part) bool {
		return p.kind == literal && len(strings.TrimFunc(p.text, func(r rune) bool { return !unicode.IsLetter(r) })) > 1
	})
}

// findStrays searches the text that the query backs, between the occurrences that it has rows for.
func (c *check) findStrays(m *matcher, g group, backed []occurrence) error {
	m.unknown = &unknownLabels{
		wordless:  !m.hasWords(),
		startLine: !slices.ContainsFunc(backed, func(o occurrence) bool { return !startsLine(c.doc.Text, o.Start) }),
	}
	text := c.backedText(g, backed, m.unknown.wordless)
	searched := slices.Clone(text)
	if g.under == "" && !slices.ContainsFunc(backed, func(o occurrence) bool { return !c.hasOwnSection(o) }) {
		for _, part := range siblings(c.doc, text) {
			searched = append(searched, part.Span)
		}
	}
	for _, gap := range gapsBetween(backed, merge(searched)) {
		for _, o := range m.search(c.doc.Text, gap) {
			if s, ok := c.strayOf(o, backed, m.unknown.wordless); ok && (overlaps(text, o.Span) || c.hasOwnSection(o)) {
				c.strays = append(c.strays, s)
			}
		}
		if m.gaveUp() {
			return fmt.Errorf("the text %s could not be searched %w", quote(m.source), errTooManySteps)
		}
	}
	return nil
}

// hasOwnSection reports whether a sentence's label is in its heading. If each model has a section, so does a lost one.
func (c *check) hasOwnSection(o occurrence) bool {
	part := c.doc.PartAt(o.Start)
	return part >= 0 && slices.ContainsFunc(o.captures, func(captured capture) bool {
		return captured.isLabel && strings.Contains(printed.Fold(c.doc.Parts[part].Title), printed.Fold(c.doc.Slice(captured.Span)))
	})
}

// backedText is the part that `under` names. Without one it is the sections in which the template has
// data, and for a template without words only the paragraphs.
func (c *check) backedText(g group, backed []occurrence, wordless bool) []document.Span {
	if g.under != "" && !wordless {
		return g.scopes
	}
	var spans []document.Span
	for _, o := range backed {
		switch {
		case len(spans) > 0 && spans[len(spans)-1].Contains(o.Start):
		case wordless:
			spans = append(spans, c.paragraphAround(o.Span))
		default:
			spans = append(spans, c.sectionAround(o.Start))
		}
	}
	if !wordless {
		return merge(spans)
	}
	var inScope []document.Span
	for _, span := range merge(spans) {
		for _, scope := range g.scopes {
			both := document.Span{Start: max(span.Start, scope.Start), End: min(span.End, scope.End)}
			if both.Start < both.End {
				inScope = append(inScope, both)
			}
		}
	}
	return inScope
}

// paragraphAround also takes in the list that a paragraph is an item of.
func (c *check) paragraphAround(s document.Span) document.Span {
	text := c.doc.Text
	around := document.Span{Start: strings.LastIndex(text[:s.Start], "\n\n") + 1, End: len(text)}
	if length := strings.Index(text[s.End:], "\n\n"); length >= 0 {
		around.End = s.End + length
	}
	for _, e := range c.doc.Elements {
		if (e.Name == "ul" || e.Name == "ol") && e.Contains(s.Start) {
			return document.Span{Start: min(around.Start, e.Start), End: max(around.End, e.End)}
		}
	}
	return around
}

// sectionAround gives the innermost section at an offset. The text under a document's title, or before any
// heading, ends at the next heading.
func (c *check) sectionAround(at int) document.Span {
	around := document.Span{End: len(c.doc.Text)}
	isTitle, first := true, true
	for _, part := range c.doc.Parts {
		switch {
		case part.IsFloat():
			continue
		case part.Contains(at):
			around, isTitle = part.Span, first && part.End == len(c.doc.Text)
		case part.Start <= at && isTitle:
			around.Start = max(around.Start, part.End)
		case part.Start > at && isTitle:
			return document.Span{Start: around.Start, End: part.Start}
		}
		first = false
	}
	return around
}

// gapsBetween gives what some occurrences, in order, leave of some merged spans.
func gapsBetween(occurrences []occurrence, spans []document.Span) []document.Span {
	var gaps []document.Span
	for _, span := range spans {
		for ; len(occurrences) > 0 && occurrences[0].Start < span.End; occurrences = occurrences[1:] {
			if o := occurrences[0]; o.End > span.Start {
				gaps = append(gaps, document.Span{Start: span.Start, End: max(span.Start, o.Start)})
				span.Start = min(o.End, span.End)
			}
		}
		gaps = append(gaps, span)
	}
	return gaps
}

func (c *check) strayOf(o occurrence, backed []occurrence, wordless bool) (stray, bool) {
	var labels, names []string
	var values []document.Span
	for i, captured := range o.captures {
		text := c.doc.Slice(captured.Span)
		switch {
		case captured.isLabel:
			longer := c.namesEndingAt(captured.Span)
			switch {
			case !captured.isUnknown || !startsWithDigit(text):
			case startsWithDigit(backed[0].captures[i].label):
				values = append(values, captured.Span) // such as "5 ms": a figure that the query gives as text
			case !wordless && captured.part == 0 && len(longer) > 1:
				text = longer[1] // the end of a name such as Llama 3
			case !strings.ContainsFunc(text, unicode.IsLetter):
				return stray{}, false
			}
			labels, names = append(labels, text), append(names, longer...)
		case captured.number == nil:
		case wordless && !isPrintedAlike(*captured.number, i, backed):
			return stray{}, false
		default:
			values = append(values, captured.Span)
		}
	}
	if len(values) == 0 && !wordless && c.column(holdsColumn) >= 0 {
		values = append(values, o.Span)
	}
	if len(values) == 0 || c.skips(names...) {
		return stray{}, false
	}
	return stray{c.unbacked(o.Span, labels), values}, true
}

// mayBeAboutOther makes a stray of an occurrence in which a number that the query gives as text differs, and
// which prints other numbers too. That text may be a key, as the 5 of "top {k}: {score}" is.
func (c *check) mayBeAboutOther(o occurrence, row int) bool {
	var others []document.Span
	differing := -1
	for i, captured := range o.captures {
		if captured.number == nil {
			continue
		}
		text, _ := c.valueAt(cellRef{row, captured.column}).(string)
		given, isText := wholeNumber(text)
		if !isText {
			others = append(others, captured.Span)
		} else if !captured.number.Agrees(given.Value(), c.within) && differing < 0 {
			differing = i
		}
	}
	if differing < 0 || len(others) == 0 {
		return false
	}
	if captured := o.captures[differing]; !c.skips(c.doc.Slice(captured.Span)) {
		ref := cellRef{row, captured.column}
		c.compareWithText(*captured.number, ref, c.valueAt(ref))
		last := len(c.figures) - 1
		c.figures, c.strays = c.figures[:last], append(c.strays, stray{c.figures[last], others})
	}
	return true
}

// namesEndingAt lists a label alone and with the words before it, which may be the start of the name.
func (c *check) namesEndingAt(label document.Span) []string {
	names := []string{c.doc.Slice(label)}
	lead := leadOf(c.doc.Text, label.Start)
	for len(names) <= maxLabelWords && strings.ContainsFunc(lead, isAlphanumeric) {
		lead = strings.TrimRightFunc(lead, func(r rune) bool { return !isAlphanumeric(r) })
		lead = strings.TrimRightFunc(lead, func(r rune) bool { return !unicode.IsSpace(r) })
		start := label.Start - len(leadOf(c.doc.Text, label.Start)) + len(lead)
		names = append(names, c.doc.Text[start:label.End])
	}
	return names
}

// isPrintedAlike reports whether an occurrence has, in the same place, a number with the same unit, and
// with decimals if this one has them.
func isPrintedAlike(n number.Number, capture int, backed []occurrence) bool {
	return slices.ContainsFunc(backed, func(o occurrence) bool {
		other := o.captures[capture].number
		if other == nil || other.Unit != n.Unit {
			return false
		}
		return n.Unit != "" || strings.Contains(other.Digits, ".") == strings.Contains(n.Digits, ".")
	})
}

// addStrays fails for the strays whose numbers no claim is about.
func (p *Page) addStrays(strays []stray) {
	if len(strays) == 0 {
		return
	}
	taken, seen := p.judged(nil), map[document.Span]bool{}
	for _, s := range strays {
		if anyOutside(s.values, taken) && !seen[s.values[0]] {
			p.Figures, seen[s.values[0]] = append(p.Figures, s.figure), true
		}
	}
}
