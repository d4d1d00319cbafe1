package link

import (
	"bytes"
	"fmt"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/renderer/html"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// goldmark takes quadratic time on deep nesting, and on unclosed marks within one paragraph.
const (
	maxMarkdown = 32 << 20
	maxNesting  = 512
	maxMarks    = 20_000
)

const remedy = "; split it up, or use --skip link"

var (
	errTooLarge = fmt.Errorf("links are checked in Markdown of at most %d MiB"+remedy, maxMarkdown>>20)
	errTooDeep  = fmt.Errorf("links are checked in Markdown with at most %d levels of quotes and lists"+remedy, maxNesting)
	errTooDense = fmt.Errorf("links are checked in Markdown with at most %d marks such as [ and * in one paragraph"+remedy, maxMarks)
)

// parse reads Markdown with the extensions that bear on links and headings.
func parse(source []byte) (goldmark.Markdown, ast.Node, error) {
	if len(source) > maxMarkdown {
		return nil, nil, errTooLarge
	}
	for i, c := range source {
		if c == '\r' && (i+1 == len(source) || source[i+1] != '\n') {
			source[i] = '\n' // goldmark does not end a line at a lone CR
		}
	}
	for line := range bytes.Lines(source) {
		if len(line) > maxNesting && nesting(line) > maxNesting {
			return nil, nil, errTooDeep
		}
	}
	marks := new(markCounter)
	markdown := goldmark.New(
		goldmark.WithExtensions(extension.Table, extension.Footnote),
		goldmark.WithParserOptions(parser.WithInlineParsers(util.Prioritized(marks, 0), util.Prioritized(mathParser{}, 50))),
		goldmark.WithRendererOptions(html.WithUnsafe()), // the page is only searched for anchors
	)
	root := markdown.Parser().Parse(text.NewReader(source))
	return markdown, root, marks.err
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

// mathParser keeps $x[i](t)$ from being read as a link, as GitHub does.
type mathParser struct{}

func (mathParser) Trigger() []byte { return []byte("$") }

func (mathParser) Parse(parent ast.Node, block text.Reader, _ parser.Context) ast.Node {
	line, segment := block.PeekLine()
	length := inlineMath(line)
	if bytes.HasPrefix(line, []byte("$$")) {
		paragraph := block.Source()[segment.Start:parent.Lines().At(parent.Lines().Len()-1).Stop]
		if end := bytes.Index(paragraph[2:], []byte("$$")); end >= 0 {
			length = end + 4
		}
	}
	if length == 0 {
		return nil
	}
	end := segment.Start + length
	for rest, at := block.PeekLine(); rest != nil && at.Start < end; rest, at = block.PeekLine() {
		block.Advance(min(len(rest), end-at.Start))
	}
	return ast.NewTextSegment(text.NewSegment(segment.Start, end))
}

// inlineMath returns the length of the $formula$ that starts a line, or 0. Prices and shell variables are none.
func inlineMath(line []byte) int {
	end := bytes.IndexByte(line[1:], '$') + 1
	if end < 2 || util.IsSpace(line[1]) || util.IsSpace(line[end-1]) || end+1 < len(line) && util.IsAlphaNumeric(line[end+1]) {
		return 0
	}
	return end + 1
}
