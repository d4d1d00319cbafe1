package compose

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"unicode"

	"pubcheck/internal/config"
	"pubcheck/internal/data/record"
	"pubcheck/internal/files/glob"
	"pubcheck/internal/verify/trace/catalog"
	"pubcheck/internal/verify/trace/search"
)

// Table is an entry of data that reads a relation, or the part of it that some terms need.
type Table struct {
	Name string
	Spec config.Table
	// IsDeclared says that the configuration has it already.
	IsDeclared bool

	relation *catalog.Relation
	columns  map[*catalog.Key]keyColumn // for the pieces and steps that are not spelt out
	files    []string                   // all that it reads
	isExact  bool                       // conditions also name the keys that a row lacks, which is seldom needed
	byFile   bool                       // the files are listed, so only _file tells them apart
}

// keyColumn is a {name} of files or at. The pattern spells out the prefix and suffix of the key's values.
type keyColumn struct{ name, prefix, suffix string }

// condition picks the rows in which a column has one of some values.
type condition struct {
	column string
	values []catalog.Value
}

func (c condition) equal(other condition) bool {
	return c.column == other.column && slices.Equal(c.values, other.values)
}

func (c condition) sql() string {
	name := catalog.QuoteName(c.column)
	if len(c.values) == 1 && c.values[0].IsEmpty {
		return name + " IS NULL"
	}
	literals := make([]string, len(c.values))
	for i, value := range c.values {
		literals[i] = value.SQL()
	}
	if len(literals) == 1 {
		return name + " = " + literals[0]
	}
	return name + " IN (" + strings.Join(literals, ", ") + ")"
}

func allOf(conditions []condition) []string {
	tests := make([]string, len(conditions))
	for i, c := range conditions {
		tests[i] = c.sql()
	}
	return tests
}

// picksFiles reports whether a condition is about the files' paths.
func (t *Table) picksFiles(c condition) bool {
	for key, column := range t.columns {
		if key.Kind == catalog.FileKey && column.name == c.column {
			return true
		}
	}
	return c.column == "_file"
}

// where writes some conditions. Several that spell out a whole path become that path.
func (t *Table) where(conditions []condition) []string {
	path, pieces := t.Spec.Files[0], 0
	for _, c := range conditions {
		if t.picksFiles(c) && !t.byFile {
			path, pieces = strings.Replace(path, "{"+c.column+"}", c.values[0].Text, 1), pieces+1
		}
	}
	if pieces < 2 || !slices.Contains(t.files, path) {
		return allOf(conditions)
	}
	others := slices.DeleteFunc(slices.Clone(conditions), t.picksFiles)
	return append([]string{"_file = " + catalog.QuoteText(path)}, allOf(others)...)
}

// conditions pick the rows of an entry.
func (t *Table) conditions(read *search.Term) (all []condition) {
	isFileKey := func(k *catalog.Key) bool { return k.Kind == catalog.FileKey }
	if t.byFile && slices.ContainsFunc(read.Frame.Keys, isFileKey) {
		files := condition{column: "_file"}
		for _, file := range filesOf([]*search.Term{read}) {
			files.values = append(files.values, catalog.Value{Text: t.relation.Files[file]})
		}
		all = append(all, files)
	}
	for _, key := range read.Frame.Keys {
		value := key.At(read.Frame.Row(read.Entry))
		column, isCaptured := t.columns[key]
		switch {
		case value.IsEmpty && (!t.isExact || !t.hasValues(key.Name)):
			continue
		case key.Kind == catalog.FieldKey:
			column.name = key.Name
		case key.Kind == catalog.RowKey:
			column.name = "_row"
		case !isCaptured:
			continue
		}
		value.Text = strings.TrimSuffix(strings.TrimPrefix(value.Text, column.prefix), column.suffix)
		all = append(all, condition{column.name, []catalog.Value{value}})
	}
	return all
}

func (t *Table) hasValues(field string) bool {
	having := t.relation.FilesWith(field)
	return slices.ContainsFunc(t.files, func(file string) bool { return having[file] })
}

// filesOf gives the indexes of the files that some terms of one relation read, one for each path.
func filesOf(reads []*search.Term) (files []int) {
	for _, read := range reads {
		files = append(files, read.Frame.Files(read.Entry)...)
	}
	paths := reads[0].Frame.Relation.Files
	slices.SortFunc(files, func(a, b int) int { return cmp.Compare(paths[a], paths[b]) })
	return slices.CompactFunc(files, func(a, b int) bool { return paths[a] == paths[b] })
}

// newTable declares a table for some terms of one relation. Unless the files are to be listed, it tries a pattern.
func (c *Composer) newTable(reads []*search.Term, listed bool) *Table {
	r := reads[0].Frame.Relation
	t := &Table{relation: r, columns: map[*catalog.Key]keyColumn{}, Spec: config.Table{Reading: r.Reading}, isExact: listed}
	files := filesOf(reads)
	if len(files) > 1 && !listed {
		c.writePattern(t, files)
	}
	if t.Spec.Files == nil {
		clear(t.columns)
		t.byFile = len(files) > 1
		for _, file := range files {
			t.files, t.Spec.Files = append(t.files, r.Files[file]), append(t.Spec.Files, glob.Quote(r.Files[file]))
		}
	}
	c.writePointer(t, reads)
	c.name(t)
	return t
}

// writePattern leaves the files empty if the pattern would not capture the pieces, or takes in many other files.
func (c *Composer) writePattern(t *Table, files []int) {
	const mostStrangers = 10 // for each file that is needed
	var pattern strings.Builder
	var keys []*catalog.Key
	for position, piece := range t.relation.Layout {
		var texts []string
		for _, file := range files {
			texts = append(texts, piece.Texts[file])
		}
		if len(slices.Compact(slices.Clone(texts))) == 1 {
			pattern.WriteString(glob.Quote(texts[0]) + piece.After)
			continue
		}
		key, fallback := t.relation.Keys[position], "file"
		if slices.ContainsFunc(t.relation.Layout[position:], func(p catalog.Piece) bool { return p.After == "/" }) {
			fallback = "folder"
		}
		column := keyColumn{name: t.freeName(c.hints[key], fallback)}
		column.prefix, column.suffix = commonEnds(texts)
		t.columns[key], keys = column, append(keys, key)
		pattern.WriteString(glob.Quote(column.prefix) + "{" + column.name + "}" + glob.Quote(column.suffix) + piece.After)
	}
	compiled, err := glob.Compile(pattern.String())
	if err != nil {
		return
	}
	for _, file := range files {
		parts, _ := compiled.Match(t.relation.Files[file])
		if !slices.EqualFunc(parts, keys, func(part glob.Part, key *catalog.Key) bool {
			return t.columns[key].prefix+part.Text+t.columns[key].suffix == t.relation.Layout[key.Position].Texts[file]
		}) {
			return
		}
	}
	var matched []string
	for _, name := range c.paths {
		if _, ok := compiled.Match(name); ok {
			matched = append(matched, name)
		}
	}
	if len(matched) >= len(files) && len(matched) <= mostStrangers*len(files) {
		t.files, t.Spec.Files = matched, []string{pattern.String()}
	}
}

// commonEnds gives the whole words that all texts start and end with, up to an underscore.
func commonEnds(texts []string) (prefix, suffix string) {
	first := texts[0]
	for i := range len(first) {
		lacks := func(text string) bool { return !strings.HasPrefix(text, first[:i+1]) || len(text) == i+1 }
		if first[i] == '_' && !slices.ContainsFunc(texts, lacks) {
			prefix = first[:i+1]
		}
	}
	for i := len(first) - 1; i > len(prefix); i-- {
		lacks := func(text string) bool { return !strings.HasSuffix(text[len(prefix)+1:], first[i:]) }
		if strings.IndexByte("_-.", first[i]) >= 0 && !slices.ContainsFunc(texts, lacks) && !unicode.IsDigit(rune(first[len(first)-1])) {
			suffix = first[i:]
		}
	}
	return prefix, suffix
}

// writePointer spells out the steps on which all terms agree, and makes columns of the others.
func (c *Composer) writePointer(t *Table, reads []*search.Term) {
	for _, key := range t.relation.Keys {
		if key.Kind != catalog.PathKey {
			continue
		}
		first := key.At(reads[0].Frame.Row(reads[0].Entry))
		isUsed := func(read *search.Term) bool { return slices.Contains(read.Frame.Keys, key) }
		differs := func(read *search.Term) bool {
			return !read.Frame.Shares(read.Entry, key) || key.At(read.Frame.Row(read.Entry)) != first
		}
		isIndex := t.relation.Shape[key.Position] == catalog.IndexStep
		switch {
		case isIndex && key.Position == len(t.relation.Shape)-1 && !slices.ContainsFunc(reads, isUsed):
			// A list gives a row for each element anyway.
		case !slices.ContainsFunc(reads, differs):
			t.Spec.At += "/" + record.Escape(first.Text)
		default:
			fallback := "key"
			if isIndex {
				fallback = "position"
			}
			t.columns[key] = keyColumn{name: t.freeName(c.hints[key], fallback)}
			t.Spec.At += "/{" + t.columns[key].name + "}"
		}
	}
}

// freeName gives the wished name or else the fallback, numbered if the table has a column of that name.
func (t *Table) freeName(wished, fallback string) string {
	isTaken := func(name string) bool {
		for _, column := range t.columns {
			if column.name == name {
				return true
			}
		}
		return t.relation.HasField(name)
	}
	if wished != "" && !isTaken(wished) {
		return wished
	}
	return numbered(fallback, isTaken)
}

func numbered(base string, isTaken func(string) bool) string {
	name := base
	for n := 2; isTaken(name); n++ {
		name = fmt.Sprint(base, n)
	}
	return name
}

// identifier makes a name of the first few words of a text, or gives "".
func identifier(text string) string {
	const mostWords = 3
	words := strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) || r > unicode.MaxASCII })
	words = slices.DeleteFunc(words, func(word string) bool { return word[0] <= '9' })
	name := strings.Join(words[:min(mostWords, len(words))], "_")
	if catalog.QuoteName(name) != name {
		return ""
	}
	return name
}

// name takes the name of a table that is declared alike, or makes one from the fixed words of its path.
func (c *Composer) name(t *Table) {
	for _, known := range c.tables {
		if slices.Equal(known.Spec.Files, t.Spec.Files) && reflect.DeepEqual(known.Spec.Reading, t.Spec.Reading) {
			t.Name, t.IsDeclared = known.Name, known.IsDeclared
			return
		}
	}
	isTaken := func(name string) bool {
		return slices.Contains(studyTables, name) || slices.ContainsFunc(c.tables, func(known *Table) bool { return strings.EqualFold(known.Name, name) })
	}
	var words []string
	stem := strings.TrimSuffix(t.Spec.Files[0], t.relation.Layout[len(t.relation.Layout)-1].After)
	for segment := range strings.SplitSeq(stem+t.Spec.At, "/") {
		for _, column := range t.columns {
			segment = strings.ReplaceAll(segment, "{"+column.name+"}", " ")
		}
		if word := identifier(segment); word != "" {
			words = append(words, word)
		}
	}
	base := "data"
	if len(words) > 0 {
		base = words[len(words)-1]
	}
	if len(words) > 1 && isTaken(base) {
		base = words[len(words)-2] + "_" + base
	}
	t.Name, c.tables = numbered(base, isTaken), append(c.tables, t)
}

// studyTables are the tables that a study has without declaring them. A drafted table must not hide one.
var studyTables = []string{"tasks", "labels", "gold", "rows", "report"}
