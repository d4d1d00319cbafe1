// Package dataset checks data files: that JSON and JSON Lines are well formed, and that the files of
// each entry of `datasets` fit its schema and repeat no unique key.
package dataset

import (
	"io"
	"path"
	"slices"
	"strings"

	"pubcheck/internal/check"
	"pubcheck/internal/data/record"
	"pubcheck/internal/files/tree"
	"pubcheck/internal/files/unwrap"
	"pubcheck/internal/output"
)

// New returns the check.
func New() check.Check {
	return check.Check{
		Rules: []output.Rule{malformed, cutOff, nonFinite, duplicateKey, WrongType, MissingKey, UnknownKey, InvalidValue, notUnique, noMatch, noRecords},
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
			for _, idle := range entry.schema.Idle() {
				release.Note(idle)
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
	format := record.FormatOf(part.Path)
	if (format != record.JSON && format != record.JSONL) || part.Rows || slices.Contains(segments(part.Path), "node_modules") {
		return nil
	}
	return func(content io.Reader) error {
		read := reading{options: record.Options{Format: format, Pieces: true}, judgeFault: func(kind record.FaultKind) (output.Severity, bool) {
			return judgeWithoutSchema(part.Path, kind)
		}}
		defer read.found.report(e.release, part.Path)
		return read.run(content)
	}
}

func (e examiner) finish() {
	for _, entry := range e.entries {
		entry.finish()
	}
}

func segments(name string) []string {
	return strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return r == '/' || r == '!' })
}

// IsData reports whether a path may hold data, and not the configuration of a tool, which often has comments.
func IsData(name string) bool {
	parts := segments(name)
	if slices.ContainsFunc(parts, func(part string) bool { return part[0] == '.' || part == "node_modules" }) {
		return false
	}
	base := strings.ToLower(path.Base(name))
	base = base[strings.LastIndexByte(base, '!')+1:]
	switch strings.TrimSuffix(base, ".json") {
	case "api-extractor", "biome", "cspell", "deno", "devcontainer", "dprint", "jsconfig", "language-configuration",
		"launchsettings", "nx", "package", "package-lock", "pyrightconfig", "renovate", "rush", "tslint", "turbo", "typedoc", "wrangler":
		return false
	}
	return !strings.HasPrefix(base, "tsconfig") && !strings.HasPrefix(base, "appsettings.")
}

// IsFixture reports whether a path lies where tests keep their inputs, some of them broken on purpose.
func IsFixture(name string) bool {
	return slices.ContainsFunc(segments(path.Dir(name)), func(folder string) bool {
		return folder == "testdata" || folder == "fixtures" || folder == "__fixtures__"
	})
}

// judgeWithoutSchema gives a warning, or nothing, where the fault may be meant.
func judgeWithoutSchema(name string, kind record.FaultKind) (severity output.Severity, reported bool) {
	lower := strings.ToLower(name)
	switch {
	case !IsData(name) && kind != record.NonFinite: // no tool's configuration has a NaN
		return output.Warning, kind != record.Relaxed
	case IsFixture(name), kind == record.Relaxed && (strings.Contains(lower, "config") || strings.Contains(lower, "settings")):
		return output.Warning, true
	}
	return output.Error, true
}
