package studystrip

import (
	"context"
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"

	"pubcheck/internal/data/edit"
	"pubcheck/internal/data/record"
	"pubcheck/internal/study"
	"pubcheck/internal/text/wtf8"
)

// Names lets a rule name a file by its path in RAW or in OUT.
func (Layout) Names(name string) []string {
	names := []string{name}
	if published := destination(study.Locate(name)); published != name {
		names = append(names, published)
	}
	if run, ok := strings.CutPrefix(names[len(names)-1], publishedRuns); ok {
		names = append(names, rawRuns+run)
	}
	return names
}

// Recognises reports whether there is a study among some files.
func (Layout) Recognises(paths []string) bool {
	return slices.ContainsFunc(paths, func(name string) bool {
		_, found := study.RootOf(name)
		return found
	})
}

// HoldsPages reports whether a path is that of a snapshot, or of the folder of a set's snapshots.
func (Layout) HoldsPages(name string) bool {
	return study.Locate(name).Kind == study.SnapshotFile || study.Locate(name+"/task.json").Kind == study.SnapshotFile
}

// Pages visits the text of each page, wherever its snapshot lies.
func (Layout) Pages(name string, piece *edit.Piece, visit func(pointer string, text []byte)) error {
	inSnapshot := study.Locate(name).Kind == study.SnapshotFile
	if !inSnapshot && !study.MayHoldPages(piece.Raw) {
		return nil
	}
	var blocks []study.Text
	var decoded []byte
	pages := map[string]bool{}
	isStrict := study.FindTextIn(piece, inSnapshot, func(text study.Text) {
		switch {
		case record.KindOf(text.Value) != record.String || len(text.Value) == len(`""`):
		case text.Kind == study.BlockText:
			blocks = append(blocks, text)
		case text.Kind == study.PageText:
			pages[path.Dir(text.Pointer)] = true
			decoded = wtf8.AppendUnquoted(decoded[:0], text.Value)
			visit(text.Pointer, decoded)
		}
	})
	// Blocks repeat their page, unless they were restored without it.
	for _, block := range blocks {
		if page, _, _ := strings.Cut(block.Pointer, "/blocks/"); !pages[path.Clean("/"+page)] {
			visit(block.Pointer, wtf8.AppendUnquoted(decoded[:0], block.Value))
		}
	}
	if isStrict {
		return nil
	}
	return piece.Err()
}

// Snippets visits the titles and snippets of the search results.
func (Layout) Snippets(ctx context.Context, fsys fs.FS, paths []string, visit func(text []byte) error) error {
	// Only as much as strip would publish: some engines give a whole page as the snippet.
	visitStart := func(text string) error {
		end, _ := wtf8.Offset(text, study.MaxString)
		return visit([]byte(text[:end]))
	}
	for _, name := range paths {
		if !study.IsSnapshot(name) || ctx.Err() != nil {
			continue
		}
		snapshot, err := study.ReadSnapshot(fsys, name)
		if err != nil {
			return err
		}
		for _, run := range snapshot.EngineRuns {
			for _, result := range run.Results {
				if err := errors.Join(visitStart(result.Title), visitStart(result.Snippet)); err != nil {
					return err
				}
			}
		}
	}
	return ctx.Err()
}

// IsSnippet reports whether a pointer into a file is the title or snippet of a search result in a snapshot.
func (Layout) IsSnippet(name, pointer string) bool {
	steps := strings.Split(pointer, "/")
	inResult := len(steps) == 6 && steps[1] == "engineRuns" && steps[3] == "results"
	return inResult && (steps[5] == "title" || steps[5] == "snippet") && study.IsSnapshot(name)
}
