package link

import (
	"bytes"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/renderer"
	"github.com/yuin/goldmark/renderer/html"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"

	"pubcheck/internal/data/document/markdown"
)

func parse(source []byte) (ast.Node, error) {
	return markdown.Parse(source, util.Prioritized(mathParser{}, 50))
}

// render keeps the page's own HTML, which is safe because the result is only searched for anchors.
func render(source []byte) (*bytes.Buffer, error) {
	root, err := parse(source)
	if err != nil {
		return nil, err
	}
	page := new(bytes.Buffer)
	return page, renderer.NewRenderer(renderer.WithNodeRenderers(
		util.Prioritized(html.NewRenderer(html.WithUnsafe()), 1000),
		util.Prioritized(extension.NewTableHTMLRenderer(), 500),
		util.Prioritized(extension.NewFootnoteHTMLRenderer(), 500),
	)).Render(page, source, root)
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
