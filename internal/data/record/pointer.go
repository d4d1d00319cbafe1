package record

import (
	"fmt"
	"strconv"
	"strings"
)

// Escape turns a key into a segment of a JSON pointer.
func Escape(key string) string {
	return strings.ReplaceAll(strings.ReplaceAll(key, "~", "~0"), "/", "~1")
}

// SplitPointer returns the keys that a JSON pointer names.
func SplitPointer(pointer string) ([]string, error) {
	if pointer == "" {
		return nil, nil
	}
	if pointer[0] != '/' {
		return nil, fmt.Errorf("the JSON pointer %q must start with /", pointer)
	}
	keys := strings.Split(pointer[1:], "/")
	for i, key := range keys {
		keys[i] = strings.ReplaceAll(strings.ReplaceAll(key, "~1", "/"), "~0", "~")
	}
	return keys, nil
}

// Find returns the value at a pointer and its offset in raw. Where there is none, the value is nil
// and the offset is that of the nearest value above it.
func Find(raw []byte, pointer string) (value []byte, offset int) {
	keys, err := SplitPointer(pointer)
	if err != nil {
		return nil, 0
	}
	var s Scanner
	return s.Find(raw, keys)
}

// Find resets the scanner and does what the function Find does, for a pointer that is already split.
func (s *Scanner) Find(raw []byte, keys []string) (value []byte, offset int) {
	s.Reset(raw)
	for _, key := range keys {
		s.next()
		offset = s.pos
		if !s.seek(key) {
			return nil, offset
		}
	}
	s.next()
	offset = s.pos
	return s.Value(), offset
}

// seek enters the next value and moves to one of its members or elements.
func (s *Scanner) seek(key string) bool {
	if s.Peek() == Object {
		for s.Enter(Object); s.NextKey(); s.skip() {
			if string(s.key) == key {
				return true
			}
		}
		return false
	}
	index, err := strconv.Atoi(key)
	for s.Enter(Array); err == nil && s.NextElement(); s.skip() {
		if index == 0 {
			return true
		}
		index--
	}
	return false
}

// Locate gives the line and column, within raw, of the value at a pointer or the nearest above it.
func Locate(raw []byte, pointer string) (line, column int) {
	return (&Record{Raw: raw, Line: 1, Column: 1}).Locate(pointer)
}

// locator names, in one walk, the innermost value that holds each of some faults.
type locator struct {
	Scanner
	pending  []mark // in the order of their offsets
	path     Path
	pointers []string
}

func (l *locator) walk() {
	kind := l.Peek()
	l.claim(l.pos + 1)
	if kind != Object && kind != Array {
		l.skip()
	} else {
		l.Enter(kind)
		for i := 0; len(l.pending) > 0 && ((kind == Object && l.NextKey()) || (kind == Array && l.NextElement())); i++ {
			step := Step{Key: l.key, Index: -1}
			if kind == Array {
				step.Index = i
			}
			l.path = append(l.path, step)
			l.walk()
			l.path = l.path[:len(l.path)-1]
		}
	}
	if l.failed {
		l.claim(len(l.data) + 1)
	}
}

// claim gives the present path to the faults before an offset.
func (l *locator) claim(end int) {
	for ; len(l.pending) > 0 && l.pending[0].offset < end; l.pending = l.pending[1:] {
		l.pointers = append(l.pointers, l.path.Pointer())
	}
}
