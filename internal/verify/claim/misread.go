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

// continuation is text that makes the digits before it part of a longer number.
type continuation struct {
	pattern   *regexp.Regexp
	complaint string
}

const (
	largeDuration = `\s?(?:[dhm]|days?|hrs?|hours?|mins?|minutes?)`
	duration      = `\s?(?:[dhms]|days?|hrs?|hours?|mins?|minutes?|secs?|seconds?)`
)

var beginnings = sync.OnceValues(func() (start, unit *regexp.Regexp) {
	return regexp.MustCompile(`\d(?:(\^)|` + largeDuration + ` ?)$`), regexp.MustCompile(`^` + duration + `\b`)
})

// endsLongerNumber knows the 4 of 2^4 and of 1h 4 min.
func endsLongerNumber(text string, n number.Number) bool {
	const reach = 12
	start, unit := beginnings()
	found := start.FindStringSubmatch(text[max(0, n.Start-reach):n.Start])
	return found != nil && (found[1] != "" || unit.MatchString(text[n.DigitsEnd:min(len(text), n.DigitsEnd+reach)]))
}

var continuations = sync.OnceValue(func() []continuation {
	const spellOut = "; put the rest in a template"
	return []continuation{
		{regexp.MustCompile(`^,\d+(?:[^.\d]|\.\D|\.?$)`),
			"is followed by a comma and digits; write decimals with a point or, " +
				"if this is a list, put the comma in the template"},
		{regexp.MustCompile(`^_\d{3}`), "is followed by _ and digits; group digits with commas"},
		{regexp.MustCompile(`^·\d+(?:[^\d^⁰¹²³⁴⁵⁶⁷⁸⁹⁻]|$)`), "is followed by a raised point and digits; write decimals with a point"},
		{regexp.MustCompile(`^e?\^[-−{(]*\.?\d`), "is raised to a power that is not a whole power of ten" + spellOut},
		{regexp.MustCompile(`^\s?[×x·⋅*]\s?(?:10|2)\^`), "is multiplied by a power that cannot be read" + spellOut},
		{regexp.MustCompile(`^(?:\s?[¼½¾⅐-⅞]| [1-3]/[2-4]\b| and a half\b)`), "is followed by a fraction" + spellOut},
		{regexp.MustCompile(`^:\d\d\b`), "is the start of a time or ratio" + spellOut},
		{regexp.MustCompile(`^` + largeDuration + `\s?(?:and\s)?[\d.]+` + duration + `\b`),
			"is the start of a duration in two units" + spellOut},
	}
})

// aboutRest complains of a number that the text after it goes on with. It is empty for a whole number.
func (c *check) aboutRest(n number.Number) string {
	const lookAhead = 40
	rest := c.doc.Text[n.DigitsEnd:min(len(c.doc.Text), n.DigitsEnd+lookAhead)]
	// Most numbers end a cell or a line, and need no pattern.
	if c.doc.Root == nil && rest != "" && rest[0] != '\n' && !strings.HasPrefix(rest, " |") {
		for _, each := range continuations() {
			if each.pattern.MatchString(rest) {
				return each.complaint
			}
		}
	}
	if times := strings.TrimLeft(rest, " ×x·⋅*"); len(times) < len(rest)-1 && strings.HasPrefix(times, "10") {
		if c.doc.RaisedAt(n.DigitsEnd+len(rest)-len(times)+len("10")) != "" {
			return "is multiplied by a power that cannot be read; write it like 1.2e-5"
		}
	}
	return ""
}

// mayBeTenWithFootnote reports whether a number is one such as 10², outside LaTeX.
func (c *check) mayBeTenWithFootnote(n number.Number) bool {
	const lastMark = 1e3
	isBarePower := n.IsPower() && n.Spelling.Mantissa == ""
	return isBarePower && c.doc.Format != document.LaTeX && n.Value() >= 10 && n.Value() <= lastMark
}

// withBound reads a number again with the bound before it, which a template may have spelt out.
func withBound(text string, n number.Number) (number.Number, bool) {
	start := len(strings.TrimRight(strings.TrimSuffix(text[:n.Start], " "), "<>=≤≥"))
	bounded, ok := number.At(text, start, nil)
	n.Bound = bounded.Bound
	return n, ok && n.Bound != 0
}

var spacedGroups = sync.OnceValues(func() (before, after *regexp.Regexp) {
	return regexp.MustCompile(`(?:^|[^\w.,-])([-−]?[1-9]\d{0,2}(?: \d{3})*) $`),
		regexp.MustCompile(`^(?: \d{3}\b)+(?:\.\d+)?`)
})

// widen reads a number with the groups of digits that spaces set before and after it, as in 1 500.
// It looks only between two offsets.
func widen(text string, n number.Number, from, to int, units map[string]float64) number.Number {
	const reach = 24
	groupsBefore, groupsAfter := spacedGroups()
	start, end := n.Start, n.DigitsEnd
	whole, _, hasDecimals := strings.Cut(n.Digits, ".")
	if len(whole) == 3 && n.Start == n.DigitsAt && from < start {
		from = max(from, start-reach)
		if found := groupsBefore.FindStringSubmatchIndex(text[from:start]); found != nil {
			start = from + found[2]
		}
	}
	if len(whole) <= 3 && !hasDecimals && end < to {
		end += len(groupsAfter.FindString(text[end:min(to, end+reach)]))
	}
	if start == n.Start && end == n.DigitsEnd {
		return n
	}
	last := n
	if end > n.DigitsEnd {
		last, _ = number.At(text, strings.LastIndexByte(text[:end], ' ')+1, units)
	}
	if wide, ok := number.Spaced(text, start, max(end, last.End), units); ok {
		return wide
	}
	return n
}

func startsWithDigit(text string) bool { return text != "" && isDigit(rune(text[0])) }
