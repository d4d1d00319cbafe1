package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"pubcheck/internal/files/atomicfile"
)

// Row is one run of one tool; timings.schema.json describes it.
type Row struct {
	Job        string `json:"job"`
	Size       Size   `json:"size"`
	Tool       string `json:"tool"`
	Version    string `json:"version"`
	InputBytes int64  `json:"inputBytes"`
	Repetition int    `json:"repetition"`
	Usage
	Findings *int   `json:"findings,omitempty"`
	Hardware string `json:"hardware"`
	Started  string `json:"started"`
}

// saveRows adds rows to a file, in the place of earlier ones for the same job, size and tool.
func saveRows(name string, fresh []Row) error {
	if len(fresh) == 0 {
		return nil
	}
	rows, err := readRows(name)
	if err != nil {
		return err
	}
	rows = slices.DeleteFunc(rows, func(old Row) bool {
		return slices.ContainsFunc(fresh, func(row Row) bool {
			return row.Job == old.Job && row.Size == old.Size && row.Tool == old.Tool
		})
	})
	var text bytes.Buffer
	for _, row := range append(rows, fresh...) {
		if err := json.NewEncoder(&text).Encode(row); err != nil {
			return err
		}
	}
	if err := os.MkdirAll(filepath.Dir(name), 0o755); err != nil {
		return err
	}
	root, err := os.OpenRoot(filepath.Dir(name))
	if err != nil {
		return err
	}
	return errors.Join(atomicfile.Write(root, filepath.Base(name), text.Bytes()), root.Close())
}

func readRows(name string) ([]Row, error) {
	text, err := os.ReadFile(name)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	var rows []Row
	for line := range bytes.Lines(text) {
		var row Row
		if err := json.Unmarshal(line, &row); err != nil {
			return nil, fmt.Errorf("%s:%d is not a row of timings: %w", name, len(rows)+1, err)
		}
		rows = append(rows, row)
	}
	return rows, nil
}
