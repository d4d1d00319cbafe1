// Package view writes a verification as one HTML page that needs nothing else, not even a script.
//
// A document's own markup never reaches the page. It is drawn again from its rendered text and a
// fixed list of elements, so it can run no script and load nothing.
package view

import (
	"cmp"
	_ "embed"
	"fmt"
	"html"
	"io"
	"slices"
	"strings"

	"pubcheck/internal/data/document"
	"pubcheck/internal/output"
	"pubcheck/internal/verify/claim"
)

//go:embed view.css
var stylesheet string

// Report is what a page shows.
type Report struct {
	// Command made the report. It is "verify" unless given.
	Command string
	// Folder names the work if no document has a title.
	Folder string
	// Intro is a sentence that stands above everything else.
	Intro string
	// Result must be masked already. Mask is applied to all else.
	Result *output.Result
	Mask   func(string) string
	// Pages must list their uncovered numbers.
	Pages []*claim.Page
	Notes []Note
}

// Note is drawn above a part of a document, such as a table.
type Note struct {
	Path  string
	Span  document.Span
	Title string
	Lines []string
}

// statuses are in the order of urgency.
var statuses = [...]output.Status{output.Mismatch, output.Failed, output.Accepted, output.Uncovered, output.OK}

// wording names a status for a reader.
func wording(status output.Status) string {
	switch status {
	case output.OK:
		return "agrees"
	case output.Mismatch:
		return "disagrees"
	case output.Failed:
		return "not checked"
	case output.Uncovered:
		return "unbacked"
	}
	return string(status)
}

func isProblem(status output.Status) bool { return status != output.OK && status != output.Uncovered }

type writer struct {
	strings.Builder
	mask func(string) string
}

// printf escapes every string among its arguments.
func (w *writer) printf(format string, args ...any) {
	for i, arg := range args {
		if text, ok := arg.(string); ok {
			args[i] = escape(text)
		}
	}
	fmt.Fprintf(&w.Builder, format, args...)
}

// escape also defuses controls and workflow commands, since the page may be printed in a log.
func escape(text string) string {
	lines := strings.Split(strings.ReplaceAll(strings.ReplaceAll(text, "\r", " "), "\t", "    "), "\n")
	for i, line := range lines {
		lines[i] = html.EscapeString(output.Plain(line))
	}
	return strings.Join(lines, "\n")
}

// remembering spares the cost of masking a query or a path again for each of its figures.
func remembering(mask func(string) string) func(string) string {
	known := map[string]string{"": ""}
	return func(text string) string {
		if _, ok := known[text]; !ok {
			known[text] = mask(text)
		}
		return known[text]
	}
}

// Write shows the documents with their figures marked, after a list of what needs a look.
func Write(out io.Writer, report Report) error {
	w := &writer{mask: remembering(report.Mask)}
	sheets := make([]*sheet, len(report.Pages))
	for i, page := range report.Pages {
		sheets[i] = newSheet(i, page, report.Notes, w.mask)
	}
	chain(sheets)
	command, work := "pubcheck "+cmp.Or(report.Command, "verify"), w.mask(workOf(report))
	class, verdict := verdictOf(report.Result)
	w.printf(`<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; base-uri 'none'; form-action 'none'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>%s: %s (%s)</title>
<style>
`, verdict, work, command)
	w.WriteString(stylesheet + "</style>\n<body>\n")
	w.printf(`<header><p class="tool">%s</p><h1 class="%s">%s</h1><p class="work">%s</p>`, command, class, verdict, work)
	w.summary(report)
	w.WriteString("</header>\n<main>\n")
	if report.Intro != "" {
		w.printf(`<p class="sheet intro">%s</p>`, w.mask(report.Intro))
	}
	w.problems(report.Result, sheets)
	w.unbacked(sheets)
	for _, s := range sheets {
		w.printf(`<section class="sheet"><h2 class="name">%s</h2><article>`, w.mask(s.page.Path))
		s.write(w)
		w.WriteString("</article></section>\n")
	}
	w.recomputed(report.Result.Figures)
	// Closing a card is a link to this element, which is always in view, so nothing scrolls.
	w.WriteString("</main>\n" + `<span id="close" tabindex="-1"></span>` + "\n</body>\n</html>\n")
	_, err := io.WriteString(out, w.String())
	return err
}

func workOf(report Report) string {
	for _, page := range report.Pages[:min(len(report.Pages), 1)] {
		for _, part := range page.Doc.Parts {
			if title := strings.Join(strings.Fields(part.Title), " "); part.Level == 1 && title != "" {
				return title
			}
		}
	}
	return report.Folder
}

func verdictOf(result *output.Result) (class output.Status, verdict string) {
	switch result.Exit() {
	case output.Passed:
		return output.OK, "Passed"
	case output.Failure:
		return output.Mismatch, "Failed"
	}
	return output.Accepted, "Not finished"
}

// reason explains a verdict that the counts of figures do not.
func reason(result *output.Result) string {
	switch {
	case result.Exit() == output.Passed || result.Tally(output.Mismatch)+result.Tally(output.Failed) > 0:
		return ""
	case result.Count(output.Error) > 0:
		return "No figure disagrees, but the files have " + output.Count(result.Count(output.Error), "error") + "."
	case result.Exit() == output.Unfinished && len(result.Unread) > 0:
		return "What could not be read may hide a fault."
	case result.Exit() == output.Unfinished:
		return "No figure could be compared with data."
	}
	var causes []string
	add := func(count int, noun string) {
		if count > 0 {
			causes = append(causes, output.Count(count, noun))
		}
	}
	add(result.Tally(output.Uncovered), "unbacked number")
	add(result.Count(output.Warning), "warning")
	add(len(result.Unverifiable), "unverifiable part")
	return "No figure disagrees, but --strict fails on " + strings.Join(causes, " and ") + "."
}

func (w *writer) summary(report Report) {
	if why := reason(report.Result); why != "" {
		w.printf(`<p class="reason">%s</p>`, why)
	}
	counts := map[output.Status]int{}
	for _, status := range statuses {
		counts[status] = report.Result.Tally(status)
	}
	// The result lists the unbacked numbers only under --coverage.
	counts[output.Uncovered] = 0
	for _, page := range report.Pages {
		for _, f := range page.Figures {
			if f.Status == output.Uncovered {
				counts[f.Status]++
			}
		}
	}
	w.WriteString(`<div class="bar">`)
	for _, status := range slices.Backward(statuses[:]) {
		if counts[status] > 0 {
			w.printf(`<i class="%s" style="flex:%d"></i>`, status, counts[status])
		}
	}
	w.WriteString(`</div><dl>`)
	for _, status := range slices.Backward(statuses[:]) {
		if counts[status] > 0 || status == output.OK || status == output.Mismatch {
			w.printf(`<dt><span class="figure %s">%s</span><dd>%s`, status, wording(status), output.Grouped(counts[status]))
		}
	}
	w.WriteString(`</dl>`)
	if len(report.Pages) > 0 {
		w.WriteString(`<p class="help">Select a number, or reach it with Tab, to see its value and where that comes from.</p>`)
	}
}
