package claim

import (
	"strings"

	"pubcheck/internal/data/document"
	"pubcheck/internal/data/record"
	"pubcheck/internal/verify/claim/printed"
	"pubcheck/internal/verify/number"
)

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
	if m.kindAt(i-1) != literal && (m.insideName(at) || m.besideMark(at) || m.afterMinus(at)) {
		return 0, false
	}
	for _, r := range m.keys[m.parts[i].column].readings(m.text[at:]) {
		span := document.Span{Start: at, End: at + r.length}
		if m.kindAt(i+1) != literal && (m.insideName(span.End) || m.besideMark(span.End)) {
			continue
		}
		if end, ok := m.take(i, capture{Span: span, isLabel: true, label: r.value}); ok {
			return end, true
		}
	}
	if m.unknown != nil {
		return m.matchUnknownLabel(i, at)
	}
	return 0, false
}

// afterMinus reports whether an offset parts digits from their sign.
func (m *matcher) afterMinus(at int) bool {
	sign := m.before(at)
	return isDigit(m.after(at)) && (sign == '−' || sign == '-' && !number.SignIsHyphen(m.text, at-1))
}

// matchWord takes a label that stands for a number.
func (m *matcher) matchWord(i, at int) (int, bool) {
	words := m.words
	if m.loose || m.whole {
		words = m.looseWords
	}
	if words == nil || len(words.spellings) == 0 || m.insideName(at) {
		return 0, false
	}
	for _, r := range words.readings(m.text[at:]) {
		if span := (document.Span{Start: at, End: at + r.length}); !m.insideName(span.End) {
			if end, ok := m.take(i, capture{Span: span}); ok {
				return end, true
			}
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
	isVersion := ok && m.kindAt(i+1) != literal && m.after(n.DigitsEnd) == '.' && isDigit(m.after(n.DigitsEnd+1))
	if !ok || isVersion {
		return 0, false
	}
	n = m.widened(i, n)
	try := func(n number.Number, end int, isSpeltOut bool) (int, bool) {
		return m.take(i, capture{Span: document.Span{Start: n.Start, End: end}, number: &n, isSpeltOut: isSpeltOut})
	}
	if bare, isSpeltOut := m.withoutSpeltOut(m.neighbour(i, +1), n); isSpeltOut {
		if end, ok := try(bare, bare.End, true); ok {
			return end, true
		}
	}
	if end, ok := try(n, n.End, false); ok {
		return end, true
	}
	// A unit that is no scale may stand between the number and the rest of the template.
	unitAt := n.End
	if _, isUndeclared := number.UndeclaredUnit(m.text, n, m.units); isUndeclared {
		unitAt = m.skipSpaces(unitAt)
	} else if n.Unit != "" || !m.loose && !m.isPlaced(i) {
		return 0, false
	}
	if unit := number.UnitLength(m.text[unitAt:]); unit > 0 {
		return try(n, unitAt+unit, false)
	}
	return 0, false
}

// widened keeps a placeholder at either end of a template from taking a part of 1 500.
func (m *matcher) widened(i int, n number.Number) number.Number {
	from, to := n.Start, n.DigitsEnd
	if i == 0 && !m.whole {
		from = 0
	}
	next := m.neighbour(i, +1)
	if next == len(m.parts) || m.kindAt(next) == literal && !startsWithDigit(m.parts[next].text) {
		to = len(m.text)
	}
	return widen(m.text, n, from, to, m.units)
}

// withoutSpeltOut drops the unit or the power of ten that part i of the template may be the text of.
func (m *matcher) withoutSpeltOut(i int, n number.Number) (number.Number, bool) {
	switch {
	case n.Unit != "" && m.spellsOut(i, strings.TrimSpace(m.text[n.DigitsEnd:n.End])):
		return n.Unscaled(), true
	case n.IsPower() && n.Spelling.Mantissa != "" && m.kindAt(i) == literal:
		return n.WithoutPower(), m.spellsOut(i, strings.TrimSpace(n.Spelling.Base))
	}
	return n, false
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
	inName := (isDigit(first) || first == '.') && (number.IsLatin(last) || printed.EndsName(m.text, at))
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

// isNoValue reports whether a text is what a sentence prints for NULL or infinity.
func isNoValue(text string) bool {
	_, infinite := record.Infinity([]byte(text))
	return text != "." && text == strings.TrimSpace(text) && (infinite || record.Missing([]byte(text)))
}

func (m *matcher) matchNoValue(i, at int) (int, bool) {
	if !m.nullable[m.parts[i].column] {
		return 0, false
	}
	const longestMark = len("-infinity")
	for stop := min(at+longestMark, len(m.text)); stop > at; stop-- {
		span := document.Span{Start: at, End: stop}
		if !isNoValue(m.text[at:stop]) {
			continue
		}
		if inWord := number.IsLatin(m.before(at)) || number.IsLatin(m.after(span.End)); inWord || isDigit(m.after(span.End)) {
			continue
		}
		if end, ok := m.take(i, capture{Span: span}); ok {
			return end, true
		}
	}
	return 0, false
}
