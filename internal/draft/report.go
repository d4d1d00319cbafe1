package draft

import (
	"fmt"
	"io"
	"strings"

	"pubcheck/internal/output"
)

// Mask masks the names of files and the reasons.
func (p *Plan) Mask(mask func(string) string) {
	for i := range p.Files {
		p.Files[i].Path = mask(p.Files[i].Path)
	}
	output.MaskGaps(mask, p.Skipped)
}

// Exit is Passed: a file that gets no schema is no fault.
func (*Plan) Exit() output.Exit { return output.Passed }

// Write reports a plan that was carried out, as text or json.
func (p *Plan) Write(w io.Writer, style output.Style) error {
	if style.Format == "json" {
		return output.WriteJSON(w, p)
	}
	if style.Quiet {
		return nil
	}
	var lines output.Lines
	for _, file := range p.Files {
		lines.Addf("Wrote %s: %s", file.Path, file.About)
	}
	for _, name := range p.Kept {
		lines.Addf("Kept %s, which exists; move it aside to get a new draft", name)
	}
	var reasons []string
	paths := map[string][]string{}
	for _, gap := range p.Skipped {
		if paths[gap.Reason] == nil {
			reasons = append(reasons, gap.Reason)
		}
		paths[gap.Reason] = append(paths[gap.Reason], gap.Path)
	}
	for _, reason := range reasons {
		const shown = 5
		names := strings.Join(paths[reason][:min(shown, len(paths[reason]))], ", ")
		if more := len(paths[reason]) - shown; more > 0 {
			names += fmt.Sprintf(" and %d more (--format json lists all)", more)
		}
		lines.Addf("No schema for %s: %s", names, reason)
	}
	if len(p.Files) > 0 {
		lines.Addf("Next: look through the drafts, then run pubcheck.")
	}
	return lines.Write(w)
}
