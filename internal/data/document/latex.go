package document

import (
	"errors"
	"io/fs"
	"slices"
	"strings"

	"pubcheck/internal/data/document/latex"
)

// includes gives LaTeX the files of the release, and makes those that it reads the document's own.
type includes struct{ doc *Document }

func (in includes) Has(name string) bool {
	fsys := in.doc.fsys
	for o, ok := fsys.(overlay); ok; o, ok = fsys.(overlay) {
		fsys = o.FS
	}
	if fsys == nil {
		return false
	}
	info, err := fs.Stat(fsys, name)
	return err == nil && !info.IsDir() || err != nil && !errors.Is(err, fs.ErrNotExist)
}

func (in includes) Open(name string) (latex.Source, error) {
	i := slices.IndexFunc(in.doc.files, func(f *sourceFile) bool { return f.path == name })
	if i < 0 {
		file, err := readFile(in.doc.fsys, name)
		if err != nil {
			return latex.Source{}, err
		}
		i = len(in.doc.files)
		in.doc.addFile(file)
	}
	return latex.Source{Path: name, Text: in.doc.files[i].text, Base: in.doc.files[i].base}, nil
}

func (b *builder) latex() {
	paper, err := latex.Read(latex.Source{Path: b.doc.Path, Text: b.source}, includes{b.doc})
	if problem, ok := errors.AsType[*latex.Problem](err); ok {
		b.err = &Error{b.doc.placeOf(problem.At), problem.Reason}
		return
	}
	for _, omission := range paper.Omissions {
		b.doc.Omissions = append(b.doc.Omissions, Omission{b.doc.placeOf(omission.At), omission.Reason})
	}
	b.latexChildren(paper.Root)
}

func (b *builder) latexChildren(parent *latex.Node) {
	for _, n := range parent.Children {
		switch {
		case b.err != nil:
		case n.Tag == latex.Text:
			b.latexText(n)
		case n.Tag == latex.Gap:
			b.apart = true
		case n.Tag == latex.Paragraph:
			b.end("p")
			b.whiteSpace(' ', Span{})
		case roleOf(n.Tag) == 0:
			b.latexChildren(n)
		default:
			b.latexElement(n)
		}
	}
}

func (b *builder) latexElement(n *latex.Node) {
	e := Element{Name: n.Tag, Note: n.Note, ColSpan: n.ColSpan, RowSpan: n.RowSpan}
	switch n.Tag {
	case "pre":
		e.Note, e.Language = "", n.Note
	case raised:
		e.Note = ""
	}
	if roleOf(n.Tag) < line {
		b.needParagraph()
	}
	count := len(b.doc.Elements)
	b.start(e)
	if len(b.doc.Elements) == count || roleOf(n.Tag) == void {
		return
	}
	index := len(b.doc.Elements) - 1
	for _, name := range n.Labels {
		b.labels = append(b.labels, label{name, index})
	}
	if n.Tag == raised && n.Note != "" {
		b.emit(n.Note, Span{})
	}
	b.latexChildren(n)
	b.closeDownTo(slices.Index(b.open, index))
}

// needParagraph opens one where text would otherwise lie between blocks.
func (b *builder) needParagraph() {
	holders := []string{"div", "figure", "section", "blockquote"}
	if len(b.open) == 0 || slices.Contains(holders, b.element(len(b.open)-1).Name) {
		b.start(Element{Name: "p"})
	}
}

func (b *builder) latexText(n *latex.Node) {
	text := string(n.Text)
	if !isBlank(text) {
		b.needParagraph()
	}
	b.use, b.derived = n.Use, n.Derived
	if n.End-n.Start == len(text) {
		b.literal(text, n.Start)
	} else {
		for _, r := range text {
			b.character(string(r), Span{n.Start, n.End})
		}
	}
	b.use, b.derived = 0, false
}

// inLaTeX spells a change of one character, or an insertion, so that the markup round it stays whole.
func inLaTeX(source string, c change) []change {
	if strings.ContainsAny(c.with, ",\u2009") {
		comma := ","
		if strings.Contains(source, "{,}") {
			comma = "{,}"
		}
		c.with = strings.NewReplacer(",", comma, "\u2009", `\,`).Replace(c.with)
	}
	before, after := source[:c.Start], source[c.End:]
	encloses := func(opening, closing string) bool {
		return strings.HasSuffix(before, opening) && strings.HasPrefix(after, closing)
	}
	switch old := source[c.Start:c.End]; {
	case old == "," && encloses("{", "}"), c.with == "" && (old == "-" || old == "+") && encloses("$", "$"):
		c.Span = Span{c.Start - 1, c.End + 1}
	case old == "" && after != "" && strings.HasSuffix(strings.TrimRight(before, " "), "^"):
		// The 3 of 10^3 needs braces once it has company.
		end := Span{c.End + 1, c.End + 1}
		return []change{{c.Span, "{" + c.with}, {end, "}"}}
	}
	return []change{c}
}
