package leak

import (
	"bytes"
	"slices"
	"strconv"
	"strings"

	"pubcheck/internal/scan/leak/ascii"
	"pubcheck/internal/scan/leak/detect"
	"pubcheck/internal/scan/leak/words"
)

// AmountMark stands in the place of an amount.
const AmountMark = "[amount]"

// Counts says how many leaks of each check were redacted.
type Counts struct{ Secret, Path, Email, Account int }

// Total is the number of redactions.
func (c Counts) Total() int { return c.Secret + c.Path + c.Email + c.Account }

func (c *Counts) add(rule detect.Rule) {
	switch rule.Check() {
	case detect.Path:
		c.Path++
	case detect.Email:
		c.Email++
	case detect.Account:
		c.Account++
	default:
		c.Secret++
	}
}

// Mask is that of the built-in scanner.
func Mask(s string) string {
	if isPlain([]byte(s)) {
		return s
	}
	return BuiltIn().Mask(s)
}

var inPlainText = ascii.Letter.With(" .,")

// isPlain spares a short run the loading of the rules: plain short words hold no leak.
func isPlain(text []byte) bool {
	const shortestLeak = 12
	return inPlainText.All(text) && words.LongestPiece(text) < shortestLeak
}

// Contains reports whether there is a leak in text, which may be a whole raw record.
func (sc *Scanner) Contains(text []byte, options Options) bool {
	return len(sc.findUnder(text, options)) > 0
}

// Redact replaces each leak with its Mark, and leaves nothing that the checks would report. Equal
// texts give equal results, and JSON stays JSON. It returns text itself if there is no leak.
func (sc *Scanner) Redact(text []byte, options Options) ([]byte, Counts) {
	var counts Counts
	redacted := sc.Replace(text, options, func(m Match, text []byte) string {
		counts.add(m.Rule)
		return Mark(m, text)
	})
	return redacted, counts
}

// Mark gives what stands in the place of a match in text once it is redacted.
func Mark(m Match, text []byte) string {
	switch m.Rule {
	case detect.HomeFolder:
		return "[home]"
	case detect.Login:
		return "[user]"
	case detect.Address:
		return "[email]"
	case detect.Position:
		// A photograph must keep its length.
		if ascii.Control.Any(text[m.From:m.To]) {
			return strings.Repeat("\x00", m.To-m.From)
		}
		return strings.Repeat("0", m.To-m.From)
	case detect.Money:
		if before := bytes.TrimRight(text[:m.From], " \t"); bytes.HasSuffix(before, []byte(`":`)) {
			return "null"
		}
		return AmountMark
	}
	return "[secret]"
}

// Mask hides the leaks in a string that is about to be printed, the scanner's known secrets among them.
func (sc *Scanner) Mask(s string) string {
	return string(sc.Replace([]byte(s), Options{}, func(m Match, text []byte) string {
		if m.Base64 {
			return "***"
		}
		// The folders before a user's name say what kind of path it is.
		if folders, found := bytes.CutSuffix(text[m.From:m.To], []byte(m.Value)); found && m.Rule == detect.HomeFolder {
			return string(folders) + m.Hint()
		}
		return m.Hint()
	}))
}

// Replace puts what with gives in the place of each match. It repeats until nothing is found or
// nothing changes, since removing one leak can bring its neighbours together.
func (sc *Scanner) Replace(text []byte, options Options, with func(m Match, text []byte) string) []byte {
	const rounds = 8
	for range rounds {
		found := sc.findUnder(text, options)
		if len(found) == 0 {
			break
		}
		out, done := make([]byte, 0, len(text)), 0
		for _, m := range withoutOverlaps(found) {
			out = append(append(out, text[done:m.From]...), with(m, text)...)
			done = m.To
		}
		out = append(out, text[done:]...)
		if bytes.Equal(out, text) {
			break
		}
		text = out
	}
	return text
}

// findUnder searches a value together with the key that it stood under.
func (sc *Scanner) findUnder(text []byte, options Options) []Match {
	if options.Key == "" {
		return slices.DeleteFunc(sc.Find(text, options), func(m Match) bool { return m.Rule == detect.Unopened })
	}
	key := strconv.Quote(options.Key) + `:"`
	found := sc.Find(slices.Concat([]byte(key), text, []byte(`"`)), options)
	inValue := found[:0]
	for _, m := range found {
		m.At, m.From, m.To = m.At-len(key), max(m.From-len(key), 0), min(m.To-len(key), len(text))
		if m.From < m.To && m.Rule != detect.Unopened {
			inValue = append(inValue, m)
		}
	}
	return inValue
}
