package config

import (
	"io/fs"
	"reflect"
	"slices"
	"strings"

	"pubcheck/internal/data/yaml"
	"pubcheck/internal/files/glob"
)

// Globs are patterns for paths that start at the folder's root; ** spans folders.
type Globs []string

// Match reports whether a pattern matches the path, or a folder or archive that holds it.
func (g Globs) Match(name string) bool {
	return slices.ContainsFunc(g, func(pattern string) bool { return glob.Covers(pattern, name) })
}

func (g *Globs) bind(node *yaml.Node, key string) error {
	if err := bindList(node, reflect.ValueOf(g).Elem(), key); err != nil {
		return err
	}
	for i, written := range *g {
		// People write /results, as in .gitignore.
		pattern := glob.Clean(strings.TrimPrefix(glob.Clean(written), "/"))
		if !fs.ValidPath(pattern) || pattern == "." {
			return yaml.ErrorAt(node.Line, "%s: %q must name files inside the folder; ** is all of them", key, written)
		}
		if err := glob.Check(pattern); err != nil {
			return yaml.ErrorAt(node.Line, "%s: %q %v", key, written, err)
		}
		(*g)[i] = pattern
	}
	return nil
}
