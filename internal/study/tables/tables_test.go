package tables

import (
	"fmt"
	"testing"
	"testing/fstest"

	"pubcheck/internal/config"
	"pubcheck/internal/verify/query"
)

func TestStudyTablesNeedNoDeclaration(t *testing.T) {
	fsys := fstest.MapFS{}
	for name, content := range map[string]string{
		"tasks/tasks.v1.jsonl": `{"id":"dc-01","profile":"general"}`,
		"tasks/tasks.v2.jsonl": `{"id":"v2-dc-01","profile":"general"}`,
		"data/labels.v1/dc-01.json": `{"candidates":[{"url":"https://Example.org/a/#top","relevance":3}],
			"gold":[{"needId":"n1","evidence":[{}]}]}`,
		"data/labels.v1/ledger.summary.json": `{"requests":1}`,
		"results/one/results.jsonl":          `{"taskId":"dc-01","itemId":"https://example.org/a?utm_source=x","prob":0.9}`,
		"results/one/report.json":            `{"tasks":{"total":1},"gate":[{"judge":"j"}]}`,
	} {
		fsys[name] = &fstest.MapFile{Data: []byte(content)}
	}
	check := func(cfg *config.Config, sql, want string) {
		db, err := query.Open(t.Context(), fsys, cfg, nil, Plugin(fsys))
		if err != nil {
			t.Fatal(err)
		}
		if result, err := db.Select(t.Context(), sql); err != nil || fmt.Sprint(result.Rows) != want {
			t.Errorf("%s gives %v (%v), want %s", sql, result.Rows, err, want)
		}
	}
	const joined = "rows JOIN labels l ON l.taskId = rows.taskId AND canonicalUrl = canonical_url(itemId)"
	for sql, want := range map[string]string{
		`SELECT id, "set", split FROM tasks`:                            "[[dc-01 v1 calibration] [v2-dc-01 v2 heldout]]",
		"SELECT run, prob, relevance, error FROM " + joined:             "[[one 0.9 3 <nil>]]",
		"SELECT taskId, json_array_length(evidence) FROM gold":          "[[dc-01 1]]",
		"SELECT run, tasks_total, gate ->> '$[0].judge' FROM report":    "[[one 1 j]]",
		"SELECT canonical_url('HTTP://Example.org:80/a/?utm_source=x')": "[[http://example.org/a]]",
	} {
		check(&config.Config{}, sql, want)
	}
	declared := config.Named[config.Table]{Name: "rows", Value: config.Table{SQL: "SELECT count(*) FROM tasks"}}
	check(&config.Config{Data: []config.Named[config.Table]{declared}}, "SELECT * FROM rows", "[[2]]")
}
