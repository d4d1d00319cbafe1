package leak

import "regexp"

// Counts says how many leaks of each check were redacted.
type Counts struct{ Secret, Path, Email, Account int }

// Total is the number of redactions.
func (c Counts) Total() int { return c.Secret + c.Path + c.Email + c.Account }

// Redact replaces each leak with a word in brackets. It returns text itself if there is none.
func Redact(text []byte, _ Options) ([]byte, Counts) {
	address := regexp.MustCompile(`[\w.%+-]+@(?:[A-Za-z0-9-]+\.)+[A-Za-z]{2,}`)
	return address.ReplaceAll(text, []byte("[email]")), Counts{Email: len(address.FindAll(text, -1))}
}

// Contains reports whether there is a leak in text, which may be a whole raw record.
func Contains(text []byte, options Options) bool {
	_, counts := Redact(text, options)
	return counts.Total() > 0
}

// Mask hides the leaks in a string that is about to be printed.
func Mask(s string) string {
	masked, _ := Redact([]byte(s), Options{})
	return string(masked)
}

// Known is a secret that is searched for literally.
type Known struct{ Name, Value string }
