package check

import (
	"io"
	"sync/atomic"

	"pubcheck/internal/output"
)

// meter moves the progress bar while one file is read, by exactly the file's size in all.
type meter struct {
	reader   io.Reader
	left     atomic.Int64
	progress *output.Progress
}

type randomReader interface {
	io.Reader
	io.ReaderAt
}

func newMeter(stored io.Reader, size int64, progress *output.Progress) *meter {
	m := &meter{reader: stored, progress: progress}
	m.left.Store(size)
	if random, ok := stored.(randomReader); ok && progress != nil {
		m.reader = meteredFile{random, m}
	}
	return m
}

func (m *meter) count(n int64) {
	m.progress.Add(n + max(min(m.left.Add(-n), 0), -n))
}

func (m *meter) finish() { m.count(max(m.left.Load(), 0)) }

type meteredFile struct {
	file  randomReader
	meter *meter
}

func (f meteredFile) Read(p []byte) (int, error) {
	n, err := f.file.Read(p)
	f.meter.count(int64(n))
	return n, err
}

func (f meteredFile) ReadAt(p []byte, offset int64) (int, error) {
	n, err := f.file.ReadAt(p, offset)
	f.meter.count(int64(n))
	return n, err
}
