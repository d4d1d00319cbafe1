package drift

import (
	"fmt"
	"io"
	"strings"

	"github.com/fatih/color"

	"pubcheck/internal/output"
)

// How many pages a terminal shows.
const (
	lostPagesShown          = 50
	uncheckedShownForReason = 5
)

type terminal struct {
	strings.Builder
	style output.Style
}

func (t *terminal) line(format string, args ...any) {
	t.WriteString(output.Plain(fmt.Sprintf(format, args...)) + "\n")
}

func (t *terminal) heading(text string) {
	t.WriteString("\n" + t.style.Paint(output.Plain(text), color.Bold) + "\n")
}

// writeText gives the shares, what was lost or left unchecked, and the verdict.
func (r *Report) writeText(w io.Writer, sections []Section, style output.Style) error {
	exit, verdict := r.verdict()
	if style.Quiet && exit == output.Passed {
		return nil
	}
	out := &terminal{style: style}
	for i, section := range sections {
		if i > 0 {
			out.line("")
		}
		out.section(section)
	}
	if len(r.Unread) > 0 {
		out.heading("Not done")
	}
	for _, gap := range r.Unread {
		out.line("  %s: %s", gap.Path, gap.Reason)
	}
	out.line("")
	for _, note := range r.Notes {
		out.WriteString(style.Paint("note:", color.Faint) + " " + output.Plain(note) + "\n")
	}
	tint := map[output.Exit]color.Attribute{output.Passed: color.FgGreen, output.Failure: color.FgRed, output.Unfinished: color.FgYellow}
	_, err := io.WriteString(w, out.String()+style.Paint(verdict, tint[exit], color.Bold)+"\n")
	return err
}

func (t *terminal) section(section Section) {
	t.WriteString(t.style.Paint(section.Shares[0].sentence(), color.Bold) + "\n")
	for _, share := range section.Shares[1:] {
		t.line("%s", share.sentence())
	}
	if phrase := section.Counts.Phrase(); phrase != "" {
		t.line("%s: %s.", section.Title, phrase)
	}
	for _, remark := range section.Remarks {
		t.line("%s", remark)
	}
	for _, list := range section.Lists {
		if len(list.Rows) > 0 {
			t.heading(list.Title)
		}
		for _, row := range list.Rows {
			t.line("  %s", strings.Join(row, "  "))
		}
	}
	if lost := section.lostPages(); len(lost) > 0 {
		t.heading(section.PagesTitle)
		t.pages(lost, lostPagesShown, true)
	}
	for _, group := range section.uncheckedByReason() {
		t.heading("Unchecked: " + group.reason)
		t.pages(group.pages, uncheckedShownForReason, false)
	}
	if sentence := section.omittedSentence(); sentence != "" {
		t.line("")
		t.line("%s", sentence)
	}
}

func (t *terminal) pages(pages []Page, shown int, withDetails bool) {
	for _, page := range pages[:min(len(pages), shown)] {
		t.line("  %s", strings.TrimSpace(page.Place()+"  "+page.URL))
		if withDetails {
			t.line("    %s", JoinRemarks(page.Counts, page.Remarks))
		}
	}
	if more := len(pages) - shown; more > 0 {
		t.line("  … and %s; --format json lists them", output.Count(more, "more page"))
	}
}
