package claim

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"pubcheck/internal/data/document"
	"pubcheck/internal/verify/number"
)

// fold gives the form in which labels are compared: lower case, without footnote marks, and with
// one space for each run of spaces, hyphens and underscores.
func fold(label string) string {
	var folded []byte
	for _, r := range strings.TrimFunc(label, func(r rune) bool { return unicode.IsSpace(r) || document.IsFootnoteMark(r) }) {
		folded = appendFolded(folded, r)
	}
	return string(folded)
}

func appendFolded(folded []byte, r rune) []byte {
	switch {
	case document.IsFootnoteMark(r):
		return folded
	case !isGap(r):
		return utf8.AppendRune(folded, unicode.ToLower(r))
	case len(folded) > 0 && folded[len(folded)-1] == ' ':
		return folded
	}
	return append(folded, ' ')
}

func isGap(r rune) bool {
	return unicode.IsSpace(r) || r == '-' || r == '_' || r == '\u2010' || r == '\u2011'
}

// labelOf spells a value of the query as a label.
func labelOf(value any) string {
	switch value := value.(type) {
	case nil:
		return ""
	case float64:
		return strconv.FormatFloat(value, 'f', -1, 64)
	}
	return fmt.Sprint(value)
}

// labels maps what a document prints, folded, to what the data calls it.
type labels map[string]string

// mergeLabels lets each mapping override those before it.
func mergeLabels(mappings ...map[string]string) labels {
	merged := labels{}
	for _, mapping := range mappings {
		for _, printed := range slices.Sorted(maps.Keys(mapping)) {
			merged[fold(printed)] = mapping[printed]
		}
	}
	return merged
}

// meanings lists what a printed label may stand for: its entry in labels, then itself.
func (l labels) meanings(printed string) []string {
	if meaning, ok := l[fold(printed)]; ok {
		return []string{meaning, printed}
	}
	return []string{printed}
}

// vocabulary holds the ways to print the values of one key column.
type vocabulary struct {
	values    map[string]string // from a spelling to its value, both folded
	spellings []string          // sorted
	numeric   bool
}

func (l labels) vocabulary(values ...any) *vocabulary {
	v := &vocabulary{values: map[string]string{}}
	for _, value := range values {
		_, isNumber := asFloat(value)
		v.numeric = v.numeric || isNumber
		v.values[fold(labelOf(value))] = fold(labelOf(value))
	}
	known := maps.Clone(v.values)
	for printed, meaning := range l {
		if value, ok := known[fold(meaning)]; ok {
			v.values[printed] = value
		}
	}
	v.spellings = slices.Sorted(maps.Keys(v.values))
	return v
}

// resolve gives the folded value that a printed label stands for. A numeric key may be printed in
// any form of its number, such as 0.50 or 1,000.
func (v *vocabulary) resolve(printed string) (string, bool) {
	if value, ok := v.values[fold(printed)]; ok || !v.numeric {
		return value, ok
	}
	n, ok := number.At(printed, 0, nil)
	if !ok || n.End < len(printed) || n.Bound != 0 {
		return "", false
	}
	value, ok := v.values[fold(labelOf(n.Value()))]
	return value, ok
}

// reading is a label at the start of some text.
type reading struct {
	length int
	value  string
}

// readings lists the labels that a text starts with, the longest first.
func (v *vocabulary) readings(text string) []reading {
	var found []reading
	var folded []byte
	for at, r := range text {
		before := len(folded)
		if folded = appendFolded(folded, r); r == '\n' {
			break
		} else if len(folded) == before {
			continue
		}
		i, exact := slices.BinarySearch(v.spellings, string(folded))
		if exact {
			_, size := utf8.DecodeRuneInString(text[at:])
			found = append(found, reading{at + size, v.values[v.spellings[i]]})
		} else if i == len(v.spellings) || !strings.HasPrefix(v.spellings[i], string(folded)) {
			break
		}
	}
	slices.Reverse(found)
	return found
}

// skips reports whether a pattern of the claim's skip matches one of the labels.
func (c *check) skips(printed ...string) bool {
	return slices.ContainsFunc(c.claim.Skip, func(pattern string) bool {
		return slices.ContainsFunc(printed, func(label string) bool {
			return slices.ContainsFunc(c.labels.meanings(label), func(meaning string) bool {
				return matchesWildcard(fold(pattern), fold(meaning))
			})
		})
	})
}

func matchesWildcard(pattern, text string) bool {
	pieces := strings.Split(pattern, "*")
	if len(pieces) == 1 {
		return pattern == text
	}
	text, ok := strings.CutPrefix(text, pieces[0])
	for _, piece := range pieces[1 : len(pieces)-1] {
		if ok {
			_, text, ok = strings.Cut(text, piece)
		}
	}
	return ok && strings.HasSuffix(text, pieces[len(pieces)-1])
}
