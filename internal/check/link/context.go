package link

import (
	"io/fs"
	"path"
	"slices"
	"strings"
)

// isForgePage recognises ../../issues and its like, which climb out of the file view to another page
// of the repository on GitHub or GitLab.
func isForgePage(page, written string) bool {
	first, _, _ := strings.Cut(strings.TrimLeft(written, "./"), "/")
	climbs := strings.HasPrefix(path.Join(path.Dir(page), written), "../") || strings.HasPrefix(page, ".github/")
	return climbs && slices.Contains([]string{
		"-", "actions", "archive", "blob", "commit", "commits", "compare", "discussions", "graphs", "issues", "labels",
		"milestone", "milestones", "projects", "pull", "pulls", "raw", "releases", "security", "tags", "tree", "wiki",
	}, first)
}

// submodules reads the paths of git's submodules. A release without that file has none.
func submodules(release fs.FS) (paths []string) {
	if info, err := fs.Stat(release, ".gitmodules"); err != nil || !info.Mode().IsRegular() || info.Size() > 1<<20 {
		return nil
	}
	text, _ := fs.ReadFile(release, ".gitmodules") // the driver lists a file that cannot be read
	for line := range strings.Lines(string(text)) {
		if key, value, _ := strings.Cut(line, "="); strings.TrimSpace(key) == "path" {
			paths = append(paths, path.Clean(strings.Trim(value, "\" \t\r\n")))
		}
	}
	return paths
}

// inAbsentSubmodule reports whether a path leads into a submodule that is not checked out, as in most CI jobs.
func (r *resolver) inAbsentSubmodule(name string) bool {
	return slices.ContainsFunc(r.submodules, func(folder string) bool {
		return strings.HasPrefix(name+"/", folder+"/") && len(r.folder(folder).all) == 0
	})
}

// isCopied reports whether a page is someone else's, a model's output, a fixture or a template, whose links are meant for another place.
func isCopied(page string) bool {
	isTemplate := strings.HasPrefix(page, ".github/") && strings.Contains(strings.ToLower(page), "_template")
	return isTemplate || slices.ContainsFunc(strings.Split(path.Dir(page), "/"), func(folder string) bool {
		return slices.Contains(copiedFolders, folder) || (slices.Contains(outputFolders, folder) && !isReadme(path.Base(page)))
	})
}

var (
	copiedFolders = []string{"vendor", "third_party", "node_modules", "testdata", "fixtures"}
	outputFolders = []string{"prediction", "predictions", "generations", "completions", "responses", "transcripts", "trajectories"}
)

// isCrossReference recognises #fig:name and its like, which Pandoc's filters resolve and GitHub cannot.
func isCrossReference(target string) bool {
	kind, _, found := strings.Cut(target, ":")
	return found && slices.Contains([]string{"#fig", "#tbl", "#eq", "#sec", "#lst"}, kind)
}

// isSiteSource reports whether a site generator builds the page. Generators add pages and anchors,
// and have other rules for paths, so only their own build can call a link broken for sure.
func (r *resolver) isSiteSource(page string) bool {
	// The repository's front page is read on GitHub whatever else is built from it.
	if isReadme(page) {
		return false
	}
	markers := []string{
		"_config.yml", "mkdocs.yml", "mkdocs.yaml", "book.toml", "conf.py", "_quarto.yml", "_toc.yml",
		"_toctree.yml", "myst.yml", "hugo.toml", "hugo.yaml", "docusaurus.config.js", "docusaurus.config.ts",
		".vitepress", ".vuepress", "_index.md", "_pkgdown.yml", "make.jl", "_sidebar.md",
	}
	for folder := path.Dir(page); ; folder = path.Dir(folder) {
		entries := r.folder(folder)
		if slices.ContainsFunc(markers, func(marker string) bool { return entries.exact[marker] }) {
			return true
		}
		if folder == path.Dir(folder) {
			return false
		}
	}
}

func isReadme(name string) bool {
	return isMarkdown(name) && strings.EqualFold(strings.TrimSuffix(name, path.Ext(name)), "readme")
}

// isSitePath recognises /guide/install in a page that is built into a site elsewhere: no extension,
// and a first folder that the release does not have.
func (r *resolver) isSitePath(page, target string) bool {
	target, _, _ = strings.Cut(target, "#")
	rest, fromRoot := strings.CutPrefix(target, "/")
	first, _, _ := strings.Cut(rest, "/")
	return fromRoot && !isReadme(page) && path.Ext(target) == "" && r.folder(".").find(first) == ""
}

// isBuilt reports whether a site's link may be to what its generator makes: a path from the site's
// root, which is not ours, or a page that has a source here.
func (r *resolver) isBuilt(page, written string) bool {
	if strings.HasPrefix(written, "/") {
		return true
	}
	// Many generators serve guide.md as guide/, which puts its links one folder deeper.
	for _, from := range []string{path.Dir(page), page} {
		stem := strings.TrimSuffix(path.Join(from, written), ".html")
		for _, ending := range []string{"", ".md", ".mdx", ".rst", ".ipynb", ".qmd"} {
			if _, missing := r.lookUp(stem + ending); missing == "" {
				return true
			}
		}
	}
	return false
}
