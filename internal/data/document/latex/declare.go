package latex

import (
	"slices"
	"strconv"
	"strings"
)

// documentParameters reads the argument specification of \NewDocumentCommand.
func documentParameters(t token, spec []token) []macroParameter {
	var parameters []macroParameter
	take := func() (group []token) {
		group, spec = firstGroup(spec)
		return group
	}
	for len(spec) > 0 {
		p := macroParameter{preset: t.spell(`\` + noValue)}
		letter := textOf(take())
		switch strings.ToLower(letter) {
		case "m", "v":
		case "s":
			p.flag = "*"
		case "t":
			p.flag = textOf(take())
		case "o":
			p.opening, p.closing = "[", "]"
		case "g":
			p.opening, p.closing = "{", "}"
		case "d", "r":
			p.opening, p.closing = textOf(take()), textOf(take())
		case "b":
			p.isBody = true
		case ">", "e":
			take()
			continue
		default:
			continue
		}
		if letter != strings.ToLower(letter) {
			p.preset = take()
		}
		parameters = append(parameters, p)
	}
	return parameters
}

// newEnvironment defines \name and \endname, as LaTeX does.
func (x *expander) newEnvironment(t token, how string) {
	x.accept("*")
	name := x.name()
	begin, end := &macro{}, &macro{}
	switch how {
	case "xenvironment":
		begin.parameters, begin.body, end.body = documentParameters(t, x.argument(t)), x.body(t), x.body(t)
	case "environ":
		begin = x.commandBody(t)
		begin.parameters = append(begin.parameters, macroParameter{isBody: true})
		for i, next := range begin.body {
			if next.isCommand("BODY") {
				begin.body[i] = token{kind: parameter, text: string(rune('0' + len(begin.parameters)))}
			}
		}
	default:
		begin, end.body = x.commandBody(t), x.body(t)
	}
	begin.isNew = x.packages == 0 && strings.HasPrefix(strings.ToLower(t.text), "new")
	if begin.isNew || builtins().environments[name].kind == "" {
		x.set(t, name, begin)
		x.set(t, "end"+name, end)
	}
}

// declareEnvironment notes a new listing, comment or theorem.
func (x *expander) declareEnvironment(t token, kind string) {
	x.accept("*")
	given, hasName := x.optional()
	name := x.name()
	switch t.text {
	case "newminted":
		name += "code"
		if hasName {
			name = textOf(given)
		}
		x.argument(t)
	case "newtheorem":
		x.arguments(t, "omo")
	case "newtcblisting":
		x.arguments(t, "oom")
	case "lstnewenvironment", "DefineVerbatimEnvironment", "specialcomment":
		x.arguments(t, "oomm")
	}
	m := &macro{environment: builtin{kind: kind}, isNew: true}
	if old := x.macros["environment "+name]; t.doubt != 0 && x.packages == 0 && (kind == "hidden" || old != nil) {
		m.environment.kind, m.doubt = "plain", t.doubt
	}
	x.macros["environment "+name] = m
}

// defineVariable handles switches and counters, of TeX, LaTeX, ifthen and etoolbox.
func (x *expander) defineVariable(t token, kind string) {
	name := strings.TrimPrefix(x.variableName(t), `\if`)
	if kind == "counter" {
		x.count(t, name)
		return
	}
	value := "false"
	if strings.HasPrefix(t.text, "set") {
		value = strings.ToLower(x.name())
	} else if strings.HasSuffix(t.text, "true") {
		value = "true"
	}
	if strings.Contains(t.text, "toggle") {
		name = "toggle@" + name
	}
	isDeclaration := strings.HasPrefix(t.text, "new") || strings.HasPrefix(t.text, "provide")
	if strings.HasPrefix(t.text, "provide") && x.macros["if"+name] != nil {
		return
	}
	if isDeclaration {
		t.doubt = 0 // if it is tested, it was declared
		for _, state := range []string{"true", "false"} {
			body := slices.Concat(t.spell(`\let`), []token{t.named("if" + name)}, t.spell(`\if`+state))
			x.set(t, name+state, &macro{body: body})
		}
	}
	x.set(t, "if"+name, &macro{body: t.spell(`\if` + value), isTest: true})
}

func (x *expander) variableName(t token) string {
	if t.text == "newif" {
		return textOf(x.argument(t))
	}
	return x.name()
}

// count keeps the value of a counter that the paper declares, for as long as that is certain.
func (x *expander) count(t token, name string) {
	value, known := x.counter(name)
	change, err := 1, error(nil)
	switch t.text {
	case "newcounter":
		_, isReset := x.optional()
		value, change, known = 0, 0, !isReset
		x.set(t, "the"+name, &macro{body: t.spell(`\arabic{` + name + `}`)})
	case "setcounter":
		value = 0
		fallthrough
	case "addtocounter":
		change, err = strconv.Atoi(x.name())
	}
	delete(x.counters, name)
	if known && err == nil && t.doubt == 0 {
		x.counters[name] = value + float64(change)
	}
}
