package window

import (
	"bytes"

	"pubcheck/internal/text/position"
)

// Position is a place in a stream.
type Position struct {
	Line, Column int    // from 1; the column counts characters
	Pointer      string // of the JSON value that holds the place, if there is one
}

// Locate gives the position of Data[i], which the window must own. It may be called only during
// deliver, and is quickest when i never decreases.
func (w *Window) Locate(i int) Position {
	t := w.tracker
	if i < t.at {
		t.cursor = t.entered.clone()
	}
	t.advance(w.Data, i)
	return Position{Line: t.lines + 1, Column: t.characters + 1, Pointer: t.json.pointer()}
}

// tracker carries a cursor from each window to the next.
type tracker struct {
	cursor
	entered cursor // as it was at the start of the current window
}

func (t *tracker) enter(w *Window) {
	t.at = w.Start
	t.entered = t.clone()
}

type cursor struct {
	at         int // in the current window's Data
	lines      int
	characters int // since the last line end
	json       jsonPath
}

func (c *cursor) clone() cursor {
	copied := *c
	copied.json = c.json.clone()
	return copied
}

func (c *cursor) advance(data []byte, to int) {
	passed := data[c.at:to]
	c.at = to
	line, column := position.Advance(c.lines+1, c.characters+1, passed)
	lineStart := 0
	if line > c.lines+1 {
		lineStart = bytes.LastIndexByte(passed, '\n') + 1
	}
	c.lines, c.characters = line-1, column-1
	c.json.advance(passed, lineStart)
}
