package seal

import (
	"sync"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/rangetable"
)

// unicodeVersion is fixed, since a character that became a letter would close every part that holds it.
const unicodeVersion = "15.0.0"

var asciiLetters = func() (table [256]byte) {
	for b := byte('0'); b <= '9'; b++ {
		table[b] = b
	}
	for b := byte('a'); b <= 'z'; b++ {
		table[b], table[b-'a'+'A'] = b, b
	}
	return table
}()

// basicPlane spares other scripts the searches of lookUp.
var basicPlane = sync.OnceValue(func() *[1 << 16]uint16 {
	var table [1 << 16]uint16
	for r := range table {
		table[r] = uint16(lookUp(rune(r)))
	}
	return &table
})

func lookUp(r rune) rune {
	assigned := rangetable.Assigned(unicodeVersion)
	if !unicode.In(r, unicode.L, unicode.N, unicode.M) || !unicode.Is(assigned, r) {
		return 0
	}
	if lower := unicode.ToLower(r); unicode.Is(assigned, lower) {
		return lower
	}
	return r
}

// letterAt reads the first character of text. Its letter is in lower case, or 0 if it is none.
func letterAt(text string) (letter rune, size int) {
	if text[0] < utf8.RuneSelf {
		return rune(asciiLetters[text[0]]), 1
	}
	r, size := utf8.DecodeRuneInString(text)
	if r < 1<<16 {
		return rune(basicPlane()[r]), size
	}
	return lookUp(r), size
}

func isDigit(b byte) bool { return b >= '0' && b <= '9' }
