package draft

import (
	"bufio"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"
	"unicode"

	"pubcheck/internal/data/document"
	"pubcheck/internal/data/source"
	"pubcheck/internal/data/yaml"
	"pubcheck/internal/files/tree"
	"pubcheck/internal/scan/leak"
)

// A longer list of outlines would not be read.
const (
	maxOutlines = 8
	maxTables   = 1000 // of one document
)

const configStart = `# Check with pubcheck, recompute the figures with pubcheck verify, and pack with
# pubcheck release -o NAME.tar.zst. Paths start at this folder.

# exclude: [scratch/**]  # not packed

# allow:  # findings that are meant to be public
#   - {check: email, files: CITATION.cff, reason: our public address}
`

func draftConfig(families []*family, tables []printedTable) string {
	var text strings.Builder
	text.WriteString(configStart)
	if len(families) == 0 {
		text.WriteString("\n# datasets:\n#   - {files: results/*.jsonl, schema: schemas/results.schema.json, unique: [id]}\n")
	} else {
		text.WriteString("\n# Each record must fit its schema. Add unique: [id] to refuse repeats within an entry.\ndatasets:\n")
	}
	for _, f := range families {
		fmt.Fprintf(&text, "  - %s\n    schema: %s\n", strings.Join(f.sourceKeys(), "\n    "), yaml.Scalar(f.schemaPath()))
	}
	if len(families) > 0 {
		text.WriteString("\n# Tables for claims. Uncomment them, and try: pubcheck verify query \"SELECT * FROM " + families[0].name + " LIMIT 5\"\n# data:\n")
	}
	for _, f := range families {
		fmt.Fprintf(&text, "#   %s:\n#     %s\n", yaml.Scalar(f.name), strings.Join(f.sourceKeys(), "\n#     "))
	}
	writeOutlines(&text, families, tables)
	return text.String()
}

// sourceKeys say how to read a family's files, in the same words for a dataset and a table.
func (f *family) sourceKeys() []string {
	keys := []string{"files: " + yaml.Scalars(f.patterns)}
	if len(f.patterns) == 1 {
		keys[0] = "files: " + yaml.Scalar(f.patterns[0])
	}
	if f.options.Format != "" {
		keys = append(keys, "format: "+f.options.Format)
	}
	if f.options.Header != nil {
		keys = append(keys, "header: "+yaml.Scalars(f.options.Header))
	}
	return keys
}

func writeOutlines(text *strings.Builder, families []*family, tables []printedTable) {
	text.WriteString("\n# A claim is a query and the place where its results are printed.\n")
	if len(tables) > 0 {
		text.WriteString("# Name the column that labels the rows, and put an aggregate in place of each NULL.\n")
	}
	text.WriteString("# claims:\n")
	if len(tables) == 0 {
		name := "results"
		if len(families) > 0 {
			name = families[0].name
		}
		fmt.Fprintf(text, "#   README.md:\n#     - text: \"{n} records\"\n#       sql: SELECT count(*) AS n FROM %s\n", sqlName(name))
	}
	for i, table := range tables[:min(maxOutlines, len(tables))] {
		if i == 0 || table.path != tables[i-1].path {
			fmt.Fprintf(text, "#   %s:\n", yaml.Scalar(table.path))
		}
		from, key := table.likelySource(families)
		label := strings.ToLower(table.headers[0])
		if !slices.Contains(table.headers[1:], label) && identifier(label) != "" {
			label = identifier(label)
		} else {
			label = "label"
		}
		columns := []string{sqlName(key) + " AS " + sqlName(label)}
		for _, header := range table.headers[1:] {
			columns = append(columns, "NULL AS "+sqlName(header))
		}
		fmt.Fprintf(text, "#     - table: {rows: %s}\n", yaml.Scalar(label))
		if table.heading != "" {
			fmt.Fprintf(text, "#       under: %s\n", yaml.Scalar(table.heading))
		}
		fmt.Fprintf(text, "#       sql: |\n#         SELECT %s\n#         FROM %s GROUP BY 1\n", strings.Join(columns, ", "), sqlName(from))
	}
	if len(tables) > maxOutlines {
		fmt.Fprintf(text, "#   # and %d more tables; pubcheck verify --coverage lists the numbers that no claim backs\n", len(tables)-maxOutlines)
	}
}

// printedTable is a table with numbers in a document.
type printedTable struct {
	path, heading string
	headers       []string // of the first column, and of each that has numbers
}

// likelySource guesses the data behind a table, and the column that labels its rows.
func (t printedTable) likelySource(families []*family) (table, key string) {
	table, key, most := "results", "_file", -1
	for _, f := range families {
		for _, name := range f.shape.row().keys {
			if identifier(name) != "" && identifier(name) == identifier(t.headers[0]) {
				return f.name, name
			}
		}
		if f.records > most {
			table, most = f.name, f.records
		}
	}
	return table, key
}

// findTables lists the tables of the Markdown files, the README's first, then those nearest the root.
func findTables(files []tree.File) []printedTable {
	var tables []printedTable
	for _, file := range files {
		ext := strings.ToLower(path.Ext(file.Path))
		if (ext != ".md" && ext != ".markdown") || file.Link != "" || file.Size > document.MaxSize || !source.IsData(file.Path) || isData(file.Path) {
			continue
		}
		// A document that cannot be read gets no outline; pubcheck itself will name it.
		_ = withContent(file, func(content *bufio.Reader) error {
			text, err := io.ReadAll(io.LimitReader(content, document.MaxSize))
			if err != nil {
				return err
			}
			doc, err := document.Parse(document.Markdown, string(text))
			if err == nil {
				tables = append(tables, tablesOf(file.Path, doc)...)
			}
			return err
		})
	}
	rank := func(t printedTable) int {
		if strings.HasPrefix(strings.ToLower(t.path), "readme.") {
			return -1
		}
		return strings.Count(t.path, "/")
	}
	slices.SortStableFunc(tables, func(a, b printedTable) int { return rank(a) - rank(b) })
	return tables
}

func tablesOf(name string, doc *document.Document) []printedTable {
	var tables []printedTable
	heading, elements := "", doc.Elements
	for _, table := range doc.Tables {
		for ; len(elements) > 0 && elements[0].Start < table.Start; elements = elements[1:] {
			if elements[0].Level() > 0 {
				heading = oneLine(doc.Slice(elements[0].Span))
			}
		}
		if len(table.Rows) <= table.HeaderRows {
			continue
		}
		textAt := func(row, column int) string {
			if cell := table.Cell(row, column); cell != nil {
				return oneLine(doc.Slice(cell.Span))
			}
			return ""
		}
		printed := printedTable{name, heading, []string{textAt(table.HeaderRows-1, 0)}}
		for column := 1; column < len(table.Rows[table.HeaderRows]); column++ {
			if header := textAt(table.HeaderRows-1, column); header != "" && !slices.Contains(printed.headers, header) && startsWithNumber(textAt(table.HeaderRows, column)) {
				printed.headers = append(printed.headers, header)
			}
		}
		// Tables with the same columns take the same outline.
		same := func(earlier printedTable) bool { return slices.Equal(earlier.headers, printed.headers) }
		if len(printed.headers) > 1 && len(tables) < maxTables && !slices.ContainsFunc(tables, same) {
			tables = append(tables, printed)
		}
	}
	return tables
}

func startsWithNumber(text string) bool {
	text = strings.TrimLeftFunc(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	return text != "" && unicode.IsDigit(rune(text[0]))
}

// oneLine makes a document's text fit to stand in a comment.
func oneLine(text string) string {
	return leak.Mask(strings.Join(strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || !unicode.IsPrint(r) }), " "))
}

// sqlName quotes every name, since many a column is called like a keyword.
func sqlName(name string) string { return `"` + strings.ReplaceAll(oneLine(name), `"`, `""`) + `"` }
