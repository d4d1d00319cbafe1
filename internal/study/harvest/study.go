package harvest

import (
	"errors"
	"path/filepath"
	"slices"

	"pubcheck/internal/study"
)

// Meta is a run's meta.json.
type Meta struct {
	RunID     string              `json:"runId"`
	StartedAt string              `json:"startedAt"`
	Judges    []Judge             `json:"judges"`
	Flags     map[string]string   `json:"flags"`
	Tasks     []string            `json:"tasks"`
	Rows      int                 `json:"rows"`
	Coverage  map[string][]string `json:"coverage"`
	Errors    map[string]int      `json:"errors"`
}

// Judge is one judge of a run.
type Judge struct {
	ID         string `json:"id"`
	Model      string `json:"model"`
	CapReached bool   `json:"capReached"`
}

// Count enters a row. The rows of a task must follow each other.
func (m *Meta) Count(row study.Row) {
	m.Rows++
	if m.Rows == 1 {
		m.RunID, m.Coverage, m.Errors = row.RunID, map[string][]string{}, map[string]int{}
	}
	if !slices.ContainsFunc(m.Judges, func(j Judge) bool { return j.ID == row.Judge }) {
		m.Judges = append(m.Judges, Judge{ID: row.Judge, Model: row.Model})
	}
	m.Tasks = appendNew(m.Tasks, row.TaskID)
	switch {
	case row.Stage == "s1":
	case row.Error != "":
		m.Errors[row.Judge]++
	default:
		m.Coverage[row.Judge] = appendNew(m.Coverage[row.Judge], row.TaskID)
	}
}

func appendNew(ids []string, id string) []string {
	if len(ids) > 0 && ids[len(ids)-1] == id {
		return ids
	}
	return append(ids, id)
}

// Folder is the root of a raw study with the one set v1.
type Folder string

// WriteTasks writes the task file and the rubrics.
func (f Folder) WriteTasks(tasks []study.Task, rubrics []Rubric) error {
	_, err := WriteLines(filepath.Join(string(f), "tasks", "tasks.v1.jsonl"), func(lines *Lines) {
		for _, task := range tasks {
			lines.Add(task)
		}
	})
	for _, rubric := range rubrics {
		_, failure := WriteJSON(filepath.Join(string(f), "rubrics", rubric.ID+".json"), rubric, "  ")
		err = errors.Join(err, failure)
	}
	return err
}

// WriteSnapshot writes a snapshot, and returns its size.
func (f Folder) WriteSnapshot(snapshot study.Snapshot) (int64, error) {
	return WriteJSON(filepath.Join(string(f), "data", "candidates.v1", snapshot.TaskID+".json"), snapshot, " ")
}

// WriteLabel writes a label.
func (f Folder) WriteLabel(label study.Label) error {
	_, err := WriteJSON(filepath.Join(string(f), "data", "labels.v1", label.TaskID+".json"), label, " ")
	return err
}
