package studystrip

import (
	"fmt"

	"pubcheck/internal/output"
)

// Counts says what was removed from the snapshots and labels of one set.
type Counts struct {
	Snapshots         int `json:"snapshots"`
	Pages             int `json:"pages"`
	Blocks            int `json:"blocks"`
	PageCharsRemoved  int `json:"pageCharsRemoved"`
	BlockCharsRemoved int `json:"blockCharsRemoved"`
	EmailsRedacted    int `json:"emailsRedacted"`
	StringsTruncated  int `json:"stringsTruncated"`
	Labels            int `json:"labels"`
	NotesDropped      int `json:"notesDropped"`
}

func (c Counts) String() string {
	return fmt.Sprintf("%s, %s, %s; took out %s of page text and %s, cut %s",
		output.Count(c.Snapshots, "snapshot"), output.Count(c.Blocks, "block"), output.Count(c.Labels, "label"),
		output.Count(c.PageCharsRemoved, "character"), output.Count(c.NotesDropped, "long note"),
		output.Count(c.StringsTruncated, "long string"))
}

func (p *plan) count(set string, more Counts) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	c := p.sets[set]
	c.Snapshots += more.Snapshots
	c.Pages += more.Pages
	c.Blocks += more.Blocks
	c.PageCharsRemoved += more.PageCharsRemoved
	c.BlockCharsRemoved += more.BlockCharsRemoved
	c.EmailsRedacted += more.EmailsRedacted
	c.StringsTruncated += more.StringsTruncated
	c.Labels += more.Labels
	c.NotesDropped += more.NotesDropped
	p.sets[set] = c
}

func (p *plan) Totals() map[string]fmt.Stringer {
	totals := map[string]fmt.Stringer{}
	for set, counts := range p.sets {
		totals[set] = counts
	}
	return totals
}
