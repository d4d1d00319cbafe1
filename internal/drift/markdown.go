package drift

import (
	"fmt"
	"io"
	"strings"

	"pubcheck/internal/output"
)

// writeMarkdown gives the report for an issue, a job summary or a README.
func (r *Report) writeMarkdown(w io.Writer, sections []Section) error {
	var out strings.Builder
	paragraph := func(text string) {
		if text != "" {
			out.WriteString(text + "\n\n")
		}
	}
	_, verdict := r.verdict()
	paragraph("# Page drift")
	paragraph("Compared with " + output.Markdown(listed(r.Sources)) + ". " + verdict)
	for _, note := range r.Notes {
		paragraph(output.Markdown(note))
	}
	for _, section := range sections {
		sentences := []string{"**" + section.Shares[0].sentence() + "**"}
		for _, share := range section.Shares[1:] {
			sentences = append(sentences, share.sentence())
		}
		paragraph(strings.Join(append(sentences, section.Remarks...), " "))
		totals := List{Title: section.Title, Columns: []string{"Status", section.Title, "Meaning"}}
		for _, entry := range section.Counts {
			totals.Rows = append(totals.Rows, []string{entry.Status, output.Grouped(entry.Count), entry.Meaning})
		}
		for _, list := range append([]List{totals}, section.tables()...) {
			writeTable(&out, list)
		}
		paragraph(section.omittedSentence())
	}
	writeTable(&out, r.notDone())
	_, err := io.WriteString(w, strings.TrimSuffix(out.String(), "\n"))
	return err
}

// codeSpan keeps a URL readable and inert. It escapes, as a URL may, what could end the span or the cell.
func codeSpan(address string) string {
	return "`" + strings.NewReplacer("`", "%60", "|", "%7C", "<", "%3C").Replace(output.Plain(address)) + "`"
}

func writeTable(out *strings.Builder, list List) {
	if len(list.Rows) == 0 {
		return
	}
	fmt.Fprintf(out, "## %s\n\n| %s |\n|%s\n", list.Title, strings.Join(list.Columns, " | "), strings.Repeat("---|", len(list.Columns)))
	for _, row := range list.Rows {
		for i, cell := range row {
			if list.Columns[i] == "Page" && cell != "" {
				cell = codeSpan(cell)
			} else {
				cell = output.Markdown(cell)
			}
			out.WriteString("| " + cell + " ")
		}
		out.WriteString("|\n")
	}
	out.WriteString("\n")
}
