package seal

import (
	"slices"
	"sort"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Only letters open a part, so "-1.5 mg" opens on a page that now says "15 mg". What stands before each digit
// is therefore compared as well.

type markSet uint8

const (
	joined markSet = 1 << iota // the digit directly follows another
	minus
	point
	comma
	colon
	slash
)

// tagMark stands in a page's text for a tag, which an extractor may turn into a space or into nothing.
const tagMark = '\x00'

// numberMark describes the gap before one digit. Extractors add spaces and Markdown, so a number differs only
// if a mark that is sure on one side is not even possible on the other.
type numberMark struct {
	at             int32 // the digit's offset among the letters
	sure, possible markSet
	symbol         rune // a currency or a comparison; Markdown and LaTeX add some, so only another one is a change
}

// numberMarks are in order.
type numberMarks struct {
	before   []numberMark // of the digits that have a gap before them
	percents []int32      // the offsets of the digits that a per cent sign follows
}

func markOf(r rune) markSet {
	switch r {
	case '-', '−', '–', '—', '‐', '‑', '‒', '－':
		return minus
	case '.', '·', '．':
		return point
	case ',', '，':
		return comma
	case ':', '：':
		return colon
	case '/', '⁄':
		return slash
	case tagMark:
		return joined
	}
	return 0
}

// spacing is what markup may put between a number and its symbol.
const spacing = " \u00a0\u202f\n\\*_" + string(tagMark)

// add notes the gap after some letters.
func (marks *numberMarks) add(before []byte, gap string, digitFollows bool) {
	if len(before) > 0 && isDigit(before[len(before)-1]) {
		if next, _ := utf8.DecodeRuneInString(strings.TrimLeft(gap, spacing)); next == '%' || next == '％' {
			marks.percents = append(marks.percents, int32(len(before)-1))
		}
	}
	if digitFollows {
		marks.before = append(marks.before, markBefore(before, gap))
	}
}

func (marks *numberMarks) isPercent(offset int) bool {
	_, found := slices.BinarySearch(marks.percents, int32(offset))
	return found
}

func markBefore(before []byte, gap string) numberMark {
	mark := numberMark{at: int32(len(before))}
	symbol, _ := utf8.DecodeLastRuneInString(strings.TrimRight(gap, spacing))
	if strings.ContainsRune("<>≤≥±+", symbol) || unicode.Is(unicode.Sc, symbol) {
		mark.symbol = symbol
	}
	for _, r := range gap {
		mark.possible |= markOf(r)
	}
	beforeCurrency := strings.TrimRightFunc(gap, func(r rune) bool { return unicode.Is(unicode.Sc, r) })
	if !strings.HasSuffix(beforeCurrency, ".") { // -$5, but not the end of a sentence and then $5
		gap = beforeCurrency
	}
	last, size := utf8.DecodeLastRuneInString(gap)
	rest := strings.TrimSuffix(gap[:len(gap)-size], `\`)
	previous, _ := utf8.DecodeLastRuneInString(rest)
	switch kind := markOf(last) &^ joined; {
	case rest == "" && len(before) > 0 && isDigit(before[len(before)-1]):
		mark.sure = kind // 1.5, 1-5
	case rest == "" && len(before) > 0: // COVID-19, No.5
	case kind == point && markOf(previous) == minus:
		mark.sure = point | minus // -.5
	case markOf(previous)&^joined == 0:
		mark.sure = kind & (minus | point) // -5 and .5, but not --5 or ...5
	}
	return mark
}

// at gives the mark of the digit at an offset of the letters.
func (marks *numberMarks) at(letters []byte, offset int) numberMark {
	i := sort.Search(len(marks.before), func(i int) bool { return int(marks.before[i].at) >= offset })
	switch {
	case i < len(marks.before) && int(marks.before[i].at) == offset:
		return marks.before[i]
	case offset > 0 && isDigit(letters[offset-1]):
		return numberMark{sure: joined, possible: joined}
	}
	return numberMark{}
}

// opened is a part that was rebuilt at a place of a page.
type opened struct {
	letters, text []byte
	marks         numberMarks
	place         place
	// continues is set if the part before it ends where it begins, and last if the text ends with it.
	continues, last bool
}

// numbersAgree reports whether the page prints the part's numbers, and no longer ones.
func (o opened) numbersAgree(page *Page) bool {
	endsInDigit := isDigit(o.text[len(o.text)-1])
	for offset, letter := range o.letters {
		if !isDigit(letter) {
			continue
		}
		onPage, isFinal := o.place.onPage(offset), offset+1 == len(o.letters)
		ours, theirs := o.marks.at(o.letters, offset), page.marks.at(page.letters, onPage)
		if offset == 0 && o.continues {
			ours.possible |= joined // a very long number is cut
		}
		if ours.contradicts(theirs) {
			return false
		}
		isCutShort := isFinal && endsInDigit // so what follows is not the part's to say
		if !isCutShort && o.marks.isPercent(offset) != page.marks.isPercent(onPage) {
			return false
		}
		// The letters that the page has in the middle of a part, or after it, may be more of this number.
		growsInside := offset+1 == o.place.split && page.numberGoesOn(onPage, joined|point|comma|minus|colon|slash)
		growsAtEnd := isFinal && (o.last || !endsInDigit) && page.numberGoesOn(onPage, joined|point|comma)
		if growsInside || growsAtEnd {
			return false
		}
	}
	return true
}

func (m numberMark) contradicts(other numberMark) bool {
	otherSymbol := m.symbol != other.symbol && m.symbol != 0 && other.symbol != 0
	return otherSymbol || m.sure&^other.possible != 0 || other.sure&^m.possible != 0
}

// numberGoesOn reports whether another digit follows the one at an offset, with one of the marks between them.
func (p *Page) numberGoesOn(offset int, by markSet) bool {
	next := offset + 1
	return next < len(p.letters) && isDigit(p.letters[next]) && p.marks.at(p.letters, next).sure&by != 0
}
