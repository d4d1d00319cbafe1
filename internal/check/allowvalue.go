package check

import (
	"slices"
	"strings"

	"pubcheck/internal/files/glob"
	"pubcheck/internal/output"
)

// valueIndex finds the allow entries whose value patterns match an address, a login or a path.
type valueIndex struct {
	exact map[string][]int // whole values, and *@domain
	wild  []valuePattern
}

type valuePattern struct {
	set    *glob.Set // of the one pattern
	entry  int
	isPath bool // it is for the path around a login
}

// plainValue ignores letter case, and how a path's separators are written and escaped.
func plainValue(text string) string {
	steps := strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return r == '/' || r == '\\' })
	return strings.Join(steps, "/")
}

func (v *valueIndex) add(pattern string, entry int) {
	isPath := strings.ContainsAny(pattern, `/\`)
	pattern = plainValue(pattern)
	if isPath || strings.ContainsAny(strings.TrimPrefix(pattern, "*@"), "*?[{") {
		v.wild = append(v.wild, valuePattern{glob.NewSet([]string{pattern}), entry, isPath})
		return
	}
	if v.exact == nil {
		v.exact = map[string][]int{}
	}
	v.exact[pattern] = append(v.exact[pattern], entry)
}

// matching returns the entries in order. A secret matches none.
func (v *valueIndex) matching(f output.Finding) []int {
	if !f.HasPublicValue() || len(v.exact)+len(v.wild) == 0 {
		return nil
	}
	value, spelling := plainValue(f.Value), plainValue(f.Spelling)
	entries := slices.Clone(v.exact[value])
	if f.Check == output.EmailCheck {
		entries = append(entries, v.exact["*@"+f.Subject()]...)
	}
	for _, pattern := range v.wild {
		text := value
		if pattern.isPath {
			text = spelling
		}
		if text != "" && pattern.set.Covers(text) {
			entries = append(entries, pattern.entry)
		}
	}
	slices.Sort(entries)
	return entries
}
