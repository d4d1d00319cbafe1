package study

import (
	"bytes"
	"slices"

	"pubcheck/internal/data/edit"
	"pubcheck/internal/data/record"
	"pubcheck/internal/text/wtf8"
)

// TextKind says why a value of a snapshot may not be published.
type TextKind int

// The kinds of private value. The last three are looked for only in the file of a snapshot.
const (
	PageText TextKind = iota
	PageTitle
	BlockText
	BlockHeading
	OtherText  // a key "text" anywhere else
	LongString // over MaxString units
	LongURL    // the same, but a URL, which cannot be cut
)

// Text is one value that may not be published.
type Text struct {
	Kind    TextKind
	Pointer string
	Offset  int    // of the value in the record
	Value   []byte // as JSON
}

// MayHoldPages is the quick test of whether some JSON may hold a page or a block.
func MayHoldPages(raw []byte) bool {
	return holdsKey(raw, `"block`, `Id"`) || holdsKey(raw, `"fetched`, `At"`)
}

// holdsKey searches from the capital that starts tail, which is much rarer in JSON than a quote.
func holdsKey(raw []byte, head, tail string) bool {
	for at := 0; ; at++ {
		next := bytes.IndexByte(raw[at:], tail[0])
		if next < 0 {
			return false
		}
		at += next
		isLikely := at >= len(head) && raw[at-2] == head[len(head)-2]
		if isLikely && bytes.HasSuffix(raw[:at], []byte(head)) && bytes.HasPrefix(raw[at:], []byte(tail)) {
			return true
		}
	}
}

// FindText visits the text of pages and blocks in a record, which it knows by their other keys at any
// depth. For the file of a snapshot it is stricter. It reports whether the record was well formed.
func FindText(raw []byte, snapshot bool, visit func(Text)) bool {
	f := textFinder{snapshot: snapshot, visit: visit}
	f.scan.Reset(raw)
	f.value()
	return f.scan.End()
}

// FindTextIn is FindText for a piece of a file; its pointers start at the top of the document. It
// reports whether the piece was strict JSON.
func FindTextIn(piece *edit.Piece, snapshot bool, visit func(Text)) bool {
	f := textFinder{snapshot: snapshot, visit: visit, steps: slices.Clone(piece.Path), first: piece.First}
	f.scan.Reset(piece.Raw)
	f.value()
	return f.scan.End() && f.scan.Strict()
}

type textFinder struct {
	first    int // the index of the first element of the outermost array
	scan     record.Scanner
	snapshot bool
	visit    func(Text)
	steps    record.Path
}

// value takes the next value, and returns it unless it holds others.
func (f *textFinder) value() []byte {
	switch f.scan.Peek() {
	case record.Object:
		f.object()
	case record.Array:
		f.scan.Enter(record.Array)
		first := f.first
		f.first = 0
		for i := first; f.scan.NextElement(); i++ {
			f.steps = append(f.steps, record.Step{Index: i})
			f.value()
			f.steps = f.steps[:len(f.steps)-1]
		}
	default:
		offset, value := f.scan.Offset(), f.scan.Value()
		if f.snapshot && len(value) > MaxString {
			f.checkLength(offset, value)
		}
		return value
	}
	return nil
}

func (f *textFinder) checkLength(offset int, value []byte) {
	if record.KindOf(value) != record.String || len(f.steps) == 0 {
		return
	}
	key := string(f.steps[len(f.steps)-1].Key)
	// A text is reported for its key.
	if key == "text" || wtf8.Units(record.Unquote(value)) <= MaxString {
		return
	}
	kind := LongString
	if key == "url" || key == "finalUrl" {
		isURL := bytes.HasPrefix(value, []byte(`"http:`)) || bytes.HasPrefix(value, []byte(`"https:`))
		if isURL && bytes.Count(value, []byte(" ")) < fewSpaces {
			kind = LongURL
		}
	}
	f.visit(Text{kind, f.steps.Pointer(), offset, value})
}

// Engines return URLs with a space or two in the query; prose has one in every few characters.
const fewSpaces = 20

func (f *textFinder) object() {
	var blockID []byte
	var placed, url, fetched, listed bool
	var held []Text // with the key for a pointer
	f.first = 0
	for f.scan.Enter(record.Object); f.scan.NextKey(); {
		key := f.scan.Key()
		f.scan.Peek()
		offset := f.scan.Offset()
		f.steps = append(f.steps, record.Step{Key: key, Index: -1})
		value := f.value()
		f.steps = f.steps[:len(f.steps)-1]
		isString := record.KindOf(value) == record.String
		switch string(key) {
		case "blockId":
			blockID = value
		case "hash", "start":
			placed = true
		case "url":
			url = isString
		case "fetchedAt":
			fetched = isString
		case "blocks":
			listed = true
		case "text", "title", "heading":
			if isString && len(value) > len(`""`) || f.snapshot && string(key) == "text" {
				held = append(held, Text{Pointer: string(key), Offset: offset, Value: value})
			}
		}
	}
	isBlock := isBlockID(blockID) || placed && bytes.HasPrefix(blockID, []byte(`"b_`)) || f.snapshot && f.within("blocks")
	isPage := url && fetched && listed || f.snapshot && f.within("pages")
	for _, text := range held {
		switch key := text.Pointer; {
		case isBlock && key == "text":
			text.Kind = BlockText
		case isBlock && (f.snapshot || key == "heading"): // elsewhere, a title beside a block is its search result's
			text.Kind = BlockHeading
		case isPage && key == "text":
			text.Kind = PageText
		case isPage:
			text.Kind = PageTitle
		case f.snapshot && key == "text":
			text.Kind = OtherText
		default:
			continue
		}
		text.Pointer = f.steps.Pointer() + "/" + text.Pointer
		f.visit(text)
	}
}

func isBlockID(value []byte) bool {
	digits, ok := bytes.CutPrefix(value, []byte(`"b_`))
	return ok && len(digits) == 12+len(`"`) && string(bytes.TrimLeft(digits, "0123456789abcdef")) == `"`
}

// within reports whether the current value is an element of the list that has this key.
func (f *textFinder) within(key string) bool {
	n := len(f.steps)
	return n >= 2 && f.steps[n-1].Index >= 0 && string(f.steps[n-2].Key) == key
}
