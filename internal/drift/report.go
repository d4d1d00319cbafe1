package drift

import (
	"context"
	"fmt"
	"io"
	"reflect"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"pubcheck/internal/output"
)

// Subject is published data whose text can be looked for.
type Subject interface {
	// Files are the paths that Compare writes below Out.
	Files() []string
	// Compare looks for all of the text, and restores it unless out is nil. It adds its result to the report,
	// and fails only if it is interrupted or cannot write.
	Compare(ctx context.Context, search *Search, out *Out, report *Report) error
}

// Result is the outcome for one Subject. It holds no page text.
type Result interface {
	Mask(mask func(string) string)
	Totals() Totals
	// Members are structs with the result's keys at the top of the JSON report, and under its "summary".
	Members() (top, summary any)
	Section() Section
}

// Totals are what the verdict rests on.
type Totals struct {
	Noun                 string // what is counted: "block"
	All, Lost, Unchecked int
	LostAs               string  // "lost"
	Share                float64 // that was found of what was checked, which --min-found is compared with
}

// Report is the outcome of a run.
type Report struct {
	Results []Result
	Unread  []output.Gap
	Notes   []string
	// MinFound is the share of what was checked that must be found for the run to pass.
	MinFound float64
	// Subject and Sources say what was compared with what.
	Subject string
	Sources []string
}

// With at least this many pages checked and less than this share found, the cause is hardly the pages'.
const (
	minPagesForCause = 2
	maxShareForCause = 0.15
)

// NoteCause says what is likelier than drift when nearly everything differs. The first argument is the subject's own guess.
func (r *Report) NoteCause(whenChanged string, share float64, changedPages, unreachablePages int) {
	switch {
	case changedPages+unreachablePages < minPagesForCause || share >= maxShareForCause:
	case unreachablePages > changedPages:
		r.Notes = append(r.Notes, "Nearly every page is gone. Likely the site has moved, or the crawl was turned away: "+
			"open one of the URLs in a browser, or try --fetch --wayback.")
	default:
		r.Notes = append(r.Notes, "Nearly everything differs, which is seldom drift. "+whenChanged)
	}
}

// verdict gives the exit code and its sentence.
func (r *Report) verdict() (output.Exit, string) {
	var failed, allowed, unchecked, nouns []string
	for _, result := range r.Results {
		totals := result.Totals()
		lost := output.Count(totals.Lost, totals.Noun) + " " + totals.LostAs
		switch {
		case totals.Lost > 0 && (totals.Share < r.MinFound || r.MinFound == 1):
			failed = append(failed, lost)
		case totals.Lost > 0:
			allowed = append(allowed, lost)
		}
		if totals.Unchecked > 0 {
			unchecked = append(unchecked, output.Count(totals.Unchecked, totals.Noun))
		}
		if totals.All > 0 {
			nouns = append(nouns, totals.Noun)
		}
	}
	switch {
	case len(failed) > 0 && r.MinFound < 1:
		return output.Failure, "Failed: " + listed(failed) + ", more than --min-found allows."
	case len(failed) > 0:
		return output.Failure, "Failed: " + listed(failed) + "."
	case len(unchecked) > 0:
		return output.Unfinished, "Not finished: " + listed(unchecked) + " unchecked."
	case len(r.Unread) > 0:
		return output.Unfinished, "Not finished: " + output.Count(len(r.Unread), "file") + " not done."
	case len(nouns) == 0:
		return output.Unfinished, "Not finished: there is no text to look for."
	case len(allowed) > 0:
		return output.Passed, "Passed: " + listed(allowed) + ", which --min-found allows."
	}
	return output.Passed, "Passed: every " + listed(nouns) + " was found."
}

func listed(items []string) string { return strings.Join(items, " and ") }

// Exit is the verdict.
func (r *Report) Exit() output.Exit {
	exit, _ := r.verdict()
	return exit
}

// Mask passes every string that comes from the user's files through mask.
func (r *Report) Mask(mask func(string) string) {
	r.Subject = mask(r.Subject)
	output.MaskAll(mask, r.Sources)
	output.MaskAll(mask, r.Notes)
	output.MaskGaps(mask, r.Unread)
	for _, result := range r.Results {
		result.Mask(mask)
	}
}

// Write renders the report as text, json, markdown or html.
func (r *Report) Write(w io.Writer, style output.Style) error {
	if style.Format == "json" {
		return output.WriteJSON(w, r.members())
	}
	var sections []Section
	for _, result := range r.Results {
		sections = append(sections, result.Section())
	}
	switch style.Format {
	case "markdown":
		return r.writeMarkdown(w, sections)
	case "html":
		return r.writeHTML(w, sections)
	}
	return r.writeText(w, sections, style)
}

// merged is one JSON object with the fields of several structs.
type merged []any

func (r *Report) members() merged {
	var top, summary merged
	for _, result := range r.Results {
		own, counts := result.Members()
		top, summary = append(top, own), append(summary, counts)
	}
	return append(top, struct {
		Summary merged       `json:"summary"`
		Unread  []output.Gap `json:"unread"`
		Notes   []string     `json:"notes"`
	}{summary, r.Unread, r.Notes})
}

// MarshalJSONTo embeds the structs in one, so that their long lists are written as a stream.
func (m merged) MarshalJSONTo(encoder *jsontext.Encoder) error {
	fields := make([]reflect.StructField, len(m))
	for i, part := range m {
		fields[i] = reflect.StructField{Name: fmt.Sprint("Part", i), Type: reflect.TypeOf(part), Tag: `json:",embed"`}
	}
	whole := reflect.New(reflect.StructOf(fields)).Elem()
	for i, part := range m {
		whole.Field(i).Set(reflect.ValueOf(part))
	}
	return json.MarshalEncode(encoder, whole.Interface())
}

// Percent rounds down, so that 100% means all.
func Percent(part, whole int) string {
	return strconv.FormatFloat(float64(part*1000/whole)/10, 'f', -1, 64) + "%"
}

// Share is a headline: "83.3% of needs still have evidence: 20 of 24."
type Share struct {
	Label                  string // "of needs still have evidence"
	Part, Whole, Unchecked int
	Otherwise              string // the sentence if nothing was checked
}

// Figure is the share in per cent.
func (s Share) Figure() string {
	if s.Whole == 0 {
		return "–"
	}
	return Percent(s.Part, s.Whole)
}

// Detail gives the counts behind the figure.
func (s Share) Detail() string {
	if s.Whole == 0 {
		return s.Otherwise
	}
	detail := output.Grouped(s.Part) + " of " + output.Grouped(s.Whole)
	if s.Unchecked > 0 {
		detail += ", leaving out " + output.Grouped(s.Unchecked) + " unchecked"
	}
	return detail
}

func (s Share) sentence() string {
	if s.Whole == 0 {
		return s.Otherwise
	}
	return fmt.Sprintf("%s %s: %s.", s.Figure(), s.Label, s.Detail())
}
