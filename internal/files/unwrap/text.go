package unwrap

import (
	"bytes"
	"io"
	"slices"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
	"golang.org/x/text/transform"
)

// encoding is the width of a file's code units, and their byte order.
type encoding struct {
	width     int
	bigEndian bool
}

// encoding goes by the start of the text: a byte order mark, or ASCII with a zero beside each character.
func (in *input) encoding() encoding {
	head := in.peek(headSize)
	isText := len(head) >= 4 && !bytes.Contains(head, []byte("\x00\x00\x00"))
	switch {
	case hasAt(head, 0, "\xff\xfe\x00\x00"), hasAt(head, 0, "\x00\x00\xfe\xff"):
		return encoding{4, head[0] == 0}
	case hasAt(head, 0, "\xff\xfe"), isText && head[1]|head[3] == 0 && isPrintable(head[0]) && isPrintable(head[2]):
		return encoding{2, false}
	case hasAt(head, 0, "\xfe\xff"), isText && head[0]|head[2] == 0 && isPrintable(head[1]) && isPrintable(head[3]):
		return encoding{2, true}
	}
	return encoding{width: 1}
}

// asUTF8 decodes the input's bytes, read through r, and drops their byte order mark.
func (in *input) asUTF8(r io.Reader) io.Reader {
	switch e := in.encoding(); {
	case e.width == 4:
		return utf32.UTF32(utf32.BigEndian, utf32.ExpectBOM).NewDecoder().Reader(r)
	case e.width == 2 || in.startsWith("\ufeff"):
		unmarked := unicode.UTF16(unicode.Endianness(!e.bigEndian), unicode.IgnoreBOM)
		return transform.NewReader(r, unicode.BOMOverride(unmarked.NewDecoder()))
	}
	return r // most files, which need no copy
}

func isPrintable(c byte) bool {
	return ' ' <= c && c <= '~' || '\t' <= c && c <= '\r' || c == '\x1b'
}

// plain visits bytes of no format that can be opened, and what may hide among them.
func (w *walker) plain(at Part, in *input, refused *format) {
	seen := &observer{source: in.Reader, runs: runs{shown: in.encoding()}}
	if refused != nil {
		seen.signs, at.Unread = refused.signs, refused.signs == nil
	}
	if in.random == nil {
		seen.streams.copied = &in.copied
	}
	// The tables of a web font are compressed, and name its designers.
	seen.opaque = seen.runs.shown.width > 1 || in.startsWith("wOFF")
	var words splitWords
	text := in.asUTF8(seen)
	if at.Kind == Content && at.Member && IsOfficeText(at.Path) {
		text = io.TeeReader(text, &words)
	}
	w.emit(at, text)
	seen.runs.end()
	w.kept(at.beside(Extra, "text in another encoding"), &seen.runs.found)
	w.kept(at.beside(Extra, "text of the document"), &words.found)
	if refused != nil && (refused.signs == nil || seen.signed) {
		w.fail(at, refused.refuse())
	}
	w.embeddedStreams(at, in, &seen.streams)
}

// observer watches plain bytes go by. Text costs it one search for a zero byte.
type observer struct {
	source  io.Reader
	runs    runs
	streams embedded
	binary  bool // a zero has been seen
	opaque  bool // no streams are looked for
	signs   []string
	signed  bool
	tail    []byte // the last bytes, where a sign may start
}

func (o *observer) Read(buffer []byte) (int, error) {
	n, err := o.source.Read(buffer)
	data := buffer[:n]
	o.findSigns(data)
	o.binary = o.binary || o.runs.shown.width > 1 || bytes.IndexByte(data, 0) >= 0
	if !o.binary {
		o.runs.scan(data[o.runs.pass(n-1):])
		o.streams.watchText(data)
		return n, err
	}
	o.runs.scan(data)
	if !o.opaque {
		o.streams.watch(data, err != nil)
	}
	return n, err
}

func (o *observer) findSigns(data []byte) {
	const longestSign = 64
	if o.signed || o.signs == nil {
		return
	}
	o.tail = append(o.tail, data...)
	o.signed = slices.ContainsFunc(o.signs, func(sign string) bool { return bytes.Contains(o.tail, []byte(sign)) })
	o.tail = append(o.tail[:0], o.tail[max(0, len(o.tail)-longestSign):]...)
}
