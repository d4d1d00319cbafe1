package words

import (
	"bytes"
	"math"
	"slices"
	"strings"

	"pubcheck/internal/scan/leak/ascii"
)

var (
	followers         = lists.List("letters that follow a to z")
	shortWords        = lists.List("words of two letters")
	placeholderParts  = lists.List("parts of placeholders")
	placeholderWords  = lists.List("words of placeholders")
	referenceStarts   = lists.List("starts of references")
	referenceParts    = lists.List("parts of references")
	neighbouringChars = lists.List("neighbouring keys")
)

// Vowel has the letters of which every word needs one.
var Vowel = ascii.Of("aeiouyAEIOUY")

// Pronounceable reports whether letters could be a word.
func Pronounceable(letters []byte) bool {
	if len(letters) <= 2 {
		return len(letters) == 2 && ascii.Lower[letters[1]] && shortWords.Has(ascii.Folded(letters))
	}
	usual, odd := followers.Entries(), 0
	for i := 1; i < len(letters); i++ {
		if !ascii.OneOf(ascii.Fold(letters[i]), usual[ascii.Fold(letters[i-1])-'a']) {
			odd++
		}
	}
	return odd <= len(letters)/lettersPerOddPair && Vowel.Any(letters)
}

// Share is the share of a value's letters and digits that lie in words. It is near 1 for an
// identifier or a phrase, and stays low for a random value that happens to hold a word.
func Share(value []byte) float64 {
	inWords, total := 0, 0
	for from, to := Next(value, 0); from < to; from, to = Next(value, to) {
		word := value[from:to]
		alone := (from == 0 || !ascii.Alnum[value[from-1]]) && (to == len(value) || !ascii.Alnum[value[to]])
		inHash := !alone && ascii.Hex.All(word)
		switch {
		case ascii.Letter[word[0]] && !inHash && Pronounceable(word):
			inWords += len(word)
		case alone && len(word) <= longestNeutralPiece:
			continue
		}
		total += len(word)
	}
	return float64(inWords) / float64(max(total, 1))
}

// Jumbled reports whether text mixes both cases and holds few words, as base64 does.
func Jumbled(text []byte) bool {
	return ascii.Upper.Any(text) && ascii.Lower.Any(text) && Share(text) < mostJumbledWordShare
}

// LongestPiece is the length of the longest run of letters and digits.
func LongestPiece(value []byte) int {
	longest, run := 0, 0
	for _, c := range value {
		run++
		if !ascii.Alnum[c] {
			run = 0
		}
		longest = max(longest, run)
	}
	return longest
}

// Entropy is Shannon's, in bits for each byte.
func Entropy(value []byte) float64 {
	var counts [256]int32
	for _, c := range value {
		counts[c]++
	}
	bits := 0.0
	for _, count := range counts {
		if count > 0 {
			share := float64(count) / float64(len(value))
			bits -= share * math.Log2(share)
		}
	}
	return bits
}

// Placeholder reports whether a value was plainly written in the place of a real one.
func Placeholder(value []byte) bool {
	text := ascii.Folded(value)
	pieces := strings.FieldsFunc(text, func(r rune) bool { return r == '_' || r == '-' })
	return placeholderParts.In(text) || placeholderWords.HasAny(pieces) || patterned(text)
}

// patterned knows "aaaa", "0123" and "abcdabcd".
func patterned(text string) bool {
	const period = 4
	count := 0
	for i := 1; i < len(text); i++ {
		if text[i]-text[i-1] <= 1 || (i >= period && text[i] == text[i-period]) {
			count++
		}
	}
	return len(text) >= shortestPatterned && float64(count) >= leastPatternedShare*float64(len(text))
}

// Typed reports whether a value was made by running along the keyboard or the alphabet, as people
// and models make up a key: "def456ghi789", "qwerty7890".
func Typed(value []byte) bool {
	const shortestRun = 3
	text, inRuns := ascii.Folded(value), 0
	for len(text) > 0 {
		run := 1
		for run < len(text) && neighbouringChars.holds(text[:run+1]) {
			run++
		}
		if run >= tellingKeyRun {
			return true
		}
		if run < shortestRun {
			run = 1
		} else {
			inRuns += run
		}
		text = text[run:]
	}
	return float64(inRuns) > leastKeyRunShare*float64(len(value))
}

// holds reports whether part appears in an entry.
func (l *List) holds(part string) bool {
	return slices.ContainsFunc(l.Entries(), func(entry string) bool { return strings.Contains(entry, part) })
}

// Opaque reports whether a value looks drawn at random. That alone never makes it a secret.
func Opaque(value []byte) bool {
	if len(value) < shortestOpaque || !ascii.Letter.Any(value) || LongestPiece(value) < shortestOpaquePiece {
		return false
	}
	wordLimit := mostWordShare
	switch {
	case !ascii.Digit.Any(value):
		mixedCase := len(value) >= shortestMixedCase && ascii.Upper.Any(value) && ascii.Lower.Any(value)
		longAndVaried := LongestPiece(value) >= shortestOneCase && Entropy(value) >= leastOneCaseEntropy
		if !mixedCase && !longAndVaried {
			return false
		}
	case ascii.Alnum.All(value):
		wordLimit = mostWordShareUnbroken
	}
	if Share(value) >= wordLimit || Entropy(value) < leastOpaqueEntropy {
		return false
	}
	return !Placeholder(value) && !Typed(value) && !Reference(value)
}

// Reference reports whether a value is public by its form: it says where a secret is kept, or is a
// hash, a version, a file name or the address of a wallet.
func Reference(value []byte) bool {
	text := ascii.Folded(value)
	if referenceStarts.Starts(text) || referenceParts.In(text) || FileExtensions.Has(Extension(text)) {
		return true
	}
	return isVersion(value) || isWallet(value)
}

func isVersion(value []byte) bool {
	numbers := bytes.SplitN(bytes.TrimPrefix(value, []byte("v")), []byte("."), 3)
	return len(numbers) == 3 && value[0] == 'v' && ascii.Digit.All(numbers[0]) && ascii.Digit.All(numbers[1])
}

// isWallet knows Ethereum's addresses. Its private keys are longer.
func isWallet(value []byte) bool {
	const addressDigits = 40
	digits, found := bytes.CutPrefix(value, []byte("0x"))
	return found && len(digits) == addressDigits && ascii.Hex.All(digits)
}
