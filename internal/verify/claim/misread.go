package claim

import (
	"regexp"
	"strings"
	"sync"

	"pubcheck/internal/data/document"
	"pubcheck/internal/verify/number"
)

// A reader may take more of the text for a number than a claim does. Where that changes its value,
// the number must neither pass as it stands nor be rewritten.

const powerComplaint = "is printed with a power of ten, which cannot be read; write it like 1.2e-5"

var surroundings = sync.OnceValue(func() (p struct{ timesTen, decimalComma, groupBefore, groupAfter, scaleWord *regexp.Regexp }) {
	p.timesTen = regexp.MustCompile(`^\s?(?:[×x·⋅*]|\\times|\\cdot)\s?10`)
	p.decimalComma = regexp.MustCompile(`^,\d`)
	p.groupBefore = regexp.MustCompile(`(?:^|[^\w.,])\d{1,3}[ '’]$`)
	p.groupAfter = regexp.MustCompile(`^[ '’]\d{3}\b`)
	p.scaleWord = regexp.MustCompile(`^[\s}$]*(?:[}$]%|(?i:percent|per cent|thousand|million|billion|trillion)\b)`)
	return p
})

// isBase reports whether a number is the 10 of 10^-5 or 10⁻⁵. 10² may be a 10 with a footnote.
func isBase(doc *document.Document, n number.Number) bool {
	return n.Digits == "10" && strings.IndexAny(doc.RaisedAt(n.DigitsEnd), "^⁻-−–") == 0
}

// continuation complains of the "1" of 1,05 and the "1.2" of 1.2×10⁵. It is empty for a whole number.
func continuation(doc *document.Document, n number.Number) string {
	rest := doc.Text[n.DigitsEnd:]
	if times := surroundings().timesTen.FindString(rest); times != "" && doc.RaisedAt(n.DigitsEnd+len(times)) != "" {
		return powerComplaint
	}
	if !strings.Contains(n.Digits, ".") && surroundings().decimalComma.MatchString(rest) {
		return "is followed by a comma and digits; write decimals with a point or, if this is a list, put the comma in the template"
	}
	return ""
}

// withBound reads a number again with the bound before it, which a template may have spelt out.
func withBound(text string, n number.Number) (number.Number, bool) {
	start := len(strings.TrimRight(strings.TrimSuffix(text[:n.Start], " "), "<>=≤≥"))
	bounded, ok := number.At(text, start, nil)
	n.Bound = bounded.Bound
	return n, ok && n.Bound != 0
}

// isGroup reports whether a number may be a part of 1 500 or 1'500.
func isGroup(text string, n number.Number) bool {
	whole, _, hasDecimals := strings.Cut(n.Digits, ".")
	return len(whole) == 3 && surroundings().groupBefore.MatchString(text[max(0, n.DigitsAt-8):n.DigitsAt]) ||
		len(whole) <= 3 && !hasDecimals && surroundings().groupAfter.MatchString(text[n.DigitsEnd:])
}

// lacksScale reports whether a value is about what a number means with the word after it, as in
// "4.6 million", or with a percent sign that TeX keeps apart from it.
func lacksScale(text string, n number.Number, value float64) bool {
	word := strings.ToLower(strings.TrimLeft(surroundings().scaleWord.FindString(text[n.End:]), " \r\n}$"))
	scale := map[string]float64{"%": 0.01, "percent": 0.01, "per cent": 0.01, "thousand": 1e3, "million": 1e6, "billion": 1e9, "trillion": 1e12}[word]
	ratio := value / (n.Value() * scale)
	return scale != 0 && ratio > 0.5 && ratio < 2
}
