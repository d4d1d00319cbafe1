package drift

import (
	"bufio"
	_ "embed"
	"fmt"
	"html/template"
	"io"

	"pubcheck/internal/output"
)

//go:embed page.html
var pageTemplate string

// writeHTML gives one page that needs no other file, no script and no network.
func (r *Report) writeHTML(w io.Writer, sections []Section) error {
	page, err := template.New("").Funcs(template.FuncMap{
		"grouped": output.Grouped[int], "plain": output.Plain, "strip": strip,
		"tables": Section.tables, "omitted": Section.omittedSentence,
	}).Parse(pageTemplate)
	if err != nil {
		return err
	}
	exit, verdict := r.verdict()
	buffered := bufio.NewWriter(w)
	err = page.Execute(buffered, map[string]any{
		"Subject": r.Subject, "Sources": listed(r.Sources), "Notes": r.Notes, "NotDone": r.notDone(), "Sections": sections,
		"Verdict": verdict,
		"Outcome": map[output.Exit]string{output.Passed: "passed", output.Failure: "failed", output.Unfinished: "unfinished"}[exit],
	})
	if err != nil {
		return err
	}
	return buffered.Flush()
}

// strip draws each piece as wide as its text is long. There are too many for the template engine.
func strip(pieces []Piece) template.HTML {
	var html []byte
	for _, piece := range pieces {
		title := template.HTMLEscapeString(output.Plain(piece.Title))
		html = fmt.Appendf(html, `<i class="%s" style="flex-grow:%d" title="%s"></i>`, piece.Class, max(piece.Weight, 1), title)
	}
	return template.HTML(html)
}
