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
		if letter != 0 && len(b.gap) > 0 {
			digitFollows := letter < utf8.RuneSelf && isDigit(byte(letter))
			if digitFollows || len(letters) > 0 && isDigit(letters[len(letters)-1]) {
				b.page.marks.add(letters, string(b.gap), digitFollows)
			}
			b.gap = b.gap[:0]
		}
		if letter == 0 {
			b.gap = append(b.gap, text[at:at+size]...)
		} else {
			letters = utf8.AppendRune(letters, letter)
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
	page.marks.add(page.letters, string(b.gap), false)
	page.hashes = make([]uint64, len(page.letters)+1)
	var hash uint64
	for i, letter := range page.letters {
		hash = hash*rollBase + uint64(letter)
		page.hashes[i+1] = hash
	}
	return &page
}

// Extracted adds a passage as sealing reads it: without what extractors add.
func (b *PageBuilder) Extracted(passage string) {
	found := additionsOf(passage, true)
	for at := 0; at < len(passage); {
		start := found.endOfGap(at)
		for _, r := range passage[at:start] {
			b.gap = utf8.AppendRune(b.gap, r)
		}
		at = endOfWord(passage, start)
		b.Text([]byte(passage[start:at]))
	}
	b.Tag()
}

// PageOfPassages makes a page of passages that came back before, so that they open their parts again.
func PageOfPassages(passages []string) *Page {
	var builder PageBuilder
	for _, passage := range passages {
		builder.Extracted(passage)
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
