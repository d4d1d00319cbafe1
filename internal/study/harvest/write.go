package harvest

import (
	"bufio"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/klauspost/compress/gzip"
)

// WriteFile writes a file and makes its folders.
func WriteFile(name string, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(name), 0o755); err != nil {
		return err
	}
	return os.WriteFile(name, data, 0o644)
}

// WriteJSON writes one indented value, and returns the file's size.
func WriteJSON(name string, value any, indent string) (int64, error) {
	text, err := json.Marshal(value, json.Deterministic(true), jsontext.WithIndent(indent))
	if err != nil {
		return 0, err
	}
	return int64(len(text)) + 1, WriteFile(name, append(text, '\n'))
}

// Lines is a JSON Lines file that is being written. After an error it writes no more.
type Lines struct {
	Bytes int64 // written so far, before compression
	out   io.Writer
	err   error
}

// WriteLines writes the values that fill adds, with gzip if the name ends in .gz, and returns their size.
func WriteLines(name string, fill func(*Lines)) (size int64, err error) {
	if err := os.MkdirAll(filepath.Dir(name), 0o755); err != nil {
		return 0, err
	}
	file, err := os.Create(name)
	if err != nil {
		return 0, err
	}
	buffer := bufio.NewWriterSize(file, 1<<20)
	defer func() { err = errors.Join(err, buffer.Flush(), file.Close()) }()
	lines := Lines{out: buffer}
	if strings.HasSuffix(name, ".gz") {
		compressor := gzip.NewWriter(buffer)
		defer func() { err = errors.Join(err, compressor.Close()) }()
		lines.out = compressor
	}
	fill(&lines)
	return lines.Bytes, lines.err
}

// Add writes one line.
func (l *Lines) Add(value any) {
	if l.err != nil {
		return
	}
	var text []byte
	text, l.err = json.Marshal(value, json.Deterministic(true))
	if l.err == nil {
		l.Bytes += int64(len(text)) + 1
		_, l.err = l.out.Write(append(text, '\n'))
	}
}

// More reports whether the file is still below size bytes, and can be written.
func (l *Lines) More(size int) bool { return l.err == nil && l.Bytes < int64(size) }
