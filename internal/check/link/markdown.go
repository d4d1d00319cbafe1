package link

import (
	"bytes"
	"io"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/util"
	"golang.org/x/net/html"

	"pubcheck/internal/data/document/markdown"
)

// link is one relative destination, as the page's HTML would have it.
type link struct {
	target       string
	offset       int
	line, column int
}

var scheme = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(?:[A-Za-z][A-Za-z0-9+.-]*:|//)`) })

// isRelative leaves out other sites, and the placeholders of templates, which only a build can resolve.
func isRelative(target string) bool {
	return target != "" && !scheme().MatchString(target) &&
		!strings.Contains(target, "{{") && !strings.Contains(target, "{%") && !strings.Contains(target, "${")
}

// readLinks returns the relative links of a Markdown file, in order.
func readLinks(r io.Reader) ([]link, error) {
	source, err := io.ReadAll(io.LimitReader(r, markdown.MaxSize+1))
	if err != nil {
		return nil, err
	}
	if len(source) > markdown.MaxSize {
		return nil, refuseIfLinked(source, r)
	}
	if !mayLink(source) {
		return nil, nil
	}
	return parseLinks(source)
}

func parseLinks(source []byte) ([]link, error) {
	root, err := parse(source)
	if err != nil {
		return nil, err
	}
	var links []link
	add := func(target string, offset int) {
		if target = strings.TrimSpace(target); isRelative(target) {
			links = append(links, link{target: target, offset: max(offset, 0)})
		}
	}
	destination := func(written []byte) string { return html.UnescapeString(string(util.UnescapePunctuations(written))) }
	err = ast.Walk(root, func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if !entering {
			return ast.WalkContinue, nil
		}
		switch node := node.(type) {
		case *ast.Link:
			add(destination(node.Destination), node.Pos())
		case *ast.Image:
			add(destination(node.Destination), node.Pos())
		case *ast.RawHTML:
			htmlLinks(source[node.Segments.At(0).Start:node.Segments.At(node.Segments.Len()-1).Stop], node.Segments.At(0).Start, add)
		case *ast.HTMLBlock:
			start, stop := node.Lines().At(0).Start, node.Lines().At(node.Lines().Len()-1).Stop
			htmlLinks(source[start:max(stop, node.ClosureLine.Stop)], start, add)
		}
		return ast.WalkContinue, nil
	})
	place(links, source)
	return links, err
}

// mayLink is false for most text that has no relative link, and much cheaper than parsing it.
func mayLink(source []byte) bool {
	for _, opener := range []string{"](", "]:", "="} {
		for rest := source; ; {
			before, after, found := bytes.Cut(rest, []byte(opener))
			if !found {
				break
			}
			rest = after
			if opener == "=" && !endsInLinkAttribute(before) {
				continue
			}
			target := bytes.TrimLeft(after, " ")
			if opener == "=" && len(target) > 0 && (target[0] == '"' || target[0] == '\'') {
				target = target[1:]
			}
			if !bytes.HasPrefix(target, []byte("http:")) && !bytes.HasPrefix(target, []byte("https:")) {
				return true
			}
		}
	}
	return false
}

var linkAttributes = []string{"href", "src", "srcset", "poster"}

func endsInLinkAttribute(text []byte) bool {
	text = bytes.TrimRight(text, " \t\r\n\f")
	return slices.ContainsFunc(linkAttributes, func(name string) bool {
		return bytes.EqualFold(text[max(len(text)-len(name), 0):], []byte(name))
	})
}

// refuseIfLinked reads on through a file that is too large to parse. Without links it needs no parsing.
func refuseIfLinked(buffer []byte, rest io.Reader) error {
	const overlap = 64
	for ended := false; !mayLink(buffer); {
		if ended {
			return nil
		}
		copy(buffer, buffer[len(buffer)-overlap:])
		n, err := io.ReadFull(rest, buffer[overlap:])
		if ended = err == io.EOF || err == io.ErrUnexpectedEOF; err != nil && !ended {
			return err
		}
		buffer = buffer[:overlap+n]
	}
	return markdown.ErrTooLarge
}

func htmlLinks(markup []byte, offset int, add func(target string, offset int)) {
	for tokens := html.NewTokenizer(bytes.NewReader(markup)); tokens.Next() != html.ErrorToken; {
		start := offset
		offset += len(tokens.Raw())
		token := tokens.Token()
		// GitHub removes these elements.
		if slices.Contains([]string{"script", "link", "base", "iframe"}, token.Data) {
			continue
		}
		for _, attribute := range token.Attr {
			switch {
			case attribute.Key == "srcset" && isRelative(attribute.Val):
				for candidate := range strings.SplitSeq(attribute.Val, ",") {
					target, _, _ := strings.Cut(strings.TrimSpace(candidate), " ")
					add(target, start)
				}
			case slices.Contains(linkAttributes, attribute.Key):
				add(attribute.Val, start)
			}
		}
	}
}

// place sorts links by offset, and gives them their line and column in one pass.
func place(links []link, source []byte) {
	slices.SortStableFunc(links, func(a, b link) int { return a.offset - b.offset })
	line, column, done := 1, 1, 0
	for i := range links {
		passed := source[done:links[i].offset]
		if last := bytes.LastIndexByte(passed, '\n'); last >= 0 {
			line, column, passed = line+bytes.Count(passed, []byte("\n")), 1, passed[last+1:]
		}
		column, done = column+utf8.RuneCount(passed), links[i].offset
		links[i].line, links[i].column = line, column
	}
}
