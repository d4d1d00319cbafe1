package strip

import (
	"bytes"
	"net/netip"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"pubcheck/internal/data/field"
	"pubcheck/internal/data/record"
)

// A longer value has too many forms to try, even if it holds an address.
const longestPersonal = 100

// The words of keys under which a short value is about a person.
var personalWords = strings.Fields(`email emails mail phone phones telephone tel mobile fax ssn passport iban ip
	address zip zipcode postcode postal birth birthday birthdate dob surname firstname lastname fullname nickname
	username login handle password passwd pin`)

// These make a key personal only if all of its words are among them: "user_id", but not "user_prompt".
var (
	people  = strings.Fields(`user author authors worker annotator rater participant patient student customer name names`)
	fillers = strings.Fields(`id ids first last full given family real screen display`)
)

type shape struct {
	what    string
	pattern *regexp.Regexp
}

var personalShapes = sync.OnceValue(func() []shape {
	return []shape{
		{"an e-mail address", regexp.MustCompile(`[\pL\d._%+-]@[\pL\d.-]+\.\pL{2,}`)},
		{"a telephone, card or identity number", regexp.MustCompile(`^\(?\d(?:[ ()-]*\d){8,18}[Xx]?$`)},
		{"a telephone number", regexp.MustCompile(`^(?:\+(?:[ ().-]*\d){7,15}|\d{3}\.\d{3}\.\d{4})$`)},
		{"a home folder", regexp.MustCompile(`^(?i:/home/|/Users/|[a-z]:\\Users\\)\S+$`)},
	}
})

// randomID matches a UUID or a digest, which nobody can guess.
var randomID = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[[:xdigit:]-]{32,}$`) })

// personal says what a value under a hash or seal rule is, if its plain hash would give a person away.
// A sealed text may be a page's own address or number, so there only its key counts.
func personal(v *field.Value) string {
	if len(v.Raw) > longestPersonal || len(v.Raw) == len(`""`) {
		return ""
	}
	text := bytes.TrimSpace(record.Unquote(v.Raw))
	if v.Rule.Action == field.Hash {
		if what := personalValue(text); what != "" {
			return what
		}
	}
	for _, step := range slices.Backward(v.Path) {
		if step.Index < 0 {
			if isPersonalKey(step.Key) && !randomID().Match(text) {
				return "a short value under the key " + record.Quote(string(step.Key))
			}
			break
		}
	}
	return ""
}

func personalValue(text []byte) string {
	if !bytes.ContainsAny(text, "@0123456789/\\:") {
		return ""
	}
	for _, shape := range personalShapes() {
		if shape.pattern.Match(text) {
			return shape.what
		}
	}
	if _, err := netip.ParseAddr(string(text)); err == nil {
		return "an IP address"
	}
	return ""
}

func isPersonalKey(key []byte) bool {
	var namesPerson, saysMore bool
	words := wordsOf(string(key))
	for i, word := range words {
		// "email_body" is a text, and "contact_email" an address.
		isLast := i == len(words)-1 || slices.Contains([]string{"number", "no", "code", "addr", "date", "id"}, words[i+1])
		if isLast && slices.Contains(personalWords, word) {
			return true
		}
		isPerson := slices.Contains(people, word)
		namesPerson, saysMore = namesPerson || isPerson, saysMore || !isPerson && !slices.Contains(fillers, word)
	}
	return namesPerson && !saysMore
}

// wordsOf splits snake_case and camelCase into words in lower case.
func wordsOf(key string) []string {
	var spaced strings.Builder
	afterLower := false
	for _, r := range key {
		if !unicode.IsLetter(r) || afterLower && unicode.IsUpper(r) {
			spaced.WriteByte(' ')
		}
		if unicode.IsLetter(r) {
			spaced.WriteRune(unicode.ToLower(r))
		}
		afterLower = unicode.IsLower(r)
	}
	return strings.Fields(spaced.String())
}
