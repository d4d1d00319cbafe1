package unwrap

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"slices"
)

// Open gives the Content of a file that holds one stream. Damage is an error after the good bytes.
// Close does not close r, which must stand at its start if it is an io.ReaderAt.
func Open(r io.Reader) (io.ReadCloser, error) { return OpenContent("", r) }

// OpenContent is Open for a file whose name is known, and so may be Brotli.
func OpenContent(name string, r io.Reader) (io.ReadCloser, error) {
	content := new(layers)
	if err := content.open(name, r); err != nil {
		_ = content.Close()
		return nil, err
	}
	return content, nil
}

// OpenFile is Open for the results of opening a file, as in OpenFile(fsys.Open(name)). Close closes the file too.
func OpenFile(file io.ReadCloser, err error) (io.ReadCloser, error) {
	name := ""
	if named, ok := file.(interface{ Stat() (fs.FileInfo, error) }); ok && err == nil {
		if info, err := named.Stat(); err == nil {
			name = info.Name()
		}
	}
	return OpenNamed(name, file, err)
}

// OpenNamed is OpenFile for a file that cannot tell its own name.
func OpenNamed(name string, file io.ReadCloser, err error) (io.ReadCloser, error) {
	if err != nil {
		return nil, err
	}
	content := &layers{closers: []io.Closer{file}}
	if err := content.open(name, file); err != nil {
		_ = content.Close()
		return nil, err
	}
	return content, nil
}

func (l *layers) open(name string, r io.Reader) error {
	in := openStored(r, sizeOf(r))
	l.closers = append(l.closers, in)
	for {
		f := in.identifyNamed(name)
		switch {
		case f == nil || f.signs != nil || f.walk != nil && !f.archive:
			l.Reader = in.asUTF8(in.Reader)
			return nil
		case f.archive:
			return faultf("it is a %s archive, not one file; unpack it first", f.name)
		case f.decode == nil:
			return f.refuse()
		}
		stream, err := in.decode(f)
		if err != nil {
			return err
		}
		l.closers = append(l.closers, stream)
		if rows, ok := stream.Closer.(*parquetRows); ok {
			l.Reader, l.parquet = stream, rows.table.file
			return nil
		}
		in = in.inner(whole{stream, in, f})
		in.decompressed = true
		l.closers = append(l.closers, in)
	}
}

// ReadAll reads r to its end, or refuses it if it is longer than limit, a whole number of MiB.
func ReadAll(r io.Reader, limit int) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(r, int64(limit)+1))
	if len(data) > limit {
		return nil, fmt.Errorf("it is larger than the limit of %d MiB", limit>>20)
	}
	return data, err
}

func sizeOf(r io.Reader) int64 {
	switch r := r.(type) {
	case interface{ Size() int64 }:
		return r.Size()
	case interface{ Stat() (fs.FileInfo, error) }:
		if info, err := r.Stat(); err == nil && info.Mode().IsRegular() {
			return info.Size()
		}
	}
	return -1
}

// whole reads a stream that must be all of its input.
type whole struct {
	stream io.Reader
	outer  *input
	format *format
}

func (w whole) Read(buffer []byte) (int, error) {
	n, err := w.stream.Read(buffer)
	if err != io.EOF {
		return n, err
	}
	if more, err := w.outer.skipPadding(); err != nil {
		return n, err
	} else if more {
		return n, faultf("other bytes follow the end of the %s data; write the file again", w.format.name)
	}
	return n, io.EOF
}

type layers struct {
	io.Reader
	closers []io.Closer
	parquet *parquetFile // set if the content is its rows
}

func (l *layers) Close() (err error) {
	for _, closer := range slices.Backward(l.closers) {
		err = errors.Join(err, closer.Close())
	}
	l.Reader, l.closers = &guard{err: fs.ErrClosed}, nil
	return err
}
