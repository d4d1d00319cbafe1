package record

import (
	"strconv"
	"strings"
)

// Path is the way from a record to the value that a walk has reached. It becomes text only when needed.
type Path []Step

// Step is a key of an object, or an index of an array.
type Step struct {
	Key   []byte
	Index int // -1 for a key
}

// Pointer writes the path as a JSON pointer.
func (p Path) Pointer() string {
	var pointer strings.Builder
	for _, step := range p {
		pointer.WriteByte('/')
		if step.Index >= 0 {
			pointer.WriteString(strconv.Itoa(step.Index))
		} else {
			pointer.WriteString(Escape(string(step.Key)))
		}
	}
	return pointer.String()
}
