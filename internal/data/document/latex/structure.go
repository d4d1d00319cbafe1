package latex

import (
	"path"
	"slices"
	"strconv"
	"strings"
)

func (r *reader) structure(t token) {
	switch t.text {
	case "documentclass", "documentstyle":
		r.documentClass(t)
	case "begin":
		r.begin(t, r.name())
	case "end":
		r.end(t, r.name())
	case "par":
		r.paragraph()
	case "item":
		r.item(t)
	case "label":
		r.label(r.name())
	case "title", "Title", "icmltitle", "author", "abstract", "Abstract":
		r.frontMatter(t)
	case "bgroup":
		r.open(braces, t)
	case "egroup":
		r.closeInnermost(braces, cell)
	case "begingroup":
		r.open(group, t)
	case "endgroup":
		r.closeInnermost(group, cell, environment)
	case "(", "[":
		r.spaceIf(t, t.text == "[")
		r.openFormula(t)
	case ")", "]":
		r.closeInnermost(formula, cell, environment)
		r.spaceIf(t, t.text == "]")
	case "ensuremath":
		if f := r.openArgument(t); !f.math {
			f.math, f.start = true, r.printed
		}
	case "@startsection":
		r.argument(t)
		level, _ := strconv.Atoi(r.name())
		r.arguments(t, "mmmm")
		r.heading(t, "h"+strconv.Itoa(min(max(level+1, 1), 6)))
	case "subfloat", "subfigure", "subtable", "subcaptionbox", "captionbox", "tbl", "processtable", "floatconts":
		r.captionedBox(t)
	default:
		r.caption(t)
	}
}

func (r *reader) spaceIf(t token, wanted bool) {
	if wanted {
		r.print(t, " ")
	}
}

// documentClass starts the preamble, whose text is dropped. Of an included document only the body counts.
func (r *reader) documentClass(t token) {
	file := r.currentFile()
	if r.hasBegun {
		file.embedded = true
		for next := r.raw(); next.kind != endOfInput; next = r.raw() {
			if next.isCommand("begin") && textOf(r.argument(next)) == "document" {
				return
			}
		}
		r.fail(t.place(), `it has no \begin{document}`)
		return
	}
	r.inPreamble, r.frames[0].node, r.root.Children = true, &Node{}, nil
	given, hasOptions := r.optional()
	r.classOptions = splitList(textOf(given))
	if hasOptions {
		r.push(t, t.spell("["), given, t.spell("]"))
	}
	if r.usePackages(t, ".cls")[0] != "subfiles" {
		return
	}
	main, found := r.locate(t, withTeX(r.classOptions[0])...)
	if !found {
		r.failMissing(t, r.classOptions[0])
	}
	file.folder, r.folder = r.folder, path.Dir(main.Path)
	r.pushFile(&lexer{Source: main, preambleOnly: true}, t)
}

func (r *reader) beginDocument(t token) {
	if file := r.currentFile(); file.preambleOnly {
		file.offset = len(file.Text)
		return
	}
	r.inPreamble, r.hasBegun, r.frames[0].node = false, true, r.root
	r.closeDownTo(1)
	r.open(environment, t).name = "document"
	r.push(t, r.atBeginning)
}

// frontMatter waits for the document to begin, since it may use macros that are defined after it.
func (r *reader) frontMatter(t token) {
	r.arguments(t, "so")
	content := t.braced(r.argument(t))
	switch {
	case r.inPreamble:
		r.atBeginning = slices.Concat(r.atBeginning, []token{t}, content)
		r.spend(t, len(r.atBeginning))
	case t.text == "author":
		r.push(t, t.spell(`\par`), content, t.spell(`\par`))
	case strings.EqualFold(t.text, "abstract"):
		r.push(t, content)
		r.openAbstract(r.openArgument(t))
	default:
		r.push(t, content)
		r.heading(t, "h1")
	}
}

func (r *reader) openAbstract(f *frame) {
	r.flush(f.node)
	f.labelled = f.into("section").add(&Node{Tag: "h2"})
	f.labelled.add(&Node{Text: []byte("Abstract"), Start: int(f.opener.at), End: f.opener.end(), Derived: true})
	r.keepNotes(f)
}

func (r *reader) heading(t token, tag string) {
	r.arguments(t, "so")
	outer := r.top()
	if outer.table != nil || outer.inline {
		return
	}
	r.paragraph()
	f := r.openArgument(t)
	f.inline, f.labelled = true, f.into(tag)
	if outer.float == nil {
		r.section, outer.labelled = f.node, nil
	}
}

func (r *reader) label(name string) {
	if target := r.top().labelled; target != nil {
		target.Labels = append(target.Labels, name)
	} else if r.section != nil {
		r.section.Labels = append(r.section.Labels, name)
	}
}

func (r *reader) caption(t token) {
	starred := r.accept("*")
	if t.text == "captionof" {
		r.argument(t)
	}
	r.optional()
	outer := r.top()
	f := r.openArgument(t)
	f.inline, f.math = true, false
	if outer.table != nil && outer.table.float != nil {
		// That of a long table is written as a row, and again at the top of each page.
		f.node, f.table = &Node{}, nil
		if float := outer.table.float; !float.hasCaption {
			f.node = float
		}
	}
	if starred && f.float != nil && f.float.hasCaption {
		f.into("div")
		return
	}
	f.labelled = f.into("figcaption")
	if f.float != nil {
		f.float.hasCaption = true
	}
	if outer.table == nil || outer.table.float == nil {
		outer.labelled = f.labelled
	}
}

// captionedBox reads the commands that take a caption and its table as arguments.
func (r *reader) captionedBox(t token) {
	var caption, label []token
	switch t.text {
	case "subfloat", "subfigure", "subtable":
		caption, _ = r.optional()
		if second, ok := r.optional(); ok {
			caption = second
		}
	case "floatconts":
		label = slices.Concat(t.spell(`\label`), t.braced(r.argument(t)))
		r.push(t, r.argument(t), label)
		return
	case "tbl", "processtable":
		r.push(t, t.spell(`\caption`))
		return
	default:
		r.arguments(t, "so")
		caption = r.argument(t)
		r.arguments(t, "oo")
	}
	r.openFloat(r.openArgument(t))
	if len(caption) > 0 {
		r.push(t, t.spell(`\caption`), t.braced(caption))
	}
}

func (r *reader) openFloat(f *frame) {
	if f.float == nil && f.table == nil {
		r.postpone(f, "figure")
	} else {
		f.into("figure")
	}
	f.float, f.labelled, f.inline = f.node, f.node, false
	r.keepNotes(f)
}

func (r *reader) item(t token) {
	label, hasLabel := r.optional()
	if f := r.top(); f.list != nil {
		f.node = f.list
		f.into("li")
	} else {
		r.paragraph()
	}
	switch {
	case hasLabel && r.top().float != nil:
		r.push(t, t.spell(`\textsuperscript`), t.braced(label)) // the mark of a table's note
	case hasLabel:
		r.push(t, t.braced(label), t.spell(" "))
	}
}

// environmentNamed gives what an environment does. Its kind is "own" if the paper has code for it.
func (r *reader) environmentNamed(name string) builtin {
	b := builtins().environments[name]
	if declared := r.macros["environment "+name]; declared != nil {
		return declared.environment
	}
	if m := r.macros[name]; m != nil && (b.kind == "" || m.isNew) {
		return builtin{kind: "own"}
	}
	return b
}

func (r *reader) begin(t token, name string) {
	b := r.environmentNamed(name)
	switch {
	case b.kind == "document":
		r.beginDocument(t)
		return
	case b.kind == "abstract" && r.inPreamble:
		r.atBeginning = slices.Concat(r.atBeginning, t.spell(`\abstract`), t.braced(r.environmentBody(t, name)))
		r.spend(t, len(r.atBeginning))
		return
	case b.kind == "savebox":
		box := r.definedName(t)
		r.set(t, "box "+box, &macro{body: r.environmentBody(t, name)})
		return
	}
	f := r.open(environment, t)
	f.name = name
	if declared := r.macros["environment "+name]; declared != nil {
		f.doubt = max(f.doubt, declared.doubt)
	}
	r.startEnvironment(f, b)
}

func (r *reader) startEnvironment(f *frame, b builtin) {
	t := f.opener
	switch b.kind {
	case "own":
		r.push(t, []token{t.named(f.name)})
	case "abstract":
		r.optional()
		r.openAbstract(f)
	case "float":
		if b.detail == "m" {
			r.columns = r.argument(t)
			b.detail = "o"
		}
		r.arguments(t, b.detail)
		r.openFloat(f)
	case "tabular", "longtable", "tblr":
		r.beginTable(f, b)
	case "box", "theorem":
		r.arguments(t, b.detail)
		f.into("div")
		if b.kind == "theorem" {
			f.labelled = f.node
		}
	case "plain":
		r.arguments(t, b.detail)
	case "list":
		r.optional()
		f.list = f.into(b.detail)
	case "quote":
		f.into("blockquote")
	case "math":
		r.arguments(t, b.detail)
		r.openMath(f)
	case "listing", "hidden", "file":
		r.verbatimEnvironment(f, b)
	case "drawing":
		r.passEnvironment(t, f.name, r.drawing(t))
	case "bibliography":
		r.passEnvironment(t, f.name, func(token) {})
	default:
		r.unknownEnvironment(f)
	}
}

func (r *reader) openMath(f *frame) {
	r.print(f.opener, " ")
	f.math, f.start, f.labelled, f.aligns = true, r.printed, &Node{}, true
	f.onClose = func() { r.print(f.opener, " ") }
}

// unknownEnvironment is a table if its argument lists columns.
func (r *reader) unknownEnvironment(f *frame) {
	r.optional()
	if !r.accept("{") {
		return
	}
	first := r.delimited(f.opener, f.opener.spell("}")...)
	if patterns().columns.MatchString(textOf(first)) {
		r.openTable(f, first)
		return
	}
	r.push(f.opener, f.opener.braced(first), f.opener.spell(" "))
}

// commandAsEnvironment reads the \tabular and \endtabular with which a paper defines an environment of its own.
func (r *reader) commandAsEnvironment(t token) bool {
	name, isEnd := strings.CutPrefix(t.text, "end")
	b := builtins().environments[name]
	switch {
	case b.kind == "" || t.use == 0 || b.kind == "document":
		return false
	case isEnd:
		r.closeEnvironment(name)
	case r.top().kind != environment || r.environmentNamed(r.top().name).kind != "own":
		return false
	default:
		r.begin(t, name)
	}
	return true
}

func (r *reader) end(t token, name string) {
	file := r.currentFile()
	switch {
	case name == "document" && file.embedded:
		file.offset = len(file.Text)
	case name == "document" && t.doubt != 0:
		r.print(t, name)
	case name == "document":
		r.closeEnvironment(name)
		r.inputs = nil
	case r.environmentNamed(name).kind == "own" && r.macros["end"+name] != nil:
		r.endOwnEnvironment(t, name)
	default:
		r.closeEnvironment(name)
	}
}

// closeEnvironment also closes what was left open inside it, but for a table, whose end is then unknown.
func (r *reader) closeEnvironment(name string) {
	for depth, f := range slices.Backward(r.frames) {
		if f.kind != environment || f.name != name {
			continue
		}
		for _, inner := range r.frames[depth+1:] {
			if inner.kind == environment && inner.table != nil && inner.table.frame == inner {
				r.fail(inner.opener.place(), `\begin{%s} has no \end{%[1]s}`, inner.name)
			}
		}
		r.closeDownTo(depth)
		return
	}
}

// drawing gives a function to which the drawing's tokens are shown. It notes those that print results.
func (r *reader) drawing(start token) func(token) {
	r.top().node.add(&Node{Tag: "img", Note: "drawing"})
	return func(t token) {
		switch {
		case t.isCommand("addplot"):
			r.omitInBody(start, `the numbers that \addplot draws are not checked`)
		case t.isCommand("toprule") || t.isCommand("midrule") || t.isCommand("hline"):
			r.omitInBody(start, "the table inside this drawing was not read")
		case t.isCommand("input"):
			r.omitInBody(start, "the file that this drawing includes was not read")
		}
	}
}
