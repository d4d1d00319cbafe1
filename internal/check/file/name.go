package file

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"pubcheck/internal/output"
)

var (
	clashRule = output.Rule{
		Check: "file", Name: "name-clash",
		About: "Two names in one folder differ only in letter case or in the encoding of an accent, so Windows " +
			"or macOS keeps only one.",
		Remedy: "Rename one of them.",
	}
	nameRule = output.Rule{
		Check: "file", Name: "unportable-name",
		About:  "A file or folder has a name that cannot exist on Windows or macOS, so cloning or unpacking fails there.",
		Remedy: "Rename it.",
	}
)

func clash(name, other string) string {
	if norm.NFC.String(name) == norm.NFC.String(other) {
		return "another name in this folder differs only in how an accent is encoded; on macOS the two are one"
	}
	return fmt.Sprintf("the name differs from %q only in letter case; on Windows and macOS the two are one", other)
}

// unportable says why one element of a path cannot exist everywhere, or returns "".
func unportable(name string) string {
	forbidden := strings.IndexFunc(name, isForbidden)
	stem, _, _ := strings.Cut(name, ".")
	stem = strings.TrimRight(stem, " ")
	switch {
	case !utf8.ValidString(name):
		return "the name is not UTF-8, which macOS demands"
	case forbidden >= 0:
		return fmt.Sprintf("Windows allows no %q in a name", name[forbidden])
	case strings.HasSuffix(name, ".") || strings.HasSuffix(name, " "):
		return "Windows allows no dot or space at the end of a name"
	case isDevice(strings.ToUpper(stem)):
		return fmt.Sprintf("Windows reserves the name %s for a device, whatever its extension", stem)
	}
	return ""
}

func isForbidden(r rune) bool {
	switch r {
	case '<', '>', ':', '"', '\\', '|', '?', '*':
		return true
	}
	return r < ' '
}

func isDevice(stem string) bool {
	if strings.HasPrefix(stem, "COM") || strings.HasPrefix(stem, "LPT") {
		return utf8.RuneCountInString(stem) == 4 && strings.Contains("123456789¹²³", stem[3:])
	}
	return slices.Contains([]string{"CON", "PRN", "AUX", "NUL", "CONIN$", "CONOUT$"}, stem)
}
