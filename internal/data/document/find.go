package document

import (
	"io/fs"
	"regexp"
	"slices"
	"sync"
)

// Found sorts the files of a release that are documents by their names. JSON counts as data.
type Found struct {
	// Main are read on their own: Markdown, HTML, notebooks, and LaTeX with a document environment.
	Main []string
	// Fragments are the other LaTeX files. Most are among the Files of a main document; one that is
	// not, such as a generated table, can be opened too.
	Fragments []string
	// Unreadable are those that Open refuses, such as a PDF.
	Unreadable []string
}

var latexPatterns = sync.OnceValue(func() (p struct{ class, part *regexp.Regexp }) {
	p.class = regexp.MustCompile(`(?m)^[^%\n]*\\(?:document(?:class|style)\b|begin\s*\{document\})`)
	p.part = regexp.MustCompile(`(?m)^[^%\n]*\\documentclass\s*(?:\[[^\]]*\])?\s*\{(?:subfiles|standalone)\}`)
	return p
})

// Find picks the documents among some paths of a release.
func Find(fsys fs.FS, names []string) Found {
	var found Found
	for _, name := range slices.Sorted(slices.Values(names)) {
		format, known := formatNamed(name)
		switch {
		case unreadable[extensionOf(name)] != "":
			found.Unreadable = append(found.Unreadable, name)
		case format == LaTeX && isFragment(fsys, name):
			found.Fragments = append(found.Fragments, name)
		case known && format != JSON:
			found.Main = append(found.Main, name)
		}
	}
	return found
}

// isFragment leaves a file that cannot be read to Open, which says why.
func isFragment(fsys fs.FS, name string) bool {
	file, err := readFile(fsys, name)
	return err == nil && (!latexPatterns().class.MatchString(file.text) || latexPatterns().part.MatchString(file.text))
}
