package release

import (
	"maps"
	"path"
	"slices"
	"strings"

	"pubcheck/internal/config"
	"pubcheck/internal/files/glob"
	"pubcheck/internal/output"
	"pubcheck/internal/scan/leak/email"
)

// These keep an allow list short enough to be read.
const (
	mostSingles      = 20 // up to so many findings of a check that share no domain or login are listed by fingerprint
	mostFilePatterns = 4  // of an entry, for each folder at the root
)

// allowEntries returns a few entries that pass the findings, and as little else as they can.
// With patterns, many addresses at one domain or paths with one login become a value in named files.
// No text that mask would change is written.
func allowEntries(findings []output.Finding, patterns bool, mask func(string) string) []config.Allow {
	var entries []config.Allow
	// An entry for today's files also passes their history, so those go first.
	for _, history := range []bool{false, true} {
		byCheck := map[string][]output.Finding{}
		passes := passedBy(entries)
		for _, f := range findings {
			if f.InHistory() == history && !passes(f) {
				byCheck[f.Check] = append(byCheck[f.Check], f)
			}
		}
		for _, name := range slices.Sorted(maps.Keys(byCheck)) {
			var written []config.Allow
			rest := byCheck[name]
			if patterns {
				written, rest = valueEntry(rest, mask)
			}
			if len(rest) > 0 {
				written = append(written, fingerprintEntry(rest))
			}
			for _, entry := range written {
				entry.Check, entry.History = name, history
				entries = append(entries, entry)
			}
		}
	}
	return entries
}

// passedBy returns a test for the findings that entries of this file's making pass.
func passedBy(entries []config.Allow) func(output.Finding) bool {
	fingerprints, files := map[string]bool{}, map[string]*glob.Set{}
	for _, entry := range entries {
		for _, fingerprint := range entry.Fingerprints {
			fingerprints[fingerprint] = true
		}
		set := glob.NewSet(entry.Files)
		for _, value := range entry.Values {
			files[value] = set
		}
	}
	return func(f output.Finding) bool {
		set := files[valuePattern(f)]
		return fingerprints[f.Fingerprint] || set != nil && set.Covers(f.Path)
	}
}

func fingerprintEntry(findings []output.Finding) config.Allow {
	entry := config.Allow{Rule: findings[0].Rule, Fingerprints: fingerprintsOf(findings)}
	if slices.ContainsFunc(findings, func(f output.Finding) bool { return f.Rule != entry.Rule }) {
		entry.Rule = ""
	}
	return entry
}

func fingerprintsOf(findings []output.Finding) []string {
	return distinct(findings, func(f output.Finding) string { return f.Fingerprint })
}

func distinct[Item any](items []Item, key func(Item) string) []string {
	keys := map[string]bool{}
	for _, item := range items {
		keys[key(item)] = true
	}
	return slices.Sorted(maps.Keys(keys))
}

// valueEntry covers what it can of one check's findings by one entry with value patterns, and returns the rest.
func valueEntry(findings []output.Finding, mask func(string) string) (entry []config.Allow, rest []output.Finding) {
	var covered []output.Finding
	writable := map[string]string{}
	for _, f := range findings {
		if _, known := writable[f.Path]; !known {
			writable[f.Path] = writablePart(f.Path, mask)
		}
		if valuePattern(f) != "" && writable[f.Path] != "" {
			covered = append(covered, f)
		} else {
			rest = append(rest, f)
		}
	}
	values := distinct(covered, valuePattern)
	if len(values) <= mostSingles && len(values) == len(fingerprintsOf(covered)) {
		return nil, findings
	}
	paths := distinct(covered, func(f output.Finding) string { return writable[f.Path] })
	return []config.Allow{{Values: values, Files: filePatterns(paths)}}, rest
}

// valuePattern returns the pattern for a finding's login or domain, or "" if it needs its fingerprint.
func valuePattern(f output.Finding) string {
	switch {
	case !f.HasPublicValue() || strings.ContainsAny(f.Subject(), `*?[]{}/\`):
		return ""
	case f.Check == output.EmailCheck && !email.IsPublicProvider(f.Subject()):
		return "*@" + f.Subject()
	case f.Check == output.PathCheck && f.Rule != "gps-position":
		return f.Subject()
	}
	return ""
}

// writablePart returns a file's path, or the nearest folder (ending in a slash) or archive above it whose name is no leak.
func writablePart(name string, mask func(string) string) string {
	for name != "" && mask(name) != name {
		end := strings.LastIndexAny(strings.TrimSuffix(name, "/"), "/!")
		name = strings.TrimSuffix(name[:end+1], "!")
	}
	return name
}

// filePatterns names the paths, or if they are many the deepest folders that hold them. It never names the root.
func filePatterns(paths []string) (patterns config.Globs) {
	byTop := map[string][]string{}
	for _, name := range paths {
		top, _, isBelow := strings.Cut(name, "/")
		if !isBelow {
			top = "."
		}
		byTop[top] = append(byTop[top], name)
	}
	for _, top := range slices.Sorted(maps.Keys(byTop)) {
		patterns = append(patterns, fewPatterns(byTop[top])...)
	}
	return slices.Compact(slices.Sorted(slices.Values(patterns)))
}

// fewPatterns takes the paths in one folder at the root, or the files of the root itself.
func fewPatterns(paths []string) []string {
	deepest := 1
	for _, name := range paths {
		deepest = max(deepest, strings.Count(name, "/")+1)
	}
	for depth := deepest; depth > 0; depth-- {
		patterns := distinct(paths, func(name string) string { return folderPattern(name, depth) })
		if len(patterns) <= mostFilePatterns {
			return patterns
		}
	}
	return distinct(paths, extensionPattern)
}

// folderPattern names a path, or the folder or archive that holds it at some depth.
func folderPattern(name string, depth int) string {
	steps := strings.SplitN(name, "/", depth+1)
	if len(steps) <= depth {
		return glob.Quote(name)
	}
	folder := strings.Join(steps[:depth], "/")
	if archive, _, isMember := strings.Cut(folder, "!"); isMember {
		return glob.Quote(archive)
	}
	return glob.Quote(folder) + "/**"
}

// extensionPattern names the files at the root that have the extension of one of them.
func extensionPattern(name string) string {
	name, _, _ = strings.Cut(name, "!")
	if path.Ext(name) == "" {
		return glob.Quote(name)
	}
	return "*" + glob.Quote(path.Ext(name))
}
