// Package escape undoes the encodings that hide text inside text, and maps each decoded byte back
// to its place. It needs no syntax around them, so it works on any piece of any file.
package escape

import (
	"bytes"
)

// maxPasses bounds how often different encodings may alternate. One encoding applied to itself
// again and again takes a single pass.
const maxPasses = 8

// largestGrowth is how far a buffer doubles, so that texts of rising length do not each need a new one.
const largestGrowth = 1 << 19

// Text is text with its backslash escapes, percent-encoding, HTML entities and terminal codes
// undone, at any depth. The zero value is ready, and Unescape reuses its buffers.
type Text struct {
	// Bytes is the decoded text. It is the source itself when there was nothing to decode.
	Bytes []byte

	passes  [maxPasses]Offsets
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
		i = t.passes[pass].Start(i)
	}
	return i
}

// End gives the place in the source where the decoded text before i ends.
func (t *Text) End(i int) int {
	for pass := t.used - 1; pass >= 0; pass-- {
		i = t.passes[pass].End(i)
	}
	return i
}

// Escaped reports whether an escape wrote the decoded byte i.
func (t *Text) Escaped(i int) bool { return t.End(i+1)-t.Start(i) > 1 }

// rareOpeners start the escapes other than a backslash's.
const rareOpeners = "%&\x1b"

// openerFinder keeps the next place of each opener, since searching for one byte is far quicker than for four.
type openerFinder struct {
	backslash, nearestRare int
	rare                   [len(rareOpeners)]int
}

// from gives the next opener from i on, or the end of the text. i must not decrease.
func (f *openerFinder) from(text []byte, i int) int {
	if f.backslash < i {
		f.backslash = indexFrom(text, i, '\\')
	}
	if f.nearestRare < i {
		f.nearestRare = len(text)
		for k := range f.rare {
			if f.rare[k] < i {
				f.rare[k] = indexFrom(text, i, rareOpeners[k])
			}
			f.nearestRare = min(f.nearestRare, f.rare[k])
		}
	}
	return min(f.backslash, f.nearestRare)
}

func indexFrom(text []byte, i int, c byte) int {
	if found := bytes.IndexByte(text[i:], c); found >= 0 {
		return i + found
	}
	return len(text)
}

// pass decodes t.Bytes once, and reports whether it held an escape.
func (t *Text) pass() bool {
	in, out, edits := t.Bytes, t.buffers[t.used%2][:0], t.passes[t.used][:0]
	t.openers = t.openers[:0]
	next := openerFinder{-1, -1, [...]int{-1, -1, -1}}
	var reader escapeReader
	copied := 0
	for i := 0; i < len(in); {
		if in[i] != '\\' {
			i = next.from(in, i)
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
			out = make([]byte, 0, max(len(in), min(2*cap(out), largestGrowth)))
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
