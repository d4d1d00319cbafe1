// Package record reads rows, with their positions, from the decoded content of data files.
//
// Map and Each cut JSON and JSON Lines into records; a Scanner walks one record and checks its syntax
// in the same pass. A Table reads CSV, TSV and white-space text.
package record

import (
	"fmt"
	"io"
	"path"
	"slices"
	"strings"

	"pubcheck/internal/files/unwrap"
	"pubcheck/internal/text/suggest"
)

// Format is the way that a file holds its rows.
type Format string

// The formats. Parquet arrives from package unwrap as JSON Lines.
const (
	JSON    Format = "json"
	JSONL   Format = "jsonl"
	CSV     Format = "csv"
	TSV     Format = "tsv"
	Text    Format = "txt"
	Parquet Format = "parquet"
)

// Limits on one record.
const (
	MaxSize  = 256 << 20
	MaxDepth = 1000
)

// Tabular reports whether the format is read with a Table, and not with Map or Each.
func (f Format) Tabular() bool { return f == CSV || f == TSV || f == Text }

// ParseFormat reads the value of a `format` key.
func ParseFormat(name string) (Format, error) {
	known := []string{string(JSON), string(JSONL), string(CSV), string(TSV), string(Text), string(Parquet)}
	switch lower := strings.ToLower(name); {
	case slices.Contains(known, lower):
		return Format(lower), nil
	case lower == "ndjson" || lower == "jsonlines":
		return JSONL, nil
	}
	return "", fmt.Errorf("unknown format %q%s", name, suggest.Hint(name, known))
}

// FormatOf gives the format that a file's extension names, less any compression, or "".
func FormatOf(name string) Format {
	switch strings.ToLower(path.Ext(Uncompressed(name))) {
	case ".json":
		return JSON
	case ".jsonl", ".ndjson", ".jsonlines":
		return JSONL
	case ".csv":
		return CSV
	case ".tsv", ".tab":
		return TSV
	case ".txt":
		return Text
	case ".parquet":
		return Parquet
	}
	return ""
}

// Uncompressed returns a file's name without the extension of its compression.
func Uncompressed(name string) string { return unwrap.Uncompressed(name) }

// NewTable is OpenTable for a format.
func NewTable(r io.Reader, format Format, header []string) (*Table, error) {
	separators := map[Format]string{CSV: ",;\t|", TSV: "\t,;|", Text: " "}[format]
	return OpenTable(r, TableOptions{Separators: separators, Header: header, Literal: true})
}
