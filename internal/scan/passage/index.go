package passage

import (
	"bytes"
	"errors"
	"hash/maphash"
	"math"
	"math/bits"
	"sort"

	"pubcheck/internal/scan/escape"
)

// MinLength is the shortest passage: 100 letters and digits, or 50 Chinese characters.
const MinLength = 100

// Every storeStep-th place of the private texts is stored, and every probeStep-th of the other text is
// looked up. The steps have no common factor, so the two meet within the first 24 bytes of any passage.
// A small index stores every place, and is searched much faster.
// A place is stored under its next shortSeed bytes, which also finds passages broken by other words.
// Where those bytes are too common it is stored under its next longSeed, which any passage still has left.
const (
	stride     = 24 // storeStep times probeStep
	largeStep  = 8
	smallIndex = 1 << 18
	shortSeed  = 24
	longSeed   = MinLength - stride + 1
	maxRepeats = 4
)

// ErrTooLarge refuses more private text than an Index can address.
var ErrTooLarge = errors.New("the private texts hold more than the limit of 4 billion letters")

// Index holds private texts, in about two bytes for each letter. Add them all, then Seal it.
type Index struct {
	all     []byte // the letters of all texts, with a zero after each
	sources []source
	seen    map[uint64]bool
	seed    maphash.Seed
	tags    []byte // of each slot: a byte of the hash, or zero for a free one
	places  []uint32
	filter  filter
	wide    bool // some text is not ASCII

	probeStep int

	decoded escape.Text
	reduced letters
}

type source struct {
	name string
	end  int
}

// NewIndex returns an empty index.
func NewIndex() *Index {
	return &Index{seen: map[uint64]bool{}, seed: maphash.MakeSeed()}
}

// Add takes in one text; name stands for it in matches.
func (x *Index) Add(name string, text []byte) error {
	sum := maphash.Bytes(x.seed, text)
	if x.seen[sum] {
		return nil
	}
	x.decoded.Unescape(text)
	x.reduced.reduce(x.decoded.Bytes, false)
	if len(x.reduced.bytes) < MinLength {
		return nil
	}
	x.seen[sum] = true
	if uint64(len(x.all))+uint64(len(x.reduced.bytes)) >= math.MaxUint32 {
		return ErrTooLarge
	}
	x.wide = x.wide || bytes.ContainsFunc(x.reduced.bytes, func(r rune) bool { return r > 0x7f })
	x.all = append(append(x.all, x.reduced.bytes...), 0)
	x.sources = append(x.sources, source{name, len(x.all)})
	return nil
}

// Seal makes the index ready to be searched, from any number of goroutines.
func (x *Index) Seal() {
	if len(x.all) <= smallIndex {
		x.seal(1)
	} else {
		x.seal(largeStep)
	}
}

// Letters is the size of the texts that are long enough to be quoted.
func (x *Index) Letters() int { return len(x.all) }

func (x *Index) seal(storeStep int) {
	x.probeStep = stride / storeStep
	x.seen, x.decoded, x.reduced = nil, escape.Text{}, letters{}
	slots := len(x.all)/storeStep*3/2 + 1
	x.tags, x.places = make([]byte, slots), make([]uint32, slots)
	x.filter = newFilter(len(x.all) / storeStep)
	for at := 0; at+shortSeed <= len(x.all); at += storeStep {
		x.filter.add(maphash.Bytes(x.seed, x.all[at:at+shortSeed]))
	}
	var repeats [maxRepeats]int
	for at := 0; at+shortSeed <= len(x.all); at += storeStep {
		for _, length := range [...]int{shortSeed, longSeed} {
			if at+length > len(x.all) {
				break
			}
			if count, slot, tag := x.lookUp(x.all[at:at+length], &repeats); count < maxRepeats {
				x.tags[slot], x.places[slot] = tag, uint32(at)
				break
			}
		}
	}
}

// lookUp finds where a seed is stored. Unless it fills repeats, it also gives the seed's next free slot.
func (x *Index) lookUp(seed []byte, repeats *[maxRepeats]int) (count int, slot uint64, tag byte) {
	sum := maphash.Bytes(x.seed, seed)
	// A tag is never zero, and its lowest bit keeps short seeds apart from long ones.
	tag = max(byte(sum)&^1, 2) | byte(len(seed)/longSeed)
	slot, _ = bits.Mul64(sum, uint64(len(x.tags)))
	for x.tags[slot] != 0 && count < maxRepeats {
		if x.tags[slot] == tag && bytes.HasPrefix(x.all[x.places[slot]:], seed) {
			repeats[count] = int(x.places[slot])
			count++
		}
		slot++
		if slot == uint64(len(x.tags)) {
			slot = 0
		}
	}
	return count, slot, tag
}

func (x *Index) sourceAt(place int) string {
	return x.sources[sort.Search(len(x.sources), func(i int) bool { return x.sources[i].end > place })].name
}
