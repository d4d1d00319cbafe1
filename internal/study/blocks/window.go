package blocks

import (
	"unicode/utf8"

	"pubcheck/internal/text/wtf8"
)

// What is known about one UTF-16 unit of a page.
const (
	blank      = 1 << iota
	opensLine  // the first unit of its line that is not blank
	closesLine // the last one
	highHalf   // the first unit of a surrogate pair
	lowHalf    // the second
)

// halfPair is how half of a pair is hashed.
const halfPair = string(utf8.RuneError)

// indexed is a page's text, ready for hashing any window of units.
type indexed struct {
	text    []byte
	marks   []uint8 // for each unit
	offsets []int32 // of each unit in text, and of the end; a low half has the offset after its pair
}

func index(text string) *indexed {
	units := wtf8.Units(text)
	page := &indexed{text: wtf8.UTF8(text), marks: make([]uint8, units), offsets: make([]int32, units+1)}
	unit, lastFilled, opening := 0, -1, uint8(opensLine)
	closeLine := func() {
		opening = opensLine
		if lastFilled >= 0 {
			page.marks[lastFilled] |= closesLine
		}
	}
	for at := 0; at < len(page.text); unit++ {
		page.offsets[unit] = int32(at)
		r, size := utf8.DecodeRune(page.text[at:])
		at += size
		if (r <= ' ' || r >= utf8.RuneSelf) && wtf8.IsSpace(r) {
			page.marks[unit] = blank
			if r == '\n' {
				closeLine()
			}
			continue
		}
		page.marks[unit], opening = opening, 0
		if size == utf8.UTFMax {
			page.marks[unit] |= highHalf
			unit++
			page.marks[unit], page.offsets[unit] = lowHalf, int32(at)
		}
		lastFilled = unit
	}
	closeLine()
	page.offsets[units] = int32(len(page.text))
	return page
}

// window gives the bytes that are hashed for units [start, end).
func (p *indexed) window(start, end int) []byte {
	var before, after string
	if p.marks[start]&lowHalf != 0 {
		before = halfPair
	}
	if p.marks[end-1]&highHalf != 0 {
		after, end = halfPair, end-1
	}
	whole := p.text[p.offsets[start]:p.offsets[end]]
	if before+after == "" {
		return whole
	}
	return []byte(before + string(whole) + after)
}

// excerpt cuts a window from the text that was indexed, lone surrogates and all.
func (p *indexed) excerpt(original string, start, length int) wtf8.String {
	skip := 0
	if p.marks[start]&lowHalf != 0 {
		skip = 1
	}
	_, rest := wtf8.Split(original[p.offsets[start-skip]:], skip)
	text, _ := wtf8.Split(rest, length)
	return wtf8.String(text)
}
