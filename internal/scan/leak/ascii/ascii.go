// Package ascii has the sets of bytes, and the comparisons without case, that the leak detectors use.
package ascii

import "strings"

// Set is a set of bytes. It is indexed to test one: Digit[c].
type Set [256]bool

// The sets that several detectors use.
var (
	Lower   = between('a', 'z')
	Upper   = between('A', 'Z')
	Digit   = between('0', '9')
	Letter  = Lower.Or(Upper)
	Alnum   = Letter.Or(Digit)
	Hex     = Digit.With("abcdefABCDEF")
	Base64  = Alnum.With("+/")
	Padding = Of("=")
	// Word has the bytes of identifiers and of URL-safe base64.
	Word  = Alnum.With("_-")
	Blank = Of(" \t")
	Space = Blank.With("\r\n")
	Quote = Of("\"'`")
	Slash = Of(`/\`)
	// Visible has all that is printed, and Unquoted the part of it that a quoted value may hold.
	Visible  = between('!', '~')
	Unquoted = Visible.Without("\"'`")
	URL      = Unquoted.Without(`<>\`)
	Domain   = Alnum.With(".-")
	// Control has the bytes that text never holds.
	Control = between(0, ' '-1).Without("\t\r\n")
	// High has the bytes of all characters outside ASCII.
	High = between(0x80, 0xff)
)

func between(first, last int) *Set {
	var set Set
	for c := first; c <= last; c++ {
		set[c] = true
	}
	return &set
}

// Of returns the set of the given bytes.
func Of(members string) *Set { return new(Set).With(members) }

// AllBut returns the set of all bytes but the given ones.
func AllBut(members string) *Set { return between(0, 0xff).Without(members) }

// With returns a larger set.
func (s *Set) With(members string) *Set { return s.changed(members, true) }

// Without returns a smaller set.
func (s *Set) Without(members string) *Set { return s.changed(members, false) }

func (s *Set) changed(members string, included bool) *Set {
	set := *s
	for _, c := range []byte(members) {
		set[c] = included
	}
	return &set
}

// Or returns the union of two sets.
func (s *Set) Or(other *Set) *Set {
	set := *s
	for c, included := range other {
		set[c] = set[c] || included
	}
	return &set
}

// All reports whether every byte of text is in the set.
func (s *Set) All(text []byte) bool { return s.Prefix(text) == len(text) }

// Prefix counts the bytes of the set that text starts with.
func (s *Set) Prefix(text []byte) int {
	for i, c := range text {
		if !s[c] {
			return i
		}
	}
	return len(text)
}

// Any reports whether some byte of text is in the set.
func (s *Set) Any(text []byte) bool {
	for _, c := range text {
		if s[c] {
			return true
		}
	}
	return false
}

// OneOf reports whether c is among a few bytes.
func OneOf(c byte, members string) bool { return strings.IndexByte(members, c) >= 0 }

// Fold gives a letter in lower case, and any other byte as it is.
func Fold(c byte) byte {
	if c-'A' < 26 {
		return c | 0x20
	}
	return c
}

// Folded changes ASCII letters only, so offsets stay as they are.
func Folded(text []byte) string {
	out := make([]byte, len(text))
	for i, c := range text {
		out[i] = Fold(c)
	}
	return string(out)
}

// HasPrefixFold compares with a prefix whose letters are lower-case.
func HasPrefixFold(text []byte, prefix string) bool {
	if len(text) < len(prefix) {
		return false
	}
	for i := range len(prefix) {
		if Fold(text[i]) != prefix[i] {
			return false
		}
	}
	return true
}
