// Package latex reads a paper's source into the text and structure that its PDF would show. No TeX is run.
//
// The work has TeX's three stages: a lexer makes tokens, an expander replaces macros, conditionals and
// included files, and a reader builds a tree. commands.txt says what each built-in command does.
package latex

import (
	"fmt"
	"path"
	"slices"
	"strings"
)

// The limits are far above what papers need. They end a macro that calls itself.
const (
	maxExpanded   = 4_000_000 // tokens that macros give
	maxNesting    = 200       // groups, macros or files inside each other
	maxPieces     = 1_000_000 // of text and groups, which is what takes memory
	maxOmissions  = 100
	maxInclusions = 5000
	maxRead       = 64 << 20 // bytes, counting a file each time that it is included
)

// Source is the text of a file. All files of a paper share one range of offsets, in which this one starts at Base.
type Source struct {
	Path, Text string
	Base       int
}

// Files are those of the release.
type Files interface {
	Has(name string) bool
	Open(name string) (Source, error)
}

// Problem is something at an offset that cannot be read.
type Problem struct {
	At     int
	Reason string
}

func (p *Problem) Error() string { return p.Reason }

// Paper is what a source prints.
type Paper struct {
	Root *Node
	// Omissions may print numbers that the tree lacks.
	Omissions []Problem
}

// Tags that are not HTML's.
const (
	Text      = ""
	Paragraph = "par"    // ends one
	Gap       = "gap"    // keeps the digits on either side from forming one number
	Raised    = "raised" // a superscript that is text; "sup" is a mark
)

// Node is a piece of text, or an element with the name of its HTML.
type Node struct {
	Tag      string
	Children []*Node

	Text []byte
	// Start and End are the source of Text. If that is as long, the two agree byte for byte.
	Start, End int
	// Use is where the macro that holds Text is used, or 0.
	Use int
	// Derived text is not typed as it is printed, so it cannot be edited.
	Derived bool

	Note             string // a citation's key, an image's name, a listing's language
	Labels           []string
	ColSpan, RowSpan int

	hasCaption bool
}

// Read renders a main file, or a fragment that has no preamble. Its error is a *Problem.
func Read(main Source, files Files) (*Paper, error) {
	r := newReader(newExpander(path.Dir(main.Path), files))
	r.pushFile(&lexer{Source: main}, token{})
	r.run()
	if r.err != nil {
		return nil, r.err
	}
	return &Paper{Root: r.root, Omissions: r.omissions}, nil
}

func (x *expander) fail(at int32, format string, args ...any) {
	if x.err == nil {
		x.err = &Problem{int(at), fmt.Sprintf(format, args...)}
	}
}

// omit notes what was passed over, once for each place.
func (x *expander) omit(t token, format string, args ...any) {
	if len(x.omissions) > maxOmissions || !x.once(fmt.Sprint(t.place())) {
		return
	}
	reason := fmt.Sprintf(format, args...)
	if len(x.omissions) == maxOmissions {
		reason += "; later places that were not read are not listed"
	}
	x.omissions = append(x.omissions, Problem{int(t.place()), reason})
}

func (x *expander) once(key string) bool {
	first := !x.seen[key]
	x.seen[key] = true
	return first
}

func (n *Node) add(child *Node) *Node {
	n.Children = append(n.Children, child)
	return child
}

// plain is the start of a node's text, without marks. That is enough to tell what kind of text it is.
func (n *Node) plain() string {
	const enough = 200
	var text []byte
	var collect func(*Node)
	collect = func(n *Node) {
		text = append(text, n.Text[:min(len(n.Text), enough)]...)
		for _, child := range n.Children {
			if child.Tag != "sup" && len(text) < enough {
				collect(child)
			}
		}
	}
	collect(n)
	return strings.TrimSpace(string(text))
}

func (n *Node) hasImage() bool {
	return n.Tag == "img" || slices.ContainsFunc(n.Children, (*Node).hasImage)
}

func (n *Node) isEmpty() bool { return n.plain() == "" && !n.hasImage() }
