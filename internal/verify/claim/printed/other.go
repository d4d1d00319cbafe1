package printed

import (
	_ "embed"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"pubcheck/internal/verify/number"
)

// reach is how many bytes on each side of a number are looked at.
const reach = 120

//go:embed names.txt
var namesFile string

var wordLists = sync.OnceValue(func() map[string][]string {
	lists := map[string][]string{}
	for line := range strings.Lines(namesFile) {
		if words := strings.Fields(line); len(words) > 1 && words[0] != "#" {
			lists[words[0]] = append(lists[words[0]], words[1:]...)
		}
	}
	return lists
})

func isIn(list, word string) bool { return slices.Contains(wordLists()[list], strings.ToLower(word)) }

// spot is a number with the text round it, within its line.
type spot struct {
	number.Number
	before, after string // up to the digits
	word          string // the run of characters without spaces that holds the digits
}

// otherThings are the rules for numbers that are no results.
var otherThings = []func(spot) bool{
	isAddress, isVersion, isDate, isYear, isReference, isModelSize, isSetting,
}

func isOther(text string, n number.Number) bool {
	s := spot{Number: n, before: text[max(0, n.DigitsAt-reach):n.DigitsAt]}
	s.before = s.before[strings.LastIndexByte(s.before, '\n')+1:]
	s.after, _, _ = strings.Cut(text[n.DigitsEnd:min(len(text), n.DigitsEnd+reach)], "\n")
	inWord := func(r rune) bool { return !unicode.IsSpace(r) && r < unicode.MaxLatin1 }
	s.word = s.before[len(strings.TrimRightFunc(s.before, inWord)):] + n.Digits +
		s.after[:len(s.after)-len(strings.TrimLeftFunc(s.after, inWord))]
	return slices.ContainsFunc(otherThings, func(is func(spot) bool) bool { return is(s) })
}

// wordBefore gives the nth word before the number, from 1.
func (s spot) wordBefore(nth int) string {
	words := strings.Fields(strings.TrimRight(s.before, "<>=≥"))
	if len(words) < nth {
		return ""
	}
	return strings.TrimLeft(words[len(words)-nth], `(["`)
}

// isIn reports whether the number's digits lie in a match of a pattern among the few words round it.
func (s spot) isIn(pattern *regexp.Regexp) bool {
	const near = 24
	before := s.before[max(0, len(s.before)-near):]
	for _, found := range pattern.FindAllStringIndex(before+s.Digits+s.after[:min(len(s.after), near)], -1) {
		if found[0] < len(before)+len(s.Digits) && len(before) < found[1] {
			return true
		}
	}
	return false
}

// isMeasured reports whether a unit follows, which tells "Python 8.5 s" from "Python 3.11".
func (s spot) isMeasured() bool {
	rest := strings.TrimPrefix(s.after, " ")
	return s.Unit != "" || isIn("measure", rest[:number.UnitLength(rest)])
}

type expressions struct {
	code, address, fileName, bookNumber, version, requirement    *regexp.Regexp
	date, monthDate, afterYear, beforeYear, marker, setting, tag *regexp.Regexp
}

var patterns = sync.OnceValue(func() expressions {
	const (
		month     = `(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)(?:uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?\.?`
		year      = `(?:19|20)\d\d`
		versioned = `[A-Za-z][\w.+-]*\s?(?:[<>≥]=?\s?|\s)`
	)
	must := regexp.MustCompile
	return expressions{
		code:       must(`^\s*(?:[$#>] |//|\w+\(|["'][\w.-]+["']:)|[;{}]\s*$|:=|\w\(\)|\w\.\w+\(|\s--?[a-z][\w-]*[ =]`),
		address:    must(`[a-z]://|www\.|\S@\S|10\.\d{4,}/\S|arXiv:`),
		fileName:   must(`[\w/]\.(?:md|jsonl?|csv|tsv|txt|py|go|ya?ml|html|png|gz|sh|js|ts|pdf|tex|ipynb)\b`),
		bookNumber: must(`(?:IS[BS]N(?:-1[03])?:?\s[\d-]*|arXiv:\s)$`),
		version:    must(`\d\.\d+\.\d|\d\.x\b|\d\.\d+\+$|\w[=~]=\d`),
		requirement: must(`(?i:tested with|built with|requires|depends on)\s(?:` + versioned + `[\d.]+\+?(?:,|,? and|,? or)\s)*` +
			versioned + `$`),
		date: must(year + `[-/]\d\d?(?:[-/]\d\d?)?\b|\b\d\d?/\d\d?/` + year + `|\b\d\d?:\d\d(?::\d\d)?\b`),
		monthDate: must(`(?:\d\d?\s)?\b` + month + `\s(?:\d\d?,?\s)?` + year +
			`|\b` + month + `\s\d\d?\b|\b\d\d?\s` + month + `\b`),
		beforeYear: must(`(?:\(|©|,\s|[A-Z]{2}\s|\(\p{Lu}\pL+\s|` + year + `[-–])$`),
		afterYear:  must(`^(?:[-–]\d+)?(?:[),;:]|\.\D|\s[A-Z]|\.?\r|\.?$)`),
		marker: must(`[§#图表第]\s?[\d.]+|\[\d+(?:,\d+|, \d\b)*\]|` +
			`^\(?\d+[.)]\s|(?:[.:;,\r]|and|or)\s?\(\d\)\s`),
		setting: must(`\b9\d%\s(?:CI|(?:\w+\s)?(?:confidence|credible|interval))|\b\d+[- ](?:bit|shot)\b|\bx(?:86|64)\b`),
		tag:     must(`[A-Za-z][\w.-]*:\d+(?:\.\d+)?(?:x\d+)?[bBmM]\b`),
	}
})

func isAddress(s spot) bool {
	return patterns().address.MatchString(s.word) || patterns().fileName.MatchString(s.word) ||
		strings.ContainsAny(s.before, "NX") && patterns().bookNumber.MatchString(s.before)
}

// isVersion knows 1.4.2, 3.x and "tested with fastthing 0.4", and tells Python 3.11 from "Go 95.2".
func isVersion(s spot) bool {
	const highestMajor = 39
	name := s.wordBefore(1)
	isLicence := s.wordBefore(2) == "CC" && name == "BY"
	switch {
	case patterns().version.MatchString(strings.TrimRight(s.word, ",;)")):
		return true
	case s.isMeasured():
		return false
	case isIn("software", name) || isIn("model", name) || isLicence:
		return s.Value() < highestMajor+1 && !strings.HasPrefix(s.Digits, "0.")
	}
	return strings.Contains(s.Digits, ".") && patterns().requirement.MatchString(s.before)
}

func isDate(s spot) bool {
	if strings.ContainsAny(s.Digits, ".,") {
		return false
	}
	after := strings.TrimPrefix(s.after, " ")
	next, _ := utf8.DecodeRuneInString(after)
	isChinese := next == '月' || next == '日' || next == '年' && looksLikeYear(s)
	return isChinese || s.isIn(patterns().date) || s.isIn(patterns().monthDate)
}

func looksLikeYear(s spot) bool {
	return len(s.Digits) == 4 && s.Unit == "" && (strings.HasPrefix(s.Digits, "19") || strings.HasPrefix(s.Digits, "20"))
}

// isYear tells "(Smith 2021)" and "since 2019." from "in 2000 steps".
func isYear(s spot) bool {
	if !looksLikeYear(s) || !patterns().afterYear.MatchString(s.after) {
		return false
	}
	return isIn("beforeYear", s.wordBefore(1)) || patterns().beforeYear.MatchString(s.before)
}

// isReference knows Table 2, §4.1, #12, [3] and the number of an item in a list.
func isReference(s spot) bool {
	isNamed := isIn("reference", strings.TrimSuffix(s.wordBefore(1), ",")) && !strings.HasPrefix(s.Digits, "0")
	return isNamed && !s.isMeasured() || s.isIn(patterns().marker)
}

// isModelSize knows the sizes that are part of a name: Mistral 7B, Llama 3.1 8B, tinylm:7b.
func isModelSize(s spot) bool {
	isModel := func(word string) bool { return isIn("model", strings.TrimRight(word, "0123456789.-")) }
	_, isAfterVersion := number.Parse(s.wordBefore(1), nil)
	isNamed := isModel(s.wordBefore(1)) || isAfterVersion && isModel(s.wordBefore(2))
	return isNamed && (s.Unit == "B" || s.Unit == "M") || strings.Contains(s.word, ":") && s.isIn(patterns().tag)
}

// isSetting knows "95% CI", "5-shot", "8-bit" and x86.
func isSetting(s spot) bool { return s.isIn(patterns().setting) }
