package config

import (
	"errors"
)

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

// Table is a source of rows for claims: files, or a query over the tables above it.
type Table struct {
	Line   int
	Files  []string `yaml:"files,shorthand"`
	Format string   `yaml:"format"`
	At     string   `yaml:"at"`
	Header []string `yaml:"header"`
	SQL    string   `yaml:"sql"`
}

func (t *Table) validate() error {
	if (len(t.Files) == 0) == (t.SQL == "") {
		return errors.New("a table needs either files or sql")
	}
	return nil
}
