// Package studyschema holds each file of a study to its schema in schemas/.
package studyschema

import (
	"bytes"
	"io"
	"path"
	"slices"
	"strings"

	"pubcheck/internal/check"
	"pubcheck/internal/check/dataset"
	"pubcheck/internal/config"
	"pubcheck/internal/data/field"
	"pubcheck/internal/data/record"
	"pubcheck/internal/data/schema"
	"pubcheck/internal/data/source"
	"pubcheck/internal/files/tree"
	"pubcheck/internal/files/unwrap"
	"pubcheck/internal/output"
	"pubcheck/internal/study"
	"pubcheck/internal/study/studystrip"
)

var uncovered = output.Rule{
	Check: "schema", Name: "no-schema",
	About: "A data file in a study's folders is of no known format, so only its syntax and leaks are " +
		"checked. It is a warning.",
	Remedy: "Give it a schema under datasets in pubcheck.yaml, or leave it out of the release.",
}

// schemaNames gives the schema of each kind of file that has one.
var schemaNames = [...]string{
	study.TasksFile: "task", study.RubricFile: "rubric", study.SnapshotFile: "published-snapshot", study.LabelFile: "label",
	study.LabelLedgerFile: "label-ledger", study.CallLedgerFile: "call-ledger", study.LedgerSummaryFile: "ledger-summary",
	study.CacheFile: "judge-cache", study.JudgeOutputsFile: "judge-cache", study.RowsFile: "result-row",
	study.MetaFile: "meta", study.ReportFile: "report", study.StripSummaryFile: "strip-summary",
}

// New returns the check. Package dataset lists the rules for a value that fails its schema.
func New() check.Check { return check.Check{Rules: []output.Rule{uncovered}, Start: start} }

type examiner struct {
	release *check.Release
	rules   *field.Rules
	places  map[string]study.Place // of the files to validate
}

func start(release *check.Release) (check.Examiner, error) {
	rules, err := field.Compile(release.Config)
	e := examiner{release, rules, map[string]study.Place{}}
	for _, s := range study.In(release) {
		e.sortFiles(s)
	}
	return check.Examiner{Want: func(_ tree.File, part unwrap.Part) func(io.Reader) error {
		place, ok := e.places[part.Path]
		if !ok || part.Kind != unwrap.Content {
			return nil
		}
		return func(content io.Reader) error { return e.validate(place, content) }
	}}, err
}

// sortFiles notes the files that a schema covers, and reports the data files that none does.
func (e examiner) sortFiles(s *study.Study) {
	hasRows := map[string]bool{}
	for _, run := range s.Runs {
		hasRows[run.Dir] = run.Rows != ""
	}
	for _, file := range e.release.Files {
		place, format := s.Locate(file.Path), source.FormatOf(file.Path)
		switch {
		case place.Run != "" && !hasRows[path.Dir(file.Path)]:
			// Runs without rows are of other kinds, with files of other shapes.
		case schemaNames[place.Kind] != "" && (place.Kind != study.JudgeOutputsFile || format == source.JSONL):
			e.places[file.Path] = place
		case format != nil && format.AlwaysData && inDataFolder(s, file.Path) && !e.configured(file.Path):
			e.release.Report(uncovered.Finding(output.Warning, file.Path, "", "no schema covers this data file"))
		}
	}
}

func inDataFolder(s *study.Study, name string) bool {
	inside, ok := strings.CutPrefix(name, s.Root)
	folder, _, _ := strings.Cut(inside, "/")
	return ok && slices.Contains([]string{"data", "results", "tasks", "rubrics"}, folder)
}

func (e examiner) configured(name string) bool {
	return slices.ContainsFunc(e.release.Config.Datasets, func(d config.Dataset) bool {
		files, err := source.New(d.Files, source.Options(d.Reading))
		if err != nil {
			return false // the check of datasets reports it
		}
		_, named := files.Match(name)
		return named
	})
}

func (e examiner) validate(place study.Place, content io.Reader) error {
	name := schemaNames[place.Kind]
	if place.Kind == study.SnapshotFile {
		raw, err := study.ReadDocument(content, nil)
		if err != nil {
			return err
		}
		// The text of a raw snapshot is the page-text check's to report; the rest is still validated.
		hasLengths := bytes.Contains(raw, []byte(`"length"`)) || bytes.Contains(raw, []byte(`"textLength"`))
		if bytes.Contains(raw, []byte(`"text"`)) && !hasLengths {
			name = "raw-snapshot"
		}
		content = bytes.NewReader(raw)
	}
	format, err := load(name)
	if err != nil {
		return err
	}
	rules := e.rules.For(studystrip.Layout{}.Names(place.Path)...)
	return dataset.Validate(e.release, place.Path, content, format.Schema,
		func(problem schema.Problem) (output.Severity, bool) {
			switch {
			case followsFromRule(problem, rules):
				return "", false
			case problem.Unknown || place.Kind == study.JudgeOutputsFile || format.advisory(problem.SchemaPointer):
				return output.Warning, true
			}
			return output.Error, true
		})
}

// followsFromRule reports whether a problem is what a strip rule asked for.
func followsFromRule(problem schema.Problem, rules *field.Cursor) bool {
	keys, _ := record.SplitPointer(problem.Pointer) // it is the validator's own
	at, passed := rules.Follow(keys)
	if problem.Keyword == "required" && at.Key([]byte(problem.Key)).Action() == field.Drop {
		return true
	}
	return passed.Removes() || problem.Unknown && at.Keeps()
}
