package document

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
)

// Edit replaces a span of a document's Text. An empty span inserts before the character that follows it.
type Edit struct {
	Doc *Document
	Span
	With string
}

// File is the new content of a file.
type File struct {
	Path string
	Data []byte
	// Before is what the file held when it was read.
	Before []byte
}

// change replaces a span of one file's text.
type change struct {
	Span
	with string
}

// Editable reports whether the digits in a span of Text are typed as such in the source. They are
// not where LaTeX rounds them.
func (d *Document) Editable(span Span) bool {
	for at := span.Start; at < span.End; at++ {
		if r, ok := d.runs.at(at); isDigit(d.Text[at]) && (!ok || at >= r.text.End || r.derived) {
			return false
		}
	}
	return true
}

// Rewrite gives the files that some edits change, sorted by path. Only characters that differ are
// touched, so markup, entities, line ends and the encoding stay. An edit that is asked for twice, as
// through two uses of a macro, is made once.
func Rewrite(edits []Edit) ([]File, error) {
	changes, sources := map[string][]change{}, map[string]*sourceFile{}
	for _, edit := range edits {
		for _, c := range edit.Doc.changes(edit) {
			file := edit.Doc.fileAt(c.Start)
			c.Span = Span{c.Start - file.base, c.End - file.base}
			changes[file.path], sources[file.path] = append(changes[file.path], c), file
		}
	}
	var files []File
	for _, name := range slices.Sorted(maps.Keys(changes)) {
		data, err := sources[name].apply(changes[name])
		if err != nil {
			return nil, fmt.Errorf("cannot update %s: %w", name, err)
		}
		files = append(files, File{name, data, sources[name].stored})
	}
	return files, nil
}

// Apply is Rewrite for a document of one file that was given to Parse.
func (d *Document) Apply(stored []byte, edits []Edit) ([]byte, error) {
	var changes []change
	for _, edit := range edits {
		changes = append(changes, d.changes(edit)...)
	}
	file := *d.files[0]
	file.stored = stored
	return file.apply(changes)
}

func (f *sourceFile) apply(changes []change) ([]byte, error) {
	slices.SortFunc(changes, func(a, b change) int {
		return cmp.Or(a.Start-b.Start, a.End-b.End, strings.Compare(a.with, b.with))
	})
	changes = slices.Compact(changes)
	var edited strings.Builder
	at := 0
	for i, c := range changes {
		if c.Start < at || i > 0 && c.Span == changes[i-1].Span {
			return nil, errors.New("two figures share their digits")
		}
		edited.WriteString(f.text[at:c.Start])
		edited.WriteString(c.with)
		at = c.End
	}
	edited.WriteString(f.text[at:])
	return reencode(f.stored, f.text, edited.String())
}

// changes pairs the old characters with the new from the right, where the decimals line up.
func (d *Document) changes(edit Edit) []change {
	var changes []change
	with := edit.With
	for end := edit.End; end > edit.Start; {
		_, size := utf8.DecodeLastRuneInString(d.Text[edit.Start:end])
		_, newSize := utf8.DecodeLastRuneInString(with)
		if replacement := with[len(with)-newSize:]; replacement != d.Text[end-size:end] {
			changes = append(changes, change{d.runs.sourceOf(end-size, end), replacement})
		}
		end, with = end-size, with[:len(with)-newSize]
	}
	if with != "" {
		at := d.runs.sourceOf(edit.Start, edit.Start).Start
		changes = append(changes, change{Span{at, at}, with})
	}
	return changes
}

// reencode stores the new text the way the old one was, behind the same byte order mark.
func reencode(stored []byte, before, after string) ([]byte, error) {
	for _, candidate := range []encoding.Encoding{
		encoding.Nop, unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM), unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM),
	} {
		for _, mark := range []string{"", "\ufeff"} {
			if old, err := candidate.NewEncoder().Bytes([]byte(mark + before)); err == nil && bytes.Equal(old, stored) {
				return candidate.NewEncoder().Bytes([]byte(mark + after))
			}
		}
	}
	return nil, errors.New("it is not stored as plain UTF-8 or UTF-16, so other bytes would change")
}
