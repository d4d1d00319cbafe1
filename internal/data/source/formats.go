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

	read       reader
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

// reader turns one file into rows, and visits them.
type reader func(s *Source, rows *Rows, content io.Reader, visit func(*Rows) error) error

// The formats.
var (
	JSON    = &Format{Name: "json", read: readJSON, extensions: []string{".json"}, AlwaysData: true, hasAt: true}
	JSONL   = &Format{Name: "jsonl", read: readLines, extensions: []string{".jsonl", ".ndjson", ".jsonlines"}, AlwaysData: true, hasAt: true}
	Parquet = &Format{Name: "parquet", read: readLines, extensions: []string{".parquet", ".pq"}, AlwaysData: true, hasAt: true}
	YAML    = &Format{Name: "yaml", read: readYAML, extensions: []string{".yaml", ".yml"}, hasAt: true}
	Pandas  = &Format{Name: "pandas", read: readPandas}
	CSV     = &Format{Name: "csv", read: readTable, extensions: []string{".csv"}, Tabular: true, AlwaysData: true, separators: ",;\t|"}
	TSV     = &Format{Name: "tsv", read: readTable, extensions: []string{".tsv", ".tab"}, Tabular: true, AlwaysData: true, separators: "\t,;|"}
	Txt     = &Format{Name: "txt", read: readTable, extensions: []string{".txt"}, Tabular: true, separators: " \t,;|"}
	XLSX    = &Format{Name: "xlsx", read: readSheets, extensions: []string{".xlsx", ".xlsm"}, Tabular: true, hasAt: true, container: true}
	Log     = &Format{Name: "log", read: readLog, Tabular: true}

	formats = []*Format{JSON, JSONL, Parquet, YAML, Pandas, CSV, TSV, Txt, XLSX, Log}
)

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
	if isDeclaredText := s.format != nil && options.Separators[0] == ' '; isDeclaredText {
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
