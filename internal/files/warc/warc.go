// Package warc reads the records of a web archive as a stream, in bounded memory.
package warc

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/textproto"
	"strconv"
	"strings"
)

const maxHeaderBytes = 1 << 20

// ErrNotWARC is the outcome for a file that does not begin with a record.
var ErrNotWARC = errors.New("is not a WARC file")

// Record is one record. Its Block is valid until the visit returns.
type Record struct {
	Header textproto.MIMEHeader
	Block  io.Reader
}

// URI reads a header that holds one. wget puts angle brackets around it, as WARC 1.0's grammar said.
func (r Record) URI(name string) string {
	return strings.TrimSuffix(strings.TrimPrefix(r.Header.Get(name), "<"), ">")
}

// Response parses the block as an HTTP response.
func (r Record) Response() (*http.Response, error) {
	block := bufio.NewReader(r.Block)
	for {
		head, err := readHead(block)
		if err != nil {
			return nil, err
		}
		// Archives of HTTP/2 say "HTTP/2 200", which net/http does not read.
		if version, rest, _ := bytes.Cut(head, []byte(" ")); string(version) == "HTTP/2" || string(version) == "HTTP/3" {
			head = append([]byte("HTTP/1.1 "), rest...)
		}
		reply, err := http.ReadResponse(bufio.NewReader(io.MultiReader(bytes.NewReader(head), block)), nil)
		if err != nil || reply.StatusCode/100 != 1 {
			return reply, err
		}
	}
}

// Each visits the records of a decompressed WARC file. Damage is an error after the good records.
func Each(r io.Reader, visit func(Record) error) error {
	stream := bufio.NewReaderSize(r, 64<<10)
	for number := 1; ; number++ {
		err := next(stream, visit)
		switch {
		case number == 1 && (err == io.EOF || errors.Is(err, ErrNotWARC)):
			return ErrNotWARC
		case err == io.EOF:
			return nil
		case errors.Is(err, ErrNotWARC):
			return fmt.Errorf("record %d does not begin where the one before it ends", number)
		case errors.Is(err, io.ErrUnexpectedEOF):
			return fmt.Errorf("the file is cut short in record %d", number)
		case err != nil:
			return fmt.Errorf("record %d: %w", number, err)
		}
	}
}

func next(stream *bufio.Reader, visit func(Record) error) error {
	for {
		first, err := stream.ReadByte()
		if err != nil {
			return err
		}
		if first != '\r' && first != '\n' {
			_ = stream.UnreadByte() // cannot fail after a read
			break
		}
	}
	if magic, _ := stream.Peek(len("WARC/")); string(magic) != "WARC/" {
		return ErrNotWARC
	}
	head, err := readHead(stream)
	if err != nil {
		return err
	}
	_, fields, _ := bytes.Cut(head, []byte("\n"))
	header, err := textproto.NewReader(bufio.NewReaderSize(bytes.NewReader(fields), len(fields))).ReadMIMEHeader()
	size, sizeErr := strconv.ParseUint(header.Get("Content-Length"), 10, 63)
	if err != nil || sizeErr != nil {
		return errors.New("its header is damaged")
	}
	block := &exactReader{io.LimitedReader{R: stream, N: int64(size)}}
	if err := visit(Record{Header: header, Block: block}); err != nil {
		return err
	}
	_, err = io.Copy(io.Discard, block)
	return err
}

// exactReader fails if the stream ends early, so that half a page never passes for a whole one.
type exactReader struct{ io.LimitedReader }

func (r *exactReader) Read(p []byte) (int, error) {
	n, err := r.LimitedReader.Read(p)
	if err == io.EOF && r.N > 0 {
		err = io.ErrUnexpectedEOF
	}
	return n, err
}

// readHead reads up to and including the first empty line.
func readHead(r *bufio.Reader) ([]byte, error) {
	var head []byte
	for len(head) <= maxHeaderBytes {
		piece, err := r.ReadSlice('\n')
		head = append(head, piece...)
		switch {
		case err == io.EOF:
			return nil, io.ErrUnexpectedEOF
		case err != nil && !errors.Is(err, bufio.ErrBufferFull):
			return nil, err
		case bytes.HasSuffix(head, []byte("\n\r\n")) || bytes.HasSuffix(head, []byte("\n\n")):
			return head, nil
		}
	}
	return nil, errors.New("its header is larger than 1 MiB")
}
