package study

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"pubcheck/internal/data/field"
	"pubcheck/internal/data/record"
	"pubcheck/internal/files/unwrap"
)

// MaxDocument is the largest snapshot, label or task file that is read, after decompression.
const MaxDocument = 256 << 20

// ErrTooLarge refuses a document past MaxDocument.
var ErrTooLarge = errors.New("is larger than 256 MiB, the limit for one JSON document of a study")

// Decode reads one record into a type of this package. It ignores unknown keys, takes the last of
// a repeated key, and reads a lone surrogate as U+FFFD. Its errors quote no value.
func Decode(raw []byte, into any) error {
	lenient := json.JoinOptions(jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))
	err := json.Unmarshal(raw, into, lenient)
	if _, ok := errors.AsType[*json.SemanticError](err); ok {
		// These slow every value down, and few files need them.
		rare := json.JoinUnmarshalers(json.UnmarshalFunc(stringOrDigest), json.UnmarshalFunc(wholeNumber))
		err = json.Unmarshal(raw, into, lenient, json.WithUnmarshalers(rare))
	}
	if wrong, ok := errors.AsType[*json.SemanticError](err); ok {
		return fmt.Errorf("the value at %q has the wrong type", string(wrong.JSONPointer))
	}
	if broken, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		if strings.Count(string(broken.JSONPointer), "/") >= record.MaxDepth {
			return record.ErrTooDeep
		}
		line := 1 + bytes.Count(raw[:min(int(broken.ByteOffset), len(raw))], []byte("\n"))
		return fmt.Errorf("not valid JSON on line %d: %w", line, broken.Err)
	}
	return err
}

// stringOrDigest reads a string that a hash rule has replaced as the empty one.
func stringOrDigest(value []byte, into *string) error {
	if record.KindOf(value) == record.String {
		*into = string(record.Unquote(value))
	} else if record.KindOf(value) != record.Null && !field.IsDigest(value) {
		return errors.New("not a string")
	}
	return nil
}

// wholeNumber reads 12.0 as 12.
func wholeNumber(value []byte, into *int) error {
	if n := record.Float(value); n == math.Trunc(n) && math.Abs(n) <= 1<<53 {
		*into = int(n)
	} else if record.KindOf(value) != record.Null {
		return errors.New("not a whole number")
	}
	return nil
}

// ReadDocument reads all of r, up to MaxDocument, into the space of buffer.
func ReadDocument(r io.Reader, buffer []byte) ([]byte, error) {
	// One buffer that doubles would take four times the limit before the refusal.
	const pieceSize = 8 << 20
	var pieces [][]byte
	for size, room := int64(0), int64(max(pieceSize, cap(buffer))); ; {
		piece := bytes.NewBuffer(buffer[:0])
		n, err := piece.ReadFrom(io.LimitReader(r, room))
		pieces, size = append(pieces, piece.Bytes()), size+n
		switch {
		case size > MaxDocument:
			return nil, ErrTooLarge
		case n == room && err == nil:
			buffer, room = make([]byte, 0, pieceSize+bytes.MinRead), pieceSize
		case len(pieces) == 1:
			return pieces[0], err
		default:
			return bytes.Join(pieces, nil), err
		}
	}
}

// ReadFile reads one document, decompressed. Its errors name the file.
func ReadFile(fsys fs.FS, name string) ([]byte, error) {
	file, err := fsys.Open(name)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	content, err := unwrap.Open(file)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	defer func() { _ = content.Close() }()
	raw, err := ReadDocument(content, nil)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return raw, nil
}

func read[T any](fsys fs.FS, name string) (*T, error) {
	raw, err := ReadFile(fsys, name)
	if err != nil {
		return nil, err
	}
	value := new(T)
	if err := Decode(raw, value); err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return value, nil
}

// ReadSnapshot reads a raw or published snapshot. Its errors name the file.
func ReadSnapshot(fsys fs.FS, name string) (*Snapshot, error) { return read[Snapshot](fsys, name) }

// ReadLabel reads a label. Its errors name the file.
func ReadLabel(fsys fs.FS, name string) (*Label, error) { return read[Label](fsys, name) }

// ReadTasks reads a task file. Its errors name the file.
func ReadTasks(fsys fs.FS, name string) ([]Task, error) {
	raw, err := ReadFile(fsys, name)
	if err != nil {
		return nil, err
	}
	var tasks []Task
	number := 0
	for line := range bytes.Lines(raw) {
		number++
		if len(bytes.TrimSpace(line)) == 0 {
			continue
		}
		var task Task
		if err := Decode(line, &task); err != nil {
			return nil, fmt.Errorf("%s:%d: %w", name, number, err)
		}
		tasks = append(tasks, task)
	}
	return tasks, nil
}
