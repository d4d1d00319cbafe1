// Package escape undoes the encodings that hide text inside text, and maps each decoded byte back
// to its place. It needs no syntax around them, so it works on any piece of any file.
package escape

import (
	"bytes"
	"sort"
)

// maxPasses bounds how often different encodings may alternate. One encoding applied to itself
// again and again takes a single pass.
const maxPasses = 8

// Text is text with its backslash escapes, percent-encoding, HTML entities and terminal codes
// undone, at any depth. The zero value is ready, and Unescape reuses its buffers.
type Text struct {
	// Bytes is the decoded text. It is the source itself when there was nothing to decode.
	Bytes []byte

	passes  [maxPasses]offsets
	used    int
	buffers [2][]byte
	openers []int32 // decoded bytes of this pass that could open another escape
}

// Unescape decodes source, which it does not change, into t.Bytes.
func (t *Text) Unescape(source []byte) {
	t.Bytes, t.used = source, 0
	for t.used < maxPasses && t.pass() && t.uncoveredEscape() {
	}
}

// Start gives the place in the source of the decoded byte i, or of the escape that wrote it.
func (t *Text) Start(i int) int {
	for pass := t.used - 1; pass >= 0; pass-- {
		i = t.passes[pass].start(i)
	}
	return i
}

// End gives the place in the source where the decoded text before i ends.
func (t *Text) End(i int) int {
	for pass := t.used - 1; pass >= 0; pass-- {
		i = t.passes[pass].end(i)
	}
	return i
}

// Escaped reports whether an escape wrote the decoded byte i.
func (t *Text) Escaped(i int) bool { return t.End(i+1)-t.Start(i) > 1 }

const openers = "\\%&\x1b"

// pass decodes t.Bytes once, and reports whether it held an escape.
func (t *Text) pass() bool {
	in, out, edits := t.Bytes, t.buffers[t.used%2][:0], t.passes[t.used][:0]
	t.openers = t.openers[:0]
	var next [len(openers)]int // the next place of each opener; searching for one byte is far quicker than for four
	for k := range next {
		next[k] = -1
	}
	var reader escapeReader
	copied := 0
	for i := 0; i < len(in); {
		if in[i] != '\\' {
			nearest := len(in)
			for k := range next {
				if next[k] < i {
					next[k] = len(in)
					if found := bytes.IndexByte(in[i:], openers[k]); found >= 0 {
						next[k] = i + found
					}
				}
				nearest = min(nearest, next[k])
			}
			i = nearest
			if i == len(in) {
				break
			}
		}
		r, end := reader.read(in, i)
		if r == literal {
			i = end
			continue
		}
		if len(edits) == 0 && cap(out) < len(in) {
			out = make([]byte, 0, len(in))
		}
		if copied < i {
			out = append(out, in[copied:i]...)
		}
		at := len(out)
		out = appendRune(out, r)
		if r == '\\' || r == '%' || r == '&' || r == '\x1b' {
			t.openers = append(t.openers, int32(at))
		} else if (r == '#' || r == '[') && at > 0 {
			t.openers = append(t.openers, int32(at-1))
		}
		edits = append(edits, edit{int32(at), int32(len(out)), int32(i), int32(end)})
		i, copied = end, end
	}
	if len(edits) == 0 {
		return false
	}
	t.Bytes = append(out, in[copied:]...)
	t.buffers[t.used%2], t.passes[t.used] = t.Bytes, edits
	t.used++
	return true
}

// uncoveredEscape reports whether the last pass brought another escape to light.
func (t *Text) uncoveredEscape() bool {
	var reader escapeReader
	done := 0
	for _, at := range t.openers {
		if int(at) < done {
			continue
		}
		r, end := reader.read(t.Bytes, int(at))
		if r != literal {
			return true
		}
		done = end
	}
	return false
}

// edit says that the decoded bytes [from, to) stand for the source's [sourceFrom, sourceTo).
type edit struct{ from, to, sourceFrom, sourceTo int32 }

// offsets lists edits in order. The bytes between them were copied.
type offsets []edit

func (o offsets) start(i int) int {
	n := sort.Search(len(o), func(k int) bool { return int(o[k].from) > i })
	if n == 0 {
		return i
	}
	e := o[n-1]
	if i < int(e.to) {
		return int(e.sourceFrom)
	}
	return int(e.sourceTo) + i - int(e.to)
}

func (o offsets) end(i int) int {
	n := sort.Search(len(o), func(k int) bool { return int(o[k].from) >= i })
	if n == 0 {
		return i
	}
	e := o[n-1]
	return int(e.sourceTo) + max(0, i-int(e.to))
}
