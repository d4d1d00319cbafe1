package store

import (
	"hash/maphash"
	"strings"
)

// Texts numbers the distinct texts of several tables in order of arrival, so that a join can compare numbers.
// For a million ids it takes a third of the memory of a map.
type Texts struct {
	entries paged[string]
	slots   slots
	block   strings.Builder
	seed    maphash.Seed
	budget  *Budget

	// The keys of a join are texts that were just read from another table, and trying those spares the hash table.
	recent [4]int32
	oldest uint

	touched byte
}

// NewTexts returns an empty set of texts. They stay on the budget as long as it lives.
func NewTexts(budget *Budget) *Texts {
	return &Texts{slots: make(slots, 16), seed: maphash.MakeSeed(), budget: budget}
}

func (d *Texts) text(code int) string { return *d.entries.at(code) }

// read is text, for a value on its way to SQL.
func (d *Texts) read(code int) string {
	d.recent[d.oldest%uint(len(d.recent))] = int32(code + 1)
	d.oldest++
	return d.text(code)
}

// find returns the code of a text, or -1.
func (d *Texts) find(text []byte) int {
	for _, recent := range d.recent {
		if code := int(recent - 1); code >= 0 && d.text(code) == string(text) {
			return code
		}
	}
	return int(d.slot(text, d.hash(text)).code - 1)
}

func (d *Texts) hash(text []byte) uint32 { return uint32(maphash.Bytes(d.seed, text)) }

// slot returns the slot that has a text, or the empty one where it belongs.
func (d *Texts) slot(text []byte, hash uint32) *slot {
	for i := hash >> 1; ; i++ {
		if s := d.slots.at(i); s.code == 0 || s.hash == hash && d.text(int(s.code-1)) == string(text) {
			return s
		}
	}
}

func (d *Texts) add(text []byte) int {
	const bytesPerEntry = 40
	hash := d.hash(text)
	s := d.slot(text, hash)
	if s.code != 0 {
		return int(s.code - 1)
	}
	if d.block.Cap()-d.block.Len() < len(text) {
		size := max(len(text), min(2*d.block.Cap(), 1<<18))
		d.block.Reset()
		d.block.Grow(size)
	}
	d.block.Write(text)
	d.entries.append(d.block.String()[d.block.Len()-len(text):])
	d.budget.Spend(len(text) + bytesPerEntry)
	*s = slot{hash, int32(d.entries.length)}
	if 4*d.entries.length > 3*len(d.slots) {
		d.slots = d.slots.doubled()
	}
	return d.entries.length - 1
}

// warm does for the texts with these hashes what Column.Warm does for rows, before they are added.
func (d *Texts) warm(hashes []uint32) {
	if len(d.slots) < pageSize {
		return
	}
	var codes [WarmRows]int32
	var texts [WarmRows]string
	for i, hash := range hashes {
		codes[i] = d.slots.at(hash >> 1).code
	}
	for i, hash := range hashes {
		for next := hash >> 1; codes[i] != 0 && d.slots.at(next).hash != hash; codes[i] = d.slots.at(next).code {
			next++
		}
	}
	for i, code := range codes[:len(hashes)] {
		texts[i] = d.text(int(max(code-1, 0)))
	}
	d.touched = touch(texts[:len(hashes)])
}
