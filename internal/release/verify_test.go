package release

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"pubcheck/internal/data/document"
	"pubcheck/internal/verify/claim"
)

func TestUpdateKeepsAnEditMadeMeanwhile(t *testing.T) {
	dir := t.TempDir()
	write := func(name, text string) {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	write("a.md", "1 runs")
	write("b.md", "1 runs")
	write("pubcheck.yaml", `claims: {"*.md": [{text: "{n} runs", sql: SELECT 2 AS n}]}`)
	var session Session
	subject, err := session.OpenWhole(t.Context(), dir)
	if err != nil {
		t.Fatal(err)
	}
	defer subject.Close()
	checker := claim.Open(t.Context(), subject.FS(), subject.Config)
	defer checker.Close()
	checker.Check(t.Context(), claim.NewAccepts(subject.Config), false)

	write("b.md", "1 runs <!-- saved meanwhile -->")
	_, err = checker.Update(func(files []document.File) error { return session.store(subject, files) })
	if err == nil || !strings.Contains(err.Error(), "b.md has changed") {
		t.Errorf("got %v", err)
	}
	for name, want := range map[string]string{"a.md": "1 runs", "b.md": "1 runs <!-- saved meanwhile -->"} {
		if got, _ := os.ReadFile(filepath.Join(dir, name)); string(got) != want {
			t.Errorf("%s holds %q", name, got)
		}
	}
}
