package field

import (
	"bytes"
	"fmt"
	"io"
	"io/fs"

	"pubcheck/internal/data/edit"
	"pubcheck/internal/data/record"
	"pubcheck/internal/files/unwrap"
)

// Sealed is a sealed text in a published file.
type Sealed struct {
	Member  string // "!" and its file, if that is in an archive
	Line    int    // the row, in Parquet
	Pointer string
	URL     string // "" if its row had none
	Object  []byte // valid during the visit
}

// EachSealed visits the sealed texts of a data file, or an archive of such, in order; it needs no rules. Unless out is nil,
// it writes the file again, compressed as its name says, with the JSON that visit returns in the
// place of each. A nil replacement keeps the object.
func EachSealed(fsys fs.FS, name string, out io.Writer, visit func(Sealed) (replacement []byte, err error)) error {
	if unwrap.IsArchive(name) {
		return eachSealedInArchive(fsys, name, out, visit)
	}
	options := edit.Options{NewEditor: func() edit.Editor { return &sealedFinder{visit: visit} }}
	if out == nil {
		return edit.File(fsys, name, nil, options)
	}
	return edit.Compress(name, out, func(out io.Writer) error { return edit.File(fsys, name, out, options) })
}

// eachSealedInArchive takes only an archive of data files alone, as strip writes one. Any other may
// be a packed release, whose texts would count twice.
func eachSealedInArchive(fsys fs.FS, name string, out io.Writer, visit func(Sealed) ([]byte, error)) error {
	onlyData := true
	err := edit.Archive(fsys, name, nil, edit.Members{Wants: func(member string) bool {
		onlyData = onlyData && edit.Editable(member)
		return false
	}})
	if !onlyData {
		return nil
	}
	if err != nil {
		return err
	}
	return edit.Archive(fsys, name, out, edit.Members{
		Wants: edit.Editable,
		Edit: func(fsys fs.FS, member string, out io.Writer) error {
			err := EachSealed(fsys, member, out, func(sealed Sealed) ([]byte, error) {
				sealed.Member = member[len(name):]
				return visit(sealed)
			})
			if err != nil {
				return fmt.Errorf("%s: %w", member[len(name)+1:], err)
			}
			return nil
		},
	})
}

type sealedFinder struct {
	edit.Reader
	visit func(Sealed) ([]byte, error)

	piece *edit.Piece
	scan  record.Scanner
	path  record.Path
	out   []byte
	done  int // how much of the piece is in out
	// The position of the last sealed text, from which the next is counted.
	line, lineOffset int
	err              error
}

func (f *sealedFinder) Edit(out []byte, piece *edit.Piece) ([]byte, error) {
	if !bytes.Contains(piece.Raw, []byte(sealedKey)) {
		return append(out, piece.Raw...), piece.Err()
	}
	f.piece, f.out, f.done, f.err = piece, out, 0, nil
	f.line, f.lineOffset = piece.Line, 0
	f.path = append(f.path[:0], piece.Path...)
	f.scan.Reset(piece.Raw)
	f.value(piece.First)
	if f.err == nil && (!f.scan.End() || !f.scan.Strict()) {
		f.err = piece.Err()
	}
	return append(f.out, piece.Raw[f.done:]...), f.err
}

// Splits keeps the object of a very long text whole, which shows only by its list of parts.
func (f *sealedFinder) Splits(_ record.Path, kind record.Kind, start []byte) bool {
	return kind == record.Array || !startsSealed(start)
}

func (f *sealedFinder) value(first int) {
	kind := f.scan.Peek()
	offset := f.scan.Offset()
	switch {
	case kind == record.Array:
		f.scan.Enter(kind)
		for i := first; f.err == nil && f.scan.NextElement(); i++ {
			f.child(record.Step{Index: i})
		}
	case kind == record.Object && startsSealed(f.piece.Raw[offset:]):
		object := f.scan.Value()
		f.found(object, offset)
	case kind == record.Object:
		for f.scan.Enter(kind); f.err == nil && f.scan.NextKey(); {
			f.child(record.Step{Key: f.scan.Key(), Index: -1})
		}
	default:
		if object := inCell(f.scan.Value(), f.piece.Cells); startsSealed(object) {
			f.found(object, offset)
		}
	}
}

func (f *sealedFinder) child(step record.Step) {
	f.path = append(f.path, step)
	f.value(0)
	f.path = f.path[:len(f.path)-1]
}

func (f *sealedFinder) found(object []byte, offset int) {
	if object == nil {
		return
	}
	f.line += bytes.Count(f.piece.Raw[f.lineOffset:offset], []byte("\n"))
	f.lineOffset = offset
	sealed := Sealed{Line: f.line, Pointer: f.path.Pointer(), Object: object}
	if url, _ := record.Find(object, "/url"); record.KindOf(url) == record.String {
		sealed.URL = string(record.Unquote(url))
	}
	var replacement []byte
	replacement, f.err = f.visit(sealed)
	if replacement != nil {
		f.out = append(append(f.out, f.piece.Raw[f.done:offset]...), replacement...)
		f.done = f.scan.Offset()
	}
}
