package report

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"slices"

	"pubcheck/internal/data/record"
	"pubcheck/internal/text/position"
)

const maxReportBytes = 32 << 20

// node is a value of a published report. A nil node is a value that is not there.
type node = record.Node

// isAbsent is true of null, and of NaN, which is Python's way to write an undefined figure.
func isAbsent(n *node) bool { return n == nil || n.Kind == record.Null || string(n.Raw) == "NaN" }

// scalar gives a float64, a string or a bool, or else nil.
func scalar(n *node) any {
	switch {
	case isAbsent(n):
		return nil
	case n.Kind == record.String:
		return string(record.Unquote(n.Raw))
	case n.Kind == record.Bool:
		return string(n.Raw) == "true"
	case n.Kind != record.Number:
		return nil
	case undefined(record.Float(n.Raw)):
		return string(n.Raw) // Infinity is no figure's value
	}
	return record.Float(n.Raw)
}

func holdsNumbers(n node) bool {
	return n.Kind == record.Number && !isAbsent(&n) || slices.ContainsFunc(n.Members, holdsNumbers)
}

// readPublished returns a report, and the positions of its nodes' offsets.
func readPublished(fsys fs.FS, path string) (root *node, positions *position.Index, err error) {
	err = withContent(fsys, path, func(content io.Reader) error {
		return record.Each(content, record.Options{Format: record.JSON}, func(rec *record.Record) (err error) {
			if len(rec.Raw) > maxReportBytes {
				return fmt.Errorf("it is larger than the limit of %d MiB for a report", maxReportBytes>>20)
			}
			text := slices.Concat(bytes.Repeat([]byte("\n"), rec.Line-1), bytes.Repeat([]byte(" "), rec.Column-1), rec.Raw)
			positions = position.NewIndex(string(text))
			root, err = record.Tree(text)
			return cmp.Or(rec.Err(), err)
		})
	})
	if err == nil && root == nil {
		err = errors.New("it is empty")
	}
	return root, positions, err
}
