package link

import (
	"bytes"
	"fmt"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
)

// goldmark takes quadratic time on deep nesting, on many marks or link definitions in one paragraph,
// and on the cells that it adds to the short rows of a table.
const (
	maxMarkdown    = 32 << 20
	maxNesting     = 512
	maxMarks       = 10_000
	maxMissedCells = 1_000_000
)

// limitError names the limit that a page is past.
type limitError struct {
	limit int
	what  string
}

func (e limitError) Error() string {
	return fmt.Sprintf("links are checked in Markdown of at most %d %s; split it up, or use --skip link", e.limit, e.what)
}

var (
	errTooLarge  = limitError{maxMarkdown >> 20, "MiB"}
	errTooDeep   = limitError{maxNesting, "levels of quotes and lists"}
	errTooDense  = limitError{maxMarks, "marks such as [ and * in one paragraph"}
	errTooRagged = limitError{maxMissedCells, "cells that table rows leave out"}
)

// checkLimits applies the limits that can be judged line by line.
func checkLimits(source []byte) error {
	if len(source) > maxMarkdown {
		return errTooLarge
	}
	var definitions, columns, missedCells int
	for line := range bytes.Lines(source) {
		start := bytes.TrimLeft(line, "> \t\r\n")
		switch pipes := bytes.Count(line, []byte("|")); {
		case len(start) == 0:
			definitions, columns = 0, 0
		case len(bytes.TrimLeft(start, "|:- \t\r\n")) == 0:
			columns = max(columns, pipes-1)
		default:
			missedCells += max(columns-pipes-1, 0)
		}
		if bytes.HasPrefix(start, []byte("[")) && bytes.Contains(start, []byte("]:")) {
			definitions++
		}
		switch {
		case len(line) > maxNesting && nesting(line) > maxNesting:
			return errTooDeep
		case definitions > maxMarks:
			return errTooDense
		case missedCells > maxMissedCells:
			return errTooRagged
		}
	}
	return nil
}

// nesting counts the quote and list markers that open a line.
func nesting(line []byte) int {
	markers := line[:len(line)-len(bytes.TrimLeft(line, ">-+* \t0123456789.)"))]
	count := bytes.Count(markers, []byte(">"))
	for field := range bytes.FieldsSeq(markers) {
		if bytes.ContainsAny(field[len(field)-1:], "-+*.)") {
			count++
		}
	}
	return count
}

// markCounter sees each mark before the real parsers do, and swallows the text once there are too many.
type markCounter struct {
	block ast.Node
	count int
	err   error
}

func (*markCounter) Trigger() []byte { return []byte("[]*_<`$") }

func (m *markCounter) Parse(parent ast.Node, block text.Reader, _ parser.Context) ast.Node {
	if parent != m.block {
		m.block, m.count = parent, 0
	}
	if m.count++; m.count <= maxMarks && m.err == nil {
		return nil
	}
	m.err = errTooDense
	line, segment := block.PeekLine()
	block.Advance(len(line))
	return ast.NewTextSegment(segment)
}
