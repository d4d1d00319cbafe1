package latex

import (
	"cmp"
	"slices"
	"strings"
)

// verdict is the outcome of a test. Where it is undecided both branches are read, with their tokens
// in doubt. That is an error only once such a token is printed, so tests about layout do no harm.
type verdict int

const (
	undecided verdict = iota
	yes
	no
)

func verdictOf(holds bool) verdict {
	if holds {
		return yes
	}
	return no
}

func (v verdict) not() verdict { return [...]verdict{undecided, no, yes}[v] }

// test is an \if whose \fi is still to come.
type test struct {
	decided bool
	doubt   int32
}

func doubted(test token, tokens []token) []token {
	tokens = slices.Clone(tokens)
	for i := range tokens {
		tokens[i].doubt = cmp.Or(test.doubt, test.at+1)
	}
	return tokens
}

func (x *expander) branch(test token, v verdict, then, otherwise []token) []token {
	switch {
	case v == yes || v == undecided && x.printAlike(then, otherwise):
		return then
	case v == no:
		return otherwise
	}
	return doubted(test, slices.Concat(then, otherwise))
}

// printAlike reports whether two branches differ only in type, colour or size, as those that mark the best value do.
func (x *expander) printAlike(a, b []token) bool {
	return slices.EqualFunc(x.withoutStyle(a), x.withoutStyle(b), token.same)
}

func (x *expander) withoutStyle(tokens []token) []token {
	if x.packages > 0 || !x.spend(x.command, len(tokens)) {
		return tokens
	}
	var kept []token
	scratch := &expander{macros: map[string]*macro{}, inputs: []input{{tokens: tokens}}}
	for t := scratch.raw(); t.kind != endOfInput; t = scratch.raw() {
		_, b := x.meaning(t)
		switch {
		case t.is("{") || t.is("}") || t.kind == space:
		case t.kind != command:
			kept = append(kept, t)
		case b.kind == "skip" && !strings.ContainsAny(b.detail, "kdb"):
			scratch.arguments(t, b.detail)
		case b.kind != "tag" && b.kind != "text" && b.kind != "font":
			kept = append(kept, t)
		}
	}
	if scratch.err != nil {
		return tokens
	}
	return kept
}

// branchesPrintAlike looks ahead from an undecided test in a macro, to its \else and its \fi.
func (x *expander) branchesPrintAlike(of token) bool {
	const farthest = 2000
	var ahead []token
	for t := x.raw(); t.kind != endOfInput; t = x.raw() {
		ahead = append(ahead, t)
		if t.isCommand("fi") || len(ahead) == farthest {
			break
		}
	}
	x.push(of, ahead)
	middle, end := slices.IndexFunc(ahead, func(t token) bool { return t.isCommand("else") }), len(ahead)-1
	return middle >= 0 && ahead[end].isCommand("fi") && x.printAlike(ahead[:middle], ahead[middle+1:end])
}

func looksLikeTest(name string) bool {
	if strings.HasPrefix(name, "If") && strings.HasSuffix(name, "TF") {
		return true
	}
	return strings.HasPrefix(strings.TrimPrefix(name, "@"), "if")
}

// isTest reports whether a command needs a \fi. One that a package defines is known by its name,
// unless its branches follow in braces.
func (x *expander) isTest(t token) bool {
	if t.kind != command {
		return false
	}
	m, b := x.meaning(t)
	if m != nil {
		return m.isTest
	}
	if b.kind != "" || !strings.HasPrefix(t.text, "if") {
		return b.kind == "test"
	}
	next := x.raw()
	x.unread(next)
	return !next.is("{")
}

func (x *expander) startTest(t token, v verdict) {
	skips := 0
	if t.text == "ifcase" {
		value, known := x.quantity(false)
		skips, v = int(value), yes
		if !known {
			v = undecided
		} else if value != 0 {
			v = no
		}
	}
	if v == undecided && t.use != 0 && x.packages == 0 && x.branchesPrintAlike(t) {
		v = yes
	}
	entry := test{decided: v != undecided, doubt: t.doubt}
	if v == undecided {
		entry.doubt = cmp.Or(t.doubt, t.at+1)
	}
	if v != no || x.skipBranch(t, skips, true) {
		x.tests = append(x.tests, entry)
	}
}

// skipBranch passes to the \fi, or reports that it has reached the \else or a number of \or before it.
func (x *expander) skipBranch(of token, cases int, toElse bool) bool {
	for depth := 0; ; {
		t := x.raw()
		switch {
		case t.kind == endOfInput:
			x.fail(of.place(), `%s has no \fi`, of)
			return false
		case t.isCommand("newif"):
			x.raw()
		case x.isTest(t):
			depth++
		case t.isCommand("fi") && depth == 0:
			return false
		case t.isCommand("fi") || t.isCommand("repeat") && depth > 0:
			depth--
		case depth > 0 || !toElse:
		case t.isCommand("else") || t.isCommand("or") && cases == 1:
			return true
		case t.isCommand("or"):
			cases--
		}
	}
}

// endBranch handles \else, \or and \fi.
func (x *expander) endBranch(t token) {
	last := len(x.tests) - 1
	if last < 0 {
		if t.text == "else" && x.packages == 0 {
			x.fail(t.place(), `\else belongs to a test that is not known; remove the branch that is not printed`)
		}
		return
	}
	isEnd := t.text == "fi" || t.text == "repeat"
	if !isEnd && !x.tests[last].decided {
		return
	}
	x.tests = x.tests[:last]
	if !isEnd {
		x.skipBranch(t, 0, false)
	}
}

// decide reads the operands of one of TeX's tests.
func (x *expander) decide(t token) verdict {
	if m, _ := x.meaning(t); m != nil {
		return x.switchValue(t.text)
	}
	switch t.text {
	case "iftrue", "ifpdf":
		return yes
	case "iffalse":
		return no
	case "ifmmode":
		return verdictOf(x.math)
	case "ifdefined":
		return verdictOf(x.isDefined(x.nonSpace().text))
	case "ifcsname":
		return verdictOf(x.isDefined(x.commandName(t)))
	case "ifx":
		return x.sameMeaning(x.raw(), x.raw())
	case "if", "ifcat":
		a, b := x.expand(), x.expand()
		if t.text == "if" || a.kind != b.kind {
			return verdictOf(a.same(b) || a.kind == command && b.kind == command)
		}
	case "ifnum", "ifdim":
		return x.compare(t.text == "ifdim")
	case "ifodd":
		if value, known := x.quantity(false); known {
			return verdictOf(int(value)%2 != 0)
		}
	}
	if option, ok := strings.CutPrefix(t.text, "ifCLASSOPTION"); ok {
		return verdictOf(slices.Contains(x.classOptions, option))
	}
	return undecided
}

func (x *expander) switchValue(name string) verdict {
	if m := x.macros[name]; m != nil && m.doubt == 0 {
		return map[string]verdict{`\iftrue`: yes, `\iffalse`: no}[textOf(m.body)]
	}
	return undecided
}

func (x *expander) compare(isDimension bool) verdict {
	a, knownA := x.quantity(isDimension)
	relation := x.expand()
	for relation.kind == space || relation.isCommand("relax") {
		relation = x.expand()
	}
	b, knownB := x.quantity(isDimension)
	if !knownA || !knownB {
		return undecided
	}
	return verdictOf(relation.text == [...]string{"<", "=", ">"}[cmp.Compare(a, b)+1])
}

// sameMeaning is \ifx. A command that neither the release nor LaTeX defines counts as undefined.
func (x *expander) sameMeaning(a, b token) verdict {
	describe := func(t token) (meaning string, certain bool) {
		m, _ := x.meaning(t)
		switch {
		case t.kind != command:
			return t.text, true
		case t.text == "relax" || !x.isDefined(t.text):
			return "undefined", true
		case m == nil && (t.text == "empty" || t.text == "@empty"):
			return "macro ", true
		case m == nil:
			return t.String(), true
		case len(m.body) == 1 && m.body[0].frozen && !m.body[0].derived:
			if name := m.body[0].text; name == "empty" || name == "@empty" {
				return "macro ", m.doubt == 0
			}
			return m.body[0].String(), m.doubt == 0
		}
		x.spend(t, len(m.body))
		return "macro " + textOf(m.body), m.doubt == 0
	}
	first, certainA := describe(a)
	second, certainB := describe(b)
	if !certainA || !certainB {
		return undecided
	}
	return verdictOf(first == second)
}
