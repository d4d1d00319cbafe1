package link

import (
	"bytes"
	"io"
	"regexp"
	"slices"
	"strings"
	"sync"

	"pubcheck/internal/data/document"
	"pubcheck/internal/data/document/markdown"
)

var scheme = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(?:[A-Za-z][A-Za-z0-9+.-]*:|//)`) })

// isRelative leaves out other sites, and the placeholders of templates, which only a build can resolve.
func isRelative(target string) bool {
	return target != "" && !scheme().MatchString(target) &&
		!strings.Contains(target, "{{") && !strings.Contains(target, "{%") && !strings.Contains(target, "${")
}

// readLinks returns the relative links of a Markdown file, in order.
func readLinks(r io.Reader, likelySize int64) ([]document.Target, error) {
	content := bytes.NewBuffer(make([]byte, 0, min(likelySize, markdown.MaxSize)+bytes.MinRead))
	if _, err := content.ReadFrom(io.LimitReader(r, markdown.MaxSize+1)); err != nil {
		return nil, err
	}
	source := content.Bytes()
	if len(source) > markdown.MaxSize {
		return nil, refuseIfLinked(source, r)
	}
	if !mayLink(source) {
		return nil, nil
	}
	return parseLinks(source)
}

func parseLinks(source []byte) ([]document.Target, error) {
	links, err := document.ReadLinks(string(source))
	return slices.DeleteFunc(links.Targets, func(target document.Target) bool { return !isRelative(target.URL) }), err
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

func endsInLinkAttribute(text []byte) bool {
	text = bytes.TrimRight(text, " \t\r\n\f")
	return slices.ContainsFunc(document.LinkAttributes, func(name string) bool {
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
		ended = err == io.EOF || err == io.ErrUnexpectedEOF
		if err != nil && !ended {
			return err
		}
		buffer = buffer[:overlap+n]
	}
	return markdown.ErrTooLarge
}
