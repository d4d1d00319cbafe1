// Package consistency checks that the files of a study agree with each other.
//
// Files are read in any order, so each is reduced to what it defines and what it refers to. The
// references are resolved at the end.
package consistency

import (
	"fmt"
	"io"
	"slices"
	"sync"

	"pubcheck/internal/check"
	"pubcheck/internal/files/tree"
	"pubcheck/internal/files/unwrap"
	"pubcheck/internal/output"
	"pubcheck/internal/study"
)

func rule(name, about, remedy string) output.Rule {
	return output.Rule{Check: "consistency", Name: name, About: about, Remedy: remedy}
}

const restoreIt = "Correct the id, or publish what it refers to."

var (
	duplicateID = rule("duplicate-id",
		"Two tasks or rubrics of a study, or two needs or constraints of a task, have the same id.",
		"Give one of them another id.")
	wrongTask = rule("wrong-task", "A snapshot's or label's taskId is not the name of its file.",
		"Rename the file, or correct taskId.")
	unknownTask = rule("unknown-task",
		"A snapshot, label or row names a task that is not in the task file of its set.", restoreIt)
	unknownNeed       = rule("unknown-need", "A label or row names a need that its task does not have.", restoreIt)
	unknownConstraint = rule("unknown-constraint", "A label or row names a constraint that its task does not have.",
		restoreIt)
	unknownBlock     = rule("unknown-block", "A label or row names a block that is not in its task's snapshot.", restoreIt)
	unknownCandidate = rule("unknown-candidate",
		"A label or row names a URL that is not among its task's search results. It is a warning.",
		"Correct the URL, or publish the snapshot that was judged.")
	goldHash = rule("gold-hash", "The hash of a label's evidence is not that of the block in the snapshot.",
		"Publish the snapshot that was labelled, or label the new one.")
	wrongHarvest = rule("harvest", "A label's snapshotHarvestedAt is not the harvestedAt of its task's snapshot.",
		"Publish the snapshot that was labelled, or label the new one.")
	wrongLength = rule("length", "A block's length is not its end minus its start.", "Run strip again on the raw snapshot.")
	wrongSplit  = rule("split", "A row's split is not the one that follows from the task file. Adding or "+
		"removing a task can move others.",
		"Publish the task file with which the run was made, or repeat the run.")
	taskChanged = rule("task-changed", "A row's lang or profile is not that of its task. It is a warning.",
		"Publish the task file with which the run was made.")
	wrongRubric = rule("rubric",
		"A rubric's id does not end with its version, or its instructions name a variable that is never filled in.",
		"End the id with a dot and the version; use only {candidate}, {task}, {need} and {constraint}.")
)

// New returns the check.
func New() check.Check {
	return check.Check{
		Rules: []output.Rule{duplicateID, wrongTask, unknownTask, unknownNeed, unknownConstraint, unknownBlock,
			unknownCandidate, goldHash, wrongHarvest, wrongLength, wrongSplit, taskChanged, wrongRubric},
		Start: start,
	}
}

// contents is what was read of one study. A file that could not be read has no entry.
type contents struct {
	*study.Study
	release *check.Release

	mu        sync.Mutex
	taskFiles map[string][]task // these maps go by path
	rubrics   map[string]rubric
	snapshots map[string]*snapshot
	labels    map[string]label
	rows      map[string]references
}

func start(release *check.Release) (check.Examiner, error) {
	readers := map[string]func(io.Reader) error{}
	var studies []*contents
	var opened sync.Map
	for _, found := range study.In(release) {
		c := &contents{Study: found, release: release, taskFiles: map[string][]task{}, rubrics: map[string]rubric{},
			snapshots: map[string]*snapshot{}, labels: map[string]label{}, rows: map[string]references{}}
		studies = append(studies, c)
		for _, place := range found.Files {
			if read := c.reader(place.Kind); read != nil {
				readers[place.Path] = func(content io.Reader) error {
					opened.Store(place.Path, true)
					return read(place, content)
				}
			}
		}
	}
	if slices.ContainsFunc(release.Files, func(file tree.File) bool { return study.Marks("data/" + file.Path) }) {
		release.Note("This is the data folder of a study. Its schemas and consistency are checked only " +
			"from the folder above.")
	}
	return check.Examiner{
		Want: func(_ tree.File, part unwrap.Part) func(io.Reader) error {
			if part.Kind != unwrap.Content {
				return nil
			}
			return readers[part.Path]
		},
		Finish: func() {
			for path := range readers {
				if _, ok := opened.Load(path); !ok {
					release.Unread(path,
						"not checked as a file of the study: it is a link or an archive, or cannot be opened")
				}
			}
			for _, c := range studies {
				c.resolve()
			}
		},
	}, nil
}

func (c *contents) reader(kind study.Kind) func(study.Place, io.Reader) error {
	switch kind {
	case study.TasksFile:
		return c.readTasks
	case study.RubricFile:
		return c.readRubric
	case study.SnapshotFile:
		return c.readSnapshot
	case study.LabelFile:
		return c.readLabel
	case study.RowsFile:
		return c.readRows
	}
	return nil
}

// keep stores what was read of a file.
func keep[T any](c *contents, byPath map[string]T, path string, value T) {
	c.mu.Lock()
	defer c.mu.Unlock()
	byPath[path] = value
}

func unchecked(err error) error { return fmt.Errorf("not checked for consistency: %w", err) }
