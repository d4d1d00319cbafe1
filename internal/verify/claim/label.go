package claim

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"pubcheck/internal/verify/claim/printed"
	"pubcheck/internal/verify/number"
)

// fit is how closely a printed label must match. A loose match counts only where nothing matches exactly.
type fit int

const (
	exact fit = iota // as printed.Fold has it
	loose            // as printed.Plain has it, and without a unit in brackets
)

var fits = []fit{exact, loose}

func (how fit) form(label string) string {
	if how == exact {
		return printed.Fold(label)
	}
	return printed.Plain(label)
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

// wholeNumber reads a text that is one number and nothing else.
func wholeNumber(text string) (number.Number, bool) {
	n, ok := number.At(text, 0, nil)
	return n, ok && n.End == len(text) && n.Bound == 0
}

// looseForms lists the forms in which a label may match loosely.
func looseForms(label string) []string {
	forms := []string{printed.Plain(label)}
	if _, isNumber := wholeNumber(label); isNumber {
		forms = append(forms, printed.Plain(strings.ReplaceAll(label, ",", "")))
	}
	if name, unit := printed.CutUnit(label, nil); unit != "" {
		forms = append(forms, printed.Plain(name))
	}
	return slices.DeleteFunc(forms, func(form string) bool { return form == "" })
}

// unique is a map that forgets a key once it is given two values.
type unique[K comparable] struct {
	values    map[K]string
	ambiguous map[K]bool
}

func (u *unique[K]) put(key K, value string) {
	if u.values == nil {
		u.values, u.ambiguous = map[K]string{}, map[K]bool{}
	}
	if other, ok := u.values[key]; ok && other != value {
		u.ambiguous[key] = true
	}
	u.values[key] = value
}

func (u *unique[K]) get(key K) (string, bool) {
	value, ok := u.values[key]
	return value, ok && !u.ambiguous[key]
}

// labels maps what a document prints to what the data calls it.
type labels struct {
	folded map[string]string
	plain  unique[string]
}

// mergeLabels lets each mapping override those before it.
func mergeLabels(mappings ...map[string]string) labels {
	merged := labels{folded: map[string]string{}}
	for _, mapping := range mappings {
		for _, label := range slices.Sorted(maps.Keys(mapping)) {
			merged.folded[printed.Fold(label)] = mapping[label]
		}
	}
	for label, meaning := range merged.folded {
		merged.plain.put(printed.Plain(label), meaning)
	}
	return merged
}

// meanings lists what a printed label may stand for: its entry in labels, then itself.
func (l labels) meanings(label string, how fit) []string {
	if how == exact {
		if meaning, ok := l.folded[printed.Fold(label)]; ok {
			return []string{meaning, label}
		}
		return []string{label}
	}
	var all []string
	for _, form := range looseForms(label) {
		if meaning, ok := l.plain.get(form); ok {
			all = append(all, meaning)
		}
		all = append(all, form)
	}
	return all
}

// vocabulary holds the ways to print the values of one column. A value is known by its folded label.
type vocabulary struct {
	values    map[string]string // by folded spelling
	spellings []string          // sorted
	numbers   unique[float64]   // a number may be printed in any of its forms, such as 0.50 or 1,000
	plain     unique[string]    // filled on first use
}

func (c *check) vocabularies(rows, columns []int) []*vocabulary {
	all := make([]*vocabulary, len(columns))
	for i, column := range columns {
		v := &vocabulary{values: map[string]string{}}
		for _, row := range rows {
			v.add(c.labelAt(cellRef{row, column}), c.result.Rows[row][column])
		}
		all[i] = v.withLabels(c.labels)
	}
	return all
}

func (c *check) vocabularyOf(ref cellRef) *vocabulary {
	return c.vocabularies([]int{ref.row}, []int{ref.column})[0]
}

func (v *vocabulary) add(label string, value any) {
	folded := printed.Fold(label)
	v.values[folded] = folded
	if amount, ok := asFloat(value); ok {
		v.numbers.put(amount, folded)
	} else if truth := slices.Index([]string{"false", "true"}, folded); truth >= 0 {
		v.numbers.put(float64(truth), folded)
	}
}

func (v *vocabulary) withLabels(l labels) *vocabulary {
	added := map[string]string{}
	for label, meaning := range l.folded {
		if value, ok := v.resolve(meaning, exact); ok {
			added[label] = value
		}
	}
	maps.Copy(v.values, added)
	v.spellings = slices.Sorted(maps.Keys(v.values))
	return v
}

// resolve gives the value that a printed label stands for.
func (v *vocabulary) resolve(label string, how fit) (string, bool) {
	if value, ok := v.values[printed.Fold(label)]; ok {
		return value, true
	}
	if len(v.numbers.values) > 0 {
		if n, ok := wholeNumber(label); ok {
			return v.numbers.get(n.Value())
		}
	}
	if how == exact {
		return "", false
	}
	if v.plain.values == nil {
		for spelling, value := range v.values {
			v.plain.put(printed.Plain(spelling), value)
		}
	}
	for _, form := range looseForms(label) {
		if value, ok := v.plain.get(form); ok {
			return value, true
		}
	}
	return "", false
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
		if r == '\n' {
			break
		}
		before := len(folded)
		folded = printed.AppendFolded(folded, r)
		if len(folded) == before {
			continue
		}
		i, isSpelling := slices.BinarySearch(v.spellings, string(folded))
		if isSpelling {
			_, size := utf8.DecodeRuneInString(text[at:])
			found = append(found, reading{at + size, v.values[v.spellings[i]]})
		} else if i == len(v.spellings) || !strings.HasPrefix(v.spellings[i], string(folded)) {
			break
		}
	}
	slices.Reverse(found)
	if len(v.numbers.values) > 0 {
		if n, ok := number.At(text, 0, nil); ok && n.Bound == 0 {
			if value, ok := v.numbers.get(n.Value()); ok {
				found = append(found, reading{n.End, value})
			}
		}
	}
	return found
}

// numberWords gives the labels that stand for numbers, such as four or ✓, each with its number as the value.
func (l labels) numberWords() *vocabulary {
	v := &vocabulary{values: map[string]string{}}
	for label, meaning := range l.folded {
		if _, ok := wholeNumber(meaning); ok && printed.NoValue(label) {
			v.values[label] = meaning
		}
	}
	return v.withLabels(labels{})
}

// skips reports whether a pattern of the claim's skip matches one of the labels.
func (c *check) skips(labels ...string) bool {
	for _, how := range []fit{exact, loose} {
		if c.skipForms[how] == nil {
			c.skipForms[how] = make([]string, len(c.claim.Skip))
			for i, pattern := range c.claim.Skip {
				c.skipForms[how][i] = how.form(pattern)
			}
		}
		for i := 0; i < len(labels) && len(c.claim.Skip) > 0; i++ {
			for _, meaning := range c.labels.meanings(labels[i], how) {
				form := how.form(meaning)
				if slices.ContainsFunc(c.skipForms[how], func(pattern string) bool { return matchesWildcard(pattern, form) }) {
					return true
				}
			}
		}
	}
	return false
}

// skipsLine also tries the labels together, and the title of their group.
func (c *check) skipsLine(labels []string, group string) bool {
	return c.skips(labels...) || c.skips(strings.Join(labels, " ")) || group != "" && c.skips(group)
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
