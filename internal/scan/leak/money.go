package leak

import (
	"bytes"
	"slices"
	"strings"
	"unicode/utf8"
)

var chineseMoneyWords = []string{"余额", "餘額", "花费", "花了", "消费", "已用", "剩余", "还剩", "充值", "扣费", "账单", "总费用", "费用合计", "支出", "可用额度", "共消耗"}

func moneyTriggers() []trigger {
	return slices.Concat(
		triggers((*scan).detectMoney, "balance", "spend", "spent", "credit", "billed", "charged", "total_usage",
			"total_granted", "total_available", "total_used", "remaining", "amount_due", "to_date", "quota", "funds", "wallet",
			"cumulative_cost", "cumulativecost", "cost_so_far"),
		triggers((*scan).detectKeyUsage, "is_free_tier", `"limit_remaining"`),
		triggers((*scan).detectMoneyInChinese, chineseMoneyWords...),
		triggers((*scan).detectMoneyInProse, " bill ", " bill:", "api cost", "total cost", "cost us ", "cost $", "cost ¥", "usage this month", "monthly usage", "usage: $", "we paid", "topped up"),
		triggers((*scan).detectMoneyLeft, " left", " remaining"),
	)
}

// money says how surely a name means an amount of money.
type money int

const (
	notMoney      money = iota
	moneyIfMarked       // "spent" may be time: it needs a currency
	maybeMoney          // "balance" may be a share between 0 and 1
	surelyMoney
)

var (
	currencies      = vocabulary{words: `usd cny rmb eur gbp jpy yuan dollar dollars cents euro euros`}
	moneyQualifiers = vocabulary{words: `total account api current remaining remain left available before after start starting end
		ending initial final last new old prev previous opening closing granted topped up cash voucher charge used amount money
		daily monthly weekly today month day cumulative so far to date key org wallet prepaid at run session usage hard`}
	// notAmounts make a name a setting, a price, or something else that is spent or balanced.
	notAmounts = vocabulary{words: `max maximum min minimum threshold cap per price rate ratio time seconds secs sec ms s minutes
		hours days tokens token steps calls requests count id loss weight score class load white photo image card limit budget
		estimated estimate expected default low warn alert factor pct percent`}
	// billing is a sign that a text is about the use of an API.
	billing = vocabulary{words: `api provider tokens billing quota requests llm infos gpt ledger`}
	// otherMoney is a sign that money is what a data set is about.
	otherMoney = vocabulary{words: `bank banking loan iban checking savings customer customers gift card mortgage salary merchant
		marital campaign invoice shopping cart eth btc erc overdraft deposit withdrawal trading course courses student gpa`}
)

func moneyIn(name []byte) money {
	if containsAny(string(name), "余额", "花费", "消费", "剩余额度") {
		return surelyMoney
	}
	words := wordsOf(name)
	switch strings.Join(slices.DeleteFunc(slices.Clone(words), currencies.has), " ") {
	case "cumulative cost", "cost so far", "amount due", "month to date cost", "cost to date":
		return surelyMoney
	case "credit amount": // of a loan
		return notMoney
	case "remaining", "month to date", "total usage", "total granted", "total available", "total used", "limit remaining", "remaining budget", "budget remaining":
		if currencies.hasAny(words) {
			return surelyMoney
		}
		return moneyIfMarked
	}
	if notAmounts.hasAny(words) {
		return notMoney
	}
	kind, qualifiers, strangers := notMoney, 0, 0
	for _, word := range words {
		switch {
		case word == "balance" || word == "spend" || word == "spending" || word == "credits" || word == "credit":
			kind = max(kind, maybeMoney)
		case word == "spent" || word == "billed" || word == "charged" || word == "quota" || word == "funds" || word == "wallet":
			kind = max(kind, moneyIfMarked)
		case moneyQualifiers.has(word) || providers.has(word):
			qualifiers++
		default:
			strangers++
		}
	}
	switch {
	case kind == notMoney:
		return notMoney
	case currencies.hasAny(words), slices.Contains(words, "amount") || slices.Contains(words, "money"), bytes.ContainsAny(name, "$¥€£"):
		return surelyMoney
	case strangers > 0:
		return moneyIfMarked
	case qualifiers > 0 && (kind == maybeMoney || slices.Contains(words, "spent")), slices.Contains(words, "spend"):
		return surelyMoney
	}
	return kind
}

// plausible reports whether a name and its amount mean money.
func (m money) plausible(a amount) bool {
	return m == surelyMoney || (m != notMoney && a.marked) || (m == maybeMoney && a.value > 1)
}

// aboutBilling reports whether the words around an amount tie it to an API provider.
func aboutBilling(sure bool, context ...[]byte) bool {
	found := false
	for _, text := range context {
		words := wordsOf(text)
		if otherMoney.hasAny(words) || containsAny(string(text), "银行", "客户", "订单", "话费") {
			return false
		}
		found = found || billing.hasAny(words) || slices.ContainsFunc(words, sellsModels) || (sure && (slices.Contains(words, "model") || bytes.Contains(text, []byte("模型")))) ||
			containsAny(lowered(text), "openai", "deepseek", "openrouter", "together.ai", "together ai", "fireworks.ai", "_token", "credit_summary", "voucher_balance", "chargebalance", "total_credits", "is_free_tier",
				"topped_up_balance", "key_alias", "请求", "调用", "接口", "博查", "智谱", "百炼", "硅基流动", "火山方舟")
	}
	return found
}

// needsNoProvider applies EveryAmount to a field. A bare "credit" or "spent" may still be a score or a count.
func (s *scan) needsNoProvider(name []byte, a amount) bool {
	return s.EveryAmount && (a.marked || containsAny(lowered(name), "balance", "spend"))
}

// sellsModels leaves out the providers whose names are also ordinary words, or turn up in any id.
func sellsModels(word string) bool { return providers.has(word) && !ordinaryNames.has(word) }

var ordinaryNames = vocabulary{words: `hf exa grok claude kimi google together brave voyage vertex bing fireworks replicate perplexity`}

func (s *scan) detectMoney(from, to int) {
	start, end := s.backward(from, longestName, isWord), s.forward(to, longestName, isWord)
	if end-start >= longestName || s.readTable(start, end) {
		return
	}
	g := s.gapAfter(end)
	if g.assigns && !g.breaks && !g.lists {
		if a, ok := s.amountOrCurrencyAt(g.end); ok {
			s.detectMoneyField(start, end, a)
			return
		}
	}
	// Other words with a keyword in them, and options, are not prose about money.
	if start == from && end-to <= 1 && !oneOf(lower(s.text[from]), "qr") {
		s.detectMoneyInProse(from, end)
	}
}

// detectMoneyField judges "name: amount" by the record around it.
func (s *scan) detectMoneyField(start, end int, a amount) {
	const reach = 300
	name := s.text[start:end]
	if s.at(start-1) == ' ' && isLetter(s.at(start-2)) {
		if before := s.backward(start-1, 16, isLetter); notAmounts.has(lowered(s.text[before : start-1])) {
			return
		}
	}
	kind := moneyIn(name)
	if kind == moneyIfMarked && bytes.Contains(name, []byte("_")) && containsAny(lowered(s.slice(start-reach, end+reach)), "total_credits", "credit_summary", "is_free_tier", "total_granted", "hard_limit_usd") {
		kind = surelyMoney
	}
	if kind == moneyIfMarked && bytes.Contains(s.slice(a.to, a.to+24), []byte(`"currency"`)) {
		kind = surelyMoney
	}
	if !kind.plausible(a) || s.at(s.forward(a.to, 2, isBlank)) == '*' || (!a.marked && s.inVocabulary(start)) {
		return
	}
	record, inString := s.enclosingString(start-1, a.to+1, reach)
	if !inString {
		record = s.slice(start-reach, a.to+reach)
	}
	words := wordsOf(name)
	credits := slices.Contains(words, "credits") && containsAny(lowered(name), "remaining", "left", "used", "total", "available")
	if credits && !otherMoney.hasAny(wordsOf(record)) || s.needsNoProvider(name, a) ||
		aboutBilling(kind == surelyMoney || a.marked, record, s.fileName(inString)) {
		s.reportMoney(a)
	}
}

// inVocabulary reports whether the name at start is one of a tokenizer's, whose number is its id.
func (s *scan) inVocabulary(start int) bool {
	return containsAny(string(s.fileName(false)), "vocab", "tokenizer") || containsAny(string(s.slice(start-100, start+100)), `"Ġ`, `"▁`, `"##`)
}

// detectKeyUsage knows OpenRouter's description of a key, where "usage" is the spend.
func (s *scan) detectKeyUsage(from, to int) {
	const name = `"usage"`
	start := max(0, from-300)
	if at := bytes.Index(s.slice(start, to+300), []byte(name)); at >= 0 {
		if a, ok := s.amountAt(s.gapAfter(start + at + len(name)).end); ok {
			s.reportMoney(a)
		}
	}
}

func (s *scan) reportMoney(a amount) {
	s.report(Money, "balance or spend with a provider", a.from, a.to)
}

func (s *scan) fileName(inString bool) []byte {
	if inString {
		return nil
	}
	return []byte(s.File[strings.LastIndexAny(s.File, "/!")+1:])
}

// enclosingString gives the JSON string that text[from:to] lies in, as far as reach. The words of a
// question or of a tool's reply are judged alone, whatever model the record names beside them.
func (s *scan) enclosingString(from, to, reach int) ([]byte, bool) {
	// A key lies in a string only if its own quotes are escaped.
	key := s.at(from) == '"' && s.at(s.forward(from+1, longestName, func(c byte) bool { return isWord(c) || c >= utf8.RuneSelf })) == '"'
	isDelimiter := func(i int) bool { return s.text[i] == '"' && (!key || !s.decoded.Escaped(i)) }
	isLineEnd := func(i int) bool { return s.text[i] == '\n' && !s.decoded.Escaped(i) }
	start := min(from, len(s.text)-1)
	if key && isDelimiter(start) {
		return nil, false
	}
	for ; start >= 0 && !isDelimiter(start); start-- {
		if isLineEnd(start) || from-start > 2048 {
			return nil, false
		}
	}
	if start < 0 || !oneOf(s.at(s.backward(start, 16, isBlank)-1), ":,[\n") {
		return nil, false
	}
	end := min(to-1, len(s.text))
	for end < min(to+reach, len(s.text)) && !isDelimiter(end) {
		end++
	}
	return s.slice(max(start, from-reach), end), true
}

func (s *scan) detectMoneyCell(t *table, c column, cell span, row []byte) {
	a, ok := s.amountAt(cell.from)
	if !ok || a.to > cell.to {
		return
	}
	if kind := moneyIn(c.name); kind.plausible(a) && (s.needsNoProvider(c.name, a) || aboutBilling(kind == surelyMoney, t.header, s.fileName(false), row)) {
		s.reportMoney(a)
	}
}
