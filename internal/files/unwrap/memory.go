package unwrap

import (
	"context"
	"io"

	"golang.org/x/sync/semaphore"
)

// What xz and zstd need at their usual levels. Every file in work may hold this much.
const usualWindow = 8 << 20

// Memory is shared by the files of one run. Those that need much of it to be decoded wait for each other.
type Memory struct{ large *semaphore.Weighted }

// NewMemory has room for one decoder with the largest window, or several with smaller ones.
func NewMemory() Memory { return Memory{semaphore.NewWeighted(maxWindow)} }

// Walk is the function Walk for a caller that has many files in work. A visit must not call it.
func (m Memory) Walk(path string, r io.Reader, size int64, visit func(Part, io.Reader) error, unread func(path, reason string)) {
	w := &walker{visit: visit, unread: unread, share: &share{pool: m.large}}
	defer w.share.release()
	w.start(path, r, size)
}

// share is what one file holds of a Memory. A nil share never waits.
type share struct {
	pool *semaphore.Weighted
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
	_ = s.pool.Acquire(context.Background(), size) // fails only when its context ends
	s.held = size
}

func (s *share) release() {
	if s.held > 0 {
		s.pool.Release(s.held)
		s.held = 0
	}
}
