package unwrap

import (
	"encoding/binary"
	"io"

	"github.com/pierrec/lz4/v4"
)

const lz4Magic = "\x04\x22\x4d\x18"

func decodeLZ4(in *input) (io.ReadCloser, error) {
	return io.NopCloser(lz4.NewReader(&framed{in: in, next: new(lz4Frames).next})), nil
}

// lz4Frames measures the pieces of lz4 frames.
type lz4Frames struct {
	inFrame bool
	flags   byte
}

func (l *lz4Frames) next(in *input) (int, error) {
	const dictionary, contentChecksum, contentSize, blockChecksum = 0, 2, 3, 4 // bits of flags
	optional := func(bit, size int) int { return int(l.flags>>bit&1) * size }
	if !l.inFrame {
		head := in.peek(len(lz4Magic) + 1)
		if len(head) <= len(lz4Magic) || !hasAt(head, 0, lz4Magic) {
			return 0, io.EOF
		}
		l.inFrame, l.flags = true, head[len(lz4Magic)]
		return 7 + optional(contentSize, 8) + optional(dictionary, 4), nil
	}
	head, err := in.Peek(4)
	if err != nil {
		return 0, explain("lz4", err)
	}
	header := binary.LittleEndian.Uint32(head)
	if header == 0 {
		l.inFrame = false
		return 4 + optional(contentChecksum, 4), nil
	}
	return 4 + int(header&^(1<<31)) + optional(blockChecksum, 4), nil
}
