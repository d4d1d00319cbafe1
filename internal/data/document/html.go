package document

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"golang.org/x/net/html"
)

var exponent = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:[-+−–]|&minus;|&ndash;|&#8722;)?\d{1,3}</(?i:sup)>`)
})

func (b *builder) wholeHTML() { b.html(Span{0, len(b.source)}) }

// html renders a stretch of HTML. It works on tokens, since a parsed tree has no offsets.
func (b *builder) html(source Span) {
	tokens := html.NewTokenizer(strings.NewReader(b.source[source.Start:source.End]))
	for at := source.Start; b.err == nil; {
		kind := tokens.Next()
		raw := Span{at, at + len(tokens.Raw())}
		at = raw.End
		switch kind {
		case html.ErrorToken:
			return
		case html.TextToken:
			b.htmlText(raw)
		case html.StartTagToken, html.SelfClosingTagToken:
			tag := tokens.Token()
			b.links.addTag(tag, raw.Start)
			e := elementOf(tag)
			if e.Name == "sup" && b.followsTen(false) && exponent().MatchString(b.source[at:]) {
				b.start(Element{Name: raised})
				b.emit("^", Span{})
				continue
			}
			b.start(e)
			if kind == html.SelfClosingTagToken && roleOf(e.Name) != void {
				b.end(e.Name)
			}
		case html.EndTagToken:
			if name, _ := tokens.TagName(); string(name) == "br" {
				b.start(Element{Name: "br"}) // as browsers read </br>
			} else if string(name) == "sup" {
				b.closeDownTo(b.find([]string{"sup", raised}, "table"))
				b.apart = true
			} else {
				b.end(string(name))
			}
		}
	}
}

func elementOf(tag html.Token) Element {
	e := Element{Name: tag.Data}
	for _, attribute := range tag.Attr {
		number, err := strconv.Atoi(strings.TrimSpace(attribute.Val))
		switch {
		case attribute.Key == "colspan" && err == nil:
			e.ColSpan = min(number, maxColSpan)
		case attribute.Key == "rowspan" && err == nil:
			e.RowSpan = min(cmp.Or(number, maxRowSpan), maxRowSpan) // 0 reaches to the end
		case err == nil && (attribute.Key == "start" && e.Name == "ol" || attribute.Key == "value" && e.Name == "li"):
			e.Number = strconv.Itoa(number)
		case attribute.Key == "alt" && e.Name == "img":
			e.Note = attribute.Val
		}
	}
	return e
}

func (b *builder) htmlText(source Span) {
	for source.Start < source.End {
		plain := strings.IndexByte(b.source[source.Start:source.End], '&')
		if plain < 0 {
			break
		}
		b.verbatim(Span{source.Start, source.Start + plain})
		source.Start += plain
		source.Start += b.entity(source)
	}
	b.verbatim(source)
}

// entity renders the & at the start of some source, with its entity if it starts one, and returns
// the bytes that it took.
func (b *builder) entity(source Span) int {
	const longest = 34
	rest := b.source[source.Start:min(source.End, source.Start+longest)]
	size := len(rest) - len(strings.TrimLeftFunc(rest[1:], func(r rune) bool {
		return r == '#' || '0' <= r && r <= '9' || 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z'
	}))
	if strings.HasPrefix(rest[size:], ";") {
		size++
	}
	raw := rest[:size]
	text := html.UnescapeString(raw)
	// An entity without its semicolon, as in &plusmn4, leaves the end as it was.
	for len(text) > 1 && size > 1 && text[len(text)-1] == raw[size-1] {
		text, size = text[:len(text)-1], size-1
	}
	b.character(text, Span{source.Start, source.Start + size})
	return size
}
