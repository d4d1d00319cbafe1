package seal

import (
	"errors"
	"slices"
	"sort"
	"sync"
)

const (
	// maxDistance is how many bytes of letters an extractor may have left out inside a part.
	maxDistance = 2000
	// A part of fewer letters is on most pages by chance, so with digits it counts only between its neighbours.
	commonPart = 8
	// maxSteps is in places tried. Checking a tag costs as much as tagSteps of them.
	maxSteps = 4e9
	tagSteps = 500
)

// ErrTooCostly ends a search early. Parts that it did not find may still be on the page.
var ErrTooCostly = errors.New("searching the page would take more than 4 billion steps, the limit")

var keyPool = sync.Pool{New: func() any { return newKeys() }}

// place is where a part's letters are on a page: from start up to end, less a stretch after the first split of them.
type place struct {
	start, end int
	split      int // -1 if they are in one piece
	skipped    int
}

func (p place) known() bool { return p.end > 0 }

func (p place) onPage(offset int) int {
	if p.split >= 0 && offset >= p.split {
		offset += p.skipped
	}
	return p.start + offset
}

// attempts says what was tried for a part, so that later rounds do not repeat it.
type attempts struct{ whole, fromHeads, fromLeft, fromRight bool }

type search struct {
	*Text
	*keys
	page   *Page
	heads  map[uint16][]int32 // where the page has the first letters of a long part, or their hint by chance
	places []place
	tried  []attempts
	agrees []bool // on this page
	steps  int
	joined []byte
}

// Search opens the parts that a page has: the long ones, then the short ones, then those in two pieces.
func (t *Text) Search(page *Page) error {
	s := &search{
		Text: t, page: page, keys: keyPool.Get().(*keys),
		places: make([]place, len(t.parts)), tried: make([]attempts, len(t.parts)), agrees: make([]bool, len(t.parts)),
	}
	defer keyPool.Put(s.keys)
	s.findHeads()
	s.findLongParts()
	// A part that is found in pieces may unlock short ones, or be the neighbour that another needs.
	for progress := true; progress && s.steps < maxSteps; {
		s.findShortParts()
		progress = s.findPartsInPieces()
		s.steps += len(s.parts)
	}
	if s.steps >= maxSteps {
		return ErrTooCostly
	}
	return nil
}

// findHeads is the one pass over the page that all long parts share.
func (s *search) findHeads() {
	var wanted [1 << 10]uint64
	for _, part := range s.parts {
		if isLong(part.count) {
			wanted[part.head>>6] |= 1 << (part.head & 63)
		}
	}
	s.heads = map[uint16][]int32{}
	multiplier, scale := s.salt.multiplier(), power(longPart)
	for start := 0; start+longPart < len(s.page.hashes); start++ {
		if head := hint(s.page.hash(start, longPart, scale), multiplier); wanted[head>>6]>>(head&63)&1 != 0 {
			s.heads[head] = append(s.heads[head], int32(start))
		}
	}
}

func (s *search) findLongParts() {
	from := 0
	for i := range s.parts {
		if !isLong(s.parts[i].count) {
			continue
		}
		starts := s.heads[s.parts[i].head]
		first := sort.Search(len(starts), func(j int) bool { return int(starts[j]) >= from })
		for j := 0; j < len(starts) && !s.agrees[i] && s.steps < maxSteps; j++ {
			start := int(starts[(first+j)%len(starts)])
			s.scan(i, start, start+1)
		}
		if s.places[i].known() {
			from = s.places[i].end
		}
	}
}

func (s *search) findShortParts() {
	from, next := 0, 0
	for i := range s.parts {
		for next <= i || next < len(s.parts) && !s.places[next].known() {
			next++
		}
		if part := &s.parts[i]; !isLong(part.count) && !s.tried[i].whole && s.saltOf(i) != nil {
			s.tried[i].whole = true
			to := len(s.page.letters)
			if next < len(s.parts) && s.places[next].start >= from {
				to = s.places[next].start
			}
			s.findShortPart(i, from, to)
		}
		if s.places[i].known() {
			from = s.places[i].end
		}
	}
}

// findShortPart looks beside the neighbours, which end at from and begin at to, then between them, then anywhere.
func (s *search) findShortPart(i, from, to int) {
	part := &s.parts[i]
	last := to - part.count
	if last >= from {
		s.scan(i, from, from+1)
		s.scan(i, last, last+1)
		s.scan(i, from, last)
	}
	if s.agrees[i] {
		return
	}
	before := *part
	placeBefore := s.places[i]
	s.scan(i, 0, len(s.page.letters))
	if s.agrees[i] && part.count < commonPart && slices.ContainsFunc(part.text, isDigit) {
		*part, s.places[i], s.agrees[i] = before, placeBefore, false
	}
}

// scan tries a part in one piece at each start from first up to limit, until its numbers agree.
func (s *search) scan(i, first, limit int) {
	if s.agrees[i] || s.steps >= maxSteps {
		return
	}
	part := &s.parts[i]
	multiplier, scale := s.saltOf(i).multiplier(), power(part.count)
	limit = min(limit, len(s.page.hashes)-part.count)
	start := first
	for ; start < limit; start++ {
		if hint(s.page.hash(start, part.count, scale), multiplier) != part.whole {
			continue
		}
		s.open(i, place{start: start, end: start + part.count, split: -1})
		if s.agrees[i] || s.steps >= maxSteps {
			break
		}
	}
	s.steps += max(start-first, 0) + 1
}

// open confirms a place by the part's tag, and rebuilds its text.
func (s *search) open(i int, at place) {
	s.steps += tagSteps
	part, partSalt := &s.parts[i], s.saltOf(i)
	letters := s.page.letters[at.start:at.end]
	if at.split >= 0 {
		s.joined = append(append(s.joined[:0], letters[:at.split]...), letters[at.split+at.skipped:]...)
		letters = s.joined
	}
	s.steps += len(part.skeleton)
	if s.tag(partSalt, i, letters, part.skeleton) != part.tag {
		return
	}
	skeleton := slices.Clone(part.skeleton)
	secret := s.crypt(partSalt, i, letters, skeleton)
	text, marks, err := rebuild(letters, skeleton)
	if err != nil || len(text) == 0 {
		return // its publisher made it so; like a part with a wrong tag, it is not found
	}
	s.agrees[i] = opened{
		letters: letters, text: text, marks: marks, place: at,
		continues: i > 0 && s.places[i-1].end == at.start, last: i+1 == len(s.parts),
	}.numbersAgree(s.page)
	part.changed = !s.agrees[i] && !part.found()
	part.text, part.secret = text, secret
	if s.agrees[i] || !s.places[i].known() {
		s.places[i] = at
	}
}
