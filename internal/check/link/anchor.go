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

	"pubcheck/internal/data/document"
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
		return fault{rule: anchorRule, reason: "names no heading or anchor of that page" + r.hint(anchor, anchors)}
	case visible(anchor):
		return fault{}
	default:
		// The link still opens the right page.
		return fault{rule: caseRule, reason: fmt.Sprintf("spells the anchor %q in another letter case", found), isMinor: true}
	}
}

// isBuiltIn recognises the anchors that browsers and GitHub add: the top, the README's box, a line, a footnote.
func isBuiltIn(anchor string) bool {
	line := anchor[0] == 'L' && len(anchor) > 1 && strings.Trim(anchor, "LC-0123456789") == ""
	box := anchor == "readme" || strings.HasSuffix(anchor, "-ov-file")
	return line || box || strings.EqualFold(anchor, "top") || strings.HasPrefix(anchor, "fn-")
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

// anchorsOf returns the anchors of a Markdown page: those that GitHub gives to headings, and the ids in its HTML.
func anchorsOf(source []byte) ([]string, error) {
	links, err := document.ReadLinks(string(source))
	var anchors []string
	repeats := map[string]int{}
	for _, heading := range links.Headings {
		anchors = append(anchors, unique(slug(heading), repeats))
		// Site generators take "Title {#name}" for an anchor of that name.
		if _, custom, found := strings.Cut(heading, "{#"); found {
			anchors = append(anchors, strings.TrimRight(custom, "} "))
		}
	}
	for _, id := range links.IDs {
		// GitHub writes these in lower case, and other viewers as they are.
		anchors = append(anchors, id, strings.ToLower(id))
	}
	return anchors, err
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
