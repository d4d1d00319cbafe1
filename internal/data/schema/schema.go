// Package schema validates JSON against JSON Schemas of drafts 4 to 2020-12.
//
// The library jsonschema/v5 gives every verdict of "invalid". Before it runs a streaming pass, built
// from its compiled schema, that may only say "valid" or "ask v5".
package schema

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"sync"

	"github.com/santhosh-tekuri/jsonschema/v5"

	"pubcheck/internal/data/record"
)

// Schema is a compiled schema. It is safe for concurrent use.
type Schema struct {
	compiled *jsonschema.Schema
	fast     *node // nil if the schema has references that only v5 can follow
	*sources
}

// sources is what a schema shares with the schemas inside it.
type sources struct {
	files     map[string]string // a document's URL to its file
	patterns  map[string]string // a pattern as Go runs it to the pattern as it was written
	nodes     map[string]*node  // by location
	effort    effort
	unchecked []string
}

// Keywords of a Problem that are none of JSON Schema's.
const (
	// Malformed is a departure from JSON itself; record.Record.Faults says more.
	Malformed = "json"
	// Undecided means that validation gave up, so the value is neither valid nor invalid.
	Undecided = "undecided"
)

// Problem is one way in which a value fails a schema.
type Problem struct {
	// Pointer leads to the value: for an unknown key to its value, for a missing key to its object.
	Pointer string
	Keyword string
	// Message is in plain words, and quotes no more of the value than a number or a short word.
	Message string
	// SchemaPointer is the keyword's place in its schema, after any $ref, and SchemaFile that schema's file.
	SchemaPointer, SchemaFile string
	// Key is the key that is unknown or missing, if that is the problem.
	Key string
	// Unknown marks a key that the schema does not allow.
	Unknown bool
}

// Compile reads a schema in JSON or YAML. The name may end in a fragment, such as #/$defs/row.
// References resolve only to files of fsys, and formats are asserted.
func Compile(fsys fs.FS, name string) (*Schema, error) {
	return newLoader(fsys).compile(name)
}

// Files lists the files that the schema was read from, in no order.
func (s *Schema) Files() []string {
	names := make([]string, 0, len(s.files))
	for _, name := range s.files {
		names = append(names, name)
	}
	return names
}

var passes = sync.Pool{New: func() any { return new(pass) }}

// Validate returns the problems of one JSON value, ordered by pointer; none if it is valid.
func (s *Schema) Validate(raw []byte) []Problem {
	if s.Accepts(raw) {
		return nil
	}
	var problems []Problem
	for _, fault := range (&record.Record{Raw: raw, Line: 1, Column: 1}).Faults() {
		problems = append(problems, Problem{Pointer: fault.Pointer, Keyword: Malformed, Message: fault.Message})
		if !fault.Kind.Readable() {
			return ordered(problems)
		}
	}
	return ordered(append(problems, s.Diagnose(raw)...))
}

// Diagnose is Validate for a caller that has tried Accepts and dealt with the syntax: the value is
// well formed but for NaN and duplicate keys, which it passes over.
func (s *Schema) Diagnose(raw []byte) []Problem {
	if s.fast == nil {
		return ordered(s.ask(s.compiled, raw))
	}
	return ordered(s.narrow(nil, s.fast, bytes.TrimSpace(raw), ""))
}

// Accepts runs only the streaming pass. True means strict, valid JSON; false means nothing.
func (s *Schema) Accepts(raw []byte) bool {
	return s.fast != nil && accepts(s.fast, raw)
}

func accepts(n *node, raw []byte) bool {
	p := passes.Get().(*pass)
	defer passes.Put(p)
	return p.accepts(n, raw)
}

// ask gets the verdict of v5 on a readable value.
func (s *Schema) ask(schema *jsonschema.Schema, raw []byte) (problems []Problem) {
	var scanner record.Scanner
	scanner.Reset(raw)
	value := decode(&scanner)
	var invalid *jsonschema.ValidationError
	switch err := s.run(schema, value, len(raw)); {
	case errors.As(err, &invalid):
		for _, problem := range s.explain(invalid, value) {
			if problem.Unknown || valueAt(value, problem.Pointer) != nonFinite {
				problems = append(problems, problem)
			}
		}
	case err != nil:
		problems = append(problems, Problem{Keyword: Undecided, Message: err.Error()})
	}
	return problems
}

func (s *Schema) run(schema *jsonschema.Schema, value any, size int) (err error) {
	defer s.effort.grant(size)()
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("validation gave up: %v", cause)
		}
	}()
	var loop jsonschema.InfiniteLoopError
	err = schema.Validate(value)
	if errors.As(err, &loop) {
		return errors.New("validation gave up: the schema refers to itself without end")
	}
	return err
}
