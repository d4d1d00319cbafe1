package blocks

import (
	"crypto/sha1"
	"encoding"
	"encoding/binary"
	"io"
)

// resumable is what crypto/sha1 promises. None of it fails on the hash's own state.
type resumable interface {
	io.Writer
	encoding.BinaryAppender
	encoding.BinaryUnmarshaler
	Reset()
}

// growingHash hashes ever longer windows from one start, and reads each byte once for all of them.
// Nearly all the time goes into finishing each window, so it pads the last bytes itself and reads
// the digest from the hash's saved state, which is much cheaper than Sum.
type growingHash struct {
	page        *indexed
	sha1        resumable
	text        []byte // the longest window
	origin      int    // the offset in the page that stands for text[0]
	read        int    // the whole SHA-1 blocks of text that state covers, in bytes
	state, done []byte
	last        [2 * sha1.BlockSize]byte
}

func newGrowingHash(page *indexed) *growingHash {
	return &growingHash{page: page, sha1: sha1.New().(resumable)}
}

func (h *growingHash) startAt(start, longest int) {
	h.text = h.page.window(start, min(start+longest, len(h.page.marks)))
	h.origin, h.read = int(h.page.offsets[start]), 0
	if h.page.marks[start]&lowHalf != 0 {
		h.origin -= len(halfPair)
	}
	h.sha1.Reset()
	h.state, _ = h.sha1.AppendBinary(h.state[:0])
}

// upTo returns the first 16 hex digits of the SHA-1, as a number.
func (h *growingHash) upTo(end int) uint64 {
	cutsPair := h.page.marks[end-1]&highHalf != 0
	if cutsPair {
		end--
	}
	size := int(h.page.offsets[end]) - h.origin
	_ = h.sha1.UnmarshalBinary(h.state)
	if whole := size &^ (sha1.BlockSize - 1); whole > h.read {
		_, _ = h.sha1.Write(h.text[h.read:whole])
		h.state, _ = h.sha1.AppendBinary(h.state[:0])
		h.read = whole
	}
	clear(h.last[:])
	rest := copy(h.last[:], h.text[h.read:size])
	if cutsPair {
		rest += copy(h.last[rest:], halfPair)
	}
	// RFC 3174 pads with a 1 bit, zeros, and the length in bits at the end of a block.
	const lengthSize, magicSize = 8, 4
	padded := (rest + lengthSize + sha1.BlockSize) &^ (sha1.BlockSize - 1)
	h.last[rest] = 0x80
	binary.BigEndian.PutUint64(h.last[padded-lengthSize:], 8*uint64(h.read+rest))
	_, _ = h.sha1.Write(h.last[:padded])
	h.done, _ = h.sha1.AppendBinary(h.done[:0])
	return binary.BigEndian.Uint64(h.done[magicSize:])
}
