package unwrap

import (
	"io"
	"runtime"
	"runtime/debug"
	"sync"
)

// What xz and zstd need at their usual levels. Every file in work may hold this much.
const usualWindow = 8 << 20

var (
	// largeMemory is held by the one file that may have more.
	largeMemory sync.Mutex
	// firstTurn ends the allowance for garbage that a program may have given itself at its start.
	firstTurn sync.Once
)

// WalkInTurn is Walk for a caller that has many files in work. Those that need much memory to be
// decoded wait for each other, so a visit must not call it.
func WalkInTurn(path string, r io.Reader, size int64, visit func(Part, io.Reader) error, unread func(path, reason string)) {
	w := &walker{visit: visit, unread: unread, turn: new(turn)}
	w.start(path, r, size)
	w.turn.end(w.budget)
}

// turn is one file's claim on largeMemory. A nil turn never waits.
type turn struct {
	held      bool
	gcPercent int
}

// need is called before a decoder takes that many bytes.
func (t *turn) need(size int64) {
	if t == nil || t.held || size <= usualWindow {
		return
	}
	largeMemory.Lock()
	firstTurn.Do(debug.FreeOSMemory)
	// By default the collector would let garbage grow as large as the window.
	t.held, t.gcPercent = true, debug.SetGCPercent(5)
}

// end gives the memory back, unless the file was too small to touch it: the next may then use its decoder.
func (t *turn) end(file *budget) {
	if !t.held {
		return
	}
	if file.expanded.Load() > usualWindow {
		runtime.GC() // a pooled decoder survives one collection
		debug.FreeOSMemory()
	}
	debug.SetGCPercent(t.gcPercent)
	largeMemory.Unlock()
}
