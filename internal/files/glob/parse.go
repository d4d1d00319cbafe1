package glob

import (
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"
)

const maxAlternatives = 10_000

var errUnclosed = errors.New("has an unclosed [ or {, or an empty one")

func compile(text string, selects bool) (*Pattern, error) {
	p := &Pattern{text: text, selects: selects}
	alternatives, err := expand(text, selects)
	if err != nil {
		return nil, err
	}
	for _, alternative := range alternatives {
		var segments []segment
		for name := range strings.SplitSeq(alternative, "/") {
			parsed, err := parseSegment(name)
			if err != nil {
				return nil, err
			}
			segments = append(segments, parsed)
		}
		// To select with a/** is to take the files below a, and not a itself.
		if selects && segments[len(segments)-1].spans {
			segments = append(segments, segment{tokens: []token{{kind: anyText}}})
		}
		p.alternatives = append(p.alternatives, segments)
	}
	return p, nil
}

// expand writes out each {a,b}. With keepNames, {name} stays.
func expand(text string, keepNames bool) ([]string, error) {
	expanded := []string{""}
	for text != "" {
		var length int
		var choices []string
		switch text[0] {
		case '\\':
			length = min(2, len(text))
		case '[':
			length = max(1, classLength(text))
		case '{':
			var err error
			choices, length, err = expandGroup(text, keepNames)
			if err != nil {
				return nil, err
			}
		default:
			length = strings.IndexAny(text+"{", `\[{`)
		}
		if choices == nil {
			choices = []string{text[:length]}
		}
		if len(expanded)*len(choices) > maxAlternatives {
			return nil, errTooManyAlternatives()
		}
		longer := make([]string, 0, len(expanded)*len(choices))
		for _, start := range expanded {
			for _, choice := range choices {
				longer = append(longer, start+choice)
			}
		}
		expanded, text = longer, text[length:]
	}
	return expanded, nil
}

func errTooManyAlternatives() error {
	return fmt.Errorf("has more than %d alternatives; use *", maxAlternatives)
}

// expandGroup gives the choices of the braces that text starts with, or nil for a {name}.
func expandGroup(text string, keepNames bool) (choices []string, length int, err error) {
	const maxNesting = 16
	var items []string
	depth, start := 0, 1
	for i := 0; length == 0; i++ {
		if i >= len(text) || depth > maxNesting {
			return nil, 0, errUnclosed
		}
		switch text[i] {
		case '\\':
			i++
		case '{':
			depth++
		case '}':
			depth--
		}
		if depth == 0 {
			items, length = append(items, text[start:i]), i+1
		} else if depth == 1 && i < len(text) && text[i] == ',' && text[i-1] != '\\' {
			items, start = append(items, text[start:i]), i+1
		}
	}
	if keepNames && len(items) == 1 && !strings.ContainsAny(items[0], "{/*") {
		return nil, length, nil
	}
	for _, item := range items {
		inner, err := expand(item, keepNames && len(items) > 1)
		if err != nil {
			return nil, 0, err
		}
		if len(choices)+len(inner) > maxAlternatives {
			return nil, 0, errTooManyAlternatives()
		}
		choices = append(choices, inner...)
	}
	return choices, length, nil
}

// classLength is the length of the [a-z] that text starts with, or 0 if it is empty or not closed.
func classLength(text string) int {
	for i := 1; i < len(text); i++ {
		switch {
		case text[i] == '\\':
			i++
		case text[i] == ']' && i == 1:
			return 0
		case text[i] == ']':
			return i + 1
		}
	}
	return 0
}

func parseSegment(text string) (segment, error) {
	if text == "**" {
		return segment{spans: true}, nil
	}
	var s segment
	for text != "" {
		next, length := token{kind: literal}, 1
		switch text[0] {
		case '*':
			next.kind = anyText
		case '?':
			next.kind = anyCharacter
		case '[':
			length = classLength(text)
			if length == 0 {
				return s, errUnclosed
			}
			next = token{class, text[1 : length-1]}
		case '{':
			length = strings.IndexByte(text, '}') + 1
			if length <= len("{}") {
				return s, errUnclosed
			}
			next = token{anyText, text[1 : length-1]}
		case '\\':
			_, size := utf8.DecodeRuneInString(text[1:])
			next.text, length = text[1:1+size], 1+size
		default:
			length = strings.IndexAny(text+"*", `*?[{\`)
			next.text = text[:length]
		}
		s.tokens, text = append(s.tokens, next), text[length:]
	}
	return s, nil
}
