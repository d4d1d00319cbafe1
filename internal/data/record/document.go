package record

import (
	"fmt"
	"hash/maphash"
	"io"
	"slices"
	"strconv"

	"pubcheck/internal/text/suggest"
)

// selector is a parsed Options.At.
type selector struct {
	text     string
	segments Pattern
}

func parseAt(at string) (*selector, error) {
	if at == "" {
		return nil, nil
	}
	segments, err := ParsePattern(at)
	return &selector{at, segments}, err
}

// AtNames returns the names of the {name} segments of an `at` pointer, in the order of Record.Keys.
func AtNames(at string) ([]string, error) {
	pattern, err := ParsePattern(at)
	return pattern.Names(), err
}

// readDocument sends the records of one JSON document, which starts on the given line.
func readDocument(r io.Reader, line int, opts Options, at *selector, send sender) error {
	window, b := newBatch(), newBatch()
	defer window.release()
	w := walker{reader: r, buffer: window.data, lacking: opts.Lacking}
	w.line, w.column = line, 1
	if opts.SkipValid {
		w.checker = new(Scanner)
	}
	w.yield = func(rec Record) error {
		if len(b.Records) == batchRecords || (len(b.Records) > 0 && len(b.data)+len(rec.Raw) > cap(b.data)) {
			full := b
			b = newBatch()
			if err := send(full, false); err != nil {
				return err
			}
		}
		// The walker gives up a buffer that has grown for one record, so that needs no copy.
		if len(rec.Raw) > batchSize {
			w.detach()
			large := &Batch{Records: []Record{rec}, data: rec.Raw}
			return send(large, false)
		}
		start := len(b.data)
		b.data = append(b.data, rec.Raw...)
		rec.Raw = slices.Clip(b.data[start:])
		b.Records = append(b.Records, rec)
		return nil
	}
	err := w.document(opts, at)
	if sendErr := send(b, true); sendErr != nil {
		return sendErr
	}
	return err
}

// document walks the one value of a file or line.
func (w *walker) document(opts Options, at *selector) error {
	if w.peek() == 0 && w.exhausted() {
		return w.fault(CutOff, "", "the file is empty, which is not JSON")
	}
	line := w.line
	var err error
	switch {
	case opts.Pieces:
		err = w.pieces("", w.yield)
	case at != nil:
		err = w.selectRecords(at.segments, Record{})
	case opts.Split:
		err = w.selectRecords(nil, Record{})
	default:
		err = w.take(Record{}, w.yield)
	}
	switch c := w.peek(); {
	case err != nil:
		return err
	case c == '{' || c == '[':
		return w.fault(SeveralValues, "", "a second value follows the first; if the file is JSON Lines, name it .jsonl or set `format: jsonl`")
	case !w.exhausted():
		return w.unexpected("", "nothing after the value")
	case !isEnd(w.readErr):
		return w.readErr
	case at != nil && !w.reached:
		return &Fault{Kind: Absent, Line: line, Message: fmt.Sprintf("nothing is at %s%s", at.text, w.hint)}
	}
	return nil
}

// selectRecords yields the records that the remaining segments lead to from the next value, whose
// place and keys are those of here.
func (w *walker) selectRecords(segments Pattern, here Record) error {
	c, pointer := w.peek(), here.Base
	if len(segments) == 0 {
		w.reached = true
		if c != '[' {
			return w.take(here, w.yield)
		}
		return w.children(pointer, func(_ string, index int) error {
			here.Element = index + 1
			return w.take(here, w.yield)
		})
	}
	if c != '{' && c != '[' {
		return w.pieces(pointer, checkSkipped)
	}
	segment, empty, found := segments[0], true, false
	var others []string
	err := w.children(pointer, func(key string, index int) error {
		empty = false
		if c == '[' {
			key = strconv.Itoa(index)
		}
		below := here
		below.Base += "/" + Escape(key)
		switch {
		case segment.Name != "":
			below.Keys = append(slices.Clip(here.Keys), key)
			if c == '[' {
				below.Indexed |= 1 << len(here.Keys)
			}
			return w.selectRecords(segments[1:], below)
		case segment.Matches(key):
			found = true
			return w.selectRecords(segments[1:], below)
		case c == '{' && len(others) < 100:
			others = append(others, key)
		}
		return w.pieces(below.Base, checkSkipped)
	})
	if c == '{' && !found && !segment.Any && w.lacking != nil {
		w.lacking(pointer)
	}
	w.reached = w.reached || (empty && segment.Any)
	if !w.reached && w.hint == "" {
		w.hint = suggest.Hint(segment.Text, others)
	}
	return err
}

func checkSkipped(rec Record) error { return rec.Err() }

// pieces visits the next value whole if it is small, and else its children in the same way.
func (w *walker) pieces(pointer string, visit func(Record) error) error {
	return w.piece(Record{Base: pointer}, visit)
}

const largestPiece = batchSize / 2

func (w *walker) piece(rec Record, visit func(Record) error) error {
	c := w.peek()
	if c == '"' {
		return w.stringPieces(rec, visit)
	}
	if c != '{' && c != '[' {
		return w.take(rec, visit)
	}
	skipped, large := w.skipValid(largestPiece)
	if skipped {
		return nil
	}
	if !large {
		if length, whole := w.measure(largestPiece); whole {
			return w.visit(rec, length, visit)
		}
	}
	pointer := rec.Pointer()
	return w.children(pointer, func(key string, index int) error {
		if c == '[' {
			return w.piece(Record{Base: pointer, Element: index + 1}, visit)
		}
		return w.pieces(pointer+"/"+Escape(key), visit)
	})
}

// children calls visit before each value of the object or array that comes next; visit takes the value.
func (w *walker) children(pointer string, visit func(key string, index int) error) error {
	w.depth++
	if w.depth > MaxDepth {
		return w.fault(Limit, "", ErrTooDeep.Error())
	}
	defer func() { w.depth-- }()
	closer, seen := byte(']'), keySet{}
	if w.peek() == '{' {
		closer = '}'
	}
	w.consume(1)
	for index := 0; ; index++ {
		switch c := w.peek(); {
		case c == closer:
			w.consume(1)
			return nil
		case index > 0 && c != ',':
			return w.unexpected(pointer, `"," or "`+string(closer)+`"`)
		case index > 0:
			w.consume(1)
			if w.peek() == closer {
				return w.fault(Relaxed, pointer, trailingComma)
			}
		}
		var key string
		var err error
		if closer == '}' {
			key, err = w.key(pointer, seen)
		}
		if err == nil {
			err = visit(key, index)
		}
		if err != nil {
			return err
		}
	}
}

// keySet holds hashes, since an object that is too large to hold may have millions of keys.
type keySet map[uint64]struct{}

var keySeed = maphash.MakeSeed()

// add reports whether the key is new.
func (s keySet) add(key string) bool {
	before := len(s)
	s[maphash.String(keySeed, key)] = struct{}{}
	return len(s) > before
}

// key takes a key and its colon.
func (w *walker) key(pointer string, seen keySet) (key string, err error) {
	if w.peek() != '"' {
		return "", w.unexpected(pointer, "a key in double quotes")
	}
	err = w.take(Record{Base: pointer}, func(rec Record) error {
		if err := rec.Err(); err != nil {
			return err
		}
		key = string(Unquote(rec.Raw))
		if !seen.add(key) {
			return &Fault{DuplicateKey, rec.Line, rec.Column, pointer + "/" + Escape(key), duplicateMessage([]byte(key))}
		}
		return nil
	})
	if err != nil {
		return "", err
	}
	if w.peek() != ':' {
		return "", w.unexpected(pointer, `":" after the key`)
	}
	w.consume(1)
	return key, nil
}
