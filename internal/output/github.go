package output

import (
	"fmt"
	"io"
	"path"
	"strings"
)

// GitHub shows ten annotations of a level for a step and logs the rest. It cuts a message at 4,096
// characters, and drops a job summary of over 1 MiB.
const (
	maxAnnotations     = 200
	maxAnnotationText  = 3500
	maxJobSummaryBytes = 500_000
)

// GitHub writes the result as workflow annotations. Paths get the prefix, as in SARIF.
func (r *Result) GitHub(w io.Writer, prefix string) error {
	message := strings.NewReplacer("%", "%25")
	property := strings.NewReplacer("%", "%25", ":", "%3A", ",", "%2C")
	levels := map[Severity]string{Error: "error", Warning: "warning", note: "notice"}
	var out strings.Builder
	problems := byUrgency(r.problems())
	for i, f := range problems {
		if i == maxAnnotations {
			fmt.Fprintf(&out, "… and %s more; --format json lists them\n", Grouped(len(problems)-i))
			break
		}
		file, line, column, text := r.annotation(f)
		fmt.Fprintf(&out, "::%s file=%s", levels[f.Severity], property.Replace(Plain(path.Join(prefix, file))))
		if line > 0 {
			fmt.Fprintf(&out, ",line=%d,col=%d", line, max(column, 1))
		}
		fmt.Fprintf(&out, ",title=%s::%s\n", property.Replace(f.ruleID()),
			message.Replace(fmt.Sprintf("%.*s", maxAnnotationText, Plain(text))))
	}
	for _, text := range r.notesAndAdvice() {
		fmt.Fprintf(&out, "::notice title=pubcheck::%s\n", message.Replace(Plain(text)))
	}
	for _, text := range append(r.totals(), r.verdict()) {
		fmt.Fprintln(&out, Plain(text))
	}
	_, err := io.WriteString(w, out.String())
	return err
}

// JobSummary writes the result as Markdown for the page of a workflow run.
func (r *Result) JobSummary(w io.Writer) error {
	var out strings.Builder
	fmt.Fprintf(&out, "## pubcheck: %s\n\n", r.verdict())
	for _, text := range append(r.totals(), r.notesAndAdvice()...) {
		fmt.Fprintf(&out, "- %s\n", Markdown(text))
	}
	problems := byUrgency(r.problems())
	if len(problems) > 0 {
		out.WriteString("\n| Level | Rule | File | Line | Message |\n|---|---|---|---|---|\n")
	}
	for i, f := range problems {
		if out.Len() > maxJobSummaryBytes {
			fmt.Fprintf(&out, "\n… and %s more.\n", Grouped(len(problems)-i))
			break
		}
		fmt.Fprintf(&out, "| %s | %s | %s | %s | %.*s |\n",
			f.Severity, f.ruleID(), Markdown(f.source()), f.position(), maxAnnotationText, Markdown(f.detail()))
	}
	_, err := io.WriteString(w, out.String()+"\n")
	return err
}
