package seal

import (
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
}

// numberMarks are in order, and leave out the digits that have no gap before them.
type numberMarks []numberMark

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

// add notes the gap between some letters and a digit.
func (marks numberMarks) add(before []byte, gap string) numberMarks {
	mark := numberMark{at: int32(len(before))}
	for _, r := range gap {
		mark.possible |= markOf(r)
	}
	gap = strings.TrimRightFunc(gap, func(r rune) bool { return unicode.Is(unicode.Sc, r) })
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
	return append(marks, mark)
}

// at gives the mark of the digit at an offset of the letters.
func (marks numberMarks) at(letters []byte, offset int) numberMark {
	i := sort.Search(len(marks), func(i int) bool { return int(marks[i].at) >= offset })
	switch {
	case i < len(marks) && int(marks[i].at) == offset:
		return marks[i]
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
	for offset, letter := range o.letters {
		if !isDigit(letter) || offset == o.place.split {
			continue
		}
		ours, theirs := o.marks.at(o.letters, offset), page.marks.at(page.letters, o.place.onPage(offset))
		if offset == 0 && o.continues {
			ours.possible |= joined // a very long number is cut
		}
		if ours.sure&^theirs.possible != 0 || theirs.sure&^ours.possible != 0 {
			return false
		}
	}
	end := o.place.end
	cutInWord := !o.last && isDigit(o.text[len(o.text)-1])
	if cutInWord || end == len(page.letters) || !isDigit(page.letters[end]) || !isDigit(page.letters[end-1]) {
		return true
	}
	return page.marks.at(page.letters, end).sure&(joined|point|comma) == 0
}
