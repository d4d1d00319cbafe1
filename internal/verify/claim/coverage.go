package claim

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"pubcheck/internal/data/document"
	"pubcheck/internal/output"
	"pubcheck/internal/verify/claim/printed"
	"pubcheck/internal/verify/number"
)

// uncovered lists the numbers that look like figures and lie outside some merged spans.
func uncovered(doc *document.Document, taken []document.Span, units map[string]float64) []Figure {
	var figures []Figure
	for _, n := range printed.Figures(doc, units) {
		if !overlaps(taken, digitsOf(n)) {
			f := newFigure(doc, output.Uncovered, spanOf(n))
			f.publish(doc, n)
			f.Message = "no claim backs it"
			figures = append(figures, f)
		}
	}
	return figures
}

func digitsOf(n number.Number) document.Span {
	return document.Span{Start: n.DigitsAt, End: n.DigitsEnd}
}

// nameSections tells each figure, in reading order, its section or table.
func (p *Page) nameSections() {
	tables, names := p.Doc.Tables, map[[2]int]string{}
	for i := range p.Figures {
		f := &p.Figures[i]
		if f.Span == nowhere {
			continue
		}
		for len(tables) > 0 && tables[0].End <= f.Span.Start {
			tables = tables[1:]
		}
		part, table := p.Doc.PartAt(f.Span.Start), -1
		inFloat := part >= 0 && p.Doc.Parts[part].IsFloat()
		if len(tables) > 0 && tables[0].Contains(f.Span.Start) && !inFloat {
			table = tables[0].Start
		}
		name, known := names[[2]int{part, table}]
		if !known {
			name = excerpt(p.outline().nameAt(f.Span.Start))
			if table >= 0 {
				name = strings.TrimPrefix(name+", table at line "+lineOf(p.Doc, table), ", ")
			}
			names[[2]int{part, table}] = name
		}
		f.Section = name
	}
}

// allTables is the name that limits coverage to the tables of a document.
const allTables = "tables"

// LimitCoverage drops the uncovered numbers that lie outside some parts, each named as in `under`.
func (k *Checker) LimitCoverage(names []string) error {
	if len(names) == 0 {
		return nil
	}
	found, failures := map[string]bool{}, map[string]error{}
	for _, page := range k.Pages {
		var scopes []document.Span
		for _, name := range names {
			spans, err := page.outline().follow([]string{name})
			if name == allTables {
				spans, err = nil, nil
				for _, table := range page.Doc.Tables {
					spans = append(spans, table.Span)
				}
			}
			scopes = append(scopes, spans...)
			found[name], failures[name] = found[name] || err == nil, cmp.Or(failures[name], err)
		}
		scopes = merge(scopes)
		page.Figures = slices.DeleteFunc(page.Figures, func(f Figure) bool {
			return f.Claim == nil && !overlaps(scopes, f.Span)
		})
	}
	for _, name := range names {
		if !found[name] && failures[name] != nil {
			return fmt.Errorf("--coverage-%w", failures[name])
		}
	}
	return nil
}

// CoverageBySection gives a line for each section or table that has a number which no claim backs.
func (k *Checker) CoverageBySection() []string {
	var lines []string
	for _, page := range k.Pages {
		var sections []string
		all, unbacked := map[string]int{}, map[string]int{}
		for i, f := range page.Figures {
			if isRepeat := i > 0 && f.Span == page.Figures[i-1].Span; f.Span.End > f.Span.Start && !isRepeat {
				all[f.Section]++
			}
			if f.Status == output.Uncovered {
				unbacked[f.Section]++
				if unbacked[f.Section] == 1 {
					sections = append(sections, f.Section)
				}
			}
		}
		for _, section := range sections {
			place := strings.TrimSuffix(page.Path+", "+section, ", ")
			lines = append(lines, fmt.Sprintf("%s: no claim backs %s of %s",
				place, output.Grouped(unbacked[section]), output.Count(all[section], "figure")))
		}
	}
	return lines
}
