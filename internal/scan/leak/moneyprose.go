package leak

// detectMoneyInProse finds an amount with a currency a few words from the keyword, in a sentence about an API.
func (s *scan) detectMoneyInProse(from, to int) {
	const near = 40
	a, found := s.markedAmount(from, to+near)
	if !found && (s.follows(from, "credit") || s.follows(from, "spent")) {
		a, found = s.markedAmount(from-near/2, from)
	}
	// A cost of cents is that of one call.
	if found && (a.value >= 1 || !containsAny(lowered(s.text[from:to]), "cost")) {
		s.judgeSentence(a, from, to)
	}
}

// detectMoneyLeft finds an amount that stands right before its keyword.
func (s *scan) detectMoneyLeft(from, to int) {
	if s.precedes(from, " credits") {
		end := from - len(" credits")
		if a, found := s.amountAt(s.backward(end, 12, func(c byte) bool { return isDigit(c) || c == '.' })); found {
			s.judgeSentence(a, from, to)
		}
	}
	if s.follows(from, " left $") || s.follows(from, " left ¥") {
		s.detectMoneyInProse(from, to)
	}
	if !isDigit(s.at(from-1)) && !isUpper(s.at(from-1)) {
		return
	}
	if a, found := s.markedAmount(from-16, from); found {
		s.judgeSentence(a, from, to)
	}
}

// judgeSentence reports an amount if the sentence that it shares with the keyword text[from:to] is about an API.
func (s *scan) judgeSentence(a amount, from, to int) {
	const reach = 120
	start, end := min(from, a.from), max(to, a.to)
	if beside := s.slice(start-16, end+16); !s.EveryAmount && isOffer(beside) {
		return
	}
	sentence := s.text[start-len(s.lineBefore(start, reach)) : end+len(s.lineAfter(end, reach))]
	if inner, inString := s.enclosingString(start-1, end+1, reach); inString && len(inner) < len(sentence) {
		sentence = inner
	}
	if s.EveryAmount || aboutBilling(false, sentence) {
		s.reportMoney(a)
	}
}

// offers are the words of price lists and of limits.
var offers = vocabulary{words: `free per minimum min max maximum least bonus limit cap if every each costs buy`}

func isOffer(text []byte) bool {
	return offers.hasAny(wordsOf(text)) || containsAny(string(text), "每", "免费", "赠送", "最低", "/1", "/M", " a month")
}

// markedAmount finds the first amount with a currency that starts in text[from:to], within the sentence.
func (s *scan) markedAmount(from, to int) (amount, bool) {
	if !has(s.slice(from, to), isDigit) {
		return amount{}, false
	}
	for i := max(from, 0); i < min(to, len(s.text)); i++ {
		if c := s.text[i]; c == '\n' || c == '"' || s.follows(i, ". ") || s.follows(i, "。") {
			break
		}
		if !isAlnum(s.at(i-1)) && s.at(i-1) != '.' && s.text[i] != ' ' {
			if a, ok := s.amountAt(i); ok && a.marked {
				return a, true
			}
		}
	}
	return amount{}, false
}

func (s *scan) detectMoneyInChinese(from, to int) {
	if s.readTable(from, to) {
		return
	}
	quota := s.follows(from, "剩余额度")
	if quota {
		to += len("额度")
	}
	g := s.gapAfter(to)
	if a, ok := s.amountAt(g.end); ok && g.assigns && !g.breaks && (quota || s.follows(from, "余额")) {
		s.detectMoneyField(from, to, a)
		return
	}
	s.detectMoneyInProse(from, to)
}
