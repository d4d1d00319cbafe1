package compose

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"pubcheck/internal/verify/claim/printed"
	"pubcheck/internal/verify/trace/catalog"
)

// labelColumns finds for each label a constant, or a key whose values it stands for. It fails if there is none.
func (w *writer) labelColumns(set []*resultRow, keys []int) (columns []string, ok bool) {
	meanings, labels := maps.Clone(w.meanings), maps.Clone(w.labels)
	for i, first := range set[0].labels {
		if !slices.ContainsFunc(set, func(row *resultRow) bool { return row.labels[i] != first }) {
			// Rows elsewhere in the query may have given this label a meaning.
			meaning := cmp.Or(labels[first], first)
			if known, isKnown := meanings[printed.Fold(first)]; isKnown && known != printed.Fold(meaning) {
				return nil, false
			}
			columns, meanings[printed.Fold(first)] = append(columns, catalog.QuoteText(meaning)), printed.Fold(meaning)
			continue
		}
		best, mostSame := -1, -1
		for _, key := range keys {
			if same, ok := standsFor(set, i, key, meanings); ok && same > mostSame {
				best, mostSame = key, same
			}
		}
		if best < 0 {
			return nil, false
		}
		for _, row := range set {
			label, value := row.labels[i], row.conditions[best].values[0].Text
			meanings[printed.Fold(label)] = printed.Fold(value)
			if !spells(label, row.conditions[best].values[0]) {
				labels[label] = value
			}
		}
		columns = append(columns, catalog.QuoteName(set[0].conditions[best].column))
	}
	w.meanings, w.labels = meanings, labels
	return columns, true
}

// spells reports whether the verifier takes a label to mean a value without being told.
func spells(label string, value catalog.Value) bool {
	return printed.Fold(label) == printed.Fold(value.Text) || value.IsNumber && strings.ReplaceAll(label, ",", "") == value.Text
}

// standsFor reports whether a label and a key go together one to one, and how often they are the same.
func standsFor(set []*resultRow, label, key int, known map[string]string) (same int, ok bool) {
	valueOf, labelOf := maps.Clone(known), map[string]string{}
	for text, value := range known {
		labelOf[value] = text
	}
	for _, row := range set {
		text, value := printed.Fold(row.labels[label]), printed.Fold(row.conditions[key].values[0].Text)
		otherValue, hasValue := valueOf[text]
		otherText, hasText := labelOf[value]
		if hasValue && otherValue != value || hasText && otherText != text || text == "" {
			return 0, false
		}
		valueOf[text], labelOf[value] = value, text
		if text == value {
			same++
		}
	}
	return same, true
}

// addList pairs labels and keys row by row, where no single key goes with a label.
func (w *writer) addList(set []*resultRow, keys []int) (name string, columns []string) {
	name = "shown"
	if len(w.lists) > 0 {
		name += fmt.Sprint(len(w.lists) + 1)
	}
	for range set[0].labels {
		columns = append(columns, numbered("printed", func(n string) bool {
			return slices.Contains(columns, n) || set[0].scope.from.relation.HasField(n)
		}))
	}
	header := slices.Clone(columns)
	for _, key := range keys {
		header = append(header, catalog.QuoteName(set[0].conditions[key].column))
	}
	var rows []string
	for _, row := range set {
		var values []string
		for _, label := range row.labels {
			meaning := cmp.Or(w.labels[label], label)
			values, w.meanings[printed.Fold(label)] = append(values, catalog.QuoteText(meaning)), printed.Fold(meaning)
		}
		rows = append(rows, "  ("+strings.Join(append(values, literals(row, keys)...), ", ")+")")
	}
	w.lists = append(w.lists, name+"("+strings.Join(header, ", ")+") AS (VALUES\n"+strings.Join(rows, ",\n")+")")
	return name, columns
}

// pair notes the labels that are not the keys that they mean.
func (w *writer) pair(set []*resultRow, keys []int) {
	for _, row := range set {
		var values []string
		for _, key := range keys {
			value := row.conditions[key].values[0]
			if !slices.ContainsFunc(row.labels, func(l string) bool { return spells(l, value) }) {
				values = append(values, value.Text)
			}
		}
		if len(values) > 0 {
			w.paired = append(w.paired, Pair{strings.TrimSpace(strings.Join(row.labels, " ")), strings.Join(values, " ")})
		}
	}
}
