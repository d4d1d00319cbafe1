package source

import (
	"cmp"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"

	"pubcheck/internal/data/record"
	"pubcheck/internal/files/unwrap"
)

// Format is a way in which a file holds its rows.
type Format struct {
	Name string
	// Tabular formats give a Table, and the others JSON records.
	Tabular bool

	extensions []string
	// AlwaysData is set if files of the format are data wherever they lie. Text, YAML and spreadsheets often are not.
	AlwaysData bool
	// hasAt is set if the option at applies to it.
	hasAt bool
	// separators are those that delimited text may have, the likeliest first.
	separators string
	// container is set if its reader wants the file as it is stored.
	container bool
}

// The formats.
var (
	JSON    = &Format{Name: "json", extensions: []string{".json"}, AlwaysData: true, hasAt: true}
	JSONL   = &Format{Name: "jsonl", extensions: []string{".jsonl", ".ndjson", ".jsonlines"}, AlwaysData: true, hasAt: true}
	Parquet = &Format{Name: "parquet", extensions: []string{".parquet", ".pq"}, AlwaysData: true, hasAt: true}
	YAML    = &Format{Name: "yaml", extensions: []string{".yaml", ".yml"}, hasAt: true}
	Pandas  = &Format{Name: "pandas"}
	CSV     = &Format{Name: "csv", Tabular: true, extensions: []string{".csv"}, AlwaysData: true, separators: ",;\t|"}
	TSV     = &Format{Name: "tsv", Tabular: true, extensions: []string{".tsv", ".tab"}, AlwaysData: true, separators: "\t,;|"}
	Txt     = &Format{Name: "txt", Tabular: true, extensions: []string{".txt"}, separators: " \t,;|"}
	XLSX    = &Format{Name: "xlsx", Tabular: true, extensions: []string{".xlsx", ".xlsm"}, hasAt: true, container: true}
	Log     = &Format{Name: "log", Tabular: true}
)

var formats = []*Format{JSON, JSONL, Parquet, YAML, Pandas, CSV, TSV, Txt, XLSX, Log}

// reader turns one file into rows, and visits them.
type reader func(s *Source, rows *Rows, content io.Reader, visit func(*Rows) error) error

func (f *Format) reader() reader {
	switch f {
	case JSON:
		return readJSON
	case JSONL, Parquet:
		return readLines
	case YAML:
		return readYAML
	case Pandas:
		return readPandas
	case XLSX:
		return readSheets
	case Log:
		return readLog
	}
	return readTable
}

// OpenTable opens delimited text of which nothing is declared. Errors are those of record.OpenTable.
func (f *Format) OpenTable(content io.Reader) (*record.Table, error) {
	return record.OpenTable(content, record.TableOptions{Separators: f.separators})
}

func (f *Format) String() string { return f.Name }

func formatNames() []string {
	var names []string
	for _, format := range formats {
		if format != Log {
			names = append(names, format.Name)
		}
	}
	return names
}

// FormatOf gives the format that a file's extension names, less any compression, or nil.
func FormatOf(name string) *Format {
	extension := strings.ToLower(path.Ext(unwrap.Uncompressed(name)))
	for _, format := range formats {
		if slices.Contains(format.extensions, extension) {
			return format
		}
	}
	return nil
}

// FormatOf gives the format in which the source reads a file. It is an error if an option does not fit that.
func (s *Source) FormatOf(name string) (*Format, error) {
	format := s.format
	if format == nil {
		format = FormatOf(name)
	}
	if format == nil && s.separator != "" {
		format = CSV
	}
	if format == nil {
		return nil, fmt.Errorf("the extension of %s names no format; set format to one of %s, or pattern for a log",
			name, strings.Join(formatNames(), ", "))
	}
	switch {
	case s.options.At != "" && !format.hasAt:
		return nil, fmt.Errorf("at points into JSON, but %s is read as %s", name, format)
	case len(s.options.Header) > 0 && (!format.Tabular || format == Log):
		return nil, fmt.Errorf("header names the columns of csv, tsv or txt, but %s is read as %s", name, format)
	case s.separator != "" && format.separators == "":
		return nil, fmt.Errorf("separator is for csv, tsv or txt, but %s is read as %s", name, format)
	}
	return format, nil
}

func readLines(s *Source, rows *Rows, content io.Reader, visit func(*Rows) error) error {
	rows.Content, rows.Records = content, record.Options{Format: record.JSONL, At: s.options.At}
	return visit(rows)
}

func readTable(s *Source, rows *Rows, content io.Reader, visit func(*Rows) error) error {
	options := record.TableOptions{Separators: cmp.Or(s.separator, rows.Format.separators)}
	if s.format == Txt && s.separator == "" {
		options.Separators = " "
	}
	return s.visitTable(rows, content, options, visit)
}

func (s *Source) visitTable(rows *Rows, content io.Reader, options record.TableOptions, visit func(*Rows) error) (err error) {
	options.Header, options.Literal = s.options.Header, s.format != nil
	rows.Table, err = record.OpenTable(content, options)
	if err != nil {
		return err
	}
	return visit(rows)
}
