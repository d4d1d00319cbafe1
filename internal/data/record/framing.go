package record

import (
	"encoding/binary"
	"math/bits"
)

// framing is the state of a search for the end of a string, array or object.
type framing struct {
	depth    int
	inString bool
	broken   bool // a string holds a line break, so quotes and brackets no longer pair up
}

// scan goes on from offset i, and returns how far it came and whether the value ends there.
func (f *framing) scan(data []byte, i int) (int, bool) {
	for ; ; i++ {
		if f.depth > 0 {
			i = f.skipText(data, i)
		} else if f.inString {
			i, _ = plainRun(data, i)
		}
		if i == len(data) {
			return i, false
		}
		switch c := data[i]; {
		case c == '"':
			f.inString = !f.inString
			if !f.inString && f.depth == 0 {
				return i + 1, true
			}
		case f.inString && c == '\n':
			f.broken = true
			return i + 1, false
		case f.inString && c == '\\':
			if i+1 == len(data) {
				return i, false
			}
			i++
		case f.inString:
		case c == '{' || c == '[':
			f.depth++
		case c == '}' || c == ']':
			f.depth--
			if f.depth == 0 {
				return i + 1, true
			}
		}
	}
}

// skipText moves towards the next bracket, backslash or control character, eight bytes at a time.
// Of the quotes on the way, only whether their number is odd matters.
func (f *framing) skipText(data []byte, i int) int {
	var quotes uint64
	for ; i+8 <= len(data); i += 8 {
		word := binary.LittleEndian.Uint64(data[i : i+8])
		// With the high bits clear, adding 0x80-c sets them in the bytes from c up, and never carries.
		ascii, highs := word&^highBits, highBits&^word
		folded := ascii | 0x20*lowBits // [\] become {|}
		stops := ((folded+(0x80-'{')*lowBits)&^(folded+(0x80-'~')*lowBits) | ^(ascii + (0x80-' ')*lowBits)) & highs
		found := highs &^ ((ascii ^ '"'*lowBits) + 0x7f*lowBits)
		if stops != 0 {
			quotes ^= found & (stops ^ (stops - 1))
			i += bits.TrailingZeros64(stops) / 8
			break
		}
		quotes ^= found
	}
	f.inString = f.inString != (bits.OnesCount64(quotes)%2 == 1)
	return i
}
