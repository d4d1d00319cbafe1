package dataset

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/parquet-go/parquet-go"

	"pubcheck/internal/check"
	"pubcheck/internal/config"
	"pubcheck/internal/files/tree"
	"pubcheck/internal/output"
	"pubcheck/internal/testkit"
)

func run(t *testing.T, files map[string]string) *output.Result {
	t.Helper()
	dir := t.TempDir()
	files["row.json"] = `{"type": "object", "properties": {"id": {"type": "integer"}, "prob": {"maximum": 1}}}`
	files[config.FileName] = "datasets: [{files: rows.*, schema: row.json, unique: [id]}]"
	for name, text := range files {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	subject, err := tree.Open(dir, nil)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = subject.Close() }()
	cfg, err := config.Load(subject.FS())
	if err != nil {
		t.Fatal(err)
	}
	result, err := check.Run(t.Context(), []check.Check{New()}, subject, check.Options{Config: cfg, Whole: true, Selection: check.Selection{name: true}})
	if err != nil {
		t.Fatal(err)
	}
	return result
}

// Row i stands on line i+2 in every text format; each 500th is out of range, and the last repeats an id.
func TestEveryFormatGivesTheSameFindings(t *testing.T) {
	type row struct {
		ID   int64   `parquet:"id"`
		Prob float64 `parquet:"prob"`
	}
	const count = 30000
	var rows []row
	var objects, cells []string
	for i := range int64(count) {
		r := row{i % (count - 1), 0.5}
		if i%500 == 0 {
			r.Prob = 2
		}
		rows, cells = append(rows, r), append(cells, fmt.Sprint(r.ID, ",", r.Prob))
		objects = append(objects, fmt.Sprintf(`{"id":%d,"prob":%v}`, r.ID, r.Prob))
	}
	var columns bytes.Buffer
	if err := parquet.Write(&columns, rows); err != nil {
		t.Fatal(err)
	}
	for name, text := range map[string]string{
		"rows.jsonl.gz": testkit.Gzip("\n" + strings.Join(objects, "\n")),
		"rows.json":     "[\n" + strings.Join(objects, ",\n") + "]",
		"rows.csv":      "id,prob\n" + strings.Join(cells, "\n"),
		"rows.parquet":  columns.String(),
	} {
		firstLine := 2
		if name == "rows.parquet" {
			firstLine = 1
		}
		result := run(t, map[string]string{name: text})
		found := result.Findings
		if len(found) != shownOfKind+1 || len(result.Unread) > 0 {
			t.Fatalf("%s: %d findings; unread: %v", name, len(found), result.Unread)
		}
		for i, f := range found[:shownOfKind] {
			if f.Rule != InvalidValue.Name || f.Line != firstLine+500*i || !strings.HasSuffix(f.Pointer, "/prob") {
				t.Errorf("%s: finding %d is %+v", name, i, f)
			}
		}
		if more := found[shownOfKind-1].More; more != count/500-shownOfKind {
			t.Errorf("%s: %d were folded", name, more)
		}
		if repeat := found[shownOfKind]; repeat.Rule != notUnique.Name || repeat.Line != firstLine+count-1 {
			t.Errorf("%s: the last finding is %+v", name, repeat)
		}
	}
}

func TestWhatWasNotReadIsNotPassed(t *testing.T) {
	whole := testkit.Gzip(strings.Repeat(`{"prob":0}`+"\n", 1000) + `{"id":1}`)
	for name, text := range map[string]string{
		"rows.jsonl.gz": whole[:len(whole)-6],
		"rows.jsonl":    strings.Repeat("[", 1001) + strings.Repeat("]", 1001),
		"rows.parquet":  "id\n1\n",
		"rows.json":     "version https://git-lfs.github.com/spec/v1\noid sha256:" + strings.Repeat("0", 64) + "\nsize 12\n",
	} {
		if result := run(t, map[string]string{name: text}); len(result.Unread) != 1 {
			t.Errorf("%s: unread %v, findings %v", name, result.Unread, result.Findings)
		}
	}
}
