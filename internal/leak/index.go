package leak

import (
	"encoding/binary"
	"strings"
)

// trigger runs a detector wherever its keyword stands, in either case. A keyword has three bytes or more.
type trigger struct {
	keyword string
	detect  func(s *scan, from, to int)
}

func triggers(detect func(s *scan, from, to int), keywords ...string) []trigger {
	list := make([]trigger, len(keywords))
	for i, keyword := range keywords {
		list[i] = trigger{keyword, detect}
	}
	return list
}

const (
	slotBits = 14
	foldCase = 0x20202020
)

// index finds all keywords in one pass. Each is filed under its rarest four bytes: three pick a
// slot, and the fourth a bit in it. Unlike the steps of an automaton the look-ups do not depend on
// each other, so the processor overlaps them, and the table takes no time to build.
type index struct {
	slots   [1 << slotBits]uint32
	first   [1 << slotBits]int32 // the slot's first entry; 0 is none
	entries []entry
}

type entry struct {
	trigger
	gram, mask uint32
	offset     int // of the gram in the keyword
	next       int32
}

// slotOf hashes the first three bytes: the multiplier's low byte is zero, so the fourth drops out.
func slotOf(gram uint32) uint32 { return gram * 0x9e377900 >> (32 - slotBits) }

func newIndex(list []trigger) *index {
	x := &index{entries: make([]entry, 1, len(list)+1)}
	for i := len(list) - 1; i >= 0; i-- { // backwards, so that each chain is in the list's order
		e := entry{trigger: list[i], offset: rarestGram(list[i].keyword), mask: 0xffffffff}
		e.gram = gramAt([]byte(e.keyword), e.offset)
		bits := uint32(1) << (e.gram >> 24 & 31)
		if len(e.keyword) == 3 {
			e.mask, bits = 0xffffff, 0xffffffff
		}
		slot := slotOf(e.gram)
		x.slots[slot] |= bits
		e.next, x.first[slot] = x.first[slot], int32(len(x.entries))
		x.entries = append(x.entries, e)
	}
	return x
}

func gramAt(text []byte, i int) uint32 {
	if i+4 <= len(text) {
		return binary.LittleEndian.Uint32(text[i:]) | foldCase
	}
	var padded [4]byte
	copy(padded[:], text[i:])
	return binary.LittleEndian.Uint32(padded[:]) | foldCase
}

func rarestGram(keyword string) int {
	const byFrequency = " etaoinsrlcdhumpfgybwvk"
	best, bestScore := 0, -1
	for i := 0; i+4 <= len(keyword); i++ {
		score := 0
		for k := i; k < i+4; k++ {
			rank := strings.IndexByte(byFrequency, keyword[k]|0x20)
			if rank < 0 {
				rank = len(byFrequency)
			}
			score += rank
		}
		if score > bestScore {
			best, bestScore = i, score
		}
	}
	return best
}

func (x *index) search(s *scan) {
	for i := x.skip(s.text, 0); i+3 <= len(s.text); i = x.skip(s.text, i+1) {
		x.dispatch(s, i)
	}
}

// skip gives the next place from i on that may hold a keyword's gram. Most of a run's time is spent
// here, so it takes five places from each word that it loads.
func (x *index) skip(text []byte, i int) int {
	slots := &x.slots
	for ; i >= 0 && i < len(text)-8; i += 5 {
		word := binary.LittleEndian.Uint64(text[i:i+8]) | (foldCase<<32 | foldCase)
		switch {
		case slots[slotOf(uint32(word))]&(1<<(word>>24&31)) != 0:
			return i
		case slots[slotOf(uint32(word>>8))]&(1<<(word>>32&31)) != 0:
			return i + 1
		case slots[slotOf(uint32(word>>16))]&(1<<(word>>40&31)) != 0:
			return i + 2
		case slots[slotOf(uint32(word>>24))]&(1<<(word>>48&31)) != 0:
			return i + 3
		case slots[slotOf(uint32(word>>32))]&(1<<(word>>56&31)) != 0:
			return i + 4
		}
	}
	return i
}

func (x *index) dispatch(s *scan, at int) {
	gram := gramAt(s.text, at)
	for i := x.first[slotOf(gram)]; i != 0; i = x.entries[i].next {
		e := &x.entries[i]
		if from := at - e.offset; (gram^e.gram)&e.mask == 0 && from >= 0 && hasPrefixFold(s.text[from:], e.keyword) {
			e.detect(s, from, from+len(e.keyword))
		}
	}
}
