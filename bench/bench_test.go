//go:build unix

package main

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"
)

func TestMain(m *testing.M) {
	if len(os.Args) > 1 && os.Args[1] == launchArgument {
		os.Exit(launch(os.Args[2], os.Args[3:]))
	}
	os.Exit(m.Run())
}

func TestPeakMemoryIsTheCommandsOwn(t *testing.T) {
	ballast := slices.Repeat([]byte{1}, 300*MB)
	m, err := measure(t.Context(), shell("echo out; exit 3"), t.TempDir(), t.TempDir())
	runtime.KeepAlive(ballast)
	if err != nil {
		t.Fatal(err)
	}
	if m.PeakBytes < MB/10 || m.PeakBytes > 150*MB || m.ExitCode != 3 || string(m.stdout) != "out\n" {
		t.Errorf("got %+v and output %q", m.Usage, m.stdout)
	}
}

func TestOnlyToolsThatDoTheJobGetRows(t *testing.T) {
	job := Job{Name: "demo", Prepare: func(w Workspace) (Setup, error) {
		return Setup{InputBytes: int64(w.Size.Of(100)), Tools: []Tool{
			{Name: "broken", Command: shell("false | cat")},
			{Name: "absent", Command: shell("true"), Needs: []string{"no-such-program"}},
			{Name: "good", Command: shell("mkdir out && echo '[1,2]'"), Remove: []string{"out"}, Findings: countItems},
		}}, nil
	}}
	s := newSession(options{repetitions: 2, budget: time.Hour}, "", t.TempDir())
	rows, err := s.runJob(t.Context(), job, Large)
	if err == nil || !strings.HasPrefix(err.Error(), "broken: exit code 1") {
		t.Errorf("error: %v", err)
	}
	if !slices.Equal(s.missing, []string{"absent"}) {
		t.Errorf("missing: %v", s.missing)
	}
	if len(rows) != 2 {
		t.Fatalf("rows: %+v", rows)
	}
	if row := rows[1]; row.Tool != "good" || row.Repetition != 2 || row.InputBytes != 1000 || *row.Findings != 2 {
		t.Errorf("row: %+v", row)
	}
}

func TestAPartialRunKeepsOtherRows(t *testing.T) {
	name := filepath.Join(t.TempDir(), "bench", "timings.jsonl")
	other, fresh := Row{Job: "b", Repetition: 1}, Row{Job: "a", Version: "2", Repetition: 1}
	for _, rows := range [][]Row{{{Job: "a", Repetition: 1}, {Job: "a", Repetition: 2}, other}, {fresh}} {
		if err := saveRows(name, rows); err != nil {
			t.Fatal(err)
		}
	}
	if rows, err := readRows(name); err != nil || !slices.Equal(rows, []Row{other, fresh}) {
		t.Errorf("got %+v, %v", rows, err)
	}
}
