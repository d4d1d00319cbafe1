package latex

import (
	"math/big"
	"slices"
	"strconv"
	"strings"
)

// rounding is how siunitx or numprint prints a number. Their groups of digits change no value, and are left out.
type rounding struct {
	mode      string // "places", "figures", or anything else for none
	precision int
	// hasPrecision is false for siunitx's default of 2.
	hasPrecision bool
	// ignoresComma is for papers that type 12,837. Otherwise a comma is the decimal mark.
	ignoresComma bool
}

func (r rounding) with(options map[string][]token) rounding {
	if mode, ok := options["round-mode"]; ok {
		r.mode = textOf(mode)
	}
	if precision, err := strconv.Atoi(textOf(options["round-precision"])); err == nil {
		r.precision, r.hasPrecision = min(max(precision, 0), maxNesting), true
	}
	if marks, ok := options["input-decimal-markers"]; ok {
		r.ignoresComma = !strings.Contains(textOf(marks), ",")
	}
	if strings.Contains(textOf(options["input-ignore"]), ",") {
		r.ignoresComma = true
	}
	return r
}

func (r *reader) numberCommand(t token) {
	switch t.text {
	case "sisetup":
		r.top().rounding = r.top().rounding.with(keyValues(r.argument(t)))
		return
	case "nprounddigits":
		r.top().numprint = rounding{mode: "places"}.with(map[string][]token{"round-precision": r.argument(t)})
		return
	case "npnoround":
		r.top().numprint = rounding{}
		return
	}
	options, _ := r.optional()
	number := t.braced(r.argument(t))
	style, after := r.top().rounding.with(keyValues(options)), []token(nil)
	switch t.text {
	case "numprint", "np":
		style = r.top().numprint
		if len(options) > 0 {
			after = slices.Concat(t.spell(`\,`), options)
		}
	case "SI", "qty":
		r.optional()
		after = slices.Concat(t.spell(`\,`), t.braced(r.argument(t)))
	case "numrange", "SIrange", "qtyrange":
		second := map[bool]string{true: `\num[`, false: `\qty[`}[t.text == "numrange"]
		after = slices.Concat(t.spell(" to "+second), options, t.spell("]"))
	case "ang":
		after = t.spell("°")
	}
	r.push(t, number, after)
	f := r.openArgument(t)
	n := f.into("span")
	f.math, f.start = true, r.printed
	f.onClose = func() { style.apply(n) }
}

// apply rewrites the numbers that a node holds directly.
func (r rounding) apply(n *Node) {
	var children []*Node
	for _, child := range n.Children {
		if child.Tag != Text || child.End-child.Start != len(child.Text) {
			children = append(children, child)
			continue
		}
		text, done := string(child.Text), 0
		piece := func(end int, printed string) {
			c := *child
			c.Text, c.Start, c.End = []byte(printed), child.Start+done, child.Start+end
			c.Derived = c.Derived || printed != text[done:end] || r.rounds()
			children, done = append(children, &c), end
		}
		for _, found := range patterns().number.FindAllStringIndex(text, -1) {
			printed := r.format(text[found[0]:found[1]])
			if before, ok := strings.CutSuffix(strings.TrimRight(text[done:found[0]], " "), "+-"); ok {
				piece(done+len(before), before)
				piece(found[0], "±")
			}
			piece(found[0], text[done:found[0]])
			piece(found[1], printed)
		}
		piece(len(text), text[done:])
	}
	n.Children = children
}

func (r rounding) rounds() bool { return r.mode == "places" || r.mode == "figures" }

// format rounds half away from zero on the decimal digits, as both packages do.
func (r rounding) format(typed string) string {
	if !r.rounds() && (r.ignoresComma || !strings.Contains(typed, ",")) {
		return typed
	}
	mark := "."
	if r.ignoresComma {
		mark = ""
	}
	mantissa, exponent := strings.ReplaceAll(typed, ",", mark), ""
	if i := strings.IndexAny(mantissa, "eE"); i >= 0 {
		mantissa, exponent = mantissa[:i], mantissa[i:]
	}
	value, ok := new(big.Rat).SetString(mantissa[:min(len(mantissa), maxNesting)])
	if !ok || !r.rounds() {
		return mantissa + exponent
	}
	places := r.precision
	if !r.hasPrecision {
		places = 2
	}
	if r.mode == "figures" && value.Sign() != 0 {
		whole, decimals, _ := strings.Cut(mantissa, ".")
		whole = strings.TrimLeft(whole, "0")
		if whole == "" {
			places += len(decimals) - len(strings.TrimLeft(decimals, "0"))
		}
		places -= len(whole)
	}
	if places >= 0 {
		return value.FloatString(places) + exponent
	}
	zeros := strings.Repeat("0", min(-places, maxNesting))
	unit, _ := new(big.Rat).SetString("1" + zeros)
	return value.Quo(value, unit).FloatString(0) + zeros + exponent
}
