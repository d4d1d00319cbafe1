package unwrap

import (
	"errors"
	"fmt"
	"io"
	"sync/atomic"

	"pubcheck/internal/files/ospath"
)

const (
	// Deflate packs a log that repeats one line up to about 500 to 1, and a run of one byte 1,030 to 1.
	expansionRatio = 600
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
	errExpansion limitError = "it expands past the limit of 1 GiB plus 600 times its size; unpack it and examine the result"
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

// budget limits what all the layers of one file may expand to. It grows with the bytes that have been
// read, not with the file's size, so that a large bomb is refused as soon as a small one.
type budget struct {
	size           int64 // below zero if unknown
	read, expanded atomic.Int64
	spent          atomic.Bool
	share          *share
}

func (b *budget) spend(n int) error {
	read := b.read.Load()
	if b.size >= 0 {
		read = min(read, b.size)
	}
	if b.expanded.Add(int64(n)) > expansionFloor+expansionRatio*read || b.spent.Load() {
		b.spent.Store(true)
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
	if err != nil && err != io.EOF {
		err = &fault{ospath.Cause(err)}
	}
	return n, err
}

type storedAt struct {
	io.ReaderAt
	budget *budget
}

func (s storedAt) ReadAt(buffer []byte, offset int64) (int, error) {
	n, err := s.ReaderAt.ReadAt(buffer, offset)
	s.budget.read.Add(int64(n))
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
