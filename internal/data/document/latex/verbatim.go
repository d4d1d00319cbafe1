package latex

import (
	"strings"
)

// verbatimEnvironment reads a listing, a comment or the contents of a file. Nothing in them is a command.
func (r *reader) verbatimEnvironment(f *frame, b builtin) {
	t, name := f.opener, f.name
	if outer := r.frames[len(r.frames)-2]; t.use != 0 && r.environmentNamed(outer.name).kind == "own" {
		name = outer.name // which opens this one in its own code
	}
	file := r.typed()
	if file == nil {
		// Inside an argument it has been made into tokens already.
		if body := r.environmentBody(t, name); b.kind == "listing" {
			f.into("pre").Note = b.detail
			r.printTokens(body)
		}
		return
	}
	if !strings.HasPrefix(f.name, "verbatim") && b.kind != "hidden" {
		file.enclosed('[', ']')
	}
	var fileName Source
	if b.kind == "file" || f.name == "minted" {
		fileName, _ = file.enclosed('{', '}')
	}
	content, ok := file.until(`\end{` + name + `}`)
	if !ok {
		r.fail(t.place(), `\begin{%s} has no \end{%[1]s}`, name)
		return
	}
	trimmed := strings.TrimLeft(content.Text, "\r\n")
	content.Text, content.Base = trimmed, content.Base+len(content.Text)-len(trimmed)
	switch b.kind {
	case "file":
		r.written[fileName.Text] = content
	case "listing":
		r.printSource(t, "pre", content).Note = b.detail
	}
	r.push(t, t.spell(`\end{`+name+`}`))
}

func (r *reader) printTokens(tokens []token) {
	for _, t := range tokens {
		if t.kind == command && len(t.text) == 1 && !isLetter(t.text[0]) {
			r.print(t, t.text)
		} else {
			r.print(t, t.String())
		}
	}
}

// printSource adds an element with text as it is typed.
func (r *reader) printSource(t token, tag string, source Source) *Node {
	n := r.open(group, t).into(tag)
	t.at = int32(source.Base)
	r.printUpTo(t, source.Base+len(source.Text), source.Text)
	r.closeDownTo(len(r.frames) - 1)
	return n
}

func (r *reader) verbatimCommand(t token) {
	switch t.text {
	case "lstinputlisting", "verbatiminput", "VerbatimInput", "inputminted":
		r.listFile(t)
		return
	}
	tag := "code"
	if strings.HasSuffix(t.text, "url") {
		tag = "a"
	}
	file := r.typed()
	if file == nil {
		r.verbatimTokens(t, tag)
		return
	}
	if t.text != "verb" {
		file.enclosed('[', ']')
	} else if strings.HasPrefix(file.rest(), "*") {
		file.offset++
	}
	if t.text == "mintinline" {
		file.enclosed('{', '}')
	}
	var content Source
	var ok bool
	if t.text != "verb" && strings.HasPrefix(strings.TrimLeft(file.rest(), " "), "{") {
		content, ok = file.enclosed('{', '}')
	} else {
		content, ok = file.until(file.character())
	}
	if !ok {
		r.fail(t.place(), "%s has no end", t)
	} else if t.text != "href" {
		r.printSource(t, tag, content)
	}
}

func (r *reader) verbatimTokens(t token, tag string) {
	r.optional()
	if t.text == "mintinline" {
		r.argument(t)
	}
	var content []token
	if r.peek().is("{") {
		content = r.argument(t)
	} else {
		content = r.delimited(t, r.raw())
	}
	if t.text != "href" {
		r.open(group, t).into(tag)
		r.printTokens(content)
		r.closeDownTo(len(r.frames) - 1)
	}
}

// listFile prints a file as a listing. It may be data, so it is never edited.
func (r *reader) listFile(t token) {
	options, _ := r.optional()
	language := ""
	if t.text == "inputminted" {
		r.argument(t)
	}
	if t.text == "inputminted" || t.text == "lstinputlisting" {
		language = "code"
	}
	name := r.name()
	source, found := r.locate(t, name, name+".tex")
	chosen := keyValues(options)
	switch {
	case !found:
		r.failMissing(t, name)
	case chosen["firstline"] != nil || chosen["lastline"] != nil || chosen["linerange"] != nil:
		r.omitInBody(t, "the lines of "+name+" that are listed here were not read")
	case r.countRead(t, source):
		t.derived, t.use = true, t.place()
		r.printSource(t, "pre", source).Note = language
	}
}
