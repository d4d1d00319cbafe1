package window

import (
	"bytes"
	"encoding/binary"
	"math/bits"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// Past these a place has no pointer, or a shortened one. It is still scanned.
const (
	maxDepth = 512
	maxKey   = 1024
)

// jsonPath follows the nesting of text that may be JSON. It forgives what tools write (NaN, a
// missing end), and gives up on a line that is plainly something else.
type jsonPath struct {
	levels []level
	keys   []byte // the raw keys of all levels, each with its opening quote

	inString, inKey, escaped bool
	// byLine is set once the stream is known not to be one document. Each line then stands alone,
	// and lines without a finding need not be read.
	byLine bool
	lost   bool // the rest of this line is not JSON
}

type level struct {
	object  bool
	wantKey bool
	index   int
	keyAt   int // where its key starts in keys
}

func (p *jsonPath) clone() jsonPath {
	copied := *p
	copied.levels, copied.keys = slices.Clone(p.levels), slices.Clone(p.keys)
	return copied
}

// advance passes over text, whose last line starts at lastLine.
func (p *jsonPath) advance(text []byte, lastLine int) {
	lineEnd := -1 // the next one, which no string may pass
	for i := 0; i < len(text); {
		switch {
		case p.byLine && i < lastLine:
			*p = jsonPath{levels: p.levels[:0], keys: p.keys[:0], byLine: true}
			i = lastLine
		case p.lost:
			return
		case p.inString:
			if lineEnd < i {
				lineEnd = len(text)
				if distance := bytes.IndexByte(text[i:], '\n'); distance >= 0 {
					lineEnd = i + distance
				}
			}
			i = p.passString(text, i, lineEnd)
		default:
			i = p.passStructure(text, i)
		}
	}
}

func (p *jsonPath) giveUp() { p.lost, p.byLine = true, true }

// passString reads to the end of the string or of text.
func (p *jsonPath) passString(text []byte, start, lineEnd int) int {
	i := p.closingQuote(text, start)
	if lineEnd < i {
		p.giveUp()
		return lineEnd
	}
	p.inString = i == len(text)
	if p.inKey {
		room := maxKey - (len(p.keys) - p.levels[len(p.levels)-1].keyAt)
		p.keys = append(p.keys, text[start:min(i, start+room)]...)
	}
	return i + 1
}

// closingQuote gives the first quote from start on that no backslash escapes, or the end of text.
func (p *jsonPath) closingQuote(text []byte, start int) int {
	if p.escaped {
		start++
	}
	for from := start; ; {
		end := len(text)
		if quote := bytes.IndexByte(text[from:], '"'); quote >= 0 {
			end = from + quote
		}
		first := end
		for first > start && text[first-1] == '\\' {
			first--
		}
		p.escaped = (end-first)%2 == 1
		if end == len(text) || !p.escaped {
			return end
		}
		from = end + 1
	}
}

// passStructure reads up to the next string, or until the way of reading changes.
func (p *jsonPath) passStructure(text []byte, i int) int {
	for ; i < len(text); i++ {
		c := text[i]
		if c <= ' ' {
			i += indentation(text[i+1:])
			continue
		}
		if c == '{' || c == '[' {
			if len(p.levels) == maxDepth {
				p.giveUp()
				return i
			}
			p.levels = append(p.levels, level{object: c == '{', wantKey: c == '{', keyAt: len(p.keys)})
			continue
		}
		if len(p.levels) == 0 {
			p.giveUp()
			return i
		}
		top := &p.levels[len(p.levels)-1]
		switch c {
		case '"':
			p.inString, p.inKey = true, top.wantKey
			if p.inKey {
				p.keys = append(p.keys[:top.keyAt], '"')
			}
			return i + 1
		case ':':
			top.wantKey = false
		case ',':
			top.wantKey = top.object
			top.index++
		case '}', ']':
			p.keys, p.levels = p.keys[:top.keyAt], p.levels[:len(p.levels)-1]
			if len(p.levels) == 0 {
				p.byLine = true
				return i + 1
			}
		default:
			if top.wantKey || (c-'0' > 9 && strings.IndexByte(".-+eEtrufalsnNIiy", c) < 0) {
				p.giveUp()
				return i
			}
		}
	}
	return i
}

// indentation counts the spaces that text starts with, up to eight.
func indentation(text []byte) int {
	const spaces = 0x2020202020202020
	if len(text) < 8 {
		return 0
	}
	return bits.TrailingZeros64(binary.LittleEndian.Uint64(text)^spaces) / 8
}

// pointer names the current value. A place in a key has the pointer of its object.
func (p *jsonPath) pointer() string {
	if p.lost {
		return ""
	}
	var room [128]byte
	pointer := room[:0]
	for i, l := range p.levels {
		if l.wantKey {
			break
		}
		pointer = append(pointer, '/')
		if !l.object {
			pointer = strconv.AppendInt(pointer, int64(l.index), 10)
			continue
		}
		end := len(p.keys)
		if i+1 < len(p.levels) {
			end = p.levels[i+1].keyAt
		}
		pointer = appendToken(pointer, p.keys[l.keyAt:end])
	}
	return string(pointer)
}

// appendToken appends a raw key, which starts with its opening quote, as a pointer spells it.
func appendToken(pointer, raw []byte) []byte {
	isSpecial := func(c byte) bool { return c < ' ' || c >= '~' || c == '/' || c == '\\' }
	if len(raw) > 0 && !slices.ContainsFunc(raw, isSpecial) {
		return append(pointer, raw[1:]...)
	}
	key, _ := jsontext.AppendUnquote(nil, append(bytes.Clone(raw), '"')) // a damaged key still gives its readable part
	return append(pointer, jsontext.Pointer("").AppendToken(string(key))[1:]...)
}
