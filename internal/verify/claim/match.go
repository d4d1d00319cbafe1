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

// capture is what one placeholder matched: a number, a label, or a mark for "no value".
type capture struct {
	document.Span
	part, column int
	number       *number.Number
	isLabel      bool
	label        string // the folded value
	isUnknown    bool   // a label that the query does not return
	isSpeltOut   bool   // the template has the number's unit
}

type occurrence struct {
	document.Span
	captures []capture
}

// A search may take this many steps for each byte. Labels that start alike make a row of
// placeholders try every way to split the text.
const stepsPerByte = 100

var errTooManySteps = fmt.Errorf(
	"within the limit of %d steps for each byte; put more words between its placeholders", stepsPerByte)

// matcher looks for one template.
type matcher struct {
	*template
	units    map[string]float64
	keys     map[int]*vocabulary // the text-valued columns
	nullable map[int]bool        // the columns that have NULL or infinity
	// words are the labels that stand for numbers, for a strict search and for a loose one.
	words, looseWords *vocabulary
	// typeset lets the spaces beside signs, and the kind of dash or quotation mark, differ from the template's.
	typeset bool
	// unknown, if set, lets a key match words that the query does not return.
	unknown *unknownLabels

	// loose lets a match start inside a word, {*} pass a wrapped line, and any number carry a unit that
	// is not a scale. It implies typeset, and is for a template that is otherwise found nowhere.
	loose bool
	whole bool // the match must reach the end of the text

	text     string // the document up to the end of the scope
	steps    int    // that are left; below 0 the search was given up
	captures []capture
	deadEnds []document.Span // for each {*}, the offsets from which the rest is known to fail
	// deepest is the furthest part that any attempt reached, and nearest is where that one began.
	start, deepest, nearest int
}

// findAll returns the occurrences in some spans of a text, which do not overlap.
func (m *matcher) findAll(text string, scopes []document.Span) []occurrence {
	var found []occurrence
	for _, m.loose = range []bool{false, true} {
		for _, scope := range scopes {
			found = append(found, m.search(text, scope)...)
			if m.gaveUp() {
				return nil
			}
		}
		if len(found) > 0 {
			break
		}
	}
	return found
}

func (m *matcher) begin(text string, scope document.Span) {
	m.text, m.deadEnds = text[:scope.End], make([]document.Span, len(m.parts))
	m.steps = stepsPerByte * (scope.End - scope.Start + 1)
}

func (m *matcher) gaveUp() bool { return m.steps < 0 }

func (m *matcher) search(text string, scope document.Span) []occurrence {
	m.begin(text, scope)
	var found []occurrence
	for at := scope.Start; at < scope.End && !m.gaveUp(); {
		if m.kindAt(0) == literal {
			ahead := strings.Index(m.text[at:], m.anchor())
			if ahead < 0 {
				break
			}
			at += ahead
		}
		if o, ok := m.attempt(at); ok && o.End > at {
			found, at = append(found, o), o.End
		} else {
			_, size := utf8.DecodeRuneInString(m.text[at:])
			at += size
		}
	}
	return found
}

// anchor is the text that a match must start with, if the template starts with a literal.
func (m *matcher) anchor() string {
	text := m.parts[0].text
	if end := strings.IndexFunc(text, isTypedOtherwise); end >= 0 && (m.typeset || m.loose) {
		return text[:end]
	}
	return text
}

func isTypedOtherwise(r rune) bool { return !isAlphanumeric(r) || r == 'x' || r == 'µ' || r == 'μ' }

// matchWhole matches the template against all of one span.
func (m *matcher) matchWhole(text string, cell document.Span) (occurrence, bool) {
	m.whole = true
	for _, m.loose = range []bool{false, true} {
		m.begin(text, cell)
		if o, ok := m.attempt(cell.Start); ok {
			return o, true
		}
	}
	return occurrence{}, false
}

func (m *matcher) attempt(at int) (occurrence, bool) {
	m.start, m.captures = at, m.captures[:0]
	end, ok := m.match(0, at)
	if !ok {
		return occurrence{}, false
	}
	captures := slices.Clone(m.captures)
	for i := 1; i < len(captures); i++ {
		a, b := captures[i-1], captures[i]
		if a.number != nil && b.number != nil && !b.isSpeltOut {
			number.Share(a.number, b.number, m.between(a.part, b.part))
		}
	}
	return occurrence{document.Span{Start: at, End: end}, captures}, true
}

// between gives the template's text between two of its parts, without spaces.
func (t *template) between(a, b int) string {
	var text strings.Builder
	for _, p := range t.parts[a+1 : b] {
		if p.kind == wildcard {
			return "…"
		}
		text.WriteString(p.text)
	}
	return text.String()
}

// match matches the parts from i on at an offset, and returns where they end.
func (m *matcher) match(i, at int) (end int, ok bool) {
	m.steps--
	if m.gaveUp() {
		return 0, false
	}
	if i > m.deepest {
		m.deepest, m.nearest = i, m.start
	}
	if i == len(m.parts) {
		return at, !m.whole || at == len(m.text)
	}
	switch p := m.parts[i]; {
	case p.kind == literal:
		return m.matchLiteral(i, at)
	case p.kind == space:
		return m.match(i+1, len(m.text)-len(strings.TrimLeftFunc(m.text[at:], unicode.IsSpace)))
	case p.kind == wildcard:
		return m.matchWildcard(i, at)
	case m.keys[p.column] != nil:
		return m.matchLabel(i, at)
	}
	if end, ok := m.matchNumber(i, at); ok {
		return end, true
	}
	if end, ok := m.matchWord(i, at); ok {
		return end, true
	}
	return m.matchNoValue(i, at)
}

func (m *matcher) before(at int) rune {
	r, _ := utf8.DecodeLastRuneInString(m.text[:at])
	return r
}

func (m *matcher) after(at int) rune {
	r, _ := utf8.DecodeRuneInString(m.text[at:])
	return r
}

func (m *matcher) matchLiteral(i, at int) (int, bool) {
	end, ok := m.endOfLiteral(i, at)
	if !ok {
		return 0, false
	}
	insideWord := i == 0 && !m.loose && number.IsLatin(m.before(at)) && number.IsLatin(m.after(at))
	insideNumber := i == 0 && m.besideMark(at) || i == len(m.parts)-1 && m.besideMark(end)
	if insideWord || insideNumber || m.insideDigits(at) || m.insideDigits(end) {
		return 0, false
	}
	return m.match(i+1, end)
}

func (m *matcher) endOfLiteral(i, at int) (int, bool) {
	text := m.parts[i].text
	if !m.typeset && !m.loose {
		return at + len(text), strings.HasPrefix(m.text[at:], text)
	}
	if m.kindAt(i-1) == placeholder && m.after(at) == thinSpace {
		at += utf8.RuneLen(thinSpace)
	}
	mayBeSpaced := false
	for j, want := range text {
		if mayBeSpaced || isOperator(want) && (i > 0 || j > 0) {
			at = m.skipSpaces(at)
		}
		have, size := utf8.DecodeRuneInString(m.text[at:])
		if size == 0 || printed.Typed(have) != printed.Typed(want) {
			return 0, false
		}
		at, mayBeSpaced = at+size, isOperator(want)
	}
	if mayBeSpaced && m.kindAt(i+1) == placeholder {
		at = m.skipSpaces(at)
	}
	return at, true
}

// thinSpace is what LaTeX sets between a number and its unit.
const thinSpace = '\u2009'

// isOperator lists the signs that math sets with or without spaces, whatever its source has.
func isOperator(r rune) bool { return strings.ContainsRune("=<>≤≥±≈∼~×·+/,;:%()[]→", r) }

func isAlphanumeric(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

func (m *matcher) skipSpaces(at int) int {
	return len(m.text) - len(strings.TrimLeftFunc(m.text[at:], func(r rune) bool { return r != '\n' && unicode.IsSpace(r) }))
}

func (m *matcher) insideDigits(at int) bool { return isDigit(m.before(at)) && isDigit(m.after(at)) }

// besideMark reports whether an offset is on either side of a point or comma between digits.
func (m *matcher) besideMark(at int) bool {
	isMark := func(at int) bool {
		return at >= 0 && (m.after(at) == '.' || m.after(at) == ',') && isDigit(m.before(at)) && isDigit(m.after(at+1))
	}
	return isMark(at-1) || isMark(at)
}

func (m *matcher) matchWildcard(i, at int) (int, bool) {
	for next := at; ; {
		if m.deadEnds[i].Contains(next) {
			m.deadEnds[i].Start = min(m.deadEnds[i].Start, at)
			return 0, false
		}
		if end, ok := m.match(i+1, next); ok {
			return end, true
		}
		r, size := utf8.DecodeRuneInString(m.text[next:])
		if size == 0 || r == '\n' || r == document.Wrap && !m.loose {
			m.deadEnds[i] = document.Span{Start: at, End: next + 1}
			return 0, false
		}
		next += size
	}
}

func isDigit(r rune) bool { return '0' <= r && r <= '9' }
