package unwrap

import (
	"bytes"
	"encoding/binary"
	"io"
)

// before reads an input up to the next of some markers, which stays unread.
type before struct {
	in      *input
	markers []string
	skip    int // bytes to give even if a marker starts there
	clear   int // buffered bytes in which no marker starts
}

func (b *before) Read(buffer []byte) (int, error) {
	if b.clear == 0 {
		const longestMarker = 16
		_, err := b.in.Peek(2 * longestMarker)
		// Looking no further than a page keeps a file full of markers linear.
		window := b.in.peek(min(b.in.Buffered(), 4096))
		if len(window) == 0 {
			return 0, err
		}
		b.clear = len(window)
		if err == nil {
			b.clear -= longestMarker
		}
		for _, marker := range b.markers {
			if i := bytes.Index(window[b.skip:min(len(window), b.clear+len(marker))], []byte(marker)); i >= 0 {
				b.clear = min(b.clear, b.skip+i)
			}
		}
		b.skip = 0
		if b.clear == 0 {
			return 0, io.EOF
		}
	}
	n, err := b.in.Read(buffer[:min(len(buffer), b.clear)])
	b.clear -= n
	return n, err
}

// carve visits the bytes between markers as they are, and lets take consume what starts at each
// marker. It returns false, having consumed nothing, where the marker is there by chance.
func (w *walker) carve(at Part, in *input, markers []string, take func() bool) {
	for skip := 0; len(in.peek(1)) > 0 && w.budget.spend(partCost/8) == nil; {
		loose := &before{in: in, markers: markers, skip: skip}
		between := in.inner(loose)
		if head := between.peek(headSize); len(head) == headSize || hasText(head) {
			w.plain(at, between, nil)
		}
		_ = between.Close()
		_, err := io.Copy(io.Discard, loose)
		w.fail(at, err)
		skip = 0
		if len(in.peek(1)) > 0 && !take() {
			skip = 1
		}
	}
	if _, err := in.Peek(1); err != io.EOF {
		w.fail(at, err)
	}
	w.fail(at, w.budget.spend(0))
}

// streamsAmong visits compressed streams that lie among other bytes, and those bytes.
func (w *walker) streamsAmong(at Part, in *input, magics ...string) {
	w.carve(at, in, magics, func() bool {
		f := in.identify()
		if f == nil || f.decode == nil {
			return false
		}
		before := in.position()
		if !w.stream(at, in, f) {
			_, _ = io.Copy(io.Discard, in.Reader) // the visit wants no more
		}
		return in.position() > before
	})
}

// hasText reports whether data has a run of printable characters, which zeros may interrupt.
func hasText(data []byte) bool {
	run := 0
	for _, c := range data {
		if isPrintable(c) {
			run++
			if run >= shortestRun {
				return true
			}
		} else if c != 0 {
			run = 0
		}
	}
	return false
}

// isArrow knows the file format, which is also Feather, and the stream format by its first message.
func isArrow(head []byte) bool {
	return hasAt(head, 0, "ARROW1\x00\x00") ||
		hasAt(head, 0, "\xff\xff\xff\xff") && hasAt(head, 8, "\x10\x00\x00\x00") && binary.LittleEndian.Uint32(head[4:])%8 == 0
}

// walkArrow needs no schema: every buffer is either plain or one whole frame.
func walkArrow(w *walker, at Part, in *input) error {
	w.streamsAmong(at.beside(Extra, "Arrow data"), in, lz4Magic, zstdMagic)
	return nil
}

// walkMatlab reads a header, then elements of a type and a length, of which one type is a zlib stream.
func walkMatlab(w *walker, at Part, in *input) error {
	const compressed = 15
	var header [128]byte
	if _, err := io.ReadFull(in, header[:]); err != nil {
		return err
	}
	at = at.beside(Extra, "MATLAB data")
	w.field(at, header[:])
	var order binary.ByteOrder = binary.LittleEndian
	if hasAt(header[:], 126, "MI") {
		order = binary.BigEndian
	}
	for !w.exhausted() {
		var tag struct{ Type, Length uint32 }
		if err := binary.Read(in, order, &tag); err == io.EOF {
			break
		} else if err != nil {
			return err
		}
		if err := w.section(in, int64(tag.Length), func(element *input) {
			if tag.Type == compressed {
				w.stream(at, element, zlibFormat())
			} else {
				w.plain(at, element, nil)
			}
		}); err != nil {
			return err
		}
	}
	return w.budget.spend(0)
}

// section gives the next bytes of an input to visit, and then passes over what it left of them.
func (w *walker) section(in *input, length int64, visit func(*input)) error {
	limited := &io.LimitedReader{R: in.Reader, N: length}
	section := in.inner(limited)
	visit(section)
	_ = section.Close()
	_, err := in.Discard(int(limited.N))
	return err
}
