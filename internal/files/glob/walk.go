package glob

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"strings"
)

// maxVisits stops patterns that links to folders would otherwise make endless.
const maxVisits = 2_000_000

// Found is a file or folder that a pattern matches.
type Found struct {
	Path  string
	Parts []Part
	IsDir bool
}

// Find returns what the pattern matches, reading only the folders that it can reach. Links are followed.
// A match that cannot be read, or that leads out of the folder, is an error and never left out.
func (p *Pattern) Find(fsys fs.FS) ([]Found, error) {
	if info, err := fs.Stat(fsys, p.text); err == nil && (info.Mode().IsRegular() || info.IsDir()) {
		return []Found{{Path: p.text, IsDir: info.IsDir()}}, nil // also a name with brackets or braces in it
	}
	w := walker{Pattern: p, fsys: fsys}
	err := w.folder(".", p.start())
	return w.found, err
}

type walker struct {
	*Pattern
	fsys   fs.FS
	visits int
	found  []Found
}

func (w *walker) folder(folder string, states []state) error {
	entries, err := fs.ReadDir(w.fsys, folder)
	if err != nil {
		return unreadable(folder, err)
	}
	w.visits += len(entries)
	if w.visits > maxVisits {
		return fmt.Errorf("the pattern passed the limit of %d files and folders", maxVisits)
	}
	for _, entry := range entries {
		below := w.step(states, entry.Name(), entry.Type()&fs.ModeSymlink != 0)
		if len(below) == 0 {
			continue
		}
		if err := w.entry(path.Join(folder, entry.Name()), entry.Type(), below); err != nil {
			return err
		}
	}
	return nil
}

func (w *walker) entry(name string, mode fs.FileMode, states []state) error {
	if mode&fs.ModeSymlink != 0 {
		info, err := fs.Stat(w.fsys, name)
		if errors.Is(err, fs.ErrNotExist) {
			return fmt.Errorf("%s is a link to a file that does not exist", name)
		} else if err != nil {
			return unreadable(name, err)
		}
		mode = info.Mode()
	}
	if parts, ok := w.accepts(states); ok {
		if !mode.IsDir() && !mode.IsRegular() {
			return fmt.Errorf("%s is not a regular file", name)
		}
		w.found = append(w.found, Found{name, parts, mode.IsDir()})
	}
	for _, s := range states {
		if mode.IsDir() && s.next < len(w.alternatives[s.alternative]) {
			return w.folder(name, states)
		}
	}
	return nil
}

func unreadable(name string, err error) error {
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		err = cause.Err
	}
	return fmt.Errorf("%s: %w", name, err)
}

// Below returns the pattern for every file in a folder, at any depth.
func Below(folder string) *Pattern {
	var segments []segment
	for name := range strings.SplitSeq(folder, "/") {
		if name != "." {
			segments = append(segments, segment{tokens: []token{{literal, name}}})
		}
	}
	segments = append(segments, segment{spans: true}, segment{tokens: []token{{kind: anyText}}})
	return &Pattern{alternatives: [][]segment{segments}, selects: true}
}
