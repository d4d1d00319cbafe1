package strip

import (
	"cmp"
	"maps"
	"slices"

	"pubcheck/internal/data/field"
	"pubcheck/internal/scan/leak"
	"pubcheck/internal/scan/private"
)

// Work is a part of the work on one file, for one goroutine. It counts what happens there.
type Work struct {
	Source, Path string // in RAW and in OUT
	tally
	run *run
	how *Treatment
}

// Contains reports whether there is a leak in a text.
func (w *Work) Contains(text []byte, options leak.Options) bool {
	return w.run.scanner.Contains(text, options)
}

// Redact replaces the leaks in a text with markers, and counts them.
func (w *Work) Redact(text []byte, options leak.Options) []byte {
	redacted, found := w.Scanner().Redact(text, options)
	w.Count(found)
	return redacted
}

// Scanner finds leaks, the known secrets among them.
func (w *Work) Scanner() *leak.Scanner { return w.run.scanner }

// Count adds redactions that did not go through Redact.
func (w *Work) Count(found leak.Counts) { w.addRedacted(found) }

// Page searches the rest of the output for passages of a page that a filter removes.
func (w *Work) Page(line int, pointer string, text []byte) error {
	return w.run.quotes.compare(private.Text{Place: private.Place{Path: w.Source, Line: line, Pointer: pointer}, Text: text})
}

// Notice warns once of all the values at a pattern of which the same is said.
func (w *Work) Notice(pattern, what string) {
	w.addNotice(notice{pattern, what}, occurrences{1, w.Source})
}

// tally is what happened in a part of the work.
type tally struct {
	counts   RuleCounts
	redacted leak.Counts
	notices  map[notice]occurrences

	// What stops the run once all files are read.
	coverage    field.Coverage
	missedFiles []string                // those in which no pointer matched
	hasURL      map[*field.Pointer]bool // whether any text that a pointer sealed had one
	secrets     map[string]secret       // those in skeletons, by fingerprint
}

type notice struct{ pattern, what string }

type occurrences struct {
	times int
	first string // file
}

// A file whose keys are data could otherwise have a warning for each record.
const maxNotices = 1000

// maxListed is how many places of one kind an error names.
const maxListed = 20

func (t *tally) add(other *tally, file string) {
	t.counts.Hashed += other.counts.Hashed
	t.counts.Dropped += other.counts.Dropped
	t.counts.Sealed += other.counts.Sealed
	t.counts.Guessable += other.counts.Guessable
	t.addRedacted(other.redacted)
	for _, n := range sortedNotices(other.notices) {
		t.addNotice(n, other.notices[n])
	}
	t.coverage.Add(&other.coverage, file)
	t.missedFiles = append(t.missedFiles, other.missedFiles...)
	for pointer, found := range other.hasURL {
		t.noteURL(pointer, found)
	}
	for fingerprint, found := range other.secrets {
		t.addSecret(fingerprint, found)
	}
}

func (t *tally) addRedacted(found leak.Counts) {
	t.redacted.Secret += found.Secret
	t.redacted.Path += found.Path
	t.redacted.Email += found.Email
	t.redacted.Account += found.Account
}

func (t *tally) noteURL(pointer *field.Pointer, found bool) {
	if t.hasURL == nil {
		t.hasURL = map[*field.Pointer]bool{}
	}
	t.hasURL[pointer] = t.hasURL[pointer] || found
}

func (t *tally) addNotice(n notice, more occurrences) {
	if t.notices == nil {
		t.notices = map[notice]occurrences{}
	}
	if _, known := t.notices[n]; !known && len(t.notices) >= maxNotices {
		n.pattern = "further places"
	}
	seen := t.notices[n]
	t.notices[n] = occurrences{seen.times + more.times, min(cmp.Or(seen.first, more.first), more.first)}
}

func sortedNotices(notices map[notice]occurrences) []notice {
	return slices.SortedFunc(maps.Keys(notices), func(a, b notice) int {
		return cmp.Or(cmp.Compare(a.pattern, b.pattern), cmp.Compare(a.what, b.what))
	})
}
