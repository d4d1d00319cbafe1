package unwrap

import (
	"errors"
	"io"
	"sync"

	"github.com/klauspost/compress/zstd"
)

const zstdMagic = "\x28\xb5\x2f\xfd"

func isZstd(head []byte) bool {
	return hasAt(head, 0, zstdMagic) || hasAt(head, 1, "\x2a\x4d\x18") && head[0]&0xf0 == 0x50
}

var zstdDecoders sync.Pool

type zstdStream struct {
	decoder *zstd.Decoder
	frames  *zstdFrames
	share   *share
}

func decodeZstd(in *input) (io.ReadCloser, error) {
	frames := new(zstdFrames)
	r := &framed{in: in, next: frames.next}
	var first zstd.Header
	if first.Decode(in.peek(zstd.HeaderMaxSize)) == nil {
		in.budget.share.need(windowOf(first))
	}
	if decoder, ok := decoderFrom[*zstd.Decoder](in.budget.share, &zstdDecoders); ok {
		return zstdStream{decoder, frames, in.budget.share}, decoder.Reset(r)
	}
	decoder, err := zstd.NewReader(r, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxMemory(maxWindow))
	return zstdStream{decoder, frames, in.budget.share}, err
}

func (s zstdStream) Read(buffer []byte) (int, error) {
	n, err := s.decoder.Read(buffer)
	s.frames.given += int64(n)
	reachedTooFar := s.frames.narrowed && s.frames.given >= maxWindow && err != nil && err != io.EOF
	if reachedTooFar || errors.Is(err, zstd.ErrWindowSizeExceeded) || errors.Is(err, zstd.ErrDecoderSizeExceeded) {
		err = errWindow
	}
	return n, err
}

func (s zstdStream) Close() error {
	err := s.decoder.Reset(nil)
	s.share.keep(s.decoder, &zstdDecoders)
	return err
}

// zstdFrames measures the pieces of zstd frames, and keeps skippable frames, which can hold anything.
type zstdFrames struct {
	inFrame  bool
	checksum int
	narrowed bool // a frame got a smaller window than it asked for
	given    int64
}

func (z *zstdFrames) next(in *input) (int, error) {
	if z.inFrame {
		return z.block(in)
	}
	head := in.peek(zstd.HeaderMaxSize)
	if !isZstd(head) {
		return 0, io.EOF
	}
	var header zstd.Header
	if err := header.Decode(head); err != nil {
		return 0, explain("zstd", err)
	}
	if header.Skippable {
		_, _ = in.Discard(header.HeaderSize)
		_, err := io.CopyN(&in.notes, in.Reader, int64(header.SkippableSize))
		return 0, explain("zstd", err)
	}
	// From a pipe, zstd --long=31 asks for 2 GiB however little it packs. Most such frames do with less.
	if !header.SingleSegment && header.WindowSize > maxWindow {
		const descriptor, ofMaxWindow = 5, (27 - 10) << 3
		head[descriptor], z.narrowed = ofMaxWindow, true
	}
	in.budget.share.need(windowOf(header))
	z.inFrame, z.checksum = true, 0
	if header.HasCheckSum {
		z.checksum = 4
	}
	return header.HeaderSize, nil
}

func windowOf(header zstd.Header) int64 {
	if header.SingleSegment {
		return int64(min(header.FrameContentSize, maxWindow))
	}
	return int64(min(header.WindowSize, maxWindow))
}

// block reads a block's header: a bit for the last block, two for the type, and the size.
func (z *zstdFrames) block(in *input) (int, error) {
	const headerSize, oneRepeatedByte = 3, 1
	head, err := in.Peek(headerSize)
	if err != nil {
		return 0, explain("zstd", err)
	}
	header := int(head[0]) | int(head[1])<<8 | int(head[2])<<16
	size := header >> 3
	if header>>1&3 == oneRepeatedByte {
		size = 1
	}
	if header&1 == 1 {
		size, z.inFrame = size+z.checksum, false
	}
	return headerSize + size, nil
}
