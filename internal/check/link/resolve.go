package link

import (
	"fmt"
	"io/fs"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"pubcheck/internal/check"
	"pubcheck/internal/data/document"
	"pubcheck/internal/files/tree"
	"pubcheck/internal/output"
	"pubcheck/internal/text/suggest"
)

// resolver follows links through the release. It lists each folder, and reads each target's anchors, at most once.
type resolver struct {
	release *check.Release
	folders map[string]*names
	pages   map[string]*names
	// submodules are the paths that .gitmodules lists.
	submodules []string
	// comparisons is what is left of the work that suggestions may take.
	comparisons int
}

// names are the entries of a folder or the anchors of a page.
type names struct {
	all    []string
	exact  map[string]bool
	folded map[string]string
}

func newNames(all []string) *names {
	n := &names{all, make(map[string]bool, len(all)), make(map[string]string, len(all))}
	for _, name := range slices.Backward(all) {
		n.exact[name], n.folded[tree.FoldName(name)] = true, name
	}
	return n
}

// find returns the name as it is spelt here, or "".
func (n *names) find(name string) string {
	if n.exact[name] {
		return name
	}
	return n.folded[tree.FoldName(name)]
}

func newResolver(release *check.Release) *resolver {
	const maxComparisons = 500_000
	return &resolver{release, map[string]*names{}, map[string]*names{}, submodules(release.FS), maxComparisons}
}

// fault is why a link does not resolve. Its zero value is a link that does.
type fault struct {
	rule    output.Rule
	reason  string
	isMinor bool
}

func (r *resolver) check(page string, l document.Target) {
	f := r.follow(page, l.URL)
	if f.reason == "" {
		return
	}
	severity := output.Error
	mayBeBuilt := isCrossReference(l.URL) || (r.isSiteSource(page) && (f.rule == anchorRule || !isMarkdown(l.URL)))
	if f.isMinor || mayBeBuilt || r.isSitePath(page, l.URL) || isCopied(page) {
		severity = output.Warning
	}
	message := fmt.Sprintf("the link to %.200q %s", l.URL, f.reason)
	r.release.Report(f.rule.Finding(severity, page, l.URL, message).At(l.Line, l.Column, ""))
}

func (r *resolver) follow(page, target string) fault {
	written, anchor, _ := strings.Cut(target, "#")
	written, query, _ := strings.Cut(written, "?")
	written, anchor = unescape(written), unescape(anchor)
	name := page
	if strings.HasPrefix(written, "/") {
		name = path.Join(".", path.Clean(written))
	} else if written != "" {
		name = path.Join(path.Dir(page), written)
	}

	spelt, missing := r.lookUp(name)
	switch {
	case missing == "" && spelt != name:
		return fault{rule: caseRule, reason: fmt.Sprintf("spells %q in another letter case or Unicode form", spelt)}
	case missing != ".." && name != page && r.release.Config.Exclude.Match(name):
		return fault{rule: missingRule, reason: "leads to a file that the configuration excludes from the release"}
	case missing == "" && !r.exists(name):
		return fault{rule: missingRule, reason: "leads to a symbolic link whose target is not in the release"}
	case missing == "" && (anchor == "" || strings.Contains(query, "plain=1")):
		return fault{}
	case missing == "":
		return r.followAnchor(name, anchor)
	case isForgePage(page, written), r.inAbsentSubmodule(name), missing == ".." && !r.release.Whole:
		return fault{}
	case r.isSiteSource(page) && !isMarkdown(name) && r.isBuilt(page, written):
		return fault{}
	}
	return fault{rule: missingRule, reason: r.explain(written, spelt, missing)}
}

func (r *resolver) exists(name string) bool {
	_, err := fs.Stat(r.release.FS, name)
	return err == nil
}

func unescape(text string) string {
	if plain, err := url.PathUnescape(text); err == nil {
		return plain
	}
	return text
}

// lookUp follows a path as far as it goes, ignoring case. It returns that much as the release spells
// it, and the first element that is missing.
func (r *resolver) lookUp(name string) (spelt, missing string) {
	spelt = "."
	if name == "." {
		return spelt, ""
	}
	for element := range strings.SplitSeq(name, "/") {
		found := r.folder(spelt).find(element)
		if found == "" {
			return spelt, element
		}
		spelt = path.Join(spelt, found)
	}
	return spelt, ""
}

func (r *resolver) folder(name string) *names {
	if r.folders[name] == nil {
		entries, _ := fs.ReadDir(r.release.FS, name) // what is no folder has no entries
		all := make([]string, len(entries))
		for i, entry := range entries {
			all[i] = entry.Name()
		}
		r.folders[name] = newNames(all)
	}
	return r.folders[name]
}

func (r *resolver) explain(written, folder, missing string) string {
	first, _, _ := strings.Cut(written, "/")
	switch {
	case missing == "..":
		return "leads out of the release"
	case strings.Contains(written, `\`):
		return "has a backslash; links take / on every system"
	case strings.HasPrefix(first, "www.") || slices.Contains([]string{".com", ".org", ".net", ".edu", ".io"}, path.Ext(first)):
		return "is read as a file; start it with https:// or mailto:"
	}
	return "leads to nothing in the release" + r.hint(missing, r.folder(folder))
}

// hint suggests a name only if it is near: most broken links have no successor.
func (r *resolver) hint(name string, known *names) string {
	const longestName = 200
	r.comparisons -= len(known.all)
	if r.comparisons < 0 || len(name) > longestName {
		return ""
	}
	nearest := suggest.Nearest(name, known.all)
	if nearest == "" || 3*levenshtein.ComputeDistance(strings.ToLower(name), strings.ToLower(nearest)) > len(name) {
		return ""
	}
	return fmt.Sprintf("; did you mean %q?", nearest)
}
