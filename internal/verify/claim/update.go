package claim

import (
	"fmt"
	"slices"
	"strings"

	"pubcheck/internal/data/document"
	"pubcheck/internal/output"
)

// Update rewrites the numbers that disagree, passes the new bytes to store, and reads them as the
// page's document. It returns a line for each change. The figures are stale until the next Check.
func (p *Page) Update(store func(data []byte) error) ([]string, error) {
	var edits []document.Edit
	var changes []string
	for _, same := range p.figuresByNumber() {
		sign, digits, ok := p.correction(same)
		if !ok {
			continue
		}
		f, n := same[0], same[0].number
		edits = append(edits,
			document.Edit{Span: document.Span{Start: n.SignAt, End: n.SignAt + len(n.Sign)}, With: sign},
			document.Edit{Span: document.Span{Start: n.DigitsAt, End: n.DigitsEnd}, With: digits})
		unit := p.Doc.Text[n.DigitsEnd:n.End]
		changes = append(changes, fmt.Sprintf("updated %s:%d:%d from %s to %s", p.Path, f.Line, f.Column, n.Sign+n.Digits+unit, sign+digits+unit))
	}
	if len(edits) == 0 {
		return nil, nil
	}
	stored, err := p.Doc.Apply(p.stored, edits)
	if err != nil {
		return nil, fmt.Errorf("cannot update %s: %w", p.Path, err)
	}
	updated := Page{stored: stored}
	if err := updated.parse(p.Doc.Format); err != nil {
		return nil, fmt.Errorf("cannot update %s: afterwards %w", p.Path, err)
	}
	if err := store(stored); err != nil {
		return nil, err
	}
	p.stored, p.Doc = stored, updated.Doc
	return changes, nil
}

// figuresByNumber gathers the verdicts of all claims on each printed number.
func (p *Page) figuresByNumber() [][]Figure {
	var groups [][]Figure
	index := map[int]int{}
	for _, f := range p.Figures {
		if f.number == nil {
			continue
		}
		if _, ok := index[f.number.DigitsAt]; !ok {
			index[f.number.DigitsAt], groups = len(groups), append(groups, nil)
		}
		groups[index[f.number.DigitsAt]] = append(groups[index[f.number.DigitsAt]], f)
	}
	return groups
}

// correction gives the number that all claims on one place ask for. Where they differ, or the
// number is accepted, a bound or perhaps misread, a person must decide.
func (p *Page) correction(same []Figure) (sign, digits string, ok bool) {
	if slices.ContainsFunc(same, func(f Figure) bool {
		value, _ := asFloat(f.Computed)
		_, bounded := withBound(p.Doc.Text, *f.number)
		return f.Status != output.Mismatch || f.number.Bound != 0 || bounded || isGroup(p.Doc.Text, *f.number) || lacksScale(p.Doc.Text, *f.number, value)
	}) {
		return "", "", false
	}
	for i, f := range same {
		value, _ := asFloat(f.Computed)
		newSign, spelling, ok := f.number.Rewrite(value)
		newDigits := spelling.String()
		if !ok || i > 0 && newSign+newDigits != sign+digits {
			return "", "", false
		}
		sign, digits = newSign, newDigits
	}
	// Where the template spells out the sign, a second one would print "+-3".
	n := same[0].number
	before := p.Doc.Text[:n.SignAt]
	doubled := n.Sign == "" && sign != "" && len(strings.TrimRight(before, "+-−")) < len(before)
	return sign, digits, !doubled
}
