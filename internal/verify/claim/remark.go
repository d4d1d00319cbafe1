package claim

import (
	"fmt"
	"math"
	"slices"

	"pubcheck/internal/output"
)

// The rules for claims that pass, but prove less than they seem to.
var (
	ReadsNoData = output.Rule{
		Check: "consistency", Name: "claim-without-data",
		About:  "A claim's query reads no data file, so it only repeats the numbers that it is meant to check.",
		Remedy: "Compute the value from a table under data. Record a figure that has no data under accept.",
	}
	WideTolerance = output.Rule{
		Check: "consistency", Name: "wide-tolerance",
		About:  "A claim's within is half its value or more, so nearly any number would agree.",
		Remedy: "Make within smaller, or write it as a share of the value, such as 5%.",
	}
	IncompleteData = output.Rule{
		Check: "consistency", Name: "incomplete-data",
		About:  "A file that a claim reads is empty, or lacks a column that the claim calculates with.",
		Remedy: "Restore the file's rows, or narrow the table's pattern so that it leaves the file out.",
	}
)

// Rules lists the warnings of this package.
var Rules = []output.Rule{UnusedAccept, UnbackedSection, ReadsNoData, WideTolerance, IncompleteData}

// isNew reports whether a text has not been said in this check.
func (k *Checker) isNew(text string) bool {
	said := k.said[text]
	k.said[text] = true
	return !said
}

func (k *Checker) sayUnread(reason string) {
	if gap := (output.Gap{Path: k.config.Name, Reason: reason}); !slices.Contains(k.Unread, gap) {
		k.Unread = append(k.Unread, gap)
	}
}

func (k *Checker) note(text string) {
	if k.isNew(text) {
		k.Notes = append(k.Notes, text)
	}
}

// remarkOn adds the warnings and notes of one claim.
func (k *Checker) remarkOn(c *check) {
	warn := func(rule output.Rule, identity, message string) {
		if k.isNew(rule.Name + identity) {
			path := k.config.Name
			if path == "" {
				path = c.doc.Path
			}
			k.Findings = append(k.Findings, rule.Finding(output.Warning, path, identity, message).At(c.claim.Line, 0, ""))
		}
	}
	passes := slices.ContainsFunc(c.figures, func(f Figure) bool { return f.Status == output.OK })
	if passes && len(c.result.Tables) == 0 {
		warn(ReadsNoData, c.claim.SQL, "the query of a claim about "+c.doc.Path+" reads no data file")
	}
	if i := slices.IndexFunc(c.figures, isBarelyTested); i >= 0 {
		f := c.figures[i]
		warn(WideTolerance, c.claim.SQL+c.claim.Within, fmt.Sprintf("within: %s is half or more of %s, which is %s",
			c.claim.Within, f.Name, output.Show(f.Computed)))
	}
	for _, warning := range c.result.Warnings {
		warn(IncompleteData, warning, warning)
	}
	for _, text := range c.result.Notes {
		if k.isNew("of any claim: " + text) {
			k.note(c.signed(text))
		}
	}
	k.noteMargins(c)
}

func isBarelyTested(f Figure) bool {
	if f.comparison == nil {
		return false
	}
	const share = 0.5
	bothZero := f.computed == 0 && f.number.Value() == 0
	isWide := f.within.Absolute > 0 && f.within.Absolute >= share*math.Abs(f.computed) && !bothZero
	return isWide || f.within.Relative >= share
}

// noteMargins states the widest Monte Carlo error of each column, since text output lists no figure that agrees.
func (k *Checker) noteMargins(c *check) {
	widest := make([]*comparison, len(c.result.Columns))
	for _, f := range c.figures {
		if f.comparison == nil || f.within.Chance == 0 {
			continue
		}
		if other := widest[f.ref.column]; other == nil || f.within.Chance > other.within.Chance {
			widest[f.ref.column] = f.comparison
		}
	}
	for column, each := range widest {
		if each != nil {
			k.note(c.signed(fmt.Sprintf("%s in %s is resampled, and was compared within its Monte Carlo error of up to %s",
				c.result.Columns[column], c.doc.Path, c.margin(each))))
		}
	}
}

func (k *Checker) noteOmissions(page *Page) {
	for _, omission := range page.Doc.Omissions {
		k.note(omission.String() + ": " + omission.Reason)
	}
}
