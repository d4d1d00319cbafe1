package cli

import (
	"bytes"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"pubcheck/internal/testkit"
)

// TestTranscripts runs the console blocks of each page, in order, in a fresh copy of the repository.
// A line that starts with "$ " is a command. The lines after it must appear in its output, in order;
// "..." in one stands for any text. A command must succeed unless "$ echo $?" follows it.
func TestTranscripts(t *testing.T) {
	if _, err := exec.LookPath("bash"); err != nil {
		t.Skip("the transcripts need bash")
	}
	root := testkit.Root(t)
	pages, err := filepath.Glob(filepath.Join(root, "docs", "*.md"))
	if err != nil {
		t.Fatal(err)
	}
	for _, page := range append(pages, filepath.Join(root, "README.md")) {
		text, err := os.ReadFile(page)
		if err != nil {
			t.Fatal(err)
		}
		if steps := transcript(string(text)); len(steps) > 0 {
			t.Run(filepath.Base(page), func(t *testing.T) {
				t.Parallel()
				runTranscript(t, copyRepository(t, root), steps)
			})
		}
	}
}

type step struct {
	command string
	output  []string
}

func transcript(page string) (steps []step) {
	for _, block := range regexp.MustCompile("(?ms)^```console\n(.*?)^```").FindAllStringSubmatch(page, -1) {
		for line := range strings.Lines(strings.ReplaceAll(block[1], "\\\n", "")) {
			if command, found := strings.CutPrefix(line, "$ "); found {
				steps = append(steps, step{command: strings.TrimSpace(command)})
			} else if line = strings.TrimSpace(line); line != "" {
				steps[len(steps)-1].output = append(steps[len(steps)-1].output, line)
			}
		}
	}
	return steps
}

func runTranscript(t *testing.T, dir string, steps []step) {
	const separator = "\x1e"
	script := "exec 2>&1\n"
	for _, step := range steps {
		script += step.command + "\nstatus=$?; echo -n " + separator + "$status" + separator + "; (exit $status)\n"
	}
	shell := exec.CommandContext(t.Context(), "bash", "-c", script)
	shell.Dir, shell.Env = dir, append(os.Environ(), "GITHUB_STEP_SUMMARY=", "GORACE=atexit_sleep_ms=0")
	out, _ := shell.Output() // each step's status is looked at below
	results := strings.Split(string(out), separator)
	if len(results) != 2*len(steps)+1 {
		t.Fatalf("the transcript ended early:\n%s", out)
	}
	for i, step := range steps {
		got, status := results[2*i], results[2*i+1]
		if status != "0" && (i+1 == len(steps) || steps[i+1].command != "echo $?") {
			t.Errorf("$ %s\nexit code %s, and no \"$ echo $?\" shows it:\n%s", step.command, status, got)
		}
		rest := got
		for _, line := range step.output {
			pattern := `(?m)^\s*` + strings.ReplaceAll(regexp.QuoteMeta(line), `\.\.\.`, ".*") + `[ \t]*$`
			place := regexp.MustCompile(pattern).FindStringIndex(rest)
			if place == nil {
				t.Fatalf("$ %s\ndoes not print %q:\n%s", step.command, line, got)
			} else if line != "..." {
				rest = rest[place[1]:]
			}
		}
	}
}

// copyRepository makes a git repository of the project's files, with nothing committed.
func copyRepository(t *testing.T, root string) string {
	dir := filepath.Join(t.TempDir(), "pubcheck")
	err := fs.WalkDir(os.DirFS(root), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && (name == ".git" || name == "dist" || name == "bin" || entry.Name() == "node_modules"):
			return fs.SkipDir
		case entry.IsDir():
			return os.MkdirAll(filepath.Join(dir, name), 0o777)
		case name == ".git" || !entry.Type().IsRegular():
			return nil
		}
		data, err := os.ReadFile(filepath.Join(root, name))
		if err != nil {
			return err
		}
		return os.WriteFile(filepath.Join(dir, name), data, 0o666)
	})
	if err != nil {
		t.Fatal(err)
	}
	if out, err := exec.CommandContext(t.Context(), "git", "init", "-q", dir).CombinedOutput(); err != nil {
		t.Skipf("the transcripts need git: %v %s", err, bytes.TrimSpace(out))
	}
	return dir
}
