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
	About: "A claim is repeated under several headings, " +
		"and a section beside them prints the same kind of figures but has no rows in the query.",
	Remedy: "Restore the section's data, or name its heading under the claim's skip.",
}

// orphan is a section that fits a claim, with the numbers that the claim would have compared there.
type orphan struct {
	document.Part
	numbers []document.Span
	message string
}

// findOrphans tries the claim on the sections beside those that it has checked, and keeps no verdict.
func (c *check) findOrphans(under underPath, groups []group, checkGroup place) {
	repeated := len(under)
	for repeated > 0 && len(under[repeated-1].columns()) == 0 {
		repeated--
	}
	if repeated == 0 || len(groups) == 0 {
		return
	}
	var scopes []document.Span
	for _, g := range groups {
		outer, _ := c.locate(under[:repeated], g.rows, nil) // the whole path was found
		scopes = append(scopes, outer.scopes...)
	}
	for _, part := range siblings(c.doc, merge(scopes)) {
		g, err := c.locate(under[repeated:], groups[0].rows, []document.Span{part.Span})
		if err != nil || c.skips(part.Title) {
			continue
		}
		message := fmt.Sprintf("the query returns no rows for the section %s; is data missing?", quote(part.Title))
		c.orphans = append(c.orphans, orphan{part, c.numbersFoundBy(checkGroup, g), c.signed(message)})
	}
}

func (c *check) numbersFoundBy(checkGroup place, g group) []document.Span {
	figures, left := c.figures, c.leftovers
	defer func() { c.figures, c.leftovers = figures, left }()
	c.figures = nil
	if checkGroup(g) != nil {
		return nil
	}
	var numbers []document.Span
	for _, f := range c.figures {
		if f.comparison != nil {
			numbers = append(numbers, f.Span)
		}
	}
	return numbers
}

// siblings lists the other sections that have the level and the parent of one among some merged scopes.
func siblings(doc *document.Document, scopes []document.Span) []document.Part {
	type family struct{ level, parent int }
	families, starts := map[family]bool{}, map[int]bool{}
	for _, scope := range scopes {
		starts[scope.Start] = true
	}
	for _, part := range doc.Parts {
		if starts[part.Start] && !part.IsFloat() {
			families[family{part.Level, part.Parent}] = true
		}
	}
	return slices.DeleteFunc(slices.Clone(doc.Parts), func(part document.Part) bool {
		return !families[family{part.Level, part.Parent}] || overlaps(scopes, part.Span)
	})
}

// orphanWarnings passes over a section whose numbers another claim or an accept entry is about.
func (p *Page) orphanWarnings(orphans []orphan) []output.Finding {
	if len(orphans) == 0 {
		return nil
	}
	var findings []output.Finding
	taken := p.judged(nil)
	for _, o := range orphans {
		if anyOutside(o.numbers, taken) {
			at := p.Doc.Place(o.Start)
			finding := UnbackedSection.Finding(output.Warning, at.Path, o.Title, o.message)
			findings = append(findings, finding.At(at.Line, at.Column, ""))
		}
	}
	return findings
}

func anyOutside(spans, merged []document.Span) bool {
	return slices.ContainsFunc(spans, func(s document.Span) bool { return !overlaps(merged, s) })
}
