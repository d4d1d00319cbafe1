// Package pdf finds the text and the streams of a PDF file. It goes by the objects that are in the
// file, not by its index, so it also finds those that a later revision has replaced.
package pdf

import (
	"bytes"
	"encoding/ascii85"
	"errors"
	"fmt"
	"io"
	"strings"
)

// Reasons why a file, or a part of it, cannot be read.
var (
	ErrEncrypted  = errors.New("the PDF is encrypted; save it without a password")
	ErrTooComplex = errors.New("the PDF is past a limit on its objects; split it")
	ErrNoUnicode  = errors.New("the PDF has text in a font that does not say which letters it shows; export it again with searchable text")
)

const (
	mostKeptValues = 1_000_000
	streamCost     = 16 // in values
)

// Inflate opens zlib data. The caller supplies it, and so limits what a file may expand to.
type Inflate func(io.Reader) (io.ReadCloser, error)

// Document is an open PDF file.
type Document struct {
	Streams []*Stream

	data      *io.SectionReader
	inflate   Inflate
	onString  func(string)
	objects   map[reference]any
	kept      int
	encrypted bool
	pages     []dictionary
	fonts     map[reference]*font
	mapped    int // entries in the maps of all fonts
}

// Stream is a run of encoded bytes in the file.
type Stream struct {
	Offset, Length int64

	about     dictionary
	resources dictionary // of the page that it draws
	font      bool
}

// Kind says what a stream is for.
type Kind int

// The kinds of stream.
const (
	Other      Kind = iota // page content, objects, metadata
	Attachment             // a whole file
	Photo                  // a JPEG file
	Drawing                // pixels, a font program or the index: no text
)

// Open finds the objects of a file. It gives onString the strings that are escaped or encoded there.
// After an error, the document holds what was found.
func Open(data *io.SectionReader, inflate Inflate, onString func(string)) (*Document, error) {
	d := &Document{data: data, inflate: inflate, onString: onString, objects: map[reference]any{}, fonts: map[reference]*font{}}
	err := d.scan()
	if d.encrypted {
		d.Streams = nil
		return d, ErrEncrypted
	}
	for _, stream := range d.Streams {
		if err == nil && stream.about.get("Type") == name("ObjStm") {
			err = d.scanPacked(stream)
		}
	}
	d.assignResources()
	return d, err
}

func (d *Document) parser(r io.Reader) *parser {
	p := newParser(r)
	p.onEscaped = func(text []byte) { d.onString(decodeString(string(text))) }
	return p
}

func (d *Document) scan() error {
	p := d.parser(io.NewSectionReader(d.data, 0, d.data.Size()))
	defer p.release()
	var numbers [2]float64 // the last two tokens
	var value any          // the one just before
	var id reference
	for t := p.next(); t != endToken; t = p.next() {
		before := value
		value = nil
		switch {
		case t == numberToken:
			numbers = [2]float64{numbers[1], p.number}
			continue
		case p.is(t, "obj"):
			id, value = reference(numbers[0]), p.value()
			d.keep(id, value, p)
		case p.is(t, "stream"):
			stream := d.stream(p, as[dictionary](before))
			d.Streams = append(d.Streams, stream)
			d.kept += streamCost
			p.items = 1
			d.keep(id, stream, p)
			if p.err == io.EOF {
				return io.ErrUnexpectedEOF
			}
		case t == dictionaryStart || t == arrayStart:
			value = p.valueFrom(t)
		}
		d.encrypted = d.encrypted || as[dictionary](value).get("Encrypt") != nil
		numbers = [2]float64{}
	}
	return p.failure()
}

func (d *Document) keep(id reference, value any, p *parser) {
	about := as[dictionary](value)
	if about.get("S") != nil || about.get("Rect") != nil || about.get("D") != nil {
		return // tags and links are many, and text does not depend on them
	}
	if about.get("Contents") != nil {
		d.pages = append(d.pages, about)
	}
	d.objects[id] = value
	d.kept += p.items + len(p.text)/16
	if d.kept > mostKeptValues {
		p.stop(ErrTooComplex)
	}
}

// stream passes over a stream's data. A stated length counts only if the data does end there.
func (d *Document) stream(p *parser, about dictionary) *Stream {
	const end = "endstream"
	for p.accept(' ') {
	}
	p.accept('\r')
	p.accept('\n')
	stream := &Stream{Offset: p.offset(), about: about}
	length := int64(as[float64](d.resolve(about.get("Length"))))
	after := make([]byte, len(end)+2)
	if n, _ := d.data.ReadAt(after, p.offset()+length); length > 0 && bytes.Contains(after[:n], []byte(end)) {
		p.skip(length)
	}
	stream.Length = d.data.Size() - stream.Offset
	if p.skipPast(end) {
		stream.Length = p.offset() - int64(len(end)) - stream.Offset
	}
	return stream
}

// scanPacked reads an object stream: pairs of an id and an offset, then the objects in that order.
func (d *Document) scanPacked(stream *Stream) error {
	data, err := d.Open(stream)
	if err != nil {
		return err
	}
	defer func() { _ = data.Close() }()
	p := d.parser(data)
	defer p.release()
	var ids []reference
	for count := min(as[float64](stream.about.get("N")), mostItems); float64(len(ids)) < count && p.err == nil; p.value() {
		ids = append(ids, reference(as[float64](p.value())))
	}
	for value := p.value(); value != nil; value = p.value() {
		if len(ids) > 0 {
			d.keep(ids[0], value, p)
			ids = ids[1:]
		}
	}
	return p.failure()
}

func (d *Document) resolve(value any) any {
	if id, ok := value.(reference); ok {
		return d.objects[id]
	}
	return value
}

func lookup[T any](d *Document, about dictionary, key name) T {
	return as[T](d.resolve(about.get(key)))
}

// several gives a value that may be one item or an array of them.
func (d *Document) several(value any) array {
	value = d.resolve(value)
	if items, ok := value.(array); ok || value == nil {
		return items
	}
	return array{value}
}

func (d *Document) assignResources() {
	for _, page := range d.pages {
		owner := page
		for depth := 0; owner != nil && owner.get("Resources") == nil && depth < deepestNesting; depth++ {
			owner = lookup[dictionary](d, owner, "Parent")
		}
		for _, content := range d.several(page.get("Contents")) {
			if stream := as[*Stream](d.resolve(content)); stream != nil {
				stream.resources = lookup[dictionary](d, owner, "Resources")
			}
		}
	}
	for _, object := range d.objects {
		for _, key := range []name{"FontFile", "FontFile2", "FontFile3"} {
			if stream := lookup[*Stream](d, as[dictionary](object), key); stream != nil {
				stream.font = true
			}
		}
	}
}

// Kind tells what a stream is for.
func (d *Document) Kind(stream *Stream) Kind {
	filters := d.several(stream.about.get("Filter"))
	switch {
	case len(filters) > 0 && isPhoto(filters[len(filters)-1]):
		return Photo
	case stream.font || stream.about.get("Subtype") == name("Image") || stream.about.get("Type") == name("XRef"):
		return Drawing
	case stream.about.get("Type") == name("EmbeddedFile") || stream.about.get("Params") != nil:
		return Attachment
	}
	return Other
}

func isPhoto(filter any) bool { return filter == name("DCTDecode") || filter == name("JPXDecode") }

type filtered struct {
	io.Reader
	closers []io.Closer
}

func (f *filtered) Close() (err error) {
	for _, closer := range f.closers {
		err = errors.Join(err, closer.Close())
	}
	return err
}

// Open gives a stream's data, without its filters.
func (d *Document) Open(stream *Stream) (io.ReadCloser, error) {
	const mostFilters = 8
	data := &filtered{Reader: io.NewSectionReader(d.data, stream.Offset, stream.Length)}
	for _, parameters := range d.several(stream.about.get("DecodeParms")) {
		if lookup[float64](d, as[dictionary](d.resolve(parameters)), "Predictor") > 1 {
			return nil, unsupported("a predictor")
		}
	}
	filters := d.several(stream.about.get("Filter"))
	if len(filters) > mostFilters {
		return nil, ErrTooComplex
	}
	for _, filter := range filters {
		var err error
		switch filter := as[name](d.resolve(filter)); {
		case stream.Length <= int64(len("\r\n")) || isPhoto(filter):
		case filter == "FlateDecode":
			var inflated io.ReadCloser
			inflated, err = d.inflate(data.Reader)
			if err == nil {
				data.Reader, data.closers = inflated, append(data.closers, inflated)
			}
		case filter == "ASCII85Decode":
			data.Reader = ascii85.NewDecoder(&until{Reader: data.Reader, end: '~'})
		case filter == "ASCIIHexDecode":
			p := newParser(data.Reader)
			p.text = p.text[:0]
			p.hexadecimal()
			data.Reader, err = strings.NewReader(string(p.text)), p.failure()
			p.release()
		default:
			err = unsupported(fmt.Sprintf("%.20s", filter))
		}
		if err != nil {
			_ = data.Close()
			return nil, err
		}
	}
	return data, nil
}

// Unsupported is a way of encoding a stream that cannot be undone here.
type Unsupported struct{ error }

func unsupported(filter string) error {
	return Unsupported{fmt.Errorf("a PDF stream is encoded with %s, which cannot be opened; export the PDF again", filter)}
}

// until reads up to a byte.
type until struct {
	io.Reader
	end   byte
	ended bool
}

func (u *until) Read(buffer []byte) (int, error) {
	if u.ended {
		return 0, io.EOF
	}
	n, err := u.Reader.Read(buffer)
	if i := bytes.IndexByte(buffer[:n], u.end); i >= 0 {
		n, err, u.ended = i, nil, true
	}
	return n, err
}
