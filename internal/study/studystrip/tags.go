package studystrip

import (
	"fmt"
	"maps"
	"slices"
	"sync"
)

// tags number the values that differ only in what is redacted, so that joins on them survive. A hash
// would do that in one pass, but would let anyone confirm a guessed address.
type tags struct {
	mutex   sync.Mutex
	numbers map[string]map[string]int // by the redacted form, and then by the original
}

// of returns the tag of a value. Until renumber, that is 1 for all.
func (t *tags) of(original, redacted string) string {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if t.numbers == nil {
		t.numbers = map[string]map[string]int{}
	}
	if t.numbers[redacted] == nil {
		t.numbers[redacted] = map[string]int{}
	}
	number := max(t.numbers[redacted][original], 1)
	t.numbers[redacted][original] = number
	return fmt.Sprintf("%08x", number)
}

// renumber gives each value that was seen a tag of its own, and reports whether any got another.
func (t *tags) renumber() (changed bool) {
	for _, alike := range t.numbers {
		for i, original := range slices.Sorted(maps.Keys(alike)) {
			changed = changed || alike[original] != i+1
			alike[original] = i + 1
		}
	}
	return changed
}
