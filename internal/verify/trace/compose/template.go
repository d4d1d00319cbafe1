package compose

import (
	"slices"
	"strings"

	"pubcheck/internal/verify/trace/sheet"
)

// template is the form of a cell: the slots that are read, and the texts round them.
type template struct {
	slots []int
	texts []string // nil for a cell with one number, which needs none
}

const anything = "{*}"

func (t template) isPlain() bool { return t.texts == nil }

// templateOf fails for a cell without a match.
func (g grid) templateOf(cell *sheet.Cell) (t template, ok bool) {
	next := 0
	between := func(slot int) string {
		text := EscapeTemplate(cell.Texts[slot])
		switch {
		case slot == len(cell.Figures) && next < slot:
			return anything
		case next < slot && next == 0:
			return anything + text
		case next < slot:
			return EscapeTemplate(cell.Texts[next]) + anything + text
		}
		return text
	}
	for _, m := range g.matchesOf(cell) {
		t.slots, t.texts = append(t.slots, m.Figure.Slot), append(t.texts, between(m.Figure.Slot))
		next = m.Figure.Slot + 1
	}
	if len(t.slots) == 0 || len(cell.Figures) == 1 {
		return template{slots: t.slots}, len(t.slots) > 0
	}
	t.texts = append(t.texts, between(len(cell.Figures)))
	return t, true
}

// EscapeTemplate makes printed text literal in a template.
func EscapeTemplate(text string) string {
	spaced := sheet.OneLine("|" + text + "|")
	return strings.ReplaceAll(spaced[1:len(spaced)-1], "{", "{{")
}

// absorbs reports whether the template can be widened to another, at its ends, and does so.
func (t *template) absorbs(other template) bool {
	if !slices.Equal(t.slots, other.slots) || len(t.texts) != len(other.texts) {
		return false
	}
	last := len(t.texts) - 1
	isSame := func(i int) bool { return strings.TrimSpace(t.texts[i]) == strings.TrimSpace(other.texts[i]) }
	for i := 1; i < last; i++ {
		if !isSame(i) {
			return false
		}
	}
	if last > 0 && !isSame(0) && t.slots[0] > 0 {
		return false
	}
	for i, text := range other.texts {
		if !isSame(i) {
			t.texts[i] = anything
		} else if len(text) > len(t.texts[i]) {
			t.texts[i] = text // a space matches none too
		}
	}
	return true
}

func (t template) text(names []string) string {
	text := t.texts[0]
	for i, name := range names {
		text += "{" + name + "}" + t.texts[i+1]
	}
	return strings.TrimSpace(text)
}
