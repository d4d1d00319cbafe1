package draft

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"

	"pubcheck/internal/data/record"
	"pubcheck/internal/data/source"
	"pubcheck/internal/files/tree"
	"pubcheck/internal/files/unwrap"
)

// dataFile is one data file and what it holds.
type dataFile struct {
	path    string
	options source.Options // what its name leaves open
	format  *source.Format // what it turned out to be
	shape   *shape
	records int
}

// errNotData marks a file that only might have been data, so that nothing is said of it.
var errNotData = errors.New("not a data file")

// Why a file that may well hold results is passed over.
var (
	errText     = errors.New("not a table of numbers; for a log, write an entry with pattern")
	errSettings = errors.New("YAML without a list of rows may be settings; if it holds results, write an entry")
	errArchive  = errors.New("archives are not opened; write an entry with files: NAME.zip!*.csv")
	errUnknown  = errors.New("this format is not read; save the rows as Parquet, JSON Lines or CSV")
	errEmpty    = errors.New("it is empty")
)

// readFile finds the format that a file has, whatever its name says, and reads it all.
func readFile(file tree.File) (*dataFile, error) {
	named, extension := source.FormatOf(file.Path), extensionOf(file.Path)
	switch {
	case unwrap.IsArchive(file.Path):
		return nil, errArchive
	case slices.Contains(unreadFormats, extension):
		return nil, errUnknown
	case file.Size == 0 && named != nil && named.AlwaysData:
		return nil, errEmpty
	case file.Size == 0:
		return nil, errNotData
	}
	f := &dataFile{path: file.Path, shape: &shape{}}
	err := f.settle(file, named)
	if err == nil {
		err = f.read(file)
	}
	switch {
	case named == source.Txt && (err != nil || !f.isTableOfNumbers()):
		return nil, errText
	case named == source.YAML && err == nil && (f.records < 2 || f.shape.row().objects == 0):
		return nil, errSettings
	case err == nil:
		return f, nil
	case named == nil && (extension == ".log" || extension == ".out"):
		return nil, errText
	case named == nil:
		return nil, errNotData
	}
	return nil, err
}

func extensionOf(name string) string { return strings.ToLower(path.Ext(unwrap.Uncompressed(name))) }

// unreadFormats hold results in ways that no table is made from.
var unreadFormats = strings.Fields(".npy .npz .pkl .pickle .h5 .hdf5 .nc .mat .rds .rdata .dta .sav .xls .ods .arrow .feather .sqlite .db .duckdb")

// mayBeData rules out by name what is certainly something else, JSON and YAML for programs included.
func mayBeData(name string) bool {
	base, extension := strings.ToLower(path.Base(unwrap.Uncompressed(name))), extensionOf(name)
	stem := strings.TrimSuffix(base, extension)
	forPrograms := []string{"codemeta", "composer", "datapackage", "pubcheck", "action", "environment", "mkdocs", "docker-compose", "license"}
	if slices.Contains(forPrograms, stem) || strings.HasSuffix(stem, ".schema") || strings.HasPrefix(stem, "requirements") {
		return false
	}
	switch extension {
	case "", ".out", ".log", ".dat", ".data", ".geojson", ".run", ".res":
		return true
	}
	// The end of a name such as gpt-4.1-mini is no extension.
	isVersion := strings.IndexAny(extension, digits) == 1
	return source.FormatOf(base) != nil || isVersion || unwrap.IsArchive(name) || slices.Contains(unreadFormats, extension)
}

func withContent(file tree.File, use func(*bufio.Reader) error) error {
	stored, err := file.Open()
	content, err := unwrap.OpenNamed(file.Path, stored, err)
	if err != nil {
		return err
	}
	defer func() { _ = content.Close() }()
	return use(bufio.NewReader(content))
}

// settle sets the options that an entry for the file needs, from the start of its content.
func (f *dataFile) settle(file tree.File, named *source.Format) error {
	if named == source.XLSX {
		return nil
	}
	return withContent(file, func(content *bufio.Reader) error {
		head, _ := content.Peek(content.Size()) // an error comes again when the file is read
		first := record.KindOf(bytes.TrimSpace(head))
		switch {
		case named != nil && named.Tabular:
			f.options.Header = source.GuessHeader(named, head)
		case bytes.Contains(head, []byte(`"$schema"`)) && bytes.Contains(head, []byte("json-schema.org")):
			return errNotData
		case named != nil:
		case first != record.Array && first != record.Object:
			return errNotData
		default:
			f.options.Format = source.JSON.Name
			if holdsLines, _ := source.HoldsLines(content); holdsLines {
				f.options.Format = source.JSONL.Name
			}
		}
		return nil
	})
}

func (f *dataFile) read(file tree.File) error {
	reader, err := source.New(nil, f.options)
	if err != nil {
		return err
	}
	stored, err := file.Open()
	if err != nil {
		return err
	}
	defer func() { _ = stored.Close() }()
	err = reader.ReadStored(source.File{Path: file.Path}, stored, func(rows *source.Rows) error {
		f.format = rows.Format
		if rows.Table != nil {
			return f.readTable(rows.Table)
		}
		return f.readRecords(rows)
	})
	if err == nil && f.format == nil {
		return errEmpty
	}
	return err
}

func (f *dataFile) readRecords(rows *source.Rows) error {
	content := bufio.NewReader(rows.Content)
	head, _ := content.Peek(content.Size()) // an error comes again with the first read
	isArray := rows.Records.Format == record.JSON && record.KindOf(bytes.TrimSpace(head)) == record.Array
	if isArray {
		f.shape.traits, f.shape.count = sawArray, 1
	}
	var scanner record.Scanner
	return record.Each(content, rows.Records, func(rec *record.Record) error {
		f.records++
		target := f.shape
		if isArray {
			target = f.shape.item()
		}
		scanner.Reset(rec.Raw)
		target.observe(&scanner, 0)
		if !scanner.End() || !scanner.Strict() {
			return rec.Err()
		}
		return nil
	})
}

func (f *dataFile) readTable(table *record.Table) error {
	columns := make([]*shape, len(table.Columns))
	for i, name := range table.Columns {
		switch {
		case f.shape.members[name] == nil:
			columns[i] = f.shape.named(name)
		case name != "":
			return fmt.Errorf("the header has the column %s twice", record.Quote(name))
		default:
			columns[i] = &shape{}
		}
	}
	// Prose has lines above anything that looks like a header.
	const lastHeaderLine = 3
	if f.format == source.Txt && table.HeaderLine > lastHeaderLine {
		return errText
	}
	for ; ; f.records++ {
		row, err := table.Next()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return err
		}
		for i, cell := range row.Cells {
			columns[i].observeCell(table, cell)
		}
	}
	f.shape.traits, f.shape.count, f.shape.objects = sawObject, f.records, f.records
	if len(columns) > maxKeys || slices.ContainsFunc(table.Columns, isData) {
		f.shape.becomeMap()
	}
	return nil
}

// isTableOfNumbers tells a table from prose and lists, which are text files too.
func (f *dataFile) isTableOfNumbers() bool {
	const leastRows = 3
	isNumeric := func(key string) bool {
		traits := f.shape.members[key].traits
		return traits&(sawInteger|sawFraction) != 0 && traits&(sawString|sawBool) == 0
	}
	return f.records >= leastRows && len(f.shape.keys) > 1 && slices.ContainsFunc(f.shape.keys, isNumeric)
}
