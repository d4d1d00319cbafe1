package drift

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"pubcheck/internal/output"
	"pubcheck/internal/study"
)

// Comparison is one run of a study against a source.
type Comparison struct {
	Study    *Folder
	Source   Source
	Wayback  *Wayback  // may be nil
	Restorer *Restorer // may be nil
	Progress *output.Progress
}

// taskResult is the part of a report that one snapshot gives.
type taskResult struct {
	pages    []Page
	needs    []Need
	unread   []output.Gap
	notes    []string
	restored int
}

// Run compares every snapshot. It fails only if it is interrupted or cannot write.
func (c Comparison) Run(ctx context.Context) (*Report, error) {
	results := make([]taskResult, len(c.Study.snapshots))
	group, running := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, place := range c.Study.snapshots {
		group.Go(func() (err error) {
			if err = running.Err(); err == nil {
				results[i], err = c.task(running, place)
				c.Progress.Add(1)
			}
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	report := &Report{MinFound: 1, Unread: c.Study.unread}
	restored := 0
	for _, result := range results {
		report.Pages, report.Needs = append(report.Pages, result.pages...), append(report.Needs, result.needs...)
		report.Unread, report.Notes = append(report.Unread, result.unread...), append(report.Notes, result.notes...)
		restored += result.restored
	}
	if c.Restorer != nil {
		report.Summary.Restored = &restored
	}
	report.Notes = append(report.Notes, c.Study.labelsWithoutSnapshot()...)
	report.summarize()
	return report, nil
}

func (c Comparison) task(ctx context.Context, place study.Place) (result taskResult, err error) {
	var snapshot study.Snapshot
	raw, err := c.Study.read(place.Path, &snapshot)
	if err == nil && snapshot.Pages == nil {
		err = errors.New("not a snapshot: it has no list of pages")
	}
	if err != nil {
		return taskResult{unread: []output.Gap{{Path: place.Path, Reason: err.Error()}}}, nil
	}
	lookup, gap := c.Source.open(place)
	if gap != nil {
		result.unread = append(result.unread, *gap)
	}
	matches := make([]*match, len(snapshot.Pages))
	for i, page := range snapshot.Pages {
		matches[i] = newMatch(place.Task, page, c.Restorer != nil)
		if len(page.Blocks) == 0 {
			continue
		}
		now := lookup(page.URL)
		matches[i].against(ctx, now)
		if c.Wayback != nil && (matches[i].Status.lost() || now.hostSilent) {
			c.askWayback(ctx, matches[i], cmp.Or(page.FetchedAt, snapshot.HarvestedAt))
		}
	}
	if err := ctx.Err(); err != nil {
		return result, err
	}
	if name := c.Study.label(place); name != "" {
		c.Study.addNeeds(&result, place.Task, name, matches)
	}
	for _, match := range matches {
		if len(match.Blocks) > 0 {
			result.pages = append(result.pages, match.Page)
		}
	}
	if c.Restorer == nil {
		return result, nil
	}
	if slices.ContainsFunc(result.pages, func(p Page) bool { return p.HashesOnly }) {
		result.unread = append(result.unread, output.Gap{Path: place.Path, Reason: "the later harvest is stripped, so it has no text to restore"})
	}
	result.restored, err = c.Restorer.write(c.Study.inside(place), raw, matches)
	return result, err
}

// askWayback tries the page's URL, and then the one that it had led to.
func (c Comparison) askWayback(ctx context.Context, m *match, fetchedAt string) {
	near, err := time.Parse(time.RFC3339, fetchedAt)
	if err != nil {
		m.Wayback = "not asked: fetchedAt is not a time"
		return
	}
	for _, address := range slices.Compact([]string{m.published.URL, cmp.Or(m.published.FinalURL, m.published.URL)}) {
		capture, day := c.Wayback.capture(ctx, address, near)
		if capture.failure != "" {
			m.Wayback = "no capture: " + capture.reason
			continue
		}
		name := "the capture of " + cmp.Or(day, "an unknown day")
		m.Wayback = fmt.Sprintf("%s found in %s", output.Count(m.rescue(ctx, capture.text), "block"), name)
		return
	}
}
