// Package strip makes the publishable form of a private folder: data files under the strip rules of
// pubcheck.yaml, and the files that a Layout knows, with their leaks redacted.
//
// A run plans one job for each output file, converts them into a temporary folder, and only then
// commits them all. So a failure, whenever it comes, leaves the output folder as it was.
package strip

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"
	"golang.org/x/sync/semaphore"

	"pubcheck/internal/config"
	"pubcheck/internal/data/field"
	"pubcheck/internal/output"
	"pubcheck/internal/scan/leak"
)

// Options are the inputs of one run.
type Options struct {
	Raw, Out string
	Config   *config.Config
	Layout   Layout
	// Known are secrets to redact besides those that the detectors find.
	Known []leak.Known
	// DryRun does all but write.
	DryRun bool
	// Progress, if set, starts a bar for so many bytes of input.
	Progress func(total int64) *output.Progress
	// Confirm, if set, examines Out once the files are in place. Unless it approves, Out is put back as it was.
	Confirm func(*Result) (approved bool, err error)
}

// Result is what a run did, or in a dry run would do.
type Result struct {
	Written   []string
	Unchanged int
	Removed   []string
	Warnings  []Warning
	Summary   Summary
}

// Warning names something in RAW that was left out unasked, or that cannot be restored.
type Warning struct {
	Path    string `json:"path"`
	Pointer string `json:"pointer,omitzero"`
	Message string `json:"message"`
}

type run struct {
	Options
	ctx      context.Context
	rules    *field.Rules
	scanner  *leak.Scanner
	raw      fs.FS
	plan     Plan
	jobs     []*job
	out      *target
	quotes   *quotes
	copying  *semaphore.Weighted // the bytes of the files that are held whole
	progress *output.Progress
	result   Result

	mutex sync.Mutex
	total tally
}

// Run strips the folder Raw into Out.
func Run(ctx context.Context, options Options) (*Result, error) {
	r := &run{Options: options, ctx: ctx, copying: semaphore.NewWeighted(bytesInCopying)}
	r.Out, r.scanner = filepath.Clean(r.Out), leak.NewScanner(r.Known)
	root, rawInfo, err := openRaw(r.Raw, r.Out)
	if err != nil {
		return nil, err
	}
	defer func() { _ = root.Close() }()
	r.raw = root.FS()
	r.rules, err = field.Compile(r.Config)
	if err != nil {
		return nil, err
	}
	if err := r.planJobs(root); err != nil {
		return nil, err
	}
	r.out, err = openTarget(r.Out, rawInfo, r.jobs, r.DryRun)
	defer r.out.close()
	if err != nil {
		return nil, err
	}
	for _, j := range r.jobs {
		if _, err := r.out.checkFolder(path.Dir(j.path)); err != nil {
			return nil, err
		}
	}
	err = r.convertAll()
	if err == nil && r.plan.StartOver() {
		r.total = tally{}
		err = r.convertAll()
	}
	if err != nil {
		return nil, err
	}
	if err := r.refuseGaps(); err != nil {
		return nil, err
	}
	if err := r.quotes.search(r.quotes.ruled); err != nil {
		return nil, err
	}
	if err := r.commit(); err != nil {
		return nil, err
	}
	return &r.result, nil
}

// convertAll takes the files of pages last, so that one reading also shows whether the others quote them.
func (r *run) convertAll() error {
	var ofPages, others []*job
	var total int64
	for _, j := range r.jobs {
		total += j.size()
		if j.how.HoldsPages {
			ofPages = append(ofPages, j)
		} else {
			others = append(others, j)
		}
	}
	if r.Progress != nil {
		r.progress = r.Progress(total)
		defer r.progress.Done()
	}
	r.quotes = newQuotes(r)
	if err := r.convertEach(others); err != nil {
		return err
	}
	r.quotes.seal()
	return r.convertEach(ofPages)
}

// convertEach runs jobs on all cores. They start in order and none is cut short, so the first
// error is the same on every run.
func (r *run) convertEach(jobs []*job) error {
	// One core compresses a file, so the largest start first, while the others still have work.
	slices.SortStableFunc(jobs, func(a, b *job) int { return cmp.Compare(b.compressedSize(), a.compressedSize()) })
	group, running := errgroup.WithContext(r.ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	for _, j := range jobs {
		if running.Err() != nil {
			break
		}
		group.Go(func() error {
			j.err = r.convert(j)
			r.progress.Add(j.size())
			return j.err
		})
	}
	_ = group.Wait() // that is the first error in time, not in order
	for _, j := range jobs {
		if j.err != nil {
			return j.err
		}
	}
	return r.ctx.Err()
}

func (r *run) warn(name, message string) {
	r.result.Warnings = append(r.result.Warnings, Warning{Path: name, Message: message})
}

// summarise adds up the jobs, and returns their files in order.
func (r *run) summarise() []*outputFile {
	slices.SortFunc(r.jobs, func(a, b *job) int { return cmp.Compare(a.path, b.path) })
	summary := Summary{
		Version: summaryVersion, Sets: r.plan.Totals(), Rules: r.total.counts, Redacted: Redactions(r.total.redacted),
		Files: make([]FileHash, 0, len(r.jobs)),
	}
	files := make([]*outputFile, 0, len(r.jobs)+1)
	for _, j := range r.jobs {
		if j.leftOut != "" {
			r.warn(j.origin(), "left out: "+j.leftOut)
			continue
		}
		files, summary.Files = append(files, j.file), append(summary.Files, j.file.FileHash)
	}
	for _, n := range sortedNotices(r.total.notices) {
		seen, message := r.total.notices[n], n.what
		if seen.times > 1 {
			message += fmt.Sprintf(" (%s times in all)", output.Grouped(seen.times))
		}
		r.result.Warnings = append(r.result.Warnings, Warning{seen.first, n.pattern, message})
	}
	slices.SortStableFunc(r.result.Warnings, func(a, b Warning) int { return cmp.Compare(a.Path, b.Path) })
	r.result.Summary = summary
	return files
}
