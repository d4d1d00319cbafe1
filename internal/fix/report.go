package fix

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"pubcheck/internal/output"
)

// Counts says how many leaks of each kind were replaced. Relative counts those of Paths that became relative.
type Counts struct {
	Secrets   int `json:"secrets"`
	Paths     int `json:"paths"`
	Relative  int `json:"relative"`
	Addresses int `json:"addresses"`
	Amounts   int `json:"amounts"`
}

func (c Counts) total() int { return c.Secrets + c.Paths + c.Addresses + c.Amounts }

func (c Counts) String() string {
	var parts []string
	add := func(count int, noun, more string) {
		if count > 0 {
			parts = append(parts, output.Count(count, noun)+more)
		}
	}
	add(c.Secrets, "secret", "")
	add(c.Relative, "path", " made relative")
	add(c.Paths-c.Relative, "login", "")
	add(c.Addresses, "address", "")
	add(c.Amounts, "amount", "")
	return strings.Join(parts, ", ")
}

// File is one that was changed.
type File struct {
	Path   string `json:"path"`
	Counts `json:",inline"`
	Diff   []Hunk `json:"diff,omitempty"`
	// NotShown counts the changes that Diff has no room for.
	NotShown int `json:"notShown,omitzero"`
}

// Left is a leak that is still there.
type Left struct {
	output.Finding `json:",inline"`
	Reason         string `json:"reason"`
}

// Report is what fixing a release did, or would do.
type Report struct {
	Written bool   `json:"written"`
	DryRun  bool   `json:"dryRun"`
	Copy    string `json:"copy,omitzero"`
	Files   []File `json:"files"`
	Left    []Left `json:"left"`
	// Revoke has the first place of each different secret.
	Revoke []output.Finding `json:"revoke"`
	// Broken says what the changes would have broken. If anything, nothing is written.
	Broken  []output.Gap `json:"broken"`
	Unread  []output.Gap `json:"unread"`
	Notes   []string     `json:"notes"`
	Summary Counts       `json:"summary"`

	// Secrets are values that Mask hides wherever they appear.
	Secrets []string `json:"-"`
}

// Sum adds up the counts of the files.
func (r *Report) Sum() {
	for _, file := range r.Files {
		r.Summary = Counts{
			r.Summary.Secrets + file.Secrets, r.Summary.Paths + file.Paths, r.Summary.Relative + file.Relative,
			r.Summary.Addresses + file.Addresses, r.Summary.Amounts + file.Amounts,
		}
	}
}

// Exit is Passed if no leak is left in the files. A dry run exits as the run itself would.
func (r *Report) Exit() output.Exit {
	switch {
	case len(r.Left)+len(r.Broken) > 0:
		return output.Failure
	case len(r.Unread) > 0:
		return output.Unfinished
	}
	return output.Passed
}

// Mask masks every text that comes from the user's files.
func (r *Report) Mask(mask func(string) string) {
	found := output.Result{Findings: slices.Clone(r.Revoke), Unread: r.Unread, Notes: r.Notes, Secrets: r.Secrets}
	for _, left := range r.Left {
		found.Findings = append(found.Findings, left.Finding)
	}
	found.Mask(mask)
	mask = found.Masker(mask)
	copy(r.Revoke, found.Findings)
	for i, finding := range found.Findings[len(r.Revoke):] {
		r.Left[i].Finding = finding
	}
	for i := range r.Files {
		file := &r.Files[i]
		file.Path = mask(file.Path)
		for k, hunk := range file.Diff {
			file.Diff[k] = Hunk{hunk.Line, mask(hunk.Before), mask(hunk.After)}
		}
	}
	output.MaskGaps(mask, r.Broken)
	r.Copy = mask(r.Copy)
}

// Lists in text end after so many lines.
const linesShown = 20

// Write renders the report as text or json.
func (r *Report) Write(w io.Writer, style output.Style) error {
	if style.Format == "json" {
		return output.WriteJSON(w, r)
	}
	var lines output.Lines
	if !style.Quiet && len(r.Broken) == 0 {
		r.writeFiles(&lines)
	}
	section(&lines, "Not fixed", r.leftLines(), linesShown)
	section(&lines, "The changes would break", gapLines(r.Broken), linesShown)
	section(&lines, "Not read in full", gapLines(r.Unread), linesShown)
	var secrets []string
	for _, f := range r.Revoke {
		secrets = append(secrets, fmt.Sprintf("%s  %s/%s  %s", f.Place(), f.Check, f.Rule, f.Message))
	}
	// Even a quiet run says this.
	section(&lines, "You must still revoke each key, since removing it does not undo a push or a copy", secrets, len(secrets))
	if !style.Quiet {
		for _, note := range r.Notes {
			lines.Addf("note: %s", note)
		}
	}
	if !style.Quiet || r.Exit() != output.Passed {
		lines.Addf("%s", r.verdict())
	}
	return lines.Write(w)
}

func (r *Report) writeFiles(lines *output.Lines) {
	var files []string
	for _, file := range r.Files {
		files = append(files, file.Path+"  "+file.String())
		if r.DryRun {
			lines.Addf("--- %s", file.Path)
			lines.Addf("+++ %s (%s)", file.Path, file.Counts)
			for _, hunk := range file.Diff {
				lines.Addf("@@ line %d @@", hunk.Line)
				lines.Addf("-%s", hunk.Before)
				lines.Addf("+%s", hunk.After)
			}
			if file.NotShown > 0 {
				lines.Addf("… and %s", output.Count(file.NotShown, "more change"))
			}
			lines.Addf("")
		}
	}
	if !r.DryRun {
		section(lines, "Fixed", files, linesShown)
	}
}

// leftLines has one line for each file and reason. An archive is one file.
func (r *Report) leftLines() (lines []string) {
	var firsts []Left
	counts := map[[2]string]int{}
	keyOf := func(left Left) [2]string {
		file, _, _ := strings.Cut(left.Path, "!")
		return [2]string{file, left.Reason}
	}
	for _, left := range r.Left {
		if counts[keyOf(left)] == 0 {
			firsts = append(firsts, left)
		}
		counts[keyOf(left)] += 1 + left.More
	}
	for _, left := range firsts {
		more := ""
		if count := counts[keyOf(left)]; count > 1 {
			more = ", and " + output.Grouped(count-1) + " more"
		}
		lines = append(lines,
			fmt.Sprintf("%s  %s/%s  %s%s: %s", left.Place(), left.Check, left.Rule, left.Message, more, left.Reason))
	}
	return lines
}

func gapLines(gaps []output.Gap) (lines []string) {
	for _, gap := range gaps {
		lines = append(lines, gap.Path+": "+gap.Reason)
	}
	return lines
}

func section(lines *output.Lines, title string, items []string, most int) {
	if len(items) == 0 {
		return
	}
	lines.Addf("%s:", title)
	for _, item := range items[:min(len(items), most)] {
		lines.Addf("  %s", item)
	}
	if len(items) > most {
		lines.Addf("  … and %s more; --format json lists them", output.Grouped(len(items)-most))
	}
	lines.Addf("")
}

func (r *Report) verdict() string {
	if len(r.Broken) > 0 {
		return "Nothing was written. Allow the findings that the data needs, or leave their check out with --skip."
	}
	verdict := fmt.Sprintf("Fixed %s: %s.", output.Count(len(r.Files), "file"), r.Summary)
	switch {
	case len(r.Files) == 0 && len(r.Left) == 0:
		verdict = "Nothing to fix."
	case len(r.Files) == 0:
		verdict = "No file was changed."
	case r.DryRun:
		verdict = fmt.Sprintf("Would fix %s: %s. Nothing was written.", output.Count(len(r.Files), "file"), r.Summary)
	}
	if r.Copy != "" && r.Written {
		verdict += " The copy is in " + r.Copy + "."
	}
	left := 0
	for _, leak := range r.Left {
		left += 1 + leak.More
	}
	if left > 0 {
		verdict += " Left for you: " + output.Count(left, "error") + "."
	}
	return verdict
}
