package claim

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"pubcheck/internal/config"
	"pubcheck/internal/data/document"
	"pubcheck/internal/data/record"
	"pubcheck/internal/output"
)

// UnusedAccept is the rule for an entry of accept that has outlived its figure.
var UnusedAccept = output.Rule{
	Check: "consistency", Name: "unused-accept",
	About:  "An entry of accept matches no figure that disagrees or has no claim.",
	Remedy: "Remove the entry from pubcheck.yaml, or correct its file and its text or pointer.",
}

// Accepts applies the accept entries of a configuration and remembers which were of use.
type Accepts struct {
	config *config.Config
	used   []bool
}

// NewAccepts starts with no entry used.
func NewAccepts(cfg *config.Config) *Accepts {
	return &Accepts{config: cfg, used: make([]bool, len(cfg.Accept))}
}

func namesFile(entry config.Accept, path string) bool {
	return config.Globs{cleanPath(entry.File)}.Match(path)
}

// namesPage reports whether an entry is about a document, or a file that it includes.
func namesPage(entry config.Accept, page *Page) bool {
	return slices.ContainsFunc(page.Doc.Files(), func(path string) bool { return namesFile(entry, path) })
}

func (a *Accepts) concern(page *Page) bool {
	return slices.ContainsFunc(a.config.Accept, func(entry config.Accept) bool { return namesPage(entry, page) })
}

// Apply accepts figures by their JSON pointers.
func (a *Accepts) Apply(figures []output.Figure) {
	for i, entry := range a.config.Accept {
		for j := range figures {
			f := &figures[j]
			inPlace := entry.Text == "" && namesFile(entry, f.Path) && isBelow(f.Pointer, entry.Pointer)
			if inPlace && f.Status != output.OK {
				a.accept(i, f)
			}
		}
	}
}

func (a *Accepts) applyToPage(page *Page) {
	for i, entry := range a.config.Accept {
		if !namesPage(entry, page) {
			continue
		}
		places := findWords(page.Doc, entry.Text)
		for j := range page.Figures {
			f := &page.Figures[j]
			// Words can accept only what is printed, not a row that is missing from a table near them.
			inText := entry.Text == "" || f.Span.End > f.Span.Start && overlaps(places, f.Span)
			if f.Status == output.OK || !inText || !isBelow(f.Pointer, entry.Pointer) {
				continue
			}
			if namesFile(entry, page.Path) || namesFile(entry, f.Path) || f.UsedAt != nil && namesFile(entry, f.UsedAt.Path) {
				a.accept(i, &f.Figure)
			}
		}
	}
}

func (a *Accepts) accept(entry int, f *output.Figure) {
	a.used[entry] = true
	if f.Status != output.Accepted {
		f.Status, f.Message = output.Accepted, "accepted: "+a.config.Accept[entry].Reason
	}
}

func isBelow(pointer, pattern string) bool {
	parsed, err := record.ParsePattern(pattern)
	return err == nil && parsed.Covers(pointer)
}

// findWords finds some words, given as they are rendered or with their Markdown.
func findWords(doc *document.Document, words string) []document.Span {
	spellings := []string{words}
	if rendered, err := document.Parse(document.Markdown, words); err == nil {
		spellings = append(spellings, strings.Trim(strings.TrimSpace(rendered.Text), "|"))
	}
	var places []document.Span
	for _, spelling := range spellings {
		m := matcher{template: &template{}, typeset: doc.Format == document.LaTeX}
		m.addText(strings.TrimSpace(spelling))
		if len(m.parts) > 0 && len(places) == 0 {
			for _, o := range m.findAll(doc.Text, []document.Span{{End: len(doc.Text)}}) {
				places = append(places, o.Span)
			}
		}
	}
	return places
}

// Unused warns of the entries that matched nothing.
func (a *Accepts) Unused() []output.Finding {
	var findings []output.Finding
	for i, entry := range a.config.Accept {
		if place := cmp.Or(entry.Text, entry.Pointer); !a.used[i] {
			message := fmt.Sprintf("the accept entry for %s in %s matches no figure that needs it", quote(place), entry.File)
			finding := UnusedAccept.Finding(output.Warning, a.config.Name, entry.File+"\x00"+place, message)
			findings = append(findings, finding.At(entry.Line, 0, ""))
		}
	}
	return findings
}
