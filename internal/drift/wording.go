package drift

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"pubcheck/internal/output"
)

// The sentences here are shared by the text, Markdown and HTML views.

// percent rounds down, so that 100% means all.
func percent(part, whole int) string {
	return strconv.FormatFloat(float64(part*1000/whole)/10, 'f', -1, 64) + "%"
}

func (s Summary) needsChecked() int { return s.NeedsWithEvidence + s.NeedsLost }

func (s Summary) needsSentence() string {
	switch {
	case s.needsChecked()+s.NeedsUnchecked == 0:
		return "No label names a gold block, so there is no share of needs."
	case s.needsChecked() == 0:
		return "The evidence of " + output.Count(s.NeedsUnchecked, "need") + " could not be checked."
	}
	return fmt.Sprintf("%s of needs still have evidence: %s of %s%s.", percent(s.NeedsWithEvidence, s.needsChecked()),
		output.Grouped(s.NeedsWithEvidence), output.Grouped(s.needsChecked()), leftOut(s.NeedsUnchecked))
}

func (s Summary) blocksSentence() string {
	if s.checked() == 0 {
		return "None of " + output.Count(s.Blocks, "block") + " could be checked."
	}
	return fmt.Sprintf("%s of blocks were found: %s of %s%s.", percent(s.found(), s.checked()),
		output.Grouped(s.found()), output.Grouped(s.checked()), leftOut(s.Unchecked))
}

func leftOut(unchecked int) string {
	if unchecked == 0 {
		return ""
	}
	return ", leaving out " + output.Grouped(unchecked) + " unchecked"
}

// extras are the sentences about options that were used.
func (s Summary) extras() (sentences []string) {
	if s.Archived > 0 {
		sentences = append(sentences, "Found only in the web archive: "+output.Count(s.Archived, "block")+".")
	}
	if s.Restored != nil {
		sentences = append(sentences, "Restored the text of "+output.Count(*s.Restored, "block")+". It is not for publishing.")
	}
	return sentences
}

type statusCount struct {
	Status Status
	Count  int
}

func (t Tally) counts() []statusCount {
	return []statusCount{{Intact, t.Intact}, {Moved, t.Moved}, {Changed, t.Changed}, {Unreachable, t.Unreachable}, {Unchecked, t.Unchecked}}
}

// phrase is like "3 intact, 1 changed".
func (t Tally) phrase() string {
	var parts []string
	for _, entry := range t.counts() {
		if entry.Count > 0 {
			parts = append(parts, output.Grouped(entry.Count)+" "+string(entry.Status))
		}
	}
	return strings.Join(parts, ", ")
}

func (r *Report) verdict() string {
	total := r.Summary
	lost := output.Count(total.lost(), "block") + " lost"
	switch exit := r.Exit(); {
	case exit == output.Failure && r.MinFound < 1:
		return "Failed: " + lost + ", more than --min-found allows."
	case exit == output.Failure:
		return "Failed: " + lost + "."
	case total.Unchecked > 0:
		return "Not finished: " + output.Count(total.Unchecked, "block") + " unchecked."
	case len(r.Unread) > 0:
		return "Not finished: " + output.Count(len(r.Unread), "file") + " not done."
	case exit == output.Unfinished:
		return "Not finished: the study has no blocks."
	case total.lost() > 0:
		return "Passed: " + lost + ", which --min-found allows."
	}
	return "Passed: every block was found."
}

// remarks says what the counts of a page do not.
func (p Page) remarks() string {
	var parts []string
	goldLost := 0
	for _, block := range p.Blocks {
		if block.Gold && block.Status.lost() {
			goldLost++
		}
	}
	if goldLost > 0 {
		parts = append(parts, output.Count(goldLost, "gold block")+" lost")
	}
	if p.Reason != "" {
		parts = append(parts, p.Reason)
	}
	if p.Wayback != "" {
		parts = append(parts, "archive: "+p.Wayback)
	}
	return strings.Join(parts, "; ")
}

// damaged lists the pages that have lost blocks, or would have without the archive.
func (r *Report) damaged() []Page {
	return slices.DeleteFunc(slices.Clone(r.Pages), func(p Page) bool { return !p.Status.lost() && (p.Wayback == "" || p.Status == Unchecked) })
}

// weakened lists the needs that have lost gold blocks, those without any left first.
func (r *Report) weakened() []Need {
	var gone, fewer []Need
	for _, need := range r.Needs {
		if need.lost() {
			gone = append(gone, need)
		} else if need.Found+need.Unchecked < need.Gold {
			fewer = append(fewer, need)
		}
	}
	return append(gone, fewer...)
}

func (n Need) phrase() string {
	text := fmt.Sprintf("%d of %s found", n.Found, output.Count(n.Gold, "gold block"))
	if n.lost() {
		return text + ": no evidence left"
	}
	if n.Unchecked > 0 {
		return fmt.Sprintf("%s, %d unchecked", text, n.Unchecked)
	}
	return text
}

// uncheckedPages are those that were left unchecked for one reason.
type uncheckedPages struct {
	reason string
	pages  []Page
}

func (r *Report) uncheckedByReason() (groups []uncheckedPages) {
	for _, page := range r.Pages {
		if page.Status != Unchecked {
			continue
		}
		reason := page.remarks()
		i := slices.IndexFunc(groups, func(group uncheckedPages) bool { return group.reason == reason })
		if i < 0 {
			i, groups = len(groups), append(groups, uncheckedPages{reason: reason})
		}
		groups[i].pages = append(groups[i].pages, page)
	}
	return groups
}
