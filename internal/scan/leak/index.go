package leak

import (
	"encoding/binary"
	"strings"

	"pubcheck/internal/scan/leak/detect"
)

const (
	slotBits = 14
	foldCase = 0x2020202020202020
	// multiplier is one under which the punctuation of JSON shares no slot with a keyword.
	multiplier = 0xe8f93900
)

// index finds all keywords in one pass over every second byte. Each keyword is filed under two
// neighbouring grams of four bytes, so one of them lies at an even place. Three bytes of a gram pick
// a slot, and the fourth a bit in it. Unlike the steps of an automaton the look-ups do not depend on
// each other, so the processor overlaps them, and the table takes no time to build.
type index struct {
	slots    [1 << slotBits]uint32
	first    [1 << slotBits]int32 // the slot's first entry; 0 is none
	entries  []entry
	triggers []detect.Trigger
}

type entry struct {
	start, startMask uint64 // the keyword's first bytes, which turn down most places with its gram
	gram, mask       uint32
	offset           int32 // of the gram in the keyword
	trigger, next    int32
}

// slotOf hashes the first three bytes: the multiplier's low byte is zero, so the fourth drops out.
func slotOf(gram uint32) uint32 { return gram * multiplier >> (32 - slotBits) }

func newIndex(list []detect.Trigger) *index {
	x := &index{entries: make([]entry, 1, 8*len(list)), triggers: list}
	for i := len(list) - 1; i >= 0; i-- { // backwards, so that each chain is in the list's order
		keyword := []byte(list[i].Keyword)
		offset := rarestGrams(list[i].Keyword)
		x.file(i, gramAt(keyword, offset), offset, len(keyword))
		if len(keyword) > 3 {
			x.file(i, gramAt(keyword, offset+1), offset+1, len(keyword))
			continue
		}
		// The shortest keywords have no second gram, and are filed with any byte before them.
		for before := range uint32(256) {
			if before&0x20 != 0 {
				x.file(i, gramAt(keyword, 0)<<8|before, -1, len(keyword))
			}
		}
	}
	return x
}

func (x *index) file(trigger int, gram uint32, offset, length int) {
	mask, bits := uint32(0xffffffff), uint32(1)<<(gram>>24&31)
	if offset+4 > length { // the fourth byte is past the keyword
		mask, bits = 0xffffff, 0xffffffff
	}
	slot := slotOf(gram)
	x.slots[slot] |= bits
	start, startMask := wordAt([]byte(x.triggers[trigger].Keyword), 0), ^uint64(0)>>(64-8*min(length, 8))
	x.entries = append(x.entries, entry{start, startMask, gram, mask, int32(offset), int32(trigger), x.first[slot]})
	x.first[slot] = int32(len(x.entries) - 1)
}

func gramAt(text []byte, i int) uint32 { return uint32(wordAt(text, i)) }

func wordAt(text []byte, i int) uint64 {
	if i+8 <= len(text) {
		return binary.LittleEndian.Uint64(text[i:]) | foldCase
	}
	var padded [8]byte
	copy(padded[:], text[i:])
	return binary.LittleEndian.Uint64(padded[:]) | foldCase
}

// rarestGrams gives the offset of the five bytes of a keyword that text is least likely to hold.
func rarestGrams(keyword string) int {
	const byFrequency = " etaoinsrlcdhumpfgybwvk"
	best, bestScore := 0, -1
	for i := 0; i+5 <= len(keyword); i++ {
		score := 0
		for k := i; k < i+5; k++ {
			rank := strings.IndexByte(byFrequency, keyword[k]|0x20)
			if rank < 0 {
				rank = len(byFrequency)
			}
			score += rank
		}
		if commonGram(keyword[i:i+4]) || commonGram(keyword[i+1:i+5]) {
			score = 0
		}
		if score > bestScore {
			best, bestScore = i, score
		}
	}
	return best
}

// commonGram knows what stands in most rows of results, however rare its letters are.
func commonGram(gram string) bool {
	switch gram {
	case "scor", "stag", "atch", "data", "test", "tabl", "ampl", "ndex",
		".org", "org/", ".com", "com/", "mode", "http", "rank", "requ", "\"com", "\"sco", "a256", "est_":
		return true
	}
	return false
}

func (x *index) search(t *detect.Text) {
	for i := x.skip(t.Bytes, 0); i < len(t.Bytes); i = x.skip(t.Bytes, i+2) {
		if i == 0 || x.hasNeighbour(t.Bytes, i) {
			x.dispatch(t, i)
		}
	}
}

// hasNeighbour turns down most places that skip finds: a keyword's other gram lies one byte before or after.
func (x *index) hasNeighbour(text []byte, i int) bool {
	word := wordAt(text, i-1)
	return (x.slots[slotOf(uint32(word))]>>(word>>24&31)|x.slots[slotOf(uint32(word>>16))]>>(word>>40&31))&1 != 0
}

// skip gives the next place from i on that may hold a keyword's gram. Most of a run's time is spent
// here, so it takes three places from each word that it loads.
func (x *index) skip(text []byte, i int) int {
	slots := &x.slots
	for ; i >= 0 && i < len(text)-8; i += 6 {
		word := binary.LittleEndian.Uint64(text[i:i+8]) | foldCase
		switch {
		case slots[slotOf(uint32(word))]&(1<<(word>>24&31)) != 0:
			return i
		case slots[slotOf(uint32(word>>16))]&(1<<(word>>40&31)) != 0:
			return i + 2
		case slots[slotOf(uint32(word>>32))]&(1<<(word>>56&31)) != 0:
			return i + 4
		}
	}
	return i
}

func (x *index) dispatch(t *detect.Text, at int) {
	gram := gramAt(t.Bytes, at)
	for i := x.first[slotOf(gram)]; i != 0; i = x.entries[i].next {
		e := &x.entries[i]
		from := at - int(e.offset)
		if (gram^e.gram)&e.mask != 0 || from < 0 || (wordAt(t.Bytes, from)^e.start)&e.startMask != 0 {
			continue
		}
		if trigger := &x.triggers[e.trigger]; t.Follows(from, trigger.Keyword) {
			trigger.Detect(t, from, from+len(trigger.Keyword))
		}
	}
}
