// Package study knows the layout and the formats of a study: where its files lie, what they hold,
// and how its URLs, offsets and hashes are computed. docs/studies.md is the specification.
package study

import (
	"path"
	"strings"

	"pubcheck/internal/files/unwrap"
)

// Kind says which format a file of a study has.
type Kind int

// The kinds of file. SET, TASK, JUDGE, KEY and RUN are the fields of Place.
const (
	Unknown           Kind = iota
	TasksFile              // tasks/tasks.SET.jsonl
	RubricFile             // rubrics/ID.json, or in a folder below
	SnapshotFile           // data/candidates.SET/TASK.json
	LabelFile              // data/labels.SET/TASK.json
	LabelLedgerFile        // data/labels.SET/_ledger.jsonl
	CallLedgerFile         // ledger.jsonl, in any folder
	LedgerSummaryFile      // ledger.summary.json, in any folder
	CacheFile              // data/judge-cache/JUDGE/KEY.json
	JudgeOutputsFile       // results/judge-outputs/JUDGE.jsonl.gz
	RowsFile               // results/RUN/results.jsonl.gz; a run may also lie in data/runs/RUN
	MetaFile               // results/RUN/meta.json
	ReportFile             // results/RUN/report.json
	RunFile                // any other file of a run
	StripSummaryFile       // data/strip-summary.json
)

// StripSummaryPath is where strip says what it removed and which files it wrote.
const StripSummaryPath = "data/strip-summary.json"

// Place is what a path says about a file. Fields that do not apply to its kind are empty.
type Place struct {
	Kind  Kind
	Path  string // as given
	Set   string
	Task  string
	Judge string
	Key   string
	Run   string // the name of the run's folder
}

// Locate classifies a path that starts at a study's root. Any file may be compressed.
func Locate(name string) Place {
	place := locate(strings.Split(unwrap.Uncompressed(name), "/"))
	place.Path = name
	return place
}

func locate(parts []string) Place {
	base := parts[len(parts)-1]
	if strings.HasPrefix(base, ".") {
		return Place{} // .gitkeep, or the ._NAME.json that macOS leaves beside a file
	}
	switch base {
	case "ledger.jsonl":
		return Place{Kind: CallLedgerFile}
	case "_ledger.jsonl":
		return Place{Kind: LabelLedgerFile}
	case "ledger.summary.json":
		return Place{Kind: LedgerSummaryFile}
	}
	if len(parts) == 1 {
		return Place{}
	}
	switch parts[0] {
	case "tasks":
		if set := between(base, "tasks.", ".jsonl"); set != "" && len(parts) == 2 {
			return Place{Kind: TasksFile, Set: set}
		}
	case "rubrics":
		if strings.HasSuffix(base, ".json") {
			return Place{Kind: RubricFile}
		}
	case "data":
		return locateData(parts[1:])
	case "results":
		if parts[1] != "judge-outputs" {
			return locateRun(parts[1:])
		}
		if len(parts) > 2 {
			return Place{Kind: JudgeOutputsFile, Judge: strings.TrimSuffix(base, path.Ext(base))}
		}
	}
	return Place{}
}

func locateData(parts []string) Place {
	stem := between(parts[len(parts)-1], "", ".json")
	switch {
	case parts[0] == "runs":
		return locateRun(parts[1:])
	case stem == "":
	case len(parts) == 1 && stem == "strip-summary":
		return Place{Kind: StripSummaryFile}
	case len(parts) == 3 && parts[0] == "judge-cache":
		return Place{Kind: CacheFile, Judge: parts[1], Key: stem}
	case len(parts) == 2 && !strings.HasPrefix(stem, "_"):
		if set := between(parts[0], "candidates.", ""); set != "" {
			return Place{Kind: SnapshotFile, Set: set, Task: stem}
		}
		if set := between(parts[0], "labels.", ""); set != "" {
			return Place{Kind: LabelFile, Set: set, Task: stem}
		}
	}
	return Place{}
}

func locateRun(parts []string) Place {
	if len(parts) < 2 {
		return Place{}
	}
	place := Place{Kind: RunFile, Run: parts[0]}
	if len(parts) == 2 {
		switch parts[1] {
		case "results.jsonl":
			place.Kind = RowsFile
		case "meta.json":
			place.Kind = MetaFile
		case "report.json":
			place.Kind = ReportFile
		}
	}
	return place
}

// between returns what stands between a prefix and a suffix, or "" if either is missing.
func between(s, prefix, suffix string) string {
	s, starts := strings.CutPrefix(s, prefix)
	s, ends := strings.CutSuffix(s, suffix)
	if !starts || !ends {
		return ""
	}
	return s
}
