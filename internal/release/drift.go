package release

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"pubcheck/internal/drift"
	"pubcheck/internal/drift/sealed"
	"pubcheck/internal/files/pack"
	"pubcheck/internal/files/tree"
	"pubcheck/internal/study/blocks"
)

// DriftOptions say where later copies of pages come from, and what becomes of the text that is found.
type DriftOptions struct {
	Against  []string
	Restore  string // the folder for the text; empty for none
	MinFound float64
	Language string // for Accept-Language

	Fetch, Wayback, AllowPrivate, Refresh bool
	Cache, WaybackURL, UserAgent          string
	WaybackDate                           time.Time
}

// driftRun holds what one run has opened.
type driftRun struct {
	Session
	DriftOptions
	study   *blocks.Folder // may be nil
	search  *drift.Search
	guarded []drift.Guarded
	report  *drift.Report
	closers []func()
}

// Drift looks for the blocks of a study and for sealed texts, in a folder or an archive.
func (s Session) Drift(ctx context.Context, target string, options DriftOptions) (*drift.Report, error) {
	run := &driftRun{Session: s, DriftOptions: options, search: &drift.Search{Progress: s.Progress}}
	defer run.close()
	published, err := run.openPublished(ctx, target)
	if err == nil {
		err = run.openSources()
	}
	if err != nil {
		return nil, err
	}
	subjects := run.findSubjects(ctx, published)
	if len(subjects) == 0 {
		return nil, fmt.Errorf("%s holds no snapshots and no sealed text\n"+
			"name the folder that strip wrote: one with data/candidates.SET/TASK.json, or with data that a seal rule was applied to", target)
	}
	out, err := run.openOut(subjects)
	if err != nil {
		return nil, err
	}
	for _, source := range run.search.Sources {
		unread, err := source.Load(ctx)
		if err != nil {
			return nil, err
		}
		run.report.Sources, run.report.Unread = append(run.report.Sources, source.Name()), append(run.report.Unread, unread...)
	}
	for _, subject := range subjects {
		if err := subject.Compare(ctx, run.search, out, run.report); err != nil {
			return nil, err
		}
	}
	return run.report, nil
}

func (r *driftRun) close() {
	for _, closer := range slices.Backward(r.closers) {
		closer()
	}
}

// openFolder does not ask git, which a raw harvest is hidden from. No text may be written into the folder.
func (r *driftRun) openFolder(dir, role string) (*tree.Tree, error) {
	files, err := tree.OpenUnpacked(dir)
	if err != nil {
		return nil, err
	}
	r.closers = append(r.closers, func() { _ = files.Close() }) // it was only read
	r.guarded = append(r.guarded, drift.Guarded{Name: role, Root: files.Root})
	return files, nil
}

func (r *driftRun) openPublished(ctx context.Context, target string) (files *tree.Tree, err error) {
	info, err := os.Stat(target)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, MissingPath(target)
	case err == nil && !info.IsDir() && pack.IsArchive(target):
		archive, err := r.openArchive(ctx, target)
		if err != nil {
			return nil, err
		}
		files, r.closers = archive.Tree, append(r.closers, archive.Close)
	case err == nil && !info.IsDir():
		return nil, fmt.Errorf("%s is neither a folder nor an archive; name the folder that holds it", target)
	default:
		files, err = r.openFolder(target, "the published data")
		if err != nil {
			return nil, err
		}
	}
	absolute, _ := filepath.Abs(target) // it only names the report
	r.report = &drift.Report{Subject: filepath.Base(absolute), MinFound: r.MinFound}
	r.study, err = blocks.Find(target, files)
	return files, err
}

func (r *driftRun) findSubjects(ctx context.Context, published *tree.Tree) (subjects []drift.Subject) {
	want := func(ask drift.Ask) {
		for _, source := range r.search.Sources {
			source.Want(ask)
		}
	}
	if r.study != nil {
		r.study.Language = r.Language
		r.study.Asks(want)
		subjects = append(subjects, r.study)
	}
	if rows := sealed.Find(ctx, published, r.Language, want); rows != nil {
		subjects = append(subjects, rows)
	}
	return subjects
}

func (r *driftRun) openOut(subjects []drift.Subject) (*drift.Out, error) {
	if r.Restore == "" {
		return nil, nil
	}
	var files []string
	for _, subject := range subjects {
		files = append(files, subject.Files()...)
	}
	out, err := drift.OpenOut(r.Restore, files, r.guarded)
	if err != nil {
		return nil, err
	}
	r.closers = append(r.closers, out.Close)
	return out, blocks.RefuseStudy(r.Restore)
}
