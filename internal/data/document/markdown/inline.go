package markdown

import (
	"bytes"

	"github.com/yuin/goldmark/ast"
	gfm "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// FootnoteMark is [^label], whether or not the note exists.
type FootnoteMark struct {
	gfm.FootnoteLink
	Label string
}

type footnoteParser struct{}

func (footnoteParser) Trigger() []byte { return []byte{'['} }

func (footnoteParser) Parse(_ ast.Node, block text.Reader, _ parser.Context) ast.Node {
	const longest = 100
	line, _ := block.PeekLine()
	end := bytes.IndexAny(line[:min(len(line), longest)], "] ")
	if !bytes.HasPrefix(line, []byte("[^")) || end <= 2 || line[end] != ']' {
		return nil
	}
	block.Advance(end + 1)
	return &FootnoteMark{Label: string(line[2:end])}
}

// strikeParser asks for two tildes: a single one means "about" or a range.
type strikeParser struct{ parser.InlineParser }

func (p strikeParser) Parse(parent ast.Node, block text.Reader, context parser.Context) ast.Node {
	if line, _ := block.PeekLine(); !bytes.HasPrefix(line, []byte("~~")) {
		return nil
	}
	return p.InlineParser.Parse(parent, block, context)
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
