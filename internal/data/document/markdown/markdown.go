// Package markdown parses GitHub's Markdown within limits that depend on the text alone, so that a
// file is read or refused alike on every machine.
package markdown

import (
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// Parse reads CommonMark with GitHub's tables, footnotes, strikethrough and math.
// Marks are not tied to their notes, which takes quadratic time. In source, each lone CR becomes
// LF, since goldmark ends no line there.
func Parse(source []byte) (ast.Node, error) {
	for i, c := range source {
		if c == '\r' && (i+1 == len(source) || source[i+1] != '\n') {
			source[i] = '\n'
		}
	}
	if err := checkLines(source); err != nil {
		return nil, err
	}
	limits := new(guard)
	root := parser.NewParser(
		parser.WithBlockParsers(parser.DefaultBlockParsers()...),
		parser.WithBlockParsers(util.Prioritized(extension.NewFootnoteBlockParser(), 999)),
		parser.WithInlineParsers(parser.DefaultInlineParsers()...),
		parser.WithInlineParsers(
			util.Prioritized(limits, 0),
			util.Prioritized(mathParser{}, 50),
			util.Prioritized(footnoteParser{}, 101),
			util.Prioritized(strikeParser{extension.NewStrikethroughParser()}, 500),
		),
		parser.WithParagraphTransformers(parser.DefaultParagraphTransformers()...),
		parser.WithParagraphTransformers(util.Prioritized(extension.NewTableParagraphTransformer(), 200)),
		parser.WithASTTransformers(util.Prioritized(extension.NewTableASTTransformer(), 0)),
	).Parse(text.NewReader(source))
	if limits.isSpent() {
		return nil, errTooDense
	}
	return root, nil
}
