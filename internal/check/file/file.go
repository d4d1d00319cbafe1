// Package file checks the list of a release's files: what it lacks, and what should not be in it.
package file

import (
	"io"
	"path"
	"slices"
	"strings"

	"pubcheck/internal/check"
	"pubcheck/internal/files/tree"
	"pubcheck/internal/files/unwrap"
	"pubcheck/internal/output"
)

var (
	readmeRule = output.Rule{
		Check: "file", Name: "no-readme",
		About:  "The release has no README.",
		Remedy: "Add a README.md that says what this is and how to use it.",
	}
	licenseRule = output.Rule{
		Check: "file", Name: "no-license",
		About:  "The release has no licence file, so nobody may reuse it.",
		Remedy: "Add a LICENSE at the root.",
	}
	// CitationRule does not apply to an anonymous release.
	CitationRule = output.Rule{
		Check: "file", Name: "no-citation",
		About:  "The release has no citation file.",
		Remedy: "Add a CITATION.cff at the root, with cff-version: 1.2.0, message, title and authors.",
	}
)

// New returns the file check.
func New() check.Check {
	return check.Check{
		Rules: []output.Rule{readmeRule, licenseRule, CitationRule, sizeRule, clashRule, nameRule, litterRule, EnvRule},
		Start: func(release *check.Release) (check.Examiner, error) {
			var lfs lfsPatterns
			return check.Examiner{
				Want: func(_ tree.File, part unwrap.Part) func(io.Reader) error {
					if part.Kind != unwrap.Content || part.Member || path.Base(part.Path) != ".gitattributes" {
						return nil
					}
					return func(r io.Reader) error { return lfs.read(part.Path, r) }
				},
				Finish: func() {
					reportMissing(release)
					reportSizes(release, &lfs)
					reportEntries(release)
				},
			}, nil
		},
	}
}

// reportEntries looks once at each file and folder.
func reportEntries(release *check.Release) {
	folders := map[string]bool{".": false} // whether each that was seen is litter, or lies in it
	spellings := map[string]string{}
	var visit func(name string, isFolder bool) (isLitter bool)
	visit = func(name string, isFolder bool) bool {
		parent, base := path.Dir(name), path.Base(name)
		inLitter, seen := folders[parent]
		if !seen && parent != name {
			inLitter = visit(parent, true)
			folders[parent] = inLitter
		}
		if inLitter {
			return true
		}
		if finding, found := litter(name, isFolder); found {
			release.Report(finding)
			return true
		}
		if fault := unportable(base); fault != "" {
			release.Report(nameRule.Finding(output.Error, name, "", fault))
		}
		key := parent + "/" + tree.FoldName(base)
		if other, taken := spellings[key]; taken {
			release.Report(clashRule.Finding(output.Error, name, "", clash(base, other)))
		} else {
			spellings[key] = base
		}
		return false
	}
	for _, file := range release.Files {
		visit(file.Path, false)
	}
}

func reportMissing(release *check.Release) {
	if !release.Whole || len(release.Files) == 0 {
		return
	}
	for _, expected := range []struct {
		rule     output.Rule
		name     string
		patterns string // in lower case
	}{
		{readmeRule, "README.md", "readme* .github/readme* docs/readme docs/readme.*"},
		{licenseRule, "LICENSE", "licen[cs]e* *licen[cs]e *licen[cs]e.md *licen[cs]e.txt copying* licen[cs]es/*"},
		{CitationRule, "CITATION.cff", "citation citations citation.* citations.* inst/citation"},
	} {
		patterns := strings.Fields(expected.patterns)
		found := slices.ContainsFunc(release.Files, func(file tree.File) bool {
			return strings.Count(file.Path, "/") < 2 && matchesAny(patterns, strings.ToLower(file.Path))
		})
		if !found {
			release.Report(expected.rule.Finding(output.Warning, expected.name, "", "there is no "+expected.name))
		}
	}
	for _, file := range release.Files {
		if file.Path != "CITATION.cff" && strings.EqualFold(file.Path, "CITATION.cff") {
			release.Report(CitationRule.Finding(output.Warning, file.Path, "",
				"services look for the name CITATION.cff, in that letter case"))
		}
	}
}

func matchesAny(patterns []string, name string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		matched, _ := path.Match(pattern, name) // our own patterns are well formed
		return matched
	})
}
