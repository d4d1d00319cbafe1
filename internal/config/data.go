package config

import (
	"errors"
)

// Reading says how to read files, where their names and content leave that open.
type Reading struct {
	Format    string            `yaml:"format"`
	At        string            `yaml:"at"`
	Separator string            `yaml:"separator"`
	Pattern   string            `yaml:"pattern"`
	Header    []string          `yaml:"header"`
	Types     map[string]string `yaml:"types"`
}

// Dataset binds data files to a schema.
type Dataset struct {
	Line   int
	Files  Globs  `yaml:"files,required"`
	Schema string `yaml:"schema"`
	Reading
	Unique []string `yaml:"unique"`
}

// Table is a source of rows for claims: files, or a query over the tables above it.
type Table struct {
	Line  int
	Files []string `yaml:"files,shorthand"`
	Reading
	SQL string `yaml:"sql"`
}

func (t *Table) validate() error {
	if (len(t.Files) == 0) == (t.SQL == "") {
		return errors.New("a table needs either files or sql")
	}
	return nil
}
