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
)

// change is what a run wants at one path of OUT.
type change struct {
	path     string
	file     *outputFile // nil to remove what is there
	relation relation
	mode     fs.FileMode
}

// commit puts the files and their summary in place, and removes those whose source is gone. It
// changes nothing if any of that would destroy a file that is not strip's own.
func (r *run) commit() error {
	files := r.summarise()
	r.jobs, r.quotes = nil, nil // their memory is needed for the summary
	summary, err := r.result.Summary.encode()
	if err != nil {
		return err
	}
	last, err := r.out.create(r.out.summary, func(out io.Writer) error {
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
	if err := r.out.refuseLosses(changes); err != nil {
		return err
	}
	staged, err := r.sort(changes)
	if err := errors.Join(err, r.ctx.Err()); err != nil || r.DryRun {
		return err
	}
	if r.Confirm == nil {
		return r.out.batch.Commit(staged, r.result.Removed, summary)
	}
	return r.commitOnTrial(staged, summary)
}

// commitOnTrial keeps the files that it replaces or removes until Confirm has approved of the new ones.
func (r *run) commitOnTrial(staged []*atomicfile.Staged, summary []byte) error {
	undo, err := atomicfile.NewUndo(r.out.root, slices.Concat(r.result.Written, r.result.Removed))
	if err != nil {
		return err
	}
	defer undo.Close()
	approved := false
	err = r.out.batch.Commit(staged, r.result.Removed, summary)
	if err == nil {
		approved, err = r.Confirm(&r.result)
	}
	if approved {
		return err
	}
	return errors.Join(err, undo.Restore())
}

// sort enters the changes in the result, and returns the files to put in place.
func (r *run) sort(changes []change) (staged []*atomicfile.Staged, err error) {
	for _, c := range changes {
		switch {
		case c.file == nil && c.relation == ours:
			r.result.Removed = append(r.result.Removed, c.path)
		case c.relation == same:
			r.result.Unchanged++
		case c.file != nil:
			r.result.Written, staged = append(r.result.Written, c.path), append(staged, c.file.staged)
			if c.relation == ours && !r.DryRun {
				err = errors.Join(err, r.out.batch.Chmod(c.file.staged, c.mode))
			}
		}
	}
	return staged, err
}

// refuseLosses keeps files that are not strip's own, and those of a RAW that is not this one.
func (t *target) refuseLosses(changes []change) error {
	var refusals []error
	var removed []string
	related := false
	for _, c := range changes {
		switch {
		case c.relation == foreign:
			refusals = append(refusals, t.refusal(c))
		case isSummary(c.path):
		case c.file != nil:
			related = related || t.recorded[c.path] != nil || c.relation == same
		case c.relation == ours:
			removed = append(removed, c.path)
		}
	}
	if len(refusals) > 0 {
		return fmt.Errorf("%w\nnothing was changed; make your edits in RAW, then delete these files or move them away",
			joinSome(refusals))
	}
	if len(removed) > 0 && !related {
		return fmt.Errorf("RAW has none of the files that OUT was made from, such as %s, so strip would remove them all\n"+
			"nothing was changed; name the right RAW, or delete those files from OUT yourself", removed[0])
	}
	return nil
}

// changes compares OUT with the files of this run, in their order, and with those of earlier runs.
func (t *target) changes(files []*outputFile) ([]change, error) {
	gone := maps.Clone(t.recorded)
	changes := make([]change, 0, len(files))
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
				c.relation, c.mode, err = t.compare(c.path, want)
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
	case c.path == t.summary:
		return fmt.Errorf("refusing to overwrite %s: it has changed since strip wrote it, or is another tool's", c.path)
	}
	return fmt.Errorf("refusing to overwrite %s: strip has no record of writing it", c.path)
}
