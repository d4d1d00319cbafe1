package seal

import (
	"regexp"
	"strings"
	"sync"

	"pubcheck/internal/text/weburl"
)

const (
	maxReaderHeader = 2000 // bytes of Jina Reader's lines above the content
	maxAltText      = 1000
	maxTitledTarget = 1000 // a link's target with its title; one without spaces may be of any length
	maxMarkup       = 24   // a list's number, a fence's language, a tag or an entity
)

// additions finds what extractors write that the page's text does not have. It goes into the skeleton.
// A wrong guess costs little: a part with letters missing is still found in two pieces.
type additions struct {
	text    string
	enabled bool
	added   []string
	// mayBeShown is set if the last gap has an addition that some pages do print, so that a part should end there.
	mayBeShown bool
	// definesLinks is set if the text has Markdown's [1]: URL, without which ][1] is likelier a citation.
	definesLinks bool
	// No target and no image begins before these offsets, which keeps unclosed brackets from being read twice.
	noTargetBefore, noImageBefore int
}

func additionsOf(text string, enabled bool) additions {
	return additions{text: text, enabled: enabled, definesLinks: definesLinks(text)}
}

func definesLinks(text string) bool {
	return strings.Contains(text, "]: http") || strings.Contains(text, "\n[1]: ")
}

func pattern(source string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(?:` + source + `)`) })
}

var (
	listNumber = pattern(`\d{1,3}\\?[.)][ \t]|o `)
	language   = pattern(`[\w+#.-]+[ \t]*\r?\n`)
	reference  = pattern(`\]\[\d+\]`)
	definition = pattern(`\[\d+\]: \S*(?:\n[^\s\[]+)*`)
	bareTarget = pattern(`\((?:(?i:https?)://|mailto:|/\w|#\w)`)
	markup     = pattern(`</?(?:br|b|i|u|em|strong|sub|sup|p)(?: ?/)?>|&(?:amp|nbsp|lt|gt|quot|apos|#\d+|#x[[:xdigit:]]+);`)
	// Converters to Markdown keep the elements that it has no marks for.
	element = pattern(`</?(?:a|span|div|img|source|figure|table|thead|tbody|tr|td|th)(?:\s[^<>]*)?/?>`)
)

// endOfGap gives the offset of the next letter that is not added.
func (a *additions) endOfGap(start int) int {
	a.mayBeShown = false
	for at := start; at < len(a.text); {
		letter, size := letterAt(a.text[at:])
		if added := a.sizeAt(start, at); added > 0 {
			a.added = append(a.added, a.text[at:at+added])
			size = added
		} else if letter != 0 {
			return at
		}
		at += size
	}
	return len(a.text)
}

// sizeAt measures the addition at an offset, in the gap that began at start. It is 0 if there is none.
func (a *additions) sizeAt(start, at int) int {
	if !a.enabled {
		return 0
	}
	if at == 0 {
		if size := a.headerSize(); size > 0 {
			return size
		}
	}
	rest := a.text[at:]
	switch b := rest[0]; {
	case b == '!' && strings.HasPrefix(rest, "!["):
		return a.imageSize(at)
	case b == ']' && a.definesLinks && strings.HasPrefix(rest, "]["):
		return matchSize(reference, rest)
	case b == ']':
		return a.linkSize(at)
	case b == '[' && a.definesLinks && opensLine(a.text[start:at], start == 0):
		return len(definition().FindString(rest))
	case b == '(' && len(rest) > 1 && strings.IndexByte("hHm/#", rest[1]) >= 0 && matchSize(bareTarget, rest) > 0:
		a.mayBeShown = true
		return a.targetSize(at)
	case b == '<' && matchSize(markup, rest) == 0:
		size := len(element().FindString(rest[:min(len(rest), maxTitledTarget)]))
		a.mayBeShown = a.mayBeShown || size > 0
		return size
	case b == '<' || b == '&':
		return matchSize(markup, rest)
	case isDigit(b) && opensLine(a.text[start:at], start == 0), b == 'o' && strings.HasSuffix(a.text[start:at], "    "):
		return matchSize(listNumber, rest)
	case asciiLetters[b] != 0 && strings.HasSuffix(a.text[start:at], "```"):
		return matchSize(language, rest)
	}
	return 0
}

func matchSize(pattern func() *regexp.Regexp, text string) int {
	return len(pattern().FindString(text[:min(len(text), maxMarkup)]))
}

// opensLine reports whether a gap ends with nothing but the indentation of a line.
func opensLine(gap string, opensText bool) bool {
	gap = strings.TrimRight(gap, " \t>")
	return strings.HasSuffix(gap, "\n") || gap == "" && opensText
}

func (a *additions) headerSize() int {
	const lastLine = "\nMarkdown Content:"
	head := a.text[:min(len(a.text), maxReaderHeader)]
	if strings.HasPrefix(head, "Title:") || strings.HasPrefix(head, "URL Source:") {
		if end := strings.Index(head, lastLine); end >= 0 {
			return end + len(lastLine)
		}
	}
	_, end := weburl.Leading(a.text)
	return end
}

// imageSize measures ![alt](target).
func (a *additions) imageSize(at int) int {
	if at < a.noImageBefore {
		return 0
	}
	window := a.text[at:min(len(a.text), at+maxAltText)]
	alt := strings.IndexByte(window, ']')
	if alt < 0 {
		a.noImageBefore = at + len(window)/2
		return 0
	}
	if target := a.linkSize(at + alt); target > 0 {
		return alt + target
	}
	a.noImageBefore = at + alt
	return 0
}

// linkSize measures ](target).
func (a *additions) linkSize(at int) int {
	if size := a.targetSize(at + 1); size > 0 {
		return size + 1
	}
	return 0
}

// targetSize measures (target), which an extractor may have wrapped over lines.
func (a *additions) targetSize(at int) int {
	rest := a.text[at:]
	if at < a.noTargetBefore || !strings.HasPrefix(rest, "(") {
		return 0
	}
	depth, spaced, size := 0, false, 0
	for ; size < len(rest) && (!spaced || size < maxTitledTarget) && !strings.HasPrefix(rest[size:], "\n\n"); size++ {
		switch rest[size] {
		case '\\':
			size++
		case ' ', '\n':
			spaced = true
		case '(':
			depth++
		case ')':
			depth--
			if depth == 0 {
				return size + 1
			}
		}
	}
	a.noTargetBefore = at + size
	return 0
}
