// Package citation checks CITATION.cff against version 1.2.0 of the Citation File Format, and against
// what Zenodo can load.
package citation

import (
	"errors"
	"io"
	"path"
	"slices"
	"strings"

	"pubcheck/internal/check"
	"pubcheck/internal/config"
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
		Remedy: "Mend the line; GitHub and Zenodo can read nothing of the file until then.",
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
		Rules: []output.Rule{syntaxRule, invalidRule, licensesRule, orcidRule, versionRule},
		Start: func(release *check.Release) (check.Examiner, error) {
			return check.Examiner{Want: func(_ tree.File, part unwrap.Part) func(io.Reader) error {
				if part.Kind != unwrap.Content || part.Member || !strings.EqualFold(path.Base(part.Path), FileName) {
					return nil
				}
				return func(r io.Reader) error { return examine(release, part.Path, r) }
			}}, nil
		},
	}
}

func examine(release *check.Release, name string, r io.Reader) error {
	// A citation below the root is usually that of copied code, and no service reads it.
	severity := output.Error
	if release.Whole && strings.Contains(name, "/") {
		severity = output.Warning
	}
	root, err := config.DecodeYAML(r)
	if fault, ok := errors.AsType[*config.LineError](err); ok {
		release.Report(syntaxRule.Finding(severity, name, "", fault.Message).At(fault.Line, 0, ""))
		return nil
	} else if err != nil {
		return err
	}
	overridden := slices.ContainsFunc(release.Files, func(f tree.File) bool { return f.Path == path.Join(path.Dir(name), ".zenodo.json") })
	for _, p := range validate(root) {
		level := output.Warning
		if p.rule == invalidRule {
			level = severity
		}
		if p.rule != licensesRule || !overridden {
			release.Report(p.rule.Finding(level, name, p.pointer+" "+p.message, p.message).At(p.line, p.column, p.pointer))
		}
	}
	return nil
}
