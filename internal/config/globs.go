package config

import (
	"io/fs"
	"path"
	"reflect"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// Globs are patterns for paths that start at the folder's root; ** spans folders.
type Globs []string

// Match reports whether a pattern matches the path, or a folder or archive that holds it.
func (g Globs) Match(name string) bool {
	for _, pattern := range g {
		pattern = path.Clean(pattern)
		for end := len(name); end > 0; end = strings.LastIndexAny(name[:end], "/!") {
			if pattern == name[:end] || doublestar.MatchUnvalidated(pattern, name[:end]) {
				return true
			}
		}
	}
	return false
}

func (g *Globs) bind(node *Node, key string) error {
	if err := bindList(node, reflect.ValueOf(g).Elem(), key); err != nil {
		return err
	}
	for i, written := range *g {
		// People write results\*.csv on Windows, and /results as in .gitignore.
		pattern := written
		if !strings.ContainsAny(pattern, "/[]{}") {
			pattern = strings.ReplaceAll(pattern, `\`, "/")
		}
		pattern = path.Clean(strings.TrimPrefix(pattern, "/"))
		if !fs.ValidPath(pattern) || pattern == "." {
			return errorAt(node.Line, "%s: %q must name files inside the folder; ** is all of them", key, written)
		}
		if !doublestar.ValidatePattern(pattern) {
			return errorAt(node.Line, "%s: %q has an unclosed [ or {", key, written)
		}
		(*g)[i] = pattern
	}
	return nil
}
