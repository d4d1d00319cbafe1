package consistency

import (
	"bytes"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
	"sync"

	"pubcheck/internal/data/record"
	"pubcheck/internal/study"
)

// Each reader checks what its file can show alone.

type task struct {
	study.Task
	rec *record.Record
}

type rubric struct {
	ID           string `json:"id"`
	Version      string `json:"version"`
	Instructions string `json:"instructions"`
	rec          *record.Record
}

// snapshot is what labels and rows may refer to.
type snapshot struct {
	harvestedAt string
	candidates  []string // canonical URLs, sorted
	blocks      []block  // sorted by id
	taskIDLine  int
}

type block struct {
	id, hash string
	page     string // canonical URL
}

// label is kept as it was read, to find the lines of its faults.
type label struct {
	study.Label
	rec *record.Record
}

// readDocument decodes a file that holds one value, into the space of buffer.
func readDocument(content io.Reader, buffer []byte, into any) (*record.Record, error) {
	raw, err := study.ReadDocument(content, buffer)
	if err != nil {
		return nil, err
	}
	if err := study.Decode(raw, into); err != nil {
		return nil, unchecked(err)
	}
	return &record.Record{Raw: raw, Line: 1, Column: 1}, nil
}

func (c *contents) readTasks(file study.Place, content io.Reader) error {
	r := reporter{path: file.Path}
	defer c.release.ReportAll(&r.fold)
	var tasks []task
	err := record.Each(content, record.Options{Format: record.JSONL}, func(rec *record.Record) error {
		t := task{rec: &record.Record{Raw: bytes.Clone(rec.Raw), Line: rec.Line, Column: rec.Column}}
		if err := study.Decode(rec.Raw, &t.Task); err != nil {
			return unchecked(fmt.Errorf("line %d: %w", rec.Line, err))
		}
		needs, constraints := map[string]bool{}, map[string]bool{}
		for i, need := range t.Needs {
			if needs[need.ID] {
				r.errorf(duplicateID, at(rec, "/needs/%d/id", i), "task %s has two needs %s", t.ID, need.ID)
			}
			needs[need.ID] = true
		}
		for i, constraint := range t.Constraints {
			if constraints[constraint.ID] {
				r.errorf(duplicateID, at(rec, "/constraints/%d/id", i), "task %s has two constraints %s", t.ID,
					constraint.ID)
			}
			constraints[constraint.ID] = true
		}
		tasks = append(tasks, t)
		return nil
	})
	if err == nil {
		keep(c, c.taskFiles, file.Path, tasks)
	}
	return err
}

var variable = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\{([A-Za-z_]\w*)\}`) })

func (c *contents) readRubric(file study.Place, content io.Reader) (err error) {
	var read rubric
	read.rec, err = readDocument(content, nil, &read)
	if err != nil {
		return err
	}
	r := reporter{path: file.Path}
	defer c.release.ReportAll(&r.fold)
	if !strings.HasSuffix(read.ID, "."+read.Version) {
		r.errorf(wrongRubric, at(read.rec, "/id"), "the id %s does not end with the version %s", read.ID, read.Version)
	}
	for _, match := range variable().FindAllStringSubmatch(read.Instructions, -1) {
		if !slices.Contains([]string{"candidate", "task", "need", "constraint"}, match[1]) {
			r.errorf(wrongRubric, at(read.rec, "/instructions"), "there is no variable %s", match[0])
		}
	}
	keep(c, c.rubrics, file.Path, read)
	return nil
}

var buffers = sync.Pool{New: func() any { return new([]byte) }}

func (c *contents) readSnapshot(file study.Place, content io.Reader) error {
	buffer := buffers.Get().(*[]byte)
	defer buffers.Put(buffer)
	var read study.Snapshot
	rec, err := readDocument(content, *buffer, &read)
	if err != nil {
		return err
	}
	*buffer = rec.Raw
	r := reporter{path: file.Path}
	defer c.release.ReportAll(&r.fold)
	r.checkName(file, rec, read.TaskID)
	s := &snapshot{harvestedAt: read.HarvestedAt}
	s.taskIDLine, _ = rec.Locate("/taskId")
	for _, run := range read.EngineRuns {
		for _, result := range run.Results {
			s.candidates = append(s.candidates, study.CanonicalURL(result.URL))
		}
	}
	for i, page := range read.Pages {
		url := study.CanonicalURL(page.URL)
		for j, b := range page.Blocks {
			s.blocks = append(s.blocks, block{b.BlockID, b.Hash, url})
			if b.Length != nil && *b.Length != b.End-b.Start {
				r.errorf(wrongLength, at(rec, "/pages/%d/blocks/%d/length", i, j),
					"block %s has the length %d, but end minus start is %d", b.BlockID, *b.Length, b.End-b.Start)
			} else if b.End < b.Start {
				r.errorf(wrongLength, at(rec, "/pages/%d/blocks/%d/end", i, j), "block %s ends before it starts", b.BlockID)
			}
		}
	}
	slices.Sort(s.candidates)
	slices.SortStableFunc(s.blocks, func(a, b block) int { return strings.Compare(a.id, b.id) })
	keep(c, c.snapshots, file.Path, s)
	return nil
}

// withID returns the blocks that have an id: two URLs may lead to the same page.
func (s *snapshot) withID(id string) []block {
	first, _ := slices.BinarySearchFunc(s.blocks, id, func(b block, id string) int { return strings.Compare(b.id, id) })
	end := first
	for end < len(s.blocks) && s.blocks[end].id == id {
		end++
	}
	return s.blocks[first:end]
}

func (s *snapshot) hasCandidate(url string) bool {
	_, found := slices.BinarySearch(s.candidates, study.CanonicalURL(url))
	return found
}

func (c *contents) readLabel(file study.Place, content io.Reader) (err error) {
	var read label
	read.rec, err = readDocument(content, nil, &read.Label)
	if err != nil {
		return err
	}
	r := reporter{path: file.Path}
	defer c.release.ReportAll(&r.fold)
	r.checkName(file, read.rec, read.TaskID)
	keep(c, c.labels, file.Path, read)
	return nil
}

func (r *reporter) checkName(file study.Place, rec *record.Record, taskID string) {
	if taskID != file.Task {
		r.errorf(wrongTask, at(rec, "/taskId"), "the file of task %s has the taskId %s", file.Task, taskID)
	}
}
