// Package leaks is the check for secrets, logins, e-mail addresses, account data and GPS positions.
package leaks

import (
	"bytes"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"pubcheck/internal/check"
	"pubcheck/internal/files/tree"
	"pubcheck/internal/files/unwrap"
	"pubcheck/internal/output"
	"pubcheck/internal/scan/leak"
	"pubcheck/internal/scan/leak/detect"
	"pubcheck/internal/scan/leak/home"
	"pubcheck/internal/scan/window"
)

// Options are what the check knows besides the release. Any of them may be nil.
type Options struct {
	// Known secrets are searched for literally.
	Known []leak.Known
	// Logins are searched for in all paths, as is any login that the release itself shows.
	Logins []string
	// IsSnippet reports whether a pointer into a file is text from a stranger's page, where a path or
	// a balance is only a warning.
	IsSnippet func(file, pointer string) bool
	// Finished is called at the end of the run.
	Finished func(*Review)
}

// New returns the check.
func New(options Options) check.Check {
	return check.Check{
		Rules: append(slices.Clone(rules), archiveOwner),
		Leaks: true,
		Start: func(release *check.Release) (check.Examiner, error) {
			e := &examiner{Options: options, release: release, scanner: leak.NewScanner(options.Known, options.Logins...)}
			e.packages = packageNames(release.Files, options.Logins)
			return check.Examiner{Want: e.want, Finish: e.finish}, nil
		},
	}
}

// manyMatches in one window take as much memory as its text.
const manyMatches = 4096

type examiner struct {
	Options
	release  *check.Release
	scanner  *leak.Scanner
	logins   logins
	papers   papers
	packages map[string]bool
}

// source is one part of one file.
type source struct {
	unwrap.Part
	commit string
}

func (e *examiner) want(file tree.File, part unwrap.Part) func(io.Reader) error {
	return func(r io.Reader) error {
		p := partReader{examiner: e, source: &source{part, file.Commit}, found: e.release.Batch(file.Commit)}
		defer p.found.Close()
		switch {
		case part.Kind == unwrap.Owner:
			return p.readOwner(r)
		case part.Kind == unwrap.Name && part.Member:
			// An archiver drops the slash that an absolute path starts with.
			r = io.MultiReader(strings.NewReader("/"), r)
		}
		isMessage := file.Path == tree.CommitMessage || file.Path == tree.TagMessage
		return p.read(r, leak.Options{File: part.Path, IsPath: part.Kind == unwrap.Name, Commit: isMessage})
	}
}

func (e *examiner) finish() {
	e.reportLearnedLogins()
	e.papers.report(e.release)
	if e.Finished != nil {
		e.Finished(e.review())
	}
}

// partReader examines one part.
type partReader struct {
	*examiner
	*source
	found    *check.Batch
	folders  map[string]*sighting
	unopened bool
}

// windowResult is what was found in one window.
type windowResult struct {
	matches []leak.Match
	folders folderNames
}

func (p *partReader) read(r io.Reader, options leak.Options) error {
	// An allow entry has to spell out the paths that it is about.
	isConfig := p.Path == p.release.Config.Name
	find := func(w *window.Window) *windowResult {
		result, options := new(windowResult), options
		options.Head = w.Head
		if p.release.Selected(detect.Path) && !isConfig {
			options.Folder = func(name []byte, at int) {
				if w.Owns(at) {
					result.folders.add(name, at)
				}
			}
		}
		result.matches = p.scanner.Find(w.Data, options)
		w.Heavy = len(result.matches) > manyMatches
		return result
	}
	return window.Scan(r, find, func(w *window.Window, result *windowResult) {
		for _, m := range result.matches {
			if w.Owns(m.At) && (!isConfig || m.Kind != home.KnownKind) {
				p.take(w, m)
			}
		}
		p.noteFolders(w, result.folders)
	})
}

func (p *partReader) take(w *window.Window, m leak.Match) {
	if m.Rule == detect.Unopened {
		if !p.unopened {
			reason := fmt.Sprintf("base64 on line %d: %s; publish it as a file of its own", w.Locate(m.At).Line, m.Kind)
			p.release.Unread(p.Path, reason)
		}
		p.unopened = true
		return
	}
	if !p.release.Selected(m.Rule.Check()) {
		return
	}
	finding := p.describeIn(p.source, w, m)
	switch m.Rule {
	case detect.HomeFolder, detect.Login:
		if finding.Severity == output.Error && !m.Guessed {
			p.logins.learn(m.Value)
		}
	case detect.Address:
		if p.papers.hold(p.source, m, finding) {
			return
		}
	}
	if m.Rule.Check() == detect.Secret {
		p.release.Conceal(m.Value)
	}
	p.found.Add(finding)
}

// describeIn describes a match that the window owns.
func (e *examiner) describeIn(in *source, w *window.Window, m leak.Match) output.Finding {
	if m.Rule == detect.HomeFolder && e.packages[strings.ToLower(m.Value)] {
		m.Excuse = detect.Project
	}
	at := w.Locate(m.At)
	// What a notebook printed is data, and scraps such as joined words lack what would tell a list of participants.
	isScrap := in.Kind != unwrap.Content && !strings.HasPrefix(in.Label, "PDF ")
	if m.Excuse == detect.Signature && (isScrap || strings.Contains(at.Pointer, "/outputs/")) {
		m.Excuse = ""
	}
	finding := e.describe(in, m, at)
	if (m.Rule == detect.HomeFolder || m.Rule == detect.Login) && !m.Base64 {
		finding.Spelling = pathAround(w.Data, m.From, m.To)
	}
	return finding
}

func (e *examiner) describe(in *source, m leak.Match, at window.Position) output.Finding {
	severity, message := output.Error, m.Kind
	if hint := m.Hint(); hint != "***" {
		message += " " + hint
	}
	if m.Excuse != "" {
		severity, message = output.Warning, message+" "+string(m.Excuse)
	}
	if m.Base64 {
		message += ", in base64"
	}
	mayBeStrangers := m.Rule == detect.HomeFolder || m.Rule == detect.Login || m.Rule == detect.Money
	if mayBeStrangers && e.IsSnippet != nil && e.IsSnippet(in.Path, at.Pointer) {
		severity, message = output.Warning, message+", in a search result"
	}
	if in.Kind != unwrap.Content {
		message, at = message+", in the "+in.Label, window.Position{}
	}
	finding := rules[m.Rule].Finding(severity, in.Path, identity(m), message)
	if m.Rule != detect.Position { // a photograph is fixed or allowed by its file
		finding.Value = m.Value
	}
	return finding.At(at.Line, at.Column, maskedPointer(at.Pointer, m))
}

// identity is what a fingerprint is made of. For an address it starts after the last letter outside
// ASCII in the local part, since the fingerprints in users' allow lists were made so.
func identity(m leak.Match) string {
	local, _, _ := strings.Cut(m.Value, "@")
	last := strings.LastIndexFunc(local, func(r rune) bool { return r >= utf8.RuneSelf })
	if m.Rule != detect.Address || last < 0 {
		return m.Value
	}
	_, size := utf8.DecodeRuneInString(local[last:])
	if tail := strings.TrimLeft(m.Value[last+size:], "._-+%"); !strings.HasPrefix(tail, "@") {
		return tail
	}
	return m.Value
}

// maskedPointer hides the name that records are often filed under, which is no leak that Mask would know.
func maskedPointer(pointer string, m leak.Match) string {
	if m.Rule == detect.Money || !strings.Contains(pointer, m.Value) {
		return pointer
	}
	tokens := strings.Split(pointer, "/")
	for i, token := range tokens {
		if token == m.Value {
			tokens[i] = m.Hint()
		}
	}
	return strings.Join(tokens, "/")
}

const (
	longestPathRest = 256
	aroundPath      = " \t\r\n\"'`<>(),;="
)

// pathAround returns the path that holds text[from:to], for the value patterns of the allow list.
func pathAround(text []byte, from, to int) string {
	if isName := !bytes.ContainsAny(text[from:to], `/\`); isName {
		start := max(0, from-longestPathRest)
		from = start + bytes.LastIndexAny(text[start:from], aroundPath) + 1
	}
	rest := text[to:min(len(text), to+longestPathRest)]
	if end := bytes.IndexAny(rest, aroundPath); end >= 0 {
		rest = rest[:end]
	}
	return string(text[from : to+len(rest)])
}

func (p *partReader) readOwner(r io.Reader) error {
	text, err := io.ReadAll(r)
	name := strings.TrimSpace(string(text))
	if home.NamesPerson(name) && p.release.Selected(detect.Path) {
		hint := leak.Match{Rule: detect.HomeFolder, Value: name}.Hint()
		finding := archiveOwner.Finding(output.Error, p.Path, name, "user "+hint+", as the "+p.Label)
		finding.Value = name
		p.found.Add(finding)
		p.logins.learn(name)
		return err
	}
	if err != nil {
		return err
	}
	return p.read(strings.NewReader(name), leak.Options{})
}
