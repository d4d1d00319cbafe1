package blocks

import (
	"cmp"
	"context"
	"errors"
	"runtime"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"pubcheck/internal/drift"
	"pubcheck/internal/output"
	"pubcheck/internal/study"
)

// comparison is one run of a study against its sources.
type comparison struct {
	*Folder
	search   *drift.Search
	out      *drift.Out // may be nil
	wordings map[[2]string]string
}

// taskResult is the part of a report that one snapshot gives.
type taskResult struct {
	pages    []Page
	needs    []Need
	unread   []output.Gap
	notes    []string
	restored int
}

// Compare looks for the blocks of every snapshot.
func (f *Folder) Compare(ctx context.Context, search *drift.Search, out *drift.Out, report *drift.Report) error {
	wordings, notes := f.needWordings()
	c := comparison{Folder: f, search: search, out: out, wordings: wordings}
	progress := search.Progress("Finding blocks", int64(len(f.snapshots)))
	defer progress.Done()
	tasks := make([]taskResult, len(f.snapshots))
	group, running := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, place := range f.snapshots {
		group.Go(func() (err error) {
			defer progress.Add(1)
			tasks[i], err = c.task(running, place)
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}

	result, unread, restored := &Result{}, slices.Clone(f.unread), 0
	for _, task := range tasks {
		result.Pages, result.Needs = append(result.Pages, task.pages...), append(result.Needs, task.needs...)
		unread, notes = append(unread, task.unread...), append(notes, task.notes...)
		restored += task.restored
	}
	if out != nil {
		result.Summary.Restored = &restored
	}
	result.summarize()
	slices.SortStableFunc(unread, func(a, b output.Gap) int { return strings.Compare(a.Path, b.Path) })
	report.Results, report.Unread = append(report.Results, result), append(report.Unread, unread...)
	report.Notes = slices.Concat(report.Notes, notes, f.labelsWithoutSnapshot())
	result.explain(report)
	return nil
}

// explain adds the notes on how far the shares can be trusted.
func (r *Result) explain(report *drift.Report) {
	if slices.ContainsFunc(r.Pages, func(p Page) bool { return p.HashesOnly }) {
		report.Notes = append(report.Notes, "The later harvest is stripped, so only hashes were compared: text that now falls "+
			"into other blocks counts as changed. A raw harvest gives the exact answer.")
	}
	pages := map[Status]int{}
	for _, page := range r.Pages {
		pages[page.Status]++
	}
	report.NoteCause("Likely the study was harvested with another extractor, or in another language (--language): "+
		"compare it with a later raw harvest by the same tool.", r.Summary.share(), pages[Changed], pages[Unreachable])
}

func (c comparison) task(ctx context.Context, place study.Place) (result taskResult, err error) {
	if err := ctx.Err(); err != nil {
		return result, err
	}
	var snapshot study.Snapshot
	raw, err := c.read(place.Path, &snapshot)
	if err == nil && snapshot.Pages == nil {
		err = errors.New("not a snapshot: it has no list of pages")
	}
	if err != nil {
		return taskResult{unread: []output.Gap{{Path: place.Path, Reason: err.Error()}}}, nil
	}
	matches := make([]*match, len(snapshot.Pages))
	for i, page := range snapshot.Pages {
		matches[i] = newMatch(place.Task, page, c.out != nil)
		if len(page.Blocks) > 0 {
			fetched, _ := time.Parse(time.RFC3339, cmp.Or(page.FetchedAt, snapshot.HarvestedAt)) // zero is unknown
			ask := drift.Ask{URL: page.URL, FinalURL: page.FinalURL, Language: c.language(), Fetched: fetched, File: place.Path}
			matches[i].settle(c.search.Find(ctx, ask, matches[i]))
		}
	}
	for _, source := range c.search.Sources {
		if later, ok := source.(*harvest); ok {
			result.unread = append(result.unread, later.release(place.Path)...)
		}
	}
	if err := ctx.Err(); err != nil {
		return result, err
	}
	if name := c.set(place.Set).Labels[place.Task]; name != "" {
		c.addNeeds(&result, place.Task, name, c.wordings, matches)
	}
	for _, match := range matches {
		if len(match.Blocks) > 0 {
			result.pages = append(result.pages, match.Page)
		}
	}
	if c.out == nil {
		return result, nil
	}
	if slices.ContainsFunc(result.pages, func(p Page) bool { return p.HashesOnly }) {
		result.unread = append(result.unread, output.Gap{Path: place.Path, Reason: "the later harvest is stripped, so it has no text to restore"})
	}
	result.restored, err = restore(c.out, c.inside(place), raw, matches)
	return result, err
}
