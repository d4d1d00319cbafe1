package secret

import (
	"encoding/binary"

	"pubcheck/internal/scan/leak/ascii"
	"pubcheck/internal/scan/leak/detect"
)

// In a pickle of protocol 2 or 3, as PyTorch writes, a string is "X", four bytes of length and the text.
// Its number follows: "q" and one byte, or "r" and four.
const stringHeader, shortNumber, longNumber = 5, 2, 5

// pickled finds the string whose opcode is at i.
func pickled(t *detect.Text, i int) (detect.Span, bool) {
	if t.At(i) != 'X' || i+stringHeader > len(t.Bytes) {
		return detect.Span{}, false
	}
	length, from := binary.LittleEndian.Uint32(t.Bytes[i+1:]), i+stringHeader
	if length > detect.LongestValue || from+int(length) > len(t.Bytes) {
		return detect.Span{}, false
	}
	return detect.Span{From: from, To: from + int(length)}, true
}

// packedPair finds a name at start whose value follows with nothing to show where either ends.
func packedPair(t *detect.Text, start, keywordEnd int) (name, value detect.Span) {
	if name, ok := pickled(t, start-stringHeader); ok {
		number := shortNumber
		if t.At(name.To) == 'r' {
			number = longNumber
		}
		value, _ = pickled(t, name.To+number)
		return name, value
	}
	if name, next, ok := t.PickledLine(start); ok {
		value, _, _ = t.PickledLine(next)
		return name, value
	}
	if t.Is(keywordEnd, ascii.Alnum) && t.Precedes(keywordEnd, "api_key") && t.InBinary(start, start) {
		nextCell := detect.Span{From: keywordEnd, To: t.Forward(keywordEnd, detect.LongestLine, ascii.Alnum)} // of SQLite
		return detect.Span{From: start, To: keywordEnd}, nextCell
	}
	return name, value
}

func detectPackedPair(t *detect.Text, start, keywordEnd int) bool {
	name, value := packedPair(t, start, keywordEnd)
	if value.Len() == 0 || ascii.Space.Any(t.Of(value)) || !credentialIn(t.Of(name)).accepts(t.Of(value)) {
		return false
	}
	reportNamed(t, t.Of(name), value)
	return true
}
