package strip

import (
	"bytes"
	"fmt"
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
	username login handle password passwd pin 姓名 电话 手机 手机号 邮箱 地址 身份证 身份证号 生日`)

// These make a key personal only if all of its words are among them: "user_id", but not "user_prompt".
var (
	people = strings.Fields(`user author authors worker annotator rater participant patient student customer name names
		reviewer respondent labeler labeller employee applicant sender recipient prolific mturk`)
	fillers = strings.Fields(`id ids pid first last full given family real screen display`)
)

type shape struct {
	what    string
	pattern *regexp.Regexp
}

var personalShapes = sync.OnceValue(func() []shape {
	return []shape{
		{"an e-mail address", regexp.MustCompile(`[\pL\d._%+-]@[\pL\d.-]+\.\pL{2,}`)},
		{"a telephone, card or identity number", regexp.MustCompile(`^\(?\d(?:[ ()-]*\d){8,18}[Xx]?$`)},
		{"a telephone number", regexp.MustCompile(`^\+(?:[ ().-]*\d){7,15}$`)},
		{"a telephone number", regexp.MustCompile(`^\D{0,10}(?:\(\d{3}\) ?|\d{3}[.-])\d{3}[.-]\d{4}\b.{0,10}$`)},
		{"a device's address", regexp.MustCompile(`^(?:[[:xdigit:]]{2}[:-]){5}[[:xdigit:]]{2}$`)},
		{"a user name", regexp.MustCompile(`^@\w{2,}$`)},
		{"a home folder", regexp.MustCompile(`^(?i:/home/|/Users/|[a-z]:\\Users\\)\S+$`)},
	}
})

// randomID matches a UUID or a digest, which nobody can guess.
var randomID = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[[:xdigit:]-]{32,}$`) })

func guessable(what string, v *field.Value) error {
	return fmt.Errorf("anyone could guess %s from its hash; use drop: [%s], "+
		"or put a random id in its place", what, v.Rule.Text)
}

// shortText returns a string that is short enough to be guessed, or nil.
func shortText(v *field.Value) []byte {
	if len(v.Raw) > longestPersonal {
		return nil
	}
	return bytes.TrimSpace(record.Unquote(v.Raw))
}

// personalKey says what a value is, if its key shows that its plain hash would give a person away.
func personalKey(v *field.Value) string {
	text := shortText(v)
	for _, step := range slices.Backward(v.Path) {
		if step.Index >= 0 {
			continue
		}
		if len(text) > 0 && isPersonalKey(step.Key) && !randomID().Match(text) {
			return "a short value under the key " + record.Quote(string(step.Key))
		}
		break
	}
	return ""
}

// personalValue is personalKey by the value's own shape.
func personalValue(v *field.Value) string {
	text := shortText(v)
	if !bytes.ContainsAny(text, "@0123456789/\\:") {
		return ""
	}
	for _, shape := range personalShapes() {
		if shape.pattern.Match(text) {
			return shape.what
		}
	}
	_, addressErr := netip.ParseAddr(string(text))
	_, withPortErr := netip.ParseAddrPort(string(text))
	if addressErr == nil || withPortErr == nil {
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
