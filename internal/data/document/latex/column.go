package latex

import (
	"slices"
	"strings"
)

// column is what a table's preamble says about the text of one column.
type column struct {
	math, hidden bool
	isNumber     bool // of siunitx, which may round it
	options      map[string][]token
	suffix       string
	// joint is printed between this column and the one before, as in r@{.}l. The two are one to a reader.
	joint string
}

func (r *reader) readColumns(t token, spec []token) []column {
	const most = 1000
	var columns []column
	var next column
	take := func() (group []token) {
		group, spec = firstGroup(spec)
		return group
	}
	for len(spec) > 0 && len(columns) < most && r.spend(t, 1) {
		letter := textOf(take())
		if own := r.macros["column "+letter]; own != nil {
			for range own.parameters {
				take()
			}
			spec = slices.Concat(own.body, spec)
			r.spend(t, len(spec))
			continue
		}
		switch letter {
		case "*":
			count, repeated := span(textOf(r.expandAll(take()))), take()
			if r.spend(t, max(count, 0)*len(repeated)+len(spec)) {
				spec = slices.Concat(slices.Repeat(repeated, max(count, 0)), spec)
			}
		case ">":
			before := take()
			next.math = next.math || slices.ContainsFunc(before, func(t token) bool { return t.is("$") || t.isCommand("(") })
			next.hidden = next.hidden || hasCommand(before, "setbox", "lrbox")
		case "<":
			if suffix := signsIn(take()); len(columns) > 0 {
				columns[len(columns)-1].suffix += suffix
			}
		case "@", "!":
			joint := signsIn(take())
			if strings.ContainsAny(joint, "%×") && len(columns) > 0 {
				columns[len(columns)-1].suffix += joint
			} else if len(columns) > 0 {
				next.joint += joint
			}
		case "|", ":", "":
		default:
			if len(letter) != 1 || !isLetter(letter[0]) {
				continue // the argument of the column before
			}
			next.isNumber = letter == "S"
			if end := slices.IndexFunc(spec, func(t token) bool { return t.is("]") }); end > 0 && spec[0].is("[") {
				next.options, spec = keyValues(spec[1:end]), spec[end+1:]
			}
			for len(spec) > 0 && spec[0].is("{") {
				take()
			}
			columns, next = append(columns, next), column{}
		}
	}
	return columns
}

// signsIn gives the signs that some code of a preamble prints, outside the arguments of its commands.
func signsIn(code []token) string {
	signs := ""
	for len(code) > 0 {
		var group []token
		group, code = firstGroup(code)
		switch text := textOf(group); text {
		case `\pm`, `\%`, `\times`:
			signs += builtins().commands[text[1:]].detail
		case ".", "/", "±":
			signs += text
		case `\hskip`, `\kern`, `\vrule`:
			return signs
		}
	}
	return signs
}
