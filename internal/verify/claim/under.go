package claim

import (
	"slices"
	"strings"

	"pubcheck/internal/data/document"
	"pubcheck/internal/verify/claim/printed"
)

// underPath is a claim's `under`. Each step names a part inside that of the step before.
type underPath []*template

func (c *check) readUnder() (underPath, error) {
	var steps underPath
	for _, source := range c.claim.Under {
		t, err := c.template(source)
		if err != nil {
			return nil, err
		}
		if len(t.parts) > 0 {
			steps = append(steps, t)
		}
	}
	return steps, nil
}

func (u underPath) columns() []int {
	var columns []int
	for _, step := range u {
		columns = append(columns, step.columns()...)
	}
	return columns
}

// locate finds where a group of rows is printed, inside some spans; nil is the whole document.
func (c *check) locate(under underPath, rows []int, inside []document.Span) (group, error) {
	g := group{rows: rows, scopes: inside}
	var names []string
	for _, step := range under {
		name, spellings := c.spell(step, rows[0])
		s := search{outline: c.outline, inside: g.scopes, spellings: spellings}
		s.mayBeAbsent = c.claim.Partial && len(step.columns()) > 0
		scopes, err := s.find(name)
		if err != nil {
			return g, err
		}
		names = append(names, name)
		g.scopes, g.under = scopes, " under "+quoteLabels(names)
	}
	if g.scopes == nil {
		g.scopes = []document.Span{{End: len(c.doc.Text)}}
	}
	return g, nil
}

// spell fills in a step for a row: as the data has it, and folded in each way that labels allow.
func (c *check) spell(step *template, row int) (name string, spellings []string) {
	const most = 1000
	spellings = []string{""}
	for _, p := range step.parts {
		text, choices := p.text, []string{p.text}
		switch p.kind {
		case space:
			text, choices = " ", []string{" "}
		case placeholder:
			ref := cellRef{row, p.column}
			text, choices = c.labelAt(ref), c.vocabularyOf(ref).spellings
		}
		var longer []string
		for _, start := range spellings[:min(len(spellings), most)] {
			for _, choice := range choices {
				longer = append(longer, start+choice)
			}
		}
		name, spellings = name+text, longer
	}
	for i := range spellings {
		spellings[i] = printed.Fold(spellings[i])
	}
	return name, slices.DeleteFunc(spellings, func(spelling string) bool { return spelling == "" })
}

// follow finds the part that a path of plain names leads to.
func (o *outline) follow(names []string) (scopes []document.Span, err error) {
	for _, name := range names {
		s := search{outline: o, inside: scopes, spellings: []string{printed.Fold(name)}}
		scopes, err = s.find(name)
		if err != nil {
			return nil, err
		}
	}
	return scopes, nil
}

// Under gives the shortest `under` that holds one of the document's tables and no other.
func (p *Page) Under(table int) []string {
	names := p.outline().pathTo(table)
	for i := range names {
		names[i] = strings.ReplaceAll(names[i], "{", "{{")
	}
	return names
}

func (o *outline) pathTo(table int) []string {
	var paths [][]string
	var nested []string
	for i := o.doc.PartAt(o.doc.Tables[table].Start); i >= 0; i = o.doc.Parts[i].Parent {
		part := o.doc.Parts[i]
		if part.IsFloat() && len(part.Labels) > 0 {
			paths = append(paths, part.Labels[:1:1])
		}
		if name := titleOf(part); name != "" {
			nested = append([]string{name}, nested...)
			paths = append(paths, nested)
		}
	}
	best, among := []string(nil), o.tablesIn(nil)
	for _, names := range paths {
		scopes, err := o.follow(names)
		tables := o.tablesIn(scopes)
		if isNarrower := best == nil || len(tables) < len(among); err == nil && isNarrower && slices.Contains(tables, table) {
			best, among = names, tables
		}
	}
	best = slices.Clone(best)
	if len(among) > 1 {
		best = append(best, nthTable(slices.Index(among, table)+1))
	}
	return best
}

// titleOf gives a heading, or the first words of a caption.
func titleOf(part document.Part) string {
	const captionWords = 6
	words := strings.Fields(part.Title)
	if part.IsFloat() {
		words = words[:min(len(words), captionWords)]
	}
	return strings.Join(words, " ")
}

// nameAt names the innermost part at an offset, as `under` would take it. It is empty before the first.
func (o *outline) nameAt(at int) string {
	i := o.doc.PartAt(at)
	if i < 0 {
		return ""
	}
	part := o.doc.Parts[i]
	if part.IsFloat() && len(part.Labels) > 0 {
		return part.Labels[0]
	}
	return titleOf(part)
}
