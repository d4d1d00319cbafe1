// Package suggest finds the name that a user probably meant.
package suggest

import (
	"fmt"
	"strings"

	"github.com/agnivade/levenshtein"
)

// Nearest returns the known name that is closest to name, ignoring case, or "" if none is known.
func Nearest(name string, known []string) string {
	nearest, least := "", 0
	for _, candidate := range known {
		distance := levenshtein.ComputeDistance(strings.ToLower(name), strings.ToLower(candidate))
		if nearest == "" || distance < least {
			nearest, least = candidate, distance
		}
	}
	return nearest
}

// Hint returns `; did you mean "x"?` for the end of a message, or "" if no name is known.
func Hint(name string, known []string) string {
	if nearest := Nearest(name, known); nearest != "" {
		return fmt.Sprintf("; did you mean %q?", nearest)
	}
	return ""
}
