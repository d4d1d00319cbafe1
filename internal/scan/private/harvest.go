package private

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"

	"pubcheck/internal/data/edit"
	"pubcheck/internal/data/field"
	"pubcheck/internal/data/record"
	"pubcheck/internal/scan/passage"
)

// Layout is a plug-in that knows where a kind of harvest keeps its pages, so that they need no rule.
type Layout interface {
	// Names returns a path, and the others by which a strip rule may name the same file.
	Names(path string) []string
	// Recognises reports whether a harvest of this kind is among some files.
	Recognises(paths []string) bool
	// HoldsPages reports whether a path is that of a file of pages, or of a folder of such files.
	HoldsPages(path string) bool
	// Pages visits the pages in a piece of any JSON file. A text is valid during its visit.
	Pages(path string, piece *edit.Piece, visit func(pointer string, text []byte)) error
	// Snippets visits the short runs of the pages that are published by design.
	Snippets(ctx context.Context, fsys fs.FS, paths []string, visit func(text []byte) error) error
	// IsSnippet reports whether a published file has one of those at a pointer.
	IsSnippet(path, pointer string) bool
}

// Harvest is a private folder.
type Harvest struct {
	FS     fs.FS
	Rules  *field.Rules
	Layout Layout
}

// Place is where a text lies in a harvest.
type Place struct {
	Path    string
	Line    int // where it, or its record, starts
	Pointer string
}

func (p Place) String() string { return fmt.Sprintf("%s:%d %s", p.Path, p.Line, p.Pointer) }

// Text is one text that a release may not repeat.
type Text struct {
	Place
	Text []byte // decoded; valid only during the visit
}

// rulesFor returns nil unless a rule removes something from the file.
func (h Harvest) rulesFor(name string) *field.Cursor {
	if rules := h.Rules.For(h.Layout.Names(name)...); rules.Removal() != nil {
		return rules
	}
	return nil
}

// Each visits, in order, the pages in a file and each string that a rule removes from it. A file
// that may hold some and cannot be read is an error.
func (h Harvest) Each(ctx context.Context, name string, visit func(Text) error) error {
	if h.Rules.Enters(name) {
		return edit.Archive(h.FS, name, nil, edit.Members{
			Wants: func(member string) bool { return edit.Editable(member) && h.rulesFor(member) != nil },
			Edit: func(fsys fs.FS, member string, _ io.Writer) error {
				return Harvest{fsys, h.Rules, h.Layout}.Each(ctx, member, visit)
			},
		})
	}
	r := &reader{ctx: ctx, layout: h.Layout, name: name, rules: h.rulesFor(name), visit: visit}
	if !edit.IsJSON(name) && (r.rules == nil || !edit.Editable(name)) {
		return nil
	}
	r.walker.Start(r.rules, r.ruled)
	err := edit.File(h.FS, name, nil, edit.Options{NewEditor: func() edit.Editor { return r }})
	// A broken file of another kind hides no text that strip would have removed.
	_, broken := errors.AsType[*record.Fault](err)
	if err == nil || broken && r.rules == nil && !h.Layout.HoldsPages(name) {
		return nil
	}
	return fmt.Errorf("%s: %w", name, err)
}

// Snippets indexes the runs of the pages that may be published.
func (h Harvest) Snippets(ctx context.Context, paths []string) (*passage.Index, error) {
	index := passage.NewIndex()
	defer index.Seal()
	return index, h.Layout.Snippets(ctx, h.FS, paths, func(text []byte) error { return index.Add("", text) })
}

type reader struct {
	edit.Reader
	ctx    context.Context
	layout Layout
	name   string
	rules  *field.Cursor
	walker field.Walker
	visit  func(Text) error
	line   int
	err    error
}

func (r *reader) Splits(path record.Path, kind record.Kind, _ []byte) bool {
	return r.rules.Splits(path, kind)
}

func (r *reader) Edit(_ []byte, piece *edit.Piece) ([]byte, error) {
	r.line = piece.Line
	err := r.layout.Pages(r.name, piece, r.found)
	if err == nil && r.rules != nil {
		err = r.walker.Walk(piece)
	}
	return nil, errors.Join(err, r.err, r.ctx.Err())
}

func (r *reader) ruled(v *field.Value) error {
	if v.Finding != field.Unruled {
		r.line = r.walker.Line()
		field.Texts(v.Raw, func(text []byte) { r.found(v.Path.Pointer(), text) })
	}
	return nil
}

func (r *reader) found(pointer string, text []byte) {
	if r.err == nil {
		r.err = r.visit(Text{Place{r.name, r.line, pointer}, text})
	}
}
