package seal

import "unicode/utf8"

// Page is the letters of a page, ready for searching. Once built, it is safe for concurrent searches.
type Page struct {
	letters []byte
	marks   numberMarks
	hashes  []uint64 // the rolling hash of each prefix of the letters
}

// PageBuilder takes the text of a page, in order.
type PageBuilder struct {
	page Page
	gap  []byte // since the last letter
}

// Text adds text that a reader sees.
func (b *PageBuilder) Text(text []byte) {
	letters := b.page.letters
	for at := 0; at < len(text); {
		letter, size := rune(asciiLetters[text[at]]), 1
		if text[at] >= utf8.RuneSelf {
			letter, size = letterAt(string(text[at:min(len(text), at+utf8.UTFMax)]))
		}
		switch {
		case letter == 0:
			b.gap = append(b.gap, text[at:at+size]...)
		case letter < utf8.RuneSelf:
			if len(b.gap) > 0 && isDigit(byte(letter)) {
				b.page.marks = b.page.marks.add(letters, string(b.gap))
			}
			letters, b.gap = append(letters, byte(letter)), b.gap[:0]
		default:
			letters, b.gap = utf8.AppendRune(letters, letter), b.gap[:0]
		}
		at += size
	}
	b.page.letters = letters
}

// Tag notes that an element begins or ends here.
func (b *PageBuilder) Tag() { b.gap = append(b.gap, tagMark) }

// Page ends the building.
func (b *PageBuilder) Page() *Page {
	page := b.page
	page.hashes = make([]uint64, len(page.letters)+1)
	var hash uint64
	for i, letter := range page.letters {
		hash = hash*rollBase + uint64(letter)
		page.hashes[i+1] = hash
	}
	return &page
}

// PageOfPassages makes a page of passages that came back before, so that they open their parts again.
func PageOfPassages(passages []string) *Page {
	var builder PageBuilder
	for _, passage := range passages {
		found := additionsOf(passage, true)
		for at := 0; at < len(passage); {
			start := found.endOfGap(at)
			for _, r := range passage[at:start] {
				builder.gap = utf8.AppendRune(builder.gap, r)
			}
			at = endOfWord(passage, start)
			builder.Text([]byte(passage[start:at]))
		}
		builder.Tag()
	}
	return builder.Page()
}

func endOfWord(text string, at int) int {
	for at < len(text) {
		letter, size := letterAt(text[at:])
		if letter == 0 {
			break
		}
		at += size
	}
	return at
}

func power(exponent int) uint64 {
	result, square := uint64(1), uint64(rollBase)
	for ; exponent > 0; exponent >>= 1 {
		if exponent&1 == 1 {
			result *= square
		}
		square *= square
	}
	return result
}

// hash is the rolling hash of count letters; scale is power(count).
func (p *Page) hash(start, count int, scale uint64) uint64 {
	return p.hashes[start+count] - p.hashes[start]*scale
}
