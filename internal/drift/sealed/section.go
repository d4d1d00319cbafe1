package sealed

import (
	"fmt"

	"pubcheck/internal/drift"
	"pubcheck/internal/output"
)

// maxTextsListed bounds the details of the reports that are for people.
const maxTextsListed = 2000

const about = "A sealed text was published as small parts, each of which opens only with its own words from the page. " +
	"A passage whose words are still there but whose numbers differ counts as changed, not as found."

// Section words the result for people. It lists only the pages of texts that are not whole, or needed the archive.
func (r *Result) Section() drift.Section {
	total := r.Summary
	section := drift.Section{
		Title: "Texts", About: about, PagesTitle: "Pages that lost text", Counts: total.counts(),
		Shares: []drift.Share{{
			Label: "of sealed texts came back whole", Otherwise: "None of " + output.Count(total.Texts, "sealed text") + " could be checked.",
			Part: total.Whole, Whole: total.Texts - total.Unchecked, Unchecked: total.Unchecked,
		}},
	}
	if total.Characters > 0 {
		section.Shares = append(section.Shares, drift.Share{Label: "of their characters were found", Part: total.CharactersFound, Whole: total.Characters})
	}
	if total.Archived > 0 {
		section.Remarks = append(section.Remarks, "Found in the web archive, wholly or in part: "+output.Count(total.Archived, "text")+".")
	}
	if total.Restored != nil {
		section.Remarks = append(section.Remarks, "Restored "+output.Count(*total.Restored, "whole text")+". They are not for publishing.")
	}

	var order []string
	byURL, listed := map[string][]Text{}, 0
	for text := range r.all() {
		switch {
		case text.Status == Whole && text.Archived == 0:
		case listed == maxTextsListed:
			section.Omitted++
		default:
			text = r.masked(text)
			if byURL[text.URL] == nil {
				order = append(order, text.URL)
			}
			byURL[text.URL] = append(byURL[text.URL], text)
			listed++
		}
	}
	for _, address := range order {
		section.Pages = append(section.Pages, pageOf(byURL[address]))
	}
	return section
}

func (s Summary) counts() drift.Counts {
	return drift.Counts{
		{Status: string(Whole), Count: s.Whole, Meaning: "every character came back"},
		{Status: string(Partial), Count: s.Partial, Meaning: "some passages are no longer on the page"},
		{Status: string(Lost), Count: s.Lost, Meaning: "none of it is on the page, or the page is gone"},
		{Status: string(Unchecked), Count: s.Unchecked, Meaning: "not enough is known, so it is left out of the shares"},
	}
}

func pageOf(texts []Text) drift.Page {
	page := drift.Page{URL: texts[0].URL}
	var total Summary
	var remarks []string
	for _, text := range texts {
		total.add(text)
		place := fmt.Sprintf("%s:%d", text.Path, text.Line)
		if len(page.Where) == 0 || page.Where[len(page.Where)-1] != place {
			page.Where = append(page.Where, place)
		}
		page.Lost, page.Unchecked = page.Lost || text.Status != Unchecked, page.Unchecked || text.Status == Unchecked
		page.Pieces = append(page.Pieces, text.pieces(place+" "+text.Pointer)...)
		remarks = append(remarks, text.Reason)
		if text.Changed > 0 {
			remarks = append(remarks, "a passage has changed: its words are the same, but its numbers differ")
		}
		if text.Wayback != "" {
			remarks = append(remarks, "archive: "+text.Wayback)
		}
	}
	page.Counts, page.Remarks = total.counts().Phrase(), drift.JoinRemarks(remarks...)
	if total.Partial > 0 && total.Characters > 0 {
		page.Counts += "; " + drift.Percent(total.CharactersFound, total.Characters) + " of the characters found"
	}
	return page
}

func (t Text) pieces(place string) (pieces []drift.Piece) {
	add := func(class, fate string, units int) {
		if units > 0 {
			pieces = append(pieces, drift.Piece{Class: class, Title: place + ": " + output.Count(units, "character") + " " + fate, Weight: units})
		}
	}
	add("whole", "found", t.Found)
	add("changed", "with other numbers", t.Changed)
	if t.Status == Unchecked {
		add("unchecked", "unchecked", t.Length-t.Found-t.Changed)
	} else {
		add("lost", "lost", t.Length-t.Found-t.Changed)
	}
	return pieces
}
