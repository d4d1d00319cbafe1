package main

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"pubcheck/bench/corpus"
	"pubcheck/internal/study"
	"pubcheck/internal/study/report"
)

var (
	//go:embed peers/auc_pandas.py
	aucWithPandas string
	//go:embed peers/auc_duckdb.py
	aucWithDuckDB string
)

// verifyJobs recompute published figures. At the large size each has a million rows.
func verifyJobs() []Job {
	jobs := []Job{{Name: "verify-report", Prepare: prepareReport}, {Name: "verify-claims", Sizes: allSizes, Prepare: prepareClaims}}
	for _, format := range []string{"jsonl", "csv", "parquet"} {
		prepare := func(w Workspace) (Setup, error) { return prepareGroups(w, "runs."+format) }
		jobs = append(jobs, Job{Name: "query-" + format, Prepare: prepare})
	}
	return jobs
}

// prepareReport sets verify beside a pipeline that only parses the rows.
func prepareReport(w Workspace) (Setup, error) {
	sizes, err := corpus.Study{Rows: w.Size.Of(100_000)}.Write(w.Path("input"))
	if err != nil {
		return Setup{}, err
	}
	return Setup{InputBytes: sizes.Rows, Tools: []Tool{
		{Name: "pubcheck", Command: []string{"pubcheck", "verify", "input"}},
		{Name: "jq", Command: shell("gzip -dc input/" + corpus.RowsPath + " | jq empty"), Needs: []string{"jq", "gzip"}},
	}}, writeReport(w.Path("input"))
}

func writeReport(dir string) error {
	fsys := os.DirFS(dir)
	var paths []string
	err := fs.WalkDir(fsys, ".", func(name string, _ fs.DirEntry, err error) error {
		paths = append(paths, name)
		return err
	})
	if err != nil {
		return err
	}
	s := study.At("", paths)
	computed, err := report.Compute(context.Background(), fsys, s, s.Runs[0], report.DefaultMinRecall)
	if err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(dir, corpus.RunDir, "report.json"), computed, 0o666)
}

const aucClaim = `data:
  rows: rows.jsonl
  labels: labels.jsonl
claims:
  README.md:
    - table: {rows: judge}
      sql: |
        SELECT judge, roc_auc(relevance >= 2, prob) AS auc
        FROM rows JOIN labels USING (taskId, itemId) GROUP BY judge
`

// prepareClaims joins answers to labels and takes an AUC for each judge; the small size has 10,000 rows.
// Every tool compares its result with the same README, and fails if it differs.
func prepareClaims(w Workspace) (Setup, error) {
	size, err := corpus.Judgments(w.Path("input"), max(w.Size.Of(100_000), 10_000))
	python := func(name, script, modules string) Tool {
		return Tool{
			Name: name, Command: []string{"python3", "-c", script, "input"},
			Version: []string{"python3", "-c", "import " + modules + "; print(" + name + ".__version__)"},
		}
	}
	return Setup{InputBytes: size, Tools: []Tool{
		{Name: "pubcheck", Command: []string{"pubcheck", "verify", "input"}},
		python("pandas", aucWithPandas, "pandas, sklearn"),
		python("duckdb", aucWithDuckDB, "duckdb"),
	}}, errors.Join(err, os.WriteFile(w.Path("input", "pubcheck.yaml"), []byte(aucClaim), 0o666))
}

// prepareGroups takes a mean, a median and a sum by model, beside DuckDB's command line. Both print ten rows.
func prepareGroups(w Workspace, file string) (Setup, error) {
	const sql = "SELECT model, avg(score), median(latency), sum(tokens) FROM %s GROUP BY model"
	size, err := corpus.Runs(w.Path(file), w.Size.Of(100_000), 11)
	return Setup{InputBytes: size, Tools: []Tool{
		{
			Name: "pubcheck", Findings: countItems,
			Command: []string{"pubcheck", "verify", "query", fmt.Sprintf(sql, "runs"), "--format", "json"},
		},
		{Name: "duckdb", Command: []string{"duckdb", "-json", "-c", fmt.Sprintf(sql, "'"+file+"'")}, Findings: countItems},
	}}, errors.Join(err, os.WriteFile(w.Path("pubcheck.yaml"), []byte("data: {runs: "+file+"}\n"), 0o666))
}
