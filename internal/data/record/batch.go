package record

import (
	"cmp"
	"fmt"
	"io"
	"sync"

	"pubcheck/internal/data/pipeline"
)

// Options say where a file's records are.
type Options struct {
	// Format is JSON or JSONL.
	Format Format
	// Split makes each element of a JSON document that is an array a record, in constant memory.
	// Without it, or for another kind of value, the document is one record.
	Split bool
	// At is a pointer to the records, in the document or in each line. A segment {name} walks every
	// key or index. An array there gives a record for each element. It is an error if nothing is there.
	At string
	// Lacking, if set, is told each object of a document that lacks the rest of At.
	Lacking func(pointer string)
	// Pieces cuts a JSON document of any shape, or a long line, into small records, for a caller that only checks syntax.
	Pieces bool
	// SkipValid leaves out the objects and arrays among a document's Pieces that are strict JSON, which takes
	// one pass where cutting them out and checking them takes two.
	SkipValid bool
	// Skip, if set, says which JSON Lines to pass over. It is shown many whole lines at a time, or the
	// start of one that is past LongLine.
	Skip func(text []byte) bool
}

func (o Options) skips(text []byte) bool { return o.Skip != nil && o.Skip(text) }

// Batch is a run of records in the order of their file.
type Batch struct {
	Records []Record

	data    []byte
	prepare func(*Batch) error // fills Records on the worker; nil if they are filled
}

const (
	batchSize    = 256 << 10
	batchRecords = 4096
)

var batches = sync.Pool{New: func() any { return &Batch{data: make([]byte, 0, batchSize)} }}

func newBatch() *Batch { return batches.Get().(*Batch) }

func (b *Batch) release() {
	if cap(b.data) == batchSize {
		b.Records, b.data, b.prepare = b.Records[:0], b.data[:0], nil
		batches.Put(b)
	}
}

// Map reads the records of a file in batches. It calls work on all cores, and emit, which may be nil,
// with each result in the file's order on the calling goroutine. A batch's bytes are valid until its
// emit returns. Blank lines are no records.
//
// The first error of work or emit ends the reading. An error of the reader, or a *Fault between
// records, is returned after the records before it were emitted.
func Map[T any](r io.Reader, opts Options, work func(*Batch) (T, error), emit func(T) error) error {
	var p pipeline.Pipeline
	readErr := read(r, opts, func(b *Batch, last bool) error {
		var result T
		var fillErr, err error
		return p.Add(len(b.data), last, func() {
			fillErr = b.fill()
			result, err = work(b)
		}, func() error {
			defer b.release()
			if err == nil && emit != nil {
				err = emit(result)
			}
			return cmp.Or(err, fillErr)
		})
	})
	return cmp.Or(p.Wait(), readErr)
}

// Each calls visit with each record in order, on the calling goroutine. Errors are as for Map.
func Each(r io.Reader, opts Options, visit func(*Record) error) error {
	return read(r, opts, func(b *Batch, _ bool) error {
		defer b.release()
		err := b.fill()
		for i := range b.Records {
			if err := visit(&b.Records[i]); err != nil {
				return err
			}
		}
		return err
	})
}

func (b *Batch) fill() error {
	if b.prepare == nil {
		return nil
	}
	return b.prepare(b)
}

// sender takes over a batch; last is true if no other will follow.
type sender func(b *Batch, last bool) error

func read(r io.Reader, opts Options, send sender) error {
	at, err := parseAt(opts.At)
	switch {
	case err != nil:
		return err
	case opts.Format == JSON:
		return readDocument(r, 1, opts, at, send)
	case opts.Format == JSONL:
		return readLines(r, opts, at, send)
	}
	return fmt.Errorf("the format %q does not hold JSON records", opts.Format)
}
