package main

import (
	"bufio"
	"bytes"
	_ "embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strconv"

	"pubcheck/bench/corpus"
	"pubcheck/schemas"
)

//go:embed peers/validate_ajv.cjs
var ajvScript []byte

// validateJobs hold result rows to their schema, which about one row in a megabyte fails.
func validateJobs() []Job {
	return []Job{
		{Name: "validate-rows", Prepare: func(w Workspace) (Setup, error) { return prepareValidation(w, "rows.jsonl") }},
		{Name: "validate-array", Prepare: func(w Workspace) (Setup, error) { return prepareValidation(w, "rows.json") }},
	}
}

func prepareValidation(w Workspace, name string) (Setup, error) {
	schema, err := fs.ReadFile(schemas.FS, "result-row.schema.json")
	if err != nil {
		return Setup{}, err
	}
	// The rows with a planted key are the ones with an error.
	schema = bytes.Replace(schema, []byte(`"error": {`), []byte(`"error": {"maxLength": 0, `), 1)
	size, err := corpus.Rows(w.Path("input", "rows.jsonl"), w.Size.Of(10*MB), corpus.WithKeys)
	if err != nil {
		return Setup{}, err
	}
	setup := Setup{InputBytes: size, Tools: []Tool{
		check("pubcheck", "--only", "schema"),
		check("pubcheck-with-leaks", "--only", "schema,"+leakChecks),
		{
			Name: "ajv", Command: []string{"node", "validate_ajv.cjs", "input/schema.json", "input/" + name},
			Version:  []string{"node", "-p", `require("ajv/package.json").version`},
			Findings: func(stdout []byte) (int, error) { return strconv.Atoi(string(bytes.TrimSpace(stdout))) },
		},
	}}
	if name == "rows.json" {
		_, keywords, _ := bytes.Cut(schema, []byte(",")) // all but $schema
		schema = fmt.Appendf(nil, `{"$schema": "https://json-schema.org/draft/2020-12/schema", "type": "array", "items": {%s}`, keywords)
		err = linesToArray(w.Path("input", "rows.jsonl"), w.Path("input", name))
	}
	return setup, errors.Join(err,
		os.WriteFile(w.Path("input", "schema.json"), schema, 0o666),
		os.WriteFile(w.Path("input", "pubcheck.yaml"), fmt.Appendf(nil, "datasets:\n  - {files: %s, schema: schema.json}\n", name), 0o666),
		os.WriteFile(w.Path("validate_ajv.cjs"), ajvScript, 0o666),
	)
}

// linesToArray replaces a JSON Lines file with an array. It streams, because the harness's own
// memory would count towards the peak of the tools that it starts.
func linesToArray(from, to string) error {
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	target, err := os.Create(to)
	if err != nil {
		return errors.Join(err, source.Close())
	}
	lines, out := bufio.NewScanner(source), bufio.NewWriter(target)
	// Flush returns the first error of any write.
	for separator := "[\n"; lines.Scan(); separator = ",\n" {
		_, _ = out.WriteString(separator + lines.Text())
	}
	_, _ = out.WriteString("\n]\n")
	return errors.Join(lines.Err(), out.Flush(), target.Close(), source.Close(), os.Remove(from))
}
