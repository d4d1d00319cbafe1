package latex

import (
	"bytes"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

var patterns = sync.OnceValue(func() (p struct{ exponent, figure, margin, value, columns, number *regexp.Regexp }) {
	p.exponent = regexp.MustCompile(`^[-+−–]? ?\d+(\.\d+)?$`)
	p.figure = regexp.MustCompile(`\d\.\d|[=±<>≈] ?-?\.?\d|\d ?%`)
	p.margin = regexp.MustCompile(`^(\(?±\s*[\d.]|[(\[][-−+]?[\d.,]*\d[-−–+\d.,;% e]*[)\]]\**$)`)
	p.value = regexp.MustCompile(`^[-−+<>~≈≤≥$(]*\s*\.?\d[\d.,\x{2009}]*($|[^\pL\d.,-]|[kKMBsx]$)`)
	p.columns = regexp.MustCompile(`^[| ]*([lcrXS]|[pmb@]\{[^{}]*\})([lcrXS| ]|[pmb@]\{[^{}]*\})+$`)
	p.number = regexp.MustCompile(`(\d+(,\d+)*(\.\d+)?|\.\d+)([eE][-+]?\d+)?`)
	return p
})

func (r *reader) runCommand(t token) {
	switch b := builtins().commands[t.text]; b.kind {
	case "symbol":
		r.print(t, b.detail)
		if r.math && r.isSpacedOperator(t) {
			r.print(t, " ")
		}
	case "operator":
		spaced := r.lastPrinted() == ' ' && r.math && r.printed > r.top().start && !r.peek().is("$")
		r.print(t, b.detail)
		if spaced {
			r.print(t, " ")
		}
	case "thin":
		if !r.followsSign() {
			r.print(t, "\u2009")
		}
	case "space":
		r.arguments(t, b.detail)
		r.print(t, " ")
	case "skip", "internal":
		r.push(t, r.arguments(t, b.detail))
	case "gap":
		r.arguments(t, b.detail)
		r.gap()
	case "break":
		r.arguments(t, b.detail)
		r.paragraph()
	case "tag", "text":
		f := r.openArgument(t)
		f.math = f.math && b.kind == "tag" && !strings.HasPrefix(t.text, "text")
		if b.kind == "tag" {
			f.into(b.detail)
		}
	case "font":
		if f := r.top(); f.kind == braces && !f.restyled {
			f.into(b.detail)
			f.restyled = true
		}
	case "accent":
		r.accent(t, b.detail)
	case "structure":
		r.structure(t)
	case "heading":
		r.heading(t, b.detail)
	case "footnote":
		r.footnote(t)
	case "reference":
		r.reference(t)
	case "image":
		r.arguments(t, "soo")
		r.top().node.add(&Node{Tag: "img", Note: textOf(r.argument(t))})
	case "verbatim":
		r.verbatimCommand(t)
	case "table":
		r.tableCommand(t)
	case "rule":
		r.arguments(t, b.detail)
		r.top().table.rule()
	case "csv":
		r.csvTable(t)
	case "number":
		r.numberCommand(t)
	case "computed":
		r.arguments(t, b.detail)
		r.print(t, "??")
		r.omitInBody(t, "TeX computes what is printed here, so it was not read")
	case "unread":
		r.arguments(t, b.detail)
		r.omitInBody(t, "the table that "+t.String()+" prints was not read")
	case "acronym":
		r.arguments(t, "so")
		key := r.argument(t)
		if name := "acronym " + textOf(key); r.macros[name] != nil {
			key = []token{t.named(name)}
		}
		r.push(t, t.braced(key))
	case "special":
		r.special(t)
	case "":
		r.unknown(t)
	}
}

// isSpacedOperator reports whether an operator follows a command after a space, which the lexer has dropped.
func (r *reader) isSpacedOperator(before token) bool {
	next := r.raw()
	r.unread(next)
	isOperator := next.kind == character && strings.Contains("=<>+-", next.text) ||
		next.kind == command && builtins().commands[next.text].kind == "operator"
	return isOperator && int(next.at) == before.end()+1
}

func (r *reader) omitInBody(t token, reason string) {
	if !r.inPreamble {
		r.omit(t, "%s", reason)
	}
}

// unknown reads a command that some package defines as printing its arguments. Next to a number
// that may well be wrong, so it gets a note of its own.
func (r *reader) unknown(t token) {
	if r.commandAsEnvironment(t) {
		return
	}
	afterDigit := isDigit(r.lastPrinted())
	r.gap()
	if !r.math && r.skipAssignment() {
		return
	}
	next := r.raw()
	r.unread(next)
	if next.is("[") && !r.math {
		options, _ := r.optional()
		if !r.peek().is("{") && !strings.Contains(textOf(options), "=") {
			r.push(t, []token{next}, options, next.spell("]"))
		}
	}
	switch nearNumber := afterDigit || next.isDigit() || next.isCommand("%") || r.top().table != nil; {
	case r.inPreamble:
	case nearNumber && r.once(t.String()):
		r.omit(t, "%s is not defined in the release, and was read as printing only its arguments", t)
	case r.once("anywhere " + t.String()):
		r.undefined = append(r.undefined, t)
	}
	r.partArguments(t)
}

// noteUndefined names the unknown commands that have no note of their own.
func (r *reader) noteUndefined() {
	const shown = 8
	undefined := slices.DeleteFunc(r.undefined, func(t token) bool { return r.seen[t.String()] })
	var names []string
	for _, t := range undefined[:min(len(undefined), shown)] {
		names = append(names, t.String())
	}
	if len(undefined) > shown {
		names = append(names, "and "+strconv.Itoa(len(undefined)-shown)+" more")
	}
	if len(names) > 0 {
		r.omit(undefined[0], "commands that the release does not define were read as printing only their arguments: %s",
			strings.Join(names, ", "))
	}
}

// partArguments keeps the digits of a command's arguments from joining.
func (r *reader) partArguments(t token) {
	next := r.raw()
	if !next.is("{") {
		r.unread(next)
		return
	}
	r.open(braces, next).onClose = func() {
		r.gap()
		r.unread(t.spell(`\@unknown`)[0])
	}
}

// skipAssignment passes the =-1 of \looseness=-1, and the 3pt of \itemsep 3pt.
func (r *reader) skipAssignment() bool {
	const longest = 12
	var ahead []token
	for t := r.raw(); t.kind != endOfInput; t = r.raw() {
		ahead = append(ahead, t)
		if t.kind != character || t.is("{") || len(ahead) == longest {
			break
		}
	}
	r.push(r.command, ahead)
	text, assigns := strings.CutPrefix(textOf(ahead), "=")
	unit := strings.TrimLeft(text, "-.0123456789")
	hasUnit := unit != text && slices.ContainsFunc(points, func(p unitSize) bool { return strings.HasPrefix(unit, p.unit) })
	if !hasUnit && (!assigns || unit == text) {
		return false
	}
	r.accept("=")
	r.quantity(hasUnit || strings.HasPrefix(unit, `\`) && strings.Contains(text, "."))
	return true
}

func (r *reader) special(t token) {
	switch t.text {
	case "@unknown":
		r.gap()
		r.partArguments(t)
	case "xspace":
		next := r.raw()
		r.unread(next)
		isPunctuation := next.kind == character && strings.Contains(",.'/?;:!~-)}", next.text)
		isUnit := next.isCommand("%") || next.isCommand("footnote")
		if !isPunctuation && !isUnit && !r.math {
			r.print(t, " ")
		}
	case "left", "right", "middle":
		r.accept(".")
	case "ding":
		code, _ := strconv.Atoi(r.name())
		r.print(t, string(dingbat(code)))
	case "char", "symbol":
		if t.text == "symbol" {
			r.push(t, r.argument(t), t.spell(" "))
		}
		if r.accept("`") {
			r.print(t, r.raw().text)
		} else if code, known := r.quantity(false); known {
			t.derived = true
			r.print(t, string(rune(code)))
		}
	case "string":
		next := r.raw()
		r.print(next, next.String())
	case "usebox":
		if name := "box " + r.definedName(t); r.macros[name] != nil {
			r.push(t, t.braced([]token{t.named(name)}))
		}
	case "tikz":
		r.optional()
		var drawing []token
		if r.peek().is("{") {
			drawing = r.argument(t)
		} else {
			drawing = r.delimited(t, t.spell(";")...)
		}
		visit := r.drawing(t)
		for _, next := range drawing {
			visit(next)
		}
	case "foreach":
		r.delimited(t, t.spell("in")...)
		r.arguments(t, "mm")
		r.omitInBody(t, `what \foreach prints was not read`)
	case "textsuperscript", "textsubscript":
		r.script(t, t.text == "textsuperscript")
	}
}

// dingbat gives the ticks, crosses and circled numbers of pifont, which lie in Unicode's order.
func dingbat(code int) rune {
	const firstCircled = 172
	if code >= firstCircled {
		return '①' + rune(code-firstCircled)%10
	}
	return '✀' + rune(max(code-32, 0))
}

func (r *reader) accent(t token, mark string) {
	parent := r.top().node
	f := r.openArgument(t)
	base := &Node{}
	f.node = base
	f.onClose = func() {
		letter, size := utf8.DecodeRuneInString(base.plain())
		switch {
		case size == 0 && len(t.text) == 1 && !isLetter(t.text[0]):
			r.print(t, t.text) // \~{} and \^{}
		case unicode.IsLetter(letter) && size == len(base.plain()):
			r.print(t, norm.NFC.String(string(letter)+mark))
		default:
			parent.Children = append(parent.Children, base.Children...)
		}
	}
}

// script reads a subscript, or a superscript. That is text if it is a power or holds a figure, and otherwise a mark.
func (r *reader) script(t token, isRaised bool) {
	if t.kind == character && !r.math {
		r.print(t, t.text)
		return
	}
	before := string(r.recent[max(0, len(r.recent)-4):])
	inFormula := r.math && r.printed > r.top().start
	if next := r.expand(); next.kind == command && r.peek().is("{") {
		r.push(t, t.braced(append([]token{next}, t.braced(r.argument(next))...))) // as in x_\mathrm{max}
	} else if next.kind != space {
		r.unread(next)
	}
	parent := r.top().node
	f := r.openArgument(t)
	f.math, f.start = f.math && t.kind == character, r.printed
	r.remember(" ")
	if !isRaised {
		f.into("sub")
		f.onClose = r.gap
		return
	}
	n := f.into("sup")
	f.onClose = func() {
		text := n.plain()
		isNumber := patterns().exponent.MatchString(text)
		isMargin := isNumber && !isDigit(text[0]) && endsInDigit(before)
		switch {
		case text == "°" || text == "′":
			n.Tag = "span"
		case isNumber && isBase(before, text, inFormula):
			n.Tag, n.Note = Raised, "^"
		case patterns().figure.MatchString(text) || isMargin:
			n.Tag = Raised
		}
		parent.add(&Node{Tag: Gap})
		r.remember("\x00")
	}
}

func endsInDigit(text string) bool { return text != "" && isDigit(text[len(text)-1]) }

// isBase tells 10^{-3} and 2^{10} from 85.3$^1$ and from the margin of 12^{+3}_{-2}.
func isBase(before, exponent string, inFormula bool) bool {
	head := strings.TrimRight(before, "0123456789")
	base := before[len(head):]
	if strings.HasSuffix(head, ".") {
		return false
	}
	return base == "10" || base != "" && inFormula && exponent[0] != '+'
}

func (r *reader) footnote(t token) {
	r.optional()
	r.top().node.add(&Node{Tag: "sup", Note: "note"})
	f := r.openArgument(t)
	r.postpone(f, "aside")
	f.inline, f.labelled = true, f.node
}

// reference shows the key as a mark, since its number is not known and its digits are no figures.
// It takes the space before it along, so that the words round it read on.
func (r *reader) reference(t token) {
	r.arguments(t, "soo")
	parent := r.top().node
	if last := len(parent.Children) - 1; last >= 0 && parent.Children[last].Tag == Text {
		n := parent.Children[last]
		trimmed := bytes.TrimRight(n.Text, " ")
		if n.End-n.Start == len(n.Text) {
			n.End -= len(n.Text) - len(trimmed)
		}
		n.Text = trimmed
	}
	key := r.argument(t)
	mark := parent.add(&Node{Tag: "sup", Note: "[" + textOf(key) + "]"})
	r.remember("\x00")
	if c := r.top().table.cell(); c != nil && len(key) > 0 {
		c.citation, c.key = mark, key[0]
	}
}
