package unwrap

import (
	"bytes"
	"io"
	"os"
	"slices"
	"sync"
)

const largestSpoolInMemory = 2 << 20

// spool keeps bytes for later: in memory while they are few, then in a private temporary file.
type spool struct {
	recent  []byte
	file    *os.File
	flushed int64
	err     error
}

var spoolBuffers sync.Pool

// room gives the free end of recent, which has at least that many bytes.
func (s *spool) room(size int) []byte {
	if s.recent == nil {
		if used, ok := spoolBuffers.Get().(*[]byte); ok {
			s.recent = (*used)[:0]
		}
	}
	if cap(s.recent)-len(s.recent) < size {
		s.recent = slices.Grow(s.recent, max(size, min(len(s.recent), largestSpoolInMemory/2)))
	}
	return s.recent[len(s.recent):cap(s.recent)]
}

// add keeps the first bytes of the room.
func (s *spool) add(n int) {
	s.recent = s.recent[:len(s.recent)+n]
	if len(s.recent) > largestSpoolInMemory {
		s.flush()
	}
}

func (s *spool) Write(data []byte) (int, error) {
	if s.err != nil {
		return 0, s.err
	}
	s.add(copy(s.room(len(data)), data))
	return len(data), s.err
}

// ReadFrom spares io.Copy a buffer of its own.
func (s *spool) ReadFrom(r io.Reader) (total int64, err error) {
	for err == nil && s.err == nil {
		var n int
		n, err = r.Read(s.room(bufferSize))
		s.add(n)
		total += int64(n)
	}
	if err == nil || err == io.EOF {
		return total, s.err
	}
	return total, err
}

// line keeps a piece of text. A failure shows in err.
func (s *spool) line(text string) {
	if text != "" {
		_, _ = s.Write([]byte(text + "\n"))
	}
}

func (s *spool) flush() {
	var err error
	if s.file == nil {
		s.file, err = os.CreateTemp("", "pubcheck-")
		if err == nil {
			// Where the system allows it, a killed run leaves no private data behind.
			_ = os.Remove(s.file.Name())
		}
	}
	if err == nil {
		var n int
		n, err = s.file.Write(s.recent)
		s.flushed += int64(n)
		s.recent = s.recent[:0]
	}
	if err != nil {
		s.err = faultf("cannot write a temporary file (%v); set TMPDIR to a folder with room", err)
	}
}

func (s *spool) empty() bool { return s.flushed == 0 && len(s.recent) == 0 }

func (s *spool) reader() *io.SectionReader {
	if s.file == nil {
		return sectionOf(s.recent)
	}
	if s.err == nil {
		s.flush()
	}
	return io.NewSectionReader(s.file, 0, s.flushed)
}

func (s *spool) Close() error {
	file := s.file
	if s.recent != nil {
		spoolBuffers.Put(new(s.recent))
	}
	*s = spool{}
	if file == nil {
		return nil
	}
	defer func() { _ = os.Remove(file.Name()) }()
	return file.Close()
}

func sectionOf(data []byte) *io.SectionReader {
	return io.NewSectionReader(bytes.NewReader(data), 0, int64(len(data)))
}
