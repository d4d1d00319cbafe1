package unwrap

import (
	"io"
	"sync"

	"github.com/klauspost/compress/gzip"
)

const gzipMagic = "\x1f\x8b\x08"

var gzipReaders sync.Pool

// gzipStream joins the members of a gzip file, and keeps what their headers say.
type gzipStream struct {
	in       *input
	member   *gzip.Reader
	lastName string
}

func decodeGzip(in *input) (io.ReadCloser, error) {
	member, ok := gzipReaders.Get().(*gzip.Reader)
	if !ok {
		member = new(gzip.Reader)
	}
	stream := &gzipStream{in: in, member: member}
	return stream, stream.next()
}

func (s *gzipStream) next() error {
	if err := s.member.Reset(s.in.Reader); err == io.EOF {
		return io.ErrUnexpectedEOF
	} else if err != nil {
		return err
	}
	s.member.Multistream(false)
	if s.member.Name != s.lastName {
		s.lastName = s.member.Name
		s.in.names.line(s.member.Name)
	}
	s.in.notes.line(s.member.Comment)
	if hasText(s.member.Extra) {
		s.in.notes.line(string(s.member.Extra))
	}
	return nil
}

func (s *gzipStream) Read(buffer []byte) (n int, err error) {
	for n == 0 && err == nil && len(buffer) > 0 {
		n, err = s.member.Read(buffer)
		if err == io.EOF && s.in.startsWith(gzipMagic) {
			err = s.next()
		}
	}
	return n, err
}

func (s *gzipStream) Close() error {
	gzipReaders.Put(s.member)
	return nil
}
