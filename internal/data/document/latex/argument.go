package latex

import (
	"slices"
	"strconv"
	"strings"
)

func (x *expander) nonSpace() token {
	t := x.raw()
	for t.kind == space {
		t = x.raw()
	}
	return t
}

// peek passes spaces, and gives the next token without taking it.
func (x *expander) peek() token {
	t := x.nonSpace()
	x.unread(t)
	return t
}

// accept takes a character if it is next, spaces aside. Otherwise it takes nothing.
func (x *expander) accept(text string) bool {
	first := x.raw()
	t := first
	if first.kind == space {
		t = x.nonSpace()
	}
	if t.is(text) {
		return true
	}
	x.unread(t)
	if first.kind == space {
		x.unread(first)
	}
	return false
}

// argument reads one token, or a group without its braces.
func (x *expander) argument(of token) []token {
	t := x.nonSpace()
	switch {
	case t.is("{"):
		return x.delimited(of, token{kind: character, text: "}"})
	case t.kind == endOfInput || t.is("}"):
		x.unread(t)
		return nil
	}
	return []token{t}
}

// delimited reads up to some tokens that stand outside all braces, and drops those.
func (x *expander) delimited(of token, delimiter ...token) []token {
	var tokens []token
	for depth := 0; ; {
		t := x.raw()
		tokens = append(tokens, t)
		length := len(tokens) - len(delimiter)
		if depth == 0 && length >= 0 && slices.EqualFunc(tokens[length:], delimiter, token.same) {
			return tokens[:length]
		}
		if t.is("{") {
			depth++
		} else if t.is("}") {
			depth--
		}
		if t.kind == endOfInput || depth < 0 || !x.spend(of, len(delimiter)) {
			x.fail(of.place(), "an argument of %s has no closing %s", of, textOf(delimiter))
			return nil
		}
	}
}

func (x *expander) optional() ([]token, bool) { return x.between("[", "]") }

func (x *expander) between(opening, closing string) ([]token, bool) {
	if !x.accept(opening) {
		return nil, false
	}
	return x.delimited(x.command, token{kind: character, text: closing}), true
}

// name reads an argument that names something, with its macros expanded.
func (x *expander) name() string { return textOf(x.expandAll(x.argument(x.command))) }

// arguments reads what a signature of commands.txt describes, and gives the parts that are printed.
func (x *expander) arguments(of token, signature string) []token {
	var kept []token
	for _, letter := range signature {
		switch letter {
		case 's':
			x.accept("*")
		case 'o':
			x.optional()
		case 'p':
			x.between("(", ")")
		case 'm':
			x.argument(of)
		case 'k':
			kept = append(kept, of.braced(x.argument(of))...)
		case 'd':
			x.skipDimension()
		case 'b':
			x.skipBoxSize()
		default:
			kept = append(kept, of.spell(string(letter))...)
		}
	}
	return kept
}

// word takes some letters if they are next.
func (x *expander) word(word string) bool {
	var taken []token
	for i := 0; i < len(word); {
		t := x.raw()
		taken = append(taken, t)
		if t.is(word[i : i+1]) {
			i++
		} else if t.kind != space || len(taken) > 1 {
			x.push(x.command, slices.DeleteFunc(taken, func(t token) bool { return t.kind == endOfInput }))
			return false
		}
	}
	return true
}

type unitSize struct {
	unit string
	size float64
}

// points gives the size of each of TeX's units. Those that depend on the font are for 10 pt.
var points = []unitSize{
	{"pt", 1}, {"em", 10}, {"ex", 4.3}, {"cm", 28.45}, {"mm", 2.845}, {"in", 72.27}, {"bp", 1.004}, {"pc", 12},
	{"sp", 1.0 / 65536}, {"mu", 0.56}, {"filll", 0}, {"fill", 0}, {"fil", 0},
}

// quantity reads a whole number or a dimension. Its value is known unless it depends on the page or on arithmetic.
func (x *expander) quantity(isDimension bool) (value float64, known bool) {
	digits, t := "", x.expand()
	for ; t.kind == space || t.is("-") || t.is("+"); t = x.expand() {
		digits += strings.TrimSpace(t.text)
	}
	signs := len(digits)
	for ; len(digits) < maxNesting && (t.isDigit() || isDimension && t.is(".")); t = x.expand() {
		digits += t.text
	}
	value, err := strconv.ParseFloat(digits[signs:], 64)
	if strings.Count(digits, "-")%2 == 1 {
		value = -value
	}
	if t.kind == command && (err != nil || isDimension) {
		return x.register(t)
	}
	if t.kind != space {
		x.unread(t)
	}
	if isDimension {
		x.word("true")
		for _, p := range points {
			if x.word(p.unit) {
				return value * p.size, err == nil
			}
		}
	}
	return value, err == nil && !isDimension
}

// register reads the rest of a quantity that starts with a command.
func (x *expander) register(t token) (value float64, known bool) {
	switch t.text {
	case "value":
		return x.counter(x.name())
	case "z@":
		return 0, true
	case "wd", "ht", "dp":
		x.argument(t)
	case "numexpr", "dimexpr":
		ends := func(t token) bool {
			return t.kind == endOfInput || t.isCommand("relax") || t.is("<") || t.is(">") || t.is("=") || t.is("}")
		}
		for !ends(x.peek()) {
			x.argument(t)
		}
	}
	return 0, false
}

func (x *expander) skipDimension() {
	x.accept("=")
	x.quantity(true)
	for x.word("plus") || x.word("minus") {
		x.quantity(true)
	}
}

func (x *expander) skipBoxSize() {
	for slices.ContainsFunc([]string{"to", "spread", "width", "height", "depth"}, x.word) {
		x.quantity(true)
	}
}

// keyValues reads a list of options such as a=1, b={x, y}. A key without a value has an empty one.
func keyValues(tokens []token) map[string][]token {
	values := map[string][]token{}
	for _, item := range splitTokens(tokens, ",") {
		key, value := item, []token{}
		if i := slices.IndexFunc(item, func(t token) bool { return t.is("=") }); i >= 0 {
			key, value = item[:i], unbraced(trimSpaces(item[i+1:]))
		}
		values[textOf(key)] = value
	}
	return values
}

// splitTokens cuts at a character wherever it stands outside braces.
func splitTokens(tokens []token, separator string) [][]token {
	var items [][]token
	start, depth := 0, 0
	for i, t := range tokens {
		switch {
		case t.is("{"):
			depth++
		case t.is("}"):
			depth--
		case t.is(separator) && depth == 0:
			items, start = append(items, tokens[start:i]), i+1
		}
	}
	return append(items, tokens[start:])
}

func trimSpaces(tokens []token) []token {
	for len(tokens) > 0 && tokens[0].kind == space {
		tokens = tokens[1:]
	}
	for len(tokens) > 0 && tokens[len(tokens)-1].kind == space {
		tokens = tokens[:len(tokens)-1]
	}
	return tokens
}

// firstGroup splits off one token, or one group without its braces.
func firstGroup(tokens []token) (group, rest []token) {
	tokens = trimSpaces(tokens)
	depth := 0
	for i, t := range tokens {
		if t.is("{") {
			depth++
		} else if t.is("}") {
			depth--
		}
		if depth <= 0 && i == 0 {
			return tokens[:1], tokens[1:]
		} else if depth <= 0 {
			return tokens[1:i], tokens[i+1:]
		}
	}
	return tokens, nil
}

func unbraced(tokens []token) []token {
	if group, rest := firstGroup(tokens); len(rest) == 0 && len(tokens) > 0 && tokens[0].is("{") {
		return group
	}
	return tokens
}

func hasCommand(tokens []token, names ...string) bool {
	return slices.ContainsFunc(tokens, func(t token) bool { return t.kind == command && slices.Contains(names, t.text) })
}
