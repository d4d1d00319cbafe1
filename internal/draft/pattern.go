package draft

import (
	"maps"
	"path"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"pubcheck/internal/files/glob"
	"pubcheck/internal/files/unwrap"
	"pubcheck/internal/scan/leak"
)

// patternsFor returns few patterns that match the members and no other of the sorted paths: one for
// all, one for each folder or file name, or else one for each file.
func patternsFor(members, paths []string) []string {
	pattern := generalize(members)
	prefix := pattern[:strings.IndexAny(pattern+"*", "*?")]
	start, _ := slices.BinarySearch(paths, prefix)
	matches := 0
	for _, name := range paths[start:] {
		if !strings.HasPrefix(name, prefix) {
			break
		}
		// A file that only its compression keeps from matching would be reported as left out.
		matchesUnpacked := glob.Covers(unwrap.Uncompressed(pattern), unwrap.Uncompressed(name))
		if (glob.Covers(pattern, name) || matchesUnpacked) && !strings.HasPrefix(path.Base(name), ".") {
			matches++
		}
	}
	if matches == len(members) || len(members) == 1 {
		return []string{pattern}
	}
	var groups map[string][]string
	for _, keyOf := range []func(string) string{withoutDigits, path.Dir, path.Clean} {
		groups = map[string][]string{}
		for _, name := range members {
			groups[keyOf(name)] = append(groups[keyOf(name)], name)
		}
		if len(groups) > 1 {
			break
		}
	}
	var patterns []string
	for _, key := range slices.Sorted(maps.Keys(groups)) {
		patterns = append(patterns, patternsFor(groups[key], paths)...)
	}
	return patterns
}

func withoutDigits(name string) string {
	return strings.Join(strings.FieldsFunc(path.Base(name), unicode.IsDigit), "")
}

// generalize returns a pattern for paths of the same depth, with * where they differ.
func generalize(paths []string) string {
	var columns [][]string
	for _, name := range paths {
		for i, segment := range strings.Split(name, "/") {
			if i == len(columns) {
				columns = append(columns, nil)
			}
			columns[i] = append(columns[i], segment)
		}
	}
	segments := make([]string, len(columns))
	for i, names := range columns {
		segments[i] = generalizeSegment(slices.Compact(names))
	}
	return strings.Join(segments, "/")
}

// generalizeSegment keeps the whole words that names start and end with: run-*.jsonl, fold*.
func generalizeSegment(names []string) string {
	first := names[0]
	if len(names) == 1 {
		return literal(first)
	}
	all := func(holds func(string) bool) bool {
		return !slices.ContainsFunc(names, func(name string) bool { return !holds(name) })
	}
	// A date or number that all share today will differ in the next file.
	firstDigit, lastDigit := strings.IndexAny(first+"0", digits), strings.LastIndexAny(unwrap.Uncompressed(first), digits)
	prefix, suffix := "", ""
	for i := 1; i <= firstDigit; i++ {
		if (isBreak(first[i-1]) || (i == firstDigit && i < len(first))) && all(func(name string) bool { return strings.HasPrefix(name, first[:i]) }) {
			prefix = first[:i]
		}
	}
	for i := len(first) - 1; i >= len(prefix) && i > lastDigit; i-- {
		if isBreak(first[i]) && all(func(name string) bool { return strings.HasSuffix(name[len(prefix):], first[i:]) }) {
			suffix = first[i:]
		}
	}
	return literal(prefix) + "*" + literal(suffix)
}

const digits = "0123456789"

func isBreak(c byte) bool { return strings.IndexByte("-_. ", c) >= 0 }

// literal writes a part of a name for a pattern: with ? for each character that is special there, and
// as * if it would be a leak.
func literal(text string) string {
	if leak.Mask(text) != text {
		return "*"
	}
	return strings.Map(func(r rune) rune {
		if strings.ContainsRune(`*[]{}\`, r) || r == utf8.RuneError || !unicode.IsPrint(r) {
			return '?'
		}
		return r
	}, text)
}
