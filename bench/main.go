// Bench times pubcheck beside the peers that are on PATH, on seeded inputs, and writes one row for
// each run. Start it in the repository's root:
//
//	go run ./bench [-real DIR] [-jobs scan,strip] [-sizes small,usual] [-out FILE]
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

type options struct {
	jobs, sizes, tools string
	out, binary, keep  string
	checkouts          string
	repetitions        int
	budget             time.Duration
}

func main() {
	if len(os.Args) > 1 && os.Args[1] == launchArgument {
		os.Exit(launch(os.Args[2], os.Args[3:]))
	}
	var o options
	flag.StringVar(&o.jobs, "jobs", "", "run only these jobs; scan stands for every scan-* job")
	flag.StringVar(&o.sizes, "sizes", "small,usual,large", "run at these sizes")
	flag.StringVar(&o.tools, "tools", "", "run only these tools")
	flag.StringVar(&o.checkouts, "real", "", "also time the checkouts of bench/repositories.tsv in this folder")
	flag.StringVar(&o.out, "out", "results/timings.jsonl", "the rows; those of other jobs, sizes and tools stay in it")
	flag.StringVar(&o.binary, "binary", "", "time this pubcheck, and build none")
	flag.StringVar(&o.keep, "keep", "", "make the inputs in this folder and leave them there, for profiling")
	flag.IntVar(&o.repetitions, "repetitions", 5, "the most runs of one tool on one input")
	flag.DurationVar(&o.budget, "budget", 2*time.Second, "repeat a tool on an input only until it has taken this long")
	flag.Parse()

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := run(ctx, o)
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, o options) (err error) {
	chosenJobs, err := choose("job", o.jobs, jobs(o.checkouts), func(j Job) string { return j.Name })
	if err != nil {
		return err
	}
	sizes, err := choose("size", o.sizes, allSizes, func(s Size) string { return string(s) })
	if err != nil {
		return err
	}
	scratch, err := os.MkdirTemp("", "pubcheck-bench-")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(scratch)) }()
	binary, err := install(ctx, o.binary, filepath.Join(scratch, "bin"))
	if err != nil {
		return err
	}

	s := newSession(o, binary, scratch)
	var failures []error
	for _, job := range chosenJobs {
		for _, size := range sizes {
			rows, err := s.runJob(ctx, job, size)
			if ctx.Err() != nil {
				return ctx.Err()
			}
			if err != nil {
				failures = append(failures, fmt.Errorf("%s at the %s size: %w", job.Name, size, err))
			}
			if err := saveRows(o.out, rows); err != nil {
				return err
			}
		}
	}
	if len(s.missing) > 0 {
		fmt.Printf("Not installed, so not measured: %s\n", strings.Join(s.missing, ", "))
	}
	return errors.Join(failures...)
}

// choose returns the items that a comma-separated list names, or all of them if it is empty.
func choose[T any](kind, list string, items []T, name func(T) string) ([]T, error) {
	var known []string
	for _, item := range items {
		known = append(known, name(item))
	}
	for wanted := range strings.SplitSeq(list, ",") {
		if !slices.ContainsFunc(known, func(name string) bool { return listed(wanted, name) }) {
			return nil, fmt.Errorf("there is no %s %q; choose from %s", kind, wanted, strings.Join(known, ", "))
		}
	}
	return slices.DeleteFunc(items, func(item T) bool { return !listed(list, name(item)) }), nil
}

func listed(list, name string) bool {
	return list == "" || slices.ContainsFunc(strings.Split(list, ","), func(wanted string) bool {
		return name == wanted || strings.HasPrefix(name, wanted+"-")
	})
}

// install builds pubcheck into dir, or links the given binary there, and puts dir first on PATH.
func install(ctx context.Context, binary, dir string) (string, error) {
	installed := filepath.Join(dir, "pubcheck")
	if err := errors.Join(os.Mkdir(dir, 0o755), os.Setenv("PATH", dir+string(os.PathListSeparator)+os.Getenv("PATH"))); err != nil {
		return "", err
	}
	if binary != "" {
		absolute, err := filepath.Abs(binary)
		return installed, errors.Join(err, os.Symlink(absolute, installed))
	}
	build := exec.CommandContext(ctx, "go", "build", "-trimpath", "-o", installed, "./cmd/pubcheck")
	build.Env = append(os.Environ(), "CGO_ENABLED=0")
	if output, err := build.CombinedOutput(); err != nil {
		return "", fmt.Errorf("building pubcheck (start in the repository's root): %w\n%s", err, output)
	}
	return installed, nil
}
