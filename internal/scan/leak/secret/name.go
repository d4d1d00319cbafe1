package secret

import (
	"bytes"
	"slices"
	"strings"

	"pubcheck/internal/scan/leak/ascii"
	"pubcheck/internal/scan/leak/words"
)

var (
	nameKeywords     = lists.List("keywords of names")
	keyQualifiers    = lists.List("qualifiers of key")
	tokenQualifiers  = lists.List("qualifiers of token")
	authQualifiers   = lists.List("qualifiers of auth")
	passQualifiers   = lists.List("qualifiers of pass")
	notCredentials   = lists.List("not credentials")
	indexed          = lists.List("things that a key identifies")
	aboutCredentials = lists.List("about credentials")
	compoundEnds     = lists.List("ends of compounds")
	stockPasswords   = lists.List("stock passwords")
	stockParts       = lists.List("parts of stock passwords")
)

// credential says what a name promises about its value.
type credential int

const (
	noCredential credential = iota
	keyCredential
	passwordCredential // a person may have chosen it
)

// credentialIn classifies a name by its last telling word. A bare "key" or "token" is not enough.
func credentialIn(name []byte) credential {
	parts := splitCompounds(words.Of(name))
	if notCredentials.HasAny(parts) {
		return noCredential
	}
	// The name of an environment variable, such as ACME_TOKEN, needs no known first word.
	variable := !ascii.Lower.Any(name) && slices.Contains(name, '_')
	for i, word := range slices.Backward(parts) {
		last := i == len(parts)-1
		if kind := credentialWord(word, parts[:i], last, variable && last); kind != noCredential {
			return kind
		}
		if aboutCredentials.Has(word) {
			break
		}
	}
	return noCredential
}

// credentialWord classifies one word of a name by those before it.
func credentialWord(word string, before []string, last, needsNoQualifier bool) credential {
	qualified := func(by *words.List) bool {
		return len(before) > 0 && (needsNoQualifier || by.Has(words.Last(before)) || words.Providers.HasAny(before))
	}
	kind, counts := keyCredential, false
	switch strings.TrimSuffix(word, "s") {
	case "password", "passwd", "passphrase":
		kind, counts = passwordCredential, true
	case "pwd":
		kind, counts = passwordCredential, last
	case "pas":
		kind, counts = passwordCredential, last && passQualifiers.HasAny(before)
	case "secret", "credential", "authorization":
		counts = true
	case "auth":
		counts = last && (len(before) == 0 || qualified(authQualifiers)) // "FirebaseAuth" is a package
	case "key":
		counts = qualified(keyQualifiers) && !indexed.Has(words.Last(before))
	case "token":
		counts = qualified(tokenQualifiers)
	}
	if !counts {
		return noCredential
	}
	return kind
}

// splitCompounds parts the words that were written as one, such as "apikey" and "pgpassword".
func splitCompounds(parts []string) []string {
	for i := len(parts) - 1; i >= 0; i-- {
		for _, tail := range compoundEnds.Entries() {
			head, found := strings.CutSuffix(parts[i], tail)
			if !found || head == "" {
				continue
			}
			if tail != "key" || keyQualifiers.Has(head) || words.Providers.Has(head) { // not "monkey"
				parts = slices.Replace(parts, i, i+1, head, tail)
			}
			break
		}
	}
	return parts
}

// namedKind repeats only a name that cannot itself be a secret or a person's.
func namedKind(name []byte) string {
	for _, word := range splitCompounds(words.Of(name)) {
		if nameKeywords.In(word) && len(word) <= len("authorization") {
			return "value under a name with “" + word + "”"
		}
	}
	return "credential"
}

func (c credential) accepts(value []byte) bool {
	if c == passwordCredential {
		return chosenPassword(value)
	}
	return c == keyCredential && words.Opaque(value) && !strings.Contains(ascii.Folded(value), "password")
}

var (
	inPassword    = ascii.Visible.Without(`<>{}[]()\`)
	passwordSigns = ascii.Of("!#@^&*")
	nameSigns     = ascii.Of("._-/")
)

// chosenPassword reports whether a value could be somebody's password: not a word, a variable or a stock one.
func chosenPassword(value []byte) bool {
	if words.Opaque(value) {
		return true
	}
	if len(value) < shortestPassword || len(value) > longestPassword || !inPassword.All(value) {
		return false
	}
	if !ascii.Letter.Any(value) || words.Placeholder(value) || words.Reference(value) || stockPassword(value) {
		return false
	}
	if words.Entropy(value) < leastPasswordEntropy {
		return false
	}
	if !ascii.Digit.Any(value) {
		isMixedCase := ascii.Letter.All(value) && ascii.Upper.Any(value[1:]) // a word may start with a capital
		jumbled := len(value) >= shortestLetterValue && isMixedCase && words.Jumbled(value)
		return jumbled || (len(value) >= shortestSignedPassword && signedWords(value))
	}
	random := words.Share(value) < mostDottedWordShare && words.LongestPiece(value) >= shortestDottedPiece
	return !nameSigns.Any(value) || passwordSigns.Any(value) || random
}

// signedWords knows letters with a sign among or after them. Code has a sign first, an operator or a dot.
func signedWords(value []byte) bool {
	code := !ascii.Letter[value[0]] || bytes.ContainsAny(value, ".:=/|,;$") || bytes.Contains(value, []byte("&&"))
	return passwordSigns.Any(value) && !code
}

// stockPassword knows what manuals and tests use.
func stockPassword(value []byte) bool {
	const fewWords, shortestTelling = 2, 4
	parts := words.Of(value)
	if len(parts) > fewWords { // a random value falls into many short words, and may hold "foo" by chance
		parts = slices.DeleteFunc(parts, func(word string) bool { return len(word) < shortestTelling })
	}
	return stockPasswords.HasAny(parts) || stockParts.In(ascii.Folded(value))
}
