// Package view writes a verification as one HTML page that needs nothing else.
//
// A document's own markup never reaches the page. It is drawn again from its rendered text and a
// fixed list of elements, so it can run no script and load nothing.
package view

import (
	_ "embed"
	"fmt"
	"html"
	"io"
	"slices"
	"strings"

	"pubcheck/internal/output"
	"pubcheck/internal/verify/claim"
)

//go:embed view.css
var stylesheet string

// maxRows keeps a list of figures short enough for a browser.
const maxRows = 5000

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

type page struct {
	strings.Builder
	mask func(string) string
}

// printf escapes every string among its arguments.
func (p *page) printf(format string, args ...any) {
	for i, arg := range args {
		if text, ok := arg.(string); ok {
			args[i] = escape(text)
		}
	}
	fmt.Fprintf(&p.Builder, format, args...)
}

// escape also defuses controls and workflow commands, since the page may be printed in a log.
func escape(text string) string {
	lines := strings.Split(strings.NewReplacer("\r", " ", "\t", "    ").Replace(text), "\n")
	for i, line := range lines {
		lines[i] = html.EscapeString(output.Plain(line))
	}
	return strings.Join(lines, "\n")
}

// Write shows the pages with their figures marked. The result must be masked already; mask is
// applied to the pages, which must list their uncovered numbers.
func Write(w io.Writer, result *output.Result, pages []*claim.Page, mask func(string) string) error {
	p := &page{mask: mask}
	p.WriteString(`<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; base-uri 'none'; form-action 'none'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Verified figures</title>
<style>` + "\n" + stylesheet + "</style>\n<body>\n")
	p.summary(result, pages)
	p.WriteString("<main>\n")
	p.problems(result, pages)
	for i, shown := range pages {
		p.printf(`<section class="sheet"><h2 class="name">%s</h2><article>`, mask(shown.Path))
		p.document(i, shown)
		p.WriteString("</article></section>\n")
	}
	p.otherFigures(result, pages)
	p.WriteString("</main>\n</body>\n</html>\n")
	_, err := io.WriteString(w, p.String())
	return err
}

func (p *page) summary(result *output.Result, pages []*claim.Page) {
	counts := map[output.Status]int{}
	for _, status := range statuses {
		counts[status] = result.Tally(status)
	}
	counts[output.Uncovered] = 0
	for _, shown := range pages {
		for _, f := range shown.Figures {
			if f.Status == output.Uncovered {
				counts[f.Status]++
			}
		}
	}
	verdict := map[output.Exit][2]string{
		output.Passed: {"ok", "Passed"}, output.Failure: {"mismatch", "Failed"}, output.Unfinished: {"accepted", "Not finished"},
	}[result.Exit()]
	p.printf(`<header><p class="tool">pubcheck verify</p><h1 class="%s">%s</h1><div class="bar">`, verdict[0], verdict[1])
	for _, status := range slices.Backward(statuses[:]) {
		if counts[status] > 0 {
			p.printf(`<i class="%s" style="flex:%d"></i>`, status, counts[status])
		}
	}
	p.WriteString(`</div><dl>`)
	for _, status := range slices.Backward(statuses[:]) {
		if counts[status] > 0 || status == output.OK || status == output.Mismatch {
			p.printf(`<dt><span class="figure %s">%s</span><dd>%s`, status, wording(status), output.Grouped(counts[status]))
		}
	}
	p.WriteString(`</dl><p class="help">Point at a number, or reach it with Tab, to see its value and its query.</p></header>` + "\n")
}

// problems lists all that is neither fine nor merely unbacked, with links into the documents.
func (p *page) problems(result *output.Result, pages []*claim.Page) {
	anchors := map[string]string{}
	for i, shown := range pages {
		path := p.mask(shown.Path)
		for _, f := range shown.Figures {
			if f.Span.End > f.Span.Start {
				anchors[place(path, f.Line, f.Column, "")] = anchor(i, f.Span.Start)
			}
		}
	}
	list := &page{}
	row := func(status output.Status, label, where, target, text string) {
		list.printf(`<li><span class="figure %s">%s</span><div>`, status, label)
		if target != "" {
			list.printf(`<a href="#%s">%s</a>`, target, where)
		} else {
			list.printf(`<b>%s</b>`, where)
		}
		list.printf(" %s</div>\n", text)
	}
	listed := 0
	for _, f := range result.Figures {
		if f.Status != output.OK && f.Status != output.Uncovered {
			if listed++; listed <= maxRows {
				row(f.Status, wording(f.Status), place(f.Path, f.Line, f.Column, f.Pointer), anchors[place(f.Path, f.Line, f.Column, "")], f.Describe())
			}
		}
	}
	if listed > maxRows {
		row(output.Uncovered, "more", output.Count(listed-maxRows, "other figure"), "", "are listed by --format json.")
	}
	for _, f := range result.Findings {
		status := output.Accepted
		if f.Severity == output.Error {
			status = output.Mismatch
		}
		row(status, string(f.Severity), place(f.Path, f.Line, f.Column, f.Pointer), "", f.Message)
	}
	for _, gap := range result.Unread {
		row(output.Failed, "not read", gap.Path, "", gap.Reason)
	}
	for _, gap := range result.Unverifiable {
		row(output.Accepted, "unverifiable", gap.Path, "", gap.Reason)
	}
	for _, note := range result.Notes {
		row(output.Uncovered, "note", "", "", note)
	}
	if list.Len() > 0 {
		p.WriteString(`<section class="sheet"><h2 class="name">To look at</h2><ul class="problems">` + list.String() + "</ul></section>\n")
	}
}

// otherFigures tabulates those of report.json files, which have no document to be marked in.
func (p *page) otherFigures(result *output.Result, pages []*claim.Page) {
	shown := map[string]bool{}
	for _, document := range pages {
		shown[p.mask(document.Path)] = true
	}
	var paths []string
	byPath := map[string][]output.Figure{}
	for _, f := range result.Figures {
		if f.Pointer != "" && !shown[f.Path] {
			if byPath[f.Path] == nil {
				paths = append(paths, f.Path)
			}
			byPath[f.Path] = append(byPath[f.Path], f)
		}
	}
	for _, path := range paths {
		figures := byPath[path]
		p.printf(`<details class="sheet"><summary class="name">%s (%s)</summary><article><table><tr><th>Figure<th>Verdict<th>Values`,
			path, output.Count(len(figures), "figure"))
		for _, f := range figures[:min(len(figures), maxRows)] {
			p.printf("<tr><td><code>%s</code><td><span class=\"figure %s\">%s</span><td>%s\n", f.Pointer, f.Status, wording(f.Status), f.Describe())
		}
		p.WriteString("</table></article></details>\n")
	}
}

func place(path string, line, column int, pointer string) string {
	for _, number := range []int{line, column} {
		if number > 0 {
			path += fmt.Sprintf(":%d", number)
		}
	}
	return strings.TrimSpace(path + " " + pointer)
}

func anchor(document, offset int) string { return fmt.Sprintf("d%d-%d", document, offset) }
