// Package pipeline works on the pieces of a stream on all cores, and hands on the results in order.
package pipeline

import (
	"runtime"
	"sync"
)

const (
	maxWorkers = 16
	// A stream starts with this many pieces in work, and takes on more only while it has to wait for them.
	// Where finishing is the slower side, results would only pile up.
	firstAhead = 2
	// Very large pieces wait for each other past this many bytes.
	maxQueued = 64 << 20
)

// spare limits the pieces that all streams together have in the background.
var spare = sync.OnceValue(func() chan struct{} {
	return make(chan struct{}, min(2*runtime.GOMAXPROCS(0), maxWorkers))
})

// Pipeline belongs to the goroutine that reads the stream, which must call Wait. Its zero value is ready to use.
type Pipeline struct {
	queue  []job
	queued int // bytes
	extra  int // how many pieces may be in work beyond firstAhead
	err    error
}

type job struct {
	size   int
	done   chan struct{}
	finish func() error
}

// Add starts work on a piece of some bytes. Its finish runs after it on this goroutine, in the order of the
// pieces. The first error of a finish is returned from then on, and later ones do not run. The last piece is
// worked on in place, so that a small file starts no goroutine.
func (p *Pipeline) Add(size int, last bool, work func(), finish func() error) error {
	if last || !p.reserve(size) {
		work()
		if p.Wait() == nil {
			p.err = finish()
		}
		return p.err
	}
	j := job{size, make(chan struct{}), finish}
	p.queue, p.queued = append(p.queue, j), p.queued+size
	go func() {
		defer close(j.done)
		work()
	}()
	return p.err
}

// reserve never waits for another stream, which may itself be waiting for this one's reader.
func (p *Pipeline) reserve(size int) bool {
	for len(p.queue) >= firstAhead+p.extra || len(p.queue) > 0 && p.queued+size > maxQueued {
		p.finishOldest()
	}
	for size <= maxQueued {
		select {
		case spare() <- struct{}{}:
			return true
		default:
		}
		if len(p.queue) == 0 {
			break
		}
		p.finishOldest()
	}
	return false
}

// Narrow keeps few pieces in work for now. A finish calls it when results take much memory.
func (p *Pipeline) Narrow() { p.extra = min(p.extra, 1) }

// Wait finishes all pieces.
func (p *Pipeline) Wait() error {
	for len(p.queue) > 0 {
		p.finishOldest()
	}
	return p.err
}

func (p *Pipeline) finishOldest() {
	j := p.queue[0]
	p.queue[0], p.queue = job{}, p.queue[1:]
	select {
	case <-j.done:
	default:
		p.extra++
		<-j.done
	}
	p.queued -= j.size
	if p.err == nil {
		p.err = j.finish()
	}
	<-spare()
}
