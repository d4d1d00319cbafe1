package unwrap

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"sync"
	"sync/atomic"
)

const (
	headSize   = 1024
	bufferSize = 32 << 10

	// Deflate expands at most 1,032 times, so one layer of gzip or zip is never refused.
	expansionRatio = 1100
	expansionFloor = 1 << 30
	// A part costs time even when it is empty.
	partCost = 1 << 10
	maxDepth = 16
	// The most that a decoder may keep of past output: what xz -9 and zstd --long need.
	maxWindow = 128 << 20
)

// fault is an error in words for the user. Outer layers pass it on as it is.
type fault struct{ error }

func faultf(format string, args ...any) error { return &fault{fmt.Errorf(format, args...)} }

type limitError string

func (e limitError) Error() string { return string(e) }

const (
	errExpansion limitError = "it expands past the limit of 1 GiB plus 1,100 times its size; unpack it and examine the result"
	errDepth     limitError = "archives and compression are nested more than 16 deep; unpack the outer ones"
	errWindow    limitError = "it needs more than 128 MiB of memory to decompress; compress it with a smaller window"
)

// explain names the format in an error of its decoder.
func explain(format string, err error) error {
	_, worded := errors.AsType[*fault](err)
	_, limit := errors.AsType[limitError](err)
	switch {
	case err == nil || worded || limit:
		return err
	case errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, io.EOF):
		return faultf("the %s data is cut short; write or download it again", format)
	}
	return faultf("the %s data is damaged (%v); write or download it again", format, err)
}

// contain turns a panic of a parser into an error. It must be deferred directly.
func contain(err *error) {
	if problem := recover(); problem != nil {
		*err = fmt.Errorf("%v", problem)
	}
}

// budget limits what all the layers of one file may expand to.
type budget struct {
	size           int64
	read, expanded atomic.Int64
}

func (b *budget) spend(n int) error {
	if b.expanded.Add(int64(n)) > expansionFloor+expansionRatio*max(b.size, b.read.Load()) {
		return errExpansion
	}
	return nil
}

// stored reads the file itself, whose failures are no fault of a format's.
type stored struct {
	io.Reader
	budget *budget
}

func (s stored) Read(buffer []byte) (int, error) {
	n, err := s.Reader.Read(buffer)
	s.budget.read.Add(int64(n))
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	if err != nil && err != io.EOF {
		err = &fault{err}
	}
	return n, err
}

// guard reads a decoder's output within the budget. Its first error is final.
type guard struct {
	format string
	source io.Reader
	budget *budget // nil where the bytes were counted already
	count  int64
	err    error
}

func (g *guard) Read(buffer []byte) (n int, err error) {
	if g.err != nil {
		return 0, g.err
	}
	n, err = g.read(buffer)
	g.count += int64(n)
	if g.budget != nil && (err == nil || err == io.EOF) && g.budget.spend(n) != nil {
		err = errExpansion
	}
	if err != io.EOF {
		err = explain(g.format, err)
	}
	g.err = err
	return n, err
}

func (g *guard) read(buffer []byte) (n int, err error) {
	defer contain(&err)
	return g.source.Read(buffer)
}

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
	// later visits what a decoder had to leave out of its stream.
	later func(*walker, Part) error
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
		in.random = io.NewSectionReader(at, 0, size)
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
