package source

import (
	"bytes"
	"errors"
	"io"

	"pubcheck/internal/data/record"
	"pubcheck/internal/data/yaml"
)

// readYAML reads YAML as the JSON that it means, with each value on its own line of the file. Several
// documents are a record each.
func readYAML(s *Source, rows *Rows, content io.Reader, visit func(*Rows) error) error {
	documents, err := yaml.DecodeAll(content)
	if fault, ok := errors.AsType[*yaml.LineError](err); ok && fault.Line > 0 {
		return &record.Fault{Line: fault.Line, Message: fault.Message}
	} else if err != nil {
		return err
	}
	rows.Converted = true
	if len(documents) == 1 {
		rows.Content = bytes.NewReader(documents[0].JSONOnItsLines())
		rows.Records = record.Options{Format: record.JSON, Split: true, At: s.options.At}
		return visit(rows)
	}
	var lines []byte
	line := 1
	for _, document := range documents {
		for ; line < document.Line; line++ {
			lines = append(lines, '\n')
		}
		lines = append(append(lines, document.JSON()...), '\n')
		line++
	}
	return readLines(s, rows, bytes.NewReader(lines), visit)
}
