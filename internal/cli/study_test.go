package cli

import (
	"bytes"
	"context"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/klauspost/compress/gzip"
	"github.com/rogpeppe/go-internal/txtar"

	"pubcheck/internal/output"
	"pubcheck/internal/study"
	"pubcheck/internal/testkit"
)

// Files of testdata/study/raw.txt.
const (
	snapshotFile = "data/candidates.v1/gn-01.json"
	labelFile    = "data/labels.v1/gn-01.json"
	tasksFile    = "tasks/tasks.v1.jsonl"
	rubricFile   = "rubrics/gate.single.v1.json"
	rawRowsFile  = "data/runs/r1/results.jsonl"
	rowsFile     = "results/r1/results.jsonl.gz"
	summaryFile  = "data/strip-summary.json"
)

// studyFolder is a folder of a test. Its methods compress and decompress a file named .gz.
type studyFolder struct {
	*testing.T
	dir string
}

func newFolder(t *testing.T) studyFolder { return studyFolder{t, filepath.Join(t.TempDir(), "study")} }

func newRawStudy(t *testing.T) studyFolder {
	f := newFolder(t)
	archive, err := txtar.ParseFile("testdata/study/raw.txt")
	f.must(err)
	for _, file := range archive.Files {
		f.write(file.Name, strings.ReplaceAll(string(file.Data), "$MONEY", `"bal`+`ance":57.25`))
	}
	return f
}

func (f studyFolder) must(err error) {
	if f.Helper(); err != nil {
		f.Fatal(err)
	}
}

func (f studyFolder) path(name string) string { return filepath.Join(f.dir, name) }

func (f studyFolder) write(name, content string) {
	if strings.HasSuffix(name, ".gz") {
		content = testkit.Gzip(content)
	}
	testkit.WriteFile(f.T, f.path(name), content)
}

func (f studyFolder) read(name string) string {
	f.Helper()
	data, err := os.ReadFile(f.path(name))
	f.must(err)
	if strings.HasSuffix(name, ".gz") {
		r, err := gzip.NewReader(bytes.NewReader(data))
		f.must(err)
		data, err = io.ReadAll(r)
		f.must(err)
	}
	return string(data)
}

// edit replaces the first occurrence of a text.
func (f studyFolder) edit(name, old, replacement string) {
	f.Helper()
	f.holds(name, old)
	f.write(name, strings.Replace(f.read(name), old, replacement, 1))
}

func (f studyFolder) holds(name string, texts ...string) {
	f.Helper()
	content := f.read(name)
	for _, text := range texts {
		if !strings.Contains(content, text) {
			f.Fatalf("%s lacks %s:\n%s", name, text, content)
		}
	}
}

// lacks fails if any file holds one of the texts.
func (f studyFolder) lacks(texts ...string) {
	f.Helper()
	for name := range f.files() {
		for _, text := range texts {
			if !strings.HasSuffix(name, "/") && strings.Contains(f.read(name), text) {
				f.Errorf("%s holds %s", name, text)
			}
		}
	}
}

// files gives the stored bytes of each file, and lists each folder with a final slash.
func (f studyFolder) files() map[string]string {
	files := map[string]string{}
	f.must(fs.WalkDir(os.DirFS(f.dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			files[name+"/"] = ""
			return err
		}
		data, err := os.ReadFile(f.path(name))
		files[name] = string(data)
		return err
	}))
	return files
}

// run demands an exit code, and returns both streams.
func (f studyFolder) run(want output.Exit, args ...string) string {
	f.Helper()
	var printed bytes.Buffer
	if got := Run(context.Background(), "pubcheck", args, &printed, &printed); got != want {
		f.Fatalf("%v: exit %d, want %d\n%s", args, got, want, &printed)
	}
	return printed.String()
}

func (f studyFolder) stripped() studyFolder {
	f.Helper()
	out := newFolder(f.T)
	f.run(output.Passed, "strip", f.dir, out.dir)
	return out
}

// finds demands exactly these findings, as "SEVERITY CHECK/RULE POINTER", and the exit code that follows.
func (f studyFolder) finds(want ...string) {
	f.Helper()
	exit := output.Passed
	if slices.ContainsFunc(want, func(finding string) bool { return strings.HasPrefix(finding, "error") }) {
		exit = output.Failure
	}
	var result struct {
		Findings []output.Finding `json:"findings"`
	}
	f.must(json.Unmarshal([]byte(f.run(exit, "--skip", "file,link,citation", "--format", "json", f.dir)), &result))
	var got []string
	for _, finding := range result.Findings {
		got = append(got, strings.TrimSpace(string(finding.Severity)+" "+finding.Check+"/"+finding.Rule+" "+finding.Pointer))
		if finding.Pointer != "" && finding.Line == 0 {
			f.Errorf("no line in %+v", finding)
		}
	}
	if slices.Sort(got); !slices.Equal(got, slices.Sorted(slices.Values(want))) {
		f.Errorf("found %q\nwant  %q", got, want)
	}
}

func TestStudyChecksFindEachFault(t *testing.T) {
	const block, result = "/pages/0/blocks/0", "/engineRuns/0/results/0"
	published := newRawStudy(t).stripped()
	published.finds()
	for _, c := range []struct{ file, old, replacement, want string }{
		{labelFile, `"relevance":3`, `"relevance":7`, "error schema/invalid-value /candidates/0/relevance"},
		{labelFile, `"fits"`, `"` + strings.Repeat("n", 81) + `"`, "warning schema/invalid-value /candidates/0/note"},
		{rowsFile, `"judge":"j",`, ``, "error schema/missing-key"},
		{rowsFile, `"prob":0.50`, `"prob":"high"`, "error schema/wrong-type /prob"},
		{rowsFile, `"prob"`, `"seed":1,"prob"`, "warning schema/unknown-key /seed"},
		{tasksFile, `"critical":true`, `"critical":false`, "error schema/invalid-value /needs"},
		{snapshotFile, `"textLength"`, `"textChars"`, "warning schema/unknown-key /pages/0/textChars"},
		{"results/judge-outputs/j.jsonl.gz", `"latencyMs":6`, `"latencyMs":"6"`, "warning schema/wrong-type /latencyMs"},
		{"data/ledger.summary.json", `"requests": 2`, `"requests": "2"`, "warning schema/wrong-type /requests"},
		{"tasks/tasks.v2.jsonl", `"v2-gn-02"`, `"gn-01"`, "error consistency/duplicate-id /id"},
		{tasksFile, `"needs":[`, `"needs":[{"id":"n1","text":"x","critical":true},`, "error consistency/duplicate-id /needs/1/id"},
		{tasksFile, `"constraints":[`, `"constraints":[{"id":"c1","kind":"site","value":"x","strength":"soft"},`, "error consistency/duplicate-id /constraints/1/id"},
		{rubricFile, `{task}`, `{goal}`, "error consistency/rubric /instructions"},
		{rubricFile, `"version":"v1"`, `"version":"v2"`, "error consistency/rubric /id"},
		{labelFile, `"taskId":"gn-01"`, `"taskId":"gn-09"`, "error consistency/wrong-task /taskId"},
		{labelFile, `"needId":"n1"`, `"needId":"n9"`, "error consistency/unknown-need /gold/0/needId"},
		{labelFile, `"c1"`, `"c9"`, "error consistency/unknown-constraint /candidates/0/constraintChecks/0/constraintId"},
		{labelFile, `"b_df1c9fa9dadf"`, `"b_000000000000"`, "error consistency/unknown-block /gold/0/evidence/0/blockId"},
		{labelFile, `kettle","blockId"`, `other","blockId"`, "error consistency/unknown-block /gold/0/evidence/0/url"},
		{labelFile, `"77e2b483799fb20e"`, `"0000000000000000"`, "error consistency/gold-hash /gold/0/evidence/0/hash"},
		{labelFile, `2026-10-01`, `2026-10-02`, "error consistency/harvest /snapshotHarvestedAt"},
		{labelFile, `kettle/"`, `other"`, "warning consistency/unknown-candidate /candidates/0/url"},
		{snapshotFile, `"length": 25`, `"length": 26`, "error consistency/length " + block + "/length"},
		{snapshotFile, `"end": 25`, `"end": 25.0`, ""},
		{rowsFile, `"gn-01"`, `"gn-09"`, "error consistency/unknown-task /taskId"},
		{rowsFile, `"calibration"`, `"test"`, "error consistency/split /split"},
		{rowsFile, `"heldout"`, `"test"`, "error consistency/split /split"},
		{rowsFile, `"n1"`, `"n9"`, "error consistency/unknown-need /needId"},
		{rowsFile, `"c1"`, `"c9"`, "error consistency/unknown-constraint /constraintId"},
		{rowsFile, `"b_`, `"b_0`, "error consistency/unknown-block /itemId"},
		{rowsFile, `"lang":"en"`, `"lang":"zh"`, "warning consistency/task-changed /lang"},
		{snapshotFile, `How to descale`, strings.Repeat("😀", 300) + "!", "error page-text/long-string " + result + "/snippet"},
		{snapshotFile, `How to descale`, strings.Repeat("😀", 300), ""},
		{snapshotFile, `#top`, "#" + strings.Repeat("x", 600), "warning page-text/long-url " + result + "/url"},
		{snapshotFile, `"start": 0`, `"text": "Boil", "start": 0`, "error page-text/text " + block + "/text|warning schema/unknown-key " + block + "/text"},
		{snapshotFile, `"start": 0`, `"heading": "Care", "start": 0`, "error page-text/heading " + block + "/heading|warning schema/unknown-key " + block + "/heading"},
		{snapshotFile, `"source"`, `"title": "All", "source"`, "error page-text/title /pages/0/title|warning schema/unknown-key /pages/0/title"},
		{snapshotFile, `"rank"`, `"te\u0078t": "", "rank"`, "error page-text/text " + result + "/text|warning schema/unknown-key " + result + "/text"},
		{labelFile, `"hash"`, `"text":"Rinse","hash"`, "error page-text/text /gold/0/evidence/0/text|warning schema/unknown-key /gold/0/evidence/0/text"},
	} {
		t.Run(c.want, func(t *testing.T) {
			f := newFolder(t)
			f.must(os.CopyFS(f.dir, os.DirFS(published.dir)))
			f.edit(c.file, c.old, c.replacement)
			f.finds(strings.FieldsFunc(c.want, func(r rune) bool { return r == '|' })...)
		})
	}
}

func TestRawStudyFitsItsSchemas(t *testing.T) {
	raw := newRawStudy(t)
	raw.edit("data/ledger.jsonl", `s":3}`, "")
	raw.run(output.Passed, "--strict", "--only", "schema,consistency", raw.dir)
	raw.edit("data/labels.v1/_ledger.jsonl", `"request"`, `"call"`)
	raw.says(raw.run(output.Failure, "--only", "schema", raw.dir), "(at /type)")
}

func TestStudyWithMissingAndExtraFiles(t *testing.T) {
	f := newRawStudy(t).stripped()
	f.must(os.Remove(f.path("data/labels.v2/v2-gn-01.json")))
	f.write(rowsFile, f.read(rowsFile)+f.read(rowsFile))
	f.write("results/pack-1/rows.jsonl", "{}\n")
	f.finds()

	f.write("data/extra.csv", "a\n1\n")
	f.write("rubrics/variants/copy.json", f.read(rubricFile))
	f.must(os.Remove(f.path(snapshotFile)))
	f.must(os.Remove(f.path("tasks/tasks.v2.jsonl")))
	f.finds("warning schema/no-schema", "error consistency/duplicate-id /id",
		"error consistency/unknown-block /gold/0/evidence/0/blockId", "error consistency/unknown-block /itemId",
		"error consistency/unknown-task /taskId", "error consistency/unknown-task /taskId")
}

func TestStudyFileBehindALinkIsNotPassed(t *testing.T) {
	f := newRawStudy(t).stripped()
	f.must(os.Rename(f.path(snapshotFile), f.path("moved.json")))
	f.must(os.Symlink("../../moved.json", f.path(snapshotFile)))
	f.says(f.run(output.Unfinished, "--only", "consistency", f.dir), "it is a link")
	f.says(f.run(output.Passed, "--only", "consistency", f.path("data")), "only from the folder above")
}

func TestStudyWithOtherNamesForUnspecifiedKeysPasses(t *testing.T) {
	f := newRawStudy(t).stripped()
	f.edit(snapshotFile, `"textLength"`, `"chars"`)
	f.write(summaryFile, `{"pageChars": 5, "emails": {"v1": 0}, "files": 3}`)
	f.write("data/labels.v1/ledger.summary.json", `{"requestCount": 1, "tokens": {"in": 10}}`)
	f.write("results/judge-outputs/j.jsonl.gz", `["aa", {"prob": 0.5}]`)
	f.write("results/judge-outputs/k.json", `{"aa": {"prob": 0.5}}`)
	f.run(output.Passed, f.dir)
}

func TestPageTextIsFoundOutsideTheLayout(t *testing.T) {
	raw := newRawStudy(t)
	oneLine := raw.read("data/candidates.v2/v2-gn-01.json")
	restored := strings.Replace(raw.stripped().read(snapshotFile), `"start": 0`, `"text": "Boil", "start": 0`, 1)
	all := []string{"error page-text/text /pages/0/text", "error page-text/title /pages/0/title",
		"error page-text/text /pages/0/blocks/0/text", "error page-text/heading /pages/0/blocks/0/heading"}
	for name, c := range map[string]struct {
		content string
		want    []string
	}{
		"notes/copy.json": {raw.read(snapshotFile), all},
		"copy.bak.gz":     {raw.read(snapshotFile), all},
		"all.jsonl":       {"{}\n" + oneLine, all},
		"gn-01.json":      {restored, all[2:3]},
		"blocks.json":     {`[{"blockId": "b_0123456789ab", "hash": "0", "text": "Boil"}]`, []string{"error page-text/text /0/text"}},
		"pack.json":       {`[{"blockId": "b_0123456789ab", "title": "Kettles", "text": "Boil"}]`, []string{"error page-text/text /0/text"}},
		"editor.json":     {`[{"blockId": "a1", "start": 0, "text": "Ours"}, {"url": "x", "fetchedAt": "y", "text": "Ours"}]`, nil},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFolder(t)
			f.write(name, c.content)
			f.finds(c.want...)
		})
	}
}

func TestStudyInASubfolderOrByItsFiles(t *testing.T) {
	inner := newRawStudy(t).stripped()
	inner.run(output.Passed, "--strict", "--only", "schema,consistency", inner.path(labelFile), inner.path(rowsFile))
	inner.edit(labelFile, `"n1"`, `"n9"`)
	studyFolder{t, filepath.Dir(inner.dir)}.finds("error consistency/unknown-need /gold/0/needId")
}

func TestReferenceStudy(t *testing.T) {
	raw := studyFolder{t, testkit.Shared(t, "reference", "study", "raw")}
	published := studyFolder{t, testkit.Shared(t, "reference", "study", "published")}
	out := raw.stripped()
	out.finds()
	published.finds()
	raw.run(output.Failure, raw.dir)
	for name := range published.files() {
		if strings.HasSuffix(name, ".json") {
			var want, got any
			out.must(study.Decode([]byte(published.read(name)), &want))
			out.must(study.Decode([]byte(out.read(name)), &got))
			if !holdsAllOf(got, want) {
				t.Errorf("%s differs", name)
			}
		} else if !strings.HasSuffix(name, "/") && out.read(name) != published.read(name) {
			t.Errorf("%s differs", name)
		}
	}
}

// holdsAllOf compares decoded JSON, and lets got have more keys.
func holdsAllOf(got, want any) bool {
	switch want := want.(type) {
	case map[string]any:
		members, _ := got.(map[string]any)
		for key, value := range want {
			if !holdsAllOf(members[key], value) {
				return false
			}
		}
		return members != nil
	case []any:
		elements, ok := got.([]any)
		return ok && slices.EqualFunc(elements, want, holdsAllOf)
	}
	return got == want
}
