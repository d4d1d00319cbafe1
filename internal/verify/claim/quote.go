package claim

import (
	"fmt"
	"strings"
	"unicode"

	"pubcheck/internal/data/document"
)

// maxSuggestions bounds how often a place is searched for the nearest name, which costs as much as it has names.
const maxSuggestions = 100

// quote shows text in a message.
func quote(text string) string { return `"` + excerpt(text) + `"` }

// excerpt shortens long text by whole words only, since a part of a secret would no longer be recognised and masked.
func excerpt(text string) string {
	const most = 80
	characters := []rune(strings.Join(strings.Fields(text), " "))
	if len(characters) <= most {
		return string(characters)
	}
	insideWord := func(r rune) bool { return r != ' ' && !unicode.Is(unicode.Han, r) }
	return strings.TrimRightFunc(string(characters[:most]), insideWord) + "…"
}

// choices gives the texts that a message may offer: each once, shortened, and none that is empty.
func choices(texts []string) []string {
	var offered []string
	seen := map[string]bool{"": true}
	for _, text := range texts {
		if short := excerpt(text); !seen[short] {
			offered, seen[short] = append(offered, short), true
		}
	}
	return offered
}

func quoteAll(texts []string, separator string) string {
	quoted := make([]string, len(texts))
	for i, text := range texts {
		quoted[i] = quote(text)
	}
	return strings.Join(quoted, separator)
}

// quoteLabels shows the labels of one row or column.
func quoteLabels(labels []string) string { return quoteAll(labels, " / ") }

// quoteSome shows the start of a list.
func quoteSome(texts []string) string {
	const most = 12
	texts = choices(texts)
	switch {
	case len(texts) == 0:
		return "(none)"
	case len(texts) > most:
		return fmt.Sprintf("%s and %d more", quoteAll(texts[:most], ", "), len(texts)-most)
	}
	return quoteAll(texts, ", ")
}

// lineOf names the line of an offset, with its file if that is not the document's own.
func lineOf(doc *document.Document, at int) string {
	place, isMacro := doc.UsedAt(at)
	if !isMacro {
		place = doc.Place(at)
	}
	if place.Path != doc.Path {
		return fmt.Sprintf("%d of %s", place.Line, place.Path)
	}
	return fmt.Sprint(place.Line)
}
