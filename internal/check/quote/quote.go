// Package quote reports passages of the private pages wherever a release quotes them.
package quote

import (
	"fmt"
	"io"
	"slices"

	"github.com/zeebo/blake3"

	"pubcheck/internal/check"
	"pubcheck/internal/files/tree"
	"pubcheck/internal/files/unwrap"
	"pubcheck/internal/output"
	"pubcheck/internal/scan/passage"
	"pubcheck/internal/scan/private"
	"pubcheck/internal/scan/window"
)

// Passages past this many in one file are folded into one finding.
const maxListed = 200

var quoted = output.Rule{
	Check: "page-text", Name: "quoted",
	About: "With --raw: 100 letters and digits, or 50 Chinese characters, of a private page, " +
		"however they are wrapped, marked up or escaped. The titles and snippets of search results are exempt.",
	Remedy: "Remove or shorten the quotation; a block id or a hash can stand for it.",
}

// New returns the check, which is idle without private texts.
func New(texts *private.Texts, layout private.Layout) check.Check {
	return check.Check{
		Rules: []output.Rule{quoted}, Leaks: true, LacksInput: texts == nil,
		Start: func(release *check.Release) (check.Examiner, error) {
			if texts == nil {
				if len(release.Config.Strip) > 0 || layout.Recognises(pathsOf(release.Files)) {
					release.Note("Quotations of the private pages were not searched for; --raw DIR does that.")
				}
				return check.Examiner{}, nil
			}
			return check.Examiner{Want: func(file tree.File, part unwrap.Part) func(io.Reader) error {
				reader := partReader{Texts: texts, layout: layout, release: release, commit: file.Commit, part: part}
				return reader.read
			}}, nil
		},
	}
}

func pathsOf(files []tree.File) []string {
	paths := make([]string, len(files))
	for i, file := range files {
		paths[i] = file.Path
	}
	return paths
}

type partReader struct {
	*private.Texts
	layout  private.Layout
	release *check.Release
	commit  string
	part    unwrap.Part

	listed int
	rest   output.Finding
	// restHash covers every folded passage, so that allowing today's does not allow tomorrow's.
	restHash *blake3.Hasher
}

func (r *partReader) read(content io.Reader) error {
	err := window.Scan(content, r.find, func(window *window.Window, matches []passage.Match) {
		for _, match := range matches {
			start := window.Locate(match.Start)
			// A match may begin in the key before a snippet, so its middle says where it is.
			if !r.layout.IsSnippet(r.part.Path, window.Locate(min(match.Middle, window.End-1)).Pointer) {
				r.report(match, start)
			}
		}
	})
	if r.restHash != nil {
		r.rest.Fingerprint = quoted.Finding(output.Error, r.part.Path, string(r.restHash.Sum(nil)), "").Fingerprint
		r.release.Report(r.rest)
	}
	return err
}

func (r *partReader) find(window *window.Window) []passage.Match {
	return slices.DeleteFunc(r.Pages.Find(window.Data), func(match passage.Match) bool {
		return !window.Owns(match.Start) || r.Snippets.Holds(match)
	})
}

func (r *partReader) report(match passage.Match, at window.Position) {
	if r.restHash != nil {
		r.rest.More++
		_, _ = r.restHash.Write(match.Letters)
		return
	}
	message := fmt.Sprintf("quotes the private text at %s (length %s)", match.Source, output.Grouped(match.Length))
	if r.part.Kind != unwrap.Content {
		message, at = "the "+r.part.Label+" "+message, window.Position{}
	}
	finding := quoted.Finding(output.Error, r.part.Path, string(match.Letters), message).At(at.Line, at.Column, at.Pointer)
	finding.Commit = r.commit
	r.listed++
	if r.listed <= maxListed {
		r.release.Report(finding)
		return
	}
	r.rest, r.restHash = finding, blake3.New()
	_, _ = r.restHash.Write(match.Letters)
}
