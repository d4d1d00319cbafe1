// Package pipeline works on the pieces of a stream on all cores, and hands on the results in order.
package pipeline

import (
	"runtime"
	"sync"
)

// Very large pieces wait for each other past this many bytes.
const maxQueued = 64 << 20

// Pipeline belongs to the goroutine that reads the stream. Its zero value is ready to use.
type Pipeline struct {
	queue  []*job
	queued int // bytes
	err    error
}

type job struct {
	size   int
	done   sync.WaitGroup
	finish func() error
}

// Add starts work on a piece of some bytes. Its finish runs after it, in the order of the pieces, during a later
// Add or Wait. The first error of a finish is returned from then on, and later ones do not run. The last piece
// is worked on in place, so that a small file starts no goroutine.
func (p *Pipeline) Add(size int, last bool, work func(), finish func() error) error {
	j := &job{size: size, finish: finish}
	if last {
		work()
	} else {
		j.done.Go(work)
	}
	p.queue, p.queued = append(p.queue, j), p.queued+size
	for len(p.queue) > 2*runtime.GOMAXPROCS(0) || p.queued > maxQueued {
		p.finishOldest()
	}
	return p.err
}

// Wait finishes all pieces.
func (p *Pipeline) Wait() error {
	for len(p.queue) > 0 {
		p.finishOldest()
	}
	return p.err
}

func (p *Pipeline) finishOldest() {
	j := p.queue[0]
	p.queue[0], p.queue = nil, p.queue[1:]
	j.done.Wait()
	p.queued -= j.size
	if p.err == nil {
		p.err = j.finish()
	}
}
