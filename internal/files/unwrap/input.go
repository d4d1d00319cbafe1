package unwrap

import (
	"bufio"
	"errors"
	"io"
	"sync"
)

const (
	headSize   = 1024
	bufferSize = 32 << 10
)

// input is the bytes of one layer.
type input struct {
	*bufio.Reader
	source guard
	random *io.SectionReader // the same bytes, if they can be had in any order
	budget *budget
	depth  int
	// decompressed is set once a layer has been taken off the file, whose name then says no more.
	decompressed bool
	// names and notes collect what a decoder meets beside its stream.
	names, notes spool
	copied       spool
	// leftOut visits what a decoder had to leave out of its stream.
	leftOut func(*walker, Part) error
}

var readers sync.Pool

func newInput(r io.Reader, budget *budget, depth int) *input {
	reader, ok := readers.Get().(*bufio.Reader)
	if !ok {
		reader = bufio.NewReaderSize(nil, bufferSize)
	}
	in := &input{Reader: reader, source: guard{format: "file", source: r}, budget: budget, depth: depth}
	reader.Reset(&in.source)
	return in
}

// openStored starts the outermost layer. A size below zero is unknown.
func openStored(r io.Reader, size int64) *input {
	budget := &budget{size: size}
	in := newInput(stored{r, budget}, budget, 0)
	if at, ok := r.(io.ReaderAt); ok && size >= 0 {
		in.random = io.NewSectionReader(storedAt{at, budget}, 0, size)
	}
	return in
}

// inner starts a layer inside this one.
func (in *input) inner(r io.Reader) *input { return newInput(r, in.budget, in.depth+1) }

func (in *input) Close() error {
	if in.Reader != nil {
		in.Reset(nil)
		readers.Put(in.Reader)
		in.Reader = nil
	}
	return errors.Join(in.names.Close(), in.notes.Close(), in.copied.Close())
}

func (in *input) peek(n int) []byte {
	head, _ := in.Peek(n) // the next read repeats the error
	return head
}

func (in *input) position() int64 { return in.source.count - int64(in.Buffered()) }

func (in *input) startsWith(prefix string) bool { return hasAt(in.peek(len(prefix)), 0, prefix) }

// Not a sync.OnceValue: formats refer back to identify, which would make an initialisation cycle.
var (
	known     []format
	knownOnce sync.Once
)

// identify returns the input's format, or nil for plain bytes.
func (in *input) identify() *format {
	knownOnce.Do(func() { known = formats() })
	head := in.peek(headSize)
	for i := range known {
		if known[i].is(head) {
			return &known[i]
		}
	}
	return nil
}

// seekable gives the input in any order, copying it if need be. After an error it holds the good bytes.
func (in *input) seekable() (*io.SectionReader, error) {
	if in.random != nil {
		return in.random, nil
	}
	_, err := io.Copy(&in.copied, in.Reader)
	in.random = in.copied.reader()
	return in.random, err
}

// decoded is the stream inside a compressed input.
type decoded struct {
	guard
	io.Closer
}

func (in *input) decode(f *format) (*decoded, error) {
	if in.depth >= maxDepth {
		return nil, errDepth
	}
	stream, err := func() (stream io.ReadCloser, err error) {
		defer contain(&err)
		return f.decode(in)
	}()
	if err != nil {
		return nil, explain(f.name, err)
	}
	return &decoded{guard{format: f.name, source: stream, budget: in.budget}, stream}, nil
}

// skipPadding passes over zeros, and reports whether anything follows them.
func (in *input) skipPadding() (bool, error) {
	for {
		if _, err := in.Peek(1); err == io.EOF {
			return false, nil
		} else if err != nil {
			return false, err
		}
		block := in.peek(in.Buffered())
		for i, c := range block {
			if c != 0 {
				_, err := in.Discard(i)
				return true, err
			}
		}
		_, _ = in.Discard(len(block))
	}
}
