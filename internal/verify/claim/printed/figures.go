package printed

import (
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"pubcheck/internal/data/document"
	"pubcheck/internal/data/record"
	"pubcheck/internal/verify/number"
)

// Figures lists the numbers of a document that look like results, and not like versions, dates,
// references, names or code. These are rules of thumb.
func Figures(doc *document.Document, units map[string]float64) []number.Number {
	if doc.Root != nil {
		return jsonNumbers(doc, doc.Root, nil)
	}
	settings := settingsOf(doc, units)
	var figures []number.Number
	for _, n := range number.Between(doc.Text, 0, len(doc.Text), units) {
		_, decimals, _ := strings.Cut(n.Spelling.Mantissa, ".")
		isPrecise := n.Unit == "%" || len(decimals) >= 2
		switch where := settings[n.DigitsAt]; {
		case where == inCode, where == inTitle && !isPrecise:
		case where == aloneInCell, !isPartOfName(doc.Text, n) && !isOther(doc.Text, n):
			figures = append(figures, n)
		}
	}
	return figures
}

func jsonNumbers(doc *document.Document, v *document.Value, found []number.Number) []number.Number {
	if v.Kind == record.Number && !strings.HasSuffix(strings.ToLower(v.Key), "version") {
		return append(found, number.Between(doc.Text, v.Start, v.End, nil)...)
	}
	for i := range v.Members {
		found = jsonNumbers(doc, &v.Members[i], found)
	}
	return found
}

// setting is what the markup round a number says about it. Of two, the later holds.
type setting uint8

const (
	inProse     setting = iota
	inTitle             // a heading, header or link, where only a percentage or a precise decimal is a result
	inCode              // or counting the rows of a table
	aloneInCell         // a result, whatever its markup
)

// settingsOf gives a setting for each byte of a document's text.
func settingsOf(doc *document.Document, units map[string]float64) []setting {
	settings := make([]setting, len(doc.Text))
	set := func(span document.Span, to setting) {
		for at := span.Start; at < span.End; at++ {
			settings[at] = max(settings[at], to)
		}
	}
	for _, e := range doc.Elements {
		switch {
		case e.Name == "pre":
			for _, span := range codeLines(doc, e) {
				set(span, inCode)
			}
		case e.Name == "a" || e.Level() > 0:
			set(e.Span, inTitle)
		case e.Name == "code" && !strings.Contains(doc.Slice(e.Span), "\n"):
			set(e.Span, inTitle)
			if _, isNumber := number.Parse(doc.Slice(e.Span), units); !isNumber {
				set(e.Span, inCode)
			}
		}
	}
	for _, grid := range doc.Tables {
		setCells(&Table{Doc: doc, Grid: grid}, units, set)
	}
	return settings
}

func setCells(t *Table, units map[string]float64, set func(document.Span, setting)) {
	countsRows := slices.Contains([]string{"", "#", "no.", "rank"}, Fold(t.Cell(0, 0).Text))
	counted := 0
	for r, row := range t.Grid.Rows {
		for c := range row {
			cell := t.Cell(r, c)
			n, isNumber := number.At(cell.Text, 0, units)
			switch {
			case r < t.Grid.HeaderRows && len(t.Grid.Rows) > 1:
				set(cell.Span, inTitle)
			case c == 0 && countsRows && cell.Text == strconv.Itoa(counted+1):
				counted++
				set(cell.Span, inCode)
			case c > 0 && isNumber && n.End == len(cell.Text) && !hasLeadingZero(n):
				set(cell.Span, aloneInCell)
			}
		}
	}
}

var outputLanguages = []string{"", "text", "txt", "plain", "plaintext", "console", "output"}

// codeLines gives the parts of a code block that are a program, not a chart or printed results.
func codeLines(doc *document.Document, block document.Element) []document.Span {
	const programShare = 0.25 // of the lines, past which all of the block is a program
	if !slices.Contains(outputLanguages, block.Language) {
		return []document.Span{block.Span}
	}
	var spans []document.Span
	at, lines := block.Start, 0.0
	for line := range strings.Lines(doc.Slice(block.Span)) {
		if patterns().code.MatchString(line) {
			spans = append(spans, document.Span{Start: at, End: at + len(line)})
		}
		at, lines = at+len(line), lines+1
	}
	if len(spans) > 1 && float64(len(spans)) > programShare*lines {
		return []document.Span{block.Span}
	}
	return spans
}

// EndsName tells the digits of GPT-4 and NDCG@10 from those of x5 and 2s-5s.
func EndsName(text string, digitsAt int) bool {
	head := strings.TrimRight(text[max(0, digitsAt-reach):digitsAt], "0123456789.-")
	last, size := utf8.DecodeLastRuneInString(head)
	isUnit := strings.HasSuffix(head, "ms") || strings.ContainsRune("xskKMB", last) && number.EndsInDigit(head[:len(head)-size])
	isName := number.IsLatin(last) || last == '_' || last == '@'
	return isName && !isUnit && !strings.HasSuffix(head, " x")
}

func hasLeadingZero(n number.Number) bool {
	return len(n.Digits) > 1 && n.Digits[0] == '0' && number.EndsInDigit(n.Digits[:2])
}

var nameEndings = []string{"st", "nd", "rd", "th", "D", "xx"}

// isPartOfName tells the digits of GPT-4, 3rd, 7f3a, 0xff and 007 from 348s and 2.5x.
func isPartOfName(text string, n number.Number) bool {
	tail := text[n.DigitsEnd:]
	word := tail[:len(tail)-len(strings.TrimLeftFunc(tail, number.IsLatin))]
	next, _ := utf8.DecodeRuneInString(tail[len(word):])
	goesOn := next == '_' || word != "" && word != "x" && '0' <= next && next <= '9'
	isHex := n.Digits == "0" && strings.HasPrefix(word, "x")
	return EndsName(text, n.DigitsAt) || goesOn || isHex || hasLeadingZero(n) || slices.Contains(nameEndings, word)
}
