// Package money finds a balance or a spend with an API provider, in a field, a column or a sentence.
package money

import (
	"bytes"
	_ "embed" // for the lists
	"slices"
	"strings"

	"pubcheck/internal/scan/leak/ascii"
	"pubcheck/internal/scan/leak/detect"
	"pubcheck/internal/scan/leak/words"
)

//go:embed words.txt
var lists words.File

var (
	keywords        = lists.List("keywords of fields")
	chineseKeywords = lists.List("Chinese keywords")
	proseKeywords   = lists.List("keywords of sentences")
	accountFields   = lists.List("fields of a provider's account")
	creditCounts    = lists.List("counts of credits")
	vocabularyFiles = lists.List("parts of the names of vocabularies")
	vocabularyMarks = lists.List("marks of a tokenizer")

	inWords = ascii.Letter.Or(ascii.High)
	inKey   = ascii.Word.Or(ascii.High)
)

// ChineseKeywords are the keywords that read differently in GBK.
func ChineseKeywords() []string { return chineseKeywords.Entries() }

// Detector returns the detector of account data.
func Detector() detect.Detector {
	return detect.Detector{
		Triggers: slices.Concat(
			detect.On(detectKeyword, keywords.Entries()...),
			detect.On(detectKeyUsage, "is_free_tier", `"limit_remaining"`),
			detect.On(detectInChinese, chineseKeywords.Entries()...),
			detect.On(detectInProse, proseKeywords.Entries()...),
			detect.On(detectLeft, " left", " remaining"),
		),
		Column: moneyColumn,
	}
}

func detectKeyword(t *detect.Text, from, to int) {
	name := detect.Span{From: t.SkipBack(from, ascii.Word), To: t.Skip(to, ascii.Word)}
	if name.Len() >= detect.LongestName || t.ReadTable(name) {
		return
	}
	gap := t.GapAfter(name.To)
	if gap.Compares {
		return
	}
	if gap.Assigns && !gap.Breaks && !gap.Lists {
		if a, ok := amountOrCurrencyAt(t, gap.End); ok {
			detectField(t, name, a)
			return
		}
	}
	// A longer name or an option is not prose about money.
	isWord := name.From == from && name.To <= to+len("s")
	if isWord && !t.Follows(from, "quota") && !t.Follows(from, "remaining") {
		detectInProse(t, from, name.To)
	}
}

// detectField judges "name: amount" by the record around it.
func detectField(t *detect.Text, name detect.Span, a amount) {
	kind := fieldCertainty(t, name, a)
	multiplied := t.At(t.Skip(a.To, ascii.Blank)) == '*'
	if !kind.accepts(a) || multiplied || (!a.marked && inVocabulary(t, name.From)) {
		return
	}
	record, file := t.Slice(name.From-recordReach, a.To+recordReach), []byte(t.FileName())
	if text, inString := enclosingString(t, name.From-1, a.To+1, recordReach); inString {
		record, file = t.Slice(text.From, text.To), nil
	}
	parts := words.Of(t.Of(name))
	credits := slices.Contains(parts, "credits") && creditCounts.HasAny(parts) && !otherMoney.HasAny(words.Of(record))
	if credits || needsNoProvider(t, t.Of(name), a) || aboutBilling(kind == surelyMoney || a.marked, record, file) {
		a.report(t)
	}
}

// fieldCertainty judges a field's name, with the word before it and the fields beside it.
func fieldCertainty(t *detect.Text, name detect.Span, a amount) certainty {
	if blank := name.From - 1; t.At(blank) == ' ' && notAmounts.Has(t.Folded(t.SkipBack(blank, ascii.Letter), blank)) {
		return notMoney
	}
	kind := moneyIn(t.Of(name))
	if kind != moneyIfMarked {
		return kind
	}
	isField := bytes.Contains(t.Of(name), []byte("_"))
	inAccount := isField && accountFields.In(t.Folded(name.From-recordReach, name.To+recordReach))
	if inAccount || t.Follows(t.Skip(a.To, betweenFields), `currency"`) {
		return surelyMoney
	}
	return kind
}

var betweenFields = detect.SpaceOrQuote.With(",")

// needsNoProvider applies EveryAmount to a field. A bare "credit" or "spent" may still be a score or a count.
func needsNoProvider(t *detect.Text, name []byte, a amount) bool {
	folded := ascii.Folded(name)
	return t.EveryAmount && (a.marked || strings.Contains(folded, "balance") || strings.Contains(folded, "spend"))
}

// inVocabulary reports whether the name at i is one of a tokenizer's, whose number is its id.
func inVocabulary(t *detect.Text, i int) bool {
	return vocabularyFiles.In(t.FileName()) || vocabularyMarks.In(string(t.Slice(i-sentenceReach, i+sentenceReach)))
}

// detectKeyUsage knows OpenRouter's description of a key, where "usage" is the spend.
func detectKeyUsage(t *detect.Text, from, to int) {
	const name = `"usage"`
	start := max(0, from-recordReach)
	at := bytes.Index(t.Slice(start, to+recordReach), []byte(name))
	if at < 0 {
		return
	}
	if a, ok := amountAt(t, t.GapAfter(start+at+len(name)).End); ok {
		a.report(t)
	}
}

// enclosingString gives the JSON string or the long cell that Bytes[from:to] lies in, as far as reach. The words of a
// question or of a tool's reply are judged alone, whatever model the record names beside them.
func enclosingString(t *detect.Text, from, to, reach int) (detect.Span, bool) {
	// A key lies in a string only if its own quotes are escaped.
	isKey := t.At(from) == '"' && t.At(t.Skip(from+1, inKey)) == '"'
	if isKey && !t.Decoded.Escaped(from) {
		return detect.Span{}, false
	}
	if cell := cellAround(t, from, to); !isKey && cell.Len() >= shortestProseCell {
		return cell, true
	}
	// The nearest quote opens a string within a string, or else is a quotation mark of the text.
	if inner, found := stringAround(t, detect.Span{From: from, To: to}, reach, !isKey); found || isKey {
		return inner, found
	}
	return stringAround(t, detect.Span{From: from, To: to}, reach, false)
}

// cellAround gives the cell of a CSV file that Bytes[from:to] lies in, as far as a record reaches.
// Prose has a space after each comma, except in a number.
func cellAround(t *detect.Text, from, to int) detect.Span {
	if name := t.FileName(); !strings.Contains(name, ".csv") && !strings.Contains(name, ".tsv") {
		return detect.Span{}
	}
	isDelimiter := func(i int) bool {
		inNumber := t.Is(i-1, ascii.Digit) && t.Skip(i+1, ascii.Digit) == i+len(",000")
		return t.OneOf(i, "\"\t") || (t.At(i) == ',' && t.At(i+1) != ' ' && !inNumber)
	}
	start, end := max(from, 0), min(to-1, len(t.Bytes))
	for start > max(0, from-recordReach) && !isDelimiter(start) {
		start--
	}
	for end < min(len(t.Bytes), to+recordReach) && !isDelimiter(end) {
		end++
	}
	return detect.Span{From: start, To: end}
}

func stringAround(t *detect.Text, s detect.Span, reach int, escapedQuotes bool) (detect.Span, bool) {
	from, to := s.From, s.To
	isDelimiter := func(i int) bool { return t.At(i) == '"' && (escapedQuotes || !t.Decoded.Escaped(i)) }
	start := min(from, len(t.Bytes)-1)
	for ; !isDelimiter(start); start-- {
		if start < max(0, from-detect.LongestValue) || (t.At(start) == '\n' && !t.Decoded.Escaped(start)) {
			return detect.Span{}, false
		}
	}
	if !t.OneOf(t.SkipBack(start, ascii.Blank)-1, ":,[\n") {
		return detect.Span{}, false
	}
	end := to - 1
	for end < min(to+reach, len(t.Bytes)) && !isDelimiter(end) {
		end++
	}
	return detect.Span{From: max(start, from-reach), To: end}, true
}

// moneyColumn reads the cells of a table under a name for money.
func moneyColumn(name, header []byte) detect.CellReader {
	if len(name) < len("spend") || !inWords.Any(name) { // the quickest way past the hundreds of cells of a wide table
		return nil
	}
	kind := moneyIn(name)
	if kind == notMoney {
		return nil
	}
	return func(t *detect.Text, cell, row detect.Span) {
		a, ok := amountAt(t, cell.From)
		if !ok || a.To > cell.To || !kind.accepts(a) {
			return
		}
		cells := t.Slice(row.From, min(row.To, row.From+2*recordReach))
		if needsNoProvider(t, name, a) || aboutBilling(kind == surelyMoney, header, []byte(t.FileName()), cells) {
			a.report(t)
		}
	}
}
