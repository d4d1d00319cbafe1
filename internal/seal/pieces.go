package seal

// An extractor may have dropped a caption or an advertisement from the middle of a part. Such a part is looked for
// in two pieces, one of which has a known place.

// maxHeadsTried bounds the places tried for a part whose first letters are all over the page.
const maxHeadsTried = 4

// findPartsInPieces reports whether it found any.
func (s *search) findPartsInPieces() (progress bool) {
	for i := range s.parts {
		if s.places[i].known() || s.saltOf(i) == nil {
			continue
		}
		tried := &s.tried[i]
		if !tried.fromLeft && i > 0 && s.places[i-1].known() {
			tried.fromLeft = true
			s.fromStart(i, s.places[i-1].end, 1)
		}
		if !tried.fromRight && i+1 < len(s.parts) && s.places[i+1].known() {
			tried.fromRight = true
			s.fromEnd(i, s.places[i+1].start)
		}
		if !tried.fromHeads && isLong(s.parts[i].count) {
			tried.fromHeads = true
			starts := s.heads[s.parts[i].head]
			for _, start := range starts[:min(len(starts), maxHeadsTried)] {
				s.fromStart(i, int(start), longPart)
			}
		}
		progress = progress || s.places[i].known()
	}
	return progress
}

// fromStart tries every first piece of at least shortest letters that begins at start.
func (s *search) fromStart(i, start, shortest int) {
	part, hashes := &s.parts[i], s.page.hashes
	multiplier, longest := s.saltOf(i).multiplier(), part.count-1
	if isLong(part.count) && start+longPart < len(hashes) {
		if hint(s.page.hash(start, longPart, power(longPart)), multiplier) != part.head {
			longest = longPart - 1 // the break is within the head
		} else if shortest < longPart {
			return // it is among the heads
		}
	}
	room := min(maxDistance, len(hashes)-1-start-part.count)
	for split := shortest; split <= longest && room > 0 && !s.agrees[i] && s.steps < maxSteps; split++ {
		first, scale := s.page.hash(start, split, power(split)), power(part.count-split)
		begins, ends := hashes[start+split+1:][:room], hashes[start+part.count+1:][:room]
		for j := range begins {
			if hint((first-begins[j])*scale+ends[j], multiplier) == part.whole && !s.agrees[i] {
				s.open(i, place{start: start, end: start + part.count + j + 1, split: split, skipped: j + 1})
			}
		}
		s.steps += room
	}
}

// fromEnd tries every second piece that ends at end. A first piece with the whole head is found from there.
func (s *search) fromEnd(i, end int) {
	part, hashes := &s.parts[i], s.page.hashes
	multiplier := s.saltOf(i).multiplier()
	room := min(maxDistance, end-part.count)
	earliest := end - part.count - room
	for split := 1; split < min(part.count, longPart) && room > 0 && !s.agrees[i] && s.steps < maxSteps; split++ {
		firstScale, scale := power(split), power(part.count-split)
		second := s.page.hash(end-part.count+split, part.count-split, scale)
		begins, ends := hashes[earliest:][:room], hashes[earliest+split:][:room]
		for j := range begins {
			if hint((ends[j]-begins[j]*firstScale)*scale+second, multiplier) == part.whole && !s.agrees[i] {
				s.open(i, place{start: earliest + j, end: end, split: split, skipped: room - j})
			}
		}
		s.steps += room
	}
}
