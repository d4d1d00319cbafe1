package latex

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
)

// expander gives the tokens that are left once macros, tests and files have been dealt with.
type expander struct {
	files     Files
	folder    string            // of the main file
	written   map[string]Source // by filecontents
	inputs    []input
	macros    map[string]*macro
	scopes    [][]definition // for each open group, what its definitions replaced
	tests     []test
	counters  map[string]float64
	command   token // the last one that was looked up, for messages
	err       *Problem
	omissions []Problem
	seen      map[string]bool

	atIsLetter, math bool
	global           bool // \global stands before the definition that is being read
	packages         int  // that are being read
	options          packageOptions
	classOptions     []string
	includeOnly      []string
	atBeginning      []token // what \begin{document} runs

	expanded, inclusions, bytesRead, depth int
}

func newExpander(folder string, files Files) *expander {
	return &expander{
		files: files, folder: folder, written: map[string]Source{}, macros: map[string]*macro{},
		counters: map[string]float64{}, seen: map[string]bool{},
	}
}

// meaning gives the paper's own definition of a command, or else the built-in one.
func (x *expander) meaning(t token) (*macro, builtin) {
	if m := x.macros[t.text]; m != nil && !t.frozen {
		return m, builtin{}
	}
	return nil, builtins().commands[t.text]
}

// next gives the next token that prints or lays out something.
func (x *expander) next() token {
	for {
		t := x.expand()
		if t.kind != command {
			return t
		}
		if _, b := x.meaning(t); b.kind != "define" {
			return t
		}
		x.define(t)
	}
}

// expand gives the next token that cannot be expanded.
func (x *expander) expand() token {
	for {
		t := x.raw()
		if t.doubt == 0 && len(x.tests) > 0 {
			t.doubt = x.tests[len(x.tests)-1].doubt
		}
		if t.kind != command || !x.expandOnce(t) {
			return t
		}
	}
}

// expandOnce replaces a command by what it stands for, if it can be expanded.
func (x *expander) expandOnce(t token) bool {
	x.command = t
	x.depth++
	defer func() { x.depth-- }()
	if x.depth > maxNesting {
		x.runaway(t, "more than 200 macros or files inside each other")
	}
	switch m, b := x.meaning(t); {
	case m != nil:
		x.call(t, m)
	case b.kind == "expand":
		x.expandPrimitive(t)
	case b.kind == "input":
		x.include(t, b.detail)
	case b.kind == "choice":
		x.choose(t, b.detail)
	case b.kind == "branch":
		x.endBranch(t)
	case x.isTest(t):
		x.startTest(t, x.decide(t))
	case b.kind == "" && looksLikeTest(t.text) && x.peek().is("{"):
		var branches []token
		for x.peek().is("{") {
			branches = append(branches, t.braced(x.argument(t))...)
		}
		x.push(t, doubted(t, branches))
	default:
		return false
	}
	return true
}

// expandAll expands some tokens as \edef does.
func (x *expander) expandAll(tokens []token) []token {
	if !slices.ContainsFunc(tokens, func(t token) bool { return t.kind == command }) {
		return tokens
	}
	inputs, cause := x.inputs, x.command
	x.inputs = []input{{file: &lexer{folder: x.currentFile().folder, isolated: true}}, {tokens: tokens}}
	var expanded []token
	for t := x.expand(); t.kind != endOfInput && x.spend(cause, 1); t = x.expand() {
		switch {
		case t.isCommand("noexpand"):
			expanded = append(expanded, x.argument(t)...)
		case t.isCommand("unexpanded"):
			if x.peek().isCommand("expandafter") {
				x.expandOnce(x.raw())
			}
			expanded = append(expanded, x.argument(t)...)
		default:
			expanded = append(expanded, t)
		}
	}
	x.inputs, x.command = inputs, cause
	return expanded
}

func (x *expander) expandPrimitive(t token) {
	switch t.text {
	case "expandafter":
		first, second := x.raw(), x.raw()
		if second.kind != command || !x.expandOnce(second) {
			x.unread(second)
		}
		x.unread(first)
	case "csname":
		x.unread(t.named(x.commandName(t)))
	case "csuse", "@nameuse":
		x.unread(t.named(x.name()))
	case "unless":
		test := x.raw()
		x.startTest(test, x.decide(test).not())
	case "detokenize", "@firstofone":
		x.push(t, x.argument(t))
	case "@firstoftwo", "@secondoftwo":
		x.push(t, x.branch(t, verdictOf(t.text == "@firstoftwo"), x.argument(t), x.argument(t)))
	case "jobname":
		x.push(t, t.spell(x.jobName()))
	case "endinput":
		if file := x.currentFile(); t.doubt == 0 {
			file.Text = file.Text[:file.endOfLine()]
		}
	case "arabic":
		value, known := x.counter(x.name())
		x.pushNumber(t, value, known)
	case "the", "number":
		value, known := x.quantity(false)
		x.pushNumber(t, value, known)
	}
}

func (x *expander) jobName() string {
	if len(x.inputs) == 0 || x.inputs[0].file == nil {
		return ""
	}
	name := x.inputs[0].file.Path
	name, _, _ = strings.Cut(name[strings.LastIndexByte(name, '/')+1:], ".")
	return name
}

func (x *expander) pushNumber(t token, value float64, known bool) {
	if !known {
		t.text, t.frozen = "@computed", true
		x.unread(t)
		return
	}
	x.push(t, t.spell(strconv.FormatFloat(value, 'f', 0, 64)))
}

func (x *expander) counter(name string) (float64, bool) {
	value, known := x.counters[name]
	return value, known
}

// named gives the command with a name, in the place of t.
func (t token) named(name string) token {
	t.kind, t.text, t.frozen = command, name, false
	return t
}

// commandName reads up to \endcsname.
func (x *expander) commandName(of token) string {
	var name []token
	for t := x.expand(); !t.isCommand("endcsname"); t = x.expand() {
		if t.kind == endOfInput {
			x.fail(of.place(), `%s has no \endcsname`, of)
			break
		}
		name = append(name, t)
	}
	return textOf(name)
}

// call replaces the use of a macro by its body.
func (x *expander) call(t token, m *macro) {
	arguments := make([][]token, len(m.parameters))
	for _, expected := range m.prefix {
		if next := x.raw(); !next.same(expected) {
			x.unread(next)
		}
	}
	for i, p := range m.parameters {
		arguments[i] = x.parameter(t, p)
	}
	body := m.body
	// In doubt both branches are read, so a package's recursion would never end.
	mayRecur := t.doubt != 0 && len(m.parameters) > 0
	if m.inPackage && (mayRecur || x.usesInternals(m)) {
		body = m.onlyArguments(t)
		for i, argument := range arguments {
			if x.isPackageCode(argument) {
				arguments[i] = nil
			}
		}
	}
	var result []token
	for _, next := range body {
		if next.kind == parameter {
			index := int(next.text[0] - '1')
			if index < len(arguments) && x.spend(t, len(arguments[index])) {
				result = append(result, arguments[index]...)
			}
			continue
		}
		next.use = t.place()
		result = append(result, next)
	}
	if doubt := cmp.Or(m.doubt, t.doubt); doubt != 0 {
		for i := range result {
			result[i].doubt = doubt
		}
	}
	x.push(t, result)
}

// isPackageCode tells a macro that a package hands to another, perhaps its own caller, from text to print.
func (x *expander) isPackageCode(argument []token) bool {
	if len(argument) != 1 || argument[0].kind != command {
		return false
	}
	m, _ := x.meaning(argument[0])
	return m != nil && m.inPackage && !slices.ContainsFunc(m.body, token.isDigit)
}

// noValue is what an optional argument is when it was left out, and has no default.
const noValue = "@novalue"

func (x *expander) parameter(of token, p macroParameter) []token {
	switch {
	case p.isBody:
		return x.environmentBody(of, of.text) // which \let may have given another name
	case p.flag != "" && x.accept(p.flag):
		return of.spell(`\BooleanTrue`)
	case p.flag != "":
		return of.spell(`\BooleanFalse`)
	case p.opening != "":
		if given, ok := x.between(p.opening, p.closing); ok {
			return unbraced(given)
		}
		preset := slices.Clone(p.preset)
		for i := range preset {
			preset[i].use = of.place()
		}
		return preset
	case len(p.delimiter) > 0:
		return unbraced(x.delimited(of, p.delimiter...))
	}
	return x.argument(of)
}

// environmentBody reads up to the end of an environment, which it leaves to be read.
func (x *expander) environmentBody(of token, name string) (body []token) {
	x.passEnvironment(of, name, func(t token) {
		if x.spend(of, 1) {
			body = append(body, t)
		}
	})
	return body
}

func (x *expander) passEnvironment(of token, name string, visit func(token)) {
	for depth := 1; ; {
		t := x.raw()
		if t.kind == endOfInput {
			x.fail(of.place(), `\begin{%s} has no \end{%[1]s}`, name)
			return
		}
		if !t.isCommand("begin") && !t.isCommand("end") {
			if t.kind == command && x.ends(t.text, name) {
				x.expandOnce(t)
			} else {
				visit(t)
			}
			continue
		}
		inner := x.argument(t)
		whole := append([]token{t}, t.braced(inner)...)
		switch {
		case textOf(inner) == name && t.text == "begin":
			depth++
		case textOf(inner) == name:
			depth--
		case t.text == "end" && depth == 1 && x.ends("end"+textOf(inner), name):
			x.endOwnEnvironment(t, textOf(inner))
			continue
		}
		if depth == 0 {
			x.push(t, whole)
			return
		}
		for _, t := range whole {
			visit(t)
		}
	}
}

// ends reports whether a macro's body ends an environment.
func (x *expander) ends(macro, environment string) bool {
	m := x.macros[macro]
	return m != nil && x.spend(x.command, len(m.body)) &&
		hasCommand(m.body, "end") && strings.Contains(textOf(m.body), `\end{`+environment+`}`)
}

// endOwnEnvironment runs the closing code of an environment that the paper defines.
func (x *expander) endOwnEnvironment(t token, name string) {
	x.push(t, []token{t.named("end" + name), {kind: endOfCode, text: name, at: t.at}})
}

// usesInternals reports whether a macro of a package is written in the part of TeX that is not followed here.
func (x *expander) usesInternals(m *macro) bool {
	return x.spend(x.command, len(m.body)) && slices.ContainsFunc(m.body, func(t token) bool {
		if t.kind != command {
			return false
		}
		own, b := x.meaning(t)
		isInternal := len(t.text) > 1 && strings.Contains(t.text, "@")
		return b.kind == "internal" || own == nil && b.kind == "" && isInternal
	})
}
