package passage

import "bytes"

// A passage may be broken by up to maxGap other letters (a line number, a time stamp, a LaTeX command)
// if the private text then goes on for resumeLength.
const (
	maxGap       = 48
	resumeLength = 12
)

// span is a passage: text[from:to] holds the private letters [source, source+length), and maybe others between them.
type span struct{ from, to, source, length int }

// spans finds the passages in the letters of a text, in order.
func (x *Index) spans(text []byte) []span {
	var found []span
	floor := 0
	for at := range x.probes(text) {
		if at < floor {
			continue
		}
		best, common := x.longest(text, floor, at, shortSeed)
		if best.length < MinLength && common && at+longSeed <= len(text) {
			// If these too are too common to store, the one place that makes 100 may be missing: take any.
			best, common = x.longest(text, floor, at, longSeed)
			if common {
				best.length = max(best.length, MinLength)
			}
		}
		if best.length >= MinLength {
			found = append(found, best)
			floor = best.to
		}
	}
	return found
}

// longest grows each stored place of the seed at text[at:] both ways, but not below floor.
func (x *Index) longest(text []byte, floor, at, seed int) (best span, common bool) {
	var repeats [maxRepeats]int
	count, _, _ := x.lookUp(text[at:at+seed], &repeats)
	for _, place := range repeats[:count] {
		textBefore, before := side{text[floor:at], true}.follow(side{x.all[:place], true})
		textAfter, after := side{text[at:], false}.follow(side{x.all[place:], false})
		if before+after > best.length {
			best = span{at - textBefore, at + textAfter, place - before, before + after}
		}
	}
	return best, count == maxRepeats
}

// side is the letters on one side of a place, read away from it.
type side struct {
	bytes    []byte
	backward bool
}

// slice returns the letters that are between from and to away, in their own order.
func (s side) slice(from, to int) []byte {
	from, to = min(from, len(s.bytes)), min(to, len(s.bytes))
	if s.backward {
		return s.bytes[len(s.bytes)-to : len(s.bytes)-from]
	}
	return s.bytes[from:to]
}

func (s side) at(i int) byte {
	if s.backward {
		i = len(s.bytes) - 1 - i
	}
	return s.bytes[i]
}

// follow returns how far the text and the private letters go on together.
func (s side) follow(private side) (inText, inPrivate int) {
	for {
		for inText < len(s.bytes) && inPrivate < len(private.bytes) && s.at(inText) == private.at(inPrivate) {
			inText++
			inPrivate++
		}
		gap, passed := s.resume(inText, private, inPrivate)
		if gap < 0 {
			return inText, inPrivate
		}
		inText, inPrivate = inText+gap, inPrivate+passed
	}
}

// resume finds where the private letters go on after a gap in the text, or returns -1. A short word
// with markup on both sides is passed over, if it stands in the gap.
func (s side) resume(inText int, private side, inPrivate int) (gap, passed int) {
	ahead := s.slice(inText, inText+maxGap+resumeLength)
	for passed := range resumeLength {
		next := private.slice(inPrivate+passed, inPrivate+passed+resumeLength)
		if len(next) < resumeLength {
			break
		}
		gap := bytes.Index(ahead, next)
		if gap < 0 {
			continue
		}
		if s.backward {
			gap = len(ahead) - resumeLength - gap
		}
		if bytes.Contains(s.slice(inText, inText+gap), private.slice(inPrivate, inPrivate+passed)) {
			return gap, passed
		}
	}
	return -1, 0
}
