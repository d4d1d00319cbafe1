package unwrap

import (
	"context"
	"io"
	"sync"

	"golang.org/x/sync/semaphore"
)

// What xz and zstd need at their usual levels. Every file in work may hold this much.
const usualWindow = 8 << 20

// Memory is shared by the files of one run. Those that need much of it to be decoded wait for each other.
type Memory struct {
	large *semaphore.Weighted
	spare chan any // the last decoder with a large window, so that the next file need not allocate another
}

// NewMemory has room for one decoder with the largest window, or several with smaller ones.
func NewMemory() Memory { return Memory{semaphore.NewWeighted(maxWindow), make(chan any, 1)} }

// Walk is the function Walk for a caller that has many files in work. A visit must not call it.
func (m Memory) Walk(path string, r io.Reader, size int64, visit func(Part, io.Reader) error, unread func(path, reason string)) {
	w := &walker{visit: visit, unread: unread, share: &share{Memory: m}}
	defer w.share.release()
	w.start(path, r, size)
}

// share is what one file holds of a Memory. A nil share never waits.
type share struct {
	Memory
	held int64
}

// need is called before a decoder takes that many bytes.
func (s *share) need(size int64) {
	size = min(size, maxWindow)
	if s == nil || size <= max(usualWindow, s.held) {
		return
	}
	// Two files that waited for more while they held some would wait for ever.
	s.release()
	_ = s.large.Acquire(context.Background(), size) // fails only when its context ends
	s.held = size
}

func (s *share) release() {
	if s.held > 0 {
		s.large.Release(s.held)
		s.held = 0
	}
}

// decoderFrom takes a used decoder of a kind, if there is one. The file must have called need.
func decoderFrom[T any](s *share, pool *sync.Pool) (decoder T, ok bool) {
	if s != nil && s.held > 0 {
		select {
		case spare := <-s.spare:
			decoder, ok = spare.(T)
		default:
		}
	}
	if !ok {
		decoder, ok = pool.Get().(T)
	}
	return decoder, ok
}

// keep gives a decoder back.
func (s *share) keep(decoder any, pool *sync.Pool) {
	if s == nil || s.held == 0 {
		pool.Put(decoder)
		return
	}
	select {
	case s.spare <- decoder:
	default:
	}
}
