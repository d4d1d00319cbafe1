package leak

import (
	"encoding/binary"
	"unicode/utf8"
)

// shortString opens a string in a pickle of protocol 4 or later. One byte of length follows.
const shortString = 0x8c

// pickled finds the string whose opcode is at i, in a pickle of protocol 2 or 3, as PyTorch writes.
func (s *scan) pickled(i int) (span, bool) {
	const header = 5
	if s.at(i) != 'X' || i+header > len(s.text) {
		return span{}, false
	}
	length := binary.LittleEndian.Uint32(s.text[i+1:])
	text := span{i + header, i + header + int(length)}
	return text, length <= longestMatch && text.to <= len(s.text)
}

// textPickled finds the string on the line at i of a pickle of protocol 0. A few opcodes come
// before it, and the next line numbers it.
func (s *scan) textPickled(i int) (text span, next int, ok bool) {
	opcode := s.forward(i, 4, func(c byte) bool { return oneOf(c, "(ast") })
	if s.at(opcode) != 'V' {
		return span{}, 0, false
	}
	end := opcode + len(s.lineAfter(opcode, 512))
	next = s.forward(end+2, 8, isDigit)
	return span{opcode + 1, end}, next + 1, s.at(end+1) == 'p' && next > end+2 && s.at(next) == '\n'
}

// detectPackedPair finds a name at start whose value follows with nothing to show where either ends.
// The keyword in the name ends at keywordEnd.
func (s *scan) detectPackedPair(start, keywordEnd int) bool {
	name, value := span{start, keywordEnd}, span{}
	if whole, ok := s.pickled(start - 5); ok {
		memo := 2
		if name = whole; s.at(name.to) == 'r' {
			memo = 5
		}
		value, _ = s.pickled(name.to + memo)
	} else if line, next, ok := s.textPickled(start); ok {
		name = line
		value, _, _ = s.textPickled(next)
	} else if isAlnum(s.at(keywordEnd)) && s.precedes(keywordEnd, "api_key") && s.inBinary(start, start) {
		value = span{keywordEnd, s.forward(keywordEnd, 256, isAlnum)} // the next cell of an SQLite row
	}
	if value.to == 0 || value.to > len(s.text) {
		return false
	}
	text := s.text[value.from:value.to]
	if has(text, isSpace) || !credentialIn(s.text[name.from:name.to]).accepts(text) {
		return false
	}
	s.report(NamedSecret, namedKind(s.text[name.from:name.to]), value.from, value.to)
	return true
}

// inSymbol reports whether i lies within the mangled name of a C++ function or type.
func (s *scan) inSymbol(i int) bool {
	start := s.backward(i, 512, isWord)
	return start < i-2 && (s.follows(start, "_z") || (oneOf(s.text[start], "ZN") && (isDigit(s.text[start+1]) || isUpper(s.text[start+1]))))
}

// inBinary reports whether text[from:to] lies among bytes that are no text. There a length or the
// next field may touch a value, and short shapes turn up by chance.
func (s *scan) inBinary(from, to int) bool {
	const reach = 48
	before, after := s.slice(from-reach, from), s.slice(to, to+reach)
	return has(before, isControl) || has(after, isControl) || invalidUTF8(before) || invalidUTF8(after)
}

// invalidUTF8 forgives a character that is cut at either end.
func invalidUTF8(text []byte) bool {
	for i := 0; i < len(text) && utf8.FullRune(text[i:]); {
		r, size := utf8.DecodeRune(text[i:])
		if r == utf8.RuneError && size == 1 && i >= utf8.UTFMax-1 {
			return true
		}
		i += size
	}
	return false
}
