// Package drift finds the blocks of a published study in today's pages, by their lengths and hashes.
package drift

import (
	"slices"

	"pubcheck/internal/output"
)

// Status is the fate of a block. A page has the last of these that any of its blocks has.
type Status string

// The fates, from best to worst.
const (
	Intact      Status = "intact"      // the same text at the same start
	Moved       Status = "moved"       // the same text elsewhere on the page
	Unchecked   Status = "unchecked"   // nothing is known
	Changed     Status = "changed"     // the text is nowhere on the page
	Unreachable Status = "unreachable" // the page is gone
)

func (s Status) found() bool { return s == Intact || s == Moved }
func (s Status) lost() bool  { return s == Changed || s == Unreachable }

func worse(a, b Status) Status {
	order := []Status{Intact, Moved, Unchecked, Changed, Unreachable}
	return order[max(slices.Index(order, a), slices.Index(order, b))]
}

// Report is the outcome for a study. It holds no page text.
type Report struct {
	Pages   []Page       `json:"pages"`
	Needs   []Need       `json:"needs"`
	Summary Summary      `json:"summary"`
	Unread  []output.Gap `json:"unread"`
	Notes   []string     `json:"notes"`
	// MinFound is the share of checked blocks that must be found for the run to pass.
	MinFound float64 `json:"-"`
	// Source says in a few words what the study was compared with.
	Source string `json:"-"`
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
	// Live is the status on the live page of a block that was found only in the archive.
	Live Status `json:"live,omitzero"`
}

// Need counts the gold blocks of one need.
type Need struct {
	TaskID    string `json:"taskId"`
	NeedID    string `json:"needId"`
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

func (p Page) tally() (t Tally) {
	t.add(p.Blocks)
	return t
}

func (r *Report) summarize() {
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
	if slices.ContainsFunc(r.Pages, func(p Page) bool { return p.HashesOnly }) {
		r.Notes = append(r.Notes, "The later harvest is stripped, so only hashes were compared: text that now falls "+
			"into other blocks counts as changed. A raw harvest gives the exact answer.")
	}
}

// Exit is the verdict.
func (r *Report) Exit() output.Exit {
	switch total := r.Summary; {
	case total.lost() > 0 && float64(total.found())/float64(total.checked()) < r.MinFound:
		return output.Failure
	case total.Unchecked > 0 || total.Blocks == 0 || len(r.Unread) > 0:
		return output.Unfinished
	}
	return output.Passed
}

// Mask passes every string that comes from the user's files through mask.
func (r *Report) Mask(mask func(string) string) {
	apply := func(texts ...*string) {
		for _, text := range texts {
			*text = mask(*text)
		}
	}
	apply(&r.Source)
	for i := range r.Pages {
		page := &r.Pages[i]
		apply(&page.TaskID, &page.URL)
		for j := range page.Blocks {
			apply(&page.Blocks[j].BlockID)
		}
	}
	for i := range r.Needs {
		apply(&r.Needs[i].TaskID, &r.Needs[i].NeedID)
	}
	for i := range r.Unread {
		apply(&r.Unread[i].Path, &r.Unread[i].Reason)
	}
	for i := range r.Notes {
		apply(&r.Notes[i])
	}
}
