package seal

import (
	"strconv"
	"strings"

	"pubcheck/internal/text/wtf8"
)

// Guess reports whether it got back a text that quotes nothing of its page, and so cannot be found
// there: a placeholder such as "-", or a citation that is only the page's URL.
func (t *Text) Guess(url string) bool {
	const longestPadding, mostCitations = 10, 200
	var guesses []string
	o := t.object
	if len(o.Parts) == 0 && o.Length >= 0 && o.Length <= longestPadding {
		guesses = []string{"[]", "{}"}
		for _, mark := range " \n\t\u00a0-–—.…?*_" {
			guesses = append(guesses, strings.Repeat(string(mark), o.Length))
		}
	}
	if padding := o.Length - wtf8.Units(url); len(o.Parts) > 0 && padding >= 0 && padding <= longestPadding {
		for _, end := range []string{"", " ", "\n", "\n\n"} {
			guesses = append(guesses, url+end)
			for number := range mostCitations {
				guesses = append(guesses, "["+strconv.Itoa(number)+"] "+url+end)
			}
		}
	}
	for _, guess := range guesses {
		if wtf8.Units(guess) == o.Length && o.Proves(guess) {
			t.parts = []part{{text: []byte(guess)}}
			return true
		}
	}
	return false
}
