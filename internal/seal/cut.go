package seal

import (
	"encoding/binary"
	"slices"
	"strings"
	"unicode/utf8"
)

// Where parts are cut, in bytes of letters. Opening does not depend on these.
const (
	cutAtSentence = 80
	cutAtSpace    = 240
	cutAnywhere   = 300
)

// piece is a part before it is sealed.
type piece struct{ letters, skeleton []byte }

func firstLong(pieces []piece) int {
	return slices.IndexFunc(pieces, func(p piece) bool { return isLong(len(p.letters)) })
}

// cutter separates a text into letters and skeleton, part by part. Its pieces last until the next text.
type cutter struct {
	additions
	cutAtLine int // the letters that a part needs for a line end to close it

	pieces            []piece
	letters, skeleton []byte // of all parts
	lettersStart      int    // of the open part
	skeletonStart     int
	copied            int // the letters that the skeleton has accounted for
}

// cutBest keeps a text from being guessed where it can: one of short lines is cut as if they were longer.
func (c *cutter) cutBest(text string) []piece {
	c.cut(text, 1, true)
	if firstLong(c.pieces) < 0 && isLong(len(c.letters)) {
		c.cut(text, longPart, true)
	}
	// A skeleton is only as safe as its letters, so without any the additions serve as letters.
	if len(c.added) > 0 && len(c.letters) == 0 {
		c.cut(text, longPart, false)
	}
	return c.pieces
}

func (c *cutter) cut(text string, cutAtLine int, findAdditions bool) {
	*c = cutter{
		additions: additionsOf(text, findAdditions), cutAtLine: cutAtLine,
		pieces: c.pieces[:0], letters: c.letters[:0], skeleton: c.skeleton[:0],
	}
	for at := 0; ; {
		end := c.endOfGap(at)
		if end == len(text) {
			c.writeGap(text[at:])
			c.endPart()
			return
		}
		gap := text[at:end]
		if split := c.placeToCut(gap); split >= 0 {
			c.writeGap(gap[:split])
			c.endPart()
			gap = gap[split:]
		}
		c.writeGap(gap)
		at = c.writeWords(text, end)
	}
}

func (c *cutter) count() int { return len(c.letters) - c.lettersStart }

// placeToCut gives the offset in a gap at which the next part begins, or -1. A sign stays with its number.
func (c *cutter) placeToCut(gap string) int {
	count := c.count()
	if count == 0 {
		return -1
	}
	if line := strings.LastIndexByte(gap, '\n'); line >= 0 && count >= c.cutAtLine {
		return line + 1
	}
	afterSpace := strings.LastIndexByte(gap, ' ') + 1
	// Snippets join distant passages with an ellipsis, and the page may have letters where an addition is.
	joinsPassages := count >= c.cutAtLine && (c.mayBeShown || strings.Contains(gap, "...") || strings.Contains(gap, "…"))
	endsSentence := count >= cutAtSentence && strings.ContainsAny(gap[:afterSpace], ".!?")
	switch {
	case afterSpace > 0 && (joinsPassages || endsSentence || count >= cutAtSpace):
		return afterSpace
	case joinsPassages || count >= cutAtSentence && strings.ContainsAny(gap, "。！？।"):
		return len(strings.TrimRight(gap, "-−"))
	case count >= cutAnywhere:
		return 0
	}
	return -1
}

// writeWords takes letters, and single spaces between them, for as long as no cut is due.
func (c *cutter) writeWords(text string, at int) (end int) {
	for at < len(text) && c.count() < cutAnywhere {
		b := text[at]
		letter := asciiLetters[b]
		switch {
		case letter == b && b != 0:
			c.letters = append(c.letters, b)
			at++
		case letter != 0:
			c.step(stepCapital)
			c.letters = append(c.letters, letter)
			c.copied++
			at++
		case b == ' ' && at+1 < len(text) && asciiLetters[text[at+1]] != 0 && c.count() < cutAtSpace:
			c.step(stepSpace)
			at++
		case b < utf8.RuneSelf:
			return at
		default:
			size := c.writeWideLetter(text[at:])
			if size == 0 {
				return at
			}
			at += size
		}
	}
	return at
}

// writeWideLetter returns the size of the letter that text begins with, or 0.
func (c *cutter) writeWideLetter(text string) int {
	letter, size := letterAt(text)
	if letter == 0 {
		return 0
	}
	if r, _ := utf8.DecodeRuneInString(text); r != letter {
		c.stepWith(stepReplace, text[:size])
		c.copied += utf8.RuneLen(letter)
	}
	c.letters = utf8.AppendRune(c.letters, letter)
	return size
}

func (c *cutter) writeGap(gap string) {
	switch gap {
	case "":
	case " ":
		c.step(stepSpace)
	default:
		c.stepWith(stepInsert, gap)
	}
}

func (c *cutter) step(kind uint64) {
	c.skeleton = binary.AppendUvarint(c.skeleton, uint64(len(c.letters)-c.copied)<<stepBits|kind)
	c.copied = len(c.letters)
}

func (c *cutter) stepWith(kind uint64, text string) {
	c.step(kind)
	c.skeleton = append(binary.AppendUvarint(c.skeleton, uint64(len(text))), text...)
}

// endPart makes no part without letters, which anyone could open.
func (c *cutter) endPart() {
	if c.count() > 0 {
		c.pieces = append(c.pieces, piece{c.letters[c.lettersStart:], c.skeleton[c.skeletonStart:]})
	}
	c.lettersStart, c.skeletonStart, c.copied = len(c.letters), len(c.skeleton), len(c.letters)
}
