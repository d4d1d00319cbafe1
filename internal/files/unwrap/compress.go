package unwrap

import (
	"bytes"
	"compress/bzip2"
	"encoding/binary"
	"errors"
	"io"
	"math/bits"
	"sync"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/flate"
	"github.com/klauspost/compress/s2"
	"github.com/klauspost/compress/zlib"
	"github.com/mikelolasagasti/xz"
	"github.com/ulikunitz/xz/lzma"
)

// The formats in this file need little more than their library.

const xzMagic = "\xfd7zXZ\x00"

// pooled is a decoder that goes back to its pool when it is closed.
type pooled struct {
	io.Reader
	pool *sync.Pool
}

func (p pooled) Close() error {
	p.pool.Put(p.Reader)
	return nil
}

var xzReaders, zlibReaders, flateReaders sync.Pool

type xzStream struct {
	reader *xz.Reader
	share  *share
}

func decodeXZ(in *input) (io.ReadCloser, error) {
	in.budget.share.need(xzWindow(in.peek(64)))
	reader, ok := decoderFrom[*xz.Reader](in.budget.share, &xzReaders)
	if !ok {
		reader, _ = xz.NewReader(nil, maxWindow) // without a source it cannot fail
	}
	return xzStream{reader, in.budget.share}, xzError(reader.Reset(in.Reader))
}

// xzWindow reads the first block's last filter: its id, the length of its one property, and that.
func xzWindow(head []byte) int64 {
	const streamHeader = 12
	_, property, _ := bytes.Cut(head[min(len(head), streamHeader):], []byte("\x21\x01"))
	if len(property) == 0 || property[0] > 40 {
		return maxWindow
	}
	return int64(2+property[0]&1) << (property[0]/2 + 11)
}

func (s xzStream) Read(buffer []byte) (int, error) {
	n, err := s.reader.Read(buffer)
	return n, xzError(err)
}

func (s xzStream) Close() error {
	s.share.keep(s.reader, &xzReaders)
	return nil
}

func xzError(err error) error {
	switch {
	case errors.Is(err, xz.ErrMemlimit):
		return errWindow
	case errors.Is(err, xz.ErrBuf):
		return io.ErrUnexpectedEOF
	}
	return err
}

func isBzip2(head []byte) bool {
	return hasAt(head, 0, "BZh") && (hasAt(head, 4, "1AY&SY") || hasAt(head, 4, "\x17rE8P\x90"))
}

func decodeBzip2(in *input) (io.ReadCloser, error) {
	return io.NopCloser(bzip2.NewReader(in.Reader)), nil
}

func isSnappy(head []byte) bool {
	return hasAt(head, 0, "\xff\x06\x00\x00sNaPpY") || hasAt(head, 0, "\xff\x06\x00\x00S2sTwO")
}

func decodeSnappy(in *input) (io.ReadCloser, error) {
	return io.NopCloser(s2.NewReader(in.Reader)), nil
}

func decodeBrotli(in *input) (io.ReadCloser, error) {
	return io.NopCloser(brotli.NewReader(in.Reader)), nil
}

// isLZMA knows the header that every encoder writes by default. The format has no magic number.
func isLZMA(head []byte) bool {
	return hasAt(head, 0, "\x5d\x00\x00") && hasAt(head, lzma.HeaderLen, "\x00") &&
		bits.OnesCount32(binary.LittleEndian.Uint32(head[1:])) == 1 &&
		(hasAt(head, 5, "\xff\xff\xff\xff\xff\xff\xff\xff") || hasAt(head, 10, "\x00\x00\x00") && !hasAt(head, 5, "\x00\x00\x00\x00"))
}

func decodeLZMA(in *input) (io.ReadCloser, error) {
	if head := in.peek(5); len(head) == 5 {
		window := int64(binary.LittleEndian.Uint32(head[1:]))
		if window > maxWindow {
			return nil, errWindow
		}
		in.budget.share.need(window)
	}
	reader, err := lzma.NewReader(in.Reader)
	return io.NopCloser(reader), err
}

func zlibFormat() *format { return &format{name: "zlib", decode: decodeZlib} }

// isZlib tries the data, since two bytes of header occur by chance: "x^" starts a formula.
func isZlib(head []byte) bool {
	if len(head) < 8 || head[0] != 0x78 || binary.BigEndian.Uint16(head)%31 != 0 || allPrintable(head) {
		return false
	}
	stream, err := newZlib(bytes.NewReader(head))
	if err != nil {
		return false
	}
	defer func() { _ = stream.Close() }()
	_, err = io.Copy(io.Discard, stream)
	return err == nil || errors.Is(err, io.ErrUnexpectedEOF) && (len(head) == headSize || head[1] > '~')
}

// allPrintable reports whether the head of a file is UTF-8 text, whose last character may be cut.
func allPrintable(data []byte) bool {
	if len(data) == headSize {
		data = bytes.TrimRight(data, "\ufffd")
	}
	return !bytes.ContainsFunc(data, func(r rune) bool { return r == '\ufffd' || r < ' ' && !isPrintable(byte(r)) })
}

func decodeZlib(in *input) (io.ReadCloser, error) { return newZlib(in.Reader) }

func newZlib(r io.Reader) (io.ReadCloser, error) {
	if reader, ok := zlibReaders.Get().(io.Reader); ok {
		return pooled{reader, &zlibReaders}, reader.(zlib.Resetter).Reset(r, nil)
	}
	reader, err := zlib.NewReader(r)
	return pooled{reader, &zlibReaders}, err
}

func decodeDeflate(in *input) (io.ReadCloser, error) {
	if reader, ok := flateReaders.Get().(io.Reader); ok {
		return pooled{reader, &flateReaders}, reader.(flate.Resetter).Reset(in.Reader, nil)
	}
	return pooled{flate.NewReader(in.Reader), &flateReaders}, nil
}

// framed reads an input up to the end of its frames, for decoders that would eat into what follows.
type framed struct {
	in *input
	// next gives the length of the header or block that comes next, or io.EOF.
	next func(*input) (int, error)
	left int
}

func (f *framed) Read(buffer []byte) (n int, err error) {
	for f.left == 0 {
		f.left, err = f.next(f.in)
		if err != nil {
			return 0, err
		}
	}
	n, err = f.in.Read(buffer[:min(len(buffer), f.left)])
	f.left -= n
	if err == io.EOF {
		err = io.ErrUnexpectedEOF
	}
	return n, err
}
