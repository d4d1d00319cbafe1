package report

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/rogpeppe/go-internal/txtar"

	"pubcheck/internal/files/tree"
	"pubcheck/internal/output"
)

const (
	mainRows   = "results/main/results.jsonl"
	mainReport = "results/main/report.json"
)

// smallStudy has sets v1 and v2, and a report whose figures were worked out apart from this package.
func smallStudy(t *testing.T, root string) fstest.MapFS {
	t.Helper()
	archive, err := txtar.ParseFile("testdata/study.txtar")
	if err != nil {
		t.Fatal(err)
	}
	fsys := fstest.MapFS{}
	for _, file := range archive.Files {
		fsys[root+file.Name] = &fstest.MapFile{Data: file.Data}
	}
	return fsys
}

// outcome lists all but the figures that agree, and counts those.
func outcome(t *testing.T, fsys fstest.MapFS) (ok int, rest string) {
	t.Helper()
	var files []tree.File
	for _, name := range paths(t, fsys) {
		files = append(files, tree.File{Path: name})
	}
	figures, unverifiable, unread := Verify(t.Context(), fsys, files, 1e-6)
	for _, f := range figures {
		if f.Status == output.OK {
			ok++
		} else {
			rest += fmt.Sprintf("%s %s:%d %s %v %v %s\n", f.Status, f.Path, f.Line, f.Pointer, f.Published, f.Computed, f.Message)
		}
	}
	for _, gap := range unverifiable {
		rest += fmt.Sprintf("unverifiable %s %s\n", gap.Path, gap.Reason)
	}
	for _, gap := range unread {
		rest += fmt.Sprintf("unread %s %s\n", gap.Path, gap.Reason)
	}
	return ok, rest
}

func TestAStudyAgreesAnywhereInTheTree(t *testing.T) {
	for _, root := range []string{"", "paper/study/"} {
		if ok, rest := outcome(t, smallStudy(t, root)); ok != 114 || rest != "" {
			t.Errorf("%d ok, and\n%s", ok, rest)
		}
	}
}

func TestChanges(t *testing.T) {
	// An empty old text replaces the whole file; with an empty new one too, it deletes it. An empty want is no complaint.
	for name, c := range map[string]struct{ file, old, new, want string }{
		"within the tolerance":     {mainReport, `"threshold": 0.8`, `"threshold": 0.8000009`, ""},
		"past the tolerance":       {mainReport, `"threshold": 0.8`, `"threshold": 0.800002`, "mismatch results/main/report.json:11 /gate/0/threshold 0.800002 0.8 "},
		"a count is exact":         {mainReport, `"total": 3`, `"total": 3.0000001`, "/tasks/total 3.0000001 3"},
		"a figure left out":        {mainReport, `"avgBatch": 2, `, ``, `/cost/1/avgBatch <nil> 2 judge "a": missing from the report`},
		"a figure added":           {mainReport, `"en": {"n": 0, "positives": 0}`, `"en": {"n": 0, "positives": 0, "auc": 0.5}`, "/en/auc 0.5 <nil>"},
		"null for undefined":       {mainReport, `"en": {"n": 0, "positives": 0}`, `"en": {"n": 0, "positives": 0, "auc": null, "ece": NaN}`, ""},
		"a figure as text":         {mainReport, `"total": 3`, `"total": "3"`, "not a number"},
		"another shape":            {mainReport, `"coverage": {"a": 4, "b": 1}`, `"coverage": 5`, "/coverage/a <nil> 4"},
		"a judge renamed":          {mainReport, `{"judge": "b", "rows"`, `{"judge": "c", "rows"`, `judge "c": the rows give no such figure`},
		"a repeated key":           {mainReport, `"total": 3`, `"total": 9, "total": 3`, "unread results/main/report.json"},
		"minRecall is an input":    {mainReport, `"minRecall": 0.95`, `"minRecall": 0.5`, "/gate/0/threshold 0.8 0.9"},
		"minRecall absent":         {mainReport, `"minRecall": 0.95,`, ``, ""},
		"minRecall too large":      {mainReport, `0.95`, `95`, "error results/main/report.json:1"},
		"unknown numbers":          {mainReport, `"runId"`, `"best": {"auc": 1}, "runId"`, `unverifiable results/main/report.json "best"`},
		"a review claimed":         {mainReport, `未复核`, `已复核`, "unverifiable results/main/report.json labelers"},
		"no report":                {mainReport, "", "", "error results/main/report.json:0"},
		"no rows":                  {mainRows, "", "", "the run has none"},
		"empty rows":               {mainRows, "", "\n", "is empty"},
		"a row deleted":            {mainRows, `{"stage":"s1","judge":"a","taskId":"dc-09","lang":"en","profile":"general","decision":"general"}`, ``, "/cost/1/rows 11 10"},
		"a broken row":             {mainRows, `"prob":0.8,`, `"prob":0.8`, "unread results/main/results.jsonl line 2"},
		"a probability as text":    {mainRows, `"prob":0.8,`, `"prob":"0.8",`, "line 2: prob must be a number, not a string"},
		"a probability of NaN":     {mainRows, `"prob":0.8,`, `"prob":NaN,`, "finite"},
		"a label changed":          {"data/labels.v1/dc-01.json", `"relevance": 0`, `"relevance": 3`, "/gate/0/slices/all/positives 3 4"},
		"a broken label":           {"data/labels.v2/v2-dc-01.json", "", "{", "v2-dc-01.json"},
		"no snapshot":              {"data/candidates.v1/dc-01.json", "", "", "/score/0/spearman/all/n 2 0"},
		"no task file":             {"tasks/tasks.v1.jsonl", "", "", "tasks.v1.jsonl is missing"},
		"a run of another kind":    {"results/pack-1/report.json", "", `{"cost": {"tokens": 5}}`, "unverifiable results/pack-1/report.json"},
		"lists under any name":     {"results/pack-1/report.json", "", `{"cost": []}`, "error results/pack-1/report.json"},
		"a run in a deeper folder": {"results/v2/main/report.json", "", `{"cost": []}`, "unverifiable results/v2/main/report.json"},
		"a run with only a note":   {"results/fixed-1/report.md", "", `# Notes`, "unverifiable results/fixed-1"},
	} {
		fsys := smallStudy(t, "")
		switch {
		case c.old != "" && !strings.Contains(string(fsys[c.file].Data), c.old):
			t.Fatalf("%s: nothing to change", name)
		case c.old != "":
			fsys[c.file].Data = []byte(strings.Replace(string(fsys[c.file].Data), c.old, c.new, 1))
		case c.new != "":
			fsys[c.file] = &fstest.MapFile{Data: []byte(c.new)}
		default:
			delete(fsys, c.file)
		}
		if _, rest := outcome(t, fsys); !strings.Contains(rest, c.want) || (c.want == "") != (rest == "") {
			t.Errorf("%s: want %q in\n%s", name, c.want, rest)
		}
	}
}
