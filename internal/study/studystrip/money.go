package studystrip

import (
	"regexp"
	"strconv"
	"sync"

	"pubcheck/internal/data/record"
	"pubcheck/internal/scan/leak"
)

// The account check must tell a provider's bill from other money, and lets limits pass. In a
// provider's error message and on a run's command line there is no such doubt.

var (
	mentionsMoney = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)(balance|spend|spent|credits?|funds|usd|cny|rmb)([^a-z]|$)|[$¥￥€£] ?\d|余额|额度|花费|欠费`)
	})
	// An HTTP status is matched with the word before it, and so told from the other numbers.
	numbers = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)(?:http|status|code)\W{0,4}[45]\d\d\b|\b\d+(?:[.,]\d+)*`)
	})
)

// withoutAmounts redacts an error message, and if it mentions money, every number in it.
func (w *rewriter) withoutAmounts(quoted []byte) []byte {
	if !mentionsMoney().Match(record.Unquote(quoted)) {
		return quoted
	}
	// The detectors come first: they would not know a key that has lost its digits.
	message := decodeString(w.redactString(quoted, false))
	return encodeString(numbers().ReplaceAllStringFunc(message, func(number string) string {
		if number[0] < '0' || number[0] > '9' {
			return number
		}
		w.work.Count(leak.Counts{Account: 1})
		return leak.AmountMark
	}))
}

// flagValue redacts the number that was given to a flag such as --max-spend.
func (w *rewriter) flagValue(quoted []byte) []byte {
	if !mentionsMoney().Match(w.steps[len(w.steps)-1].Key) {
		return quoted
	}
	if _, err := strconv.ParseFloat(string(record.Unquote(quoted)), 64); err != nil {
		return quoted
	}
	w.work.Count(leak.Counts{Account: 1})
	return record.AppendQuote(nil, leak.AmountMark)
}
