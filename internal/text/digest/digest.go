// Package digest writes hashes as the stored formats spell them.
package digest

import (
	"encoding/hex"
	"io"
	"io/fs"
	"sync"

	"github.com/zeebo/blake3"
)

// Blake3 is the full digest in lower-case hex.
func Blake3(text []byte) string {
	sum := blake3.Sum256(text)
	return hex.EncodeToString(sum[:])
}

// streamer is reused, since most files are smaller than its buffer.
type streamer struct {
	hash   *blake3.Hasher
	buffer [256 << 10]byte
}

var streamers = sync.Pool{New: func() any { return &streamer{hash: blake3.New()} }}

// Stream gives the BLAKE3 of all that r has. It is safe for concurrent use.
func Stream(r io.Reader) ([32]byte, error) {
	s := streamers.Get().(*streamer)
	defer streamers.Put(s)
	s.hash.Reset()
	_, err := io.CopyBuffer(s.hash, struct{ io.Reader }{r}, s.buffer[:]) // a file's own WriteTo would allocate
	return [32]byte(s.hash.Sum(nil)), err
}

// File is Blake3 for the stored bytes of a file.
func File(fsys fs.FS, name string) (string, error) {
	file, err := fsys.Open(name)
	if err != nil {
		return "", err
	}
	defer func() { _ = file.Close() }()
	sum, err := Stream(file)
	return hex.EncodeToString(sum[:]), err
}
