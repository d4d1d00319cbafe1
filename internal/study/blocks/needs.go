package blocks

import (
	"fmt"
	"strings"

	"pubcheck/internal/output"
	"pubcheck/internal/study"
)

// addNeeds marks the gold blocks of one task, and counts for each need how many survive.
func (f *Folder) addNeeds(result *taskResult, task, labelPath string, wordings map[[2]string]string, matches []*match) {
	var label study.Label
	if _, err := f.read(labelPath, &label); err != nil {
		result.unread = append(result.unread, output.Gap{Path: labelPath, Reason: err.Error()})
		return
	}
	// A block id repeats when two URLs led to one page, so the URL comes first.
	type name struct{ url, id string }
	blocks, hashes := map[name]*Block{}, map[*Block]string{}
	for _, match := range matches {
		canonical := study.CanonicalURL(match.URL)
		for i := range match.Blocks {
			block := &match.Blocks[i]
			blocks[name{canonical, block.BlockID}], blocks[name{"", block.BlockID}] = block, block
			hashes[block] = match.published.Blocks[i].Hash
		}
	}
	unknown := 0
	for _, gold := range label.Gold {
		need, counted := Need{TaskID: task, NeedID: gold.NeedID, Text: wordings[[2]string{task, gold.NeedID}]}, map[name]bool{}
		for _, evidence := range gold.Evidence {
			named := name{study.CanonicalURL(evidence.URL), evidence.BlockID}
			if counted[named] {
				continue
			}
			counted[named] = true
			need.Gold++
			block := blocks[named]
			if block == nil {
				block = blocks[name{"", evidence.BlockID}]
			}
			// An id names a place. With another hash, the label is about other text.
			if block == nil || evidence.Hash != "" && !strings.EqualFold(evidence.Hash, hashes[block]) {
				unknown++
				need.Unchecked++
				continue
			}
			block.Gold = true
			if block.Status.found() {
				need.Found++
			} else if block.Status == Unchecked {
				need.Unchecked++
			}
		}
		result.needs = append(result.needs, need)
	}
	if unknown > 0 {
		result.notes = append(result.notes, fmt.Sprintf("%s names %s that its snapshot lacks, counted as unchecked.", labelPath, output.Count(unknown, "gold block")))
	}
}

// needWordings gives the text of each need, by the ids of its task and itself. Without it, reports have the ids.
func (f *Folder) needWordings() (wordings map[[2]string]string, notes []string) {
	wordings = map[[2]string]string{}
	for _, set := range f.study.Sets {
		if set.Tasks == "" {
			continue
		}
		tasks, err := study.ReadTasks(f.files, set.Tasks)
		if err != nil {
			notes = append(notes, fmt.Sprintf("Needs are named by their ids alone: %v.", err))
		}
		for _, task := range tasks {
			for _, need := range task.Needs {
				wordings[[2]string{task.ID, need.ID}] = need.Text
			}
		}
	}
	return wordings, notes
}

func (f *Folder) labelsWithoutSnapshot() (notes []string) {
	snapshots := map[[2]string]bool{}
	for _, place := range f.snapshots {
		snapshots[[2]string{place.Set, place.Task}] = true
	}
	for _, place := range f.study.Files {
		if place.Kind == study.LabelFile && !snapshots[[2]string{place.Set, place.Task}] {
			notes = append(notes, place.Path+" has no snapshot, so its needs are left out.")
		}
	}
	return notes
}
