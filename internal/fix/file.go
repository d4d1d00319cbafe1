package fix

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"slices"

	"pubcheck/internal/check/leaks"
	"pubcheck/internal/data/edit"
	"pubcheck/internal/data/source"
	"pubcheck/internal/files/tree"
	"pubcheck/internal/files/unwrap"
	"pubcheck/internal/scan/leak/detect"
	"pubcheck/internal/scan/window"
)

var errBinary = errors.New("it is binary data, which a change of length would damage")

// Why a leak stays in a text.
const (
	inEncoded = "it lies in base64 that cannot be encoded again as it was"
	inOwnPath = "it is part of the path of one of the release's files; rename that first"
	inSkipped = "a data file that was not changed holds the same value, and the two would no longer match"
)

// fileFixer writes one file again.
type fileFixer struct {
	*Fixer
	ctx    context.Context
	review *leaks.Review
	text   *text
	result File
	row    int // of a Parquet file

	out     io.Writer
	written int64 // of the content that is being read
	buffer  []byte
	err     error
}

func (f *fileFixer) write(file tree.File, out io.Writer) error {
	if source.FormatOf(file.Path) == source.Parquet && !file.Excluded {
		newEditor := func() edit.Editor { return rowFixer{fileFixer: f} }
		return edit.File(f.Tree().FS(), file.Path, out, edit.Options{NewEditor: newEditor})
	}
	stored, err := file.Open()
	if err != nil {
		return err
	}
	defer func() { _ = stored.Close() }()
	return unwrap.Rewrite(file.Path, stored, out, f.content)
}

type rowFixer struct {
	edit.Reader
	*fileFixer
}

func (r rowFixer) Edit(out []byte, piece *edit.Piece) ([]byte, error) {
	r.row++
	row := bytes.NewBuffer(out)
	err := r.content(bytes.NewReader(piece.Raw), row)
	return row.Bytes(), err
}

func (f *fileFixer) content(in io.Reader, out io.Writer) error {
	f.out, f.written = out, 0
	err := f.review.Read(f.text.file, stoppable{in, func() error { return cmp.Or(f.err, f.ctx.Err()) }}, f.window)
	return cmp.Or(f.err, err)
}

// stoppable ends a long read once there is a reason to.
type stoppable struct {
	io.Reader
	reason func() error
}

func (s stoppable) Read(buffer []byte) (int, error) {
	if err := s.reason(); err != nil {
		return 0, err
	}
	return s.Reader.Read(buffer)
}

func (f *fileFixer) window(w *window.Window, spots []leaks.Spot) {
	isRData := f.text.is(".rds", ".rda", ".rdata") // its text form gives the length of each string too
	if f.err == nil && (isRData || !f.text.isNamedAsText() && isBinary(w)) {
		f.err = errBinary
	}
	if f.err != nil {
		return
	}
	from, to := int(f.written-w.Offset), w.End
	if to < len(w.Data) {
		to -= window.Margin / 2 // what a leak of the next window replaces may start a little before it
	}
	var changes []change
	if slices.ContainsFunc(spots, isError) {
		f.text.reset(w.Data)
		changes = f.changes(spots, from)
	}
	if len(changes) > 0 {
		to = max(to, changes[len(changes)-1].to)
	}
	f.buffer = apply(f.buffer[:0], w.Data, from, to, changes)
	f.written = w.Offset + int64(max(from, to))
	_, f.err = f.out.Write(f.buffer)
}

func isError(spot leaks.Spot) bool { return spot.IsError }

// isBinary knows zeros, and the first bytes of pickles, MessagePack and CBOR, which need have none.
func isBinary(w *window.Window) bool {
	const firstContinuation, lastContinuation = 0x80, 0xbf
	startsNoText := w.Offset == 0 && len(w.Data) > 0 && firstContinuation <= w.Data[0] && w.Data[0] <= lastContinuation
	return startsNoText || bytes.IndexByte(w.Data, 0) >= 0
}

// hasLengths knows the small numbers that binary formats put before a string.
func hasLengths(around []byte) bool {
	const escape = 0x1b
	return slices.ContainsFunc(around, func(c byte) bool { return c < '\a' || '\r' < c && c < ' ' && c != escape })
}

// changes gives the changes for the errors among the spots, from a raw place on, in order and apart.
func (f *fileFixer) changes(spots []leaks.Spot, from int) (all []change) {
	const lengthReach = 16
	t := f.text
	var lines []changedLine
	keptUntil := 0 // the end of a path that became relative, whose logins are judged as such in the next round
	for i := 0; i < len(spots); i++ {
		spot, group := spots[i], spots[i:i+1]
		if !spot.IsError || spot.From < from || spot.Rule == detect.HomeFolder && spot.From < keptUntil {
			continue
		}
		followsLength := !t.isNamedAsText() && hasLengths(t.raw[max(0, spot.From-lengthReach):spot.From])
		if spot.Rule == detect.Position || followsLength {
			f.stays(spot, errBinary.Error())
			continue
		}
		var changes []change
		switch {
		case f.skipped[hash(spot.Value)] && t.isTable() && spot.Rule.Check() != detect.Secret: // no rows are joined by a key
			f.stays(spot, inSkipped)
		case spot.Base64:
			group = sameRun(spots[i:])
			changes = f.names.inBase64(t, group)
			if changes == nil {
				f.stays(spot, inEncoded)
			}
		default:
			changes, keptUntil = f.plain(spot)
		}
		if len(changes) == 0 || changes[0].from < from {
			continue
		}
		for _, fixed := range group {
			f.count(fixed)
		}
		all, from = append(all, changes...), changes[len(changes)-1].to
		lines = append(lines, changedLine{max(f.row, spot.Line), span{changes[0].from, from}})
	}
	if f.Diff {
		f.show(lines, spots, all)
	}
	return all
}

// sameRun gives the errors in the run of base64 that holds the first spot.
func sameRun(spots []leaks.Spot) (group []leaks.Spot) {
	for _, spot := range spots {
		if spot.From >= spots[0].To {
			break
		}
		if spot.IsError && spot.Base64 {
			group = append(group, spot)
		}
	}
	return group
}

// plain gives the changes for a spot outside base64, and the raw end of the path if they make one relative.
func (f *fileFixer) plain(spot leaks.Spot) (changes []change, pathEnd int) {
	t := f.text
	if p, ok := t.absoluteAt(spot); ok {
		isValue := t.isTable() && !p.isLink
		if found, top, reached := f.checkouts.find(t, p); found != nil && (!found.clashes || !isValue) {
			f.result.Relative++
			if len(reached.names) > 0 {
				pathEnd = t.End(reached.names[len(reached.names)-1].to)
			}
			return t.relative(p, top, reached, found.prefix), pathEnd
		}
	}
	if t.namesOwnFile(f.checkouts.layout, spot) {
		f.stays(spot, inOwnPath)
		return nil, 0
	}
	return f.names.changes(t, spot), 0
}

func (f *fileFixer) stays(spot leaks.Spot, reason string) {
	const most = 10_000
	if len(f.reasons) < most {
		f.reasons[[2]string{f.text.file, spot.Value}] = reason
	}
}

func (f *fileFixer) count(spot leaks.Spot) {
	switch spot.Rule.Check() {
	case detect.Path:
		f.result.Paths++
	case detect.Email:
		f.result.Addresses++
	case detect.Account:
		f.result.Amounts++
	default:
		f.result.Secrets++
	}
}
