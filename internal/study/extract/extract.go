// Package extract turns a response into page text exactly as the study's harvester did, quirks
// included: with any other text, an unchanged page would look changed.
package extract

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"pubcheck/internal/text/wtf8"
)

// maxUnits is the length at which page text is cut.
const maxUnits = 200_000

// errNotText is the outcome for a response that the harvester skips, such as a PDF.
var errNotText = errors.New("the response is neither HTML nor text")

// space is JavaScript's \s.
const space = `\t-\r \x{A0}\x{1680}\x{2000}-\x{200A}\x{2028}\x{2029}\x{202F}\x{205F}\x{3000}\x{FEFF}`

func pattern(source string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(source) })
}

var (
	htmlOpening = pattern(`(?i)<[` + space + `]*!doctype|<html[>` + space + `]`)
	anyTag      = pattern(`<[^>]*>`)
)

// Response extracts a body. The host is that of the URL after redirects. The text may hold lone
// surrogates (see package wtf8).
func Response(body []byte, contentType, host string) (text string, err error) {
	source := decode(body, contentType)
	contentType = strings.ToLower(contentType)
	switch {
	case isHTML(source, contentType):
		reader := &reader{effort: maxEffort}
		text, _ = wtf8.Split(reader.content(source, host), maxUnits)
		if reader.effort < 0 {
			return "", ErrTangled
		}
		if text == "" {
			words := strings.FieldsFunc(anyTag().ReplaceAllLiteralString(source, " "), wtf8.IsSpace)
			text = capped(strings.Join(words, " "))
		}
	case isText(contentType):
		text = capped(source)
	default:
		return "", errNotText
	}
	return strings.ReplaceAll(text, "\r\n", "\n"), nil
}

// WholePage renders a page's body as Response renders its content: with and without navigation and the like.
// A block that the choice of content has left out is in one of the two.
func WholePage(body []byte, contentType string) (texts []string, err error) {
	source := decode(body, contentType)
	if !isHTML(source, strings.ToLower(contentType)) {
		return []string{strings.ReplaceAll(source, "\r\n", "\n")}, nil
	}
	reader := &reader{effort: maxEffort, wholePage: true}
	content := reader.parse(source).body()
	for range 2 {
		var text strings.Builder
		reader.render(&text, content, maxDepth-maxWholePageDepth)
		texts = append(texts, strings.ReplaceAll(cleanUp(text.String()), "\r\n", "\n"))
		dropFurniture(content)
	}
	if reader.effort < 0 {
		return nil, ErrTangled
	}
	return slices.Compact(texts), nil
}

func isHTML(source, contentType string) bool {
	if strings.Contains(contentType, "html") || strings.Contains(contentType, "xml") {
		return true
	}
	opening, _ := wtf8.Split(source, 2000)
	return htmlOpening().MatchString(opening)
}

func isText(contentType string) bool {
	kinds := []string{"text/", "application/json", "application/x-yaml", "application/yaml", "application/javascript"}
	return contentType == "" || slices.ContainsFunc(kinds, func(kind string) bool { return strings.HasPrefix(contentType, kind) })
}

func capped(text string) string {
	if head, tail := wtf8.Split(text, maxUnits); tail != "" {
		return fmt.Sprintf("%s\n\n(Content truncated at %d characters.)", head, maxUnits)
	}
	return text
}
