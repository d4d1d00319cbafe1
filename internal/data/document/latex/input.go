package latex

import (
	"io/fs"
	"path"
	"slices"
	"strings"
)

// input is a file or a list of tokens that is being read.
type input struct {
	file   *lexer
	tokens []token
}

// raw gives the next token as it is.
func (x *expander) raw() token {
	for x.err == nil && len(x.inputs) > 0 {
		top := &x.inputs[len(x.inputs)-1]
		if len(top.tokens) > 0 {
			t := top.tokens[0]
			top.tokens = top.tokens[1:]
			return t
		}
		if top.file != nil {
			if t := top.file.next(x.atIsLetter); t.kind != endOfInput || top.file.isolated {
				return t
			} else if top.file.state == midLine {
				// The last line has an end too.
				t.kind, t.text, top.file.state = space, " ", newLine
				t.at--
				return t
			}
		}
		x.inputs = x.inputs[:len(x.inputs)-1]
	}
	return token{}
}

func (x *expander) dropFinishedLists() {
	for last := len(x.inputs) - 1; last >= 0 && x.inputs[last].file == nil && len(x.inputs[last].tokens) == 0; last-- {
		x.inputs = x.inputs[:last]
	}
}

// unread puts back a token that was only looked at.
func (x *expander) unread(t token) {
	if t.kind != endOfInput {
		x.dropFinishedLists()
		x.inputs = append(x.inputs, input{tokens: []token{t}})
	}
}

// push makes the tokens that a command gives the next to be read.
func (x *expander) push(cause token, lists ...[]token) {
	x.dropFinishedLists()
	for _, tokens := range slices.Backward(lists) {
		if x.spend(cause, len(tokens)+1) && len(tokens) > 0 {
			x.inputs = append(x.inputs, input{tokens: tokens})
		}
	}
	if len(x.inputs) > maxNesting {
		x.runaway(cause, "more than 200 macros or files inside each other")
	}
}

func (x *expander) spend(cause token, tokens int) bool {
	x.expanded += tokens
	if x.expanded > maxExpanded {
		x.runaway(cause, "4,000,000 tokens from macros")
	}
	return x.err == nil
}

func (x *expander) runaway(cause token, limit string) {
	x.fail(cause.place(), "expanding %s goes past the limit of %s; does it call itself?", cause, limit)
}

func (x *expander) countRead(cause token, source Source) bool {
	x.inclusions++
	x.bytesRead += len(source.Text)
	if x.inclusions > maxInclusions || x.bytesRead > maxRead {
		x.runaway(cause, "5,000 included files or 64 MiB")
	}
	return x.err == nil
}

func (x *expander) pushFile(file *lexer, cause token) {
	x.countRead(cause, file.Source)
	x.push(cause)
	x.inputs = append(x.inputs, input{file: file})
}

// currentFile is the innermost file that is being read.
func (x *expander) currentFile() *lexer {
	for _, in := range slices.Backward(x.inputs) {
		if in.file != nil {
			return in.file
		}
	}
	return &lexer{}
}

// typed gives the file if the next token comes straight from it, and nil inside a macro or an argument.
func (x *expander) typed() *lexer {
	x.dropFinishedLists()
	if len(x.inputs) == 0 {
		return nil
	}
	return x.inputs[len(x.inputs)-1].file
}

// search looks where TeX would: in the folder of an import, that of the main file, and the top of the
// release. It gives the path of the first name that it finds, or "".
func (x *expander) search(cause token, names []string) string {
	for _, folder := range slices.Concat([]string{x.currentFile().folder, x.folder}, x.searchPath(), []string{"."}) {
		for _, name := range names {
			full := path.Join(folder, name)
			isInside := folder != "" && !path.IsAbs(name) && fs.ValidPath(full)
			if isInside && x.spend(cause, lookupCost) && x.files.Has(full) {
				return full
			}
		}
	}
	return ""
}

func (x *expander) locate(cause token, names ...string) (Source, bool) {
	full := x.search(cause, names)
	if full == "" {
		written, ok := x.written[names[0]]
		if !ok {
			written, ok = x.written[names[len(names)-1]]
		}
		return written, ok
	}
	source, err := x.files.Open(full)
	if err != nil {
		x.fail(cause.place(), "cannot read %s: %v", full, err)
	}
	return source, err == nil
}

// lookupCost is what asking for a file counts as, in tokens.
const lookupCost = 40

// searchPath reads \def\input@path{{a/}{b/}}.
func (x *expander) searchPath() []string {
	m := x.macros["input@path"]
	if m == nil {
		return nil
	}
	folders := strings.FieldsFunc(textOf(m.body), func(r rune) bool { return r == '{' || r == '}' })
	for i, folder := range folders {
		folders[i] = path.Join(x.folder, folder)
	}
	return folders
}

func (x *expander) failMissing(cause token, name string) {
	if path.IsAbs(name) || !fs.ValidPath(path.Join(x.folder, name)) {
		x.fail(cause.place(), "%s{%s} lies outside the folder; copy the file into the release", cause, name)
		return
	}
	x.fail(cause.place(), "%s{%s} is missing, ignored by git or excluded; add the file to the release", cause, name)
}

func (x *expander) fileName() string {
	if x.peek().is("{") {
		return strings.Trim(x.name(), `"`)
	}
	var name []token
	t := x.expand()
	for ; t.kind == character && !t.is("}"); t = x.expand() {
		name = append(name, t)
	}
	if t.kind != space {
		x.unread(t)
	}
	return strings.Trim(textOf(name), `"`)
}

// include reads \input and its kin. how is the detail that commands.txt gives.
func (x *expander) include(t token, how string) {
	folder, prefix := x.currentFile().folder, ""
	switch how {
	case "import":
		x.accept("*")
		prefix = x.name()
	case "graphic":
		x.optional()
	}
	name := path.Join(prefix, x.fileName())
	if how == "chapter" && x.includeOnly != nil && !slices.Contains(x.includeOnly, strings.TrimSuffix(name, ".tex")) {
		return
	}
	source, found := x.locate(t, withTeX(name)...)
	switch {
	case how == "optional":
		x.push(t, x.branch(t, verdictOf(found), x.argument(t), x.argument(t)))
	case !found && x.packages == 0 && !isDistributed(name):
		x.failMissing(t, name)
	}
	if !found {
		return
	}
	if x.isOpen(source) {
		x.fail(t.place(), "%s includes itself", source.Path)
	}
	if how == "import" || how == "subfile" {
		folder = path.Dir(source.Path)
	}
	if how == "chapter" {
		x.push(t, t.spell(`\par`))
	}
	x.pushFile(&lexer{Source: source, folder: folder}, t)
}

// isOpen allows a file to be inside itself once, since a test may stop it the second time.
func (x *expander) isOpen(source Source) bool {
	times := 0
	for _, in := range x.inputs {
		if in.file != nil && in.file.Base == source.Base {
			times++
		}
	}
	return times > 1
}

func withTeX(name string) []string {
	if strings.HasSuffix(name, ".tex") {
		return []string{name}
	}
	return []string{name + ".tex", name}
}

// isDistributed reports whether a file comes with TeX itself and prints nothing, or is a bibliography.
func isDistributed(name string) bool {
	_, listed := builtins().files[strings.TrimSuffix(name, path.Ext(name))]
	return listed || path.Ext(name) == ".bbl"
}

// usePackages reads the definitions of those packages or classes that the release holds.
func (x *expander) usePackages(t token, suffix string) (names []string) {
	given, _ := x.optional()
	options, names := splitList(textOf(given)), splitList(x.name())
	x.optional()
	for _, name := range names {
		if name == "siunitx" {
			x.push(t, t.spell(`\sisetup`), t.braced(given))
		}
		if !x.once(name+suffix) || isDistributed(path.Base(name)) {
			continue
		}
		if source, ok := x.locate(t, name+suffix); ok {
			x.readPackage(t, source, slices.Concat(options, x.classOptions))
		}
	}
	return names
}

// readPackage prints nothing. Packages use all of TeX, so one that cannot be followed is left with a note.
func (x *expander) readPackage(t token, source Source, options []string) {
	inputs, tests, scopes, atIsLetter, outer := slices.Clone(x.inputs), len(x.tests), len(x.scopes), x.atIsLetter, x.options
	x.packages++
	x.atIsLetter, x.options = true, packageOptions{given: options}
	x.pushFile(&lexer{Source: source, isolated: true}, t)
	var rounding []token // commands that the reader must see, since they change the printed digits
	for next := x.next(); next.kind != endOfInput; next = x.next() {
		switch {
		case next.is("{") || next.isCommand("begingroup"):
			x.openScope()
		case len(x.scopes) > scopes && (next.is("}") || next.isCommand("endgroup")):
			x.closeScope()
		case len(x.scopes) == scopes && (next.isCommand("sisetup") || next.isCommand("nprounddigits")):
			rounding = append(append(rounding, next), next.braced(x.argument(next))...)
		case next.kind == command && builtins().commands[next.text].kind == "skip":
			x.arguments(next, builtins().commands[next.text].detail)
		}
	}
	if x.err != nil && x.expanded <= maxExpanded {
		x.omit(token{at: int32(x.err.At)}, "the definitions from here on were not read: %s", x.err.Reason)
		x.err = nil
	}
	for len(x.scopes) > scopes {
		x.closeScope()
	}
	x.packages--
	x.inputs, x.tests, x.atIsLetter, x.options = inputs, x.tests[:min(tests, len(x.tests))], atIsLetter, outer
	x.push(t, rounding)
}

// packageOptions holds the code of the options that a package declares.
type packageOptions struct {
	given, declared []string
	code            [][]token
}

// runOptions runs the code of some options in the order of their declaration.
func (x *expander) runOptions(t token, chosen []string) {
	for i, name := range slices.Backward(x.options.declared) {
		if x.spend(t, 1) && slices.Contains(chosen, name) {
			x.push(t, x.options.code[i])
		}
	}
}

func splitList(list string) []string {
	items := strings.Split(list, ",")
	for i := range items {
		items[i] = strings.TrimSpace(items[i])
	}
	return items
}
