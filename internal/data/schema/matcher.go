package schema

import (
	"fmt"
	"regexp"
	"regexp/syntax"
	"slices"
	"sync/atomic"
	"unicode/utf8"
)

// matcher runs a pattern. Go's regexp would take most of the pass's time, so a pattern that is used
// often is turned into a table for ASCII text.
type matcher struct {
	regexp *regexp.Regexp
	uses   atomic.Int64
	table  atomic.Pointer[automaton]
}

const (
	usesBeforeTable = 500
	maxStates       = 256
	maxInstructions = 1000
)

func (m *matcher) match(text []byte) bool {
	if table := m.table.Load(); table != nil {
		if matched, ok := table.match(text); ok {
			return matched
		}
	} else if m.uses.Add(1) == usesBeforeTable {
		m.table.Store(newAutomaton(m.regexp.String()))
	}
	return m.regexp.Match(text)
}

// automaton is a deterministic automaton that starts in state 0. Without states it decides nothing.
type automaton struct {
	next      [][utf8.RuneSelf]uint8
	accepting []bool // at the end of the text
}

func (a *automaton) match(text []byte) (matched, ok bool) {
	if len(a.next) == 0 || len(text) == 0 {
		return false, false
	}
	state := uint8(0)
	for _, c := range text {
		if c >= utf8.RuneSelf {
			return false, false
		}
		state = a.next[state][c]
	}
	return a.accepting[state], true
}

// newAutomaton builds the subsets of a pattern's program. It gives up on large patterns, and on
// assertions other than the text's start and end.
func newAutomaton(pattern string) *automaton {
	parsed, err := syntax.Parse(pattern, syntax.Perl)
	if err != nil {
		return &automaton{}
	}
	prog, err := syntax.Compile(parsed.Simplify())
	if err != nil || len(prog.Inst) > maxInstructions || slices.ContainsFunc(prog.Inst, func(inst syntax.Inst) bool {
		return inst.Op == syntax.InstEmptyWidth && syntax.EmptyOp(inst.Arg)&^(syntax.EmptyBeginText|syntax.EmptyEndText) != 0
	}) {
		return &automaton{}
	}
	a := &automaton{}
	states := [][]uint32{reachable(prog, []uint32{uint32(prog.Start)}, syntax.EmptyBeginText)}
	byTargets, byMembers := map[string]uint8{}, map[string]uint8{}
	for i := 0; i < len(states); i++ {
		var row [utf8.RuneSelf]uint8
		for c := range row {
			targets := step(prog, states[i], rune(c))
			state, known := byTargets[fmt.Sprint(targets)]
			if !known {
				members := reachable(prog, targets, 0)
				state, known = byMembers[fmt.Sprint(members)]
				if !known {
					if len(states) == maxStates {
						return &automaton{}
					}
					state, states = uint8(len(states)), append(states, members)
				}
				byTargets[fmt.Sprint(targets)], byMembers[fmt.Sprint(members)] = state, state
			}
			row[c] = state
		}
		a.next = append(a.next, row)
		a.accepting = append(a.accepting, slices.ContainsFunc(reachable(prog, states[i], syntax.EmptyEndText), func(pc uint32) bool {
			return prog.Inst[pc].Op == syntax.InstMatch
		}))
	}
	return a
}

// step returns the instructions that follow a character. A match may start anywhere, and once
// found it stays.
func step(prog *syntax.Prog, state []uint32, c rune) []uint32 {
	targets := []uint32{uint32(prog.Start)}
	for _, pc := range state {
		switch inst := &prog.Inst[pc]; inst.Op {
		case syntax.InstMatch:
			return []uint32{pc}
		case syntax.InstRune, syntax.InstRune1, syntax.InstRuneAny, syntax.InstRuneAnyNotNL:
			if inst.MatchRune(c) {
				targets = append(targets, inst.Out)
			}
		}
	}
	return targets
}

// reachable follows the instructions that take no character, where the given assertions hold.
func reachable(prog *syntax.Prog, from []uint32, holding syntax.EmptyOp) []uint32 {
	var members []uint32
	seen := make([]bool, len(prog.Inst))
	for pending := slices.Clone(from); len(pending) > 0; {
		pc := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		if seen[pc] {
			continue
		}
		seen[pc] = true
		switch inst := &prog.Inst[pc]; {
		case inst.Op == syntax.InstAlt || inst.Op == syntax.InstAltMatch:
			pending = append(pending, inst.Out, inst.Arg)
		case inst.Op == syntax.InstNop || inst.Op == syntax.InstCapture,
			inst.Op == syntax.InstEmptyWidth && syntax.EmptyOp(inst.Arg)&^holding == 0:
			pending = append(pending, inst.Out)
		default:
			members = append(members, pc)
		}
	}
	slices.Sort(members)
	return members
}
