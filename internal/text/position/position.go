// Package position counts lines and columns. Both start at 1, and a column counts characters.
package position

import (
	"bytes"
	"encoding/binary"
	"math/bits"
	"sort"
	"strings"
)

// Advance returns the position that lies after some more of a stream, which may be cut anywhere.
func Advance(line, column int, text []byte) (int, int) {
	if breaks := bytes.Count(text, []byte{'\n'}); breaks > 0 {
		line, column, text = line+breaks, 1, text[bytes.LastIndexByte(text, '\n')+1:]
	}
	return line, column + characters(text)
}

// characters counts the bytes that do not continue a UTF-8 character.
func characters(text []byte) int {
	const highBits = 0x8080808080808080
	count := len(text)
	for ; len(text) >= 8; text = text[8:] {
		word := binary.LittleEndian.Uint64(text)
		count -= bits.OnesCount64(word &^ (word << 1) & highBits)
	}
	for _, c := range text {
		if c&0xc0 == 0x80 {
			count--
		}
	}
	return count
}

// Index gives the positions in a whole text, in any order. A lone carriage return ends a line too.
type Index struct {
	text   string
	lines  []int // where each line starts
	counts []int // the characters before each stride
}

// stride keeps the cost of a column low on a line of many megabytes.
const stride = 1024

// NewIndex reads the text once.
func NewIndex(text string) *Index {
	x := &Index{text: text, lines: []int{0}, counts: []int{0}}
	for at := range len(text) {
		if text[at] == '\n' || IsLoneReturn(text, at) {
			x.lines = append(x.lines, at+1)
		}
	}
	for end := stride; end <= len(text); end += stride {
		x.counts = append(x.counts, x.counts[len(x.counts)-1]+characters([]byte(text[end-stride:end])))
	}
	return x
}

// IsLoneReturn reports whether there is a carriage return at an offset, and no line feed after it.
func IsLoneReturn(text string, at int) bool {
	return text[at] == '\r' && !strings.HasPrefix(text[at+1:], "\n")
}

// At gives the position of an offset, which may be that of the text's end.
func (x *Index) At(offset int) (line, column int) {
	line = sort.SearchInts(x.lines, offset+1)
	return line, x.charactersBefore(offset) - x.charactersBefore(x.lines[line-1]) + 1
}

func (x *Index) charactersBefore(end int) int {
	return x.counts[end/stride] + characters([]byte(x.text[end/stride*stride:end]))
}
