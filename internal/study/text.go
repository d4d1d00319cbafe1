package study

import (
	"crypto/sha1"
	"encoding/hex"
	"strconv"
)

// Text is UTF-8 here. A lone surrogate is read as U+FFFD, which has the same length and hash.

// The limits of a published study, in UTF-16 units.
const (
	MaxString = 600 // any string of a snapshot
	MaxNote   = 80  // a label's note
)

// Hash is a block's hash: the first 16 hex digits of the SHA-1 of its text.
func Hash(text []byte) string {
	sum := sha1.Sum(text)
	return hex.EncodeToString(sum[:8])
}

// BlockID names the block that starts at a unit of the page that was fetched from finalURL.
func BlockID(finalURL string, start int) string {
	sum := sha1.Sum([]byte(finalURL + ":" + strconv.Itoa(start)))
	return "b_" + hex.EncodeToString(sum[:6])
}
