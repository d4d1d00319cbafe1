package claim

import (
	"fmt"
	"strings"

	"pubcheck/internal/data/document"
	"pubcheck/internal/output"
	"pubcheck/internal/verify/number"
)

// use is one claim's verdict on a printed number.
type use struct {
	Figure
	doc *document.Document
}

// Update rewrites the numbers that disagree, passes the changed files to store, and reads the documents anew.
// It returns a line for each number that it changed or that it doubts. The figures are stale until the next Check.
func (k *Checker) Update(store func([]document.File) error) ([]string, error) {
	var edits []document.Edit
	var lines []string
	for _, uses := range k.usesByNumber() {
		first := uses[0]
		at := fmt.Sprintf("%s:%d:%d", first.Path, first.Line, first.Column)
		sign, digits, doubt := correction(uses)
		if doubt != "" {
			lines = append(lines, fmt.Sprintf("left %s at %s as it is: %s", first.Printed, at, doubt))
			continue
		}
		for _, u := range uses {
			edits = append(edits, u.edits(sign, digits)...)
		}
		n := first.number
		unit := first.doc.Text[n.DigitsEnd:n.End]
		lines = append(lines, fmt.Sprintf("updated %s from %s to %s", at, n.Sign+n.Digits+unit, sign+digits.String()+unit))
	}
	if len(edits) == 0 {
		return lines, nil
	}
	return lines, k.apply(edits, store)
}

func (k *Checker) apply(edits []document.Edit, store func([]document.File) error) error {
	files, err := document.Rewrite(edits)
	if err != nil {
		return err
	}
	updated := make([]*document.Document, len(k.Pages))
	for i, page := range k.Pages {
		updated[i], err = page.Doc.Reread(files)
		if err != nil {
			return fmt.Errorf("cannot update %s: afterwards %w", page.Path, err)
		}
	}
	if err := store(files); err != nil {
		return err
	}
	for i, page := range k.Pages {
		page.Doc = updated[i]
	}
	return nil
}

// usesByNumber gathers the verdicts on each number that one of them faults. A macro's digits are one
// number, however many documents and places use it.
func (k *Checker) usesByNumber() [][]use {
	uses, listed := map[document.Place][]use{}, map[document.Place]bool{}
	var faulted []document.Place
	for _, page := range k.Pages {
		for _, f := range page.Figures {
			if f.comparison == nil {
				continue
			}
			place := page.Doc.Place(f.number.DigitsAt)
			uses[place] = append(uses[place], use{f, page.Doc})
			if f.Status == output.Mismatch && !listed[place] {
				faulted, listed[place] = append(faulted, place), true
			}
		}
	}
	groups := make([][]use, len(faulted))
	for i, place := range faulted {
		groups[i] = uses[place]
	}
	return groups
}

// correction gives the number that all claims on one place ask for, or why a person must decide.
func correction(uses []use) (sign string, digits number.Spelling, doubt string) {
	const disputed = "the claims about it ask for different numbers"
	for i, u := range uses {
		if u.Status != output.Mismatch {
			return "", digits, disputed
		}
		newSign, newDigits, ok := u.number.Rewrite(u.computed)
		if doubt := u.reasonToLeave(newSign, newDigits); doubt != "" {
			return "", digits, doubt
		}
		if !ok {
			return "", digits, "the value cannot be written in its style"
		}
		if i > 0 && (newSign != sign || newDigits != digits) {
			return "", digits, disputed
		}
		sign, digits = newSign, newDigits
	}
	return sign, digits, ""
}

func (u use) reasonToLeave(sign string, digits number.Spelling) string {
	n, text := u.number, u.doc.Text
	_, isBound := withBound(text, n)
	before := text[:n.SignAt]
	hasSpeltOutSign := n.Sign == "" && len(strings.TrimRight(before, "+-−")) < len(before)
	mantissa := document.Span{Start: n.DigitsAt, End: n.DigitsAt + len(n.Spelling.Mantissa)}
	switch {
	case n.Bound != 0 || isBound:
		return "it is a bound"
	case u.isRescaled:
		return "the query seems to be at another scale or sign; correct the query, or the number by hand"
	case strings.Contains(n.Spelling.Mantissa, " "):
		return "the space in it may part two numbers"
	case hasSpeltOutSign && sign != "":
		return "it would get a second sign"
	case !u.doc.Editable(mantissa, u.edits(sign, digits)...):
		return "the source computes it, or a macro adds a part of it"
	}
	return ""
}

// edits change the sign, the mantissa and the exponent apart, since markup may lie between them.
func (u use) edits(sign string, digits number.Spelling) []document.Edit {
	n, old := u.number, u.number.Spelling
	edit := func(start int, was, with string) document.Edit {
		return document.Edit{Doc: u.doc, Span: document.Span{Start: start, End: start + len(was)}, With: with}
	}
	exponent := edit(n.DigitsAt+len(old.Mantissa)+len(old.Base), old.Exponent, digits.Exponent)
	if n.SignAt == n.DigitsAt {
		return []document.Edit{edit(n.DigitsAt, old.Mantissa, sign+digits.Mantissa), exponent}
	}
	return []document.Edit{edit(n.SignAt, n.Sign, sign), edit(n.DigitsAt, old.Mantissa, digits.Mantissa), exponent}
}
