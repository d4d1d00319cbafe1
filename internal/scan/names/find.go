package names

import (
	"bytes"
	"io"
	"slices"
	"sort"
	"strings"
	"sync"

	"pubcheck/internal/files/unwrap"
	"pubcheck/internal/scan/escape"
)

// Layout says how a text sets its words.
type Layout int

// The layouts.
const (
	Plain     Layout = iota
	PageText         // the text of a PDF's pages, with hyphenated lines
	PDFSyntax        // a PDF's objects and drawing commands
	OfficeXML        // the text of an Office document, in runs
)

// LayoutOf gives the layout of a part of a file.
func LayoutOf(part unwrap.Part) Layout {
	switch {
	case part.Label == "PDF text":
		return PageText
	case part.Label == "PDF stream" || part.Label == "PDF objects":
		return PDFSyntax
	case part.Kind == unwrap.Content && (unwrap.IsOfficeText(part.Path) || strings.HasSuffix(part.Path, "!content.xml")):
		return OfficeXML
	}
	return Plain
}

// Match is a term in a text.
type Match struct {
	*Term
	At     int
	Base64 bool
}

// Find returns the terms in a text, in order.
func (x *Index) Find(text []byte, layout Layout) []Match {
	unpacked := 0
	return x.find(text, layout, 0, &unpacked)
}

// Past these limits the leak checks report base64 as unread.
const (
	deepestBase64 = 8
	mostUnpacked  = 8 << 20
)

// scene is one text in its three forms.
type scene struct {
	source  []byte
	decoded escape.Text
	folded
	layout  Layout
	drawing bool // the text is a PDF's commands that draw a page
}

var scenes = sync.Pool{New: func() any { return new(scene) }}

func (x *Index) find(text []byte, layout Layout, depth int, unpacked *int) (found []Match) {
	s := scenes.Get().(*scene)
	defer scenes.Put(s)
	s.source, s.layout, s.drawing = text, layout, layout == PDFSyntax && drawsText(text)
	s.decoded.Unescape(text)
	folder{folded: &s.folded, text: &s.decoded, layout: layout, keepUnspaced: x.unspaced}.fold()
	x.search(s.bytes, s.accepts, func(c candidate) {
		found = append(found, Match{Term: c.term, At: s.decoded.Start(s.edits.Start(c.from))})
	})
	inOrder := len(found)
	if len(s.decoded.Bytes) != len(text) && layout != PDFSyntax {
		found = append(found, x.afterFalseEscapes(s)...)
	}
	for block := range escape.Base64(s.decoded.Bytes) {
		if depth == deepestBase64 {
			break
		}
		for _, m := range x.inBase64(block, depth+1, unpacked) {
			found = append(found, Match{Term: m.Term, At: s.decoded.Start(block.Start(m.At)), Base64: true})
		}
	}
	if len(found) > inOrder {
		slices.SortStableFunc(found, func(a, b Match) int { return a.At - b.At })
	}
	return found
}

// afterFalseEscapes finds the names whose first letters read as an escape, as in %Deepa or LAB\nadia.
func (x *Index) afterFalseEscapes(s *scene) (found []Match) {
	const shortest = 4
	text := s.source
	for _, opener := range []byte(`%\`) {
		for i := 0; ; {
			next := bytes.IndexByte(text[i:], opener)
			if next < 0 {
				break
			}
			i += next + 1
			if !isEscape(opener, at(text, i), at(text, i+1)) {
				continue
			}
			isWord := func(c candidate) bool {
				return c.length >= shortest && !c.common && !isAlnum(at(text, c.to)) && !amongBinary(text, c.from, c.to)
			}
			if c := x.longestAt(text, i, isWord); c.term != nil && !s.keepsStart(i) {
				found = append(found, Match{Term: c.term, At: i})
			}
		}
	}
	return found
}

func isEscape(opener, first, second byte) bool {
	if opener == '%' {
		return toLower(first)-'a' < 6 && toLower(second)-'a' < 6
	}
	return bytes.IndexByte([]byte("nrtbf"), first) >= 0
}

// keepsStart reports whether the source's byte i was copied when the escapes were undone, as in a Windows path.
func (s *scene) keepsStart(i int) bool {
	n := sort.Search(len(s.decoded.Bytes), func(k int) bool { return s.decoded.Start(k) >= i })
	return n < len(s.decoded.Bytes) && s.decoded.Start(n) == i
}

func (x *Index) inBase64(block *escape.Block, depth int, unpacked *int) (found []Match) {
	if !block.Packed {
		return x.find(block.Bytes, Plain, depth, unpacked)
	}
	visit := func(part unwrap.Part, r io.Reader) error {
		content, err := io.ReadAll(io.LimitReader(r, int64(mostUnpacked-*unpacked)))
		*unpacked += len(content)
		for _, m := range x.find(content, LayoutOf(part), depth, unpacked) {
			found = append(found, Match{Term: m.Term})
		}
		return err
	}
	unwrap.Walk("base64", bytes.NewReader(block.Bytes), int64(len(block.Bytes)), visit, func(_, _ string) {})
	return found
}
