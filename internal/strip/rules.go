package strip

import (
	"bytes"
	"cmp"
	"encoding/hex"
	"errors"
	"strconv"

	"github.com/zeebo/blake3"

	"pubcheck/internal/data/field"
	"pubcheck/internal/data/record"
	"pubcheck/internal/seal"
	"pubcheck/internal/text/weburl"
	"pubcheck/internal/text/wtf8"
)

// sealMark holds the place of a sealed text's members while its record is redacted, since they look
// like keys and must not change. JSON takes it for white space, and a piece has no other.
const sealMark = '\r'

// sealedDepth is how many levels a sealed text adds: its object, and the list of its parts.
const sealedDepth = 2

// apply does to a value what its rule says.
func (e *editor) apply(v *field.Value) error {
	end := v.Offset + len(v.Raw)
	if v.Rule.Action == field.Drop {
		e.counts.Dropped++
		if v.Positional {
			e.copyTo(v.Offset)
			e.out = append(e.out, "null"...) // the elements after it keep their places
		} else {
			e.copyTo(v.From)
		}
		e.done = end
		return nil
	}
	if len(v.Path)+sealedDepth > record.MaxDepth {
		return record.ErrTooDeep
	}
	e.copyTo(v.Offset)
	e.done = end
	if v.Rule.Action == field.Seal {
		return e.seal(v)
	}
	if what := cmp.Or(personalValue(v), personalKey(v)); what != "" {
		return guessable(what, v)
	}
	e.counts.Hashed++
	e.decode(v.Raw)
	sum := blake3.Sum256(e.decoded)
	e.out = strconv.AppendInt(append(e.out, `{"length":`...), int64(wtf8.Units(e.decoded)), 10)
	e.out = append(hex.AppendEncode(append(e.out, `,"blake3":"`...), sum[:]), `"}`...)
	return nil
}

func (e *editor) decode(quoted []byte) { e.decoded = wtf8.AppendUnquoted(e.decoded[:0], quoted) }

func (e *editor) seal(v *field.Value) error {
	if e.rules.Hides(v.Rule) {
		return errors.New("a sealed text is published with its URL, which another rule removes; use hash for the text")
	}
	e.decoded = wtf8.AppendExact(e.decoded[:0], v.Raw)
	text := string(e.decoded)
	sealed := seal.Seal(text)
	// A sealed text may be a page's own address or number, so only its key counts.
	if what := personalKey(v); what != "" && sealed.Guessable {
		return guessable(what, v)
	}
	e.checkSkeleton(v, sealed.Skeleton)
	e.counts.Sealed++
	if sealed.Guessable && text != "" {
		e.counts.Guessable++
	}
	members := sealed.JSON[:len(sealed.JSON)-1]
	e.out = append(e.out, '{')
	if url := e.walker.URL(v.Rule, text); url != "" {
		e.out, members[0] = record.AppendQuote(append(e.out, `"url":`...), url), ','
		e.noteURL(v.Rule, true)
		if _, isWeb := weburl.Complete(url); !isWeb {
			e.Notice(field.Pattern(v.Path, e.rules), "sealed with a URL that is no web address, so its page cannot be fetched")
		}
	} else {
		members = members[1:]
		if text != "" {
			e.noteURL(v.Rule, false)
			e.Notice(field.Pattern(v.Path, e.rules), "sealed without a URL, so nobody can restore it")
		}
	}
	e.out, e.sealed = append(e.out, sealMark, '}'), append(e.sealed, members)
	return nil
}

// placeSealed puts the sealed texts at their marks, and returns the output.
func (e *editor) placeSealed() ([]byte, error) {
	if len(e.sealed) == 0 {
		return e.out, nil
	}
	e.marked = append(e.marked[:0], e.out[e.start:]...)
	out, rest := e.out[:e.start], e.marked
	for _, members := range e.sealed {
		var before []byte
		before, rest, _ = bytes.Cut(rest, []byte{sealMark})
		out = append(append(out, before...), members...)
	}
	clear(e.sealed)
	return append(out, rest...), nil
}
