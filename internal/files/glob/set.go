package glob

import (
	"iter"
	"slices"
)

// Set is a list of patterns that cover paths. A pattern covers what it matches, and all that lies in a folder
// or archive which it matches. A look-up tries only the patterns that share a rare piece of text with the
// path, so thousands of patterns cost little more than a few. It is safe for concurrent use.
type Set struct {
	patterns []*Pattern
	byPiece  map[string][]int
	lengths  []int // of the keys of byPiece
}

const longestPiece = 8

// Check returns what is wrong with a pattern for a Set.
func Check(text string) error {
	_, err := compile(text, false)
	return err
}

// Covers reports whether one pattern covers a path. For many paths, make a Set.
func Covers(pattern, name string) bool { return covering(pattern).covers(name) }

// Matches is Covers for the path itself, and not for what holds it.
func Matches(pattern, name string) bool {
	_, ok := covering(pattern).Match(name)
	return ok
}

// covering compiles a pattern of a Set. One that is not valid covers only the path that it spells.
func covering(text string) *Pattern {
	text = Clean(text)
	if p, err := compile(text, false); err == nil {
		return p
	}
	return &Pattern{text: text}
}

// NewSet indexes the patterns.
func NewSet(patterns []string) *Set {
	s := &Set{byPiece: map[string][]int{}}
	uses := map[string]int{}
	for _, text := range patterns {
		p := covering(text)
		s.patterns = append(s.patterns, p)
		for _, segments := range p.alternatives {
			for piece := range pieces(segments) {
				uses[piece]++
			}
		}
	}
	for i, p := range s.patterns {
		for _, segments := range p.alternatives {
			rarest := ""
			for piece := range pieces(segments) {
				if rarest == "" || uses[piece] < uses[rarest] {
					rarest = piece
				}
			}
			s.index(rarest, i)
		}
	}
	for i, p := range s.patterns {
		s.byPiece[wholePath+p.text] = append(s.byPiece[wholePath+p.text], i)
	}
	return s
}

// wholePath starts the keys under which patterns are found as the paths that they spell.
const wholePath = "/"

func (s *Set) index(piece string, pattern int) {
	s.byPiece[piece] = append(s.byPiece[piece], pattern)
	if !slices.Contains(s.lengths, len(piece)) {
		s.lengths = append(s.lengths, len(piece))
	}
}

// pieces yields the short texts that every match of the segments contains.
func pieces(segments []segment) iter.Seq[string] {
	return func(yield func(string) bool) {
		for text := range literals(segments) {
			length := min(len(text), longestPiece)
			for end := length; end <= len(text); end++ {
				if !yield(text[end-length : end]) {
					return
				}
			}
		}
	}
}

// Covering returns the indexes of the patterns that cover a path, in order.
func (s *Set) Covering(name string) []int {
	if len(s.patterns) == 0 {
		return nil
	}
	candidates := slices.Clone(s.byPiece[""])
	for _, length := range s.lengths {
		for end := length; length > 0 && end <= len(name); end++ {
			candidates = append(candidates, s.byPiece[name[end-length:end]]...)
		}
	}
	spelt := wholePath + name
	for end := len(wholePath) + 1; end <= len(spelt); end++ {
		if end == len(spelt) || spelt[end] == '/' || spelt[end] == '!' {
			candidates = append(candidates, s.byPiece[spelt[:end]]...)
		}
	}
	slices.Sort(candidates)
	return slices.DeleteFunc(slices.Compact(candidates), func(i int) bool { return !s.patterns[i].covers(name) })
}

// Covers reports whether any pattern covers a path.
func (s *Set) Covers(name string) bool { return len(s.Covering(name)) > 0 }
