package latex

import (
	"slices"
	"strconv"
	"strings"
)

type macro struct {
	prefix     []token // what must follow its name
	parameters []macroParameter
	body       []token
	inPackage  bool
	isGlobal   bool
	// doubt is that of the branch in which it was defined.
	doubt int32
	// isTest marks the switch that \newif makes.
	isTest bool
	// environment is the built-in kind of an environment that was declared, such as a listing.
	environment builtin
	// isNew is an environment that takes the place of the built-in one.
	isNew bool
}

// macroParameter is a plain argument unless a field is set.
type macroParameter struct {
	delimiter        []token
	opening, closing string // of an optional argument
	preset           []token
	flag             string // a character that may follow, such as *
	isBody           bool   // of an environment
}

type definition struct {
	name  string
	macro *macro
}

// onlyArguments stands in for a body that cannot be followed: the plain arguments that it uses.
func (m *macro) onlyArguments(t token) []token {
	body := t.spell(`\@unknown`)
	for i, p := range m.parameters {
		used := token{kind: parameter, text: strconv.Itoa(i + 1)}
		if p.opening == "" && slices.ContainsFunc(m.body, used.same) {
			body = append(body, t.braced([]token{used})...)
		}
	}
	return body
}

func (x *expander) openScope() { x.scopes = append(x.scopes, nil) }

func (x *expander) closeScope() {
	for _, old := range slices.Backward(x.scopes[len(x.scopes)-1]) {
		// A global definition outlives its group.
		if m := x.macros[old.name]; m == nil || !m.isGlobal {
			x.macros[old.name] = old.macro
		}
	}
	x.scopes = x.scopes[:len(x.scopes)-1]
}

// set gives a name a meaning. How a paper restyles \section or \caption is of no interest, so those keep theirs.
func (x *expander) set(t token, name string, m *macro) {
	b, old := builtins().commands[name], x.macros[name]
	m.inPackage = m.inPackage || x.packages > 0
	isNew := t.text == "newcommand" && !m.inPackage
	if b.isStructural() && !isNew || b.kind != "" && m.inPackage && strings.Contains(textOf(m.body), "@") {
		return
	}
	mayBeFigure := len(m.parameters) == 0 && slices.ContainsFunc(m.body, token.isDigit)
	if t.doubt != 0 && (!m.inPackage || m.isTest || mayBeFigure) {
		m = x.either(m, old, t.doubt)
	}
	m.isGlobal = x.global
	if last := len(x.scopes) - 1; last >= 0 && !x.global {
		x.scopes[last] = append(x.scopes[last], definition{name, old})
	}
	x.macros[name] = m
}

// either is a macro that may or may not have replaced another. Whatever either prints is in doubt.
func (x *expander) either(m, old *macro, doubt int32) *macro {
	if old != nil && x.printAlike(m.body, old.body) {
		return m
	}
	either := *m
	either.doubt = doubt
	if m.isTest {
		either.body, either.doubt = token{at: doubt - 1}.spell(`\if@undecided`), 0
	} else if old != nil && len(old.body) < maxNesting {
		either.body = slices.Concat(m.body, old.body)
	}
	return &either
}

func (x *expander) isDefined(name string) bool {
	if m := x.macros[name]; m != nil {
		return len(m.body) != 1 || !m.body[0].frozen || !m.body[0].isCommand("relax")
	}
	return builtins().commands[name].kind != ""
}

// definedName reads the command that is being defined, with or without braces.
func (x *expander) definedName(t token) string {
	name := trimSpaces(x.argument(t))
	if len(name) == 0 || name[0].kind != command {
		return ""
	}
	return name[0].text
}

func (x *expander) define(t token) {
	how := builtins().commands[t.text].detail
	if how == "global" {
		x.global = true
		return
	}
	x.global = x.global || slices.Contains([]string{"gdef", "xdef", "csgdef", "csxdef", "g@addto@macro", "gappto"}, t.text)
	switch how {
	case "def":
		x.def(t, x.definedName(t))
	case "csdef":
		x.def(t, x.name())
	case "let":
		x.let(t)
	case "command", "xparse":
		x.newCommand(t, how)
	case "environment", "xenvironment", "environ":
		x.newEnvironment(t, how)
	case "text":
		x.arguments(t, "so")
		x.set(t, x.definedName(t), &macro{body: x.argument(t)})
	case "box":
		name := x.definedName(t)
		x.arguments(t, "oo")
		x.set(t, "box "+name, &macro{body: x.argument(t)})
	case "append":
		name, more := x.definedName(t), x.argument(t)
		if m := x.macros[name]; m != nil && x.spend(t, len(m.body)) {
			x.set(t, name, &macro{parameters: m.parameters, body: slices.Concat(m.body, more)})
		}
	case "computed":
		name := x.definedName(t)
		x.argument(t)
		x.set(t, name, &macro{body: t.spell(`\@computed`)})
	case "acronym":
		x.optional()
		key := x.argument(t)
		short, given := x.optional()
		if t.text == "newacronym" {
			short = x.argument(t)
		} else if !given {
			short = key
		}
		x.argument(t)
		x.macros["acronym "+textOf(key)] = &macro{body: short}
	case "column":
		x.set(t, "column "+textOf(x.argument(t)), x.commandBody(t))
	case "switch", "counter":
		x.defineVariable(t, how)
	case "listing", "hidden", "plain", "theorem":
		x.declareEnvironment(t, how)
	default:
		x.configure(t)
	}
	x.global = false
}

// configure handles the commands that load or set up something.
func (x *expander) configure(t token) {
	switch t.text {
	case "makeatletter", "makeatother":
		x.atIsLetter = t.text == "makeatletter" || x.packages > 0
	case "usepackage", "RequirePackage":
		x.usePackages(t, ".sty")
	case "LoadClass":
		x.usePackages(t, ".cls")
	case "includeonly":
		x.includeOnly = splitList(x.name())
	case "DeclareOption":
		name := textOf(x.argument(t))
		x.options.declared, x.options.code = append(x.options.declared, name), append(x.options.code, x.argument(t))
	case "ExecuteOptions":
		x.runOptions(t, splitList(x.name()))
	case "ProcessOptions":
		x.runOptions(t, x.options.given)
	case "AtBeginDocument":
		if code := x.argument(t); x.packages == 0 {
			x.atBeginning = append(x.atBeginning, code...)
		}
	case "ExplSyntaxOn", "ProvidesExplPackage", "ProvidesExplClass":
		for next := x.raw(); next.kind != endOfInput && !next.isCommand("ExplSyntaxOff"); next = x.raw() {
			if next.isCommand("begin") && x.packages == 0 && textOf(x.argument(next)) == "document" {
				x.fail(t.place(), `%s has no \ExplSyntaxOff`, t)
			}
		}
	}
}

// body reads a macro's body and marks its parameters.
func (x *expander) body(t token) []token { return markParameters(x.argument(t)) }

func markParameters(tokens []token) []token {
	var body []token
	for i := 0; i < len(tokens); i++ {
		t := tokens[i]
		if t.is("#") && i+1 < len(tokens) {
			i++
			t = tokens[i]
			if t.isDigit() && t.text != "0" {
				t.kind = parameter
			}
		}
		body = append(body, t)
	}
	return body
}

func (x *expander) def(t token, name string) {
	m := &macro{}
	for _, next := range markParameters(x.delimited(t, token{kind: character, text: "{"})) {
		last := len(m.parameters) - 1
		switch {
		case next.kind == parameter:
			m.parameters = append(m.parameters, macroParameter{})
		case next.is("#"):
		case last < 0:
			m.prefix = append(m.prefix, next)
		default:
			m.parameters[last].delimiter = append(m.parameters[last].delimiter, next)
		}
	}
	body := x.delimited(t, token{kind: character, text: "}"})
	expands := strings.HasSuffix(t.text, "edef") && t.text != "@namedef" || strings.HasSuffix(t.text, "xdef")
	if expands && (x.packages == 0 || !x.usesInternals(&macro{body: body})) {
		body = x.expandAll(body)
	}
	m.body = markParameters(body)
	x.set(t, name, m)
}

func (x *expander) let(t token) {
	name := x.definedName(t)
	x.accept("=")
	value := trimSpaces(x.argumentOrBrace(t))
	if len(value) != 1 {
		return
	}
	m := macro{body: []token{value[0]}, isTest: x.isTest(value[0])}
	m.body[0].frozen = true
	if own, _ := x.meaning(value[0]); value[0].kind == command && own != nil {
		m = *own
	}
	if value[0].isCommand("undefined") || value[0].isCommand("@undefined") {
		m.body = t.spell(`\relax`)
	}
	x.set(t, name, &m)
}

// argumentOrBrace reads what \let copies. Only the long names of \let take it in braces.
func (x *expander) argumentOrBrace(t token) []token {
	if t.text == "let" {
		return []token{x.nonSpace()}
	}
	return x.argument(t)
}

// mayDefine follows LaTeX: \providecommand, and \newcommand with an error, leave a definition as it is.
func (x *expander) mayDefine(t token, name string) bool {
	old := x.macros[name]
	switch lower := strings.ToLower(t.text); {
	case strings.HasPrefix(lower, "provide"):
		return !x.isDefined(name) || old == nil && builtins().commands[name].kind == "symbol"
	case strings.HasPrefix(lower, "new"):
		return old == nil || old.inPackage || old.doubt != 0 || t.doubt != 0 || !x.isDefined(name)
	}
	return true
}

func (x *expander) newCommand(t token, how string) {
	x.accept("*")
	name := x.definedName(t)
	var m *macro
	if how == "xparse" {
		m = &macro{parameters: documentParameters(t, x.argument(t)), body: x.body(t)}
	} else {
		m = x.commandBody(t)
	}
	if x.mayDefine(t, name) {
		x.set(t, name, m)
	}
}

// commandBody reads the [count][default]{body} of \newcommand.
func (x *expander) commandBody(t token) *macro {
	given, _ := x.optional()
	count, _ := strconv.Atoi(textOf(given))
	m := &macro{parameters: make([]macroParameter, min(max(count, 0), 9))}
	if preset, ok := x.optional(); ok && count > 0 {
		m.parameters[0] = macroParameter{opening: "[", closing: "]", preset: preset}
	}
	m.body = x.body(t)
	return m
}
