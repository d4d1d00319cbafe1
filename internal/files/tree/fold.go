package tree

import (
	"strings"

	"golang.org/x/text/unicode/norm"
)

// FoldName gives one spelling to the names that Windows or macOS take for the same file:
// those that differ in letter case, or in how an accent is encoded.
func FoldName(name string) string { return strings.ToUpper(norm.NFC.String(name)) }
