package main

import (
	"encoding/json"
	"path/filepath"
	"slices"
)

// jobs is everything that is measured, in the order of the output.
func jobs(checkouts string) (all []Job) {
	if checkouts != "" {
		all = realJobs(checkouts)
	}
	return slices.Concat(
		all,
		scanJobs(),
		historyJobs(),
		fixJobs(),
		packJobs(),
		rawJobs(),
		validateJobs(),
		stripJobs(),
		verifyJobs(),
		paperJobs(),
		driftJobs(),
	)
}

// Job is one task that pubcheck and its peers each do on the same input.
type Job struct {
	Name string
	// Sizes are the usual and the large, unless it lists others.
	Sizes []Size
	// Prepare writes the input for a size into an empty folder, and says how each tool is run on it.
	Prepare func(w Workspace) (Setup, error)
}

// Workspace is where one job runs at one size. It is removed afterwards.
type Workspace struct {
	Dir      string // the working folder of every tool
	Size     Size
	Pubcheck string // the binary that was built from this checkout
}

// Path joins names to the workspace's folder.
func (w Workspace) Path(names ...string) string {
	return filepath.Join(append([]string{w.Dir}, names...)...)
}

// Setup is a prepared job.
type Setup struct {
	InputBytes int64 // after decompression
	Tools      []Tool
}

// Tool is one way to do a job.
type Tool struct {
	Name string
	// Command is the program and its arguments. The first "pubcheck" on PATH is the one just built.
	Command []string
	// Needs lists more programs that must be on PATH, such as those of a shell pipeline.
	Needs []string
	// Version is a command that prints the tool's version. If it fails, the tool counts as missing,
	// so it can also ask for a library. The default asks the first of Needs, or else the program.
	Version []string
	// Exits lists the exit codes of a run that did the job. The default is 0 alone.
	Exits []int
	// Remove lists outputs, relative to the workspace, that are deleted before each repetition.
	Remove []string
	// Findings counts what the tool reported, given its standard output. It may be nil.
	Findings func(stdout []byte) (int, error)
}

// Size is how large the input is, compared with what users usually have.
type Size string

// The sizes: a hundredth of the usual, the usual, and ten times the usual.
const (
	Small Size = "small"
	Usual Size = "usual"
	Large Size = "large"
)

var allSizes = []Size{Small, Usual, Large}

func (j Job) has(size Size) bool {
	return slices.Contains(j.Sizes, size) || j.Sizes == nil && size != Small
}

// Of scales a usual amount, of bytes, rows or files, to this size.
func (s Size) Of(usual int) int {
	switch s {
	case Small:
		return max(usual/100, 1)
	case Large:
		return usual * 10
	default:
		return usual
	}
}

// MB is a megabyte.
const MB = 1_000_000

// shell makes a Command of a pipeline, which fails if any part of it does.
func shell(script string) []string { return []string{"bash", "-o", "pipefail", "-c", script} }

// countFindings reads the output of pubcheck --format json.
func countFindings(stdout []byte) (int, error) {
	var result struct {
		Findings []struct{ More int }
	}
	err := json.Unmarshal(stdout, &result)
	count := len(result.Findings)
	for _, finding := range result.Findings {
		count += finding.More
	}
	return count, err
}

// countItems reads an output that is a JSON array of findings.
func countItems(stdout []byte) (int, error) {
	var items []json.RawMessage
	err := json.Unmarshal(stdout, &items)
	return len(items), err
}
