package unwrap

import "encoding/binary"

const shortestRun = 8

// runs collects ASCII text that a file's own encoding hides: UTF-16 and UTF-32 strings in a binary
// file, or what a program appended to a log in another encoding.
type runs struct {
	shown encoding
	found spool

	offset  int64  // of the next byte
	run     []byte // the characters of the current run that are not yet in found
	long    bool   // some of them are
	last    int64  // the offset of its last character
	spacing int64  // the distance between its characters
}

// pass moves over bytes that hold no run, and returns their number.
func (r *runs) pass(n int) int {
	if n <= 0 {
		return 0
	}
	r.end()
	r.offset += int64(n)
	return n
}

func (r *runs) scan(data []byte) {
	// A run of wide characters covers whole words, and ends within a word of them.
	const word, margin = 8, 16
	for r.shown.width == 1 && len(data) > 4*margin {
		next := word
		for next+word <= len(data) && !isWideWord(binary.LittleEndian.Uint64(data[next:])) {
			next += word
		}
		r.step(data[:margin])
		resume := margin + r.pass(next-2*margin)
		end := min(next+word, len(data))
		r.step(data[resume:end])
		data = data[end:]
	}
	r.step(data)
}

// isWideWord reports whether eight bytes could be part of a run in UTF-16 or UTF-32.
func isWideWord(word uint64) bool {
	const even, high, notControl = 0x00ff00ff00ff00ff, 0x8080808080808080, 0x78787878
	return (word&even == 0 || word&^even == 0) && word&high == 0 && word&notControl != 0 && (word>>32)&notControl != 0
}

func (r *runs) step(data []byte) {
	for _, c := range data {
		if isPrintable(c) {
			r.add(c)
		} else if c != 0 && len(r.run) > 0 {
			r.end()
		}
		r.offset++
	}
}

func (r *runs) add(c byte) {
	distance := r.offset - r.last
	switch {
	case len(r.run) == 0:
	case distance != 1 && distance != 2 && distance != 4:
		r.end()
	case distance != r.spacing:
		// The character before this one may end one run and start the next.
		previous := r.run[len(r.run)-1]
		r.end()
		r.run, r.spacing = append(r.run, previous), distance
	case len(r.run) >= bufferSize:
		if r.hidden() {
			_, _ = r.found.Write(r.run)
		}
		r.run, r.long = r.run[:0], true
	}
	r.run, r.last = append(r.run, c), r.offset
}

func (r *runs) end() {
	if (r.long || len(r.run) >= shortestRun) && r.hidden() {
		_, _ = r.found.Write(append(r.run, '\n'))
	}
	r.run, r.long = r.run[:0], false
}

func (r *runs) hidden() bool {
	width, place := int64(r.shown.width), int64(0)
	if r.shown.bigEndian {
		place = width - 1
	}
	return r.spacing != width || r.last%width != place
}
