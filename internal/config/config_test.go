package config

import (
	"bytes"
	"reflect"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/text/encoding/unicode"

	"pubcheck/internal/data/yaml"
)

const sample = `exclude: scratch/**
data:
  runs: results/*.jsonl
  test: &test {sql: SELECT 1}
  again: {<<: *test}
labels: {1.10: 007, no: true}
units: {ms: 1e-3}
claims:
  README.md:
    - {sql: SELECT 2, table: {rows: model}, cells: "{p50} ms", within: 5%}
`

func TestAFileReadsTheSameHoweverItIsSaved(t *testing.T) {
	want := &Config{
		Name: FileName, Exclude: Globs{"scratch/**"},
		Data: []Named[Table]{
			{3, "runs", Table{Line: 3, Files: []string{"results/*.jsonl"}}},
			{4, "test", Table{Line: 4, SQL: "SELECT 1"}},
			{5, "again", Table{Line: 5, SQL: "SELECT 1"}},
		},
		Labels: map[string]string{"1.10": "007", "no": "true"}, Units: map[string]float64{"ms": 0.001},
		Claims: []Named[[]Claim]{{9, "README.md", []Claim{
			{Line: 10, SQL: "SELECT 2", Table: &Axes{Rows: []string{"model"}}, Cells: Cells{All: "{p50} ms"}, Within: "5%"},
		}}},
	}
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(sample)
	if err != nil {
		t.Fatal(err)
	}
	for name, text := range map[string]string{
		"plain": sample, "CRLF": strings.ReplaceAll(sample, "\n", "\r\n"), "BOM": "\ufeff" + sample, "UTF-16": wide,
		"backslash": strings.Replace(sample, "scratch/", `scratch\`, 1), "end mark": sample + "---\n",
	} {
		if got, err := Read(strings.NewReader(text), FileName); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v, %v", name, got, err)
		}
	}
}

func TestFaultsNameTheirLine(t *testing.T) {
	bomb := "a0: &a0 [x, x, x, x, x, x, x, x, x, x]\n"
	for _, n := range "1234567" {
		bomb += "a" + string(n) + ": &a" + string(n) + " [" + strings.Repeat("*a"+string(n-1)+", ", 10) + "]\n"
	}
	for text, want := range map[string]string{
		"\nalow: []":                                 `:2: unknown key "alow" in the configuration; did you mean "allow"?`,
		"allow:\n- {check: path}":                    `:2: this entry of allow needs "reason"`,
		"allow:\n- {check: path, reason: ' '}":       `:2: this entry of allow needs "reason"`,
		"allow:\n- {reason: all}":                    ":2: this entry of allow would pass everything",
		"exclude: [a]\nexclude: [b]":                 `:2: the key "exclude" is already on line 1`,
		"exclude: [../up]":                           "must name files inside the folder",
		"exclude: ['[a']":                            "unclosed",
		"strip: [{files: a, hash: text}]":            "write it as /text",
		"data:\n  t: {format: csv}":                  ":2: a table needs either files or sql",
		"claims:\n  a.md:\n  - {sql: x}":             ":3: a claim needs exactly one of",
		"claims:\n  a.md:\n  - {sql: x, text: {n}}":  ":3: text must be text; quote it",
		"claims:\n  a.md:\n  - {sql: x, cells: {n}}": ":3: quote the template",
		"allow:\n\t- a":                              ":2: not valid YAML",
		"exclude: a\n---\nexclude: b":                ":3: a second YAML document",
		"exclude: " + strings.Repeat("[", 200) + strings.Repeat("]", 200): "limit of 100 levels",
		bomb: "limit of 1000000 values",
	} {
		if _, err := Read(strings.NewReader(text), FileName); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40q: got %v, want %s", text, err, want)
		}
	}
}

func TestAppendAllowStopsAtItsLimit(t *testing.T) {
	if _, err := AppendAllow(nil, make([]Allow, mostAllowed+1)); err == nil || !strings.Contains(err.Error(), "over 50,000") {
		t.Errorf("got %v", err)
	}
}

func TestAppendAllowKeepsTheRest(t *testing.T) {
	const entry = `- {fingerprint: "0123", check: email, reason: "old: \"known\""}`
	for before, want := range map[string]string{
		"":                            "allow:\n  " + entry + "\n",
		"# mine\r\nexclude: a":        "# mine\r\nexclude: a\r\nallow:\r\n  " + entry + "\r\n",
		"allow: []\nexclude: a\n":     "allow:\n  " + entry + "\nexclude: a\n",
		"allow: # none\nexclude: a\n": "allow: # none\n  " + entry + "\nexclude: a\n",
		"allow:\n- files: a\n  reason: b\n\n# c\nexclude: a\n": "allow:\n- files: a\n  reason: b\n" + entry + "\n\n# c\nexclude: a\n",
	} {
		got, err := AppendAllow([]byte(before), []Allow{{Fingerprints: []string{"0123"}, Check: "email", Reason: `old: "known"`}})
		if err != nil || string(got) != want {
			t.Errorf("%q: got %q, %v", before, got, err)
		}
	}
}

func FuzzYAML(f *testing.F) {
	f.Add([]byte(sample))
	f.Add([]byte("allow: [{files: a, reason: 0x1F}]\nx: [.nan, 2027-01-02, ~, 1_000]"))
	f.Fuzz(func(t *testing.T, data []byte) {
		if root, err := yaml.Decode(bytes.NewReader(data)); err == nil && !jsontext.Value(root.JSON()).IsValid() {
			t.Fatalf("not JSON: %s", root.JSON())
		}
		if changed, err := AppendAllow(data, []Allow{{Check: "path", Reason: "r"}}); err == nil && !bytes.Contains(changed, []byte("reason: r")) {
			t.Fatalf("the entry is missing from %q", changed)
		}
	})
}
