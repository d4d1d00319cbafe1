package draft

import (
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"pubcheck/internal/check"
	"pubcheck/internal/check/dataset"
	"pubcheck/internal/config"
	"pubcheck/internal/files/tree"
	"pubcheck/internal/verify/trace"
)

func draft(t *testing.T, contents map[string]string) *Plan {
	t.Helper()
	var files []tree.File
	for name, text := range contents {
		files = append(files, tree.File{Path: name, Size: int64(len(text)), Open: func() (io.ReadCloser, error) { return io.NopCloser(strings.NewReader(text)), nil }})
	}
	slices.SortFunc(files, func(a, b tree.File) int { return strings.Compare(a.Path, b.Path) })
	never := func(string) bool { return false }
	nothing := func() (*trace.Found, error) { return &trace.Found{}, nil }
	plan, err := Draft(t.Context(), files, Options{Exists: never, HasSchema: never, Trace: nothing})
	if err != nil {
		t.Fatal(err)
	}
	return plan
}

type generator struct{ *rand.Rand }

func (g generator) pick(choices ...string) string { return choices[g.IntN(len(choices))] }

func (g generator) several(separator string, part func() string) string {
	parts := make([]string, g.IntN(4))
	for i := range parts {
		parts[i] = part()
	}
	return strings.Join(parts, separator)
}

func (g generator) value(depth int) string {
	switch n := g.IntN(4); {
	case depth > 0 && n == 0:
		return "[" + g.several(",", func() string { return g.value(depth - 1) }) + "]"
	case depth > 0 && n < 3:
		keys := []string{"a", "$ref", "é/", "pattern", strings.Repeat("k", 90)}
		g.Shuffle(len(keys)-g.IntN(2), func(i, j int) { keys[i], keys[j] = keys[j], keys[i] })
		return "{" + g.several(",", func() string { keys = keys[1:]; return quote(keys[0]) + ":" + g.value(depth-1) }) + "}"
	}
	return g.pick("1", "0.5", "1e3", "null", "true", `""`, `"x"`, `"2026-01-31"`, `"2026-01-31T10:00:00Z"`)
}

func (g generator) file() (name, text string) {
	name = g.pick("", "out/", "out/[1] b/", "*/", "no: #/") + g.pick("run-1", "run-2", "run", "true", "{x}", "长")
	switch g.IntN(3) {
	case 0:
		return name + ".json", g.value(3)
	case 1:
		return name + ".jsonl", g.value(2) + "\n" + g.several("\n", func() string { return g.value(2) })
	}
	cell := func() string { return g.pick("1", "2", "0.5", `"1,5"`, "", " ", "NA", "TRUE", "007", "2026-01-31") }
	return name + ".csv", g.pick("a,b,c", "a,b,d") + "\n1,2,3\n" + g.several("\n", func() string { return cell() + "," + cell() + "," + cell() })
}

func TestDraftsAcceptTheirData(t *testing.T) {
	g := generator{rand.New(rand.NewPCG(5, 6))}
	for range 60 {
		contents := map[string]string{}
		for range 12 {
			name, text := g.file()
			contents[name] = text
		}
		plan := draft(t, contents)
		for _, file := range plan.Files {
			contents[file.Path] = file.Text
		}
		if problems := problemsOf(t, contents); len(plan.Skipped) > 0 || problems != "" {
			t.Fatalf("skipped %v\n%s\n%q", plan.Skipped, problems, contents)
		}
	}
}

func problemsOf(t *testing.T, contents map[string]string) (problems string) {
	t.Helper()
	dir := t.TempDir()
	for name, text := range contents {
		name = filepath.Join(dir, name)
		if os.MkdirAll(filepath.Dir(name), 0o777) != nil || os.WriteFile(name, []byte(text), 0o666) != nil {
			t.Skip("this file system refuses the name", name)
		}
	}
	subject, err := tree.Open(dir, nil)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = subject.Close() }()
	cfg, err := config.Load(subject.FS())
	if err != nil {
		return err.Error()
	}
	result, err := check.Run(t.Context(), []check.Check{dataset.New()}, subject, check.Options{Config: cfg, Whole: true, Selection: check.Selection{"schema": true}})
	if err != nil {
		return err.Error()
	}
	if len(result.Findings)+len(result.Unread) > 0 {
		return fmt.Sprint(result.Findings, result.Unread)
	}
	return ""
}

// uncommented reads a drafted configuration with the entries that it suggests.
func uncommented(t *testing.T, contents map[string]string) *config.Config {
	t.Helper()
	plan := draft(t, contents)
	text := regexp.MustCompile(`(?m)^# (\w+:|  )`).ReplaceAllString(plan.Files[len(plan.Files)-1].Text, "$1")
	cfg, err := config.Read(strings.NewReader(text), config.FileName)
	if err != nil {
		t.Fatalf("%v\n%s", err, text)
	}
	return cfg
}

func TestCommentedEntriesParse(t *testing.T) {
	cfg := uncommented(t, map[string]string{"results/a.csv": "model,score\nx,1\n"})
	if len(cfg.Data) != 1 || len(cfg.Allow) != 1 || len(cfg.Claims) != 1 || len(cfg.Strip) != 0 {
		t.Errorf("got %+v", cfg)
	}
}
