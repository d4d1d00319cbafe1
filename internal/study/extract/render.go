package extract

import (
	"strings"

	"golang.org/x/net/html"

	"pubcheck/internal/text/wtf8"
)

const (
	maxDepth          = 40
	maxWholePageDepth = 500
	maxHrefUnits      = 299
)

var webAddress = pattern(`^(?i:https?)://`)

func (r *reader) render(out *strings.Builder, n *node, depth int) {
	if depth > maxDepth {
		return
	}
	children := func() {
		for child := n.first; child != nil; child = child.next {
			r.render(out, child, depth+1)
		}
	}
	switch n.tag {
	case "script", "style", "noscript", "svg", "iframe", "template", "video", "audio",
		"button", "input", "select", "textarea", "meta", "link":
	case "nav", "form":
		if r.wholePage {
			children()
		}
	case "pre":
		out.WriteString("\n```\n" + strings.Trim(r.codeText(n), "\n") + "\n```\n")
	case "code":
		out.WriteString("`" + r.codeText(n) + "`")
	case "a":
		out.WriteString(link(n))
	case "img":
		if alt := n.attribute("alt"); alt != "" {
			out.WriteString("[图片: " + alt + "]")
		}
	case "p", "div", "h1", "h2", "h3", "h4", "h5", "h6", "li", "ul", "ol", "table", "tr", "td", "th", "blockquote",
		"section", "article", "header", "footer", "figure", "figcaption", "br", "hr", "main", "aside", "dl", "dt", "dd":
		out.WriteByte('\n')
		children()
		out.WriteByte('\n')
	default:
		out.WriteString(html.UnescapeString(n.text))
		children()
	}
}

func link(n *node) string {
	text := wtf8.Trim(n.flatText())
	if href := n.attribute("href"); text != "" && webAddress().MatchString(href) && wtf8.Units(href) <= maxHrefUnits {
		return "[" + text + "](" + href + ")"
	}
	return text
}

// codeText parses an element's source again, which makes the tags inside a pre vanish.
func (r *reader) codeText(n *node) string {
	source := n.source()
	if r.effort < 0 || !strings.Contains(source, "<") {
		return html.UnescapeString(source)
	}
	r.effort -= len(source)
	var text strings.Builder
	for child := r.parse(source).body().first; child != nil; child = child.next {
		if child.tag == "pre" || child.tag == "code" {
			text.WriteString(r.codeText(child))
		} else {
			text.WriteString(child.flatText())
		}
	}
	return text.String()
}

// cleanUp shortens runs of line feeds first and trims the ends of lines second, so that lines of
// spaces can leave longer runs again.
func cleanUp(text string) string {
	var clean strings.Builder
	feeds := 0
	for line := range strings.Lines(text) {
		if line != "\n" {
			feeds = 0
		}
		feeds++
		if feeds <= 2 {
			clean.WriteString(strings.TrimRight(line, " \t\n"))
			clean.WriteByte('\n')
		}
	}
	return wtf8.Trim(clean.String())
}
