// Package dataset checks data files: that JSON, JSON Lines, CSV and TSV are well formed, and that the files of
// each entry of `datasets` fit its schema and repeat no unique key.
package dataset

import (
	"io"

	"pubcheck/internal/check"
	"pubcheck/internal/files/tree"
	"pubcheck/internal/files/unwrap"
	"pubcheck/internal/output"
)

// New returns the check.
func New() check.Check {
	return check.Check{
		Rules: []output.Rule{
			malformed, cutOff, nonFinite, duplicateKey, WrongType, MissingKey, UnknownKey, InvalidValue, notUnique, noMatch, noRecords,
		},
		Start: start,
	}
}

type examiner struct {
	release *check.Release
	entries []*entry
}

func start(release *check.Release) (check.Examiner, error) {
	e := examiner{release: release}
	for _, dataset := range release.Config.Datasets {
		entry, err := newEntry(release, dataset)
		if err != nil {
			return check.Examiner{}, release.Config.Errorf(dataset.Line, "datasets: %w", err)
		}
		e.entries = append(e.entries, entry)
		if entry.schema != nil {
			for _, note := range entry.schema.Unchecked() {
				release.Note(note)
			}
		}
	}
	return check.Examiner{Want: e.want, Finish: e.finish}, nil
}

func (e examiner) want(_ tree.File, part unwrap.Part) func(io.Reader) error {
	if part.Kind != unwrap.Content {
		return nil
	}
	var readers []func(io.Reader) error
	for _, entry := range e.entries {
		if read := entry.want(part, len(readers) == 0); read != nil {
			readers = append(readers, read)
		}
	}
	if len(readers) > 0 {
		return func(content io.Reader) error { return check.Share(content, readers) }
	}
	return checkSyntax(e.release, part)
}

func (e examiner) finish() {
	for _, entry := range e.entries {
		entry.finish()
	}
}
