package strip

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"strings"

	"pubcheck/internal/config"
	"pubcheck/internal/data/field"
	"pubcheck/internal/data/record"
	"pubcheck/internal/study"
	"pubcheck/internal/text/wtf8"
)

// Private is one text of a raw folder that a release may not repeat.
type Private struct {
	Path    string // from the raw folder
	Pointer string
	Line    int    // where its record starts
	Text    []byte // decoded; valid only during the visit
}

// PrivateTexts visits, in order, the text of each page in a raw folder, wherever its snapshot lies,
// and each string that a hash or drop rule names. A file that may hold some and cannot be read is an error.
func PrivateTexts(ctx context.Context, raw fs.FS, cfg *config.Config, visit func(Private)) error {
	rules, err := field.Compile(cfg)
	if err != nil {
		return err
	}
	sources, special, err := list(raw)
	if err != nil {
		return err
	}
	for _, name := range special {
		place := study.Locate(name)
		isSet := study.Locate(name+"/task.json").Kind == study.SnapshotFile
		if isSet || place.Kind == study.SnapshotFile || rules.For(name, destination(place)) != nil {
			return fmt.Errorf("%s is a link or a special file, or its name is not UTF-8; put a plain copy in its place", name)
		}
	}
	for _, source := range sources {
		format := record.FormatOf(source.Path)
		if format != record.JSON && format != record.JSONL {
			continue
		}
		cursor := rules.For(source.Path, destination(source.Place))
		err := source.read(raw, func(content io.Reader) error {
			return record.Each(content, record.Options{Format: format, Split: true}, func(rec *record.Record) error {
				if cursor == nil && source.Kind != study.SnapshotFile && !study.MayHoldPages(rec.Raw) {
					return ctx.Err()
				}
				if err := rec.Err(); err != nil {
					return err
				}
				privateTexts(rec, source.Kind == study.SnapshotFile, cursor, func(pointer string, text []byte) {
					visit(Private{source.Path, pointer, rec.Line, text})
				})
				return ctx.Err()
			})
		})
		// A broken file of another kind hides no text that strip would have removed.
		if _, broken := errors.AsType[*record.Fault](err); err != nil && (!broken || cursor != nil || source.Kind == study.SnapshotFile) {
			return fmt.Errorf("%s: %w", source.Path, err)
		}
	}
	return nil
}

func privateTexts(rec *record.Record, snapshot bool, rules *field.Cursor, visit func(pointer string, text []byte)) {
	var blocks []study.Text
	pages := map[string]bool{}
	study.FindText(rec.Raw, snapshot, func(text study.Text) {
		switch {
		case record.KindOf(text.Value) != record.String || len(text.Value) == len(`""`):
		case text.Kind == study.BlockText:
			blocks = append(blocks, text)
		case text.Kind == study.PageText:
			pages[path.Dir(text.Pointer)] = true
			visit(rec.Pointer()+text.Pointer, wtf8.AppendUnquoted(nil, text.Value))
		}
	})
	// Blocks repeat their page, unless they were restored without it.
	for _, block := range blocks {
		if page, _, _ := strings.Cut(block.Pointer, "/blocks/"); !pages[path.Clean("/"+page)] {
			visit(rec.Pointer()+block.Pointer, wtf8.AppendUnquoted(nil, block.Value))
		}
	}
	rules, _ = rules.Follow(rec.Pointer())
	rules.Each(rec.Raw, rec.Pointer(), func(at *field.Cursor, pointer string, value []byte) {
		if at.Action() >= field.Hash {
			field.Texts(value, func(text []byte) { visit(pointer, text) })
		}
	})
}
