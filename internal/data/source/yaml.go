package source

import (
	"bytes"
	"errors"
	"io"
	"strings"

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
	keepCodes(documents)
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

// keepCodes makes text of 007 and 010, which YAML reads as 7 and 8.
func keepCodes(nodes []*yaml.Node) {
	for _, n := range nodes {
		if n.Kind == yaml.Number && len(n.Text) > 1 && n.Text[0] == '0' && strings.Trim(n.Text, "0123456789") == "" {
			n.Kind, n.Literal = yaml.String, ""
		}
		keepCodes(n.Items)
	}
}
