// Package anonymous is the check for double-blind review: nothing in the release may say who made it.
package anonymous

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"pubcheck/internal/check"
	"pubcheck/internal/files/tree"
	"pubcheck/internal/files/unwrap"
	"pubcheck/internal/output"
	"pubcheck/internal/scan/names"
	"pubcheck/internal/scan/window"
)

const replace = "Replace it with a stand-in such as Anonymous, or list the file under exclude in pubcheck.yaml."

func rule(name, about, remedy string) output.Rule {
	return output.Rule{Check: output.AnonymousCheck, Name: name, About: about, Remedy: remedy}
}

var (
	termRules = []output.Rule{
		names.Name:        rule("name", "An author's name, in either order.", replace),
		names.Address:     rule("address", "An author's e-mail address, wherever it is.", replace),
		names.NamePart:    rule("name-part", "An author's family name or given name by itself.", replace),
		names.Login:       rule("login", "An author's account or ORCID iD, or the owner of a git remote.", replace),
		names.Affiliation: rule("affiliation", "An author's organisation, or its domain.", replace),
	}
	fieldRule = rule(output.AuthorField, "The author field of a PDF, Office, notebook or W&B file names anyone at all.",
		"Clear the document's properties and save it again, or leave the file out.")
	gitRule = rule("git-history", "An archive holds a .git folder, or --history was given. Commits name their authors.",
		"Publish the files without their history, as pubcheck release --anonymous -o ARCHIVE does.")
)

// Options say who the authors are, and what will be published.
type Options struct {
	Terms   []*names.Term
	History bool   // git's history is published, and with it the files that exclude covers
	Archive string // the name of the archive that will be written, which its top folder has too
}

// New returns the check. Without options it finds nothing.
func New(options *Options) check.Check {
	return check.Check{
		Rules: append(slices.Clone(termRules), fieldRule, gitRule), Leaks: options != nil, LacksInput: options == nil,
		Start: func(release *check.Release) (check.Examiner, error) {
			if options == nil {
				return check.Examiner{}, nil
			}
			e := &examiner{Options: options, release: release, index: names.NewIndex(options.Terms)}
			return check.Examiner{Want: e.want, Finish: e.finish}, nil
		},
	}
}

type examiner struct {
	*Options
	release    *check.Release
	index      *names.Index
	gitFolders sync.Map // that were reported
	excluded   atomic.Bool
}

func (e *examiner) want(file tree.File, part unwrap.Part) func(io.Reader) error {
	if file.Excluded && !e.History {
		e.excluded.Store(true)
		return nil
	}
	if part.Kind == unwrap.Name {
		e.reportGitFolder(part.Path, file.Commit)
	}
	return func(r io.Reader) error { return e.read(part, file.Commit, r) }
}

// sightings is what was found in one window.
type sightings struct {
	matches []names.Match
	fields  []field
}

// manyMatches in one window take as much memory as its text.
const manyMatches = 16384

func (e *examiner) read(part unwrap.Part, commit string, r io.Reader) error {
	batch := e.release.Batch(commit)
	defer batch.Close()
	layout, readFields := names.LayoutOf(part), fieldReader(part)
	find := func(w *window.Window) sightings {
		found := sightings{e.index.Find(w.Data, layout), readFields(w.Data)}
		w.Heavy = len(found.matches) > manyMatches
		return found
	}
	var places check.Fold[*names.Term, output.Finding]
	err := window.Scan(r, find, func(w *window.Window, found sightings) {
		for _, m := range found.matches {
			if w.Owns(m.At) {
				places.Add(m.Term, 1, placesInPart, func() output.Finding { return placed(describe(part.Path, m), part, w.Locate(m.At)) })
			}
		}
		for _, f := range found.fields {
			if !w.Owns(f.at) {
				continue
			}
			if at := w.Locate(f.at); f.counts(at.Pointer) {
				batch.Add(placed(f.finding(part.Path), part, at))
			}
		}
	})
	places.Each(func(_ *names.Term, finding output.Finding, more int) {
		finding.More = more
		batch.Add(finding)
	})
	return err
}

// placesInPart are listed for each name. Further ones are counted.
const placesInPart = 20

func placed(finding output.Finding, part unwrap.Part, at window.Position) output.Finding {
	if part.Kind != unwrap.Content {
		finding.Message += ", in the " + part.Label
		return finding
	}
	return finding.At(at.Line, at.Column, at.Pointer)
}

func describe(path string, m names.Match) output.Finding {
	origin := "from " + strings.Join(m.Sources, ", ")
	if m.Of != "" {
		origin = "of " + m.Of + ", " + origin
	}
	message := fmt.Sprintf("%s (%s)", m.Text, origin)
	if m.Base64 {
		message += ", in base64"
	}
	finding := termRules[m.Kind].Finding(output.Error, path, strings.ToLower(m.Text), message)
	finding.Value = m.Text
	return finding
}

// reportGitFolder reports the .git folder that a file or member lies in, once.
func (e *examiner) reportGitFolder(path, commit string) {
	steps := strings.NewReplacer("!", "/", `\`, "/", ".GIT", ".git").Replace("/" + path)
	start := strings.Index(steps, "/.git/")
	if start < 0 {
		return
	}
	finding := gitRule.Finding(output.Error, path[:start+len(".git")], "", "a .git folder, whose commits name their authors")
	finding.Commit = commit
	if _, reported := e.gitFolders.LoadOrStore([2]string{finding.Path, commit}, true); !reported {
		e.release.Report(finding)
	}
}

func (e *examiner) finish() {
	for _, m := range e.index.Find([]byte(e.Archive), names.Plain) {
		finding := describe(e.Archive, m)
		finding.Message += ", in the name of the archive and its top folder"
		e.release.Report(finding)
	}
	if e.History {
		e.release.Report(gitRule.Finding(output.Error, ".git", "", "the history's commits name their authors"))
	}
	if e.excluded.Load() {
		e.release.Note("Files that exclude covers were not searched for names. Git tracks them, " +
			"so submit the archive and not the repository.")
	}
	e.noteTerms()
}

// noteTerms says what was searched for, so that a missing author is noticed.
func (e *examiner) noteTerms() {
	var people, common, sources []string
	for _, term := range e.Terms {
		if term.Kind == names.Name {
			people = append(people, term.Text)
		}
		if term.Common && term.Kind != names.Login {
			common = append(common, term.Text)
		}
		sources = append(sources, term.Sources...)
	}
	if len(e.Terms) == 0 {
		return
	}
	slices.Sort(sources)
	e.release.Note(fmt.Sprintf("Searched for %s%s and %s, from %s. --names FILE adds authors who are missing.",
		output.Count(len(people), "name"), inBrackets(people), output.Count(len(e.Terms)-len(people), "related term"),
		strings.Join(slices.Compact(sources), ", ")))
	if len(common) > 0 {
		e.release.Note("Names that are also ordinary words" + inBrackets(common) + " were reported only where they are " +
			"written as names. A line in --names FILE finds one everywhere.")
	}
}

func inBrackets(items []string) string {
	const shown = 8
	if len(items) == 0 {
		return ""
	} else if len(items) > shown {
		items = append(items[:shown:shown], "…")
	}
	return " (" + strings.Join(items, ", ") + ")"
}
