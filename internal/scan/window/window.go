// Package window reads a stream once, in overlapping windows, on all cores and in bounded memory,
// and tells the line, column and JSON pointer of any place in it.
package window

import (
	"io"
	"sync"

	"pubcheck/internal/data/pipeline"
	"pubcheck/internal/data/record"
)

// Windows are cut at fixed offsets, so results do not depend on the reader or on the number of cores.
const (
	// Size is the number of bytes that a window owns. The last may own up to Margin more.
	Size = 512 << 10
	// Margin is how much of each neighbour a window also shows.
	Margin = 16 << 10

	headSize = 64 << 10
)

// Window is a piece of a stream. It is valid until its deliver call returns.
type Window struct {
	// Data[Start:End] is what this window owns: every byte of the stream is owned by exactly one.
	// Report only what starts there; the rest of Data is context.
	Data       []byte
	Start, End int
	// Offset is the place of Data[0] in the stream.
	Offset int64
	// Head is the start of the stream, where a table has its header. It is nil in the first window.
	Head []byte
	// Heavy may be set by find if its result takes much memory. Fewer windows are then read ahead.
	Heavy bool

	buffer  *buffer
	last    bool
	tracker *tracker
}

// Owns reports whether Data[i] belongs to this window.
func (w *Window) Owns(i int) bool { return w.Start <= i && i < w.End }

type buffer [Margin + Size + Margin]byte

var buffers = sync.Pool{New: func() any { return new(buffer) }}

// Scan calls find on each window of r, from several goroutines at once, and then deliver with its
// result, in the stream's order on the caller's goroutine. It returns the reader's error, after
// everything before the error was delivered.
func Scan[T any](r io.Reader, find func(*Window) T, deliver func(*Window, T)) error {
	var p pipeline.Pipeline
	next := &Window{buffer: buffers.Get().(*buffer), tracker: new(tracker)}
	for {
		w := next
		err := w.fill(r)
		if w.last {
			result := find(w)
			_ = p.Wait() // nothing in it can fail
			finish(w, result, deliver)
			return err
		}
		next = w.successor()
		var result T
		_ = p.Add(len(w.Data), false, func() { result = find(w) }, func() error {
			finish(w, result, deliver)
			if w.Heavy {
				p.Narrow()
			}
			return nil
		})
	}
}

func finish[T any](w *Window, result T, deliver func(*Window, T)) {
	w.tracker.enter(w)
	deliver(w, result)
	if !w.last {
		w.tracker.advance(w.Data, w.End)
	}
	buffers.Put(w.buffer)
}

// fill reads the rest of the window.
func (w *Window) fill(r io.Reader) error {
	data, err := record.Fill(r, w.buffer[:len(w.Data):w.Start+Size+Margin])
	w.Data, w.End = w.buffer[:len(data)], w.Start+Size
	if err != nil {
		w.End, w.last = len(data), true
	}
	if err == io.EOF {
		return nil
	}
	return err
}

// successor starts the next window with the bytes that the two share.
func (w *Window) successor() *Window {
	next := &Window{
		Start: Margin, Offset: w.Offset + int64(w.End-Margin), Head: w.Head,
		buffer: buffers.Get().(*buffer), tracker: w.tracker,
	}
	if next.Head == nil {
		next.Head = append(next.Head, w.Data[:headSize]...)
	}
	next.Data = append(next.buffer[:0], w.Data[w.End-Margin:]...)
	return next
}
