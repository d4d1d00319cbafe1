package record

import (
	"io"
	"slices"

	"pubcheck/internal/text/position"
)

// walker is a window on a stream of JSON that finds where values end without checking them, which
// is left to the workers.
type walker struct {
	lacking      func(pointer string)
	reader       io.Reader
	buffer       []byte
	pos          int
	readErr      error // why the buffer will not be filled again
	line, column int   // of pos
	depth        int
	checker      *Scanner // set under Options.SkipValid

	yield   func(Record) error
	reached bool   // the selector led somewhere
	hint    string // the key that the selector may have meant
}

// refill drops what was consumed and reads more. It returns false if there is no more.
func (w *walker) refill() bool {
	if w.readErr != nil {
		return false
	}
	w.buffer, w.pos = w.buffer[:copy(w.buffer, w.buffer[w.pos:])], 0
	before := len(w.buffer)
	if before == cap(w.buffer) {
		w.buffer = grow(w.buffer)
	}
	w.buffer, w.readErr = Fill(w.reader, w.buffer)
	return len(w.buffer) > before
}

// detach moves on to a new buffer, so that the old one stays as it is.
func (w *walker) detach() {
	w.buffer, w.pos = append(make([]byte, 0, batchSize), w.buffer[w.pos:]...), 0
}

func (w *walker) exhausted() bool { return w.pos == len(w.buffer) }

// peek skips white space and returns the byte after it, or 0 at the end.
func (w *walker) peek() byte {
	for ; w.pos < len(w.buffer) || w.refill(); w.pos++ {
		switch c := w.buffer[w.pos]; {
		case !isSpace(c):
			return c
		case c == '\n':
			w.line, w.column = w.line+1, 1
		default:
			w.column++
		}
	}
	return 0
}

func (w *walker) consume(length int) {
	w.line, w.column = position.Advance(w.line, w.column, w.buffer[w.pos:w.pos+length])
	w.pos += length
}

// take passes the next value to visit as a record.
func (w *walker) take(rec Record, visit func(Record) error) error {
	if kindOfByte(w.peek()) == Invalid {
		return w.unexpected(rec.Pointer(), "a value")
	}
	length, whole := w.measure(MaxSize)
	if whole {
		return w.visit(rec, length, visit)
	}
	// A value without an end is broken somewhere, which says more than its size.
	rec.Raw, rec.Line, rec.Column = w.buffer[w.pos:w.pos+length], w.line, w.column
	var s Scanner
	s.Valid(rec.Raw)
	switch last := len(s.marks) - 1; {
	case s.failed && s.marks[last].kind != CutOff:
		return rec.fault(s.marks[last])
	case length > MaxSize:
		return tooLarge(rec.Line)
	case s.failed && isEnd(w.readErr):
		return rec.fault(s.marks[last])
	}
	return w.readErr
}

func (w *walker) visit(rec Record, length int, visit func(Record) error) error {
	rec.Raw, rec.Line, rec.Column = slices.Clip(w.buffer[w.pos:w.pos+length]), w.line, w.column
	w.consume(length)
	return visit(rec)
}

// measure returns the length of the next value, which is then in the buffer. If the value goes on
// past limit or the end of the input, or a string of it past its line, whole is false.
func (w *walker) measure(limit int) (length int, whole bool) {
	if c := w.buffer[w.pos]; c != '{' && c != '[' && c != '"' {
		return w.measureWord()
	}
	var state framing
	for {
		length, whole = state.scan(w.buffer[w.pos:], length)
		if whole || state.broken {
			return length, whole
		}
		if length > limit || !w.refill() {
			return len(w.buffer) - w.pos, false
		}
	}
}

// skipValid consumes the next object or array if it is strict JSON. One that is so until the buffer ends,
// past limit, is large.
func (w *walker) skipValid(limit int) (skipped, large bool) {
	s := w.checker
	if fillsBuffer := w.depth == 0 && w.readErr == nil; s != nil && fillsBuffer && len(w.buffer)-w.pos > limit {
		return false, true
	}
	for more := s != nil; more; more = w.refill() {
		rest := w.buffer[w.pos:]
		s.Reset(rest)
		s.skip()
		if s.Strict() {
			w.consume(s.pos)
			return true, false
		}
		if cutOff := s.marks[0].kind == CutOff; !cutOff || len(rest) > limit {
			return false, cutOff
		}
	}
	return false, false
}

// measureWord measures a number or a literal.
func (w *walker) measureWord() (length int, whole bool) {
	for ; length <= MaxSize; length++ {
		if w.pos+length == len(w.buffer) && !w.refill() {
			return length, isEnd(w.readErr)
		}
		if c := w.buffer[w.pos+length]; isSpace(c) || c == ',' || c == ']' || c == '}' {
			return length, true
		}
	}
	return length, false
}

func (w *walker) unexpected(pointer, expected string) error {
	if len(w.buffer)-w.pos < 16 {
		w.refill()
	}
	kind, message := unexpected(w.buffer[w.pos:], expected)
	return w.fault(kind, pointer, message)
}

// fault places a fault at the walker's position. Input that ends early is the reader's error, if it had one.
func (w *walker) fault(kind FaultKind, pointer, message string) error {
	if kind == CutOff && !isEnd(w.readErr) {
		return w.readErr
	}
	return &Fault{kind, w.line, w.column, pointer, message}
}
