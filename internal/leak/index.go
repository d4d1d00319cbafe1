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
	slotBits = 13
	foldCase = 0x20202020
	// blockSize keeps the candidates in the processor's nearest cache.
	blockSize = 4096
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
	if s.candidates == nil {
		s.candidates = make([]int32, blockSize)
	}
	for start := 0; start < len(s.text); start += blockSize {
		block := s.text[start:min(start+blockSize+3, len(s.text))]
		for _, i := range s.candidates[:x.filter(block, (*[blockSize]int32)(s.candidates))] {
			x.dispatch(s, start+int(i))
		}
	}
	if len(s.text) >= 3 {
		x.dispatch(s, len(s.text)-3)
	}
}

// filter lists the places in block that may hold a keyword's gram. It has no branch to mispredict.
func (x *index) filter(block []byte, candidates *[blockSize]int32) int {
	var n uint32
	for i := 0; i < len(block)-3; i++ {
		gram := binary.LittleEndian.Uint32(block[i:i+4]) | foldCase
		candidates[n%blockSize] = int32(i)
		n += x.slots[slotOf(gram)] >> (gram >> 24 & 31) & 1
	}
	return int(n)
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
