// Package leaks is the check for secrets, home folders, e-mail addresses and account data.
package leaks

import (
	"bytes"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
	"sync"

	"pubcheck/internal/check"
	"pubcheck/internal/files/tree"
	"pubcheck/internal/files/unwrap"
	"pubcheck/internal/output"
	"pubcheck/internal/scan/leak"
	"pubcheck/internal/scan/window"
)

// New returns the check. It also searches for the known secrets, literally.
func New(known []leak.Known) check.Check {
	return check.Check{
		Rules: append(slices.Clone(rules[:]), archiveOwner),
		Leaks: true,
		Start: func(release *check.Release) (check.Examiner, error) {
			e := &examiner{release: release, scanner: leak.NewScanner(known)}
			return check.Examiner{Want: e.want}, nil
		},
	}
}

// manyMatches in one window take as much memory as its text.
const manyMatches = 4096

type examiner struct {
	release *check.Release
	scanner *leak.Scanner
}

func (e *examiner) want(file tree.File, part unwrap.Part) func(io.Reader) error {
	return func(r io.Reader) error {
		found := e.release.Batch(file.Commit)
		defer found.Close()
		switch part.Kind {
		case unwrap.Owner:
			return e.readOwner(part, r, found)
		case unwrap.Name:
			// An archiver drops the slash that an absolute path starts with.
			if part.Member {
				r = io.MultiReader(strings.NewReader("/"), r)
			}
		}
		return e.read(part, r, leak.Options{File: part.Path, Commit: file.Path == tree.CommitMessage || file.Path == tree.TagMessage}, found)
	}
}

func (e *examiner) read(part unwrap.Part, r io.Reader, options leak.Options, found *check.Batch) error {
	find := func(w *window.Window) []leak.Match {
		options := options
		options.Head = w.Head
		matches := e.scanner.Find(w.Data, options)
		w.Heavy = len(matches) > manyMatches
		return matches
	}
	unopened := false
	return window.Scan(r, find, func(w *window.Window, matches []leak.Match) {
		for _, m := range matches {
			switch {
			case !w.Owns(m.At):
			case m.Rule == leak.Unopened:
				if !unopened {
					e.release.Unread(part.Path, fmt.Sprintf("base64 on line %d: %s; publish it as a file of its own", w.Locate(m.At).Line, m.Kind))
				}
				unopened = true
			case e.release.Selected(m.Rule.Check()):
				finding := describe(part, m, w.Locate(m.At))
				if m.Rule.Check() == leak.Path && !m.Base64 {
					finding.Spelling = pathAt(w.Data, m)
				}
				found.Add(finding)
				if m.Rule.Check() == leak.Secret {
					e.release.Conceal(m.Value)
				}
			}
		}
	})
}

func describe(part unwrap.Part, m leak.Match, at window.Position) output.Finding {
	severity, message := output.Error, m.Kind
	if hint := m.Hint(); hint != "***" {
		message += " " + hint
	}
	if m.Base64 {
		message += ", in base64"
	}
	if (m.Rule == leak.HomeFolder || m.Rule == leak.Money) && searchResult().MatchString(at.Pointer) {
		severity, message = output.Warning, message+", in a search result"
	}
	// Records are often filed under the name of their user, which is no leak that Mask would know.
	if m.Rule != leak.Money {
		tokens := strings.Split(at.Pointer, "/")
		for i, token := range tokens {
			if token == m.Value {
				tokens[i] = m.Hint()
			}
		}
		at.Pointer = strings.Join(tokens, "/")
	}
	if part.Kind != unwrap.Content {
		message, at = message+", in the "+part.Label, window.Position{}
	}
	finding := rules[m.Rule].Finding(severity, part.Path, m.Value, message).At(at.Line, at.Column, at.Pointer)
	finding.Value = m.Value
	return finding
}

// pathAt returns the path that starts with a match, for the value patterns of the allow list.
func pathAt(text []byte, m leak.Match) string {
	const longestRest = 256
	rest := text[m.To:min(len(text), m.To+longestRest)]
	if end := bytes.IndexAny(rest, " \t\r\n\"'`<>(),;"); end >= 0 {
		rest = rest[:end]
	}
	return string(text[m.From : m.To+len(rest)])
}

// searchResult matches the pointer of a text that a search engine took from a stranger's page.
var searchResult = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`/snippets?(/\d+)?$|/results/\d+/title$`)
})

func (e *examiner) readOwner(part unwrap.Part, r io.Reader, found *check.Batch) error {
	text, err := io.ReadAll(r)
	name := strings.TrimSpace(string(text))
	if leak.NamesPerson(name) && e.release.Selected(leak.Path) {
		hint := leak.Match{Rule: leak.HomeFolder, Value: name}.Hint()
		finding := archiveOwner.Finding(output.Error, part.Path, name, "user "+hint+", as the "+part.Label)
		finding.Value = name
		found.Add(finding)
		return err
	}
	if err != nil {
		return err
	}
	return e.read(part, strings.NewReader(name), leak.Options{}, found)
}
