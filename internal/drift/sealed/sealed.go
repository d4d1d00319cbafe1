// Package sealed looks for the sealed texts of data files in later copies of their pages, and gives them back.
package sealed

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"io/fs"
	"path"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"pubcheck/internal/data/edit"
	"pubcheck/internal/data/field"
	"pubcheck/internal/drift"
	"pubcheck/internal/files/tree"
	"pubcheck/internal/files/unwrap"
	"pubcheck/internal/output"
	"pubcheck/internal/text/weburl"
)

// Rows are the data files of a folder that hold sealed text.
type Rows struct {
	files    fs.FS
	names    []string
	shards   []string // files that belong with those, but have no sealed text
	texts    int
	language string
	unread   []output.Gap
}

// Find reads every data file, and names the page of each sealed text. It gives nil if there is none.
// The language is for Accept-Language, and may be empty.
func Find(ctx context.Context, files *tree.Tree, language string, want func(drift.Ask)) *Rows {
	rows := &Rows{files: files.FS(), language: language, unread: slices.Clone(files.Unread)}
	var others []string
	for _, file := range files.Files {
		if !edit.Editable(file.Path) && !unwrap.IsArchive(file.Path) || file.Link != "" {
			continue
		}
		before := rows.texts
		err := field.EachSealed(rows.files, file.Path, nil, func(text field.Sealed) ([]byte, error) {
			rows.texts++
			if text.URL != "" {
				want(rows.ask(file.Path, text))
			}
			return nil, ctx.Err()
		})
		switch {
		case rows.texts > before:
			rows.names = append(rows.names, file.Path) // Compare meets any error again
		case err != nil && mayHoldSealed(file):
			rows.unread = append(rows.unread, output.Gap{Path: file.Path, Reason: err.Error()})
		case err == nil && edit.Editable(file.Path):
			others = append(others, file.Path)
		}
	}
	rows.shards = shardsAmong(others, rows.names)
	if rows.texts == 0 && len(rows.unread) == len(files.Unread) {
		return nil
	}
	return rows
}

// shardsAmong returns the files that share folder and ending with a sealed one. Without them, a
// restored data set would lack the shards in which every text is missing.
func shardsAmong(others, sealed []string) []string {
	family := func(name string) string { return path.Dir(name) + "/" + path.Ext(unwrap.Uncompressed(name)) }
	families := map[string]bool{}
	for _, name := range sealed {
		families[family(name)] = true
	}
	return slices.DeleteFunc(others, func(name string) bool {
		return !families[family(name)] || path.Base(name) == "strip-summary.json" || strings.HasPrefix(path.Base(name), ".")
	})
}

func (r *Rows) ask(name string, text field.Sealed) drift.Ask {
	url, _ := weburl.Complete(text.URL) // a source says what is wrong with any other
	return drift.Ask{URL: url, Language: r.language, File: name}
}

// Files are the data files, which are restored under their own paths.
func (r *Rows) Files() []string { return slices.Concat(r.names, r.shards) }

// Compare looks for every sealed text.
func (r *Rows) Compare(ctx context.Context, search *drift.Search, out *drift.Out, report *drift.Report) error {
	progress := search.Progress("Finding "+output.Count(r.texts, "text"), int64(r.texts))
	defer progress.Done()
	result := newResult()
	report.Unread = append(report.Unread, r.unread...)
	var restorer *restorer
	if out != nil {
		var err error
		restorer, err = openRestorer(out, r.files, r.Files())
		if err != nil {
			return err
		}
		for _, name := range r.shards {
			if err := restorer.copy(name); err != nil {
				return err
			}
		}
	}
	for _, name := range r.names {
		damage, err := r.compareFile(ctx, name, search, restorer, func(text *seeker) {
			result.add(text.record)
			progress.Add(1)
		})
		if err := cmp.Or(ctx.Err(), err); err != nil {
			return err
		}
		if damage != nil {
			report.Unread = append(report.Unread, output.Gap{Path: name, Reason: damage.Error()})
		}
	}
	if restorer != nil {
		result.Summary.Restored = &restorer.whole
	}
	result.finish(report)
	return nil
}

// compareFile tells damage to the file, which leaves it unrestored, from a failure to write.
func (r *Rows) compareFile(ctx context.Context, name string, search *drift.Search, restorer *restorer, seen func(*seeker)) (damage, err error) {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	texts := r.search(ctx, name, search)
	texts.seen = seen
	if restorer != nil {
		err = restorer.write(ctx, name, texts)
	}
	if err != nil && !errors.Is(err, errDamaged) {
		stop()
		_ = texts.finish() // it only says that it was stopped
		return nil, err
	}
	return texts.finish(), nil
}

// stream gives the texts of one file in order, while later ones are searched for on all cores.
type stream struct {
	pending chan *seeker
	workers errgroup.Group
	seen    func(*seeker)
	err     error // of reading; set before pending is closed
}

func (r *Rows) search(ctx context.Context, name string, search *drift.Search) *stream {
	s := &stream{pending: make(chan *seeker, 2*runtime.GOMAXPROCS(0))}
	s.workers.SetLimit(runtime.GOMAXPROCS(0))
	go func() {
		defer close(s.pending)
		s.err = field.EachSealed(r.files, name, nil, func(text field.Sealed) ([]byte, error) {
			text.Object = bytes.Clone(text.Object)
			seeker := &seeker{done: make(chan struct{})}
			s.workers.Go(func() error {
				defer close(seeker.done)
				seeker.run(ctx, search, r.ask(name, text), text)
				return nil
			})
			s.pending <- seeker
			return nil, ctx.Err()
		})
	}()
	return s
}

// next gives nil after the last text.
func (s *stream) next() *seeker {
	seeker := <-s.pending
	if seeker != nil {
		<-seeker.done
		s.seen(seeker)
	}
	return seeker
}

// finish takes the remaining texts, and returns what stopped the reading.
func (s *stream) finish() error {
	for s.next() != nil {
	}
	return s.err
}

// mayHoldSealed spares the report the malformed files that have nothing to do with it.
func mayHoldSealed(file tree.File) bool {
	content, err := unwrap.OpenFile(file.Open())
	if err != nil {
		return true
	}
	defer func() { _ = content.Close() }()
	const key, parquet = `"sealed"`, "PAR1"
	reader := bufio.NewReaderSize(content, 1<<16)
	for start := true; ; start = false {
		window, err := reader.Peek(reader.Size())
		if bytes.Contains(window, []byte(key)) || start && bytes.HasPrefix(window, []byte(parquet)) {
			return true
		}
		if err != nil {
			return !errors.Is(err, io.EOF)
		}
		_, _ = reader.Discard(len(window) - len(key)) // these bytes are buffered
	}
}
