package record

import (
	"bytes"
	"io"
	"slices"
)

// readLines sends JSON Lines in batches of whole lines, which the workers cut up.
func readLines(r io.Reader, opts Options, at *selector, send sender) error {
	b, line := newBatch(), 1
	for {
		var err error
		b.data, err = Fill(r, b.data)
		end := bytes.LastIndexByte(b.data, '\n') + 1
		switch {
		case line == 1 && isIndented(b.data[:end]):
			const message = "a value runs over several lines, so this is not JSON Lines; name the file .json or set `format: json`"
			return &Fault{Line: 1, Message: message}
		case isEnd(err):
			b.prepare = splitLines(line, opts, at)
			return send(b, true)
		case err != nil:
			b.data, b.prepare = b.data[:end], splitLines(line, opts, at)
			if sendErr := send(b, true); sendErr != nil {
				return sendErr
			}
			return err
		case end == 0 && len(b.data) >= LongLine && (opts.Pieces && at == nil || opts.skips(b.data)):
			r, err = passLongLine(b.data, r, line, opts, send)
			if err != nil {
				return err
			}
			b, line = newBatch(), line+1
			continue
		case end == 0 && len(b.data) > MaxSize:
			return tooLarge(line)
		case end == 0:
			b.data = grow(b.data)
			continue
		}
		following := newBatch()
		following.data = append(following.data, b.data[end:]...)
		b.data, b.prepare = b.data[:end], splitLines(line, opts, at)
		line += bytes.Count(b.data, []byte{'\n'})
		if err := send(b, false); err != nil {
			return err
		}
		b = following
	}
}

// isIndented reports whether the first line is a lone bracket, as in JSON that is laid out for reading.
func isIndented(text []byte) bool {
	first, _, _ := bytes.Cut(text, []byte{'\n'})
	first = trimEnd(first)
	return string(first) == "[" || string(first) == "{"
}

// Fill reads until the buffer's capacity is used. Unlike io.ReadFull, it keeps the end of the
// input apart from a decompressor's io.ErrUnexpectedEOF.
func Fill(r io.Reader, buffer []byte) ([]byte, error) {
	for len(buffer) < cap(buffer) {
		n, err := r.Read(buffer[len(buffer):cap(buffer)])
		buffer = buffer[:len(buffer)+n]
		if err != nil {
			return buffer, err
		}
	}
	return buffer, nil
}

// grow doubles a buffer, to little more than the largest record.
func grow(buffer []byte) []byte {
	size := 2 * cap(buffer)
	if size >= MaxSize {
		size = max(MaxSize, len(buffer)) + batchSize
	}
	return append(make([]byte, 0, size), buffer...)
}

func splitLines(line int, opts Options, at *selector) func(*Batch) error {
	return func(b *Batch) error {
		if opts.skips(b.data) {
			return nil
		}
		for rest := b.data; len(rest) > 0; line++ {
			var text []byte
			text, rest, _ = bytes.Cut(rest, []byte{'\n'})
			indent := 0
			for indent < len(text) && isSpace(text[indent]) {
				indent++
			}
			text = slices.Clip(trimEnd(text[indent:]))
			switch {
			case len(text) == 0:
			case at == nil:
				b.Records = append(b.Records, Record{Raw: text, Line: line, Column: indent + 1})
			default:
				w := walker{buffer: text, readErr: io.EOF, line: line, column: indent + 1, yield: func(rec Record) error {
					b.Records = append(b.Records, rec)
					return nil
				}}
				if err := w.document(Options{}, at); err != nil {
					return err
				}
			}
		}
		return nil
	}
}

func trimEnd(text []byte) []byte {
	for len(text) > 0 && isSpace(text[len(text)-1]) {
		text = text[:len(text)-1]
	}
	return text
}

// isEnd reports whether the input ended where it should. A decompressor that meets the end too early
// wraps io.EOF in its error, and that is no such end.
func isEnd(err error) bool {
	return err == io.EOF //nolint:errorlint // errors.Is would unwrap
}
