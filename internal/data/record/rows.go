package record

import (
	"bytes"
	"cmp"
	"io"
	"slices"
	"sync"

	"pubcheck/internal/data/pipeline"
)

// MapRows reads the rest of a table in batches. It calls work on all cores, and emit with each result in the
// file's order on the calling goroutine. A batch's bytes are valid until its emit returns. The first *Fault
// ends the reading, after the rows before it were emitted.
func MapRows[T any](t *Table, work func([]Row) (T, error), emit func(T) error) error {
	var p pipeline.Pipeline
	for last := false; !last; {
		b := rowBatches.Get().(*rowBatch)
		b.rows, b.cells, b.data, b.err = b.rows[:0], b.cells[:0], b.data[:0], nil
		block := t.takeBlock(b)
		if block == nil {
			b.copyRows(t)
		}
		last = b.err != nil
		var result T
		var err error
		stop := p.Add(len(b.data), last, func() {
			if block != nil {
				b.cutRows(block)
			}
			result, err = work(b.rows)
		}, func() error {
			defer b.release()
			if err == nil {
				err = emit(result)
			}
			if isEnd(b.err) {
				return err
			}
			return cmp.Or(err, b.err)
		})
		last = last || stop != nil
	}
	return p.Wait()
}

type rowBatch struct {
	rows  []Row
	cells [][]byte
	data  []byte
	err   error // after the rows
}

var rowBatches = sync.Pool{New: func() any { return &rowBatch{data: make([]byte, 0, batchSize)} }}

func (b *rowBatch) release() {
	if cap(b.data) == batchSize {
		rowBatches.Put(b)
	}
}

// takeBlock moves whole lines without a quote into a batch, and returns a table of them for another goroutine.
// Where there is a quote, only cutting the cells tells where a row ends; it then returns nil.
func (t *Table) takeBlock(b *rowBatch) *Table {
	s := &t.rows
	if t.given != nil || !t.started && t.HeaderLine == 0 {
		return nil
	}
	if s.readErr == nil && s.pos > 0 {
		s.refill()
	}
	lines := s.buffer[s.pos:min(len(s.buffer), s.pos+batchSize)]
	lines = lines[:bytes.LastIndexByte(lines, s.newline)+1]
	if len(lines) == 0 || s.readErr != nil || bytes.IndexByte(lines, '"') >= 0 {
		return nil
	}
	b.data = append(b.data, lines...)
	block := *t
	block.rows = splitter{buffer: b.data, readErr: io.EOF, line: s.line, separator: s.separator, newline: s.newline}
	s.pos, s.line, s.width = s.pos+len(lines), s.line+bytes.Count(lines, []byte{s.newline}), len(t.Columns)
	return &block
}

// cutRows reads a table whose cells all lie in the batch's own bytes.
func (b *rowBatch) cutRows(block *Table) {
	for {
		row, err := block.Next()
		if err != nil {
			b.err = err
			return
		}
		start := len(b.cells)
		b.cells = append(b.cells, row.Cells...)
		row.Cells = slices.Clip(b.cells[start:])
		b.rows = append(b.rows, row)
	}
}

func (b *rowBatch) copyRows(t *Table) {
	keep := func(text []byte) []byte {
		b.data = append(b.data, text...)
		return slices.Clip(b.data[len(b.data)-len(text):])
	}
	for len(b.data) < batchSize*3/4 && len(b.rows) < batchRecords {
		row, err := t.Next()
		if err != nil {
			b.err = err
			return
		}
		start := len(b.cells)
		for _, cell := range row.Cells {
			b.cells = append(b.cells, keep(cell))
		}
		b.rows = append(b.rows, Row{slices.Clip(b.cells[start:]), row.Line, keep(row.Text)})
	}
}
