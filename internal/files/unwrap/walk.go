package unwrap

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"strings"
)

// Walk visits every part of a file, in order. A part's reader is valid during its visit, which may
// stop early. Whatever could not be read in full goes to unread, once for each path, after the part
// of it that could be read was visited; so does an error from visit.
func Walk(path string, r io.Reader, size int64, visit func(Part, io.Reader) error, unread func(path, reason string)) {
	(&walker{visit: visit, unread: unread}).start(path, r, size)
}

// Member is an entry of an archive.
type Member struct {
	Name string // as it is stored
	Mode fs.FileMode
	Link string // the target of a symbolic link, or of a hard link, whose Mode is regular
}

// Members is Walk for a tar or zip archive whose entries are wanted as they are stored. They go to
// member, and visit gets the rest: owners, comments, stray bytes.
func Members(path string, r io.Reader, size int64, member func(Member, io.Reader) error,
	visit func(Part, io.Reader) error, unread func(path, reason string),
) {
	(&walker{visit: visit, unread: unread, divert: member}).start(path, r, size)
}

// Around visits what an archive holds around its members, and the name of the first, which shows its top folder.
func Around(path string, r io.Reader, size int64, visit func(Part, io.Reader) error, unread func(path, reason string)) {
	w := &walker{visit: visit, unread: unread}
	first := true
	w.divert = func(m Member, content io.Reader) (err error) {
		if first {
			w.text(Part{Path: path, Kind: Name, Label: "member name"}, m.Name)
		}
		first = false
		if content != nil {
			_, err = io.Copy(io.Discard, content)
		}
		return err
	}
	w.start(path, r, size)
}

type walker struct {
	visit  func(Part, io.Reader) error
	unread func(path, reason string)
	divert func(Member, io.Reader) error

	share *share

	root   string
	budget *budget
	failed map[string]bool
}

func (w *walker) start(path string, r io.Reader, size int64) {
	in := openStored(r, size)
	w.root, w.budget = path, in.budget
	w.budget.share = w.share
	w.layer(Part{Path: path}, in)
}

// layer visits an input as whatever it turns out to be, and closes it.
func (w *walker) layer(at Part, in *input) {
	defer func() { _ = in.Close() }()
	name := ""
	if at.Kind == Content {
		name = at.Path
	}
	f := in.identifyNamed(name)
	switch {
	case f == nil || f.refusal != "":
		w.plain(at, in, f)
	case f.decode != nil:
		if done := w.stream(at, in, f); done && !f.rows {
			w.trailing(at, in)
		}
	case in.depth >= maxDepth:
		w.fail(at, errDepth)
	default:
		w.fail(at, explain(f.name, w.container(at, in, f)))
	}
}

func (w *walker) container(at Part, in *input, f *format) (err error) {
	defer contain(&err)
	return f.walk(w, at, in)
}

// stream visits what one decoder gives, and reports whether the decoder is done with the input.
func (w *walker) stream(at Part, in *input, f *format) (done bool) {
	stream, err := in.decode(f)
	if err == nil {
		inside := at
		inside.Rows = f.rows
		content := in.inner(stream)
		content.decompressed = true
		w.layer(inside, content)
		err = stream.err
		_ = stream.Close()
	}
	if err != io.EOF {
		w.fail(at, err)
	}
	if f.rows && err != nil && err != io.EOF && in.random != nil {
		w.emit(at.beside(Extra, "bytes of the "+f.name+" file"), io.NewSectionReader(in.random, 0, in.random.Size()))
	}
	if in.leftOut != nil {
		w.fail(at, explain(f.name, in.leftOut(w, at)))
	}
	w.kept(at.beside(Name, "name in the "+f.name+" header"), &in.names)
	w.kept(at.beside(Extra, f.name+" metadata"), &in.notes)
	return err != nil
}

// trailing visits what follows the end of a stream or an archive, or the place where it is damaged.
func (w *walker) trailing(at Part, in *input) {
	more, err := in.skipPadding()
	w.fail(at, err)
	if !more || w.exhausted() {
		return
	}
	at = at.beside(Extra, "trailing bytes")
	if f := in.identify(); f != nil && f.decode == nil {
		w.layer(at, in.inner(in.Reader))
		return
	}
	w.streamsAmong(at, in, gzipMagic, zstdMagic, xzMagic, lz4Magic)
}

// emit visits one part. Reading errors count even if the visit drops them.
func (w *walker) emit(part Part, r io.Reader) {
	if w.budget.spend(partCost) != nil {
		w.fail(part, errExpansion)
		return
	}
	watched := &guard{format: "file", source: r}
	err := w.visit(part, watched)
	if watched.err != io.EOF {
		w.fail(part, watched.err)
	}
	w.fail(part, err)
}

func (w *walker) text(part Part, text string) {
	if text != "" {
		w.emit(part, strings.NewReader(text))
	}
}

// field visits a binary field of a header, if it holds anything like text.
func (w *walker) field(part Part, data []byte) {
	if hasText(data) {
		w.emit(part, bytes.NewReader(data))
	}
}

func (w *walker) kept(part Part, s *spool) {
	if !s.empty() {
		w.emit(part, s.reader())
	}
	w.fail(part, s.err)
	_ = s.Close()
}

// member visits an entry of the archive at a part. Its content may be nil.
func (w *walker) member(archive Part, in *input, m Member, content io.Reader) {
	at := archive.member(m.Name)
	if w.divert != nil {
		w.fail(at, w.budget.spend(partCost))
		w.fail(at, w.divert(m, content))
		return
	}
	w.text(at.beside(Name, "member name"), m.Name)
	w.text(at.beside(Name, "link target"), m.Link)
	if content != nil {
		w.layer(at, in.inner(content))
	}
}

func (w *walker) exhausted() bool { return w.budget.spend(0) != nil }

func (w *walker) fail(at Part, err error) {
	if errors.Is(err, errExpansion) {
		at.Path = w.root
	}
	if err == nil || w.failed[at.Path] {
		return
	}
	if w.failed == nil {
		w.failed = map[string]bool{}
	}
	w.failed[at.Path] = true
	w.unread(at.Path, err.Error())
}

// beside is another part of the same file.
func (p Part) beside(kind Kind, label string) Part {
	return Part{Path: p.Path, Kind: kind, Label: label, Member: p.Member}
}

func (p Part) member(name string) Part {
	return Part{Path: p.Path + "!" + strings.TrimSuffix(strings.TrimPrefix(name, "./"), "/"), Member: true}
}
