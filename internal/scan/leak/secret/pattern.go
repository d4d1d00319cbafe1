package secret

import (
	"regexp/syntax"
	"slices"
	"strings"
	"unicode"

	"pubcheck/internal/scan/leak/ascii"
	"pubcheck/internal/scan/leak/detect"
)

// longestMatch bounds a pattern that has no bound of its own.
const longestMatch = detect.LongestValue

// dropBoundary removes what a pattern demands before (or after) a key, and reports whether there was a demand.
func dropBoundary(re *syntax.Regexp, atEnd bool) bool {
	isAnchor := func(sub *syntax.Regexp) bool { return sub.Op == syntax.OpBeginText || sub.Op == syntax.OpEndText }
	switch {
	case re.Op == syntax.OpWordBoundary, re.Op == syntax.OpAlternate && slices.ContainsFunc(re.Sub, isAnchor):
		*re = syntax.Regexp{Op: syntax.OpEmptyMatch}
		return true
	case re.Op == syntax.OpConcat && atEnd:
		return dropBoundary(re.Sub[len(re.Sub)-1], atEnd)
	case re.Op == syntax.OpConcat, re.Op == syntax.OpCapture:
		return dropBoundary(re.Sub[0], atEnd)
	case re.Op == syntax.OpAlternate:
		dropped := false
		for _, sub := range re.Sub {
			dropped = dropBoundary(sub, atEnd) || dropped
		}
		return dropped
	}
	return false
}

// openings lists the lower-case strings that a match can start with. whole says that they are all of it.
func openings(re *syntax.Regexp) (list []string, whole bool) {
	const most, mostInClass = 32, 6
	switch re.Op {
	case syntax.OpEmptyMatch:
		return []string{""}, true
	case syntax.OpLiteral:
		return []string{strings.ToLower(string(re.Rune))}, true
	case syntax.OpCapture:
		return openings(re.Sub[0])
	case syntax.OpCharClass:
		for i := 0; i < len(re.Rune); i += 2 {
			for r := re.Rune[i]; r <= re.Rune[i+1]; r++ {
				list = append(list, string(unicode.ToLower(r)))
				if len(list) > mostInClass {
					return []string{""}, false
				}
			}
		}
		return list, true
	case syntax.OpQuest:
		list, whole = openings(re.Sub[0])
		return append(list, ""), whole
	case syntax.OpAlternate:
		whole = true
		for _, sub := range re.Sub {
			more, subWhole := openings(sub)
			list, whole = append(list, more...), whole && subWhole
		}
		return list, whole
	case syntax.OpConcat:
		list, whole = []string{""}, true
		for i := 0; whole && i < len(re.Sub); i++ {
			var tails, joined []string
			tails, whole = openings(re.Sub[i])
			if len(list)*len(tails) > most {
				return list, false
			}
			for _, head := range list {
				for _, tail := range tails {
					joined = append(joined, head+tail)
				}
			}
			list = joined
		}
		return list, whole
	}
	return []string{""}, false
}

// maxLength is the length of the longest match, at most longestMatch.
func maxLength(re *syntax.Regexp) int {
	length := 0
	switch re.Op {
	case syntax.OpLiteral:
		length = len(re.Rune)
	case syntax.OpCharClass, syntax.OpAnyChar, syntax.OpAnyCharNotNL:
		length = 1
	case syntax.OpStar, syntax.OpPlus:
		length = longestMatch
	case syntax.OpRepeat:
		length = re.Max * maxLength(re.Sub[0])
		if re.Max < 0 {
			length = longestMatch
		}
	case syntax.OpAlternate:
		for _, sub := range re.Sub {
			length = max(length, maxLength(sub))
		}
	default:
		for _, sub := range re.Sub {
			length += maxLength(sub)
		}
	}
	return min(length, longestMatch)
}

// run is a stretch of one alphabet that every match holds. Looking for it costs a few bytes'
// reading, and spares nearly every use of the regular expression, and its compilation.
type run struct {
	alphabet ascii.Set
	length   int
	within   int // it ends at most so far from the start of the match
}

// requiredRuns appends the long runs of re, which starts at most offset bytes into the match.
func requiredRuns(runs []*run, re *syntax.Regexp, offset int) []*run {
	const shortest, farthest = 8, 400
	switch {
	case re.Op == syntax.OpConcat, re.Op == syntax.OpCapture:
		for _, sub := range re.Sub {
			runs = requiredRuns(runs, sub, offset)
			offset = min(offset+maxLength(sub), farthest)
		}
	case re.Op == syntax.OpRepeat && re.Min >= shortest && re.Sub[0].Op == syntax.OpCharClass:
		r := &run{length: re.Min, within: offset + re.Min}
		for ranges := re.Sub[0].Rune; len(ranges) > 0; ranges = ranges[2:] {
			for c := ranges[0]; c <= min(ranges[1], 0xff); c++ {
				r.alphabet[c] = true
			}
		}
		runs = append(runs, r)
	}
	return runs
}

func (r *run) in(text []byte) bool {
	for start, known := 0, 0; start+r.length <= len(text); {
		i := start + r.length
		for i > known && r.alphabet[text[i-1]] {
			i--
		}
		if i == known {
			return true
		}
		start, known = i, start+r.length
	}
	return false
}
