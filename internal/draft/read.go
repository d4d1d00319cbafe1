package draft

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"path"
	"slices"
	"strconv"
	"strings"

	"pubcheck/internal/data/record"
	"pubcheck/internal/files/tree"
	"pubcheck/internal/files/unwrap"
)

// source is one data file and what it holds.
type source struct {
	path    string
	format  record.Format
	header  []string // names for a table that has none
	shape   *shape
	records int
}

// errNotData marks a file that only might have been data, so that nothing is said of it.
var errNotData = errors.New("not a data file")

// readSource finds the format that a file has, whatever its name says, and reads it all.
func readSource(file tree.File) (*source, error) {
	named := record.FormatOf(file.Path)
	formats := []record.Format{named}
	switch named {
	case record.JSON, "":
		formats = []record.Format{record.JSON, record.JSONL}
	case record.Text:
		formats = []record.Format{record.Text, record.TSV}
	}
	var firstErr error
	for _, format := range formats {
		s := &source{path: file.Path, format: format, shape: &shape{}}
		err := withContent(file, func(content *bufio.Reader) error { return s.read(content, named) })
		if err == nil {
			return s, nil
		}
		if firstErr == nil {
			firstErr = err
		}
		if fault := (*record.Fault)(nil); format == record.JSON && (!errors.As(err, &fault) || fault.Kind != record.SeveralValues) {
			break
		}
	}
	if named == "" || named == record.Text {
		return nil, errNotData
	}
	return nil, firstErr
}

func withContent(file tree.File, use func(*bufio.Reader) error) error {
	content, err := unwrap.OpenFile(file.Open())
	if err != nil {
		return err
	}
	defer func() { _ = content.Close() }()
	return use(bufio.NewReader(content))
}

// mayBeData rules out by name what is certainly something else, JSON for programs included.
func mayBeData(name string) bool {
	base := strings.ToLower(path.Base(record.Uncompressed(name)))
	switch path.Ext(base) {
	case "", ".out", ".log", ".dat", ".data", ".geojson", ".run", ".res":
		return true
	case ".json":
		return !strings.HasSuffix(base, ".schema.json") && !slices.Contains([]string{"codemeta.json", "composer.json", "datapackage.json"}, base)
	}
	// The end of a name such as gpt-4.1-mini is no extension.
	return record.FormatOf(base) != "" || strings.ContainsAny(path.Ext(base)[1:min(2, len(path.Ext(base)))], "0123456789")
}

func (s *source) read(content *bufio.Reader, named record.Format) error {
	// An error comes again with the first read.
	head, _ := content.Peek(content.Size())
	start := bytes.TrimSpace(head)
	isArray := s.format == record.JSON && bytes.HasPrefix(start, []byte("["))
	switch {
	case named == record.Text && s.format == record.TSV && !bytes.Contains(head, []byte("\t")):
		return errNotData
	case s.format.Tabular():
		return s.readTable(content, head, named)
	case named == "" && !isArray && !bytes.HasPrefix(start, []byte("{")):
		return errNotData
	}
	target := s.shape
	if isArray {
		s.shape.traits, s.shape.count = sawArray, 1
	}
	var scanner record.Scanner
	err := record.Each(content, record.Options{Format: s.format, Split: true}, func(rec *record.Record) error {
		if s.records++; isArray {
			target = s.shape.item()
		}
		scanner.Reset(rec.Raw)
		if target.observe(&scanner, 0); !scanner.End() || !scanner.Strict() {
			return rec.Err()
		}
		return nil
	})
	if err == nil && s.format == record.JSON && s.shape.members["$schema"] != nil && bytes.Contains(head, []byte("json-schema.org")) {
		return errNotData
	}
	return err
}

func (s *source) readTable(content io.Reader, head []byte, named record.Format) error {
	var err error
	if s.header, err = guessHeader(head, s.format, named); err != nil {
		return err
	}
	table, err := record.NewTable(content, s.format, s.header)
	if err != nil {
		return err
	}
	columns := make([]*shape, len(table.Columns))
	for i, name := range table.Columns {
		switch {
		case s.shape.members[name] == nil:
			columns[i] = s.shape.named(name)
		case name != "":
			return fmt.Errorf("the header has the column %s twice", record.Quote(name))
		default:
			columns[i] = &shape{}
		}
	}
	for ; ; s.records++ {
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
	s.shape.traits, s.shape.count, s.shape.objects = sawObject, s.records, s.records
	if len(columns) > maxKeys || slices.ContainsFunc(table.Columns, isData) {
		s.shape.becomeMap()
	}
	// Prose and lists are text files too; a table has numbers.
	if named == record.Text && (s.records < 3 || len(columns) < 2 || !slices.ContainsFunc(columns, isNumeric)) {
		return errNotData
	}
	return nil
}

func isNumeric(s *shape) bool {
	return s.traits&(sawInteger|sawFraction) != 0 && s.traits&(sawString|sawBool) == 0
}

// guessHeader names the columns of a table whose first line is a row: one with numbers in the same
// columns as the next. In CSV, where headers are the rule, it must start with one.
func guessHeader(head []byte, format, named record.Format) ([]string, error) {
	table, err := record.NewTable(bytes.NewReader(head), format, nil)
	if err != nil || table.HeaderLine == 0 {
		return nil, nil
	}
	if named == record.Text && table.HeaderLine != 1 {
		return nil, errNotData
	}
	first, numbers := table.Columns, 0
	isNumber := func(cell []byte) bool {
		number, _ := table.Number(cell)
		return number != nil
	}
	second, err := table.Next()
	if err != nil || (format == record.CSV && !isNumber([]byte(first[0]))) {
		return nil, nil
	}
	for i, cell := range second.Cells {
		if isNumber(cell) != isNumber([]byte(first[i])) {
			return nil, nil
		} else if isNumber(cell) {
			numbers++
		}
	}
	switch {
	case numbers == 0:
		return nil, nil
	case len(first) == 6 && strings.EqualFold(first[1], "Q0"):
		return []string{"qid", "q0", "doc", "rank", "score", "tag"}, nil
	case len(first) == 4 && named == record.Text && (first[1] == "0" || first[1] == "Q0"):
		return []string{"qid", "iteration", "doc", "rel"}, nil
	}
	names := make([]string, len(first))
	for i := range names {
		names[i] = "column" + strconv.Itoa(i+1)
	}
	return names, nil
}
