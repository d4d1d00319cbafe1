package drift

import (
	"fmt"
	"io"
	"strings"

	"pubcheck/internal/output"
)

// Markdown writes the report for an issue, a job summary or a README.
func (r *Report) Markdown(w io.Writer) error {
	var out strings.Builder
	fmt.Fprintf(&out, "# Page drift\n\n**%s** %s\n\n", r.Summary.needsSentence(), r.Summary.blocksSentence())
	for _, paragraph := range append(append(r.Summary.extras(), r.Notes...), "Compared with "+r.Source+". "+r.verdict()) {
		out.WriteString(output.Markdown(paragraph) + "\n\n")
	}
	var totals, needs, pages, unchecked, unread [][]string
	for _, entry := range r.Summary.counts() {
		totals = append(totals, []string{string(entry.Status), output.Grouped(entry.Count)})
	}
	for _, need := range r.weakened() {
		needs = append(needs, []string{need.TaskID, need.NeedID, need.phrase()})
	}
	for _, page := range r.damaged() {
		pages = append(pages, []string{page.TaskID, page.URL, page.tally().phrase(), page.remarks()})
	}
	for _, group := range r.uncheckedByReason() {
		for _, page := range group.pages {
			unchecked = append(unchecked, []string{page.TaskID, page.URL, group.reason})
		}
	}
	for _, gap := range r.Unread {
		unread = append(unread, []string{gap.Path, gap.Reason})
	}
	writeTable(&out, "Blocks", []string{"Status", "Blocks"}, totals)
	writeTable(&out, "Needs that lost evidence", []string{"Task", "Need", "Evidence"}, needs)
	writeTable(&out, "Pages that lost blocks", []string{"Task", "Page", "Blocks", "Remarks"}, pages)
	writeTable(&out, "Unchecked pages", []string{"Task", "Page", "Reason"}, unchecked)
	writeTable(&out, "Not done", []string{"File", "Reason"}, unread)
	_, err := io.WriteString(w, strings.TrimSuffix(out.String(), "\n"))
	return err
}

func writeTable(out *strings.Builder, title string, columns []string, rows [][]string) {
	if len(rows) == 0 {
		return
	}
	fmt.Fprintf(out, "## %s\n\n| %s |\n|%s\n", title, strings.Join(columns, " | "), strings.Repeat("---|", len(columns)))
	for _, row := range rows {
		for _, cell := range row {
			out.WriteString("| " + output.Markdown(cell) + " ")
		}
		out.WriteString("|\n")
	}
	out.WriteString("\n")
}
