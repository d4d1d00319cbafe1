package main

import "pubcheck/bench/corpus"

// scanJobs look for leaks. Each input has a fake key planted about once a megabyte.
func scanJobs() []Job {
	return []Job{
		scanJob("scan-prose", func(w Workspace) (int64, error) {
			return corpus.Prose(w.Path("input", "pages.jsonl"), w.Size.Of(20*MB), corpus.WithKeys)
		}),
		scanJob("scan-rows", func(w Workspace) (int64, error) {
			return corpus.Rows(w.Path("input", "rows.jsonl"), w.Size.Of(20*MB), corpus.WithKeys)
		}),
		scanJob("scan-source", func(w Workspace) (int64, error) {
			return corpus.Source(w.Path("input"), w.Size.Of(10*MB))
		}),
		scanJob("scan-gzip", func(w Workspace) (int64, error) {
			return corpus.Prose(w.Path("input", "pages.jsonl.gz"), w.Size.Of(10*MB), corpus.WithKeys)
		}),
		scanJob("scan-small-files", func(w Workspace) (int64, error) {
			return corpus.SmallFiles(w.Path("input"), w.Size.Of(3000), corpus.WithKeys)
		}),
	}
}

func scanJob(name string, write func(Workspace) (int64, error)) Job {
	return Job{Name: name, Prepare: func(w Workspace) (Setup, error) {
		size, err := write(w)
		gitleaks := leakScanner("gitleaks", "dir", "input", "--max-archive-depth", "1")
		gitleaks.Slow = true
		return Setup{InputBytes: size, Tools: []Tool{
			{
				Name:    "pubcheck",
				Command: []string{"pubcheck", "--only", "secret,path,email,account", "--format", "json", "input"},
				Exits:   []int{0, 1}, Findings: countFindings,
			},
			// With no flags it also parses every JSON file, which the peers do not.
			{Name: "pubcheck-all-checks", Command: []string{"pubcheck", "--format", "json", "input"}, Exits: []int{0, 1}, Findings: countFindings},
			leakScanner("betterleaks", "dir", "input"),
			gitleaks,
		}}, err
	}}
}

// leakScanner runs betterleaks or gitleaks, which take the same flags, with its default rules.
func leakScanner(program string, arguments ...string) Tool {
	command := append([]string{program}, arguments...)
	return Tool{
		Name:     program,
		Command:  append(command, "--no-banner", "--exit-code", "0", "--report-format", "json", "--report-path", "-"),
		Findings: countItems,
	}
}
