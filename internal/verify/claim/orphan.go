package claim

import (
	"fmt"
	"slices"

	"pubcheck/internal/data/document"
	"pubcheck/internal/output"
)

// UnbackedSection is the rule for a section whose data has gone from a claim with under: "{column}".
// It only warns, since a section of cited results looks the same.
var UnbackedSection = output.Rule{
	Check: "consistency", Name: "unbacked-section",
	About:  "A claim is repeated under several headings, and a section beside them prints the same kind of figures but has no rows in the query.",
	Remedy: "Restore the section's data, or name its heading under the claim's skip.",
}

// orphan is a section that fits a claim, with the numbers that the claim would have compared there.
type orphan struct {
	section
	numbers []document.Span
	claimAt string
}

// findOrphans tries the claim on the sections beside those that it has checked, and keeps no verdict.
func (c *check) findOrphans(o *outline, groups []group, checkGroup place) {
	if len(groups) == 0 {
		return
	}
	var scopes []document.Span
	for _, g := range groups {
		scopes = append(scopes, g.scopes...)
	}
	figures, labelled := c.figures, c.labelled
	for _, s := range o.siblings(merge(scopes)) {
		c.figures = nil
		if c.skips(s.title) || checkGroup(group{rows: groups[0].rows, scopes: []document.Span{s.Span}}) != nil {
			continue
		}
		found := orphan{section: s, claimAt: c.where}
		for _, f := range c.figures {
			if f.number != nil {
				found.numbers = append(found.numbers, f.Span)
			}
		}
		c.orphans = append(c.orphans, found)
	}
	c.figures, c.labelled = figures, labelled
}

// siblings lists the other sections that have the level and the parent of one among some merged scopes.
func (o *outline) siblings(scopes []document.Span) []section {
	families, starts := map[[2]int]bool{}, map[int]bool{}
	for _, scope := range scopes {
		starts[scope.Start] = true
	}
	for _, s := range o.sections {
		if starts[s.Start] {
			families[[2]int{s.level, s.parent}] = true
		}
	}
	return slices.DeleteFunc(slices.Clone(o.sections), func(s section) bool {
		return !families[[2]int{s.level, s.parent}] || overlaps(scopes, s.Span)
	})
}

// warnOfOrphans passes over a section whose numbers another claim or an accept entry is about.
func (p *Page) warnOfOrphans(orphans []orphan) {
	taken := p.judged(nil)
	p.Findings = nil
	for _, o := range orphans {
		if slices.ContainsFunc(o.numbers, func(n document.Span) bool { return !overlaps(taken, n) }) {
			line, column := p.Doc.Position(o.Start)
			message := fmt.Sprintf("the query returns no rows for the section %s; is data missing? (claim at %s)", quote(o.title), o.claimAt)
			p.Findings = append(p.Findings, UnbackedSection.Finding(output.Warning, p.Path, o.title, message).At(line, column, ""))
		}
	}
}
