package link

import (
	"bytes"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/renderer"
	"github.com/yuin/goldmark/renderer/html"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// parse reads Markdown with the extensions that bear on links and headings.
func parse(source []byte) (goldmark.Markdown, ast.Node, error) {
	for i, c := range source {
		if c == '\r' && (i+1 == len(source) || source[i+1] != '\n') {
			source[i] = '\n' // goldmark does not end a line at a lone CR
		}
	}
	if err := checkLimits(source); err != nil {
		return nil, nil, err
	}
	marks := new(markCounter)
	markdown := goldmark.New(
		goldmark.WithExtensions(extension.Table),
		// Of footnotes only the notes matter; matching the marks to them takes quadratic time.
		goldmark.WithParserOptions(parser.WithBlockParsers(util.Prioritized(extension.NewFootnoteBlockParser(), 999))),
		goldmark.WithRendererOptions(renderer.WithNodeRenderers(util.Prioritized(extension.NewFootnoteHTMLRenderer(), 500))),
		goldmark.WithParserOptions(parser.WithInlineParsers(util.Prioritized(marks, 0), util.Prioritized(mathParser{}, 50))),
		goldmark.WithRendererOptions(html.WithUnsafe()), // the page is only searched for anchors
	)
	root := markdown.Parser().Parse(text.NewReader(source))
	return markdown, root, marks.err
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
