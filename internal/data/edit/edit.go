// Package edit writes a data file again with some of its values changed. Whatever the format, an
// Editor sees JSON, a piece at a time, so memory does not grow with the file.
package edit

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"io/fs"
	"strings"

	"pubcheck/internal/data/record"
	"pubcheck/internal/data/source"
	"pubcheck/internal/files/ospath"
	"pubcheck/internal/files/unwrap"
)

// Piece is a line of JSON Lines, a row of a table as an object, a JSON document, or some neighbouring
// children of a large array or object, between its brackets. Its syntax may be unchecked.
type Piece struct {
	record.Record
	Path    record.Path // from the top of the document to the piece
	Partial bool        // the array or object has more children, in other pieces
	First   int         // the index that the piece's first element has in a partial array
	// Cells is set for a row of a table. A cell cannot change its type, so an object that replaces a
	// string is stored as its JSON text, and is read back as a string.
	Cells bool
}

// Editor is given the pieces of a file in order, by one goroutine at a time.
type Editor interface {
	// Edit appends the new form of a piece to out. It may append nothing if no file is written.
	Edit(out []byte, piece *Piece) ([]byte, error)
	// Splits reports whether the large array or object at a path, of which it sees the start, may be
	// given in several pieces.
	Splits(path record.Path, kind record.Kind, start []byte) bool
	// Removes reports whether every row of a table loses a column. In its path, * is each element of a list.
	Removes(column []string) bool
	// Flush is called after some pieces, in the file's order, on the goroutine that called File.
	Flush(last bool) error
}

// Options say how a file is edited.
type Options struct {
	// NewEditor is called once; with Parallel, once for each batch of JSON Lines, from all cores.
	NewEditor func() Editor
	Parallel  bool
	// OneValue refuses JSON Lines under the name of a JSON document.
	OneValue bool
	// ElementLines starts each element of a document that is an array on its own line.
	ElementLines bool
	// Binary, which may be nil, may refuse a value of Parquet that is written again but is no text, so
	// that no piece shows it.
	Binary func(pattern string, value []byte) error
	// Warn, which may be nil, hears of a part of the file that is not written again.
	Warn func(message string)
}

// Editable reports whether a name is that of JSON, JSON Lines, CSV, TSV or Parquet, compressed or not.
func Editable(name string) bool {
	if strings.HasPrefix(name[strings.LastIndexAny(name, "/!")+1:], "._") {
		return false // what macOS keeps beside a file
	}
	format := source.FormatOf(name)
	return IsJSON(name) || format == source.CSV || format == source.TSV || format == source.Parquet
}

// IsJSON reports whether a name is that of JSON or JSON Lines.
func IsJSON(name string) bool {
	format := source.FormatOf(name)
	return format == source.JSON || format == source.JSONL
}

// File edits a file into out, in UTF-8 and without compression. If out is nil, it only reads.
func File(fsys fs.FS, name string, out io.Writer, options Options) error {
	file, err := fsys.Open(name)
	content, err := unwrap.OpenNamed(name, file, err)
	if err != nil {
		return ospath.Cause(err)
	}
	defer func() { _ = content.Close() }()
	if source.FormatOf(name) == source.Parquet && out != nil {
		return editParquet(file, content, out, options)
	}
	return Content(content, name, out, options)
}

// Content is File for what package unwrap reads from a file. It cannot write Parquet.
func Content(content io.Reader, name string, out io.Writer, options Options) error {
	switch format := source.FormatOf(name); format {
	case source.JSON:
		return editDocument(content, out, options)
	case source.CSV, source.TSV:
		return editTable(content, format, out, options)
	default:
		return editLines(content, format == source.Parquet, out, options)
	}
}

// Compress compresses what fill writes, if the name asks for that.
func Compress(name string, out io.Writer, fill func(io.Writer) error) error {
	compression := unwrap.CompressionOf(name)
	if compression == nil {
		return fill(out)
	}
	if compression.NewWriter == nil {
		return fmt.Errorf("%s can be read but not written; use gzip", compression.Name)
	}
	buffered := bufio.NewWriterSize(out, 64<<10)
	compressed, err := compression.NewWriter(buffered)
	if err != nil {
		return err
	}
	return cmp.Or(fill(compressed), compressed.Close(), buffered.Flush())
}

// Reader completes an Editor that removes no column and has nothing to flush.
type Reader struct{}

// Splits allows every split.
func (Reader) Splits(record.Path, record.Kind, []byte) bool { return true }

// Removes keeps every column.
func (Reader) Removes([]string) bool { return false }

// Flush does nothing.
func (Reader) Flush(bool) error { return nil }

// edited appends the new form of a piece, and refuses one that no command could read again.
func edited(editor Editor, out []byte, piece *Piece) ([]byte, error) {
	start := len(out)
	out, err := editor.Edit(out, piece)
	if err == nil && len(out)-start > record.MaxSize {
		return nil, tooLarge(piece.Line, "would grow")
	}
	return out, err
}

func tooLarge(line int, verb string) *record.Fault {
	message := fmt.Sprintf("a record %s larger than the limit of %d MiB; split it into rows", verb, record.MaxSize>>20)
	return &record.Fault{Kind: record.Limit, Line: line, Message: message}
}

func write(out io.Writer, data []byte) error {
	if out == nil || len(data) == 0 {
		return nil
	}
	_, err := out.Write(data)
	return err
}
