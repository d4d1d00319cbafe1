package printed

import (
	"bytes"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"pubcheck/internal/data/document"
	"pubcheck/internal/verify/number"
)

// Fold gives the form in which labels are compared: lower case, without footnote marks, and with
// one space for each run of spaces, hyphens and underscores.
func Fold(label string) string {
	var folded []byte
	for _, r := range strings.TrimSpace(label) {
		folded = AppendFolded(folded, r)
	}
	first, _ := utf8.DecodeRuneInString(strings.TrimSpace(label))
	last, _ := utf8.DecodeLastRuneInString(strings.TrimSpace(label))
	if document.IsFootnoteMark(first) {
		folded = bytes.TrimLeft(folded, " ")
	}
	if document.IsFootnoteMark(last) {
		folded = bytes.TrimRight(folded, " ")
	}
	return string(folded)
}

// AppendFolded adds one character to a folded label.
func AppendFolded(folded []byte, r rune) []byte {
	switch {
	case IsMark(string(folded[max(0, len(folded)-4):]), r):
		return folded
	case !isGap(r):
		return utf8.AppendRune(folded, unicode.ToLower(r))
	case len(folded) > 0 && folded[len(folded)-1] == ' ':
		return folded
	}
	return append(folded, ' ')
}

// IsMark reports whether a character after some text marks a footnote, and is no exponent of ten.
func IsMark(before string, r rune) bool {
	if !document.IsFootnoteMark(r) {
		return false
	}
	last, _ := utf8.DecodeLastRuneInString(before)
	inPower := strings.HasSuffix(before, "10") || strings.ContainsRune("⁻"+number.RaisedDigits, last)
	return !inPower || !strings.ContainsRune(number.RaisedDigits, r)
}

func isGap(r rune) bool {
	return unicode.IsSpace(r) || r == '-' || r == '_' || r == '\u2010' || r == '\u2011'
}

// arrows say which way is better. Those that point sideways are part of a name, as in en→de.
const arrows = "↑↓⬆⬇⇑⇓↗↘▲▼△▽🔼🔽\ufe0f"

// mathArrows are those that Markdown has as formulas.
var mathArrows = strings.NewReplacer(`$\uparrow$`, "", `$\downarrow$`, "", `$(\uparrow)$`, "", `$(\downarrow)$`, "")

// Plain is a looser form than Fold, for labels that match nothing as they are. It also leaves out
// arrows, a final dot, the spaces beside signs, and the kind of dash or quotation mark.
func Plain(label string) string {
	// The ² of "Top 10²" marks a footnote, and the ⁴ of "lr 10⁻⁴" or "10⁴" does not.
	label, dropped := mathArrows.Replace(label), arrows
	if strings.ContainsFunc(label, unicode.IsLetter) && !strings.ContainsAny(label, "⁻×=") {
		dropped += number.RaisedDigits
	}
	label = strings.Map(func(r rune) rune {
		if strings.ContainsRune(dropped, r) {
			return -1
		}
		return Typed(r)
	}, label)
	label = strings.NewReplacer("()", "", "[]", "", "( )", "").Replace(label)
	label = strings.TrimSuffix(strings.TrimSpace(label), ".")
	characters := []rune(Fold(label))
	var plain []rune
	for i, r := range characters {
		inside := i > 0 && i < len(characters)-1
		if r != ' ' || !inside || isAlphanumeric(characters[i-1]) && isAlphanumeric(characters[i+1]) {
			plain = append(plain, r)
		}
	}
	return string(plain)
}

// Typed gives the character that people type for a typeset one.
func Typed(r rune) rune {
	switch r {
	case '‘', '’', '′':
		return '\''
	case '“', '”':
		return '"'
	case '–', '—', '−', '\u2010', '\u2011':
		return '-'
	case '∼':
		return '~'
	case '×':
		return 'x'
	case 'µ':
		return 'μ'
	}
	return r
}

func isAlphanumeric(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

// CutUnit splits a header such as "Time (s)" or "Accuracy, %" into its name and its unit.
// What stands in brackets is a unit only if it is a known one, so "Score (dev)" has none.
func CutUnit(header string, units map[string]float64) (name, unit string) {
	header = strings.TrimRight(mathArrows.Replace(header), " ,.()"+arrows)
	at := strings.LastIndexAny(header, "([")
	if at < 0 {
		if name, ok := strings.CutSuffix(header, "%"); ok && !number.EndsInDigit(strings.TrimSpace(name)) {
			return strings.TrimRight(name, " ,"), "%"
		}
		if name, ok := strings.CutPrefix(header, "% "); ok {
			return name, "%"
		}
		return "", ""
	}
	unit = strings.TrimPrefix(strings.Trim(header[at+1:], " ,]"+arrows), "in ")
	if !number.IsUnit(unit, units) {
		return "", ""
	}
	return strings.TrimSpace(header[:at]), unit
}

// UnitOf gives the unit that a stack of labels names, the last first, with its scale. That is 0 if it has none.
func UnitOf(labels []string, units map[string]float64) (unit string, scale float64) {
	for _, label := range slices.Backward(labels) {
		if _, unit := CutUnit(label, units); unit != "" {
			return unit, number.ScaleOf(unit, units)
		}
	}
	return "", 0
}
