package wtf8

import (
	"encoding/binary"
	"math/bits"
	"strings"
)

// Units counts the UTF-16 code units of valid UTF-8.
func Units[T string | []byte](text T) int {
	units := 0
	for ; len(text) >= 8; text = text[8:] {
		units += unitsOfWord(binary.LittleEndian.Uint64([]byte(text[:8])))
	}
	for i := range len(text) {
		units += unitsOfByte(text[i])
	}
	return units
}

// Offset returns the byte offset at which the first n units of valid UTF-8 end. It is not exact
// when the text is shorter, or when n falls inside a surrogate pair; the offset is then after it.
func Offset[T string | []byte](text T, n int) (offset int, exact bool) {
	for ; n >= 16 && offset+8 <= len(text); offset += 8 {
		n -= unitsOfWord(binary.LittleEndian.Uint64([]byte(text[offset : offset+8])))
	}
	for ; offset < len(text); offset++ {
		units := unitsOfByte(text[offset])
		if n <= 0 && units > 0 {
			break
		}
		n -= units
	}
	return offset, n == 0
}

// unitsOfByte gives a character's units to its first byte.
func unitsOfByte(b byte) int {
	switch {
	case b&0xC0 == 0x80:
		return 0
	case b >= 0xF0:
		return 2
	}
	return 1
}

// unitsOfWord is the sum of unitsOfByte over eight bytes.
func unitsOfWord(w uint64) int {
	const high = 0x8080808080808080
	if w&high == 0 {
		return 8
	}
	continuations := w &^ (w << 1) & high
	pairs := w & (w << 1) & (w << 2) & (w << 3) & high
	return 8 - bits.OnesCount64(continuations) + bits.OnesCount64(pairs)
}

// IsSpace reports whether r is white space to JavaScript, which differs from Go on U+0085 and U+FEFF.
func IsSpace(r rune) bool {
	switch r {
	case ' ', 0xA0, 0x1680, 0x2028, 0x2029, 0x202F, 0x205F, 0x3000, 0xFEFF:
		return true
	}
	return r >= '\t' && r <= '\r' || r >= 0x2000 && r <= 0x200A
}

// Trim is JavaScript's trim.
func Trim(s string) string { return strings.TrimFunc(s, IsSpace) }
