package record

import (
	"bufio"
	"bytes"
	"io"
	"slices"
	"unicode/utf8"
)

// LongLine is the length past which a line is held in memory only for a caller that needs it whole.
const LongLine = 2 << 20

// passLongLine reads a line that starts with head without holding it: in pieces, or not at all.
// It returns the rest of the input.
func passLongLine(head []byte, r io.Reader, line int, opts Options, send sender) (io.Reader, error) {
	tail := &lineTail{source: bufio.NewReaderSize(r, batchSize)}
	if opts.Pieces {
		notLast := func(b *Batch, _ bool) error { return send(b, false) }
		if err := readDocument(io.MultiReader(bytes.NewReader(head), tail), line, opts, nil, notLast); err != nil {
			return nil, err
		}
	}
	_, err := io.Copy(io.Discard, tail)
	return tail.source, err
}

// lineTail reads up to the next line end, which it takes but does not give.
type lineTail struct {
	source *bufio.Reader
	ended  bool
}

func (t *lineTail) Read(p []byte) (int, error) {
	if t.ended {
		return 0, io.EOF
	}
	if _, err := t.source.Peek(1); err != nil {
		return 0, err
	}
	ready, _ := t.source.Peek(min(len(p), t.source.Buffered()))
	taken := len(ready)
	if end := bytes.IndexByte(ready, '\n'); end >= 0 {
		ready, taken, t.ended = ready[:end], end+1, true
	}
	n := copy(p, ready)
	_, err := t.source.Discard(taken)
	return n, err
}

// stringPieces visits a string of any length as several short ones, each placed where its text stands.
func (w *walker) stringPieces(rec Record, visit func(Record) error) error {
	for {
		length, whole := w.measure(batchSize / 2)
		if whole || length <= batchSize/2 {
			return w.take(rec, visit)
		}
		text := w.buffer[w.pos : w.pos+length]
		cut := safeCut(text[:batchSize/2])
		rec.Raw, rec.Line, rec.Column = append(slices.Clone(text[:cut]), '"'), w.line, w.column
		if err := visit(rec); err != nil {
			return err
		}
		// The last character that was taken makes room for the next piece's quote.
		_, size := utf8.DecodeLastRune(text[:cut])
		w.consume(cut - size)
		w.pos += size - 1
		w.buffer[w.pos] = '"'
	}
}

// safeCut returns a place near the end of a string's start that splits neither an escape nor a character.
func safeCut(text []byte) int {
	const longestEscape = len(`\u0000`)
	at := 1
	for limit := len(text) - longestEscape; at < limit; {
		next := bytes.IndexByte(text[at:limit], '\\')
		if next < 0 {
			for at = limit; at < limit+utf8.UTFMax && !utf8.RuneStart(text[at]); {
				at++
			}
		} else if text[at+next+1] == 'u' {
			at += next + longestEscape
		} else {
			at += next + len(`\n`)
		}
	}
	return at
}
