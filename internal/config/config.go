// Package config reads pubcheck.yaml.
package config

// FileName is the configuration's name at the root of a repository.
const FileName = "pubcheck.yaml"

// Config is one pubcheck.yaml. The zero value is a repository without one.
//
// In every type of this package, a field named Line is set to the line where the entry starts.
type Config struct {
	// Name is the file's name for messages; empty when there is no file.
	Name string `yaml:"-"`

	Exclude  Globs              `yaml:"exclude"`
	Datasets []Dataset          `yaml:"datasets"`
	Allow    []Allow            `yaml:"allow"`
	Strip    []StripRule        `yaml:"strip"`
	Accept   []Accept           `yaml:"accept"`
	Data     []Named[Table]     `yaml:"data"`
	Claims   []Named[[]Claim]   `yaml:"claims"`
	Labels   map[string]string  `yaml:"labels"`
	Units    map[string]float64 `yaml:"units"`
}

// Named is one entry of a mapping whose order matters.
type Named[T any] struct {
	Line  int
	Name  string
	Value T
}

// Dataset binds data files to a schema.
type Dataset struct {
	Line   int
	Files  Globs    `yaml:"files,required"`
	Schema string   `yaml:"schema"`
	Format string   `yaml:"format"`
	At     string   `yaml:"at"`
	Header []string `yaml:"header"`
	Unique []string `yaml:"unique"`
}

// Allow lets the findings pass that match all of its fields.
type Allow struct {
	Line        int
	Check       string `yaml:"check"`
	Rule        string `yaml:"rule"`
	Files       Globs  `yaml:"files"`
	Fingerprint string `yaml:"fingerprint"`
	Commit      string `yaml:"commit"`
	Reason      string `yaml:"reason,required"`
}

// StripRule says what strip does to the values at some JSON pointers; * is any key or index.
type StripRule struct {
	Line  int
	Files Globs    `yaml:"files,required"`
	Hash  []string `yaml:"hash"`
	Drop  []string `yaml:"drop"`
	Keep  []string `yaml:"keep"`
}

// Accept records a figure that is known to disagree, or to have no data.
type Accept struct {
	Line    int
	File    string `yaml:"file,required"`
	Text    string `yaml:"text"`
	Pointer string `yaml:"pointer"`
	Reason  string `yaml:"reason,required"`
}

// Table is a source of rows for claims: files, or a query over the tables above it.
type Table struct {
	Line   int
	Files  []string `yaml:"files,shorthand"`
	Format string   `yaml:"format"`
	At     string   `yaml:"at"`
	Header []string `yaml:"header"`
	SQL    string   `yaml:"sql"`
}

// Claim is one query, and the place in a document where its results are printed.
type Claim struct {
	Line   int
	SQL    string            `yaml:"sql,required"`
	Under  string            `yaml:"under"`
	Table  *Axes             `yaml:"table"`
	Text   []string          `yaml:"text"`
	JSON   *string           `yaml:"json"`
	Cells  Cells             `yaml:"cells"`
	Labels map[string]string `yaml:"labels"`
	Skip   []string          `yaml:"skip"`
	Within string            `yaml:"within"`
}

// Axes names the query columns whose values label a table's rows and columns.
type Axes struct {
	Rows    []string `yaml:"rows"`
	Columns []string `yaml:"columns"`
}

// Cells gives the templates of a table's cells: one for all of them, or one for each header.
type Cells struct {
	All      string
	ByHeader map[string]string
}
