package record

import (
	"slices"
	"strconv"
	"strings"
)

// header is what the start of a table says about its columns.
type header struct {
	line, lastLine int
	names          []string // nil if they are the cells of the one line
	rowNames       bool     // the rows have one more cell, in front
	commented      bool     // lines that start with # are comments
	doubt          string   // why the names may be wrong
	likeARow       bool
}

const (
	twoRowsDoubt  = "the header seems to take two rows; give each column one name, in one row"
	noHeaderDoubt = "the first row holds numbers, so the table seems to have no header; name the columns with `header: [a, b]`"
	// NoHeader is the message for a header that is likely a row.
	NoHeader = noHeaderDoubt + ", or set `format` if those are the names"
)

// findHeader reads the header from a table's start. With literal, one line is the header whatever follows it.
func findHeader(t trial, literal bool) header {
	if len(t.rows) == 0 {
		return header{}
	}
	if h, ok := commentHeader(t, literal); ok {
		return h
	}
	rows := t.rows[t.header:]
	h := header{line: rows[0].line, lastLine: rows[0].line, rowNames: hasRowNames(rows, t.separator)}
	levels := 1
	if !literal && !h.rowNames {
		levels = headerLevels(rows)
	}
	switch {
	case h.rowNames:
	case levels > 1:
		h.names, h.lastLine = joinLevels(rows[:levels]), rows[levels-1].line
	case hasMergedCells(rows):
		h.doubt = twoRowsDoubt
	case literal:
	case len(rows) > 2 && mayBeUnits(rows):
		h.doubt = twoRowsDoubt + ", or set `format` if the second row is data"
	case isMeasurement(rows):
		h.doubt = NoHeader
	default:
		h.likeARow = isLikeARow(rows)
	}
	return h
}

// commentHeader reads the "# step loss" that NumPy's savetxt writes above rows of numbers.
func commentHeader(t trial, literal bool) (header, bool) {
	first := slices.IndexFunc(t.rows, func(row sampleRow) bool { return !row.isComment() })
	if first < 1 {
		return header{}, false
	}
	comment, row := t.rows[first-1], t.rows[first]
	allNumbers := allOf(row.cells, isValue)
	text := strings.Join(comment.cells, string(t.separator))
	if len(comment.cells) == len(row.cells) && t.separator != ' ' || len(row.cells) == 1 && len(comment.cells) == 1 {
		// It is a header like any other, and # may be a part of the first name, as in "#params".
		if literal || !allNumbers || !strings.HasPrefix(text, "# ") {
			return header{}, false
		}
	}
	isData := allNumbers || row.hasNumber() && first+1 < len(t.rows) && sameColumnsNumeric(row, t.rows[first+1])
	if !isData {
		return header{}, false
	}
	h := header{line: comment.line, lastLine: comment.line, commented: true}
	isName := func(name string) bool { return name == "" || !looksNumeric(name) && !isBracketed(name) }
	for _, above := range slices.Backward(t.rows[:first]) { // units or settings may follow the names
		names := namesIn(above, t.separator, len(row.cells))
		if names != nil && (h.names == nil || !allOf(h.names, isName) && allOf(names, isName)) {
			h.names = names
		}
		if h.names == nil {
			break
		}
	}
	if h.names != nil {
		return h, true
	}
	if literal || !allNumbers {
		return header{}, false
	}
	return header{line: row.line, lastLine: row.line, doubt: noHeaderDoubt}, true
}

// namesIn splits a comment into some number of names, or gives nil.
func namesIn(comment sampleRow, separator byte, count int) []string {
	text := strings.TrimSpace(strings.TrimLeft(strings.Join(comment.cells, string(separator)), "#"))
	for _, names := range [][]string{strings.Split(text, string(separator)), strings.Split(text, ","), strings.Fields(text)} {
		if len(names) == count {
			for i, name := range names {
				names[i] = strings.Trim(name, ", \t")
			}
			return names
		}
	}
	return nil
}

func allOf(cells []string, test func(string) bool) bool {
	return !slices.ContainsFunc(cells, func(cell string) bool { return !test(cell) })
}

// isValue reports whether a cell may appear in a column of numbers.
func isValue(cell string) bool {
	_, infinite := Infinity([]byte(cell))
	return looksNumeric(cell) || infinite || Missing([]byte(cell))
}

func sameColumnsNumeric(a, b sampleRow) bool {
	return slices.EqualFunc(a.cells, b.cells, func(a, b string) bool { return isValue(a) == isValue(b) })
}

// hasRowNames reports whether the rows start with a name that has no cell in the header, as R's write.table
// has it. A stray separator in every row looks the same, as in "a,0,5" or "gpt 4 0.5", so where that is likely
// the names must be quoted, or be rising numbers.
func hasRowNames(rows []sampleRow, separator byte) bool {
	if len(rows) < 2 || rows[0].isComment() || headsNumbers(rows[1:]) && !rows[1].startsQuote {
		return false
	}
	width := len(rows[0].cells) + 1
	quoted, numbered, lastUsed := rows[0].startsQuote, separator != ',', false
	seen := map[string]bool{}
	previous := -1
	for _, row := range rows[1:] {
		name := row.cells[0]
		if len(row.cells) != width || name == "" || seen[name] {
			return false
		}
		seen[name], lastUsed = true, lastUsed || row.cells[width-1] != ""
		number, err := strconv.Atoi(name)
		quoted, numbered, previous = quoted && row.startsQuote, numbered && err == nil && number > previous, number
	}
	return lastUsed && (quoted || numbered || separator == '\t' && (width > 2 || rows[1].hasNumber()))
}

// pandas writes a row for each level of its column names, and below them one with the names of its index.
const maxLevels = 4

// headerLevels counts the rows of a header that certainly takes several, or is 1.
func headerLevels(rows []sampleRow) int {
	top := rows[0]
	if len(rows) < 3 || len(top.cells) < 2 || len(rows[1].cells) != len(top.cells) {
		return 1
	}
	words := 1
	for words < min(maxLevels, len(rows)-1) && namesNumbers(rows[words], rows[min(maxLevels, len(rows)-1):]) {
		words++
	}
	repeats := hasRepeats(top.cells)
	spans := repeats || top.width() < rows[1].width() // a name is for several columns
	for i := 2; i <= min(maxLevels, len(rows)-2); i++ {
		if (i == words || spans && i > words) && isIndexNames(rows[i], rows[i+1]) {
			return i + 1
		}
	}
	second := rows[1]
	belowIndex := second.cells[0] == "" && rows[max(words, 2)].cells[0] != ""
	switch {
	case words == 1 && repeats && belowIndex: // the second level is numbers, such as seeds
		return 2
	case words == 1:
		return 1
	}
	onlyStatistics := !slices.ContainsFunc(second.cells[1:], func(cell string) bool { return cell != "" && !isSubheading(cell) })
	if !hasMergedCells(rows) && top.width() >= second.width() && (repeats || belowIndex || onlyStatistics) {
		return words
	}
	return 1
}

// namesNumbers reports whether a row has no number, and words above the columns in which some other rows have numbers.
func namesNumbers(row sampleRow, others []sampleRow) bool {
	return !row.hasNumber() && len(wordsAboveNumbers(row, others)) > 0
}

func wordsAboveNumbers(row sampleRow, others []sampleRow) (words []string) {
	for column, cell := range row.cells {
		if _, isBoolean := Boolean([]byte(cell)); !isValue(cell) && !isBoolean && isNumberColumn(others, column) {
			words = append(words, cell)
		}
	}
	return words
}

func isNumberColumn(rows []sampleRow, column int) (numbers bool) {
	for _, row := range rows {
		if column >= len(row.cells) {
			continue
		}
		if !isValue(row.cells[column]) {
			return false
		}
		numbers = numbers || looksNumeric(row.cells[column])
	}
	return numbers
}

// isIndexNames reports whether a row has words in its first cells only, above a row that goes on.
func isIndexNames(row, next sampleRow) bool {
	return !row.hasNumber() && filled(row.cells) == row.width() && row.width() < next.width() && len(row.cells) == len(next.cells)
}

// isSubheading knows what the second row of a header holds: a statistic, or a unit in brackets.
func isSubheading(cell string) bool {
	switch strings.ToLower(cell) {
	case "mean", "median", "std", "sd", "sem", "var", "min", "max", "sum", "count", "size", "nunique", "avg":
		return true
	}
	return isBracketed(cell)
}

func isBracketed(cell string) bool {
	return cell[0] == '(' && cell[len(cell)-1] == ')' || cell[0] == '[' && cell[len(cell)-1] == ']'
}

func hasRepeats(cells []string) bool {
	names := slices.DeleteFunc(slices.Sorted(slices.Values(cells)), func(cell string) bool { return cell == "" })
	return len(slices.Compact(names)) < filled(cells)
}

// joinLevels names each column by its cells from the top down, as in acc_mean.
func joinLevels(rows []sampleRow) []string {
	names := make([]string, len(rows[0].cells))
	if last := rows[len(rows)-1]; len(rows) > 2 && last.width() < rows[1].width() {
		// Above the names of the index are those of the levels, which name no column.
		copy(names, last.cells[:last.width()])
		return append(names[:last.width()], joinColumns(rows[:len(rows)-1], last.width(), true)...)
	}
	return joinColumns(rows, 0, false)
}

// joinColumns joins the columns from one on. With merged, a gap above a name continues the cell before it.
func joinColumns(rows []sampleRow, first int, merged bool) (names []string) {
	parts := make([]string, len(rows))
	for column := first; column < len(rows[0].cells); column++ {
		for level, row := range rows {
			cell := ""
			if column < len(row.cells) {
				cell = row.cells[column]
			}
			if cell != "" || !merged || !columnUsed(rows[level+1:], column) {
				parts[level] = cell
			}
		}
		given := slices.DeleteFunc(slices.Clone(parts), func(part string) bool { return part == "" })
		names = append(names, strings.Join(given, "_"))
	}
	return names
}

// hasMergedCells reports whether the first row has gaps, as merged cells leave, above a row of names
// for columns of numbers. Nothing tells how far a merged cell reached.
func hasMergedCells(rows []sampleRow) bool {
	if len(rows) < 3 || len(rows[0].cells) != len(rows[1].cells) {
		return false
	}
	hasGaps := filled(rows[0].cells[1:]) < rows[1].width()-1
	return hasGaps && !rows[1].hasNumber() && rows[2].hasNumber()
}

// mayBeUnits reports whether the second row has different words above the columns of numbers, as "s,kg" below
// "time,mass". One word throughout is a row of data if it is one like "failed", and no common unit.
func mayBeUnits(rows []sampleRow) bool {
	words := wordsAboveNumbers(rows[1], rows[2:])
	isUnit := func(word string) bool {
		return slices.Contains(strings.Fields("% s ms us µs ns sec seconds min h B kB KB MB GB m cm mm km g kg Hz W J USD"), word)
	}
	onlyDashes := rows[1].cells[0] == "" && strings.Trim(strings.Join(rows[1].cells, ""), "-") == "" && rows[2].cells[0] != ""
	return onlyDashes || !rows[1].hasNumber() && (len(slices.Compact(words)) > 1 || len(words) > 0 && isUnit(words[0]))
}

// isLikeARow reports whether the first row has numbers where the next has, and not just years, places or rising settings.
func isLikeARow(rows []sampleRow) bool {
	if len(rows) < 2 || !sameColumnsNumeric(rows[0], rows[1]) {
		return false
	}
	var numbers []float64
	hasDecimals := false
	for _, cell := range rows[0].cells {
		if number, err := strconv.ParseFloat(cell, 64); err == nil && looksNumeric(cell) {
			numbers, hasDecimals = append(numbers, number), hasDecimals || strings.Contains(cell, ".")
		}
	}
	isSeries := len(numbers) > 2 && slices.IsSorted(numbers) || len(numbers) == 2 && numbers[1] == numbers[0]+1
	isUnnamedColumn := slices.Equal(rows[0].cells, []string{"0"}) // of pandas
	return !isSeries && !isUnnamedColumn && (hasDecimals || looksNumeric(rows[0].cells[0]))
}

// isMeasurement reports whether the first row looks like the next, and has a number too precise for a name.
func isMeasurement(rows []sampleRow) bool {
	const preciseDigits = 4
	isPrecise := func(cell string) bool {
		mantissa, _, _ := strings.Cut(strings.ToLower(cell), "e")
		whole, fraction, _ := strings.Cut(mantissa, ".")
		return looksNumeric(cell) && fraction != "" && isPlainNumber([]byte(mantissa)) &&
			len(strings.TrimLeft(whole+fraction, "-0")) >= preciseDigits && len(fraction) > 2
	}
	return len(rows) > 1 && slices.ContainsFunc(rows[0].cells, isPrecise) && sameColumnsNumeric(rows[0], rows[1])
}
