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

// goldmark takes quadratic time on deep nesting, on many marks or link definitions in one paragraph,
// on escaped bars, and on the cells that it adds to the short rows of a table.
const (
	maxNesting     = 512
	maxMissedCells = 1_000_000
	// maxWork bounds what the parser may read again: about a byte, or a node, for each step.
	maxWork = 1_000_000_000
	// nodeWork is the cost of passing a node or a line, in bytes.
	nodeWork = 8
)

// ErrTooLarge is the error for a file of more than MaxSize.
var ErrTooLarge = errors.New("it is larger than 32 MiB, which is the limit for Markdown; split it up")

var (
	errTooDeep   = errors.New("its quotes and lists are nested more than 512 levels deep, which is the limit")
	errTooRagged = errors.New("its table rows leave out more than 1,000,000 cells, which is the limit")
	errTooDense  = errors.New("it is past the limit for marks such as [ and * in long paragraphs; break them up with empty lines, or make them code blocks")
)

// guard adds up the work that a text would cost, ahead of the parser.
type guard struct {
	work  int64
	block ast.Node
	marks int // so far in the block
	err   error
}

func (g *guard) spend(times, each int) {
	if g.work += int64(times) * int64(each); g.work > maxWork && g.err == nil {
		g.err = errTooDense
	}
}

// checkLines applies the limits that can be judged line by line.
func (g *guard) checkLines(source []byte) {
	if len(source) > MaxSize {
		g.err = ErrTooLarge
		return
	}
	var definitions, columns, missedCells, escapedBars, deepest int
	for line := range bytes.Lines(source) {
		start := bytes.TrimLeft(line, "> \t\r\n")
		switch bars := bytes.Count(line, []byte("|")); {
		case len(start) == 0:
			definitions, columns = 0, 0
		case len(bytes.TrimLeft(start, "|:- \t\r\n")) == 0:
			columns = max(columns, bytes.Count(bytes.Trim(start, "| \t\r\n"), []byte("|"))+1)
		case columns > 0:
			missedCells += max(columns-bars-1, 0)
			if bytes.ContainsRune(line, '`') {
				escaped := bytes.Count(line, []byte(`\|`))
				escapedBars += escaped
				g.spend(escaped, escapedBars*nodeWork)
			}
		}
		if bytes.HasPrefix(start, []byte("[")) && bytes.Contains(start, []byte("]:")) {
			definitions++
		}
		depth := nesting(line)
		deepest = max(deepest, depth) // a list stays open over empty lines
		g.spend(definitions+deepest+depth*depth, nodeWork)
		if depth > maxNesting {
			g.err = errTooDeep
		} else if missedCells > maxMissedCells {
			g.err = errTooRagged
		}
		if g.err != nil {
			return
		}
	}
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

func (*guard) Trigger() []byte { return []byte("![]*_~<`$") }

// Parse sees each mark before the real parsers do, and swallows the text once it is past the limit.
// For a mark, they may search the rest of its paragraph and the marks before it.
func (g *guard) Parse(parent ast.Node, block text.Reader, _ parser.Context) ast.Node {
	if parent != g.block {
		g.block, g.marks = parent, 0
	}
	line, segment := block.PeekLine()
	insideName := line[0] == '_' && len(line) > 1 && util.IsAlphaNumeric(line[1]) && segment.Start > 0 && util.IsAlphaNumeric(block.Source()[segment.Start-1])
	if lines := parent.Lines(); !insideName {
		g.spend(1, lines.At(lines.Len()-1).Stop-segment.Start+g.marks*nodeWork)
	}
	if g.marks++; g.err == nil {
		return nil
	}
	block.Advance(len(line))
	return ast.NewTextSegment(segment)
}
