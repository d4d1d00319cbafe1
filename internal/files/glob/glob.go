// Package glob matches paths against the patterns of pubcheck.yaml.
//
// In a pattern, * and ? stay within a name, [a-z] is one character, ** spans folders, and {a,b} is either.
// A Pattern selects files: there {name} matches like * and is remembered, and wildcards pass over hidden
// names, as in a shell. A Set covers files, as exclude and allow do: nothing is hidden from its wildcards.
package glob

import (
	"path"
	"slices"
	"strings"
)

// Pattern is a compiled pattern. It is safe for concurrent use.
type Pattern struct {
	text         string
	alternatives [][]segment // one for each way through the {a,b}
	selects      bool
}

// Part is what one {name} of a pattern matched.
type Part struct{ Name, Text string }

// Compile reads a pattern that selects files.
func Compile(text string) (*Pattern, error) { return compile(text, true) }

// Clean gives a pattern forward slashes and no needless parts. People write results\*.csv on Windows, so a
// backslash escapes only in a pattern that has an escaped bracket, or before a wildcard in one that has a slash.
func Clean(text string) string {
	hasEscapes := strings.Contains(text, `\]`) || strings.Contains(text, `\}`)
	for _, escaped := range []string{`\*`, `\?`, `\[`, `\{`} {
		hasEscapes = hasEscapes || strings.Contains(text, "/") && strings.Contains(text, escaped)
	}
	if !hasEscapes {
		text = strings.ReplaceAll(text, `\`, "/")
	}
	return path.Clean(text)
}

func (p *Pattern) String() string { return p.text }

// Match reports whether the pattern matches a whole path, and gives its {name} parts. A path also matches
// itself, whatever brackets it holds.
func (p *Pattern) Match(name string) ([]Part, bool) {
	if name == p.text {
		return nil, true
	}
	if !p.mayMatch(name) {
		return nil, false
	}
	states := p.start()
	for element := range strings.SplitSeq(name, "/") {
		states = p.step(states, element, false)
	}
	return p.accepts(states)
}

// Holder returns the outermost folder or archive above a path that the pattern matches, and its parts.
func (p *Pattern) Holder(name string) (holder string, parts []Part, ok bool) {
	if rest, found := strings.CutPrefix(name, p.text); found && rest != "" && (rest[0] == '/' || rest[0] == '!') {
		return p.text, nil, true
	}
	if !p.mayMatch(name) {
		return "", nil, false
	}
	states, start := p.start(), 0
	for end := 0; end < len(name) && len(states) > 0; end++ {
		if name[end] != '/' && name[end] != '!' {
			continue
		}
		below := p.step(states, name[start:end], false)
		if parts, ok := p.accepts(below); ok {
			return name[:end], parts, true
		}
		if name[end] == '/' {
			states, start = below, end+1
		}
	}
	return "", nil, false
}

func (p *Pattern) covers(name string) bool {
	if _, ok := p.Match(name); ok {
		return true
	}
	_, _, ok := p.Holder(name)
	return ok
}

// mayMatch rules out most paths without allocating: those that lack a literal text of every alternative.
func (p *Pattern) mayMatch(name string) bool {
	return slices.ContainsFunc(p.alternatives, func(segments []segment) bool {
		for literal := range literals(segments) {
			if !strings.Contains(name, literal) {
				return false
			}
		}
		return true
	})
}

// state is one way in which the names so far match the start of an alternative.
type state struct {
	alternative, next int
	parts             []Part
}

func (p *Pattern) start() (states []state) {
	for i := range p.alternatives {
		states = p.add(states, state{alternative: i})
	}
	return states
}

// add appends a state unless it is known, and the state after a ** that spans nothing.
func (p *Pattern) add(states []state, s state) []state {
	for i := len(states) - 1; i >= 0 && states[i].alternative == s.alternative; i-- {
		if states[i].next == s.next {
			return states
		}
	}
	states = append(states, s)
	if segments := p.alternatives[s.alternative]; s.next < len(segments) && segments[s.next].spans {
		s.next++
		return p.add(states, s)
	}
	return states
}

// step takes one name of a path. A ** does not follow a link, which could form a loop.
func (p *Pattern) step(states []state, name string, isLink bool) (after []state) {
	hidden := p.selects && strings.HasPrefix(name, ".")
	for _, s := range states {
		segments := p.alternatives[s.alternative]
		if s.next == len(segments) {
			continue
		}
		switch current := segments[s.next]; {
		case hidden && !current.namesHidden():
		case current.spans && !isLink:
			after = p.add(after, s)
		case !current.spans:
			if parts, ok := current.match(name, s.parts); ok {
				after = p.add(after, state{s.alternative, s.next + 1, parts})
			}
		}
	}
	return after
}

func (p *Pattern) accepts(states []state) ([]Part, bool) {
	for _, s := range states {
		if s.next == len(p.alternatives[s.alternative]) {
			return s.parts, true
		}
	}
	return nil, false
}

// Quote returns a pattern that matches only the path.
func Quote(name string) string {
	return strings.NewReplacer("*", "[*]", "?", "[?]", "[", "[[]", "{", "[{]", `\`, `[\\]`).Replace(name)
}
