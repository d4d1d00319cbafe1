// Package strip makes the publishable form of a private folder: a study without page text, money
// and leaks, or other JSON data under the strip rules of pubcheck.yaml.
//
// A run plans one job for each output file, converts them into a temporary folder, and only then
// commits them all. So a failure, whenever it comes, leaves the output folder as it was.
package strip

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/semaphore"

	"pubcheck/internal/config"
	"pubcheck/internal/data/field"
	"pubcheck/internal/output"
	"pubcheck/internal/study"
)

// Options are the inputs of one run.
type Options struct {
	Raw, Out string
	Config   *config.Config
	// DryRun does all but write.
	DryRun bool
	// Progress, if set, starts a bar for so many bytes of input.
	Progress func(total int64) *output.Progress
}

// Result is what a run did, or in a dry run would do.
type Result struct {
	Written   []string
	Unchanged int
	Removed   []string
	Warnings  []Warning
	Summary   Summary
}

// Warning names something in RAW that was left out unasked.
type Warning struct {
	Path    string `json:"path"`
	Pointer string `json:"pointer,omitzero"`
	Message string `json:"message"`
}

type run struct {
	Options
	ctx      context.Context
	rules    field.Rules
	rawRoot  *os.Root
	raw      fs.FS
	out      *target
	jobs     []*job
	progress *output.Progress
	result   Result
}

// Run strips the folder Raw into Out.
func Run(ctx context.Context, options Options) (*Result, error) {
	r := &run{Options: options, ctx: ctx}
	r.Out = filepath.Clean(r.Out)
	root, rawInfo, err := openRaw(r.Raw, r.Out)
	if err != nil {
		return nil, err
	}
	defer func() { _ = root.Close() }()
	r.rawRoot, r.raw = root, root.FS()
	if r.rules, err = field.Compile(r.Config); err != nil {
		return nil, err
	}
	if err := r.plan(); err != nil {
		return nil, err
	}
	r.out, err = openTarget(r.Out, rawInfo, r.DryRun)
	defer r.out.close()
	if err != nil {
		return nil, err
	}
	for _, j := range r.jobs {
		if _, err := r.out.checkFolder(path.Dir(j.path)); err != nil {
			return nil, err
		}
	}
	if err := r.convertAll(); err != nil {
		return nil, err
	}
	files, err := r.summarise()
	if err != nil {
		return nil, err
	}
	if err := r.commit(files); err != nil {
		return nil, err
	}
	return &r.result, nil
}

// A document is held whole, so large ones wait until those in work weigh no more than this.
const bytesInWork = 32 << 20

// convertAll runs the jobs on all cores. They start in order and none is cut short, so the first
// error is the same on every run.
func (r *run) convertAll() error {
	// Rows are compressed by one core: the others should still have work meanwhile.
	jobs := slices.Clone(r.jobs)
	slices.SortStableFunc(jobs, func(a, b *job) int { return cmp.Compare(rowBytes(b), rowBytes(a)) })
	if r.Progress != nil {
		var total int64
		for _, j := range jobs {
			for _, s := range j.sources {
				total += s.size
			}
		}
		r.progress = r.Progress(total)
		defer r.progress.Done()
	}
	var workers sync.WaitGroup
	var next atomic.Int64
	memory := semaphore.NewWeighted(bytesInWork)
	for range runtime.GOMAXPROCS(0) {
		workers.Go(func() {
			for i := next.Add(1) - 1; i < int64(len(jobs)); i = next.Add(1) - 1 {
				j := jobs[i]
				weight := min(j.sources[0].size-rowBytes(j), bytesInWork)
				if j.err = memory.Acquire(r.ctx, weight); j.err == nil {
					j.err = r.convert(j)
					memory.Release(weight)
				}
				if j.err != nil {
					next.Store(int64(len(jobs)))
				}
			}
		})
	}
	workers.Wait()
	for _, j := range jobs {
		if j.err != nil {
			return j.err
		}
	}
	return nil
}

func rowBytes(j *job) int64 {
	if j.kind() == study.RowsFile {
		return j.sources[0].size
	}
	return 0
}

// readSource reads a file as a part of the work, and names it in an error.
func (r *run) readSource(s source, use func(io.Reader) error) error {
	defer r.progress.Add(s.size)
	if err := cmp.Or(r.ctx.Err(), s.read(r.raw, use)); err != nil {
		return fmt.Errorf("%s: %w", s.Path, err)
	}
	return nil
}

func (r *run) warn(name, message string) {
	r.result.Warnings = append(r.result.Warnings, Warning{Path: name, Message: message})
}

// summarise adds up the jobs, and returns their files in order.
func (r *run) summarise() ([]*outputFile, error) {
	slices.SortFunc(r.jobs, func(a, b *job) int { return cmp.Compare(a.path, b.path) })
	summary := Summary{Version: summaryVersion, Sets: map[string]Counts{}}
	var files []*outputFile
	var total tally
	first := map[omission]string{}
	for _, j := range r.jobs {
		s := j.sources[0]
		if j.warning != "" {
			r.warn(s.Path, j.warning)
			continue
		}
		files, summary.Files = append(files, j.file), append(summary.Files, j.file.FileHash)
		total.add(j.tally)
		for o := range j.omitted {
			first[o] = cmp.Or(first[o], j.origin())
		}
		if s.Kind == study.SnapshotFile || s.Kind == study.LabelFile {
			counts := summary.Sets[s.Set]
			counts.add(j.counts)
			summary.Sets[s.Set] = counts
		}
	}
	for _, o := range sortedOmissions(total.omitted) {
		message := "left out: " + o.what
		if times := total.omitted[o]; times > 1 {
			message += fmt.Sprintf(" (%s times in all)", output.Grouped(times))
		}
		r.result.Warnings = append(r.result.Warnings, Warning{cmp.Or(first[o], "."), o.pattern, message})
	}
	slices.SortStableFunc(r.result.Warnings, func(a, b Warning) int { return cmp.Compare(a.Path, b.Path) })
	summary.Rules, summary.Redacted = RuleCounts{total.hashed, total.dropped}, Redactions(total.redacted)
	r.result.Summary = summary
	return files, r.unmatched(total)
}
