package document

import (
	"slices"
	"strings"

	"golang.org/x/net/html"

	"pubcheck/internal/text/position"
)

// Links is what a Markdown page links to, and what links to it can name.
type Links struct {
	// Targets are the destinations of its links and images, in order.
	Targets []Target
	// Headings have the spaces and marks that Text drops, since GitHub makes their anchors of those too.
	Headings []string
	// IDs are the ids and names in its HTML.
	IDs []string

	heading *strings.Builder // that is open
}

// Target is a destination, as the page's HTML would have it.
type Target struct {
	URL          string
	Line, Column int
	offset       int
}

// LinkAttributes are those of HTML that hold a destination.
var LinkAttributes = []string{"href", "src", "srcset", "poster"}

// ReadLinks walks a Markdown page as Parse does, but builds no text, which is most of that cost.
func ReadLinks(source string) (*Links, error) {
	b := &builder{doc: &Document{}, source: source, links: &Links{}}
	b.markdown()
	if b.err != nil || len(b.links.Targets) == 0 {
		return b.links, b.err
	}
	index := position.NewIndex(source)
	for i := range b.links.Targets {
		target := &b.links.Targets[i]
		target.Line, target.Column = index.At(target.offset)
	}
	return b.links, nil
}

func (l *Links) add(url string, offset int) {
	if l != nil {
		l.Targets = append(l.Targets, Target{URL: strings.TrimSpace(url), offset: max(offset, 0)})
	}
}

func (l *Links) addTag(tag html.Token, offset int) {
	removedByGitHub := []string{"script", "link", "base", "iframe"}
	if l == nil || slices.Contains(removedByGitHub, tag.Data) {
		return
	}
	for _, attribute := range tag.Attr {
		switch {
		case attribute.Key == "id" || attribute.Key == "name":
			l.IDs = append(l.IDs, attribute.Val)
		case attribute.Key == "srcset" && !strings.Contains(attribute.Val, ":"): // a full address may hold commas
			for candidate := range strings.SplitSeq(attribute.Val, ",") {
				url, _, _ := strings.Cut(strings.TrimSpace(candidate), " ")
				l.add(url, offset)
			}
		case slices.Contains(LinkAttributes, attribute.Key):
			l.add(attribute.Val, offset)
		}
	}
}

func (l *Links) start(e Element) {
	if e.Level() > 0 && roleOf(e.Name) == block {
		l.heading = &strings.Builder{}
	} else if e.Name == "sup" {
		l.text(e.Note)
	}
}

func (l *Links) text(text string) {
	if l.heading != nil {
		l.heading.WriteString(text)
	}
}

func (l *Links) end(name string) {
	if l.heading != nil && roleOf(name) == block && (Element{Name: name}).Level() > 0 {
		l.Headings, l.heading = append(l.Headings, l.heading.String()), nil
	}
}
