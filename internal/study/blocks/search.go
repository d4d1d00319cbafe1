package blocks

import (
	"context"
	"crypto/sha1"
	"encoding/binary"
	"errors"
	"maps"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"

	"pubcheck/internal/study"
	"pubcheck/internal/text/digest"
)

const (
	// maxSweepCost is in runs of SHA-1's compression. No page within the harvester's cap needs half of it.
	maxSweepCost   = 1e9
	startsPerRound = 2048
	notFound       = -1
)

var errTooCostly = errors.New("searching the page would mean hashing over 64 GB, the limit")

// fingerprint is all that a published study says about a block's text.
type fingerprint struct {
	shape
	start  int
	blake3 string // may be empty
}

func fingerprintOf(block study.Block) (_ fingerprint, usable bool) {
	mark := fingerprint{start: block.Start, shape: shape{length: block.End - block.Start}, blake3: strings.ToLower(block.Blake3)}
	if block.Length != nil && block.End == 0 {
		mark.length = *block.Length
	}
	if len(block.Hash) < 16 || mark.start < 0 || mark.length <= 0 || block.Length != nil && *block.Length != mark.length {
		return mark, false
	}
	var err error
	mark.hash, err = strconv.ParseUint(block.Hash[:16], 16, 64)
	return mark, err == nil
}

func (f fingerprint) proves(text []byte) bool {
	sum := sha1.Sum(text)
	return binary.BigEndian.Uint64(sum[:]) == f.hash && (f.blake3 == "" || digest.Blake3(text) == f.blake3)
}

// search looks for the blocks of one page in its new text.
type search struct {
	page   *indexed
	blocks []fingerprint
	found  []int // the new start of each block
}

// locate tries each block's old place, then whole lines, and only then every window. With an
// error, blocks that were not found may still be there.
func locate(ctx context.Context, text string, blocks []fingerprint) (*search, error) {
	s := &search{page: index(text), blocks: blocks, found: slices.Repeat([]int{notFound}, len(blocks))}
	for i, block := range blocks {
		s.try(i, block.start)
	}
	if err := s.sweep(ctx, opensLine, closesLine); err != nil {
		return s, err
	}
	return s, s.sweep(ctx, 0, 0)
}

func (s *search) try(i, start int) bool {
	block := s.blocks[i]
	fits := start >= 0 && start <= len(s.page.marks)-block.length
	if s.found[i] != notFound || !fits || !block.proves(s.page.window(start, start+block.length)) {
		return false
	}
	s.found[i] = start
	return true
}

// settle records a block and then its neighbours, for as long as they have moved just as far.
func (s *search) settle(i, start int) {
	if !s.try(i, start) {
		return
	}
	shift := start - s.blocks[i].start
	for _, step := range []int{1, -1} {
		for j := i + step; j >= 0 && j < len(s.blocks) && s.try(j, s.blocks[j].start+shift); {
			j += step
		}
	}
}

// shape is all that a window must share with a block before it is worth proving.
type shape struct {
	length int
	hash   uint64
}

// missing lists the blocks that are still to be found, by their shape.
func (s *search) missing() map[shape][]int {
	blocks := map[shape][]int{}
	for i, block := range s.blocks {
		if s.found[i] == notFound && block.length <= len(s.page.marks) {
			blocks[block.shape] = append(blocks[block.shape], i)
		}
	}
	return blocks
}

// span is a length that blocks have. Its sieve has the bit of each one's hash, modulo 64, which
// spares most windows a lookup.
type span struct {
	length int
	sieve  uint64
}

// spansOf gives the shortest first.
func spansOf(missing map[shape][]int) (spans []span) {
	sieves := map[int]uint64{}
	for wanted := range missing {
		sieves[wanted.length] |= 1 << (wanted.hash % 64)
	}
	for _, length := range slices.Sorted(maps.Keys(sieves)) {
		spans = append(spans, span{length, sieves[length]})
	}
	return spans
}

type hit struct {
	shape
	start int
}

// sweep hashes the windows whose first and last units have the given marks and are not blank.
// Hits are settled in the order of the text, so the result does not depend on the number of cores.
func (s *search) sweep(ctx context.Context, opening, closing uint8) error {
	missing := s.missing()
	if len(missing) == 0 {
		return nil
	}
	var starts []int32
	for start, mark := range s.page.marks {
		if mark&(opening|blank) == opening {
			starts = append(starts, int32(start))
		}
	}
	if s.cost(starts, spansOf(missing)) > maxSweepCost {
		return errTooCostly
	}
	// Rounds begin short, since the first hit often settles the whole page.
	for size := 4; len(starts) > 0 && len(missing) > 0 && ctx.Err() == nil; size = min(2*size, startsPerRound) {
		hits, spans := make([][]hit, runtime.GOMAXPROCS(0)), spansOf(missing)
		var workers sync.WaitGroup
		for worker := range hits {
			share := starts[:min(size, len(starts))]
			starts = starts[len(share):]
			workers.Go(func() { hits[worker] = s.page.scan(share, closing, spans, missing) })
		}
		workers.Wait()
		for _, hit := range slices.Concat(hits...) {
			for _, block := range missing[hit.shape] {
				s.settle(block, hit.start)
			}
			delete(missing, hit.shape) // if BLAKE3 disagrees here, it does wherever this text stands
		}
		maps.DeleteFunc(missing, func(_ shape, blocks []int) bool {
			return !slices.ContainsFunc(blocks, func(i int) bool { return s.found[i] == notFound })
		})
	}
	return ctx.Err()
}

func (s *search) cost(starts []int32, spans []span) (compressions float64) {
	bytesPerUnit, shorter := float64(len(s.page.text))/float64(len(s.page.marks)), 0
	for _, span := range spans {
		fitting, _ := slices.BinarySearch(starts, int32(len(s.page.marks)-span.length+1))
		compressions += float64(fitting) * (1 + float64(span.length-shorter)*bytesPerUnit/sha1.BlockSize)
		shorter = span.length
	}
	return compressions
}

func (p *indexed) scan(starts []int32, closing uint8, spans []span, missing map[shape][]int) (hits []hit) {
	hasher := newGrowingHash(p)
	for _, start := range starts {
		hasher.startAt(int(start), spans[len(spans)-1].length)
		for _, span := range spans {
			end := int(start) + span.length
			if end > len(p.marks) {
				break
			}
			if p.marks[end-1]&(closing|blank) != closing {
				continue
			}
			if window := (shape{span.length, hasher.upTo(end)}); span.sieve>>(window.hash%64)&1 != 0 && missing[window] != nil {
				hits = append(hits, hit{window, int(start)})
			}
		}
	}
	return hits
}
