package cli

import (
	"encoding/base64"
	"fmt"
	"os"
	"strings"
	"testing"

	"pubcheck/internal/output"
)

// numbered joins count copies of a format, each with its number.
func numbered(format string, count int) string {
	var text strings.Builder
	for i := range count {
		fmt.Fprintf(&text, format, i)
	}
	return text.String()
}

func TestInputPastALimitIsRefused(t *testing.T) {
	const (
		table   = "data: {t: rows.jsonl}\n"
		claims  = "claims: {README.md: [{text: '{n} rows', sql: SELECT 1 AS n}]}\n"
		dataset = "datasets: [{files: rows.jsonl, schema: row.json}]\n"
	)
	spaces := strings.Repeat(" ", 32<<20+1)
	encoded := "A sentence that is long enough to be taken for an encoded text."
	for range 10 {
		encoded = base64.StdEncoding.EncodeToString([]byte(encoded))
	}
	for name, c := range map[string]struct {
		args                []string
		config, file, holds string
		want                string
	}{
		"configuration":   {nil, "", "pubcheck.yaml", spaces, "limit of 16 MiB"},
		"known secrets":   {[]string{"--only", "secret", "--known-secrets", "keys.txt"}, "", "keys.txt", spaces, "limit of 16 MiB"},
		"base64":          {nil, "", "notes.txt", encoded, "more than 8 deep"},
		"schema":          {[]string{"--only", "schema"}, dataset, "row.json", spaces, "limit of 16 MiB"},
		"subschemas":      {nil, dataset, "row.json", `{"allOf": [` + strings.Repeat("{},", 20_000) + "{}]}", "limit of 20000 subschemas"},
		"manifest":        {nil, "", "BLAKE3SUMS", numbered("line %d\n", 102), "over 100 that are not"},
		"document":        {[]string{"verify"}, claims, "README.md", spaces, "limit of 32 MiB"},
		"query":           {[]string{"verify", "query", "SELECT " + spaces[:1<<20] + "1"}, "", "rows.jsonl", "{}", "limit of 1 MiB"},
		"fields":          {[]string{"verify", "query", "SELECT k1 FROM t"}, table, "rows.jsonl", numbered(`{"k%d": 1}`+"\n", 100_001), "limit of 100000 different fields"},
		"columns":         {[]string{"verify", "query", "SELECT * FROM t"}, table, "rows.jsonl", numbered(`{"k%d": 1}`+"\n", 100_001), "limit of 2000 columns"},
		"values in a PDF": {nil, "", "paper.pdf", "%PDF-1.4\n1 0 obj\n" + strings.Repeat("[", 200), "past a limit"},
	} {
		t.Run(name, func(t *testing.T) {
			folder := newFolder(t)
			folder.write("pubcheck.yaml", c.config)
			folder.write("rows.jsonl", "{}")
			folder.write(c.file, c.holds)
			t.Chdir(folder.dir)
			folder.says(folder.run(output.Unfinished, c.args...), c.want)
		})
	}
}

func TestEveryCommandRefusesDeepJSON(t *testing.T) {
	const want = "limit of 1000 levels"
	deep := `{"x":` + strings.Repeat("[", 20_000) + strings.Repeat("]", 20_000) + "}\n"
	raw := newRawStudy(t)
	out := raw.stripped()
	raw.write(snapshotFile, deep)
	out.write(snapshotFile, deep)
	rows := newFolder(t)
	rows.write("rows.jsonl", deep)
	rows.says(rows.run(output.Passed, "init", rows.dir), "No schema for rows.jsonl", want)
	rows.write("pubcheck.yaml", "data: {t: rows.jsonl}\n")
	for _, args := range [][]string{
		{rows.dir},
		{out.dir},
		{rows.dir, "--raw", raw.dir},
		{"strip", raw.dir, t.TempDir()},
		{"verify", "query", "SELECT * FROM t", rows.dir},
		{"verify", "drift", out.dir, "--against", raw.dir},
	} {
		raw.says(raw.run(output.Unfinished, args...), want)
	}
}

func TestARunPastALimitIsNotVerified(t *testing.T) {
	const row = `{"judge": "j%d", "stage": "s4", "rubricId": "r", "rubricVersion": "v1", "taskId": "t", "itemId": "i", "kind": "noul", "prob": 0.5}` + "\n"
	for want, files := range map[string][2]string{
		"limit of 32 MiB":       {"{" + strings.Repeat(" ", 32<<20) + "}", fmt.Sprintf(row, 0)},
		"limit of 10000 judges": {"{}", numbered(row, 10_001)},
	} {
		folder := newRawStudy(t).stripped()
		folder.must(os.RemoveAll(folder.path("results")))
		folder.write("results/r/report.json", files[0])
		folder.write("results/r/results.jsonl", files[1])
		folder.says(folder.run(output.Unfinished, "verify", folder.dir), want)
	}
}

func TestAnEndlessWARCHeaderIsRefused(t *testing.T) {
	folder := newFolder(t)
	folder.write("pages.warc", "WARC/1.1\r\n"+strings.Repeat("X-Filler: 0123456789\r\n", 60_000))
	expectVerify(t, output.Unfinished, "larger than 1 MiB", "drift", studyOfPages(t, "https://example.org"), "--against", folder.path("pages.warc"))
}
