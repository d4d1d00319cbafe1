package check

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"sync"

	"pubcheck/internal/data/record"
)

const shareBlock = 1 << 20

var shareBlocks = sync.Pool{New: func() any { return new([shareBlock]byte) }}

// Share gives each reader the whole of a stream that is read once, and returns the first error.
// Each reader meets the stream's own error where it occurred.
func Share(stream io.Reader, readers []func(io.Reader) error) error {
	switch len(readers) {
	case 0:
		return nil
	case 1:
		return readers[0](stream)
	}
	block := shareBlocks.Get().(*[shareBlock]byte)
	defer shareBlocks.Put(block)
	head, end := record.Fill(stream, block[:0])
	errs := make([]error, len(readers))
	if end != nil {
		// Most files fit in one block, and need no goroutines.
		for i, read := range readers {
			errs[i] = read(io.MultiReader(bytes.NewReader(head), failing{end}))
		}
		return cmp.Or(errs...)
	}
	var running sync.WaitGroup
	pipes := make([]*io.PipeWriter, len(readers))
	for i, read := range readers {
		var content *io.PipeReader
		content, pipes[i] = io.Pipe()
		running.Go(func() {
			errs[i] = read(content)
			_ = content.Close() // lets the writer pass over a reader that stopped early
		})
	}
	for data := head; broadcast(data, pipes) && end == nil; {
		data, end = record.Fill(stream, block[:0])
	}
	for _, pipe := range pipes {
		_ = pipe.CloseWithError(end)
	}
	running.Wait()
	return cmp.Or(errs...)
}

// broadcast writes to all pipes at once, so that their readers work side by side, and reports whether any is still read.
func broadcast(data []byte, pipes []*io.PipeWriter) (wanted bool) {
	results := make(chan error, len(pipes))
	for _, pipe := range pipes {
		go func() {
			_, err := pipe.Write(data)
			results <- err
		}()
	}
	for range pipes {
		wanted = !errors.Is(<-results, io.ErrClosedPipe) || wanted
	}
	return wanted
}

type failing struct{ err error }

func (f failing) Read([]byte) (int, error) { return 0, f.err }
