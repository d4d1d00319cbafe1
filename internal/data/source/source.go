// Package source chooses data files and reads their rows. It is the one meaning of files, format, at, header,
// separator, types and pattern, wherever pubcheck.yaml has them.
//
// A format is one line of the table in formats.go, and a function that turns a file into a table of text
// cells or into JSON records.
package source

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"pubcheck/internal/data/record"
	"pubcheck/internal/files/glob"
	"pubcheck/internal/text/suggest"
)

// Options settle what a file leaves open. The zero value goes by its name and content.
type Options struct {
	Format    string
	At        string
	Separator string
	Pattern   string
	Header    []string
	Types     map[string]string
}

// Source is some patterns for files in one folder, and how to read those. It is safe for concurrent use.
type Source struct {
	options           Options
	patterns          []*glob.Pattern
	format            *Format // nil leaves it to each file's name
	separator         string
	lines, anyNumbers *regexp.Regexp  // of a log
	types             map[string]Type // by the column's name in lower case
	listed            sync.Map        // the names in each archive
}

// File is a data file or a member of an archive, and what the {name} parts of its pattern matched.
type File struct {
	Path  string
	Parts []glob.Part

	archive string // the file that holds it
}

// Type is what the option types says of a column.
type Type int

// The types.
const (
	Untyped Type = iota
	Text
	Number
	Boolean
)

// New checks the patterns and the options.
func New(patterns []string, options Options) (*Source, error) {
	s := &Source{options: options}
	for _, text := range patterns {
		pattern, err := compile(text)
		if err != nil {
			return nil, err
		}
		s.patterns = append(s.patterns, pattern)
	}
	if _, err := record.SplitPointer(options.At); err != nil {
		return nil, err
	}
	for _, step := range []func() error{s.setFormat, s.setPattern, s.setSeparator, s.setTypes} {
		if err := step(); err != nil {
			return nil, err
		}
	}
	return s, nil
}

func compile(text string) (*glob.Pattern, error) {
	clean := glob.Clean(text)
	if !fs.ValidPath(clean) || strings.HasPrefix(clean, "~/") || strings.HasPrefix(clean[1:], ":/") {
		return nil, fmt.Errorf("%s lies outside the folder; paths start at the folder of the configuration and stay in it", text)
	}
	pattern, err := glob.Compile(clean)
	if err != nil {
		return nil, fmt.Errorf("%s is not a valid pattern: it %w", text, err)
	}
	return pattern, nil
}

func (s *Source) setFormat() error {
	name := strings.ToLower(s.options.Format)
	if name == "" {
		return nil
	}
	for _, format := range formats {
		if format.Name == name || slices.Contains(format.extensions, "."+name) {
			s.format = format
			return nil
		}
	}
	return fmt.Errorf("unknown format %q%s", s.options.Format, suggest.Hint(name, formatNames()))
}

func (s *Source) setSeparator() error {
	s.separator = s.options.Separator
	named := map[string]string{"tab": "\t", `\t`: "\t", "space": " ", "comma": ",", "semicolon": ";"}
	if character, ok := named[strings.ToLower(s.separator)]; ok {
		s.separator = character
	}
	if len(s.separator) > 1 || strings.ContainsAny(s.separator, "\"\r\n") {
		return errors.New(`separator must be one character, such as ";", or tab or space`)
	}
	return nil
}

func (s *Source) setTypes() error {
	known := map[string]Type{
		"text": Text, "string": Text, "number": Number, "integer": Number, "int": Number, "float": Number,
		"real": Number, "boolean": Boolean, "bool": Boolean,
	}
	s.types = map[string]Type{}
	for _, column := range s.TypedColumns() {
		name := s.options.Types[column]
		if known[strings.ToLower(name)] == Untyped {
			return fmt.Errorf("types gives %s the unknown type %q; write text, number or boolean", record.Quote(column), name)
		}
		s.types[strings.ToLower(column)] = known[strings.ToLower(name)]
	}
	return nil
}

// Type gives the declared type of a column, whose name ignores letter case.
func (s *Source) Type(column string) Type { return s.types[strings.ToLower(column)] }

// TypedColumns lists the columns that have a declared type.
func (s *Source) TypedColumns() []string { return slices.Sorted(maps.Keys(s.options.Types)) }
