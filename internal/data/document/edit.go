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

// Editable reports whether some edits to a number change that number alone. They do not where LaTeX
// computes what it prints, or where a macro adds a part, such as the sign, to each of its arguments.
// digits is the number's mantissa.
func (d *Document) Editable(digits Span, edits ...Edit) bool {
	onOneLine := func(at int) bool {
		here, first, last := d.Place(at), d.Place(digits.Start), d.Place(max(digits.Start, digits.End-1))
		return here.Path == first.Path && here.Path == last.Path && here.Line == first.Line && here.Line == last.Line
	}
	for _, edit := range edits {
		for _, c := range d.differences(edit) {
			r, ok := d.runs.at(c.Start)
			if !ok || c.Start >= r.text.End || r.derived || r.use != 0 && !onOneLine(c.Start) {
				return false
			}
		}
	}
	return true
}

// Rewrite gives the files that some edits change, sorted by path. Only characters that differ are
// touched, so markup, entities, line ends and the encoding stay. An edit that is asked for twice, as
// through two uses of a macro, is made once.
func Rewrite(edits []Edit) ([]File, error) {
	changes, sources := map[string][]change{}, map[string]*sourceFile{}
	byDocument := map[*Document][]change{}
	for _, edit := range edits {
		for _, difference := range edit.Doc.differences(edit) {
			byDocument[edit.Doc] = append(byDocument[edit.Doc], difference)
			file, c := edit.Doc.inSource(difference)
			sources[file.path] = file
			if edit.Doc.Format == LaTeX {
				changes[file.path] = append(changes[file.path], inLaTeX(file.text, c)...)
			} else {
				changes[file.path] = append(changes[file.path], c)
			}
		}
	}
	for doc, differences := range byDocument {
		if len(doc.twins) > 0 {
			changes[doc.Path] = append(changes[doc.Path], doc.inTwins(differences)...)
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

// apply keeps the order of insertions at one offset.
func (f *sourceFile) apply(changes []change) ([]byte, error) {
	slices.SortStableFunc(changes, func(a, b change) int { return cmp.Or(a.Start-b.Start, a.End-b.End) })
	var edited strings.Builder
	at, made := 0, map[change]bool{}
	for _, c := range changes {
		if made[c] {
			continue
		}
		if c.Start < at {
			return nil, errors.New("two figures share their digits")
		}
		edited.WriteString(f.text[at:c.Start])
		edited.WriteString(c.with)
		at, made[c] = c.End, true
	}
	edited.WriteString(f.text[at:])
	return reencode(f.stored, f.text, edited.String())
}

// differences pairs the old characters of Text with the new from the right, where the decimals line up.
func (d *Document) differences(edit Edit) []change {
	var changes []change
	with := edit.With
	for end := edit.End; end > edit.Start; {
		_, size := utf8.DecodeLastRuneInString(d.Text[edit.Start:end])
		_, newSize := utf8.DecodeLastRuneInString(with)
		if replacement := with[len(with)-newSize:]; replacement != d.Text[end-size:end] {
			changes = append(changes, change{Span{end - size, end}, replacement})
		}
		end, with = end-size, with[:len(with)-newSize]
	}
	if with != "" {
		changes = append(changes, change{Span{edit.Start, edit.Start}, with})
	}
	return changes
}

// inSource gives the file that a difference in Text changes, and the change there.
func (d *Document) inSource(difference change) (*sourceFile, change) {
	source := d.runs.sourceOf(difference.Start, difference.End)
	if difference.Start == difference.End {
		source.End = source.Start
	}
	file := d.fileAt(source.Start)
	return file, change{Span{source.Start - file.base, source.End - file.base}, difference.with}
}

// reencode stores the new text the way the old one was, behind the same byte order mark.
func reencode(stored []byte, before, after string) ([]byte, error) {
	for _, candidate := range []encoding.Encoding{
		encoding.Nop,
		unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM),
		unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM),
	} {
		for _, mark := range []string{"", "\ufeff"} {
			if old, err := candidate.NewEncoder().Bytes([]byte(mark + before)); err == nil && bytes.Equal(old, stored) {
				return candidate.NewEncoder().Bytes([]byte(mark + after))
			}
		}
	}
	return nil, errors.New("it is not stored as plain UTF-8 or UTF-16, so other bytes would change")
}
