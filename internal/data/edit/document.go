package edit

import (
	"bytes"
	"cmp"
	"errors"
	"hash/maphash"
	"io"
	"sync"

	"pubcheck/internal/data/record"
)

// window is the size of the largest value that is always edited whole.
const window = 2 << 20

// maxSplitDepth bounds the work on large values within large values: each level scans a window.
const maxSplitDepth = 32

const space = " \t\r\n"

var windows = sync.Pool{New: func() any { return new([window]byte) }}

// document cuts one JSON value into pieces.
type document struct {
	*output
	in           io.Reader
	out          io.Writer
	elementLines bool

	buffer       []byte
	rest         []byte // the part of buffer that is still to be edited
	readErr      error
	line, column int // of rest
	path         record.Path
	scan         record.Scanner
}

func editDocument(content io.Reader, out io.Writer, options Options) error {
	first := windows.Get().(*[window]byte)
	defer windows.Put(first)
	d := &document{in: content, out: out, elementLines: options.ElementLines, buffer: first[:], line: 1, column: 1}
	d.fill(window)
	if !options.OneValue && d.holdsLines() {
		return editLines(io.MultiReader(bytes.NewReader(d.rest), content), false, out, options)
	}
	d.output = newOutput(options.NewEditor())
	defer d.release()
	if err := d.top(); err != nil {
		return d.cause(err)
	}
	d.bytes = append(d.bytes, '\n')
	return cmp.Or(d.cause(nil), d.flush(out, true))
}

// holdsLines knows JSON Lines that were saved under the name of JSON.
func (d *document) holdsLines() bool {
	line, following, _ := bytes.Cut(bytes.TrimLeft(d.rest, space), []byte("\n"))
	if len(bytes.TrimLeft(following, space)) == 0 {
		return false
	}
	d.scan.Reset(line)
	return d.scan.Value() != nil && d.scan.End()
}

// cause prefers damage to the stream, which explains a fault in its JSON.
func (d *document) cause(err error) error {
	if d.readErr != nil && d.readErr != io.EOF { //nolint:errorlint // an error that wraps EOF is damage
		return d.readErr
	}
	return err
}

// fill reads until rest has size bytes, or the input ends.
func (d *document) fill(size int) {
	if d.readErr != nil || len(d.rest) >= size {
		return
	}
	if cap(d.buffer) < size {
		d.buffer = make([]byte, size)
	}
	kept := copy(d.buffer, d.rest)
	d.rest, d.readErr = record.Fill(d.in, d.buffer[:kept:size])
}

// grow reads more of a value that must be held whole. It reports whether there was more.
func (d *document) grow() (bool, error) {
	before := len(d.rest)
	if before > record.MaxSize {
		return false, tooLarge(d.line, "is")
	}
	d.fill(min(2*before+window, record.MaxSize+window))
	return len(d.rest) > before, nil
}

func (d *document) consume(length int) {
	d.line, d.column = d.record(length).Position(length)
	d.rest = d.rest[length:]
}

func (d *document) record(length int) *record.Record {
	return &record.Record{Raw: d.rest[:length:length], Line: d.line, Column: d.column, Base: d.path.Pointer()}
}

// skipSpace passes over white space, and returns it.
func (d *document) skipSpace() (skipped []byte) {
	for {
		length := len(d.rest) - len(bytes.TrimLeft(d.rest, space))
		if len(skipped) < window {
			skipped = append(skipped, d.rest[:length]...)
		}
		d.consume(length)
		if len(d.rest) > 0 || d.readErr != nil {
			return skipped
		}
		d.fill(window)
	}
}

// copyBetween writes what lies between pieces, with the line ends that JSON is written with.
func (d *document) copyBetween(text []byte) {
	d.bytes = append(d.bytes, bytes.ReplaceAll(text, []byte("\r"), nil)...)
}

func (d *document) fault(message string) error {
	return &record.Fault{Line: d.line, Column: d.column, Message: message}
}

func (d *document) top() (err error) {
	d.skipSpace()
	if len(d.rest) == 0 {
		return d.fault("the file is empty, which is not JSON")
	}
	if kind := record.KindOf(d.rest); d.readErr == nil && d.splits(kind, d.rest) {
		if err := d.container(kind); err != nil {
			return err
		}
		d.skipSpace()
		if len(d.rest) > 0 {
			return d.fault("expected nothing after the value; if the file is JSON Lines, name it .jsonl")
		}
		return nil
	}
	for d.readErr == nil {
		if _, err := d.grow(); err != nil {
			return err
		}
	}
	d.piece = Piece{Record: *d.record(len(bytes.TrimRight(d.rest, space)))}
	d.bytes, err = edited(d.editor, d.bytes, &d.piece)
	if err != nil {
		return err
	}
	d.layOut(0, true)
	return nil
}

func (d *document) splits(kind record.Kind, start []byte) bool {
	isContainer := kind == record.Object || kind == record.Array
	return isContainer && len(d.path) < maxSplitDepth && d.editor.Splits(d.path, kind, start)
}

// progress is the state of a large array or object.
type progress struct {
	kind           record.Kind
	opener, closer byte
	read           int  // children
	written        bool // a child was, so the next needs a comma
	keys           map[uint64]struct{}
}

// container edits the array or object that rest starts with. Between its steps, rest starts at the
// bracket or comma before the next child.
func (d *document) container(kind record.Kind) error {
	c := &progress{kind: kind, opener: '[', closer: ']'}
	if kind == record.Object {
		c.opener, c.closer, c.keys = '{', '}', map[uint64]struct{}{}
	}
	d.bytes = append(d.bytes, c.opener)
	for d.rest[0] != c.closer {
		d.fill(window)
		d.rest[0] = c.opener
		if err := d.step(c); err != nil {
			return err
		}
		if err := d.flush(d.out, false); err != nil {
			return err
		}
	}
	d.consume(1)
	d.bytes = append(d.bytes, c.closer)
	return nil
}

// step edits the children that fit in the window, or else the one large child that comes next.
func (d *document) step(c *progress) error {
	for mayOpen := true; ; mayOpen = false {
		length, count, err := d.measure(c)
		if err != nil {
			return err
		}
		if count > 0 {
			return d.editChildren(c, length, count)
		}
		if mayOpen {
			if opened, err := d.openChild(c); opened {
				return err
			}
		}
		if next := bytes.TrimLeft(d.rest[1:], space); len(next) > 0 && next[0] == c.closer {
			if c.read > 0 {
				return d.fault("a comma is not followed by a value")
			}
			d.consume(len(d.rest) - len(next)) // it is empty, and only its white space was large
			return nil
		}
		more, err := d.grow()
		if !more {
			return cmp.Or(err, d.record(len(d.rest)).Err(), d.fault("expected a value"))
		}
	}
}

// nextChild moves the scanner to the next value in a container.
func (d *document) nextChild(c *progress) bool {
	if c.kind == record.Object {
		return d.scan.NextKey()
	}
	return d.scan.NextElement()
}

// measure counts the whole children that rest starts with. The length is that up to the comma or bracket after them.
func (d *document) measure(c *progress) (length, count int, err error) {
	d.scan.Reset(d.rest)
	d.scan.Enter(c.kind)
	for length < window && d.nextChild(c) {
		key := d.scan.Key()
		d.scan.Value()
		d.scan.Peek()
		end := d.scan.Offset()
		if end == len(d.rest) || d.rest[end] != ',' && d.rest[end] != c.closer {
			break
		}
		if err := d.addKey(c, key, length); err != nil {
			return 0, 0, err
		}
		length, count = end, count+1
	}
	return length, count, nil
}

var keySeed = maphash.MakeSeed()

func (d *document) addKey(c *progress, key []byte, offset int) error {
	if c.keys == nil {
		return nil
	}
	before := len(c.keys)
	c.keys[maphash.Bytes(keySeed, key)] = struct{}{}
	if len(c.keys) > before {
		return nil
	}
	d.consume(offset)
	return d.fault("duplicate key " + record.Quote(string(key)) + ": readers disagree about which value counts")
}

var errShape = errors.New("the editor did not keep the brackets of a piece")

func (d *document) editChildren(c *progress, length, count int) (err error) {
	delimiter := d.rest[length]
	d.rest[length] = c.closer
	d.piece = Piece{Record: *d.record(length + 1), Path: d.path, Partial: true, First: c.read}
	start := len(d.bytes)
	d.bytes, err = edited(d.editor, d.bytes, &d.piece)
	if err != nil {
		return err
	}
	d.layOut(start, delimiter == c.closer)
	d.rest[length] = delimiter
	d.consume(length)
	c.read += count
	if d.out == nil {
		return nil
	}
	if record.KindOf(d.bytes[start:]) != c.kind {
		return errShape
	}
	children := d.bytes[start+1 : len(d.bytes)-1]
	d.bytes = d.bytes[:start]
	if len(bytes.TrimLeft(children, space)) > 0 {
		d.separate(c)
		d.bytes = append(d.bytes, children...)
	}
	return nil
}

func (d *document) separate(c *progress) {
	if c.written {
		d.bytes = append(d.bytes, ',')
	}
	c.written = true
}

// openChild edits the next child in pieces, if that is allowed.
func (d *document) openChild(c *progress) (opened bool, err error) {
	d.scan.Reset(d.rest)
	d.scan.Enter(c.kind)
	if !d.nextChild(c) {
		return false, nil
	}
	step := record.Step{Index: c.read}
	if c.kind == record.Object {
		step = record.Step{Key: bytes.Clone(d.scan.Key()), Index: -1}
	}
	d.path = append(d.path, step)
	defer func() { d.path = d.path[:len(d.path)-1] }()
	kind := d.scan.Peek()
	if !d.splits(kind, d.rest[d.scan.Offset():]) {
		return false, nil
	}
	if err := d.addKey(c, step.Key, 0); err != nil {
		return true, err
	}
	d.separate(c)
	d.copyBetween(d.rest[1:d.scan.Offset()])
	d.consume(d.scan.Offset())
	if err := d.container(kind); err != nil {
		return true, err
	}
	c.read++
	d.copyBetween(d.skipSpace())
	if len(d.rest) == 0 || d.rest[0] != ',' && d.rest[0] != c.closer {
		return true, d.fault(`expected "," or "` + string(c.closer) + `"; the file may be cut off`)
	}
	return true, nil
}
