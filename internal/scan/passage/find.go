package passage

import (
	"bytes"
	"slices"
	"sync"
	"unicode/utf8"

	"golang.org/x/text/encoding/simplifiedchinese"

	"pubcheck/internal/scan/escape"
)

// Match is a passage in a text.
type Match struct {
	Start, Middle int    // places in the text
	Length        int    // in letters and digits; a Chinese character counts two
	Source        string // the name of the private text
	// Letters identify the passage whatever its wrapping. They are private: never print them.
	Letters []byte
}

// byChance is how many letters beside a quotation may happen to agree with those beside the original.
const byChance = 4

type scratch struct {
	decoded escape.Text
	reduced letters
}

var scratches = sync.Pool{New: func() any { return new(scratch) }}

// Find returns the passages in a text, also behind escapes, in base64 and in GBK, ordered by place.
func (x *Index) Find(text []byte) []Match {
	matches := x.find(text, true)
	if x.wide && !utf8.Valid(trimCutRunes(text)) && bytes.IndexByte(text, 0) < 0 {
		matches = append(matches, x.findInGBK(text)...)
	}
	slices.SortStableFunc(matches, func(a, b Match) int { return a.Start - b.Start })
	return matches
}

// FindPlain is Find for a text that is known to be no more than that: it opens neither base64 nor GBK.
func (x *Index) FindPlain(text []byte) []Match { return x.find(text, false) }

func (x *Index) find(text []byte, inBase64 bool) []Match {
	s := scratches.Get().(*scratch)
	defer scratches.Put(s)
	s.decoded.Unescape(text)
	s.reduced.reduce(s.decoded.Bytes, false)
	spans := x.spans(s.reduced.bytes)
	if len(spans) > 0 {
		s.reduced.reduce(s.decoded.Bytes, true)
	}
	place := func(letter int) int { return s.decoded.Start(int(s.reduced.places[letter])) }
	var matches []Match
	for _, span := range spans {
		matches = append(matches, Match{
			Start: place(s.wordStart(span.from)), Middle: place((span.from + span.to) / 2), Length: span.length,
			Source: x.sourceAt(span.source), Letters: x.all[span.source:min(span.source+span.length, len(x.all))],
		})
	}
	if inBase64 {
		for block := range escape.Base64(s.decoded.Bytes) {
			for _, match := range x.find(block.Bytes, false) {
				match.Start = s.decoded.Start(block.Start(match.Start))
				match.Middle = s.decoded.Start(block.Start(match.Middle))
				matches = append(matches, match)
			}
		}
	}
	return matches
}

// wordStart passes over the few letters that end the word before a passage and agree by chance.
func (s *scratch) wordStart(letter int) int {
	places := s.reduced.places
	for i := letter; i > 0 && i <= letter+byChance; i++ {
		if places[i]-places[i-1] != 1 {
			return i
		}
	}
	return letter
}

// findInGBK places each match at the start of its line, which both encodings share.
func (x *Index) findInGBK(text []byte) []Match {
	converted, _ := simplifiedchinese.GB18030.NewDecoder().Bytes(text) // bad bytes are replaced, not refused
	matches := x.find(converted, false)
	inConverted, inText := 0, 0
	for i, match := range matches {
		for range bytes.Count(converted[inConverted:match.Start], []byte("\n")) {
			inText += bytes.IndexByte(text[inText:], '\n') + 1
		}
		inConverted = match.Start
		matches[i].Start, matches[i].Middle = inText, inText
	}
	return matches
}

// trimCutRunes drops what may be the halves of characters at the ends of a window.
func trimCutRunes(text []byte) []byte {
	for len(text) > 0 && !utf8.RuneStart(text[0]) {
		text = text[1:]
	}
	for end := len(text) - 1; end >= 0; end-- {
		if utf8.RuneStart(text[end]) {
			return text[:end]
		}
	}
	return text
}

// Holds reports whether one text of the index has all of a match, give or take the letters that agree by chance at its ends.
func (x *Index) Holds(match Match) bool {
	return slices.ContainsFunc(x.spans(match.Letters), func(s span) bool { return s.length >= match.Length-2*byChance })
}
