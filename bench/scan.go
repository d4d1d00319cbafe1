package main

import (
	"errors"
	"os"

	"pubcheck/bench/corpus"
)

// scanJobs look for leaks. Prose, rows and small files have a fake key planted about once a megabyte.
func scanJobs() []Job {
	smallFiles := scanJob("scan-small-files", func(w Workspace) (int64, error) {
		return corpus.SmallFiles(w.Path("input"), w.Size.Of(3000), corpus.WithKeys)
	})
	smallFiles.Sizes = allSizes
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
		scanJob("scan-ids", func(w Workspace) (int64, error) {
			return corpus.IDs(w.Path("input", "rows.jsonl"), w.Size.Of(10*MB), corpus.WithKeys)
		}),
		smallFiles,
		shapeJob("shape-tiny-files", files("task%d.yaml", MB/4, corpus.Settings)),
		shapeJob("shape-pdf", files("paper%d.pdf", 2*MB, corpus.Paper)),
		shapeJob("shape-wide-csv", files("counts%d.csv", 10*MB, corpus.WideTable)),
		shapeJob("shape-notebooks", files("analysis%d.ipynb", 10*MB, corpus.Notebook)),
		shapeJob("shape-parquet", func(w Workspace) (int64, error) {
			return corpus.Runs(w.Path("input", "runs.parquet"), w.Size.Of(100_000), 11)
		}),
		{Name: "anonymous", Prepare: prepareAnonymous},
	}
}

// input writes the folder of that name, and returns its size.
type input func(Workspace) (int64, error)

func files(pattern string, usualBytes int, content func(*corpus.Writer) []byte) input {
	return func(w Workspace) (int64, error) {
		return corpus.Files(w.Path("input", pattern), w.Size.Of(usualBytes), content)
	}
}

// scanJob times the leak checks alone, and a plain run, which also parses every data file as the peer does not.
func scanJob(name string, write input) Job {
	return Job{Name: name, Prepare: func(w Workspace) (Setup, error) {
		size, err := write(w)
		tools := []Tool{check("pubcheck", "--only", leakChecks), check("pubcheck-all-checks"), betterleaks("dir", "input")}
		return Setup{InputBytes: size, Tools: tools}, err
	}}
}

// shapeJob times a plain run on one kind of file.
func shapeJob(name string, write input) Job {
	return Job{Name: name, Prepare: func(w Workspace) (Setup, error) {
		size, err := write(w)
		return Setup{InputBytes: size, Tools: []Tool{check("pubcheck"), betterleaks("dir", "input")}}, err
	}}
}

func prepareAnonymous(w Workspace) (Setup, error) {
	const names = "Ana Lund\nTomas Norvik\ntnorvik\nUniversity of Examples\n"
	size, err := corpus.Prose(w.Path("input", "pages.jsonl"), w.Size.Of(10*MB), corpus.Clean)
	tools := []Tool{check("pubcheck", "--anonymous", "--names", "names.txt")}
	return Setup{InputBytes: size, Tools: tools}, errors.Join(err, os.WriteFile(w.Path("names.txt"), []byte(names), 0o666))
}

const leakChecks = "secret,path,email,account"

// check runs pubcheck's checks on the folder input.
func check(name string, flags ...string) Tool {
	command := append([]string{"pubcheck", "input", "--format", "json"}, flags...)
	return Tool{Name: name, Command: command, Exits: []int{0, 1}, Findings: countFindings}
}

// betterleaks runs with its default rules, and never validates a key.
func betterleaks(mode, dir string) Tool {
	return Tool{
		Name:     "betterleaks",
		Command:  []string{"betterleaks", mode, dir, "--no-banner", "--exit-code", "0", "--report-format", "json", "--report-path", "-"},
		Findings: countItems,
	}
}
