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

// Parse reads CommonMark with tables, the notes of footnotes, and the caller's own inline parsers.
// Marks are not tied to their notes, which takes quadratic time. In source, each lone CR becomes
// LF, since goldmark ends no line there.
func Parse(source []byte, inline ...util.PrioritizedValue) (ast.Node, error) {
	for i, c := range source {
		if c == '\r' && (i+1 == len(source) || source[i+1] != '\n') {
			source[i] = '\n'
		}
	}
	limits := new(guard)
	if limits.checkLines(source); limits.err != nil {
		return nil, limits.err
	}
	root := parser.NewParser(
		parser.WithBlockParsers(append(parser.DefaultBlockParsers(), util.Prioritized(extension.NewFootnoteBlockParser(), 999))...),
		parser.WithInlineParsers(append(parser.DefaultInlineParsers(), util.Prioritized(limits, 0))...),
		parser.WithInlineParsers(inline...),
		parser.WithParagraphTransformers(append(parser.DefaultParagraphTransformers(), util.Prioritized(extension.NewTableParagraphTransformer(), 200))...),
		parser.WithASTTransformers(util.Prioritized(extension.NewTableASTTransformer(), 0)),
	).Parse(text.NewReader(source))
	return root, limits.err
}
