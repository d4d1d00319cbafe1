// Package label says how alike a printed label and a name in the data are.
package label

import (
	"math/bits"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

// Text is a label or a name, split into words.
type Text struct {
	words   []string
	weights []int
	joined  string
	weight  int
}

// maxWords is the width of Overlap's mask.
const maxWords = 64

// synonyms gives one spelling to the statistics that tables abbreviate freely.
var synonyms = map[string]string{
	"avg": "mean", "average": "mean", "sd": "std", "stdev": "std", "stddev": "std", "se": "sem", "stderr": "sem",
	"n": "count", "num": "count", "number": "count", "sum": "total", "pct": "percent",
}

var grouped = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\d{1,3}(?:,\d{3})+\b`) })

// Read splits a text at punctuation, at changes of case, and between letters and digits.
func Read(text string) *Text {
	t := &Text{joined: Squash(text)}
	if strings.Contains(text, ",") {
		text = grouped().ReplaceAllStringFunc(text, func(number string) string { return strings.ReplaceAll(number, ",", "") })
	}
	start, last := -1, ' '
	endWord := func(end int) {
		if start >= 0 && len(t.words) < maxWords {
			word := strings.ToLower(text[start:end])
			if synonym, ok := synonyms[word]; ok {
				word = synonym
			}
			t.words, t.weights = append(t.words, word), append(t.weights, weightOf(word))
			t.weight += weightOf(word)
		}
		start = -1
	}
	for at, r := range text {
		changes := unicode.IsDigit(r) != unicode.IsDigit(last) || unicode.IsUpper(r) && unicode.IsLower(last)
		if !inWord(r) || changes || unicode.Is(unicode.Han, r) {
			endWord(at)
		}
		if inWord(r) && start < 0 {
			start = at
		}
		last = r
	}
	endWord(len(text))
	return t
}

// Squash keeps the letters and digits of a text, in lower case. A number gets one spelling.
func Squash(text string) string {
	if text != "" && text[0] <= '9' {
		if value, err := strconv.ParseFloat(strings.ReplaceAll(text, ",", ""), 64); err == nil {
			return strconv.FormatFloat(value, 'f', -1, 64)
		}
	}
	return strings.Map(func(r rune) rune {
		if !inWord(r) {
			return -1
		}
		return unicode.ToLower(r)
	}, text)
}

func inWord(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

func isNumber(word string) bool { return word[0] <= '9' }

// weightOf lets a long word count for more than a short one, but not for much more.
func weightOf(word string) int {
	const least, most = 2, 4
	return min(max(utf8.RuneCountInString(word), least), most)
}

// Squashed is the Squash of the text that was read.
func (t *Text) Squashed() string { return t.joined }

// Words lists the words of the text, in lower case.
func (t *Text) Words() []string { return t.words }

// Overlap is what a label shares with one name, or with several together.
type Overlap struct {
	mask         uint64 // the label's words that occur in the names
	found, total int    // the weight of the names' words that occur in the label, and of all of them
}

// Overlap compares a label with a name.
func (t *Text) Overlap(name *Text) Overlap {
	o := Overlap{total: name.weight}
	if t.joined != "" && t.joined == name.joined {
		return Overlap{mask: 1<<len(t.words) - 1, found: name.weight, total: name.weight}
	}
	for j := 0; j < len(name.words); j++ {
		word := name.words[j]
		for i, own := range t.words {
			switch {
			case o.mask>>i&1 == 1:
				continue
			case own == word:
			case j+1 < len(name.words) && isJoined(own, word, name.words[j+1]):
				o.found += name.weights[j]
				j++
			case i+1 < len(t.words) && isJoined(word, own, t.words[i+1]):
				o.mask |= 2 << i
			case sameWord(own, word):
				o.found--
			default:
				continue
			}
			o.mask, o.found = o.mask|1<<i, o.found+name.weights[j]
			break
		}
	}
	return o
}

// isJoined reports whether a word is two others written as one, as knn is of kNN.
func isJoined(whole, first, second string) bool {
	return len(whole) == len(first)+len(second) && !isNumber(whole) && strings.HasPrefix(whole, first) && strings.HasSuffix(whole, second)
}

// sameWord also accepts an abbreviation, such as acc, and a part of a compound, such as the next of convnext.
func sameWord(a, b string) bool {
	const abbreviation, part = 3, 4
	if len(a) > len(b) {
		a, b = b, a
	}
	if len(a) == len(b) || isNumber(a) {
		return a == b
	}
	return len(a) >= abbreviation && strings.HasPrefix(b, a) || len(a) >= part && strings.HasSuffix(b, a)
}

// Add joins the overlaps of one label with two names.
func (o Overlap) Add(other Overlap) Overlap {
	return Overlap{o.mask | other.mask, o.found + other.found, o.total + other.total}
}

// Named is the share of the names that the label spells out.
func (o Overlap) Named() float64 { return float64(o.found) / float64(max(o.total, 1)) }

// Likeness runs from 0, for no word in common, to 1, for the same words.
func (t *Text) Likeness(o Overlap) float64 {
	own := 0
	for mask := o.mask; mask != 0; mask &= mask - 1 {
		own += t.weights[bits.TrailingZeros64(mask)]
	}
	return float64(own+o.found) / float64(max(t.weight+o.total, 1))
}

// HasOtherNumber reports whether the label has a number that the names lack, as a later version would.
func (t *Text) HasOtherNumber(o Overlap) bool {
	for i, word := range t.words {
		if isNumber(word) && o.mask>>i&1 == 0 {
			return true
		}
	}
	return false
}

// HasWord reports whether the text has one of some words, which are in lower case.
func (t *Text) HasWord(words ...string) bool {
	return slices.ContainsFunc(t.words, func(word string) bool { return slices.Contains(words, word) })
}
