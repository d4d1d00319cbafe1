package edit

import (
	"io"
	"sync"

	"pubcheck/internal/data/record"
)

// flushSize is how much output is gathered before it is written.
const flushSize = 256 << 10

// maxPooled keeps the buffer of one very large record from staying in memory.
const maxPooled = 4 * window

var outputs = sync.Pool{New: func() any { return new(output) }}

// output is the new form of some pieces.
type output struct {
	bytes   []byte
	scratch []byte
	editor  Editor
	piece   Piece
}

func newOutput(editor Editor) *output {
	o := outputs.Get().(*output)
	*o = output{bytes: o.bytes[:0], scratch: o.scratch, editor: editor}
	return o
}

func (o *output) release() {
	if cap(o.bytes) <= maxPooled {
		*o = output{bytes: o.bytes, scratch: o.scratch}
		outputs.Put(o)
	}
}

func (o *output) addLine(rec *record.Record, cells bool) (err error) {
	o.piece = Piece{Record: *rec, Cells: cells}
	o.bytes, err = edited(o.editor, o.bytes, &o.piece)
	o.bytes = append(o.bytes, '\n')
	return err
}

func (o *output) flush(out io.Writer, last bool) error {
	if err := o.editor.Flush(last); err != nil {
		return err
	}
	err := write(out, o.bytes)
	o.bytes = o.bytes[:0]
	return err
}

func (o *output) flushIfFull(out io.Writer) error {
	if len(o.bytes) < flushSize {
		return nil
	}
	return o.flush(out, false)
}

func editLines(content io.Reader, cells bool, out io.Writer, options Options) error {
	lines := record.Options{Format: record.JSONL}
	if !options.Parallel {
		o := newOutput(options.NewEditor())
		defer o.release()
		err := record.Each(content, lines, func(rec *record.Record) error {
			if err := o.addLine(rec, cells); err != nil {
				return err
			}
			return o.flushIfFull(out)
		})
		if err != nil {
			return err
		}
		return o.flush(out, true)
	}
	return record.Map(content, lines, func(batch *record.Batch) (*output, error) {
		o := newOutput(options.NewEditor())
		for i := range batch.Records {
			if err := o.addLine(&batch.Records[i], cells); err != nil {
				return nil, err
			}
		}
		return o, nil
	}, func(o *output) error {
		defer o.release()
		return o.flush(out, true)
	})
}
