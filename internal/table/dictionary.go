package table

import (
	"hash/maphash"
	"strings"
)

// bytesPerText is what a dictionary spends on an entry, beside its bytes.
const bytesPerText = 32

// dictionary numbers distinct texts in order of arrival. For a million ids it takes a third of the memory of a map.
type dictionary struct {
	entries paged[string]
	slots   []int32 // open addressing; a code plus one, or 0
	block   strings.Builder
	seed    maphash.Seed
	last    int
}

func (d *dictionary) text(code int) string { return *d.entries.at(code) }

// find returns the code of a text, or -1 and the slot where it belongs.
func (d *dictionary) find(text []byte) (code int, slot uint64) {
	if len(d.slots) == 0 {
		return -1, 0
	}
	if d.last < d.entries.length && d.text(d.last) == string(text) {
		return d.last, 0 // neighbouring rows tend to repeat a value
	}
	mask := uint64(len(d.slots) - 1)
	for slot = maphash.Bytes(d.seed, text) & mask; d.slots[slot] != 0; slot = (slot + 1) & mask {
		if code := int(d.slots[slot] - 1); d.text(code) == string(text) {
			d.last = code
			return code, slot
		}
	}
	return -1, slot
}

func (d *dictionary) add(text []byte) (code int, added bool) {
	if 2*d.entries.length >= len(d.slots) {
		d.grow()
	}
	code, slot := d.find(text)
	if code >= 0 {
		return code, false
	}
	if d.block.Cap()-d.block.Len() < len(text) {
		size := max(len(text), min(2*d.block.Cap(), 1<<18))
		d.block.Reset()
		d.block.Grow(size)
	}
	d.block.Write(text)
	d.last = d.entries.length
	d.entries.append(d.block.String()[d.block.Len()-len(text):])
	d.slots[slot] = int32(d.entries.length)
	return d.last, true
}

func (d *dictionary) grow() {
	d.seed = maphash.MakeSeed()
	d.slots = make([]int32, max(16, 2*len(d.slots)))
	mask := uint64(len(d.slots) - 1)
	for code := range d.entries.length {
		slot := maphash.String(d.seed, d.text(code)) & mask
		for d.slots[slot] != 0 {
			slot = (slot + 1) & mask
		}
		d.slots[slot] = int32(code + 1)
	}
}
