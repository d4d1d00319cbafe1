package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"
)

// session is one run of the harness.
type session struct {
	options
	pubcheck, scratch string
	started, hardware string
	missing           []string
}

func newSession(o options, pubcheck, scratch string) *session {
	return &session{
		options: o, pubcheck: pubcheck, scratch: scratch,
		started: time.Now().UTC().Format(time.RFC3339), hardware: hardware(),
	}
}

// runJob prepares one input and times each tool on it. A tool that fails does not stop the others.
func (s *session) runJob(ctx context.Context, job Job, size Size) (rows []Row, err error) {
	if !job.has(size) {
		return nil, nil
	}
	dir, err := filepath.Abs(filepath.Join(cmp.Or(s.keep, s.scratch), job.Name+"."+string(size)))
	if err != nil {
		return nil, err
	}
	if err := errors.Join(os.RemoveAll(dir), os.MkdirAll(dir, 0o755)); err != nil {
		return nil, err
	}
	if s.keep == "" {
		defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
	}
	workspace := Workspace{Dir: dir, Size: size, Pubcheck: s.pubcheck}
	setup, err := job.Prepare(workspace)
	if err != nil {
		return nil, fmt.Errorf("preparing the input: %w", err)
	}

	fmt.Printf("%s, %s (%.1f MB)\n", job.Name, size, float64(setup.InputBytes)/MB)
	for _, tool := range setup.Tools {
		if !listed(s.tools, tool.Name) {
			continue
		}
		version, found := tool.version(ctx, dir)
		if !found {
			if !slices.Contains(s.missing, tool.Name) {
				s.missing = append(s.missing, tool.Name)
			}
			continue
		}
		runs, failure := s.repeat(ctx, workspace, tool, Row{
			Job: job.Name, Size: size, Tool: tool.Name, Version: version,
			InputBytes: setup.InputBytes, Hardware: s.hardware, Started: s.started,
		})
		if failure != nil {
			err = errors.Join(err, fmt.Errorf("%s: %w", tool.Name, failure))
			continue
		}
		printMedian(runs)
		rows = append(rows, runs...)
	}
	return rows, err
}

// repeat runs a tool at least once, and again while its budget lasts.
func (s *session) repeat(ctx context.Context, w Workspace, tool Tool, row Row) ([]Row, error) {
	var rows []Row
	for spent := 0.0; len(rows) == 0 || len(rows) < s.repetitions && spent < s.budget.Seconds(); spent += row.WallSeconds {
		for _, output := range tool.Remove {
			if err := os.RemoveAll(w.Path(output)); err != nil {
				return nil, err
			}
		}
		flushDisk()
		result, err := measure(ctx, tool.Command, w.Dir, s.scratch)
		if err != nil {
			return nil, err
		}
		// A run that broke off would look fast.
		if !tool.succeeded(result.ExitCode) {
			return nil, fmt.Errorf("exit code %d\n%.1000s%.1000s", result.ExitCode, result.stderr, result.stdout)
		}
		row.Repetition, row.Usage = len(rows)+1, result.Usage
		if tool.Findings != nil {
			count, err := tool.Findings(result.stdout)
			if err != nil {
				return nil, fmt.Errorf("counting findings: %w\n%.1000s", err, result.stderr)
			}
			row.Findings = &count
		}
		rows = append(rows, row)
	}
	return rows, nil
}

func (t Tool) succeeded(exitCode int) bool {
	return slices.Contains(t.Exits, exitCode) || len(t.Exits) == 0 && exitCode == 0
}

func printMedian(runs []Row) {
	byWall := slices.SortedFunc(slices.Values(runs), func(a, b Row) int { return cmp.Compare(a.WallSeconds, b.WallSeconds) })
	row := byWall[len(byWall)/2]
	fmt.Printf("  %-20s %8.3f s wall %8.3f s CPU %6.0f MB", row.Tool, row.WallSeconds, row.CPUSeconds, float64(row.PeakBytes)/MB)
	if row.Findings != nil {
		fmt.Printf(" %6d findings", *row.Findings)
	}
	fmt.Println()
}
