package markdown

import (
	"bytes"
	"errors"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// MaxSize is the largest file, in bytes, that Parse reads.
const MaxSize = 32 << 20

// goldmark takes quadratic time on each of these.
const (
	maxNesting     = 64
	maxMissedCells = 1_000_000 // that it adds to the short rows of tables
	maxDefinitions = 15_000    // of links, that follow another without an empty line
	maxEscapedBars = 15_000    // in table rows that have code
	// maxSearched bounds the bytes that it may search for the partners of marks such as [ and *.
	maxSearched = 1_000_000_000
)

// ErrTooLarge is the error for a file of more than MaxSize.
var ErrTooLarge = errors.New("it is larger than 32 MiB, which is the limit for Markdown; split it up")

var (
	errTooDeep   = errors.New("its quotes and lists are nested more than 64 levels deep, which is the limit")
	errTooRagged = errors.New("its table rows leave out more than 1,000,000 cells, which is the limit")
	errTooMany   = errors.New("it has more than 15,000 link definitions, or escaped bars in tables, which is the limit")
	errTooDense  = errors.New("it is past the limit for marks such as [ and * in long paragraphs; " +
		"break them up with empty lines, or make them code blocks")
)

// checkLines applies the limits that can be judged before parsing.
func checkLines(source []byte) error {
	if len(source) > MaxSize {
		return ErrTooLarge
	}
	var columns, missedCells, escapedBars, definitions int
	afterEmpty := true
	for line := range bytes.Lines(source) {
		start := bytes.TrimLeft(line, "> \t\r\n")
		switch {
		case len(start) == 0:
			columns = 0
		case len(bytes.TrimLeft(start, "|:- \t\r\n")) == 0:
			columns = max(columns, bytes.Count(bytes.Trim(start, "| \t\r\n"), []byte("|"))+1)
		case columns > 0:
			missedCells += max(columns-bytes.Count(line, []byte("|"))-1, 0)
			if bytes.ContainsRune(line, '`') {
				escapedBars += bytes.Count(line, []byte(`\|`))
			}
		}
		if !afterEmpty && bytes.HasPrefix(start, []byte("[")) && bytes.Contains(start, []byte("]:")) {
			definitions++
		}
		afterEmpty = len(start) == 0
		switch {
		case nesting(line) > maxNesting:
			return errTooDeep
		case missedCells > maxMissedCells:
			return errTooRagged
		case definitions > maxDefinitions || escapedBars > maxEscapedBars:
			return errTooMany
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

// guard adds up what marks cost. A limit for each paragraph would not bound the time of a file of many.
type guard struct {
	searched int64
	block    ast.Node
	marks    int // so far in the block
}

func (g *guard) isSpent() bool { return g.searched > maxSearched }

func (*guard) Trigger() []byte { return []byte("![]*_~<`$") }

// Parse sees each mark before the real parsers do, and swallows the text once it is past the limit.
// For a mark, they may search the rest of its paragraph and the marks before it.
func (g *guard) Parse(parent ast.Node, block text.Reader, _ parser.Context) ast.Node {
	const bytesPerMark = 8
	if parent != g.block {
		g.block, g.marks = parent, 0
	}
	line, segment := block.PeekLine()
	if lines := parent.Lines(); !isInsideName(block.Source(), segment.Start) {
		g.searched += int64(lines.At(lines.Len()-1).Stop - segment.Start + g.marks*bytesPerMark)
	}
	g.marks++
	if !g.isSpent() {
		return nil
	}
	block.Advance(len(line))
	return ast.NewTextSegment(segment)
}

func isInsideName(source []byte, at int) bool {
	return source[at] == '_' && at > 0 && at+1 < len(source) &&
		util.IsAlphaNumeric(source[at-1]) && util.IsAlphaNumeric(source[at+1])
}
