package drift

import (
	"cmp"
	"context"
	"crypto/sha1"
	"encoding/binary"
	"errors"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"

	"pubcheck/internal/study"
)

const (
	// maxSweepCost is in runs of SHA-1's compression. No page within the harvester's cap needs half of it.
	maxSweepCost  = 1e9
	startsPerTurn = 2048
	notFound      = -1
)

var errTooCostly = errors.New("searching the page would mean hashing over 64 GB, the limit")

// fingerprint is all that a published study says about a block's text.
type fingerprint struct {
	start, length int
	hash          uint64
	blake3        string // may be empty
}

func fingerprintOf(block study.Block) (_ fingerprint, usable bool) {
	mark := fingerprint{start: block.Start, length: block.End - block.Start, blake3: strings.ToLower(block.Blake3)}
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
	return binary.BigEndian.Uint64(sum[:]) == f.hash && (f.blake3 == "" || study.Blake3(text) == f.blake3)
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
	if s.found[i] != notFound || start < 0 || start > len(s.page.marks)-block.length || !block.proves(s.page.window(start, start+block.length)) {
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

// candidate is a block to look for, or with its start a window whose SHA-1 fits it.
type candidate struct {
	block, length, start int
	hash                 uint64
}

// missing lists the blocks that are still to be found, shortest first.
func (s *search) missing() (list []candidate) {
	for i, block := range s.blocks {
		if s.found[i] == notFound && block.length <= len(s.page.marks) {
			list = append(list, candidate{block: i, length: block.length, hash: block.hash})
		}
	}
	slices.SortStableFunc(list, func(a, b candidate) int { return cmp.Compare(a.length, b.length) })
	return list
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
	if s.cost(starts, missing) > maxSweepCost {
		return errTooCostly
	}
	// Turns begin short, since the first hit often settles the whole page.
	for size := 4; len(starts) > 0 && len(missing) > 0 && ctx.Err() == nil; size = min(2*size, startsPerTurn) {
		hits := make([][]candidate, runtime.GOMAXPROCS(0))
		var workers sync.WaitGroup
		for worker := range hits {
			share := starts[:min(size, len(starts))]
			starts = starts[len(share):]
			workers.Go(func() { hits[worker] = s.page.scan(share, closing, missing) })
		}
		workers.Wait()
		for _, hit := range slices.Concat(hits...) {
			s.settle(hit.block, hit.start)
		}
		missing = slices.DeleteFunc(missing, func(c candidate) bool { return s.found[c.block] != notFound })
	}
	return ctx.Err()
}

func (s *search) cost(starts []int32, missing []candidate) (compressions float64) {
	bytesPerUnit, shorter := float64(len(s.page.text))/float64(len(s.page.marks)), 0
	for _, block := range missing {
		fitting, _ := slices.BinarySearch(starts, int32(len(s.page.marks)-block.length+1))
		compressions += float64(fitting) * (1 + float64(block.length-shorter)*bytesPerUnit/sha1.BlockSize)
		shorter = block.length
	}
	return compressions
}

func (p *indexed) scan(starts []int32, closing uint8, missing []candidate) (hits []candidate) {
	hasher := newGrowingHash(p)
	for _, start := range starts {
		hasher.startAt(int(start))
		hashedLength, sum := 0, uint64(0)
		for _, block := range missing {
			end := int(start) + block.length
			if end > len(p.marks) {
				break
			}
			if p.marks[end-1]&(closing|blank) != closing {
				continue
			}
			if block.length != hashedLength {
				hashedLength, sum = block.length, hasher.upTo(end)
			}
			if sum == block.hash {
				block.start = int(start)
				hits = append(hits, block)
			}
		}
	}
	return hits
}
