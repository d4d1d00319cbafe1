package document

import (
	"bytes"
	"cmp"
	"errors"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
)

// Edit replaces a span of Text. An empty span inserts before the character that follows it.
type Edit struct {
	Span
	With string
}

// Apply makes edits, which must not overlap, in the stored bytes that the document was read from.
// Only characters that differ are touched, so markup, entities, line ends and the encoding stay.
func (d *Document) Apply(stored []byte, edits []Edit) ([]byte, error) {
	var changes []Edit // in the source
	for _, edit := range edits {
		changes = append(changes, d.changes(edit)...)
	}
	slices.SortStableFunc(changes, func(a, b Edit) int { return cmp.Or(a.Start-b.Start, a.End-b.End) })
	var edited strings.Builder
	at := 0
	for _, change := range changes {
		if change.Start < at {
			return nil, errors.New("two figures share their digits")
		}
		edited.WriteString(d.source[at:change.Start])
		edited.WriteString(change.With)
		at = change.End
	}
	edited.WriteString(d.source[at:])
	return reencode(stored, d.source, edited.String())
}

// changes pairs the old characters with the new from the right, where the decimals line up.
func (d *Document) changes(edit Edit) []Edit {
	var changes []Edit
	with := edit.With
	for end := edit.End; end > edit.Start; {
		_, size := utf8.DecodeLastRuneInString(d.Text[edit.Start:end])
		_, newSize := utf8.DecodeLastRuneInString(with)
		if replacement := with[len(with)-newSize:]; replacement != d.Text[end-size:end] {
			changes = append(changes, Edit{d.sourceOf(end-size, end), replacement})
		}
		end, with = end-size, with[:len(with)-newSize]
	}
	if with != "" {
		at := d.sourceOf(edit.Start, edit.Start).Start
		changes = append(changes, Edit{Span{at, at}, with})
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
