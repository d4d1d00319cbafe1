// Package all lists the checks.
package all

import (
	"pubcheck/internal/check"
)

// Checks returns every check that needs nothing from the command line.
func Checks() []check.Check {
	return []check.Check{
		// One line each; keep them in alphabetical order.
	}
}
