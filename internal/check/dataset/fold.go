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

type group struct {
	likeness
	shown []sighting
	more  int
}

// tally folds the findings of a batch or a file, which are added in the file's order.
type tally struct {
	groups []*group
	byKind map[likeness]*group
}

func (t *tally) group(kind likeness) *group {
	if t.byKind[kind] == nil && len(t.groups) >= maxKinds {
		kind.key = ""
	}
	if t.byKind[kind] == nil {
		if t.byKind == nil {
			t.byKind = map[likeness]*group{}
		}
		t.byKind[kind] = &group{likeness: kind}
		t.groups = append(t.groups, t.byKind[kind])
	}
	return t.byKind[kind]
}

// add counts a finding. It calls locate, which may be slow, only for one that is listed.
func (t *tally) add(kind likeness, locate func() sighting) {
	if g := t.group(kind); len(g.shown) < shownOfKind {
		g.shown = append(g.shown, locate())
	} else {
		g.more++
	}
}

func (t *tally) merge(later *tally) {
	for _, g := range later.groups {
		for _, place := range g.shown {
			t.add(g.likeness, func() sighting { return place })
		}
		t.group(g.likeness).more += g.more
	}
}

func (t *tally) report(release *check.Release, path string) {
	for _, g := range t.groups {
		for i, place := range g.shown {
			finding := g.rule.Finding(g.severity, path, g.cause+"\x00"+g.key, place.message).At(place.line, place.column, place.pointer)
			if i == len(g.shown)-1 {
				finding.More = g.more
			}
			release.Report(finding)
		}
	}
}
