package money

import (
	"bytes"
	"strings"

	"pubcheck/internal/scan/leak/ascii"
	"pubcheck/internal/scan/leak/detect"
	"pubcheck/internal/scan/leak/words"
)

var (
	offerWords  = lists.List("words of offers")
	tokenCounts = lists.List("words beside a model's tokens")
	offerParts  = lists.List("parts of offers")

	inNumber = ascii.Digit.With(".")
)

// detectInProse finds an amount with a currency a few words from the keyword, in a sentence about an API.
func detectInProse(t *detect.Text, from, to int) {
	a, found := markedAmount(t, from, to+amountAfter)
	if !found && (t.Follows(from, "credit") || t.Follows(from, "spent")) {
		a, found = markedAmount(t, clauseStart(t, from), from)
	}
	if found && (a.value >= smallestTotalCost || !strings.Contains(t.Folded(from, to), "cost")) {
		judgeSentence(t, a, from, to)
	}
}

// detectLeft finds an amount beside "left" or "remaining".
func detectLeft(t *detect.Text, from, to int) {
	var a amount
	var found bool
	switch {
	case t.Precedes(from, " credits"):
		a, found = amountAt(t, t.SkipBack(from-len(" credits"), inNumber))
	case t.Follows(to, " $"), t.Follows(to, " ¥"):
		a, found = amountAt(t, to+len(" "))
	case t.Is(from-1, ascii.Digit), t.Is(from-1, ascii.Upper):
		a, found = markedAmount(t, clauseStart(t, from), from)
	}
	if found {
		judgeSentence(t, a, from, to)
	}
}

func detectInChinese(t *detect.Text, from, to int) {
	const quota = "剩余额度"
	if t.ReadTable(detect.Span{From: from, To: to}) {
		return
	}
	isField := t.Follows(from, "余额")
	if t.Follows(from, quota) {
		isField, to = true, from+len(quota)
	}
	gap := t.GapAfter(to)
	if a, ok := amountAt(t, gap.End); ok && isField && gap.Assigns && !gap.Breaks {
		detectField(t, detect.Span{From: from, To: to}, a)
		return
	}
	detectInProse(t, from, to)
}

// judgeSentence reports an amount if the sentence that it shares with the keyword Bytes[from:to] is about an API.
func judgeSentence(t *detect.Text, a amount, from, to int) {
	start, end := min(from, a.From), max(to, a.To)
	if t.EveryAmount {
		a.report(t)
		return
	}
	beside := t.Slice(start-offerReach, end+offerReach)
	if offerWords.HasAny(words.Of(beside)) || offerParts.In(string(beside)) {
		return
	}
	first, last := start-len(t.LineBefore(start, sentenceReach)), end+len(t.LineAfter(end, sentenceReach))
	if text, inString := enclosingString(t, start-1, end+1, sentenceReach); inString {
		first, last = max(first, text.From), min(last, text.To)
	}
	sentence := t.Slice(first, last)
	if aboutBilling(false, withoutLoneTokens(sentence)) {
		a.report(t)
	}
}

// withoutLoneTokens drops the word from a sentence that does not count them as a model's: an arcade sells tokens too,
// and a worked sum is a model's answer.
func withoutLoneTokens(sentence []byte) []byte {
	if isSum := bytes.Contains(sentence, []byte(" + $")); isSum {
		return bytes.ReplaceAll(bytes.ToLower(sentence), []byte("token"), nil)
	}
	if tokenCounts.HasAny(words.Of(sentence)) || bytes.Contains(sentence, []byte("tokens=")) {
		return sentence
	}
	return bytes.ReplaceAll(sentence, []byte(" tokens"), nil)
}

func endsSentence(t *detect.Text, i int) bool {
	return t.OneOf(i, "\n\"") || t.Follows(i, ". ") || t.Follows(i, "。")
}

// clauseStart gives the earliest place of an amount that belongs to the keyword at i.
func clauseStart(t *detect.Text, i int) int {
	start := i
	for start > i-amountBefore && !endsSentence(t, start-1) {
		start--
	}
	return start
}

// markedAmount finds the first amount with a currency that starts in Bytes[from:to], within the sentence.
func markedAmount(t *detect.Text, from, to int) (amount, bool) {
	if !ascii.Digit.Any(t.Slice(from, to)) {
		return amount{}, false
	}
	for i := max(from, 0); i < min(to, len(t.Bytes)); i++ {
		if endsSentence(t, i) {
			break
		}
		if t.Is(i-1, ascii.Alnum) || t.At(i-1) == '.' || t.At(i) == ' ' {
			continue
		}
		if a, ok := amountAt(t, i); ok && a.marked {
			return a, true
		}
	}
	return amount{}, false
}
