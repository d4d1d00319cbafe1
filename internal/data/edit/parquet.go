package edit

import (
	"bytes"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"slices"
	"unicode/utf8"

	"github.com/parquet-go/parquet-go"

	"pubcheck/internal/data/record"
)

// rowGroupSize is how many bytes of rows, as JSON, the writer holds before it ends a row group.
const rowGroupSize = 16 << 20

// typeKey is a key under which a library keeps the types of a table's columns.
type typeKey struct {
	key     string
	lenient bool // its readers cope with a column that is gone
}

var typeMetadata = [...]typeKey{{"ARROW:schema", false}, {"huggingface", false}, {"pandas", true}}

// parquetCopy reads a file twice, in step: as JSON for the editor, and as values for the writer.
// So a value that the editor leaves alone is never converted.
type parquetCopy struct {
	editor Editor
	binary func(pattern string, value []byte) error
	leaves []*leaf
	rows   parquet.RowReader
	writer *parquet.GenericWriter[any]

	read    [1]parquet.Row
	row     parquet.Row
	after   []byte
	pending int // bytes since the last row group
}

func editParquet(stored fs.File, rows io.Reader, out io.Writer, options Options) (err error) {
	defer func() {
		// The library panics on some damaged files.
		if problem := recover(); problem != nil {
			err = fmt.Errorf("the Parquet data cannot be written again: %v", problem)
		}
	}()
	file, err := openParquet(stored)
	if err != nil {
		return err
	}
	p := &parquetCopy{editor: options.NewEditor(), binary: options.Binary}
	root, complete := p.keepColumns(file)
	if root == nil {
		return errors.New("no column would be left")
	}
	settings := []parquet.WriterOption{
		parquet.NewSchema(file.Root().Name(), root), parquet.Compression(&parquet.Snappy), parquet.DataPageVersion(1),
	}
	settings = append(settings, keptMetadata(file, complete, options.Warn)...)
	reader := parquet.NewReader(file)
	defer func() { _ = reader.Close() }()
	p.rows, p.writer = reader, parquet.NewGenericWriter[any](out, settings...)
	if err := record.Each(rows, record.Options{Format: record.JSONL}, p.copyRow); err != nil {
		return err
	}
	if err := p.editor.Flush(true); err != nil {
		return err
	}
	return p.writer.Close()
}

// keptMetadata leaves out all but the columns' types. No editor sees the rest, such as pandas' attrs.
func keptMetadata(file *parquet.File, complete bool, warn func(string)) (kept []parquet.WriterOption) {
	var others []string
	for _, entry := range file.Metadata().KeyValueMetadata {
		if !slices.ContainsFunc(typeMetadata[:], func(m typeKey) bool { return m.key == entry.Key }) {
			others = append(others, entry.Key)
		}
	}
	for _, m := range typeMetadata {
		value, exists := file.Lookup(m.key)
		switch {
		case !exists || !complete && !m.lenient:
		case !repeatsOthers(m.key, value, others):
			kept = append(kept, parquet.KeyValueMetadata(m.key, value))
		case warn != nil:
			warn("left out: the metadata " + m.key + ", which holds more than the types of the columns")
		}
	}
	return kept
}

// repeatsOthers reports whether a library has copied the file's other metadata into its own.
func repeatsOthers(key, value string, others []string) bool {
	if key == "pandas" {
		attributes, _ := record.Find([]byte(value), "/attributes")
		return len(attributes) > len("{}")
	}
	schema, _ := base64.StdEncoding.DecodeString(value) // Arrow's; any other gives next to nothing
	return slices.ContainsFunc(others, func(other string) bool { return bytes.Contains(schema, []byte(other+"\x00")) })
}

func openParquet(stored fs.File) (*parquet.File, error) {
	info, err := stored.Stat()
	if err != nil {
		return nil, err
	}
	var magic [4]byte
	random, ok := stored.(io.ReaderAt)
	if ok {
		_, _ = random.ReadAt(magic[:], 0) // a short file has no magic
	}
	if string(magic[:]) != "PAR1" {
		return nil, errors.New("it is not a plain Parquet file; if it is compressed as a whole, decompress it first")
	}
	return parquet.OpenFile(random, info.Size(), parquet.SkipPageIndex(true), parquet.SkipBloomFilters(true))
}

func (p *parquetCopy) copyRow(rec *record.Record) (err error) {
	p.after, err = edited(p.editor, p.after[:0], &Piece{Record: *rec, Cells: true})
	if err != nil {
		return err
	}
	if n, err := p.rows.ReadRows(p.read[:]); n == 0 {
		return fmt.Errorf("row %d cannot be read: %w", rec.Line, err)
	}
	before, after := newValue(rec.Raw), newValue(p.after)
	changed := !bytes.Equal(rec.Raw, p.after)
	p.row = p.row[:0]
	p.read[0].Range(func(column int, values []parquet.Value) bool {
		leaf := p.leaves[column]
		if leaf.removed {
			return true
		}
		start := len(p.row)
		for _, value := range values {
			p.row = append(p.row, value.Level(value.RepetitionLevel(), value.DefinitionLevel(), leaf.index))
		}
		if changed {
			_, err = leaf.update(p.row[start:], leaf.steps, before, after)
		}
		if err == nil {
			err = p.showBinaries(leaf, p.row[start:])
		}
		if err != nil {
			err = fmt.Errorf("row %d, at %s: %w", rec.Line, leaf.pointer(), err)
		}
		return err == nil
	})
	if err != nil {
		return err
	}
	if _, err := p.writer.WriteRows([]parquet.Row{p.row}); err != nil {
		return err
	}
	p.pending += max(len(p.after), len(rec.Raw))
	if p.pending < rowGroupSize {
		return nil
	}
	p.pending = 0
	return errors.Join(p.editor.Flush(false), p.writer.Flush())
}

func (p *parquetCopy) showBinaries(l *leaf, values []parquet.Value) error {
	if p.binary == nil || l.column.Type().Kind() != parquet.ByteArray {
		return nil
	}
	for _, value := range values {
		data := value.ByteArray()
		if utf8.Valid(data) && bytes.IndexByte(data, 0) < 0 {
			continue
		}
		if err := p.binary(l.pointer(), data); err != nil {
			return err
		}
	}
	return nil
}
