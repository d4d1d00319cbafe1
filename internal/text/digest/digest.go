// Package digest writes hashes as the stored formats spell them.
package digest

import (
	"encoding/hex"

	"github.com/zeebo/blake3"
)

// Blake3 is the full digest in lower-case hex.
func Blake3(text []byte) string {
	sum := blake3.Sum256(text)
	return hex.EncodeToString(sum[:])
}
