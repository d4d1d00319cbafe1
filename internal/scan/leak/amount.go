package leak

import (
	"strconv"
	"strings"
)

// amount is a number in the text, with what its currency sign says.
type amount struct {
	span
	value  float64
	marked bool
}

var currencySigns = [...]string{"$", "us$", "¥", "￥", "€", "£", "usd", "cny", "rmb", "eur", "元", "美元", "yuan", "dollars"}

func (s *scan) passCurrency(i int) int {
	for _, sign := range currencySigns {
		if end := i + len(sign); s.follows(i, sign) && (!isLetter(sign[0]) || !isLetter(s.at(end))) {
			return end
		}
	}
	return i
}

// amountAt reads an amount other than zero.
func (s *scan) amountAt(i int) (amount, bool) {
	from := s.passCurrency(i)
	marked, quoted := from > i, isQuote(s.at(i-1))
	if from = s.forward(from, 1, isBlank); s.at(from) == '-' {
		from++
	}
	to := from
	for isDigit(s.at(to)) && to-from < 32 {
		to = s.forward(to, 32, isDigit)
		if (s.at(to) == '.' && isDigit(s.at(to+1))) || ((marked || quoted) && s.at(to) == ',' && isDigit(s.at(to+1))) {
			to++
		}
	}
	if s.at(to)|0x20 == 'e' && oneOf(s.at(to+1), "+-") {
		to = s.forward(to+2, 3, isDigit)
	}
	unit := s.forward(to, 1, func(c byte) bool { return c == ' ' })
	suffixed := s.passCurrency(unit) > unit
	if to == from || (!suffixed && (isAlnum(s.at(to)) || s.at(to) == '%')) {
		return amount{}, false
	}
	// Millions are a company's, in the news. "$1" in a script is an argument.
	if s.follows(unit, "million") || s.follows(unit, "billion") || s.follows(unit, "亿") || (to == from+1 && s.at(from-1) == '$' && !isLetter(s.at(to+1))) {
		return amount{}, false
	}
	value, err := strconv.ParseFloat(strings.ReplaceAll(string(s.text[from:to]), ",", ""), 64)
	if s.at(from-1) == '-' {
		from--
	}
	return amount{span{from, to}, value, marked || suffixed}, err == nil && value != 0
}

// amountOrCurrencyAt also reads {"usd": 12.5}.
func (s *scan) amountOrCurrencyAt(i int) (amount, bool) {
	if s.at(i) != '{' {
		return s.amountAt(i)
	}
	name := s.forward(i+1, 32, func(c byte) bool { return isSpace(c) || isQuote(c) })
	end := s.passCurrency(name)
	a, ok := s.amountAt(s.gapAfter(end).end)
	a.marked = true
	return a, ok && end > name
}
