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
	text := output.Markdown
	fmt.Fprintf(&out, "# Page drift\n\n**%s** %s\n\n", r.Summary.needsSentence(), r.Summary.blocksSentence())
	for _, paragraph := range append(r.Summary.extras(), "Compared with "+text(r.Source)+". "+r.verdict()) {
		out.WriteString(paragraph + "\n\n")
	}
	for _, note := range r.Notes {
		out.WriteString(text(note) + "\n\n")
	}
	var totals, needs, pages, unchecked, unread [][]string
	for _, entry := range r.Summary.counts() {
		totals = append(totals, []string{string(entry.Status), output.Grouped(entry.Count)})
	}
	for _, need := range r.weakened() {
		needs = append(needs, []string{text(need.TaskID), text(need.NeedID), need.phrase()})
	}
	for _, page := range r.damaged() {
		pages = append(pages, []string{text(page.TaskID), codeSpan(page.URL), page.tally().phrase(), text(page.remarks())})
	}
	for _, group := range r.uncheckedByReason() {
		for _, page := range group.pages {
			unchecked = append(unchecked, []string{text(page.TaskID), codeSpan(page.URL), text(group.reason)})
		}
	}
	for _, gap := range r.Unread {
		unread = append(unread, []string{text(gap.Path), text(gap.Reason)})
	}
	writeTable(&out, "Blocks", []string{"Status", "Blocks"}, totals)
	writeTable(&out, "Needs that lost evidence", []string{"Task", "Need", "Evidence"}, needs)
	writeTable(&out, "Pages that lost blocks", []string{"Task", "Page", "Blocks", "Remarks"}, pages)
	writeTable(&out, "Unchecked pages", []string{"Task", "Page", "Reason"}, unchecked)
	writeTable(&out, "Not done", []string{"File", "Reason"}, unread)
	_, err := io.WriteString(w, strings.TrimSuffix(out.String(), "\n"))
	return err
}

// codeSpan keeps a URL readable and inert. It escapes, as a URL may, what could end the span or the cell.
func codeSpan(address string) string {
	return "`" + strings.NewReplacer("`", "%60", "|", "%7C", "<", "%3C").Replace(output.Plain(address)) + "`"
}

func writeTable(out *strings.Builder, title string, columns []string, rows [][]string) {
	if len(rows) == 0 {
		return
	}
	fmt.Fprintf(out, "## %s\n\n| %s |\n|%s\n", title, strings.Join(columns, " | "), strings.Repeat("---|", len(columns)))
	for _, row := range rows {
		out.WriteString("| " + strings.Join(row, " | ") + " |\n")
	}
	out.WriteString("\n")
}
