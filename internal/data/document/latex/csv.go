package latex

import (
	"slices"
	"strings"
)

// csvTable reads the tables of csvsimple. Their cells are data, so they are never edited.
func (r *reader) csvTable(t token) {
	r.accept("*")
	given, _ := r.optional()
	options, name := keyValues(given), r.name()
	source, found := r.locate(t, name)
	if !found {
		r.failMissing(t, name)
		return
	}
	lines := r.csvLines(t, source, textOf(options["separator"]))
	if t.text == "csvreader" {
		r.csvReader(t, options, lines)
		return
	}
	code := t.spell(`\begin{tabular}{l}`)
	for _, line := range lines {
		for i, cell := range line {
			if i > 0 {
				code = append(code, t.spell("&")...)
			}
			code = append(code, cell...)
		}
		code = append(code, t.spell(`\tabularnewline\hline`)...)
	}
	r.push(t, code, t.spell(`\end{tabular}`))
}

// csvLines splits as csvsimple does: braces protect a separator, and quotes mean nothing.
func (r *reader) csvLines(t token, source Source, separatorName string) [][][]token {
	separator := map[string]string{"": ",", "comma": ",", "semicolon": ";", "pipe": "|", "tab": "\t"}[separatorName]
	var lines [][][]token
	r.countRead(t, source)
	for file := (lexer{Source: source}); file.offset < len(file.Text) && r.err == nil; file.skipLine() {
		var tokens []token
		for end := file.endOfLine(); file.offset < end && r.spend(t, 1); {
			next := token{kind: character, at: int32(file.Base + file.offset), use: t.place(), doubt: t.doubt, derived: true}
			next.text = file.character()
			if next.text == `\` && file.offset < end {
				next.kind, next.text = command, file.commandName(false)
			} else if next.text == " " {
				next.kind = space
			}
			tokens = append(tokens, next)
		}
		if textOf(tokens) != "" {
			lines = append(lines, splitTokens(tokens, separator))
		}
	}
	return lines
}

// csvReader repeats \csvreader's code for each line, with the names of its columns replaced.
func (r *reader) csvReader(t token, options map[string][]token, lines [][][]token) {
	assignments, body := keyValues(r.argument(t)), r.argument(t)
	for option := range options {
		if strings.Contains(option, "filter") || option == "range" {
			r.omitInBody(t, `the rows that \csvreader selects here were not read`)
			return
		}
	}
	if len(lines) == 0 {
		return
	}
	columns := map[string]int{}
	for i, numeral := range strings.Fields("i ii iii iv v vi vii viii ix x xi xii xiii xiv xv xvi xvii xviii xix xx") {
		columns["csvcol"+numeral] = i
	}
	for i, header := range lines[0] {
		if options["head to column names"] != nil {
			columns[textOf(options["head to column names prefix"])+textOf(header)] = i
		}
		for key, name := range assignments {
			if key == textOf(header) || span(key) == i+1 {
				columns[strings.TrimPrefix(textOf(name), `\`)] = i
			}
		}
	}
	if options["no head"] == nil && textOf(options["head"]) != "false" {
		lines = lines[1:]
	}
	var before, after []token
	lineEnd := options["late after line"]
	for _, key := range []string{"tabular", "centered tabular", "longtable"} {
		if options[key] != nil {
			before = slices.Concat(t.spell(`\begin{tabular}`), t.braced(options[key]), options["table head"])
			after = slices.Concat(options["table foot"], t.spell(`\end{tabular}`))
			lineEnd = slices.Concat(lineEnd, t.spell(`\tabularnewline`))
		}
	}
	var code []token
	for _, line := range lines {
		for _, next := range slices.Concat(body, lineEnd) {
			replacement := []token{next}
			if i, named := columns[next.text]; named && next.kind == command && i < len(line) {
				replacement = line[i]
			}
			if !r.spend(t, len(replacement)) {
				return
			}
			code = append(code, replacement...)
		}
	}
	r.push(t, before, code, after)
}
