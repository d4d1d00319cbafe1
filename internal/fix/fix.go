// Package fix replaces the leaks that the check reports as errors, and changes no other byte.
//
// A path into the release becomes relative, and any other value gets a numbered stand-in. The new files
// are drafts in a temporary folder until the caller, who can check and verify them as a tree, writes them.
package fix

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"

	"pubcheck/internal/check/leaks"
	"pubcheck/internal/files/ospath"
	"pubcheck/internal/files/tree"
	"pubcheck/internal/files/unwrap"
	"pubcheck/internal/output"
	"pubcheck/internal/scan/leak/detect"
	"pubcheck/internal/scan/window"
)

// Options say how a release is fixed.
type Options struct {
	InPlace bool // only the files that git can restore may change
	Diff    bool
}

// Fixer holds the drafts of one release. The caller closes it.
type Fixer struct {
	Options
	original  *tree.Tree
	names     standIns
	checkouts *checkouts

	scratch string
	drafts  map[string]tree.File
	changed map[string]*File
	hunks   int

	refused map[string]string    // why a file cannot be changed
	reasons map[[2]string]string // why a value stays in a file
	skipped map[uint64]bool      // the values of the data files that git cannot restore
}

// New starts the fixing of a release.
func New(release *tree.Tree, options Options) (*Fixer, error) {
	scratch, err := os.MkdirTemp("", "pubcheck-fix-")
	if err != nil {
		return nil, err
	}
	return &Fixer{
		Options: options, original: release, names: newStandIns(), scratch: scratch,
		drafts: map[string]tree.File{}, changed: map[string]*File{},
		refused: map[string]string{}, reasons: map[[2]string]string{}, skipped: map[uint64]bool{},
	}, nil
}

// Close removes the drafts.
func (f *Fixer) Close() { _ = os.RemoveAll(f.scratch) }

// Tree is the release with the drafts in the place of their files.
func (f *Fixer) Tree() *tree.Tree { return f.original.With(f.drafts) }

// Round drafts the files in which a check of Tree found leaks, and reports whether any changed.
// Removing one leak can uncover another, so the caller checks again.
func (f *Fixer) Round(ctx context.Context, review *leaks.Review, findings []output.Finding) (changed bool, err error) {
	files, withPaths := f.choose(ctx, review, findings)
	if f.checkouts == nil {
		f.survey(ctx, review, withPaths)
	}
	for _, file := range files {
		drafted, err := f.draft(ctx, review, file)
		if err != nil {
			return false, err
		}
		changed = changed || drafted
	}
	return changed, ctx.Err()
}

// choose gives the files that have errors in their content and may be changed, and those of them with paths.
func (f *Fixer) choose(ctx context.Context, review *leaks.Review, findings []output.Finding) (files, withPaths []tree.File) {
	hasPaths := map[string]bool{}
	for _, finding := range findings {
		if finding.IsLeak() && finding.Severity == output.Error && finding.Line > 0 {
			hasPaths[finding.Path] = hasPaths[finding.Path] || finding.Check == output.PathCheck
		}
	}
	for _, file := range f.Tree().Files {
		if _, hasErrors := hasPaths[file.Path]; !hasErrors || f.refused[file.Path] != "" {
			continue
		}
		if f.InPlace && f.changed[file.Path] == nil {
			if err := f.original.Restorable(file.Path); err != nil {
				f.skip(ctx, review, file, err)
				continue
			}
		}
		files = append(files, file)
		if hasPaths[file.Path] {
			withPaths = append(withPaths, file)
		}
	}
	return files, withPaths
}

// skip leaves a file for a later run. That run numbers values anew, so those of a data file must wait in all.
func (f *Fixer) skip(ctx context.Context, review *leaks.Review, file tree.File, why error) {
	f.refused[file.Path] = why.Error()
	if newText(file.Path).isTable() {
		read(ctx, review, file, nil, func(_ *text, spot leaks.Spot) { f.skipped[hash(spot.Value)] = true })
	}
}

// survey finds the checkouts that the paths lead into, before any is changed.
func (f *Fixer) survey(ctx context.Context, review *leaks.Review, files []tree.File) {
	f.checkouts = newCheckouts(f.original)
	eachPath := func(visit func(*text, absolute)) func(*text, leaks.Spot) {
		return func(t *text, spot leaks.Spot) {
			if p, ok := t.absoluteAt(spot); ok {
				visit(t, p)
			}
		}
	}
	for _, file := range files {
		read(ctx, review, file, nil, eachPath(f.checkouts.vote))
	}
	for _, file := range files {
		if newText(file.Path).isTable() {
			read(ctx, review, file, f.checkouts.noteRelative, eachPath(f.checkouts.noteValue))
		}
	}
	f.checkouts.settle()
}

// read visits each window of a file, and each error in it. If the file cannot be read, drafting it says why.
func read(ctx context.Context, review *leaks.Review, file tree.File, whole func(*text), each func(*text, leaks.Spot)) {
	stored, err := file.Open()
	content, err := unwrap.OpenNamed(file.Path, stored, err)
	if err != nil {
		return
	}
	defer func() { _ = content.Close() }()
	t := newText(file.Path)
	_ = review.Read(file.Path, stoppable{content, ctx.Err}, func(w *window.Window, spots []leaks.Spot) {
		t.reset(w.Data)
		if whole != nil {
			whole(t)
		}
		for _, spot := range spots {
			if spot.IsError {
				each(t, spot)
			}
		}
	})
}

// draft writes a file again. A file that cannot be changed is no error; a draft that cannot be stored is.
func (f *Fixer) draft(ctx context.Context, review *leaks.Review, file tree.File) (changed bool, err error) {
	out, err := os.CreateTemp(f.scratch, "")
	if err != nil {
		return false, err
	}
	fixer := fileFixer{Fixer: f, ctx: ctx, review: review, text: newText(file.Path), result: File{Path: file.Path}}
	if earlier := f.changed[file.Path]; earlier != nil {
		fixer.result = *earlier
	}
	before := fixer.result.total()
	err = fixer.write(file, out)
	size, _ := out.Seek(0, io.SeekCurrent) // a regular file can always tell
	err = cmp.Or(err, out.Close(), ctx.Err())
	if failure, ok := errors.AsType[*fs.PathError](err); ok && failure.Path == out.Name() {
		return false, fmt.Errorf("cannot write a draft of %s in %s: %w\nset TMPDIR to a folder with room for the changed files",
			file.Path, os.TempDir(), failure.Err)
	}
	if err != nil {
		f.refused[file.Path] = ospath.Cause(err).Error()
	}
	if err != nil || fixer.result.total() == before {
		return false, cmp.Or(ctx.Err(), os.Remove(out.Name()))
	}
	f.changed[file.Path] = new(fixer.result) // a copy, which keeps no buffer alive
	f.drafts[file.Path] = tree.File{Size: size, Open: func() (io.ReadCloser, error) { return os.Open(out.Name()) }}
	return true, nil
}

// Files lists the drafts, sorted by path.
func (f *Fixer) Files() []File {
	files := make([]File, 0, len(f.changed))
	for _, name := range slices.Sorted(maps.Keys(f.changed)) {
		files = append(files, *f.changed[name])
	}
	return files
}

// Reason says why a leak is still there.
func (f *Fixer) Reason(finding output.Finding) string {
	const fallback = "it has no stand-in that is safe here"
	switch {
	case strings.Contains(finding.Path, "!") && f.changed[finding.Path] == nil && f.refused[finding.Path] == "":
		return "it is in an archive; unpack that, fix the files and pack them again"
	case strings.HasSuffix(finding.Message, "in the file name"):
		return "it is in the name of a file or folder; rename that"
	case strings.HasSuffix(finding.Message, "in the link target"):
		return "it is in the target of a symbolic link; make the link relative, or remove it"
	case strings.HasSuffix(finding.Message, "in another encoding"):
		return "the file has no byte order mark that names its encoding; save it as UTF-8, and run fix again"
	case finding.Rule == detect.Position.String(), finding.Rule == "archive-owner":
		return "it is in the file's metadata. " + finding.Remedy
	case finding.Line == 0:
		return cmp.Or(f.refused[finding.Path], "it is in the file's metadata or packed parts; write the file again without it")
	}
	return cmp.Or(f.refused[finding.Path], f.reasons[[2]string{finding.Path, finding.Value}], fallback)
}
