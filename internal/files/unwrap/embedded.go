package unwrap

import (
	"errors"
	"io"
)

// Pickles, databases and executables hold compressed values at places that only their own format
// knows. Those are found by their signatures instead.

// startBits has, for each of the first two bytes, a bit for each signature that streamAt knows.
var startBits = func() (bits [2][256]uint16) {
	for i, start := range []string{"x\x01", "x\x5e", "x\x9c", "x\xda", "BZh", zipMember, gzipMagic, zstdMagic, xzMagic, lz4Magic} {
		bits[0][start[0]] |= 1 << i
		bits[1][start[1]] |= 1 << i
	}
	return bits
}()

// streamAt reports whether compressed data starts at data[i], where startBits has found two of its bytes.
func streamAt(data []byte, i int) bool {
	head := data[i:min(len(data), i+headSize)]
	switch {
	case len(head) < 10:
		return false
	case head[0] == 'x':
		return !hasAt(data, max(0, i-4), "IDAT") && isZlib(head) // the pixels of a PNG are not text
	case hasAt(head, 0, zipMember):
		return isZipHeader(head)
	case hasAt(head, 0, gzipMagic):
		const reservedFlags, effortBits = 0xe0, 0x06
		return head[3]&reservedFlags == 0 && head[8]&^effortBits == 0
	}
	return hasAt(head, 0, zstdMagic) || hasAt(head, 0, xzMagic) || hasAt(head, 0, lz4Magic) || isBzip2(head)
}

// firstStream returns where compressed data starts or, failing that, how many bytes are known to
// start none. Unless the data is the last, its final headSize bytes must be shown again.
func firstStream(data []byte, last bool) (offset int, found bool) {
	end := len(data)
	if !last {
		end = max(0, end-headSize)
	}
	pairs := data[:min(end+1, len(data))]
	for i := nextStart(pairs, 0); i < len(pairs); i = nextStart(pairs, i+1) {
		if streamAt(data, i) {
			return i, true
		}
	}
	return end, false
}

// nextStart gives the next place from i on with the first two bytes of a signature, or the end.
func nextStart(data []byte, i int) int {
	first, second := &startBits[0], &startBits[1]
	for ; i >= 0 && i < len(data)-4; i += 4 {
		c := data[i : i+5 : i+5]
		if first[c[0]]&second[c[1]]|first[c[1]]&second[c[2]]|first[c[2]]&second[c[3]]|first[c[3]]&second[c[4]] != 0 {
			break
		}
	}
	for ; i+1 < len(data); i++ {
		if first[data[i]]&second[data[i+1]] != 0 {
			return i
		}
	}
	return len(data)
}

// embedded watches a file go by, and keeps it from its first compressed stream on.
type embedded struct {
	pending []byte // not yet searched
	found   bool
	size    int64 // of what came since
	// copied takes those bytes, unless the file can give them again.
	copied *spool
}

// watchText takes the bytes before the file's first zero. Only their end can start a stream.
func (e *embedded) watchText(data []byte) {
	const longestSignature = 16
	if len(data) >= longestSignature {
		e.pending, data = e.pending[:0], data[len(data)-longestSignature:]
	}
	e.pending = append(e.pending[max(0, len(e.pending)-longestSignature):], data...)
}

func (e *embedded) watch(data []byte, last bool) {
	// In pieces, since a copy of all that a large read gives would take longer than the search.
	for more := !e.found; more; more = !e.found && len(data) > 0 {
		piece := data[:min(len(data), bufferSize/2)]
		e.pending, data = append(e.pending, piece...), data[len(piece):]
		var offset int
		offset, e.found = firstStream(e.pending, last && len(data) == 0)
		e.pending = append(e.pending[:0], e.pending[offset:]...)
		if e.found {
			e.keep(e.pending)
		}
	}
	e.keep(data)
}

func (e *embedded) keep(data []byte) {
	e.size += int64(len(data))
	if e.copied != nil && len(data) > 0 {
		_, _ = e.copied.Write(data) // a failure shows in its err
	}
}

// embeddedStreams visits the compressed streams in the part of an input that e has watched.
func (w *walker) embeddedStreams(at Part, outer *input, e *embedded) {
	if !e.found {
		return
	}
	var rest io.Reader
	if e.copied != nil {
		rest = e.copied.reader()
		w.fail(at, e.copied.err)
	} else {
		rest = io.NewSectionReader(outer.random, outer.position()-e.size, e.size)
	}
	in := outer.inner(rest)
	defer func() { _ = in.Close() }()
	at = at.beside(Extra, "compressed data within the file")
	for !w.exhausted() {
		_, err := in.Peek(2 * headSize)
		offset, found := firstStream(in.peek(in.Buffered()), err != nil)
		_, _ = in.Discard(offset)
		if !found && err != nil {
			if err != io.EOF {
				w.fail(at, err)
			}
			return
		}
		if found {
			w.embeddedStream(at, in)
		}
	}
}

// embeddedStream consumes at least one byte.
func (w *walker) embeddedStream(at Part, in *input) {
	start := in.position()
	if in.depth >= maxDepth {
		w.fail(at, errDepth)
	} else if in.startsWith(zipMember) {
		w.zipLocalHeader(at, in, nil)
	} else if f := in.identify(); f != nil && f.decode != nil {
		w.stream(at, in, tentative(f))
	}
	if in.position() == start {
		_, _ = in.Discard(1)
	}
}

// tentative is a format for data whose signature may be there by chance. Damage counts only once
// the data has given some text.
func tentative(f *format) *format {
	return &format{name: f.name, decode: func(in *input) (io.ReadCloser, error) {
		stream, err := f.decode(in)
		if err != nil {
			return io.NopCloser(&guard{err: io.EOF}), nil
		}
		return &tentativeStream{ReadCloser: stream, format: f.name}, nil
	}}
}

type tentativeStream struct {
	io.ReadCloser
	format string
	text   bool
}

func (s *tentativeStream) Read(buffer []byte) (int, error) {
	const enough = 64
	n, err := s.ReadCloser.Read(buffer)
	s.text = s.text || n >= enough && allPrintable(buffer[:min(n, headSize)])
	switch _, limit := errors.AsType[limitError](err); {
	case err == nil || err == io.EOF || limit:
		return n, err
	case s.text:
		return n, faultf("a value in it is %s data that breaks off; write the file again (VACUUM drops the deleted rows of SQLite)", s.format)
	}
	return n, io.EOF
}
