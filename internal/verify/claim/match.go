package claim

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"pubcheck/internal/data/document"
	"pubcheck/internal/verify/number"
)

// capture is what one placeholder matched: a number, a label, or a mark for "no value".
type capture struct {
	document.Span
	part, column int
	number       *number.Number
	isLabel      bool
	label        string // the folded value
}

type occurrence struct {
	document.Span
	captures []capture
}

// A search may take this many steps for each byte. Labels that start alike make a row of
// placeholders try every way to split the text.
const stepsPerByte = 100

// matcher looks for one template.
type matcher struct {
	*template
	units    map[string]float64
	keys     map[int]*vocabulary // the text-valued columns
	nullable map[int]bool

	// loose lets a match start inside a word, {*} pass a wrapped line, and any number carry a
	// unit that is not a scale. It is for a template that is otherwise found nowhere.
	loose bool
	whole bool // the match must reach the end of the text

	text     string // the document up to the end of the scope
	steps    int    // that are left; below 0 the search was given up
	captures []capture
	hopeless []document.Span // for each {*}, the offsets from which the rest is known to fail
	// deepest is the furthest part that any attempt reached, and nearest is where that one began.
	start, deepest, nearest int
}

// findAll returns the occurrences in some spans of a text, which do not overlap.
func (m *matcher) findAll(text string, scopes []document.Span) []occurrence {
	var found []occurrence
	for _, m.loose = range []bool{false, true} {
		for _, scope := range scopes {
			if found = append(found, m.search(text, scope)...); m.gaveUp() {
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
	m.text, m.hopeless = text[:scope.End], make([]document.Span, len(m.parts))
	m.steps = stepsPerByte * (scope.End - scope.Start + 1)
}

func (m *matcher) gaveUp() bool { return m.steps < 0 }

func (m *matcher) search(text string, scope document.Span) []occurrence {
	m.begin(text, scope)
	var found []occurrence
	for at := scope.Start; at < scope.End && !m.gaveUp(); {
		if m.kindAt(0) == literal {
			ahead := strings.Index(m.text[at:], m.parts[0].text)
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
		if joint := m.neighbour(a.part, +1); a.number != nil && b.number != nil && joint == m.neighbour(b.part, -1) {
			number.Share(a.number, b.number, m.parts[joint].text)
		}
	}
	return occurrence{document.Span{Start: at, End: end}, captures}, true
}

// match matches the parts from i on at an offset, and returns where they end.
func (m *matcher) match(i, at int) (end int, ok bool) {
	if m.steps--; m.gaveUp() {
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
	if end, ok = m.matchNumber(i, at); !ok && m.nullable[m.parts[i].column] {
		return m.matchNoValue(i, at)
	}
	return end, ok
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
	if !strings.HasPrefix(m.text[at:], m.parts[i].text) {
		return 0, false
	}
	end := at + len(m.parts[i].text)
	insideWord := i == 0 && !m.loose && number.IsLatin(m.before(at)) && number.IsLatin(m.after(at))
	insideNumber := i == 0 && m.besideMark(at) || i == len(m.parts)-1 && m.besideMark(end)
	if insideWord || insideNumber || m.insideDigits(at) || m.insideDigits(end) {
		return 0, false
	}
	return m.match(i+1, end)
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
		if m.hopeless[i].Contains(next) {
			m.hopeless[i].Start = min(m.hopeless[i].Start, at)
			return 0, false
		}
		if end, ok := m.match(i+1, next); ok {
			return end, true
		}
		r, size := utf8.DecodeRuneInString(m.text[next:])
		if size == 0 || r == '\n' || r == document.Wrap && !m.loose {
			m.hopeless[i] = document.Span{Start: at, End: next + 1}
			return 0, false
		}
		next += size
	}
}

// take tries the rest of the template with a capture made.
func (m *matcher) take(i int, c capture) (int, bool) {
	c.part, c.column = i, m.parts[i].column
	m.captures = append(m.captures, c)
	end, ok := m.match(i+1, c.End)
	if !ok {
		m.captures = m.captures[:len(m.captures)-1]
	}
	return end, ok
}

func (m *matcher) matchLabel(i, at int) (int, bool) {
	if m.kindAt(i-1) != literal && m.insideName(at) {
		return 0, false
	}
	for _, r := range m.keys[m.parts[i].column].readings(m.text[at:]) {
		span := document.Span{Start: at, End: at + r.length}
		if m.kindAt(i+1) != literal && m.insideName(span.End) {
			continue
		}
		if end, ok := m.take(i, capture{Span: span, isLabel: true, label: r.value}); ok {
			return end, true
		}
	}
	return 0, false
}

// insideName reports whether an offset splits a name, as gpt-4 splits gpt-4o, gpt-4.1 and gpt-4-mini.
func (m *matcher) insideName(at int) bool {
	left, right := m.before(at), m.after(at)
	if !m.loose && (left == '-' || left == '_' || left == '.') {
		left = m.before(at - 1)
	} else if !m.loose && (right == '-' || right == '_' || right == '.') {
		right = m.after(at + 1)
	}
	return (isDigit(left) || number.IsLatin(left)) && (isDigit(right) || number.IsLatin(right))
}

func (m *matcher) matchNumber(i, at int) (int, bool) {
	if !m.mayStartNumber(i, at) {
		return 0, false
	}
	n, ok := number.At(m.text, at, m.units)
	next := m.neighbour(i, +1)
	if !ok || m.kindAt(i+1) != literal && m.after(n.DigitsEnd) == '.' && isDigit(m.after(n.DigitsEnd+1)) {
		return 0, false // none, or a version
	}
	try := func(n number.Number, end int) (int, bool) {
		return m.take(i, capture{Span: document.Span{Start: at, End: end}, number: &n})
	}
	if n.Unit != "" && m.spellsOut(next, n.Unit) {
		if end, ok := try(n.Unscaled(), n.DigitsEnd); ok {
			return end, true
		}
	}
	if end, ok := try(n, n.End); ok || n.Unit != "" || !m.loose && !m.isPlaced(i) {
		return end, ok
	}
	if unit := number.UnitLength(m.text[n.End:]); unit > 0 {
		return try(n, n.End+unit)
	}
	return 0, false
}

// mayStartNumber keeps a placeholder from taking the tail of a number, a version or a name.
func (m *matcher) mayStartNumber(i, at int) bool {
	last := m.before(at)
	if isDigit(last) {
		return false
	}
	if m.isPlaced(i) {
		// Only the plainest cases make its sign a hyphen.
		return m.after(at) != '-' || last != '%' && !number.IsLatin(last)
	}
	if (last == '.' || last == ',') && isDigit(m.before(at-1)) {
		return false
	}
	first := m.after(at)
	inName := (isDigit(first) || first == '.') && (number.IsLatin(last) || endsName(m.text, at))
	return !number.SignIsHyphen(m.text, at) && (m.loose || !inName)
}

// isPlaced reports whether the template's own words lead up to placeholder i.
func (m *matcher) isPlaced(i int) bool { return m.kindAt(m.neighbour(i, -1)) == literal }

// spellsOut reports whether part i may be the text that looks like a unit.
func (m *matcher) spellsOut(i int, unit string) bool {
	switch m.kindAt(i) {
	case literal:
		return strings.HasPrefix(m.parts[i].text, unit) || strings.HasPrefix(unit, m.parts[i].text)
	case placeholder:
		return m.keys[m.parts[i].column] != nil
	}
	return false
}

func (m *matcher) matchNoValue(i, at int) (int, bool) {
	for _, mark := range []string{"n/a", "nan", "null", "na", "??", "?", "--", "-", "–", "—"} {
		span := document.Span{Start: at, End: at + len(mark)}
		if span.End > len(m.text) || !strings.EqualFold(m.text[at:span.End], mark) ||
			number.IsLatin(m.before(at)) || number.IsLatin(m.after(span.End)) || isDigit(m.after(span.End)) {
			continue
		}
		if end, ok := m.take(i, capture{Span: span}); ok {
			return end, true
		}
	}
	return 0, false
}

func isDigit(r rune) bool { return '0' <= r && r <= '9' }
