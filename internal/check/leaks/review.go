package leaks

import (
	"io"
	"maps"
	"slices"

	"pubcheck/internal/files/unwrap"
	"pubcheck/internal/output"
	"pubcheck/internal/scan/leak"
	"pubcheck/internal/scan/leak/detect"
	"pubcheck/internal/scan/leak/home"
	"pubcheck/internal/scan/window"
)

// Review reads files again with all that a finished run knows, for a caller that needs each leak's bytes.
type Review struct {
	// Learned are the logins that the release itself showed.
	Learned []string

	run     *examiner
	scanner *leak.Scanner
}

// Spot is a leak in a window.
type Spot struct {
	leak.Match
	// IsError is set if the run reports the leak as an error, and the window owns it. Only then is Line set.
	IsError bool
	Line    int
}

func (e *examiner) review() *Review {
	learned := slices.Sorted(maps.Keys(e.logins.learned))
	return &Review{learned, e, leak.NewScanner(e.Known, slices.Concat(e.Logins, learned)...)}
}

// Read gives each window of a file's content, in order, with its leaks.
func (r *Review) Read(path string, content io.Reader, deliver func(*window.Window, []Spot)) error {
	in := &source{Part: unwrap.Part{Path: path}}
	find := func(w *window.Window) []leak.Match {
		matches := r.scanner.Find(w.Data, leak.Options{File: path, Head: w.Head})
		w.Heavy = len(matches) > manyMatches
		return matches
	}
	return window.Scan(content, find, func(w *window.Window, matches []leak.Match) {
		spots := make([]Spot, 0, len(matches))
		for _, m := range matches {
			if m.Rule != detect.Unopened {
				spots = append(spots, r.judge(in, w, m))
			}
		}
		deliver(w, spots)
	})
}

func (r *Review) judge(in *source, w *window.Window, m leak.Match) Spot {
	release := r.run.release
	spelledForAllow := in.Path == release.Config.Name && m.Kind == home.KnownKind
	if !w.Owns(m.At) || spelledForAllow || !release.Selected(m.Rule.Check()) {
		return Spot{Match: m}
	}
	finding := r.run.describeIn(in, w, m)
	return Spot{m, finding.Severity == output.Error && !release.Allows(finding), finding.Line}
}
