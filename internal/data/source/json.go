package source

import (
	"bytes"
	"io"

	"pubcheck/internal/data/record"
)

// How far the first line of a .json file is followed, to see whether a second value comes after it.
const longestFirstLine = 4 << 20

// readJSON reads a JSON document. Unless the format is declared, it may also be JSON Lines or a data frame.
func readJSON(s *Source, rows *Rows, content io.Reader, visit func(*Rows) error) error {
	rows.Content, rows.Records = content, record.Options{Format: record.JSON, Split: true, At: s.options.At}
	if s.format != nil {
		return visit(rows)
	}
	head := peekLines(rows)
	switch {
	case startsLines(head):
		rows.Format = JSONL
		return readLines(s, rows, rows.Content, visit)
	case s.options.At == "" && mayBeFrame(head):
		return readFrame(rows, false, visit)
	}
	return visit(rows)
}

// peekLines returns the start of the content, up to the start of its second line, and leaves it to be read again.
func peekLines(rows *Rows) []byte {
	head, err := record.Fill(rows.Content, make([]byte, 0, 4<<10))
	for err == nil && len(head) < longestFirstLine && !bytes.Contains(bytes.TrimSpace(head), []byte("\n")) {
		head, err = record.Fill(rows.Content, append(make([]byte, 0, 4*len(head)), head...))
	}
	if err != nil {
		rows.Content = failingReader{err}
	}
	rows.Content = io.MultiReader(bytes.NewReader(head), rows.Content)
	return head
}

// startsLines reports whether the first line is a whole object or array, and another follows.
func startsLines(head []byte) bool {
	first, rest, _ := bytes.Cut(bytes.TrimSpace(head), []byte("\n"))
	first, rest = bytes.TrimSpace(first), bytes.TrimSpace(rest)
	if kind := record.KindOf(first); kind != record.KindOf(rest) || kind != record.Object && kind != record.Array {
		return false
	}
	return (&record.Record{Raw: first, Line: 1, Column: 1}).Err() == nil
}
