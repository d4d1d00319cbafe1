package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

// Usage is what one run of a command took. CPU time covers the processes that it waited for, and
// the peak is the resident memory of the largest of them.
type Usage struct {
	WallSeconds float64 `json:"wallSeconds"`
	CPUSeconds  float64 `json:"cpuSeconds"`
	PeakBytes   int64   `json:"peakBytes"`
	ExitCode    int     `json:"exitCode"`
}

type measurement struct {
	Usage
	stdout, stderr []byte
}

// launchArgument makes this program a launcher. Linux starts a child's peak memory at that of its
// parent, so the harness, which has held whole corpora, leaves the launch to a fresh copy of itself.
const launchArgument = "launch-and-measure"

// measure runs a command in dir. Its output goes to files in scratch, so that no reader competes with it.
func measure(ctx context.Context, command []string, dir, scratch string) (measurement, error) {
	self, err := os.Executable()
	if err != nil {
		return measurement{}, err
	}
	launcher := exec.CommandContext(ctx, self, append([]string{launchArgument, scratch}, command...)...)
	launcher.Dir = dir
	reply, err := launcher.CombinedOutput()
	if err != nil {
		return measurement{}, fmt.Errorf("%w: %s", err, strings.TrimSpace(string(reply)))
	}
	var m measurement
	var outErr, errErr error
	m.stdout, outErr = os.ReadFile(filepath.Join(scratch, "stdout"))
	m.stderr, errErr = os.ReadFile(filepath.Join(scratch, "stderr"))
	return m, errors.Join(outErr, errErr, json.Unmarshal(reply, &m.Usage))
}

// launch is the launcher's main function. It prints the command's Usage.
func launch(scratch string, command []string) int {
	usage, err := timeCommand(scratch, command)
	if err == nil {
		err = json.NewEncoder(os.Stdout).Encode(usage)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		return 1
	}
	return 0
}

func timeCommand(scratch string, command []string) (Usage, error) {
	stdout, outErr := os.Create(filepath.Join(scratch, "stdout"))
	stderr, errErr := os.Create(filepath.Join(scratch, "stderr"))
	if err := errors.Join(outErr, errErr); err != nil {
		return Usage{}, err
	}
	child := exec.Command(command[0], command[1:]...)
	child.Stdout, child.Stderr = stdout, stderr
	start := time.Now()
	err := child.Run()
	wall := time.Since(start)
	state := child.ProcessState
	if state == nil {
		return Usage{}, err
	}
	return Usage{
		WallSeconds: wall.Round(time.Microsecond).Seconds(),
		CPUSeconds:  (state.UserTime() + state.SystemTime()).Seconds(),
		PeakBytes:   peakBytes(state),
		ExitCode:    state.ExitCode(),
	}, errors.Join(stdout.Close(), stderr.Close())
}
