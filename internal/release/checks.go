package release

import (
	"pubcheck/internal/check"
	"pubcheck/internal/check/anonymous"
	"pubcheck/internal/check/citation"
	"pubcheck/internal/check/dataset"
	"pubcheck/internal/check/file"
	"pubcheck/internal/check/leaks"
	"pubcheck/internal/check/link"
	"pubcheck/internal/check/manifest"
	"pubcheck/internal/check/quote"
	"pubcheck/internal/check/unstripped"
	"pubcheck/internal/files/pack"
	"pubcheck/internal/scan/leak"
	"pubcheck/internal/scan/private"
	"pubcheck/internal/study/consistency"
	"pubcheck/internal/study/pagetext"
	"pubcheck/internal/study/studyschema"
	"pubcheck/internal/study/studystrip"
)

// Inputs are what some checks get from the command line.
type Inputs struct {
	Known   []leak.Known
	Logins  []string // of the user and of git's authors
	Private *private.Texts
	Sums    map[string]pack.Sum // of the files, if they were hashed already
	Authors *anonymous.Options  // nil unless the run is anonymous
	// Reviewed is given what the leak check knows at its end.
	Reviewed func(*leaks.Review)
}

// Checks returns every check.
func Checks(inputs Inputs) []check.Check {
	return []check.Check{
		// One line each; keep them in alphabetical order.
		anonymous.New(inputs.Authors),
		citation.New(),
		consistency.New(),
		dataset.New(),
		file.New(),
		leaks.New(leaks.Options{
			Known: inputs.Known, Logins: inputs.Logins, IsSnippet: studystrip.Layout{}.IsSnippet, Finished: inputs.Reviewed,
		}),
		link.New(),
		manifest.New(inputs.Sums),
		pagetext.New(),
		quote.New(inputs.Private, studystrip.Layout{}),
		studyschema.New(),
		unstripped.New(studystrip.Layout{}.Names),
	}
}
