// Package seal publishes a text in a form that opens only for someone who has the page that it came from.
// docs/strip.md specifies the format.
package seal

import (
	"encoding/base64"
	"encoding/binary"
	"encoding/hex"
	"strconv"
	"strings"
	"sync"

	"github.com/zeebo/blake3"

	"pubcheck/internal/text/wtf8"
)

// Version is the format's version, which each sealed object gives under the key "sealed".
const Version = 1

// Object is what is published in place of a text.
type Object struct {
	Length  int      `json:"length"` // in UTF-16 units, as for a hashed text
	Blake3  string   `json:"blake3"`
	Version int      `json:"sealed"`
	Parts   []string `json:"parts"`
}

// Result is a sealed text, and what its publisher must know about it.
type Result struct {
	// JSON is the Object, on one line. It ends with its closing brace.
	JSON []byte
	// Skeleton has the words that are not taken from the page, such as the targets of links, a line each.
	// Whoever has the page can read them.
	Skeleton string
	// Guessable is set for a text that is too short to resist guessing.
	Guessable bool
}

var sealers = sync.Pool{New: func() any { return &sealer{keys: newKeys()} }}

// sealer keeps its buffers from one text to the next.
type sealer struct {
	cutter
	*keys
	part []byte
}

// Seal seals a text, which may hold lone surrogates (see package wtf8). It is safe for concurrent use.
func Seal(text string) Result {
	s := sealers.Get().(*sealer)
	defer sealers.Put(s)
	pieces := s.cutBest(text)
	salt := hashOf(text)

	out := make([]byte, 0, len(text)+len(text)/8+160)
	out = strconv.AppendInt(append(out, `{"length":`...), int64(wtf8.Units(text)), 10)
	out = hex.AppendEncode(append(out, `,"blake3":"`...), salt[:])
	out = strconv.AppendInt(append(out, `","sealed":`...), Version, 10)
	out = append(out, `,"parts":[`...)

	shortSalt := salt
	firstLong := firstLong(pieces)
	if firstLong >= 0 {
		shortSalt = s.crypt(&salt, firstLong, pieces[firstLong].letters, nil)
	}
	for index, piece := range pieces {
		if index > 0 {
			out = append(out, ',')
		}
		if isLong(len(piece.letters)) {
			shortSalt = s.sealPart(&salt, index, piece)
		} else {
			s.sealPart(&shortSalt, index, piece)
		}
		out = append(base64.RawStdEncoding.AppendEncode(append(out, '"'), s.part), '"')
	}
	return Result{JSON: append(out, "]}"...), Skeleton: strings.Join(s.added, "\n"), Guessable: firstLong < 0}
}

// sealPart leaves the part's bytes in s.part, and returns the salt of the short parts that depend on it.
func (s *sealer) sealPart(partSalt *salt, index int, piece piece) salt {
	s.part = binary.BigEndian.AppendUint16(s.part[:0], uint16(len(piece.letters)))
	s.part = binary.BigEndian.AppendUint16(s.part, hint(roll(piece.letters), partSalt.multiplier()))
	if isLong(len(piece.letters)) {
		s.part = binary.BigEndian.AppendUint16(s.part, hint(roll(piece.letters[:longPart]), partSalt.multiplier()))
	}
	next := s.crypt(partSalt, index, piece.letters, piece.skeleton)
	tag := s.tag(partSalt, index, piece.letters, piece.skeleton)
	s.part = append(append(s.part, tag[:]...), piece.skeleton...)
	return next
}

func hashOf(text string) salt { return blake3.Sum256(wtf8.UTF8(text)) }

// Proves reports whether text is the one that was sealed.
func (o Object) Proves(text string) bool {
	sum := hashOf(text)
	return strings.EqualFold(hex.EncodeToString(sum[:]), o.Blake3)
}
