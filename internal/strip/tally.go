package strip

import (
	"cmp"
	"maps"
	"slices"

	"pubcheck/internal/data/field"
	"pubcheck/internal/scan/leak"
)

// Counts says what was removed from the snapshots and labels of one set.
type Counts struct {
	Snapshots         int `json:"snapshots"`
	Pages             int `json:"pages"`
	Blocks            int `json:"blocks"`
	PageCharsRemoved  int `json:"pageCharsRemoved"`
	BlockCharsRemoved int `json:"blockCharsRemoved"`
	EmailsRedacted    int `json:"emailsRedacted"`
	StringsTruncated  int `json:"stringsTruncated"`
	Labels            int `json:"labels"`
	NotesDropped      int `json:"notesDropped"`
}

func (c *Counts) add(other Counts) {
	c.Snapshots += other.Snapshots
	c.Pages += other.Pages
	c.Blocks += other.Blocks
	c.PageCharsRemoved += other.PageCharsRemoved
	c.BlockCharsRemoved += other.BlockCharsRemoved
	c.EmailsRedacted += other.EmailsRedacted
	c.StringsTruncated += other.StringsTruncated
	c.Labels += other.Labels
	c.NotesDropped += other.NotesDropped
}

// tally is what happened in a part of the work.
type tally struct {
	counts          Counts
	redacted        leak.Counts
	hashed, dropped int
	matched         map[*field.Pointer]bool
	omitted         map[omission]int
}

// omission is a kind of value that was left out unasked.
type omission struct{ pattern, what string }

const unknownKey = "a key that the schema does not know; a keep rule would publish it"

// A file whose keys are data could otherwise have a warning for each record.
const maxOmissions = 1000

func (t *tally) add(other tally) {
	t.counts.add(other.counts)
	t.redacted = sumRedacted(t.redacted, other.redacted)
	t.hashed += other.hashed
	t.dropped += other.dropped
	for pointer := range other.matched {
		t.matchPointer(pointer)
	}
	for _, o := range sortedOmissions(other.omitted) {
		t.omitTimes(o, other.omitted[o])
	}
}

func (t *tally) addRedacted(found leak.Counts) {
	t.redacted = sumRedacted(t.redacted, found)
	t.counts.EmailsRedacted += found.Email
}

func sumRedacted(a, b leak.Counts) leak.Counts {
	return leak.Counts{Secret: a.Secret + b.Secret, Path: a.Path + b.Path, Email: a.Email + b.Email, Account: a.Account + b.Account}
}

func (t *tally) match(at *field.Cursor) {
	for _, pointer := range at.Ending() {
		t.matchPointer(pointer)
	}
}

func (t *tally) matchPointer(pointer *field.Pointer) {
	if t.matched == nil {
		t.matched = map[*field.Pointer]bool{}
	}
	t.matched[pointer] = true
}

func (t *tally) omit(o omission) { t.omitTimes(o, 1) }

func (t *tally) omitTimes(o omission, times int) {
	if t.omitted == nil {
		t.omitted = map[omission]int{}
	}
	if len(t.omitted) >= maxOmissions && t.omitted[o] == 0 {
		o.pattern = "further places"
	}
	t.omitted[o] += times
}

func sortedOmissions(omitted map[omission]int) []omission {
	return slices.SortedFunc(maps.Keys(omitted), func(a, b omission) int {
		return cmp.Or(cmp.Compare(a.pattern, b.pattern), cmp.Compare(a.what, b.what))
	})
}
