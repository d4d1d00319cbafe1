package blocks

import (
	"fmt"
	"slices"

	"pubcheck/internal/drift"
	"pubcheck/internal/output"
)

const about = "A block is a passage of a page, of which only the place and the hash were published. A need is something that a " +
	"task's searcher must learn, and its gold blocks, marked with a diamond, were labelled as its evidence. " +
	"A need still has evidence if one of them was found."

// Section words the result for people.
func (r *Result) Section() drift.Section {
	total := r.Summary
	noNeeds := "No label names a gold block, so there is no share of needs."
	if total.NeedsUnchecked > 0 {
		noNeeds = "The evidence of " + output.Count(total.NeedsUnchecked, "need") + " could not be checked."
	}
	section := drift.Section{
		Title: "Blocks", About: about, PagesTitle: "Pages that lost blocks", Counts: total.counts(), Pages: r.pagesOnce(),
		Shares: []drift.Share{{
			Label: "of needs still have evidence", Otherwise: noNeeds,
			Part: total.NeedsWithEvidence, Whole: total.NeedsWithEvidence + total.NeedsLost, Unchecked: total.NeedsUnchecked,
		}, {
			Label: "of blocks were found", Otherwise: "None of " + output.Count(total.Blocks, "block") + " could be checked.",
			Part: total.found(), Whole: total.checked(), Unchecked: total.Unchecked,
		}},
		Lists: []drift.List{r.weakenedNeeds()},
	}
	if total.Archived > 0 {
		section.Remarks = append(section.Remarks, "Found only in the web archive: "+output.Count(total.Archived, "block")+".")
	}
	if total.Restored != nil {
		section.Remarks = append(section.Remarks, "Restored the text of "+output.Count(*total.Restored, "block")+". It is not for publishing.")
	}
	return section
}

func (t Tally) counts() drift.Counts {
	return drift.Counts{
		{Status: string(Intact), Count: t.Intact, Meaning: "the same text at the same place"},
		{Status: string(Moved), Count: t.Moved, Meaning: "the same text elsewhere on the page"},
		{Status: string(Changed), Count: t.Changed, Meaning: "the text is nowhere on the page"},
		{Status: string(Unreachable), Count: t.Unreachable, Meaning: "the page is gone"},
		{Status: string(Unchecked), Count: t.Unchecked, Meaning: "nothing is known, so it is left out of the shares"},
	}
}

// weakenedNeeds lists the needs that have lost gold blocks, those without any left first.
func (r *Result) weakenedNeeds() drift.List {
	var gone, fewer [][]string
	for _, need := range r.Needs {
		name := need.NeedID
		if need.Text != "" {
			name += " “" + need.Text + "”"
		}
		evidence := fmt.Sprintf("%d of %s found", need.Found, output.Count(need.Gold, "gold block"))
		if need.Unchecked > 0 {
			evidence += fmt.Sprintf(", %d unchecked", need.Unchecked)
		}
		if need.lost() {
			gone = append(gone, []string{need.TaskID, name, evidence + ": no evidence left"})
		} else if need.Found+need.Unchecked < need.Gold {
			fewer = append(fewer, []string{need.TaskID, name, evidence})
		}
	}
	return drift.List{Title: "Needs that lost evidence", Columns: []string{"Task", "Need", "Evidence"}, Rows: append(gone, fewer...)}
}

// pagesOnce joins the tasks that cite one URL.
func (r *Result) pagesOnce() (pages []drift.Page) {
	var order []string
	byURL := map[string][]Page{}
	for _, page := range r.Pages {
		if byURL[page.URL] == nil {
			order = append(order, page.URL)
		}
		byURL[page.URL] = append(byURL[page.URL], page)
	}
	for _, address := range order {
		pages = append(pages, joinPages(byURL[address]))
	}
	return pages
}

func joinPages(copies []Page) drift.Page {
	joined := drift.Page{URL: copies[0].URL}
	var tally Tally
	var remarks []string
	goldLost := 0
	for _, page := range copies {
		tally.add(page.Blocks)
		joined.Where = slices.Compact(append(joined.Where, page.TaskID))
		joined.Lost = joined.Lost || page.Status.lost() || page.Wayback != "" && page.Status != Unchecked
		joined.Unchecked = joined.Unchecked || page.Status == Unchecked
		remarks = append(remarks, page.Reason)
		if page.Wayback != "" {
			remarks = append(remarks, "archive: "+page.Wayback)
		}
		for _, block := range page.Blocks {
			joined.Pieces = append(joined.Pieces, block.piece())
			if block.Gold && block.Status.lost() {
				goldLost++
			}
		}
	}
	if goldLost > 0 {
		remarks = slices.Insert(remarks, 0, output.Count(goldLost, "gold block")+" lost")
	}
	joined.Counts, joined.Remarks = tally.counts().Phrase(), drift.JoinRemarks(remarks...)
	return joined
}

func (b Block) piece() drift.Piece {
	class, title := string(b.Status), fmt.Sprintf("%s: %s, %d characters from %d", b.BlockID, b.Status, b.Length, b.Start)
	if b.Status == Moved {
		title += fmt.Sprintf(", now from %d", *b.NewStart)
	}
	if b.Live != "" {
		class, title = class+" archived", title+" in the archive; live: "+string(b.Live)
	}
	if b.Gold {
		class, title = class+" gold", title+", gold"
	}
	return drift.Piece{Class: class, Title: title, Weight: b.Length}
}
