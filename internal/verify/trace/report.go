package trace

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"pubcheck/internal/output"
	"pubcheck/internal/verify/claim"
	"pubcheck/internal/verify/view"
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

func (t *Table) tally() string {
	text := fmt.Sprintf("traced %d of %s", t.OK+t.Mismatch, output.Count(t.Figures, "figure"))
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
			lines.Addf("%s: %s", strings.TrimSpace(t.place()+" "+t.Title), t.tally())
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

// Page puts the explanations above their tables. It shows the documents with a verdict or, if there are none, the first.
func Page(tables []Table, pages []*claim.Page) view.Report {
	report := view.Report{Command: "verify trace", Intro: total(tables) + " " + capital(Caution) + "."}
	report.Pages = slices.DeleteFunc(slices.Clone(pages), func(page *claim.Page) bool {
		return !slices.ContainsFunc(page.Figures, func(f claim.Figure) bool { return f.Status != output.Uncovered })
	})
	if len(report.Pages) == 0 {
		report.Pages = pages[:min(len(pages), 1)]
	}
	for _, t := range tables {
		note := view.Note{Path: t.sheet.Path, Span: t.sheet.Doc.Tables[t.sheet.Index].Span, Title: capital(t.tally())}
		for _, fact := range t.facts() {
			note.Lines = append(note.Lines, capital(fact[0])+": "+fact[1])
		}
		report.Notes = append(report.Notes, note)
	}
	return report
}

func capital(text string) string { return strings.ToUpper(text[:1]) + text[1:] }
