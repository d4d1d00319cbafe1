package main

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"pubcheck/bench/corpus"
	"pubcheck/internal/study/harvest"
)

// paperJobs work on a LaTeX paper with a table of 30 figures for each file of 5,000 results. No peer does this.
func paperJobs() []Job {
	return []Job{
		{Name: "latex", Prepare: func(w Workspace) (Setup, error) {
			size, err := writePaper(w)
			return Setup{InputBytes: size, Tools: []Tool{{Name: "pubcheck", Command: []string{"pubcheck", "verify"}}}}, err
		}},
		{Name: "trace", Prepare: func(w Workspace) (Setup, error) {
			size, err := writePaper(w)
			tools := []Tool{{Name: "pubcheck", Command: []string{"pubcheck", "verify", "trace"}}}
			return Setup{InputBytes: size, Tools: tools}, errors.Join(err, os.Remove(w.Path("pubcheck.yaml")))
		}},
	}
}

const (
	paperTable = `\section{Run %[1]d}
%[2]s
\begin{table}\caption{Results of run %[1]d}\label{tab:run%[1]d}
\begin{tabular}{lrrr}\toprule
Model & Score & Latency & Tokens \\ \midrule
%[3]s\bottomrule
\end{tabular}\end{table}
`
	paperClaim = `    - under: tab:run%[1]d
      table: {rows: model}
      sql: SELECT model, avg(score) AS score, median(latency) AS latency, avg(tokens) AS tokens FROM run%[1]d GROUP BY 1
`
)

// writePaper leaves it to verify --update to fill in the figures. It returns the size of the data.
func writePaper(w Workspace) (total int64, err error) {
	var rows, body, data, claims strings.Builder
	for model := range 10 {
		fmt.Fprintf(&rows, `model-%d & 0.0000 & 0.0 & 0.0 \\`+"\n", model)
	}
	words := corpus.NewWriter(1)
	for i := range w.Size.Of(4) {
		size, err := corpus.Runs(w.Path(fmt.Sprintf("run%d.csv", i)), 5000, uint64(i))
		if err != nil {
			return 0, err
		}
		total += size
		fmt.Fprintf(&body, paperTable, i, strings.Repeat(words.Word()+` \emph{`+words.Word()+"} $x$.\n", 200), &rows)
		fmt.Fprintf(&data, "  run%[1]d: run%[1]d.csv\n", i)
		fmt.Fprintf(&claims, paperClaim, i)
	}
	return total, errors.Join(
		harvest.WriteFile(w.Path("main.tex"), fmt.Appendf(nil, "\\documentclass{article}\n\\begin{document}\n%s\\end{document}\n", &body)),
		harvest.WriteFile(w.Path("pubcheck.yaml"), fmt.Appendf(nil, "data:\n%sclaims:\n  main.tex:\n%s", &data, &claims)),
		prepareWith(w.Pubcheck, "verify", "--update", w.Dir),
	)
}
