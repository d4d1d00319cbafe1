package drift

import (
	"fmt"
	"io"
	"strings"

	"github.com/fatih/color"

	"pubcheck/internal/output"
)

const uncheckedShownForReason = 5

// Text writes the report for a terminal: the shares, what was lost or left unchecked, and the verdict.
func (r *Report) Text(w io.Writer, style output.Style) error {
	if style.Quiet && r.Exit() == output.Passed {
		return nil
	}
	var out strings.Builder
	line := func(format string, args ...any) { fmt.Fprintf(&out, format+"\n", args...) }
	heading := func(text string, count int) {
		if count > 0 {
			line("\n%s", style.Paint(output.Plain(text), color.Bold))
		}
	}
	line("%s\n%s", style.Paint(r.Summary.needsSentence(), color.Bold), r.Summary.blocksSentence())
	if r.Summary.checked() > 0 {
		line("Blocks: %s.", r.Summary.phrase())
	}
	for _, sentence := range r.Summary.extras() {
		line("%s", sentence)
	}

	needs, pages := r.weakened(), r.damaged()
	heading("Needs that lost evidence", len(needs))
	for _, need := range needs {
		line("  %s  %s", output.Plain(need.TaskID+" "+need.NeedID), need.phrase())
	}
	heading("Pages that lost blocks", len(pages))
	for _, page := range pages {
		line("  %s", output.Plain(page.TaskID+"  "+page.URL))
		line("    %s", strings.TrimSuffix(page.tally().phrase()+"; "+output.Plain(page.remarks()), "; "))
	}
	for _, group := range r.uncheckedByReason() {
		heading("Unchecked: "+group.reason, len(group.pages))
		for _, page := range group.pages[:min(len(group.pages), uncheckedShownForReason)] {
			line("  %s", output.Plain(page.TaskID+"  "+page.URL))
		}
		if more := len(group.pages) - uncheckedShownForReason; more > 0 {
			line("  … and %s; --format json lists them", output.Count(more, "more page"))
		}
	}
	heading("Not done", len(r.Unread))
	for _, gap := range r.Unread {
		line("  %s", output.Plain(gap.Path+": "+gap.Reason))
	}

	line("")
	for _, note := range r.Notes {
		line("%s %s", style.Paint("note:", color.Faint), output.Plain(note))
	}
	tint := map[output.Exit]color.Attribute{output.Passed: color.FgGreen, output.Failure: color.FgRed, output.Unfinished: color.FgYellow}
	line("%s", style.Paint(r.verdict(), tint[r.Exit()], color.Bold))
	_, err := io.WriteString(w, out.String())
	return err
}
