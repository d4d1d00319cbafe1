// Package blocks finds the blocks of a published study in later pages, by their lengths and hashes.
package blocks

import (
	"slices"

	"pubcheck/internal/drift"
)

// Status is the fate of a block. A page has the last of these that any of its blocks has.
type Status string

// The fates, from best to worst.
const (
	Intact      Status = "intact" // the same text at the same start
	Moved       Status = "moved"  // the same text elsewhere on the page
	Unchecked          = Status(drift.Unchecked)
	Changed            = Status(drift.Changed)
	Unreachable        = Status(drift.Unreachable)
)

func (s Status) found() bool { return s == Intact || s == Moved }
func (s Status) lost() bool  { return s == Changed || s == Unreachable }

func worse(a, b Status) Status {
	order := []Status{Intact, Moved, Unchecked, Changed, Unreachable}
	return order[max(slices.Index(order, a), slices.Index(order, b))]
}

// Result is the outcome for a study.
type Result struct {
	Pages   []Page
	Needs   []Need
	Summary Summary
}

// Page is one page that had blocks.
type Page struct {
	TaskID string `json:"taskId"`
	URL    string `json:"url"`
	Status Status `json:"status"`
	// Reason says why the page is unreachable or unchecked.
	Reason string `json:"reason,omitzero"`
	// HashesOnly is set when the source has no text to search.
	HashesOnly bool `json:"hashesOnly,omitzero"`
	// Wayback says what came of asking the archive.
	Wayback string  `json:"wayback,omitzero"`
	Blocks  []Block `json:"blocks"`
}

// Block is one published block.
type Block struct {
	BlockID  string `json:"blockId"`
	Status   Status `json:"status"`
	NewStart *int   `json:"newStart,omitzero"`
	Start    int    `json:"start"`
	Length   int    `json:"length"`
	Gold     bool   `json:"gold,omitzero"`
	// WholePage is set if the block is on the page but outside what the harvester takes for its content.
	// NewStart then counts from the start of the page's body.
	WholePage bool `json:"wholePage,omitzero"`
	// Live is the status on the live page of a block that was found only in the archive.
	Live Status `json:"live,omitzero"`

	archived bool
}

// Need counts the gold blocks of one need.
type Need struct {
	TaskID    string `json:"taskId"`
	NeedID    string `json:"needId"`
	Text      string `json:"text,omitzero"`
	Gold      int    `json:"gold"`
	Found     int    `json:"found"`
	Unchecked int    `json:"unchecked"`
}

// lost reports whether a need had evidence, and all of it is known to be gone.
func (n Need) lost() bool { return n.Gold > 0 && n.Found+n.Unchecked == 0 }

// Summary counts needs that had evidence, and blocks.
type Summary struct {
	NeedsWithEvidence int `json:"needsWithEvidence"`
	NeedsLost         int `json:"needsLost"`
	NeedsUnchecked    int `json:"needsUnchecked"`
	Tally
	Archived int  `json:"archived,omitzero"` // of those found, how many only in the archive
	Restored *int `json:"restored,omitzero"`
}

// Tally counts blocks by status.
type Tally struct {
	Blocks      int `json:"blocks"`
	Intact      int `json:"intact"`
	Moved       int `json:"moved"`
	Changed     int `json:"changed"`
	Unreachable int `json:"unreachable"`
	Unchecked   int `json:"unchecked"`
}

func (t *Tally) add(blocks []Block) {
	counts := map[Status]*int{Intact: &t.Intact, Moved: &t.Moved, Changed: &t.Changed, Unreachable: &t.Unreachable, Unchecked: &t.Unchecked}
	for _, block := range blocks {
		t.Blocks++
		*counts[block.Status]++
	}
}

func (t Tally) found() int   { return t.Intact + t.Moved }
func (t Tally) lost() int    { return t.Changed + t.Unreachable }
func (t Tally) checked() int { return t.found() + t.lost() }

func (r *Result) summarize() {
	for _, page := range r.Pages {
		r.Summary.add(page.Blocks)
		for _, block := range page.Blocks {
			if block.Live != "" {
				r.Summary.Archived++
			}
		}
	}
	for _, need := range r.Needs {
		switch {
		case need.Found > 0:
			r.Summary.NeedsWithEvidence++
		case need.lost():
			r.Summary.NeedsLost++
		case need.Gold > 0:
			r.Summary.NeedsUnchecked++
		}
	}
}

func (t Tally) share() float64 { return float64(t.found()) / float64(max(t.checked(), 1)) }

// Totals counts blocks.
func (r *Result) Totals() drift.Totals {
	total := r.Summary
	return drift.Totals{
		Noun: "block", All: total.Blocks, Lost: total.lost(), LostAs: "lost", Unchecked: total.Unchecked, Share: total.share(),
	}
}

// Members are the study's keys in the JSON report.
func (r *Result) Members() (top, summary any) {
	return struct {
		Pages []Page `json:"pages"`
		Needs []Need `json:"needs"`
	}{r.Pages, r.Needs}, r.Summary
}

// Mask passes every string that comes from the user's files through mask.
func (r *Result) Mask(mask func(string) string) {
	for i := range r.Pages {
		page := &r.Pages[i]
		page.TaskID, page.URL = mask(page.TaskID), mask(page.URL)
		for j := range page.Blocks {
			page.Blocks[j].BlockID = mask(page.Blocks[j].BlockID)
		}
	}
	for i := range r.Needs {
		need := &r.Needs[i]
		need.TaskID, need.NeedID, need.Text = mask(need.TaskID), mask(need.NeedID), mask(need.Text)
	}
}
