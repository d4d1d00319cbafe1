package link

import (
	"fmt"
	"io"
	"io/fs"
	"path"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/net/html"

	"pubcheck/internal/data/document/markdown"
	"pubcheck/internal/files/unwrap"
)

// followAnchor looks for an anchor in a Markdown file, or in the README that a folder shows.
// Those of other files are left alone: a viewer or a script makes them.
func (r *resolver) followAnchor(name, anchor string) fault {
	if !isMarkdown(name) {
		entries := r.folder(name).all
		readme := slices.IndexFunc(entries, isReadme)
		if readme < 0 {
			return fault{}
		}
		name = path.Join(name, entries[readme])
	}
	anchors := r.anchors(name)
	anchor, _, _ = strings.Cut(strings.TrimPrefix(anchor, "user-content-"), ":~:")
	if anchors == nil || anchor == "" || isBuiltIn(anchor) {
		return fault{}
	}
	switch found := anchors.find(visible(anchor)); found {
	case "":
		return fault{anchorRule, "names no heading or anchor of that page" + r.hint(anchor, anchors)}
	case visible(anchor):
		return fault{}
	default:
		return fault{caseRule, fmt.Sprintf("spells the anchor %q in another letter case", found)}
	}
}

// isBuiltIn recognises the anchors that browsers and GitHub add: the top, the README's box, a line, a footnote.
func isBuiltIn(anchor string) bool {
	line := anchor[0] == 'L' && len(anchor) > 1 && strings.Trim(anchor, "LC-0123456789") == ""
	return line || strings.EqualFold(anchor, "top") || anchor == "readme" || strings.HasSuffix(anchor, "-ov-file") || strings.HasPrefix(anchor, "fn-")
}

// visible drops the selector that follows many emoji. It stays in GitHub's anchor, where nobody can see it.
func visible(anchor string) string { return strings.ReplaceAll(anchor, "\ufe0f", "") }

// anchors returns nil for a page that cannot be read, and lists it as unread.
func (r *resolver) anchors(page string) *names {
	anchors, known := r.pages[page]
	if known {
		return anchors
	}
	all, err := r.readAnchors(page)
	if err != nil {
		r.release.Unread(page, "its anchors were not checked: "+err.Error())
	} else {
		for i := range all {
			all[i] = visible(strings.TrimPrefix(all[i], "user-content-"))
		}
		anchors = newNames(all)
	}
	r.pages[page] = anchors
	return anchors
}

// readAnchors reads a page again, since few are targets and keeping them all would cost their size in memory.
func (r *resolver) readAnchors(page string) ([]string, error) {
	if info, err := fs.Stat(r.release.FS, page); err != nil || !info.Mode().IsRegular() {
		return nil, nil // a folder or a pipe has no anchors
	}
	content, err := unwrap.OpenFile(r.release.FS.Open(page))
	if err != nil {
		return nil, err
	}
	defer func() { _ = content.Close() }()
	source, err := io.ReadAll(io.LimitReader(content, markdown.MaxSize+1))
	if err != nil {
		return nil, err
	}
	return anchorsOf(source)
}

// anchorsOf returns the anchors of a Markdown page in order: those that GitHub gives to headings, and
// the ids and names in its HTML. Reading them from the rendered page treats both kinds of heading alike.
func anchorsOf(source []byte) ([]string, error) {
	page, err := render(source)
	if err != nil {
		return nil, err
	}
	var anchors []string
	var heading *strings.Builder
	repeats := map[string]int{}
	for tokens := html.NewTokenizer(page); tokens.Next() != html.ErrorToken; {
		token := tokens.Token()
		for _, attribute := range token.Attr {
			if attribute.Key == "id" || attribute.Key == "name" {
				// GitHub writes these in lower case, and other viewers as they are.
				anchors = append(anchors, attribute.Val, strings.ToLower(attribute.Val))
			}
		}
		isHeading := len(token.Data) == 2 && token.Data[0] == 'h' && token.Data[1] >= '1' && token.Data[1] <= '6'
		switch {
		case token.Type == html.TextToken && heading != nil:
			heading.WriteString(token.Data)
		case token.Type == html.StartTagToken && isHeading:
			heading = new(strings.Builder)
		case token.Type == html.StartTagToken && token.Data != "script" && token.Data != "style":
			// A <title> or <textarea> that is named in prose must not swallow the headings after it.
			tokens.NextIsNotRawText()
		case token.Type == html.EndTagToken && isHeading && heading != nil:
			anchors = append(anchors, unique(slug(heading.String()), repeats))
			// Site generators take "Title {#name}" for an anchor of that name.
			if _, custom, found := strings.Cut(heading.String(), "{#"); found {
				anchors = append(anchors, strings.TrimRight(custom, "} "))
			}
			heading = nil
		}
	}
	return anchors, nil
}

// slug is GitHub's anchor for the text of a heading.
func slug(heading string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == ' ':
			return '-'
		case r == '-' || unicode.In(r, unicode.Letter, unicode.Mark, unicode.Nd, unicode.Nl, unicode.Pc):
			return unicode.ToLower(r)
		}
		return -1
	}, heading)
}

// unique numbers a repeated anchor as GitHub does: name, name-1, name-2.
func unique(name string, repeats map[string]int) string {
	anchor := name
	for _, taken := repeats[anchor]; taken; _, taken = repeats[anchor] {
		repeats[name]++
		anchor = name + "-" + strconv.Itoa(repeats[name])
	}
	repeats[anchor] = 0
	return anchor
}
