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
