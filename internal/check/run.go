package check

import (
	"context"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"runtime"
	"slices"
	"strings"
	"sync"

	"pubcheck/internal/config"
	"pubcheck/internal/files/ospath"
	"pubcheck/internal/files/tree"
	"pubcheck/internal/files/unwrap"
	"pubcheck/internal/output"
)

// Each file in work may hold a decoder's window, so more of them would break the bound on memory.
const maxFilesInWork = 8

// Options say what a run covers.
type Options struct {
	Config    *config.Config
	Selection Selection
	Whole     bool // the tree is all of a folder
	History   bool
	Index     bool             // git's index is examined, even without History
	ListAll   bool             // list every finding of a Batch, however many, so that each can be allowed
	Progress  *output.Progress // counts the stored bytes of the tree's files
}

// Run reads each file of the tree once, shows its parts to the selected checks, and applies the allow list.
func Run(ctx context.Context, checks []Check, subject *tree.Tree, options Options) (*output.Result, error) {
	allowList, err := newAllowList(options)
	if err != nil {
		return nil, err
	}
	release := &Release{Whole: options.Whole, Config: options.Config, FS: subject.FS()}
	release.selected, release.secrets = options.Selection, map[string]bool{}
	release.allow, release.kept.listAll = allowList, options.ListAll
	release.Files = slices.DeleteFunc(slices.Clone(subject.Files), func(file tree.File) bool { return file.Excluded })
	run := runner{ctx: ctx, release: release, progress: options.Progress}
	if err := run.start(checks); err != nil {
		return nil, err
	}
	scan, err := run.examineAll(subject, options)
	if err != nil {
		return nil, err
	}
	release.LargeBlobs = subject.LargeBlobs
	for _, examiner := range run.all {
		if examiner.Finish != nil {
			examiner.Finish()
		}
	}
	result := &output.Result{
		Scan: scan, Findings: append(release.findings, release.kept.flush(allowList)...),
		Unread: append(release.unread, subject.Unread...),
		Notes:  slices.Concat(subject.Notes, release.notes, options.Selection.notes()),
	}
	result.Secrets = slices.Collect(maps.Keys(release.secrets))
	for _, file := range subject.Files {
		if strings.Contains(file.Path, "!") {
			result.NotMembers = append(result.NotMembers, file.Path)
		}
	}
	result.Sort()
	allowList.finish(result, checks)
	return result, nil
}

type runner struct {
	ctx        context.Context
	release    *Release
	progress   *output.Progress
	all, leaks []Examiner
}

func (r *runner) start(checks []Check) error {
	for _, check := range checks {
		if !slices.ContainsFunc(check.Rules, func(rule output.Rule) bool { return r.release.Selected(rule.Check) }) {
			continue
		}
		examiner, err := check.Start(r.release)
		if err != nil {
			return err
		}
		r.all = append(r.all, examiner)
		if check.Leaks {
			r.leaks = append(r.leaks, examiner)
		}
	}
	return nil
}

func (r *runner) examineAll(subject *tree.Tree, options Options) (*output.Scan, error) {
	// A few workers take files from a queue: a goroutine for each costs a sixth more CPU time on tiny files.
	queue := make(chan tree.File, 64)
	memory := unwrap.NewMemory()
	var workers sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), maxFilesInWork) {
		workers.Go(func() {
			for file := range queue {
				if r.ctx.Err() == nil {
					r.examine(file, memory.Walk)
				}
			}
		})
	}
	scan := &output.Scan{}
	for _, file := range subject.Files {
		scan.Files++
		scan.Bytes += file.Size
		queue <- file
	}
	if subject.Archive != nil {
		r.examine(*subject.Archive, unwrap.Around)
	}
	fromGit := func(file tree.File) {
		if len(r.leaks) > 0 {
			scan.History++
			queue <- file
		}
	}
	if options.History {
		subject.History(fromGit)
	} else if options.Index {
		subject.Index(fromGit)
	}
	close(queue)
	workers.Wait()
	return scan, r.ctx.Err()
}

// walker is unwrap.Walk, or its like.
type walker func(path string, stored io.Reader, size int64,
	visit func(unwrap.Part, io.Reader) error, unread func(path, reason string))

func (r *runner) examine(file tree.File, walk walker) {
	examiners := r.all
	if file.Excluded || file.Commit != "" {
		examiners = r.leaks
	}
	unread := func(path, reason string) {
		if file.Commit == output.Index {
			reason = "in the index: " + reason
		} else if file.Commit != "" {
			reason = fmt.Sprintf("in history, commit %.12s: %s", file.Commit, reason)
		}
		r.release.Unread(path, reason)
	}
	visit := func(part unwrap.Part, content io.Reader) error {
		var readers []func(io.Reader) error
		for _, examiner := range examiners {
			if examiner.Want == nil {
				continue
			}
			if read := examiner.Want(file, part); read != nil {
				readers = append(readers, read)
			}
		}
		return Share(interruptible{r.ctx, content}, readers)
	}
	for _, name := range [][2]string{{"file name", file.Path}, {"link target", file.Link}} {
		if name[1] == "" {
			continue
		}
		part := unwrap.Part{Path: file.Path, Kind: unwrap.Name, Label: name[0]}
		if err := visit(part, strings.NewReader(name[1])); err != nil {
			unread(file.Path, err.Error())
		}
	}
	if file.Mode&fs.ModeSymlink != 0 || len(examiners) == 0 {
		return
	}
	stored, err := file.Open()
	if err != nil {
		unread(file.Path, ospath.Cause(err).Error())
		return
	}
	defer func() { _ = stored.Close() }()
	if file.Commit != "" {
		walk(file.Path, stored, file.Size, visit, unread)
		return
	}
	meter := newMeter(stored, file.Size, r.progress)
	defer meter.finish()
	walk(file.Path, meter.reader, file.Size, visit, unread)
}

// interruptible ends a long read when the run is cancelled.
type interruptible struct {
	ctx context.Context
	io.Reader
}

func (r interruptible) Read(p []byte) (int, error) {
	if err := r.ctx.Err(); err != nil {
		return 0, err
	}
	return r.Reader.Read(p)
}
