package consistency

import (
	"slices"
	"time"

	"pubcheck/internal/output"
	"pubcheck/internal/study"
)

// subject is a task, with all that may be referred to under its id.
type subject struct {
	*task
	set, split string
	snapshot   *snapshot // nil if there is none, or it could not be read
	// lacksSnapshot is true only if it is certain that the release has none.
	lacksSnapshot bool
}

type index struct {
	tasks map[string]*subject
	// complete is true if a task that is not here does not exist.
	complete bool
}

// resolve checks the references between the files.
func (c *contents) resolve() {
	known := c.indexTasks()
	c.checkRubricIDs()
	for _, file := range c.Files {
		switch file.Kind {
		case study.SnapshotFile:
			if s := c.snapshots[file.Path]; s != nil {
				r := reporter{path: file.Path}
				r.findTask(known, file, place{line: s.taskIDLine, pointer: "/taskId", count: 1})
				c.release.ReportAll(&r.fold)
			}
		case study.LabelFile:
			if l, ok := c.labels[file.Path]; ok {
				c.resolveLabel(file, l, known)
			}
		case study.RowsFile:
			c.resolveRows(file.Path, known)
		}
	}
}

func (c *contents) indexTasks() *index {
	known := &index{tasks: map[string]*subject{}, complete: c.release.Whole}
	for _, set := range c.Sets {
		tasks, read := c.taskFiles[set.Tasks]
		known.complete = known.complete && (read || set.Tasks == "")
		plain := make([]study.Task, len(tasks))
		for i, t := range tasks {
			plain[i] = t.Task
		}
		splits := study.Splits(set.Name, plain)
		r := reporter{path: set.Tasks}
		for i, t := range tasks {
			if first := known.tasks[t.ID]; first != nil {
				r.errorf(duplicateID, at(t.rec, "/id"), "set %s has a task %s already", verbatim(first.set), t.ID)
				continue
			}
			path := set.Snapshots[t.ID]
			known.tasks[t.ID] = &subject{&tasks[i], set.Name, splits[t.ID], c.snapshots[path],
				path == "" && c.release.Whole}
		}
		c.release.ReportAll(&r.fold)
	}
	// A harvest by itself refers to tasks that are published elsewhere, and backs no figure.
	if known.complete && len(c.taskFiles)+len(c.labels)+len(c.rows) == 0 && len(c.snapshots) > 0 {
		known.complete = false
		c.release.Report(unknownTask.Finding(output.Warning, c.Root+"data", "",
			"there is no task file, so the tasks of the snapshots are unknown"))
	}
	return known
}

func (c *contents) checkRubricIDs() {
	paths := map[string]string{}
	for _, file := range c.Files {
		read, ok := c.rubrics[file.Path]
		if first := paths[read.ID]; ok && first != "" {
			r := reporter{path: file.Path}
			r.errorf(duplicateID, at(read.rec, "/id"), "%s has the id %s too", verbatim(first), read.ID)
			c.release.ReportAll(&r.fold)
		} else if ok {
			paths[read.ID] = file.Path
		}
	}
}

// findTask returns the task of a snapshot or label, or nil.
func (r *reporter) findTask(known *index, file study.Place, where place) *subject {
	t := known.tasks[file.Task]
	if t != nil && t.set == file.Set {
		return t
	}
	if known.complete {
		r.errorf(unknownTask, where, "there is no task %s in tasks/tasks.%s.jsonl", file.Task, verbatim(file.Set))
	}
	return nil
}

func (c *contents) resolveLabel(file study.Place, l label, known *index) {
	r := reporter{path: file.Path}
	defer c.release.ReportAll(&r.fold)
	t := r.findTask(known, file, at(l.rec, "/taskId"))
	if t == nil {
		return
	}
	if t.snapshot != nil && !sameTime(l.SnapshotHarvestedAt, t.snapshot.harvestedAt) {
		r.errorf(wrongHarvest, at(l.rec, "/snapshotHarvestedAt"),
			"the label is of the harvest at %s, but the snapshot of that at %s", l.SnapshotHarvestedAt, t.snapshot.harvestedAt)
	}
	for i, candidate := range l.Candidates {
		r.checkCandidate(t, candidate.URL, at(l.rec, "/candidates/%d/url", i))
		for j, checked := range candidate.ConstraintChecks {
			r.checkConstraint(t, checked.ConstraintID, at(l.rec, "/candidates/%d/constraintChecks/%d/constraintId", i, j))
		}
	}
	for i, gold := range l.Gold {
		r.checkNeed(t, gold.NeedID, at(l.rec, "/gold/%d/needId", i))
		for j, evidence := range gold.Evidence {
			r.checkEvidence(t, evidence, func(key string) place { return at(l.rec, "/gold/%d/evidence/%d/%s", i, j, key) })
		}
	}
}

func sameTime(a, b string) bool {
	first, err := time.Parse(time.RFC3339, a)
	second, _ := time.Parse(time.RFC3339, b)
	return a == b || err == nil && first.Equal(second)
}

func (r *reporter) checkEvidence(t *subject, evidence study.Evidence, where func(key string) place) {
	blocks := r.findBlocks(t, evidence.BlockID, where("blockId"))
	if len(blocks) == 0 {
		return
	}
	url := study.CanonicalURL(evidence.URL)
	switch {
	case slices.Contains(blocks, block{evidence.BlockID, evidence.Hash, url}):
	case slices.ContainsFunc(blocks, func(b block) bool { return b.page == url }):
		r.errorf(goldHash, where("hash"), "block %s has another hash in the snapshot than %s", evidence.BlockID,
			evidence.Hash)
	default:
		r.errorf(unknownBlock, where("url"), "block %s is in the snapshot, but on a page with another URL",
			evidence.BlockID)
	}
}

func (r *reporter) findBlocks(t *subject, id string, where place) []block {
	if t.lacksSnapshot {
		r.errorf(unknownBlock, where, "task %s has no snapshot, so there is no block %s", t.ID, id)
	}
	if t.snapshot == nil {
		return nil
	}
	blocks := t.snapshot.withID(id)
	if len(blocks) == 0 {
		r.errorf(unknownBlock, where, "the snapshot of task %s has no block %s", t.ID, id)
	}
	return blocks
}

func (r *reporter) checkCandidate(t *subject, url string, where place) {
	if t.snapshot != nil && !t.snapshot.hasCandidate(url) {
		r.warnf(unknownCandidate, where, "the snapshot of task %s has no search result %s", t.ID, url)
	}
}

func (r *reporter) checkNeed(t *subject, id string, where place) {
	if !slices.ContainsFunc(t.Needs, func(need study.Need) bool { return need.ID == id }) {
		r.errorf(unknownNeed, where, "task %s has no need %s", t.ID, id)
	}
}

func (r *reporter) checkConstraint(t *subject, id string, where place) {
	if !slices.ContainsFunc(t.Constraints, func(constraint study.Constraint) bool { return constraint.ID == id }) {
		r.errorf(unknownConstraint, where, "task %s has no constraint %s", t.ID, id)
	}
}
