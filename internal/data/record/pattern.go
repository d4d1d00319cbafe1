package record

import "slices"

// Pattern is a JSON pointer in which * or {name} stands for every key or index.
type Pattern []Segment

// Segment is one step of a Pattern.
type Segment struct {
	Text string // the key, or the wildcard as it is written
	Any  bool
	Name string // of a {name}
}

// ParsePattern reads a pattern. "" is the whole document.
func ParsePattern(text string) (Pattern, error) {
	keys, err := SplitPointer(text)
	pattern := make(Pattern, len(keys))
	for i, key := range keys {
		pattern[i] = Segment{Text: key, Any: key == "*"}
		if last := len(key) - 1; last > 1 && key[0] == '{' && key[last] == '}' {
			pattern[i].Any, pattern[i].Name = true, key[1:last]
		}
	}
	return pattern, err
}

// Matches reports whether the segment stands for a key or index.
func (s Segment) Matches(key string) bool { return s.Any || s.Text == key }

// Names lists the {name} segments in order.
func (p Pattern) Names() (names []string) {
	for _, segment := range p {
		if segment.Name != "" {
			names = append(names, segment.Name)
		}
	}
	return names
}

// Covers reports whether a pointer is at or below a place that the pattern matches.
func (p Pattern) Covers(pointer string) bool {
	keys, err := SplitPointer(pointer)
	return err == nil && len(keys) >= len(p) && slices.EqualFunc(p, keys[:len(p)], Segment.Matches)
}
