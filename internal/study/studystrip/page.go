package studystrip

import (
	"bytes"
	"cmp"
	"crypto/sha1"
	"encoding/hex"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/zeebo/blake3"

	"pubcheck/internal/data/record"
	"pubcheck/internal/text/wtf8"
)

// ErrWrongBlock marks a raw block whose offsets or hash do not fit its text.
var ErrWrongBlock = errors.New("fix or harvest the page again: this cannot be put right once the text is gone")

// pageState gathers a page, whose keys may come in any order, until its blocks can be checked.
type pageState struct {
	hasText bool
	text    []byte
	derived []member // as read; written only if there is no text to compute them from

	block  blockState
	blocks []blockState
	texts  []byte // of all blocks
}

type blockState struct {
	hasText    bool
	from, to   int // in pageState.texts
	start, end int
	hash       []byte
	derived    []member

	hasStart, hasEnd bool
	index, offset    int
}

type member struct{ key, value []byte }

// pageKeyDepth counts the steps of /pages/*/KEY.
const pageKeyDepth = 3

// pageValue takes a value of a page or block that has to do with its text.
func (w *rewriter) pageValue(role role, in *container) (stays bool) {
	offset, value := w.scan.Offset(), w.scan.Value()
	p, b := &w.page, &w.page.block
	if (role == pageText || role == blockText) && record.KindOf(value) != record.String {
		if record.KindOf(value) != record.Null {
			w.failf(offset, "the text is %s, not a string", record.KindOf(value))
		}
		return false
	}
	switch role {
	case pageText:
		p.hasText, p.text = true, wtf8.AppendUnquoted(p.text[:0], value)
		units := wtf8.Units(p.text)
		w.counts.PageCharsRemoved += units
		// The two new members take the place of the text, whose key is written already.
		w.out = w.out[:len(w.out)-len(in.lead)]
		own := container{lead: in.lead}
		w.addDigest(&own, "textLength", units, p.text)
		return true
	case blockText:
		b.hasText, b.from = true, len(p.texts)
		p.texts = wtf8.AppendUnquoted(p.texts, value)
		b.to = len(p.texts)
		return false
	case derived:
		held := member{w.steps[len(w.steps)-1].Key, value}
		if len(w.steps) > pageKeyDepth {
			b.derived = append(b.derived, held)
		} else {
			p.derived = append(p.derived, held)
		}
		return false
	case blockStart:
		b.start, b.hasStart = count(value)
	case blockEnd:
		b.end, b.hasEnd = count(value)
	case blockHash:
		b.hash = record.Unquote(value)
	}
	w.out = append(w.out, value...)
	return true
}

// count reads a whole number that is not negative, however it is spelt.
func count(value []byte) (int, bool) {
	n := record.Float(value)
	return int(n), n >= 0 && n <= math.MaxInt32 && n == math.Trunc(n)
}

func (w *rewriter) addDigest(c *container, lengthKey string, units int, text []byte) {
	w.addKey(c, lengthKey)
	w.out = strconv.AppendInt(w.out, int64(units), 10)
	w.addKey(c, "blake3")
	sum := blake3.Sum256(text)
	w.out = append(hex.AppendEncode(append(w.out, '"'), sum[:]), '"')
}

func (w *rewriter) addHeld(c *container, held []member) {
	for _, m := range held {
		w.addKey(c, string(m.key))
		w.out = append(w.out, m.value...)
	}
}

// endBlock checks a block against its own text, and writes its length and digest.
func (w *rewriter) endBlock(c *container, offset int) {
	b := w.page.block
	b.index, b.offset = w.steps[len(w.steps)-1].Index, offset
	w.page.block, w.page.blocks = blockState{}, append(w.page.blocks, b)
	w.counts.Blocks++
	if !b.hasText {
		w.addHeld(c, b.derived)
		return
	}
	text := w.page.texts[b.from:b.to]
	units, sum := wtf8.Units(text), sha1.Sum(text)
	var hash [16]byte
	hex.Encode(hash[:], sum[:8])
	switch {
	case !b.hasStart || !b.hasEnd:
		w.failf(offset, "the block's start and end must be whole numbers; %w", ErrWrongBlock)
	case !bytes.Equal(b.hash, hash[:]):
		w.failf(offset, "the block's hash is not that of its text, which is %s; %w", string(hash[:]), ErrWrongBlock)
	case b.end-b.start != units:
		w.failf(offset, "the block's offsets span %d UTF-16 units, but its text has %d; %w",
			b.end-b.start, units, ErrWrongBlock)
	}
	w.counts.BlockCharsRemoved += units
	w.addDigest(c, "length", units, text)
}

// endPage checks that each block's text appears in the page's at the block's offsets.
func (w *rewriter) endPage(c *container) {
	p := &w.page
	w.counts.Pages++
	if !p.hasText {
		w.addHeld(c, p.derived)
	} else if w.err == nil {
		w.checkOffsets()
	}
	if w.err == nil {
		w.err = w.showPage()
	}
	p.reset()
}

// showPage passes on the page's text, or its blocks if they were restored without it.
func (w *rewriter) showPage() error {
	if w.page.hasText {
		return w.work.Page(w.piece.Line, w.steps.Pointer()+"/text", w.page.text)
	}
	return w.work.Page(w.piece.Line, w.steps.Pointer()+"/blocks", w.page.texts)
}

func (p *pageState) reset() { *p = pageState{text: p.text, blocks: p.blocks[:0], texts: p.texts[:0]} }

func (w *rewriter) checkOffsets() {
	p := &w.page
	slices.SortStableFunc(p.blocks, func(a, b blockState) int { return cmp.Compare(a.start, b.start) })
	rest, at := p.text, 0 // rest starts at unit at
	for _, b := range p.blocks {
		text, fault := p.texts[b.from:b.to], "the block has no text, although its page has"
		if b.hasText {
			offset, exact := wtf8.Offset(rest, b.start-at)
			if exact {
				rest, at = rest[offset:], b.start
			}
			if exact && bytes.HasPrefix(rest, text) || matchesAcrossPair(rest, b.start-at, b.end-b.start, text) {
				continue
			}
			fault = fmt.Sprintf("the block's text is not what its page has at the offsets %d to %d", b.start, b.end)
		}
		w.failAt(b.offset, fmt.Sprintf("%s/blocks/%d", w.steps.Pointer(), b.index), fmt.Errorf("%s; %w", fault, ErrWrongBlock))
		return
	}
}

// matchesAcrossPair compares a block that may begin or end in the middle of a surrogate pair.
func matchesAcrossPair(page []byte, start, length int, text []byte) bool {
	end, _ := wtf8.Offset(page, start+length)
	_, tail := wtf8.Split(string(page[:end]), start)
	window, _ := wtf8.Split(tail, length)
	return length > 0 && bytes.Equal(wtf8.UTF8(window), text)
}
