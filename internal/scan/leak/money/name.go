package money

import (
	"bytes"
	"slices"
	"strings"

	"pubcheck/internal/scan/leak/ascii"
	"pubcheck/internal/scan/leak/words"
)

var (
	currencies      = lists.List("currencies")
	chineseNames    = lists.List("Chinese names of amounts")
	sureNames       = lists.List("names that are surely money")
	namesIfMarked   = lists.List("names that are money with a currency")
	balanceWords    = lists.List("words for a balance")
	paymentWords    = lists.List("words for a payment")
	qualifiers      = lists.List("qualifiers")
	notAmounts      = lists.List("not amounts")
	billingWords    = lists.List("words of billing")
	billingParts    = lists.List("parts of billing")
	otherMoney      = lists.List("words of other money")
	otherMoneyParts = lists.List("parts of other money")
	ordinaryNames   = lists.List("providers with ordinary names")
)

// certainty says how surely a name means an amount of money.
type certainty int

const (
	notMoney      certainty = iota
	moneyIfMarked           // "spent" may be time: it needs a currency
	maybeMoney              // "balance" may be a share between 0 and 1
	surelyMoney
)

func moneyIn(name []byte) certainty {
	parts := words.Of(name)
	phrase := strings.Join(slices.DeleteFunc(slices.Clone(parts), currencies.Has), " ")
	hasCurrency := currencies.HasAny(parts)
	switch {
	case chineseNames.In(string(name)), sureNames.Has(phrase), namesIfMarked.Has(phrase) && hasCurrency:
		return surelyMoney
	case namesIfMarked.Has(phrase):
		return moneyIfMarked
	case phrase == "credit amount", notAmounts.HasAny(parts): // the first is a loan's
		return notMoney
	case !balanceWords.HasAny(parts) && !paymentWords.HasAny(parts):
		return notMoney
	case hasCurrency, slices.Contains(parts, "amount"), slices.Contains(parts, "money"), bytes.ContainsAny(name, "$¥€£"):
		return surelyMoney
	}
	return byQualifiers(parts)
}

// byQualifiers judges a name with a word for a balance or a payment by its other words.
func byQualifiers(parts []string) certainty {
	others := slices.DeleteFunc(slices.Clone(parts), func(word string) bool {
		return balanceWords.Has(word) || paymentWords.Has(word)
	})
	isStranger := func(word string) bool { return !qualifiers.Has(word) && !words.Providers.Has(word) }
	balance := balanceWords.HasAny(parts)
	switch {
	case slices.ContainsFunc(others, isStranger):
		return moneyIfMarked
	case slices.Contains(parts, "spend"), len(others) > 0 && (balance || slices.Contains(parts, "spent")):
		return surelyMoney
	case balance:
		return maybeMoney
	}
	return moneyIfMarked
}

// accepts reports whether a name and its amount mean money.
func (c certainty) accepts(a amount) bool {
	return c == surelyMoney || (c != notMoney && a.marked) || (c == maybeMoney && a.value > largestShare)
}

// aboutBilling reports whether the words around an amount tie it to an API provider. Where the amount
// is surely money, the word "model" is enough.
func aboutBilling(sure bool, context ...[]byte) bool {
	found := false
	for _, text := range context {
		parts, folded := words.Of(text), ascii.Folded(text)
		if otherMoney.HasAny(parts) || otherMoneyParts.In(folded) {
			return false
		}
		namesModel := slices.Contains(parts, "model") || strings.Contains(folded, "模型")
		namesProvider := slices.ContainsFunc(parts, sellsModels)
		found = found || billingWords.HasAny(parts) || billingParts.In(folded) || namesProvider || (sure && namesModel)
	}
	return found
}

func sellsModels(word string) bool { return words.Providers.Has(word) && !ordinaryNames.Has(word) }
