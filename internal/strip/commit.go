package strip

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"path"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"pubcheck/internal/files/atomicfile"
	"pubcheck/internal/study"
)

// change is what a run wants at one path of OUT.
type change struct {
	path     string
	file     *outputFile // nil to remove what is there
	standing standing
	mode     fs.FileMode
}

// commit puts the files and their summary in place, and removes those whose source is gone. It
// changes nothing if any of that would destroy a file that is not strip's own.
func (r *run) commit(files []*outputFile) error {
	summary, err := r.result.Summary.encode()
	if err != nil {
		return err
	}
	last, err := r.out.create(study.StripSummaryPath, func(out io.Writer) error {
		_, err := out.Write(summary)
		return err
	})
	if err != nil {
		return err
	}
	changes, err := r.out.changes(append(files, last))
	if err != nil {
		return err
	}
	var staged []*atomicfile.Staged
	var refusals []error
	for _, c := range changes {
		switch {
		case c.standing == foreign:
			refusals = append(refusals, r.out.refusal(c))
		case c.file == nil && c.standing == ours:
			r.result.Removed = append(r.result.Removed, c.path)
		case c.standing == same:
			r.result.Unchanged++
		case c.file != nil:
			r.result.Written, staged = append(r.result.Written, c.path), append(staged, c.file.staged)
			if c.standing == ours && !r.DryRun {
				err = errors.Join(err, r.out.batch.Chmod(c.file.staged, c.mode))
			}
		}
	}
	if len(refusals) > maxRefusals {
		refusals = append(refusals[:maxRefusals], fmt.Errorf("and %d more files", len(refusals)-maxRefusals))
	}
	if len(refusals) > 0 {
		return fmt.Errorf("%w\nnothing was changed; make your edits in RAW, then delete these files or move them away", errors.Join(refusals...))
	}
	if err := errors.Join(err, r.ctx.Err()); err != nil || r.DryRun {
		return err
	}
	return r.out.batch.Commit(staged, r.result.Removed, summary)
}

const maxRefusals = 20

// changes compares OUT with the files of this run, in their order, and with those of earlier runs.
func (t *target) changes(files []*outputFile) ([]change, error) {
	gone := maps.Clone(t.recorded)
	var changes []change
	for _, file := range files {
		delete(gone, file.Path)
		changes = append(changes, change{path: file.Path, file: file})
	}
	for _, name := range slices.Sorted(maps.Keys(gone)) {
		changes = append(changes, change{path: name})
	}
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i := range changes {
		c := &changes[i]
		exists, err := t.checkFolder(path.Dir(c.path))
		if err != nil {
			return nil, errors.Join(err, group.Wait())
		}
		if exists {
			group.Go(func() (err error) {
				want := ""
				if c.file != nil {
					want = c.file.Blake3
				}
				c.standing, c.mode, err = t.compare(c.path, want)
				return err
			})
		}
	}
	return changes, group.Wait()
}

func (t *target) refusal(c change) error {
	switch {
	case c.file == nil:
		return fmt.Errorf("refusing to remove %s, whose source is gone: it has changed since strip wrote it", c.path)
	case t.recorded[c.path] != nil:
		return fmt.Errorf("refusing to overwrite %s: it has changed since strip wrote it", c.path)
	case c.path == study.StripSummaryPath:
		return fmt.Errorf("refusing to overwrite %s: it has changed since strip wrote it, or is another tool's", c.path)
	}
	return fmt.Errorf("refusing to overwrite %s: strip has no record of writing it", c.path)
}
