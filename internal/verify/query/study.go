package query

import (
	"context"
	"io/fs"
	"slices"
	"strings"

	"pubcheck/internal/data/record"
	"pubcheck/internal/study"
	"pubcheck/internal/verify/query/store"
)

// studyTable is a table that a study has without declaring it.
type studyTable struct {
	name     string
	kind     study.Kind
	patterns []string
	at       string
	optional string // the fields that are columns even if no row has them
	added    []addedColumn
}

// addedColumn is computed from a row's file and one of its fields.
type addedColumn struct {
	name, from string
	value      func(place study.Place, field string) (string, error)
}

// studySources returns the tables of the study at the root of fsys, if there is one.
func studySources(fsys fs.FS) []*source {
	taskFiles, _ := fs.Glob(fsys, "tasks/*") // the error is for bad patterns only
	labelFolders, _ := fs.Glob(fsys, "data/labels.v*")
	if len(study.Find(taskFiles)) == 0 && len(labelFolders) == 0 {
		return nil
	}
	set := addedColumn{"set", store.FileColumn, func(place study.Place, _ string) (string, error) { return place.Set, nil }}
	task := addedColumn{"taskId", store.FileColumn, func(place study.Place, _ string) (string, error) { return place.Task, nil }}
	run := addedColumn{"run", store.FileColumn, func(place study.Place, _ string) (string, error) { return place.Run, nil }}
	canonical := addedColumn{"canonicalUrl", "url", func(_ study.Place, url string) (string, error) { return study.CanonicalURL(url), nil }}
	labelFiles := []string{"data/labels.*/*"}

	var sources []*source
	for _, t := range []studyTable{
		{
			name: "tasks", kind: study.TasksFile, patterns: []string{"tasks/tasks.*"},
			optional: "id profile lang goal query notes traps needs constraints",
			added:    []addedColumn{set, {"split", "id", splitOf(fsys)}},
		},
		{
			name: "labels", kind: study.LabelFile, patterns: labelFiles, at: "/candidates",
			optional: "url relevance constraintChecks navPage note", added: []addedColumn{set, task, canonical},
		},
		{
			name: "gold", kind: study.LabelFile, patterns: labelFiles, at: "/gold",
			optional: "needId evidence", added: []addedColumn{set, task},
		},
		{
			name: "rows", kind: study.RowsFile, patterns: []string{"results/*/results.*", "data/runs/*/results.*"},
			optional: "runId stage judge model rubricId rubricVersion taskId split lang profile itemId needId constraintId kind prob " +
				"grade decision latencyMs requestId batchSize usage_inputTokens usage_outputTokens cached truncated error",
			added: []addedColumn{run},
		},
		{name: "report", kind: study.ReportFile, patterns: []string{"results/*/report.*", "data/runs/*/report.*"}, added: []addedColumn{run}},
	} {
		sources = append(sources, &source{name: t.name, fill: func(ctx context.Context, rows *store.Table) error { return t.fill(ctx, fsys, rows) }})
	}
	return sources
}

func (t studyTable) fill(ctx context.Context, fsys fs.FS, rows *store.Table) error {
	files := store.Files{FS: fsys, At: t.at}
	for _, pattern := range t.patterns {
		found, err := store.Glob(fsys, pattern)
		if err != nil {
			return err
		}
		files.List = append(files.List, slices.DeleteFunc(found, func(f store.File) bool { return study.Locate(f.Path).Kind != t.kind })...)
	}
	// Where a run has both plain and compressed rows, as after gzip -k, the compressed ones count.
	slices.Reverse(files.List)
	files.List = slices.CompactFunc(files.List, func(a, b store.File) bool { return record.Uncompressed(a.Path) == record.Uncompressed(b.Path) })
	slices.Reverse(files.List)
	for _, added := range t.added {
		if rows.Wants(added.name) {
			rows.Keep(store.FileColumn, added.from)
		}
	}
	if err := files.Fill(ctx, rows); err != nil {
		return err
	}
	for name := range strings.FieldsSeq(t.optional) {
		if rows.Column(name) == nil {
			rows.Add(name)
		}
	}
	for _, added := range t.added {
		if err := added.fill(rows); err != nil {
			return err
		}
	}
	return nil
}

func (a addedColumn) fill(rows *store.Table) error {
	if rows.Column(a.name) != nil {
		return nil // the data's own comes first
	}
	column, files, fields := rows.Add(a.name), rows.Column(store.FileColumn), rows.Column(a.from)
	var place study.Place
	for row := 0; row < rows.Rows && column.Kept; row++ {
		if _, _, _, file := files.Get(row); file != place.Path {
			place = study.Locate(file)
		}
		if kind, _, _, field := fields.Get(row); kind == store.Text {
			value, err := a.value(place, field)
			if err != nil {
				return err
			}
			column.Set(row, store.TextValue(value))
		}
	}
	return nil
}

func splitOf(fsys fs.FS) func(place study.Place, id string) (string, error) {
	splits := map[string]map[string]string{}
	return func(place study.Place, id string) (string, error) {
		if splits[place.Path] == nil {
			tasks, err := study.ReadTasks(fsys, place.Path)
			if err != nil {
				return "", err
			}
			splits[place.Path] = study.Splits(place.Set, tasks)
		}
		return splits[place.Path][id], nil
	}
}
