// Package citation checks CITATION.cff against version 1.2.0 of the Citation File Format, and against
// what Zenodo can load.
package citation

import (
	"bytes"
	"errors"
	"io"
	"path"
	"slices"
	"strings"

	"pubcheck/internal/check"
	"pubcheck/internal/data/yaml"
	"pubcheck/internal/files/tree"
	"pubcheck/internal/files/unwrap"
	"pubcheck/internal/output"
)

// FileName is the only name under which GitHub and Zenodo look for a citation.
const FileName = "CITATION.cff"

var (
	syntaxRule = output.Rule{
		Check: "citation", Name: "syntax",
		About:  "CITATION.cff is not valid YAML.",
		Remedy: "Fix the line; GitHub and Zenodo can read nothing of the file until then.",
	}
	invalidRule = output.Rule{
		Check: "citation", Name: "invalid",
		About:  "A key or value of CITATION.cff breaks version 1.2.0 of the Citation File Format.",
		Remedy: "Change it as the message says; citation-file-format.github.io describes every key.",
	}
	licensesRule = output.Rule{
		Check: "citation", Name: "license-list",
		About:  "CITATION.cff gives its licence as a list. That is valid, but Zenodo then refuses the release.",
		Remedy: "Name one licence, without a list, or give Zenodo a .zenodo.json of its own.",
	}
	orcidRule = output.Rule{
		Check: "citation", Name: "orcid",
		About:  "An ORCID iD has the right shape but cannot exist. Zenodo refuses a release whose author has one.",
		Remedy: "Copy the iD again from the person's page at orcid.org.",
	}
	versionRule = output.Rule{
		Check: "citation", Name: "version-number",
		About:  "A version without quotes is read as a number and loses a digit: 1.10 is cited as 1.1.",
		Remedy: "Put the version in quotes.",
	}
)

// New returns the citation check.
func New() check.Check {
	return check.Check{
		Rules: []output.Rule{syntaxRule, invalidRule, licensesRule, orcidRule, versionRule, zenodoRule, zenodoJSONRule},
		Start: func(release *check.Release) (check.Examiner, error) {
			return check.Examiner{Want: func(file tree.File, part unwrap.Part) func(io.Reader) error {
				base := path.Base(part.Path)
				switch {
				case part.Kind != unwrap.Content || part.Member:
				case strings.EqualFold(base, FileName):
					return func(r io.Reader) error { return examine(release, file, r) }
				case base == zenodoFile:
					return func(r io.Reader) error { return examineZenodo(release, file, r) }
				}
				return nil
			}}, nil
		},
	}
}

// largestFile is far above any real citation.
const largestFile = 16 << 20

// severityOf is lower for a file below the root: it is usually that of copied code, and no service reads it.
func severityOf(release *check.Release, name string) output.Severity {
	if release.Whole && strings.Contains(name, "/") {
		return output.Warning
	}
	return output.Error
}

func examine(release *check.Release, file tree.File, r io.Reader) error {
	name, severity := file.Path, severityOf(release, file.Path)
	var source bytes.Buffer
	root, err := yaml.Decode(io.TeeReader(r, &source))
	if fault, ok := errors.AsType[*yaml.LineError](err); ok {
		release.Report(syntaxRule.Finding(severity, name, "", fault.Message).At(fault.Line, 0, ""))
		return nil
	} else if err != nil {
		return err
	}
	problems := validate(root)
	override := path.Join(path.Dir(name), zenodoFile)
	if !slices.ContainsFunc(release.Files, func(f tree.File) bool { return f.Path == override }) {
		problems = append(problems, refusals(root, source.Bytes())...)
		if isWide(storedStart(file)) {
			problems = append(problems, problem{rule: zenodoRule, message: "Zenodo reads only UTF-8; save the file so"})
		}
	}
	for _, p := range problems {
		level := output.Warning
		if p.rule == invalidRule {
			level = severity
		}
		release.Report(p.rule.Finding(level, name, p.pointer+" "+p.message, p.message).At(p.line, p.column, p.pointer))
	}
	return nil
}

func examineZenodo(release *check.Release, file tree.File, r io.Reader) error {
	data, err := unwrap.ReadAll(r, largestFile)
	if err != nil {
		return err
	}
	if fault, line := zenodoFault(data, storedStart(file)); fault != "" {
		release.Report(zenodoJSONRule.Finding(severityOf(release, file.Path), file.Path, "", fault).At(line, 0, ""))
	}
	return nil
}
