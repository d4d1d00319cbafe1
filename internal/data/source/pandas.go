package source

import (
	"bytes"
	"errors"
	"io"
	"slices"
	"strconv"

	"pubcheck/internal/data/record"
)

// pandas' to_json has several orients. That of records is an array of rows like any other; the rest are
// rearranged into one here. An index that says more than the rows' order becomes a column of this name.
const indexColumn = "index"

// readPandas reads a file that is declared to be a data frame.
func readPandas(_ *Source, rows *Rows, content io.Reader, visit func(*Rows) error) error {
	rows.Content, rows.Records = content, record.Options{Format: record.JSON, Split: true}
	return readFrame(rows, rows.Format, true, visit)
}

// mayBeFrame tells from the start of a document whether it is worth holding in memory to find out.
func mayBeFrame(head []byte) bool {
	var s record.Scanner
	s.Reset(head)
	s.Enter(record.Object)
	if !s.NextKey() {
		return false
	}
	switch key := string(s.Key()); {
	case key == "columns" || key == "index":
		return s.Peek() == record.Array
	case s.Peek() != record.Object:
		return false
	case key == "schema" || key == "0":
		return true
	}
	s.Enter(record.Object)
	return s.NextKey() && isInteger(string(s.Key()))
}

func isInteger(key string) bool {
	n, err := strconv.ParseInt(key, 10, 64)
	return err == nil && strconv.FormatInt(n, 10) == key
}

// readFrame visits a data frame as rows. Any other document is visited as it is, unless it was declared one.
func readFrame(rows *Rows, asFrame *Format, declared bool, visit func(*Rows) error) error {
	document, err := io.ReadAll(io.LimitReader(rows.Content, record.MaxSize+1))
	if err != nil {
		return err
	}
	rows.Content = io.MultiReader(bytes.NewReader(document), rows.Content)
	whole := document
	document = bytes.TrimSpace(document)
	if len(document) > record.MaxSize || record.KindOf(document) == record.Invalid {
		return visit(rows) // which reports it
	}
	if (&record.Record{Raw: document, Line: 1, Column: 1}).Err() != nil {
		return visit(rows)
	}
	f, ok := frameOf(document, declared)
	if !ok && declared && record.KindOf(document) != record.Array {
		return errors.New("it is not laid out as pandas' to_json writes a table; remove format, and point to the rows with at")
	}
	if countsFromZero(f.index) {
		f.index = nil
	}
	if ok {
		rows.Format, rows.Converted, rows.Document = asFrame, true, whole
		rows.Content, rows.Records = &frameReader{frame: f}, record.Options{Format: record.JSONL}
	}
	return visit(rows)
}

func countsFromZero(index [][]byte) bool {
	for i, label := range index {
		if string(label) != strconv.Itoa(i) {
			return false
		}
	}
	return true
}

// frame is a table of JSON values.
type frame struct {
	columns []string
	index   [][]byte // may be nil
	rows    int
	// Either cell gives the values, or objects has the rows.
	cell    func(row, column int) []byte
	objects [][]byte
}

// members holds an object's keys and values in order.
type members struct {
	keys   []string
	values [][]byte
}

func membersOf(object []byte) (m members) {
	for key, value := range record.Members(object) {
		m.keys, m.values = append(m.keys, string(key)), append(m.values, value)
	}
	return m
}

func (m members) get(key string) []byte {
	if i := slices.Index(m.keys, key); i >= 0 {
		return m.values[i]
	}
	return nil
}

func (m members) hasOnly(keys ...string) bool {
	return !slices.ContainsFunc(m.keys, func(key string) bool { return !slices.Contains(keys, key) })
}

func elementsOf(array []byte) (elements [][]byte) {
	for _, element := range record.Elements(array) {
		elements = append(elements, element)
	}
	return elements
}

func allOfKind(values [][]byte, kind record.Kind) bool {
	return !slices.ContainsFunc(values, func(value []byte) bool { return record.KindOf(value) != kind })
}

func frameOf(document []byte, declared bool) (frame, bool) {
	if record.KindOf(document) == record.Array {
		return splitFrame(nil, nil, document) // the orient of values
	}
	top := membersOf(document)
	fields, _ := record.Find(top.get("schema"), "/fields")
	hasData := record.KindOf(top.get("data")) == record.Array
	switch {
	case len(top.keys) == 0:
		return frame{}, declared
	case hasData && fields != nil && top.hasOnly("schema", "data"):
		rows := elementsOf(top.get("data"))
		return frame{rows: len(rows), objects: rows}, allOfKind(rows, record.Object)
	case hasData && top.get("columns") != nil && top.hasOnly("columns", "index", "data"):
		return splitFrame(top.get("columns"), top.get("index"), top.get("data"))
	case declared && allOfKind(top.values, record.Array):
		return listFrame(top)
	case !allOfKind(top.values, record.Object):
		return frame{}, false
	}
	first := membersOf(top.values[0])
	if len(first.keys) > 0 && !isInteger(first.keys[0]) && !slices.ContainsFunc(top.keys, isName) {
		f := frame{index: labels(top.keys), rows: len(top.keys), objects: top.values} // the orient of index
		return f, declared || isDefaultIndex(top.keys) && looksLikePandas(document, first.values)
	}
	return columnFrame(document, top, declared)
}

func isName(key string) bool { return !isInteger(key) }

func isDefaultIndex(keys []string) bool {
	return slices.Contains(keys, "0") && !slices.ContainsFunc(keys, isName)
}

// looksLikePandas tells a data frame from a summary by class or by rank, such as {"recall": {"0": 0.5, "1": 0.7}}:
// it has text among its values, or no space after a colon, unlike what Python's json writes.
func looksLikePandas(document []byte, values [][]byte) bool {
	_, after, _ := bytes.Cut(document, []byte(`":`))
	isText := func(value []byte) bool { return record.KindOf(value) == record.String }
	return bytes.HasPrefix(after, []byte("{")) || slices.ContainsFunc(values, isText)
}

// columnFrame reads the default orient: an object for each column, with the index as its keys.
func columnFrame(document []byte, top members, declared bool) (frame, bool) {
	var index []string
	var firstRow [][]byte
	columns := make([][][]byte, len(top.keys))
	for i, value := range top.values {
		column := membersOf(value)
		if i > 0 && !slices.Equal(column.keys, index) {
			return frame{}, false
		}
		index, columns[i] = column.keys, column.values
		firstRow = append(firstRow, column.values[:min(1, len(index))]...)
	}
	f := frame{columns: top.keys, index: labels(index), rows: len(index)}
	f.cell = func(row, column int) []byte { return columns[column][row] }
	if declared || slices.ContainsFunc(index, isName) {
		return f, declared
	}
	if isDefaultIndex(index) {
		return f, looksLikePandas(document, firstRow)
	}
	return f, looksLikePandas(nil, firstRow) // rows were filtered out
}

// listFrame reads an array for each column, as to_dict("list") gives.
func listFrame(top members) (frame, bool) {
	columns := make([][][]byte, len(top.keys))
	for i, value := range top.values {
		columns[i] = elementsOf(value)
		if len(columns[i]) != len(columns[0]) {
			return frame{}, false
		}
	}
	return frame{columns: top.keys, rows: len(columns[0]), cell: func(row, column int) []byte { return columns[column][row] }}, true
}

// splitFrame reads an array for each row. Without names the columns are column1, column2 and so on.
func splitFrame(names, index, data []byte) (frame, bool) {
	f := frame{index: elementsOf(index)}
	for _, name := range record.Elements(names) {
		f.columns = append(f.columns, columnName(name))
	}
	var rows [][][]byte
	for _, row := range record.Elements(data) {
		cells := elementsOf(row)
		for names == nil && rows == nil && len(f.columns) < len(cells) {
			f.columns = append(f.columns, "column"+strconv.Itoa(len(f.columns)+1))
		}
		if record.KindOf(row) != record.Array || len(cells) != len(f.columns) {
			return f, false
		}
		rows = append(rows, cells)
	}
	f.rows, f.cell = len(rows), func(row, column int) []byte { return rows[row][column] }
	return f, index == nil || len(f.index) == f.rows
}

// columnName joins the levels of a name, as a header of two rows is joined.
func columnName(name []byte) string {
	switch record.KindOf(name) {
	case record.String:
		return string(record.Unquote(name))
	case record.Array:
		var joined []byte
		for _, level := range record.Elements(name) {
			joined = append(append(joined, '_'), columnName(level)...)
		}
		return string(bytes.Trim(joined, "_"))
	}
	return string(name)
}

// labels gives the keys of an index as JSON values.
func labels(keys []string) [][]byte {
	values := make([][]byte, len(keys))
	for i, key := range keys {
		values[i] = []byte(key)
		if isName(key) {
			values[i] = record.AppendQuote(nil, key)
		}
	}
	return values
}

// frameReader is a frame as JSON Lines.
type frameReader struct {
	frame
	next int
	text bytes.Buffer
}

func (r *frameReader) Read(buffer []byte) (int, error) {
	for ; r.text.Len() < len(buffer) && r.next < r.rows; r.next++ {
		row := members{keys: r.columns}
		for column := range r.columns {
			row.values = append(row.values, r.cell(r.next, column))
		}
		if r.objects != nil {
			row = membersOf(r.objects[r.next])
		}
		if r.index != nil && !slices.ContainsFunc(row.keys, isIndexColumn) {
			row = members{append([]string{indexColumn}, row.keys...), append([][]byte{r.index[r.next]}, row.values...)}
		}
		r.text.Write(row.appendLine(r.text.AvailableBuffer()))
	}
	return r.text.Read(buffer)
}

func isIndexColumn(name string) bool { return bytes.EqualFold([]byte(name), []byte(indexColumn)) }

func (m members) appendLine(line []byte) []byte {
	line = append(line, '{')
	for i, key := range m.keys {
		if i > 0 {
			line = append(line, ',')
		}
		line = append(record.AppendQuote(line, key), ':')
		line = append(line, bytes.ReplaceAll(m.values[i], []byte("\n"), []byte(" "))...)
	}
	return append(line, "}\n"...)
}
