package dataset

import (
	"pubcheck/internal/check"
	"pubcheck/internal/output"
)

const (
	// shownOfKind like findings of a file are listed, and the last of them counts the rest.
	shownOfKind = 20
	// Past maxKinds kinds in a file, findings that differ only in their key are alike.
	maxKinds = 100
)

// likeness is what like findings share. Their fingerprint is made of it, so one allow entry passes them all.
type likeness struct {
	rule     *output.Rule
	severity output.Severity
	cause    string // the keyword's place in the schema, or the kind of fault
	key      string
}

// sighting is one place where a finding was made.
type sighting struct {
	line, column     int
	pointer, message string
}

// tally folds the findings of a batch or a file, which are added in the file's order.
type tally struct {
	fold check.Fold[likeness, sighting]
}

// add counts a finding. It calls locate, which may be slow, only for one that is listed.
func (t *tally) add(kind likeness, locate func() sighting) { t.addTimes(kind, 1, locate) }

func (t *tally) addTimes(kind likeness, times int, locate func() sighting) {
	if t.fold.Kinds() >= maxKinds && !t.fold.Has(kind) {
		kind.key = ""
	}
	t.fold.Add(kind, times, shownOfKind, locate)
}

func (t *tally) merge(later *tally) {
	later.fold.Each(func(kind likeness, place sighting, more int) {
		t.addTimes(kind, 1+more, func() sighting { return place })
	})
}

func (t *tally) report(release *check.Release, path string) {
	t.fold.Each(func(kind likeness, place sighting, more int) {
		finding := kind.rule.Finding(kind.severity, path, kind.cause+"\x00"+kind.key, place.message)
		finding = finding.At(place.line, place.column, place.pointer)
		finding.More = more
		release.Report(finding)
	})
}
