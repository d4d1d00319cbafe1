package leak

import (
	"bytes"
	"slices"
	"strconv"
	"sync"
)

var builtIn = sync.OnceValue(func() *Scanner { return NewScanner(nil) })

// AmountMark stands in the place of an amount.
const AmountMark = "[amount]"

// Counts says how many leaks of each check were redacted.
type Counts struct{ Secret, Path, Email, Account int }

// Total is the number of redactions.
func (c Counts) Total() int { return c.Secret + c.Path + c.Email + c.Account }

// Contains reports whether there is a leak in text, which may be a whole raw record.
func Contains(text []byte, options Options) bool { return builtIn().Contains(text, options) }

// Contains is the function Contains, with the scanner's known secrets.
func (sc *Scanner) Contains(text []byte, options Options) bool {
	return len(sc.findUnder(text, options)) > 0
}

// Redact replaces each leak with [secret], [home], [email] or [amount], and leaves nothing that the
// checks would report. Equal texts give equal results, and JSON stays JSON. It returns text itself
// if there is no leak.
func Redact(text []byte, options Options) ([]byte, Counts) { return builtIn().Redact(text, options) }

// Redact is the function Redact, with the scanner's known secrets.
func (sc *Scanner) Redact(text []byte, options Options) ([]byte, Counts) {
	var counts Counts
	return sc.replace(text, options, func(m Match, text []byte) string {
		switch m.Rule.Check() {
		case Path:
			counts.Path++
			return "[home]"
		case Email:
			counts.Email++
			return "[email]"
		case Account:
			counts.Account++
			if before := bytes.TrimRight(text[:m.From], " \t"); bytes.HasSuffix(before, []byte(`":`)) {
				return "null"
			}
			return AmountMark
		}
		counts.Secret++
		return "[secret]"
	}), counts
}

// Mask hides the leaks in a string that is about to be printed.
func Mask(s string) string {
	if !couldLeak(s) {
		return s
	}
	return builtIn().Mask(s)
}

// Mask hides the leaks in a string that is about to be printed, the scanner's known secrets among them.
func (sc *Scanner) Mask(s string) string {
	return string(sc.replace([]byte(s), Options{}, func(m Match, text []byte) string {
		if m.Base64 {
			return "***"
		}
		// The folders before a user's name say what kind of path it is.
		if folders, found := bytes.CutSuffix(text[m.From:m.To], []byte(m.Value)); found && m.Rule == HomeFolder {
			return string(folders) + m.Hint()
		}
		return m.Hint()
	}))
}

// couldLeak spares a short run the loading of the rules: plain short words hold no leak.
func couldLeak(s string) bool {
	text := []byte(s)
	return longestPiece(text) >= 12 || has(text, func(c byte) bool { return !isLetter(c) && !oneOf(c, " .,") })
}

// replace repeats until nothing is found, since removing one leak can bring its neighbours together.
func (sc *Scanner) replace(text []byte, options Options, with func(Match, []byte) string) []byte {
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
		text = append(out, text[done:]...)
	}
	return text
}

// findUnder searches a value together with the key that it stood under.
func (sc *Scanner) findUnder(text []byte, options Options) []Match {
	if options.Key == "" {
		return slices.DeleteFunc(sc.Find(text, options), func(m Match) bool { return m.Rule == Unopened })
	}
	key := strconv.Quote(options.Key) + `:"`
	found := sc.Find(slices.Concat([]byte(key), text, []byte(`"`)), options)
	inValue := found[:0]
	for _, m := range found {
		m.At, m.From, m.To = m.At-len(key), max(m.From-len(key), 0), min(m.To-len(key), len(text))
		if m.From < m.To && m.Rule != Unopened {
			inValue = append(inValue, m)
		}
	}
	return inValue
}
