package seal

import (
	"crypto/subtle"
	"encoding/binary"
	"slices"

	"github.com/zeebo/blake3"
)

// The contexts of BLAKE3's key derivation. They are a part of the format.
const (
	streamContext = "pubcheck seal v1 skeleton"
	tagContext    = "pubcheck seal v1 tag"
)

const (
	// longPart is the number of bytes of letters from which a part resists guessing.
	longPart = 40
	tagSize  = 12
)

func isLong(letters int) bool { return letters >= longPart }

// salt is the hash of the whole text for a long part, and a secret of a long part for a short one.
type salt [32]byte

func (s *salt) multiplier() uint64 { return binary.BigEndian.Uint64(s[:]) | 1 }

// keys derives a part's key stream and tag. It is not safe for concurrent use.
type keys struct {
	streamHash, tagHash *blake3.Hasher
	buffer              []byte
}

func newKeys() *keys {
	return &keys{streamHash: blake3.NewDeriveKey(streamContext), tagHash: blake3.NewDeriveKey(tagContext)}
}

func (k *keys) start(hash *blake3.Hasher, partSalt *salt, index int, letters []byte) {
	k.buffer = binary.BigEndian.AppendUint32(append(k.buffer[:0], partSalt[:]...), uint32(index))
	k.buffer = binary.BigEndian.AppendUint16(k.buffer, uint16(len(letters)))
	hash.Reset()
	_, _ = hash.Write(k.buffer) // a hash takes every write
	_, _ = hash.Write(letters)
}

// crypt encrypts or decrypts a skeleton in place, and returns the salt of the short parts that depend on this one.
func (k *keys) crypt(partSalt *salt, index int, letters, skeleton []byte) (next salt) {
	k.start(k.streamHash, partSalt, index, letters)
	size := len(next) + len(skeleton)
	k.buffer = slices.Grow(k.buffer[:0], size)[:size]
	_, _ = k.streamHash.Digest().Read(k.buffer) // the output has no end
	subtle.XORBytes(skeleton, skeleton, k.buffer[len(next):])
	return salt(k.buffer)
}

func (k *keys) tag(partSalt *salt, index int, letters, encrypted []byte) [tagSize]byte {
	k.start(k.tagHash, partSalt, index, letters)
	_, _ = k.tagHash.Write(encrypted)
	k.buffer = k.tagHash.Sum(k.buffer[:0])
	return [tagSize]byte(k.buffer)
}

// rollBase is the base of the rolling hash, a polynomial modulo 2^64.
const rollBase = 0x9E3779B97F4A7C15

func roll(letters []byte) (hash uint64) {
	const squared = rollBase * rollBase % (1 << 64)
	for ; len(letters) >= 2; letters = letters[2:] { // two at a time halves the chain of multiplications
		hash = hash*squared + (uint64(letters[0])*rollBase + uint64(letters[1]))
	}
	if len(letters) == 1 {
		hash = hash*rollBase + uint64(letters[0])
	}
	return hash
}

// hint is all that is published of a rolling hash: enough to pass over most places on a page.
func hint(hash, multiplier uint64) uint16 { return uint16(hash * multiplier >> 48) }
