package detect

import (
	"slices"
	"unicode/utf8"

	"pubcheck/internal/scan/leak/ascii"
	"pubcheck/internal/scan/leak/words"
)

// Bounds on what is read around one keyword. They keep the time linear, and lie well above real use.
const (
	LongestLine  = 256
	LongestValue = 4096
)

// PickledString opens a string in a pickle of protocol 4 or later. One byte of length follows.
const PickledString = 0x8c

// InBinary reports whether Bytes[from:to] lies among bytes that are no text. There a length or the
// next field may touch a value, and short shapes turn up by chance.
func (t *Text) InBinary(from, to int) bool {
	return isBinary(t.Slice(from-binaryReach, from)) || isBinary(t.Slice(to, to+binaryReach))
}

var plainText = ascii.Visible.Or(ascii.Space)

// isBinary forgives a character that is cut at either end.
func isBinary(text []byte) bool {
	for i := plainText.Prefix(text); i < len(text) && utf8.FullRune(text[i:]); {
		r, size := utf8.DecodeRune(text[i:])
		if ascii.Control[text[i]] || (r == utf8.RuneError && size == 1 && i >= utf8.UTFMax-1) {
			return true
		}
		i += size
	}
	return false
}

// EncodedAround gives what surrounds Bytes[from:to] if that is a chance stretch of a longer run of
// base64, and otherwise nil.
func (t *Text) EncodedAround(from, to int) []byte {
	const shortestWrappedLine, lineEnd = 60, len("\r\n")
	alphabet := ascii.Base64
	if !alphabet.All(t.Bytes[from:to]) {
		alphabet = ascii.Word
	}
	start, end := t.SkipBack(from, alphabet), t.Skip(to, alphabet)
	if !alphabet.All(t.Bytes[from:to]) || end-start == to-from {
		return nil
	}
	if end-start >= shortestWrappedLine {
		start = t.SkipBack(t.Backward(start, lineEnd, ascii.Space), alphabet)
		end = t.Skip(t.Forward(end, lineEnd, ascii.Space), alphabet)
	}
	around := slices.Concat(t.Bytes[start:from], t.Bytes[to:end])
	if len(around) < leastEncodedContext || !words.Jumbled(around) {
		return nil
	}
	return around
}

var opcodesBeforeString = ascii.Of("(ast")

// PickledLine finds the string on the line at i of a pickle of protocol 0, and the start of the line
// after its number. Such a string reads "Vtext\np7\n".
func (t *Text) PickledLine(i int) (text Span, next int, ok bool) {
	opcode := t.Skip(i, opcodesBeforeString)
	if t.At(opcode) != 'V' {
		return Span{}, 0, false
	}
	end := opcode + len(t.LineAfter(opcode, LongestLine))
	number := end + len("\np")
	numberEnd := t.Skip(number, ascii.Digit)
	return Span{opcode + 1, end}, numberEnd + 1, t.Follows(end, "\np") && numberEnd > number && t.At(numberEnd) == '\n'
}
