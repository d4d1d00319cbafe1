package config

import (
	"path"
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
