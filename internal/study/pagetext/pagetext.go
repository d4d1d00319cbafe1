// Package pagetext finds the text that strip removes from snapshots, wherever they lie.
package pagetext

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"sync"

	"pubcheck/internal/check"
	"pubcheck/internal/data/edit"
	"pubcheck/internal/data/record"
	"pubcheck/internal/data/source"
	"pubcheck/internal/files/tree"
	"pubcheck/internal/files/unwrap"
	"pubcheck/internal/output"
	"pubcheck/internal/study"
	"pubcheck/internal/text/wtf8"
)

// The remedy is the same for all, and a raw snapshot has hundreds.
const listedPerKind = 1

const publishStripped = "Publish what strip makes of the file, and keep the raw one out of the release and its history."

var (
	textRule = output.Rule{Check: "page-text", Name: "text", Remedy: publishStripped,
		About: "A snapshot has a key \"text\". Outside a study's folders, pages and blocks are known by their other keys."}
	headingRule = output.Rule{Check: "page-text", Name: "heading", Remedy: publishStripped,
		About: "A block of a snapshot has its heading."}
	titleRule = output.Rule{Check: "page-text", Name: "title", Remedy: publishStripped,
		About: "A fetched page of a snapshot has its title. The titles of search results may stay."}
	longRule = output.Rule{Check: "page-text", Name: "long-string", Remedy: "Run strip, which cuts such strings.",
		About: "A string in a snapshot is longer than 600 UTF-16 units."}
	longURLRule = output.Rule{Check: "page-text", Name: "long-url",
		Remedy: "Make sure that the URL does not carry a passage of the page.",
		About:  "A URL in a snapshot is longer than 600 UTF-16 units. It is a warning: labels and rows need the URL whole."}
)

// New returns the check.
func New() check.Check {
	return check.Check{
		Rules: []output.Rule{textRule, headingRule, titleRule, longRule, longURLRule}, Leaks: true,
		Start: func(release *check.Release) (check.Examiner, error) {
			return check.Examiner{Want: func(file tree.File, part unwrap.Part) func(io.Reader) error {
				if part.Kind != unwrap.Content {
					return nil
				}
				e := examination{path: part.Path, commit: file.Commit, snapshot: study.IsSnapshot(part.Path)}
				e.namedJSON = part.Rows || edit.IsJSON(part.Path)
				e.lines = part.Rows || source.FormatOf(part.Path) == source.JSONL
				return func(content io.Reader) error {
					defer release.ReportAll(&e.fold)
					return e.read(content)
				}
			}}, nil
		},
	}
}

// examination is the check of one part.
type examination struct {
	path, commit     string
	namedJSON, lines bool
	snapshot         bool // by its path
	fold             check.Findings
	broken           error // the first record that could hold text, and could not be read
}

// One JSON document or line is taken for a snapshot only if a page shows within so many bytes of its
// start. That is more than the longest page.
const headSize = record.LongLine

var heads = sync.Pool{New: func() any { return bufio.NewReaderSize(nil, headSize) }}

func (e *examination) read(content io.Reader) error {
	certain, format := e.snapshot, record.JSON
	if e.lines {
		format = record.JSONL
	}
	if !certain && !e.lines {
		// A copy of a snapshot may have any name, so the content decides.
		start := make([]byte, 64)
		n, _ := io.ReadFull(content, start)
		if text := bytes.TrimSpace(start[:n]); len(text) == 0 || text[0] != '{' && text[0] != '[' {
			return nil
		}
		buffered := heads.Get().(*bufio.Reader)
		defer heads.Put(buffered)
		buffered.Reset(io.MultiReader(bytes.NewReader(start[:n]), content))
		head, _ := buffered.Peek(headSize) // the driver reports a stream's damage by itself
		if !study.MayHoldPages(head) {
			return nil
		}
		content = buffered
		if line, _, _ := bytes.Cut(head, []byte("\n")); new(record.Scanner).Valid(line) {
			format = record.JSONL
		}
	}
	noPages := func(text []byte) bool { return !certain && !study.MayHoldPages(text) }
	err := record.Each(content, record.Options{Format: format, Split: true, Skip: noPages}, e.record)
	err = cmp.Or(err, e.broken)
	if _, broken := errors.AsType[*record.Fault](err); broken {
		if !certain && !e.namedJSON {
			return nil // not JSON after all
		}
		return fmt.Errorf("cannot be searched for page text: %w", err)
	}
	return err
}

func (e *examination) record(rec *record.Record) error {
	if e.snapshot || study.MayHoldPages(rec.Raw) {
		report := func(text study.Text) { e.reportText(rec, text) }
		if !study.FindText(rec.Raw, e.snapshot || isSnapshot(rec.Raw), report) {
			e.broken = cmp.Or(e.broken, rec.Err())
		}
	}
	return nil
}

// isSnapshot knows a snapshot by its keys.
func isSnapshot(raw []byte) bool {
	var harvested, pages bool
	for key, value := range record.Members(raw) {
		harvested = harvested || string(key) == "harvestedAt" && record.KindOf(value) == record.String
		pages = pages || string(key) == "pages" && record.KindOf(value) == record.Array
	}
	return harvested && pages
}

func (e *examination) reportText(rec *record.Record, text study.Text) {
	rule, severity, what := textRule, output.Error, ""
	switch text.Kind {
	case study.PageText:
		what = "the page has its text"
	case study.BlockText:
		what = "the block has its text"
	case study.OtherText:
		what = `a snapshot may have no key "text"`
	case study.PageTitle:
		rule, what = titleRule, "the page has its title"
	case study.BlockHeading:
		rule, what = headingRule, "the block has its heading"
	case study.LongURL:
		rule, severity = longURLRule, output.Warning
	case study.LongString:
		rule = longRule
	}
	if what == "" {
		what = fmt.Sprintf("a string of %s UTF-16 units, where the limit is %d",
			output.Grouped(wtf8.Units(record.Unquote(text.Value))), study.MaxString)
	}
	e.fold.Add(fmt.Sprint(text.Kind), 1, listedPerKind, func() output.Finding {
		line, column := rec.Position(text.Offset)
		return e.finding(rule, severity, what, rec.Pointer()+text.Pointer).At(line, column, rec.Pointer()+text.Pointer)
	})
}

func (e *examination) finding(rule output.Rule, severity output.Severity, message, identity string) output.Finding {
	finding := rule.Finding(severity, e.path, identity, message)
	finding.Commit = e.commit
	return finding
}
