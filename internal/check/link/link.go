// Package link checks that the relative links and anchors of Markdown files lead somewhere in the
// release. It reads Markdown as GitHub does, and never follows a link to another site.
package link

import (
	"io"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"

	"pubcheck/internal/check"
	"pubcheck/internal/data/document"
	"pubcheck/internal/files/tree"
	"pubcheck/internal/files/unwrap"
	"pubcheck/internal/output"
)

var (
	missingRule = output.Rule{
		Check: "link", Name: "missing-file",
		About: "A relative link or image in Markdown leads to nothing in the release.",
		Remedy: "Correct the path or add the file; one that git ignores is not in the release. " +
			"For anything outside it, link to its full address.",
	}
	anchorRule = output.Rule{
		Check: "link", Name: "missing-anchor",
		About:  "A link in Markdown names an anchor that its target does not have.",
		Remedy: "Use the heading in lower case, without punctuation and with hyphens for spaces.",
	}
	caseRule = output.Rule{
		Check: "link", Name: "letter-case",
		About: "A link in Markdown spells its file or anchor in another letter case, so it works in some places only. " +
			"For an anchor that is a warning.",
		Remedy: "Spell the link as its target is spelt.",
	}
)

// New returns the link check.
func New() check.Check {
	return check.Check{
		Rules: []output.Rule{missingRule, anchorRule, caseRule},
		Start: func(release *check.Release) (check.Examiner, error) {
			var mu sync.Mutex
			found := map[string][]document.Target{}
			return check.Examiner{
				Want: func(file tree.File, part unwrap.Part) func(io.Reader) error {
					if part.Kind != unwrap.Content || part.Member || !isMarkdown(part.Path) {
						return nil
					}
					return func(r io.Reader) error {
						links, err := readLinks(r, file.Size)
						mu.Lock()
						defer mu.Unlock()
						if len(links) > 0 {
							found[part.Path] = links
						}
						return err
					}
				},
				Finish: func() {
					if len(found) == 0 {
						return
					}
					r := newResolver(release)
					for _, name := range slices.Sorted(maps.Keys(found)) {
						for _, l := range found[name] {
							r.check(name, l)
						}
					}
				},
			}, nil
		},
	}
}

func isMarkdown(name string) bool {
	return slices.Contains([]string{".md", ".markdown", ".mdown", ".mkd"}, strings.ToLower(path.Ext(name)))
}
