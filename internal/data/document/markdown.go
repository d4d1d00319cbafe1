package document

import (
	"bytes"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/yuin/goldmark/ast"
	gfm "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
	"golang.org/x/net/html"

	"pubcheck/internal/data/document/markdown"
)

func (b *builder) markdown() {
	source := []byte(b.source)
	if end := frontMatter(b.source); end > 0 {
		b.start(Element{Name: "pre", Language: "yaml"})
		b.verbatim(Span{0, end})
		b.end("pre")
		copy(source, bytes.Repeat([]byte{'\n'}, end))
	}
	root, err := markdown.Parse(source)
	if err != nil {
		b.err = err
		return
	}
	b.children(root, source)
}

// frontMatter gives the length of the YAML block that may open a file.
func frontMatter(source string) int {
	end, count := 0, 0
	for line := range strings.Lines(source) {
		end, count = end+len(line), count+1
		rule := strings.TrimSpace(line) == "---"
		switch {
		case count == 1 && !rule, count == 2 && !strings.Contains(line, ":"):
			return 0
		case count > 2 && rule:
			return end
		}
	}
	return 0
}

func (b *builder) children(parent ast.Node, source []byte) {
	for node := parent.FirstChild(); node != nil && b.err == nil; node = node.NextSibling() {
		switch node := node.(type) {
		case *ast.Text:
			b.markdownText(node)
		case *ast.RawHTML:
			b.html(extent(node.Segments))
		case *ast.HTMLBlock:
			b.htmlBlock(node)
		case *ast.CodeBlock:
			b.codeBlock(node, "")
		case *ast.FencedCodeBlock:
			b.codeBlock(node, firstWord(string(node.Language(source))))
		case *ast.Image:
			b.links.add(destination(node.Destination), node.Pos())
			b.start(Element{Name: "img", Note: description(node, source)})
		case *ast.AutoLink:
			b.start(Element{Name: "a"})
			b.verbatim(Span{node.Pos() + 1, node.Pos() + 1 + len(node.Label(source))})
			b.end("a")
		case *markdown.FootnoteMark:
			b.mark(node.Label)
		default:
			b.container(node, source)
		}
	}
}

func (b *builder) container(node ast.Node, source []byte) {
	e := Element{Name: tagOf(node)}
	switch node := node.(type) {
	case *ast.Link:
		b.links.add(destination(node.Destination), node.Pos())
	case *ast.List:
		if node.IsOrdered() && node.Start != 1 {
			e.Number = strconv.Itoa(node.Start)
		}
	}
	b.start(e)
	b.children(node, source)
	b.end(e.Name)
}

func destination(written []byte) string {
	return html.UnescapeString(string(util.UnescapePunctuations(written)))
}

func tagOf(node ast.Node) string {
	switch node := node.(type) {
	case *ast.Heading:
		return "h" + strconv.Itoa(node.Level)
	case *ast.Paragraph:
		return "p"
	case *ast.Blockquote:
		return "blockquote"
	case *ast.ThematicBreak:
		return "hr"
	case *ast.List:
		if node.IsOrdered() {
			return "ol"
		}
		return "ul"
	case *ast.ListItem:
		return "li"
	case *ast.CodeSpan:
		return "code"
	case *ast.Link:
		return "a"
	case *ast.Emphasis:
		if node.Level > 1 {
			return "strong"
		}
		return "em"
	case *gfm.Strikethrough:
		return "del"
	case *gfm.Footnote:
		return "aside"
	case *gfm.Table:
		return "table"
	case *gfm.TableHeader, *gfm.TableRow:
		return "tr"
	case *gfm.TableCell:
		if node.Parent().Kind() == gfm.KindTableHeader {
			return "th"
		}
		return "td"
	}
	return ""
}

func extent(segments *text.Segments) Span {
	if segments.Len() == 0 {
		return Span{}
	}
	return Span{segments.At(0).Start, segments.At(segments.Len() - 1).Stop}
}

func description(image ast.Node, source []byte) string {
	if words, ok := image.FirstChild().(*ast.Text); ok {
		return string(words.Value(source))
	}
	return ""
}

// htmlBlock reads the lines as one piece, since a tag may span them, but without the markers of
// a block quote that stand between them.
func (b *builder) htmlBlock(node *ast.HTMLBlock) {
	lines := node.Lines().Sliced(0, node.Lines().Len())
	if node.HasClosure() {
		lines = append(lines, node.ClosureLine)
	}
	b.separate("p")
	var piece Span
	for _, line := range lines {
		if line.Start < piece.End || piece.End == 0 || strings.Contains(b.source[piece.End:line.Start], ">") {
			b.html(piece)
			piece.Start = line.Start
		}
		piece.End = line.Stop
	}
	b.html(piece)
}

func (b *builder) codeBlock(node ast.Node, language string) {
	b.start(Element{Name: "pre", Language: language})
	for _, line := range node.Lines().Sliced(0, node.Lines().Len()) {
		b.verbatim(Span{line.Start, line.Stop})
	}
	b.end("pre")
}

func (b *builder) markdownText(node *ast.Text) {
	rest := Span{node.Segment.Start, node.Segment.Stop}
	for !node.IsRaw() {
		plain := strings.IndexAny(b.source[rest.Start:rest.End], `\&*`)
		if plain < 0 {
			break
		}
		b.verbatim(Span{rest.Start, rest.Start + plain})
		rest.Start += plain
		rest.Start += b.markdownSpecial(rest)
	}
	b.verbatim(rest)
	if node.HardLineBreak() {
		b.start(Element{Name: "br"})
	}
	if node.SoftLineBreak() || node.HardLineBreak() {
		b.whiteSpace(Wrap, Span{})
	}
}

// markdownSpecial renders an escape, an entity or an asterisk, and returns the bytes that it took.
func (b *builder) markdownSpecial(source Span) int {
	at, rest := source.Start, b.source[source.Start:source.End]
	switch {
	case rest[0] == '&':
		return b.entity(source)
	case rest[0] == '\\' && len(rest) > 1 && util.IsPunct(rest[1]):
		b.character(rest[1:2], Span{at, at + 2})
		return 2
	case strings.HasPrefix(rest, "**"):
		// Authors mean emphasis even where CommonMark sees none, as after full-width punctuation.
		before, _ := utf8.DecodeLastRuneInString(b.source[:at])
		after, _ := utf8.DecodeRuneInString(b.source[at+2:])
		if before >= utf8.RuneSelf || after >= utf8.RuneSelf || util.IsPunct(byte(before)) || util.IsPunct(byte(after)) {
			b.apart = true
			return 2
		}
	}
	b.verbatim(Span{at, at + 1})
	return 1
}
