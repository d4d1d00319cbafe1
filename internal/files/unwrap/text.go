package unwrap

import (
	"bytes"
	"encoding/binary"
	"io"
	"slices"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
)

// encoding is the width of a file's code units, and their byte order.
type encoding struct {
	width     int
	bigEndian bool
}

// encoding tells how an input is encoded, and consumes its byte order mark.
func (in *input) encoding() encoding {
	head := in.peek(headSize)
	for _, mark := range [...]struct {
		bytes string
		encoding
	}{
		{"\xef\xbb\xbf", encoding{1, false}},
		{"\xff\xfe\x00\x00", encoding{4, false}}, {"\x00\x00\xfe\xff", encoding{4, true}},
		{"\xff\xfe", encoding{2, false}}, {"\xfe\xff", encoding{2, true}},
	} {
		if hasAt(head, 0, mark.bytes) {
			_, _ = in.Discard(len(mark.bytes))
			return mark.encoding
		}
	}
	if bytes.IndexByte(head, 0) >= 0 {
		little, big := asciiUnits(head, binary.LittleEndian), asciiUnits(head, binary.BigEndian)
		// Text in another script has little ASCII, but a data file still starts with some.
		most := max(little, big)
		if most >= 2 && (most >= len(head)/4 || most >= len(head)/32 && isPrintable(head[0]|head[1]) && min(head[0], head[1]) == 0) {
			return encoding{2, big > little}
		}
	}
	return encoding{width: 1}
}

// asciiUnits counts the ASCII characters of head as UTF-16. It is 0 if that would not be text.
func asciiUnits(head []byte, order binary.ByteOrder) (count int) {
	for ; len(head) >= 2; head = head[2:] {
		switch unit := order.Uint16(head); {
		case unit < ' ' && !isPrintable(byte(unit)):
			return 0
		case unit < 0x80:
			count++
		}
	}
	return count
}

func (e encoding) decode(r io.Reader) io.Reader {
	switch e.width {
	case 2:
		return unicode.UTF16(unicode.Endianness(!e.bigEndian), unicode.IgnoreBOM).NewDecoder().Reader(r)
	case 4:
		return utf32.UTF32(utf32.Endianness(!e.bigEndian), utf32.IgnoreBOM).NewDecoder().Reader(r)
	}
	return r
}

func isPrintable(c byte) bool {
	return ' ' <= c && c <= '~' || '\t' <= c && c <= '\r' || c == '\x1b'
}

// plain visits bytes of no format that can be opened, and what may hide among them.
func (w *walker) plain(at Part, in *input, refused *format) {
	seen := &observer{source: in.Reader, runs: runs{shown: in.encoding()}}
	if refused != nil {
		seen.signs = refused.signs
	}
	if in.random == nil {
		seen.streams.copied = &in.copied
	}
	// The tables of a web font are compressed, and name its designers.
	seen.opaque = seen.runs.shown.width > 1 || in.startsWith("wOFF")
	var words splitWords
	text := seen.runs.shown.decode(seen)
	if at.Kind == Content && at.Member && isOfficeText(at.Path) {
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
	if o.binary = o.binary || o.runs.shown.width > 1 || bytes.IndexByte(data, 0) >= 0; !o.binary {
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
