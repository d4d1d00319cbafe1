package printed

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"pubcheck/internal/data/document"
	"pubcheck/internal/verify/number"
)

// NoValue reports whether a cell says that it has no number.
func NoValue(text string) bool {
	hasDigit := strings.ContainsAny(text, "0123456789")
	return !hasDigit || strings.EqualFold(text[:min(len(text), 3)], "n/a")
}

// Numbers lists the numbers of a cell, with the scales that they share. It leaves out digits that end
// a word, as in "0.85 F1", unless there are no others.
func Numbers(doc *document.Document, cell document.Span, units map[string]float64) []number.Number {
	numbers := number.Between(doc.Text, cell.Start, cell.End, units)
	endsWord := func(n number.Number) bool {
		before := doc.Text[cell.Start:n.DigitsAt]
		last, _ := utf8.DecodeLastRuneInString(before)
		followsUnit := number.EndsInDigit(strings.TrimRightFunc(before, unicode.IsLetter)) // as in 1m30s
		return number.IsLatin(last) && last != 'x' && !followsUnit
	}
	if free := slices.DeleteFunc(slices.Clone(numbers), endsWord); len(free) > 0 {
		numbers = free
	}
	for i := 1; i < len(numbers); i++ {
		number.Share(&numbers[i-1], &numbers[i], doc.Text[numbers[i-1].End:numbers[i].SignAt])
	}
	return numbers
}
