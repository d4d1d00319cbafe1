// Generate writes the example's private study and its later harvest from the files in source/.
// It calls no model and no network, and always writes the same bytes. From the repository's root:
//
//	go run ./examples/generate
//	go run ./cmd/pubcheck strip examples/raw .
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/bmatcuk/doublestar/v4"

	"pubcheck/internal/study"
	"pubcheck/internal/study/harvest"
	"pubcheck/internal/study/report"
)

// The times are fixed so that the files are; nothing was fetched at them.
const (
	runID       = "lexical-1"
	harvestTime = "2027-01-01T00:00:00.000Z"
	laterTime   = "2027-01-02T00:00:00.000Z"
)

func main() {
	_, err := os.Stat(filepath.Join("examples", "generate", "source"))
	if err != nil {
		err = errors.New("start this in the repository's root")
	} else {
		err = generate(context.Background(), "examples")
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "generate:", err)
		os.Exit(1)
	}
}

// generate replaces raw/ and the harvest of later/ in dir.
func generate(ctx context.Context, dir string) error {
	s, err := readSource()
	if err != nil {
		return err
	}
	raw, later := filepath.Join(dir, "raw"), filepath.Join(dir, "later")
	if err := errors.Join(os.RemoveAll(raw), os.RemoveAll(filepath.Join(later, "data"))); err != nil {
		return err
	}
	var tasks []study.Task
	var snapshots []study.Snapshot
	for _, t := range s.tasks {
		snapshot := s.snapshot(t, harvestTime, nil)
		label, err := s.label(t, snapshot)
		if err != nil {
			return err
		}
		_, rawErr := harvest.Folder(raw).WriteSnapshot(snapshot)
		_, laterErr := harvest.Folder(later).WriteSnapshot(s.snapshot(t, laterTime, s.edits))
		if err := errors.Join(rawErr, laterErr, harvest.Folder(raw).WriteLabel(label)); err != nil {
			return err
		}
		tasks, snapshots = append(tasks, t.line()), append(snapshots, snapshot)
	}
	err = errors.Join(harvest.Folder(raw).WriteTasks(tasks, s.rubrics), harvest.Folder(later).WriteTasks(tasks, nil), s.writeRun(raw, tasks, snapshots))
	if err != nil {
		return err
	}
	return writeReport(ctx, raw)
}

// writeRun puts every rubric to every judge.
func (s source) writeRun(raw string, tasks []study.Task, snapshots []study.Snapshot) error {
	dir := filepath.Join(raw, "data", "runs", runID)
	meta, splits, all := harvest.Meta{StartedAt: harvestTime}, study.Splits("v1", tasks), judges(s.pages)
	_, rowsErr := harvest.WriteLines(filepath.Join(dir, "results.jsonl"), func(lines *harvest.Lines) {
		for i, t := range tasks {
			for _, j := range all {
				for _, rubric := range s.rubrics {
					for _, row := range j.answer(rubric, t, splits[t.ID], snapshots[i]) {
						lines.Add(row)
						meta.Count(row)
					}
				}
			}
		}
	})
	_, metaErr := harvest.WriteJSON(filepath.Join(dir, "meta.json"), meta, "  ")
	return errors.Join(rowsErr, metaErr)
}

func writeReport(ctx context.Context, raw string) error {
	paths, err := doublestar.Glob(os.DirFS(raw), "**", doublestar.WithFilesOnly())
	if err != nil {
		return err
	}
	s := study.At("", paths)
	text, err := report.Compute(ctx, os.DirFS(raw), s, s.Runs[0], report.DefaultMinRecall)
	if err != nil {
		return err
	}
	return harvest.WriteFile(filepath.Join(raw, s.Runs[0].Dir, "report.json"), text)
}
