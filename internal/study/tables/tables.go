// Package tables gives queries the tables that a study has without declaring them, and canonical_url.
package tables

import (
	"context"
	"io/fs"
	"strings"

	"pubcheck/internal/data/source"
	"pubcheck/internal/files/glob"
	"pubcheck/internal/files/unwrap"
	"pubcheck/internal/study"
	"pubcheck/internal/verify/query"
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

// Plugin has the tables of the study at the root of fsys, if there is one.
func Plugin(fsys fs.FS) query.Plugin {
	plugin := query.Plugin{Functions: map[string]func(string) string{"canonical_url": study.CanonicalURL}}
	taskFiles, _ := fs.Glob(fsys, "tasks/*") // the error is for bad patterns only
	labelFolders, _ := fs.Glob(fsys, "data/labels.v*")
	if len(study.Find(taskFiles)) == 0 && len(labelFolders) == 0 {
		return plugin
	}
	for _, t := range studyTables(fsys) {
		fill := func(ctx context.Context, rows *store.Table) error { return t.fill(ctx, fsys, rows) }
		plugin.Tables = append(plugin.Tables, query.PluginTable{Name: t.name, Fill: fill})
	}
	return plugin
}

func fromPlace(name string, value func(study.Place) string) addedColumn {
	return addedColumn{name, store.FileColumn, func(place study.Place, _ string) (string, error) { return value(place), nil }}
}

func studyTables(fsys fs.FS) []studyTable {
	set := fromPlace("set", func(place study.Place) string { return place.Set })
	task := fromPlace("taskId", func(place study.Place) string { return place.Task })
	run := fromPlace("run", func(place study.Place) string { return place.Run })
	canonical := addedColumn{"canonicalUrl", "url", func(_ study.Place, url string) (string, error) {
		return study.CanonicalURL(url), nil
	}}
	labelFiles := []string{"data/labels.*/*"}

	return []studyTable{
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
			optional: "runId stage judge model rubricId rubricVersion taskId split lang profile itemId needId " +
				"constraintId kind prob grade decision latencyMs requestId batchSize " +
				"usage_inputTokens usage_outputTokens cached truncated error",
			added: []addedColumn{run},
		},
		{
			name: "report", kind: study.ReportFile, patterns: []string{"results/*/report.*", "data/runs/*/report.*"},
			added: []addedColumn{run},
		},
	}
}

func (t studyTable) files(fsys fs.FS) (files store.Files, err error) {
	files.FS = fsys
	files.Source, err = source.New(nil, source.Options{At: t.at})
	if err != nil {
		return files, err
	}
	for _, text := range t.patterns {
		pattern, _ := glob.Compile(text) // they are constants
		found, err := pattern.Find(fsys)
		if err != nil {
			return files, err
		}
		for _, file := range found {
			if file.IsDir || study.Locate(file.Path).Kind != t.kind {
				continue
			}
			// Where a run has both plain and compressed rows, as after gzip -k, the compressed ones count.
			last := len(files.List) - 1
			if last >= 0 && unwrap.Uncompressed(files.List[last].Path) == unwrap.Uncompressed(file.Path) {
				files.List = files.List[:last]
			}
			files.List = append(files.List, source.File{Path: file.Path})
		}
	}
	return files, nil
}

func (t studyTable) fill(ctx context.Context, fsys fs.FS, rows *store.Table) error {
	files, err := t.files(fsys)
	if err != nil {
		return err
	}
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
		if file := files.Get(row).Text; file != place.Path {
			place = study.Locate(file)
		}
		if field := fields.Get(row); field.Kind == store.Text {
			value, err := a.value(place, field.Text)
			if err != nil {
				return err
			}
			column.Set(row, store.TextValue(value))
		}
	}
	column.Type = store.Words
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
