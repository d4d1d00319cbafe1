package store

import (
	"hash/maphash"
	"strings"
)

// dictionary numbers the distinct texts of a column in order of arrival. For a million ids it takes a third of
// the memory of a map. The zero value is empty.
type dictionary struct {
	entries paged[string]
	slots   slots
	block   strings.Builder
	seed    maphash.Seed
	last    int // the code that add gave last; neighbours tend to repeat a text
}

func (d *dictionary) text(code int) string { return *d.entries.at(code) }

// find returns the code of a text, or -1.
func (d *dictionary) find(text string) int {
	if d.slots == nil {
		return -1
	}
	return int(d.slot(text, d.hash(text)).code - 1)
}

func (d *dictionary) hash(text string) uint32 { return uint32(maphash.String(d.seed, text)) }

// slot returns the slot that has a text, or the empty one where it belongs.
func (d *dictionary) slot(text string, hash uint32) *slot {
	for i := hash >> 1; ; i++ {
		if s := d.slots.at(i); s.code == 0 || s.hash == hash && d.text(int(s.code-1)) == text {
			return s
		}
	}
}

func (d *dictionary) add(text string) (code int, isNew bool) {
	const largestBlock = 256 << 10
	if d.slots == nil {
		d.slots, d.seed = make(slots, 64), maphash.MakeSeed()
	} else if d.text(d.last) == text {
		return d.last, false
	}
	hash := d.hash(text)
	s := d.slot(text, hash)
	if s.code != 0 {
		d.last = int(s.code - 1)
		return d.last, false
	}
	if d.block.Cap()-d.block.Len() < len(text) {
		size := max(len(text), min(2*d.block.Cap(), largestBlock))
		d.block.Reset()
		d.block.Grow(size)
	}
	d.block.WriteString(text)
	d.last = d.entries.length
	d.entries.append(d.block.String()[d.block.Len()-len(text):])
	*s = slot{hash, int32(d.entries.length)}
	if 4*d.entries.length > 3*len(d.slots) {
		d.slots = d.slots.doubled()
	}
	return d.last, true
}
