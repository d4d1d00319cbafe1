package passage

import (
	"hash/maphash"
	"iter"
	"math/bits"
)

// filter is a Bloom filter of the stored short seeds, with all the bits of a seed in one word.
type filter []uint64

func newFilter(seeds int) filter { return make(filter, seeds/4+1) }

func (f filter) place(sum uint64) (word *uint64, mask uint64) {
	i, _ := bits.Mul64(sum, uint64(len(f)))
	return &f[i], 1<<(sum&63) | 1<<(sum>>6&63) | 1<<(sum>>12&63) | 1<<(sum>>18&63)
}

func (f filter) add(sum uint64) {
	word, mask := f.place(sum)
	*word |= mask
}

// probes yields the places of text whose short seed may be stored. It asks the filter about many at
// a time and without branches, so that the waits for memory overlap.
func (x *Index) probes(text []byte) iter.Seq[int] {
	return func(yield func(int) bool) {
		var sums [128]uint64
		for start := 0; start+shortSeed <= len(text); start += len(sums) * x.probeStep {
			lacking := sums[:0]
			for at := start; at+shortSeed <= len(text) && len(lacking) < len(sums); at += x.probeStep {
				lacking = append(lacking, maphash.Bytes(x.seed, text[at:at+shortSeed]))
			}
			for i, sum := range lacking {
				word, mask := x.filter.place(sum)
				lacking[i] = mask &^ *word
			}
			for i, bits := range lacking {
				if bits == 0 && !yield(start+i*x.probeStep) {
					return
				}
			}
		}
	}
}
