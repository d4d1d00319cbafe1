package money

import (
	"strconv"
	"strings"

	"pubcheck/internal/scan/leak/ascii"
	"pubcheck/internal/scan/leak/detect"
)

var (
	currencySigns = lists.List("currency signs")
	largeUnits    = lists.List("units of a company's money")

	space = ascii.Of(" ")
	minus = ascii.Of("-")
)

// amount is a number in the text.
type amount struct {
	detect.Span
	value  float64
	marked bool // with a currency
}

func (a amount) report(t *detect.Text) {
	t.Report(detect.Money, "balance or spend with a provider", a.From, a.To)
}

func passCurrency(t *detect.Text, i int) int {
	for _, sign := range currencySigns.Entries() {
		end := i + len(sign)
		if t.Follows(i, sign) && (!ascii.Letter[sign[0]] || !t.Is(end, ascii.Letter)) {
			return end
		}
	}
	return i
}

// amountAt reads an amount other than zero.
func amountAt(t *detect.Text, i int) (amount, bool) {
	afterSign := passCurrency(t, i)
	from := t.SkipOne(afterSign, ascii.Blank)
	digits := t.SkipOne(from, minus)
	to := numberEnd(t, digits, afterSign > i || t.Is(i-1, ascii.Quote))
	if to == digits {
		return amount{}, false
	}
	unit := t.SkipOne(to, space)
	suffixed := passCurrency(t, unit) > unit
	otherUnit := !suffixed && (t.Is(to, ascii.Alnum) || t.At(to) == '%')
	argument := to == digits+1 && t.At(digits-1) == '$' && !t.Is(to+1, ascii.Letter) // "$1" in a script
	if otherUnit || argument || isOperand(t, i, to) || largeUnits.Starts(t.Folded(unit, unit+len("million"))) {
		return amount{}, false
	}
	value, err := strconv.ParseFloat(strings.ReplaceAll(string(t.Bytes[digits:to]), ",", ""), 64)
	return amount{detect.Span{From: from, To: to}, value, afterSign > i || suffixed}, err == nil && value != 0
}

// isOperand reports whether the amount Bytes[from:i] is part of a sum, as in a word problem or in code.
func isOperand(t *detect.Text, from, i int) bool {
	if (t.Precedes(from, " + ") || t.Precedes(from, " - ")) && t.Is(from-len("0 + "), ascii.Digit) {
		return true
	}
	sign := t.Skip(i, ascii.Blank)
	if t.Follows(sign, "×") || t.Follows(sign, "÷") {
		return true
	}
	next := passCurrency(t, t.Skip(sign+1, ascii.Blank))
	return t.OneOf(sign, "*+-") && t.Is(next, ascii.Digit) && (sign > i || t.At(sign) == '*')
}

// numberEnd passes digits, with their point and exponent. A comma may part thousands only where it cannot part fields.
func numberEnd(t *detect.Text, from int, commas bool) int {
	to := t.Skip(from, ascii.Digit)
	for to > from && to-from < detect.LongestName && t.Is(to+1, ascii.Digit) {
		if c := t.At(to); c != '.' && (c != ',' || !commas) {
			break
		}
		to = t.Skip(to+1, ascii.Digit)
	}
	if to > from && t.OneOf(to, "eE") && t.OneOf(to+1, "+-") {
		to = t.Skip(to+2, ascii.Digit)
	}
	return to
}

// amountOrCurrencyAt also reads {"usd": 12.5}.
func amountOrCurrencyAt(t *detect.Text, i int) (amount, bool) {
	if t.At(i) != '{' {
		return amountAt(t, i)
	}
	name := t.Skip(i+1, detect.SpaceOrQuote)
	end := passCurrency(t, name)
	a, ok := amountAt(t, t.GapAfter(end).End)
	a.marked = true
	return a, ok && end > name
}
