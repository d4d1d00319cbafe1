package unwrap

import (
	"bytes"
	"errors"
	"fmt"
	"io"

	"pubcheck/internal/files/unwrap/pdf"
)

// isPDF allows for the few bytes that some tools put before the header.
func isPDF(head []byte) bool {
	i := bytes.Index(head, []byte("%PDF-"))
	return i == 0 || i > 0 && bytes.Contains(head[i:], []byte(" 0 obj")) && !allPrintable(head[i:])
}

// walkPDF visits the text that the pages show, attachments, and the bytes in and between all streams.
func walkPDF(w *walker, at Part, in *input) error {
	if in.random != nil && in.random.Size() <= largestSpoolInMemory {
		in.random = nil // a copy in memory spares several system calls for each stream
	}
	data, err := in.seekable()
	w.fail(at, err)
	document, err := pdf.Open(data, in.inflate, func(text string) {
		if hasText([]byte(text)) {
			in.notes.line(text)
		}
	})
	w.fail(at, pdfError(err))
	var text spool
	var objects []io.Reader
	var end int64
	for i, stream := range document.Streams {
		objects = append(objects, io.NewSectionReader(data, end, stream.Offset-end))
		end = stream.Offset + stream.Length
		kind := document.Kind(stream)
		if kind == pdf.Drawing || w.exhausted() {
			continue
		}
		content, err := document.Open(stream)
		w.fail(at, pdfError(err))
		if err != nil {
			continue
		}
		decoded := &guard{format: "PDF", source: content}
		switch kind {
		case pdf.Attachment:
			w.layer(at.member(fmt.Sprintf("attachment in stream %d", i+1)), in.inner(decoded))
		case pdf.Photo:
			w.layer(at.beside(Extra, "PDF stream"), in.inner(decoded))
		default:
			var page spool // so that it is inflated once
			_, err := io.Copy(&page, decoded)
			w.fail(at, err)
			w.layer(at.beside(Extra, "PDF stream"), in.inner(page.reader()))
			w.fail(at, pdfError(document.Text(stream, page.reader(), charged{&text, in.budget})))
			w.fail(at, page.err)
			_ = page.Close()
		}
		_ = content.Close()
	}
	w.kept(at.beside(Extra, "PDF text"), &text)
	w.emit(at.beside(Extra, "PDF objects"), io.MultiReader(append(objects, io.NewSectionReader(data, end, data.Size()-end))...))
	w.kept(at.beside(Extra, "PDF strings"), &in.notes)
	return w.budget.spend(0)
}

// charged counts what is written as expansion.
type charged struct {
	io.Writer
	budget *budget
}

func (c charged) Write(data []byte) (int, error) {
	if err := c.budget.spend(len(data)); err != nil {
		return 0, err
	}
	return c.Writer.Write(data)
}

// inflate leaves out zlib's header and checksum, which PDF readers ignore and so some writers get wrong.
func (in *input) inflate(r io.Reader) (io.ReadCloser, error) {
	packed := in.inner(r)
	_, _ = packed.Discard(2)
	stream, err := packed.decode(&format{name: "PDF", decode: decodeDeflate})
	if err != nil {
		return nil, errors.Join(err, packed.Close())
	}
	return &layers{Reader: stream, closers: []io.Closer{packed, stream}}, nil
}

func pdfError(err error) error {
	if _, unsupported := errors.AsType[pdf.Unsupported](err); unsupported ||
		errors.Is(err, pdf.ErrEncrypted) || errors.Is(err, pdf.ErrTooComplex) || errors.Is(err, pdf.ErrNoUnicode) {
		return &fault{err}
	}
	return explain("PDF", err)
}
