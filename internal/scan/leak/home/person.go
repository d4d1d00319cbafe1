package home

import (
	"bytes"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"pubcheck/internal/scan/leak/ascii"
	"pubcheck/internal/scan/leak/words"
)

var (
	standIns         = lists.List("stand-ins")
	chineseStandIns  = lists.List("parts of Chinese stand-ins")
	stockAccounts    = lists.List("stock accounts")
	borrowedNames    = lists.List("borrowed names")
	folders          = lists.List("ordinary folders")
	nounEndings      = lists.List("endings of nouns")
	givenNames       = lists.List("given names")
	surnames         = lists.List("surnames")
	surnameEndings   = lists.List("endings of surnames")
	pinyinSurnames   = lists.List("surnames in pinyin")
	distinctSurnames = lists.List("surnames that end no word")
	pinyinSounds     = lists.List("sounds that only pinyin has")
	pinyinSyllables  = lists.List("syllables of pinyin")
	lookLikeNames    = lists.List("things that read as names")
	onsets           = lists.List("consonants that start words")
	abbreviations    = lists.List("abbreviations that start the names of things")

	inID    = ascii.Hex.With("-")
	inGuess = ascii.Lower.Or(ascii.Digit).With(".")
)

// IsStandIn reports whether a name is one that manuals or images use.
func IsStandIn(name string) bool {
	name = strings.ToLower(name)
	return standIns.Has(name) || stockAccounts.Has(name) || borrowedNames.Has(name)
}

// isNobody reports whether a lower-case name is no person's, even if an author has it as a login.
func isNobody(name string) bool {
	if one, isPlural := strings.CutSuffix(name, "s"); isPlural && len(one) >= len("agent") && isNobody(one) {
		return true
	}
	return standIns.Has(name) || stockAccounts.Has(name) || folders.Has(name)
}

// NamesPerson reports whether the name of an account or of its folder could be a person's.
func NamesPerson(name string) bool {
	text := []byte(name)
	if utf8.RuneCountInString(name) < shortestName || !utf8.ValidString(name) || ascii.OneOf(name[0], "._-") {
		return false
	}
	extension := words.Extension(ascii.Folded(text))
	isFile := len(extension) > 1 && words.FileExtensions.Has(extension) // "jane.c" is a login
	if IsStandIn(name) || isFile || isID(text) || strings.Trim(name, "xX") == "" {
		return false
	}
	if ascii.High.Any(text) {
		return !chineseStandIns.In(name)
	}
	parts := words.Of(text)
	if len(parts) > 1 && (parts[0] == "your" || parts[0] == "my" || words.Last(parts) == "doe") {
		return false
	}
	if isSlug := strings.Count(name, "-") > 1; isSlug && slices.ContainsFunc(parts, folders.Has) {
		return false
	}
	initials := ascii.Letter.Prefix(text)
	if initials == len("ab") && len(text) >= shortestInitialsLogin && ascii.Digit.All(text[initials:]) {
		return true // whatever word the two letters spell
	}
	isLettered := slices.Contains(parts, "user") || slices.Contains(parts, "username") // as usernameB
	letterCounts := len(text) >= shortestNumberedLogin && !isLettered
	return slices.ContainsFunc(parts, func(word string) bool {
		return !ordinary(word) && (len(word) > 1 || letterCounts)
	})
}

// ordinary reports whether a word is a known one, or two of them, as "dockeruser" is.
func ordinary(word string) bool {
	const shortestHead, shortestTail = 3, 4
	// Images call their account "pwuser" or "seluser". Hauser and Meuser are surnames.
	head, found := strings.CutSuffix(word, "user")
	if found && !strings.HasSuffix(head, "a") && !strings.HasSuffix(head, "e") {
		return true
	}
	for i := shortestHead; i <= len(word)-shortestTail; i++ {
		if isNobody(word[:i]) && isNobody(word[i:]) {
			return true
		}
	}
	return isNobody(word) || borrowedNames.Has(word)
}

// likeLogin is stricter than NamesPerson, for the places where a folder is as often a project's.
func likeLogin(name []byte) bool {
	if len(name) < shortestGuess || len(name) > longestGuess || !inGuess.All(name) {
		return false
	}
	text := string(name)
	if isGivenName(text) || isPinyin(text) || hasSurname(text) || isInitialAndSurname(name) {
		return true
	}
	if len(name) <= longestProjectWord && ascii.Lower.All(name) && words.Pronounceable(name) {
		return false
	}
	for i := shortestNamePart; i <= len(text); i++ {
		if folders.Has(text[:i]) || folders.Has(text[len(text)-i:]) {
			return false
		}
	}
	return !nounEndings.Ends(withoutNumber(text)) && !lookLikeNames.Has(text)
}

// readsAsName is stricter still. It knows daniel, zhangwei, ana.lund and tnorvik.
func readsAsName(name []byte) bool {
	if given, family, found := bytes.Cut(name, []byte(".")); found {
		return (isNamePart(given) && isNamePart(family)) || hasSurname(string(given)+string(family))
	}
	text := string(name)
	return isGivenName(text) || isPinyin(text) || hasSurname(text) || isInitialAndSurname([]byte(withoutNumber(text)))
}

func withoutNumber(name string) string { return strings.TrimRight(name, "0123456789") }

// hasSurname knows a name that ends as surnames do, and a common surname after initials or a given name.
func hasSurname(name string) bool {
	name = withoutNumber(name)
	if len(name) >= shortestFullName && surnameEndings.Ends(name) {
		return !lookLikeNames.Has(name)
	}
	for i := 1; i < len(name)-1; i++ {
		isInitials := i <= len("ab") && len(name)-i >= shortestNamePart
		if surnames.Has(name[i:]) && (isInitials || givenNames.Has(name[:i])) {
			return !lookLikeNames.Has(name)
		}
	}
	return false
}

func isNamePart(part []byte) bool {
	text := string(part)
	return isGivenName(text) || (len(part) >= shortestNamePart && ascii.Lower.All(part) && !ordinary(text))
}

// isGivenName also knows one with a number, or with the initial of a surname.
func isGivenName(name string) bool {
	name = withoutNumber(name)
	last := len(name) - 1
	withInitial := last >= shortestNamePart && !ascii.OneOf(name[last], "aeiosy") && givenNames.Has(name[:last])
	return withInitial || givenNames.Has(name)
}

// pinyinName matches a common surname before or after one or two syllables, and two syllables alone.
var pinyinName = sync.OnceValue(func() *regexp.Regexp {
	surname := "(?:" + strings.Join(pinyinSurnames.Entries(), "|") + ")"
	syllable := "(?:" + strings.Join(pinyinSyllables.Entries(), "|") + ")"
	given := syllable + "{1,2}"
	return regexp.MustCompile("^(?:" + surname + given + "|" + given + surname + "|" + syllable + `{2})\d{0,4}$`)
})

func isPinyin(name string) bool {
	letters := withoutNumber(name)
	if distinctSurnames.Ends(letters) && !distinctSurnames.Has(letters) {
		return !lookLikeNames.Has(letters)
	}
	mayBe := len(letters) >= shortestFullName && (pinyinSurnames.Starts(letters) || pinyinSurnames.Ends(letters))
	mayBeGiven := len(letters) >= longestProjectWord && pinyinSounds.In(letters)
	return (mayBe || mayBeGiven) && !lookLikeNames.Has(letters) && pinyinName().MatchString(name)
}

// isInitialAndSurname knows a name that starts as no word does, but does without its first
// letter: "tn" starts none, and "n" does.
func isInitialAndSurname(name []byte) bool {
	vowel := slices.IndexFunc(name, func(c byte) bool { return words.Vowel[c] })
	if vowel <= 1 || onsets.Has(string(name[:vowel])) || !onsets.Has(string(name[1:vowel])) {
		return false
	}
	if pinyinSurnames.Has(string(name[1:])) {
		return true
	}
	thing := abbreviations.Starts(string(name)) || bytes.HasSuffix(name, []byte("s"))
	return len(name) >= shortestFullName && isNamePart(name[1:]) && !thing
}

// Logins gives the logins that a person of this name and address may have: "Ana Lund", "al3@host"
// gives al3, ana, analund, alund, lundana and more.
func Logins(name, address string) []string {
	local, domain, _ := strings.Cut(strings.ToLower(address), "@")
	before, after, tagged := strings.Cut(local, "+")
	if tagged && strings.Contains(domain, "noreply") { // GitHub's 123+login
		before = after
	}
	if strings.Contains(name+local, "[bot]") {
		return nil
	}
	logins := []string{before}
	parts := strings.Fields(strings.ToLower(name))
	if joined := words.Of([]byte(name)); len(parts) == 1 && len(joined) == 2 && ascii.Letter.All([]byte(name)) { // AnaLund
		logins, parts = append(logins, parts[0]), joined
	}
	if len(parts) > 0 && !isNobody(parts[0]) {
		given, family := parts[0], words.Last(parts)
		logins = append(logins, given)
		if len(parts) > 1 {
			logins = append(logins, given+family, string([]rune(given)[:1])+family, given+"."+family, given+"_"+family, family+given)
			if len(family) >= shortestKnownLogin { // a shorter one is too often a word
				logins = append(logins, family, family+string([]rune(given)[:1]))
			}
		}
	}
	return slices.DeleteFunc(logins, func(login string) bool { return len(login) < shortestName || isNobody(login) })
}
