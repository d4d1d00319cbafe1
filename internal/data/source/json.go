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
	var head []byte
	head, rows.Content = peekLines(content)
	switch {
	case startsLines(head):
		rows.Format = JSONL
		return readLines(s, rows, rows.Content, visit)
	case s.options.At == "" && mayBeFrame(head):
		return readFrame(rows, Pandas, false, visit)
	}
	return visit(rows)
}

// HoldsLines reports whether a .json file is JSON Lines, and gives its content to be read again.
func HoldsLines(content io.Reader) (bool, io.Reader) {
	head, again := peekLines(content)
	return startsLines(head), again
}

// peekLines returns the start of the content, up to the start of its second line, and all of the content.
func peekLines(content io.Reader) (head []byte, again io.Reader) {
	head, err := record.Fill(content, make([]byte, 0, 4<<10))
	for err == nil && len(head) < longestFirstLine && !bytes.Contains(bytes.TrimSpace(head), []byte("\n")) {
		head, err = record.Fill(content, append(make([]byte, 0, 4*len(head)), head...))
	}
	if err != nil {
		content = failingReader{err}
	}
	return head, io.MultiReader(bytes.NewReader(head), content)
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
