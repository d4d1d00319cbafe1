package latex

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
)

// choose handles a test whose branches are arguments. how is the detail that commands.txt gives.
func (x *expander) choose(t token, how string) {
	if how == "case" {
		x.chooseCase(t)
		return
	}
	how, negated := strings.CutPrefix(how, "not-")
	var sought token
	if how == "next" {
		sought = x.nonSpace()
	}
	v := x.condition(t, how)
	var then, otherwise []token
	onlyTrue := strings.HasSuffix(t.text, "T")
	onlyFalse := strings.HasSuffix(t.text, "F") && !strings.HasSuffix(t.text, "TF")
	if !onlyFalse {
		then = x.argument(t)
	}
	if !onlyTrue {
		otherwise = x.argument(t)
	}
	switch {
	case how == "star":
		v = verdictOf(x.accept("*"))
	case how == "next":
		v = verdictOf(x.peek().same(sought))
	case negated:
		v = v.not()
	}
	x.push(t, x.branch(t, v, then, otherwise))
}

// chooseCase reads \IfEqCase{b}{{a}{1}{b}{2}}[otherwise], with which papers look up their results.
func (x *expander) chooseCase(t token) {
	wanted, cases := x.name(), x.argument(t)
	chosen, _ := x.optional()
	for len(cases) > 0 {
		var name, code []token
		name, cases = firstGroup(cases)
		code, cases = firstGroup(cases)
		if textOf(x.expandAll(name)) == wanted {
			chosen = code
			break
		}
	}
	x.push(t, chosen)
}

func (x *expander) condition(t token, how string) verdict {
	switch how {
	case "ifthen":
		return x.formula(t, x.argument(t))
	case "bool":
		return x.switchValue("if" + x.name())
	case "toggle":
		return x.switchValue("iftoggle@" + x.name())
	case "defined":
		return verdictOf(x.isDefined(x.definedName(t)))
	case "named":
		return verdictOf(x.isDefined(x.name()))
	case "empty":
		return verdictOf(textOf(x.argument(t)) == "")
	case "void":
		return verdictOf(x.name() == "")
	case "equal":
		first := x.name()
		return verdictOf(first == x.name())
	case "absent":
		return verdictOf(hasCommand(x.argument(t), noValue))
	case "flag":
		return verdictOf(hasCommand(x.argument(t), "BooleanTrue"))
	case "file":
		return x.exists(t, x.name())
	case "loaded":
		name := x.name()
		return map[bool]verdict{true: yes, false: undecided}[x.seen[name+".sty"] || x.seen[name+".cls"]]
	}
	return undecided
}

// exists cannot tell for a file that may come with TeX.
func (x *expander) exists(t token, name string) verdict {
	if strings.HasSuffix(name, ".sty") || strings.HasSuffix(name, ".cls") {
		return undecided
	}
	return verdictOf(x.search(t, withTeX(name)) != "")
}

// formula decides the test of \ifthenelse, from left to right as it does.
func (x *expander) formula(t token, tokens []token) verdict {
	tokens = trimSpaces(tokens)
	if len(tokens) == 0 || len(tokens) > maxNesting || hasCommand(tokens, "(") {
		return undecided
	}
	for i, next := range slices.Backward(tokens) {
		decisive, joins := map[string]verdict{`\and`: no, `\or`: yes}[strings.ToLower(next.String())]
		if !joins {
			continue
		}
		left, right := x.formula(t, tokens[:i]), x.formula(t, tokens[i+1:])
		if left == decisive || right == decisive {
			return decisive
		}
		return min(left, right)
	}
	name := strings.ToLower(tokens[0].String())
	if name == `\not` {
		return x.formula(t, unbraced(trimSpaces(tokens[1:]))).not()
	}
	how := map[string]string{`\boolean`: "bool", `\equal`: "equal", `\isempty`: "empty", `\isundefined`: "not-defined"}[name]
	if how == "" {
		return compareWhole(textOf(x.expandAll(tokens)))
	}
	how, negated := strings.CutPrefix(how, "not-")
	x.push(t, tokens[1:])
	v := x.condition(t, how)
	if negated {
		return v.not()
	}
	return v
}

func compareWhole(comparison string) verdict {
	for i, relation := range []string{"<", "=", ">"} {
		left, right, _ := strings.Cut(comparison, relation)
		a, errA := strconv.Atoi(strings.TrimSpace(left))
		b, errB := strconv.Atoi(strings.TrimSpace(right))
		if errA == nil && errB == nil {
			return verdictOf(cmp.Compare(a, b)+1 == i)
		}
	}
	return undecided
}
