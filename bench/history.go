package main

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os/exec"
	"strings"

	"pubcheck/bench/corpus"
)

// historyJobs look for leaks in every commit of a repository.
func historyJobs() []Job {
	return []Job{{Name: "history", Prepare: func(w Workspace) (Setup, error) {
		size, err := writeHistory(w.Path("input"), w.Size.Of(500))
		tools := []Tool{check("pubcheck", "--history", "--only", leakChecks), betterleaks("git", "input")}
		return Setup{InputBytes: size, Tools: tools}, err
	}}}
}

// writeHistory makes a packed repository, and returns the size of its blobs. Each commit edits a line
// in two notes and rewrites one of the logs. One commit in fifty has a key in its log.
func writeHistory(dir string, commits int) (size int64, err error) {
	text, random := corpus.NewWriter(1), rand.New(rand.NewPCG(1, 2))
	paragraphs := func(n int) (lines []string) {
		for range n {
			lines = append(lines, text.Paragraph(200))
		}
		return lines
	}
	var script bytes.Buffer
	put := func(name string, lines []string) {
		content := strings.Join(lines, "\n") + "\n"
		size += int64(len(content))
		fmt.Fprintf(&script, "M 644 inline %s\ndata %d\n%s\n", name, len(content), content)
	}
	notes := make([][]string, 1+commits/5)
	for commit := range commits {
		message := text.Paragraph(60)
		fmt.Fprintf(&script, "commit refs/heads/main\ncommitter Bench <bench@example.org> %d +0000\ndata %d\n%s\n", 1e9+commit, len(message), message)
		for range 2 {
			n := random.IntN(len(notes))
			if notes[n] == nil {
				notes[n] = paragraphs(30)
			}
			notes[n][random.IntN(len(notes[n]))] = text.Paragraph(200)
			put(fmt.Sprintf("notes/%d.md", n), notes[n])
		}
		log := paragraphs(80)
		if commit%50 == 0 {
			log = append(log, "using "+text.Key())
		}
		put(fmt.Sprintf("logs/%d.log", random.IntN(len(notes))), log)
	}
	for _, args := range [][]string{
		{"init", "--quiet", "--initial-branch=main", dir},
		{"-C", dir, "fast-import", "--quiet"},
		{"-C", dir, "repack", "-adfq"},
		{"-C", dir, "reset", "--hard", "--quiet"},
	} {
		git := exec.Command("git", args...)
		git.Stdin = bytes.NewReader(script.Bytes())
		if out, err := git.CombinedOutput(); err != nil {
			return 0, fmt.Errorf("git %s: %w: %s", strings.Join(args, " "), err, out)
		}
	}
	return size, nil
}
