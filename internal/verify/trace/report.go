package trace

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"pubcheck/internal/output"
)

// Text shows this many tables in full, besides all with a mismatch, and names this many without a source.
const mostExplained, mostUnexplained = 30, 10

// Mask passes every text that may come from the user's files through mask.
func (t *Table) Mask(mask func(string) string) {
	t.Path, t.Title = mask(t.Path), mask(t.Title)
	output.MaskAll(mask, t.Siblings)
	output.MaskAll(mask, t.Untraced)
	for i := range t.Sources {
		s := &t.Sources[i]
		s.Query, s.SQL = mask(s.Query), mask(s.SQL)
		output.MaskAll(mask, s.Files)
		output.MaskAll(mask, s.Summaries)
		labels := map[string]string{}
		for _, printed := range slices.Sorted(maps.Keys(s.Labels)) {
			labels[mask(printed)] = mask(s.Labels[printed])
		}
		s.Labels = labels
	}
}

func (t *Table) place() string { return fmt.Sprintf("%s:%d", t.Path, t.Line) }

func (t *Table) headline() string {
	text := fmt.Sprintf("%s: traced %d of %s", strings.TrimSpace(t.place()+" "+t.Title), t.OK+t.Mismatch, output.Count(t.Figures, "figure"))
	if t.Mismatch > 0 {
		text += fmt.Sprintf(", %d in disagreement", t.Mismatch)
	}
	if t.Claimed > 0 {
		text += fmt.Sprintf("; your claims cover %d", t.Claimed)
	}
	return text
}

// facts gives pairs of a word and what there is to say under it.
func (t *Table) facts() (facts [][2]string) {
	const mostFiles, mostItems, mostSources = 3, 5, 6
	add := func(word, text string) {
		if text != "" {
			facts = append(facts, [2]string{word, text})
		}
	}
	for _, s := range t.Sources[:min(len(t.Sources), mostSources)] {
		add("files", firstOf(s.Files, mostFiles))
		add("query", s.Query)
		var pairs []string
		for _, printed := range slices.Sorted(maps.Keys(s.Labels)) {
			pairs = append(pairs, fmt.Sprintf("%q = %s", printed, s.Labels[printed]))
		}
		add("labels", firstOf(pairs, mostItems))
		basis := "recomputed from rows"
		if s.Stored == s.Figures {
			basis = "stored values only, not recomputed from rows"
		} else if s.Stored > 0 {
			basis += ", but only stored values under " + firstOf(s.Summaries, mostItems)
		}
		add("evidence", fmt.Sprintf("%s (chance 1 in 10^%d); %s", strength(s.Evidence), s.Evidence, basis))
	}
	if more := len(t.Sources) - mostSources; more > 0 {
		add("and", output.Count(more, "more source"))
	}
	if len(t.Siblings) > 0 {
		add("siblings", "other values are in "+firstOf(t.Siblings, mostFiles))
	}
	add("untraced", firstOf(t.Untraced, mostItems))
	return facts
}

func strength(evidence int) string {
	const strong, veryStrong = 6, 12
	switch {
	case evidence >= veryStrong:
		return "very strong"
	case evidence >= strong:
		return "strong"
	}
	return "fair"
}

// unexplained names the tables for which nothing was found, or gives "".
func unexplained(tables []Table) string {
	var places []string
	for _, t := range tables {
		if len(t.Sources) == 0 && t.Claimed == 0 {
			places = append(places, t.place())
		}
	}
	if len(places) == 0 {
		return ""
	}
	return fmt.Sprintf("No source was found for %s: %s", output.Count(len(places), "table"), firstOf(places, mostUnexplained))
}

func total(tables []Table) string {
	traced, open := 0, 0
	for _, t := range tables {
		traced, open = traced+t.OK+t.Mismatch, open+t.Figures-t.Claimed
	}
	text := fmt.Sprintf("Traced %d of %s in %s", traced, output.Count(open, "figure"), output.Count(len(tables), "table"))
	if slices.ContainsFunc(tables, func(t Table) bool { return t.Claimed > 0 }) {
		text += ", leaving out those that have a claim"
	}
	return text + "."
}

// Text explains the tables for a terminal.
func Text(tables []Table) (lines output.Lines) {
	shown, hidden := 0, 0
	for _, t := range tables {
		switch {
		case len(t.Sources) == 0:
		case shown >= mostExplained && t.Mismatch == 0:
			hidden++
		default:
			shown++
			lines.Addf("%s", t.headline())
			for _, fact := range t.facts() {
				lines.Addf("  %-9s %s", fact[0], fact[1])
			}
			lines.Addf("")
		}
	}
	if hidden > 0 {
		lines.Addf("The sources of %s are in --format json and --format html.", output.Count(hidden, "more table"))
	}
	if text := unexplained(tables); text != "" {
		lines.Addf("%s", text)
	}
	if len(tables) > 0 {
		lines.Addf("%s", total(tables))
		lines.Addf("")
	}
	return lines
}

// Paragraphs explains each table in one paragraph.
func Paragraphs(tables []Table) (paragraphs []string) {
	for _, t := range tables {
		if len(t.Sources) == 0 {
			continue
		}
		text := t.headline() + "."
		for _, fact := range t.facts() {
			text += fmt.Sprintf(" %s%s: %s.", strings.ToUpper(fact[0][:1]), fact[0][1:], fact[1])
		}
		paragraphs = append(paragraphs, text)
	}
	if text := unexplained(tables); text != "" {
		paragraphs = append(paragraphs, text)
	}
	return paragraphs
}
