package unwrap

import (
	"bytes"
	"io"
	"os"
)

const largestSpoolInMemory = 2 << 20

// spool keeps bytes for later: in memory while they are few, then in a private temporary file.
type spool struct {
	recent  []byte
	file    *os.File
	flushed int64
	err     error
}

func (s *spool) Write(data []byte) (int, error) {
	if s.err != nil {
		return 0, s.err
	}
	s.recent = append(s.recent, data...)
	if len(s.recent) > largestSpoolInMemory {
		s.flush()
	}
	return len(data), s.err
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
