package document

import (
	"slices"
	"sort"
	"strings"
)

// Part is a section, which runs from a heading to the next one of its level or above, or a float:
// a table or figure with its caption, wherever in it that is.
type Part struct {
	Span
	// Title is the heading or the caption.
	Title string
	// Level is that of the heading, and 0 for a float.
	Level int
	// Labels are the names that \label gives it.
	Labels []string
	// Parent is the index of the part that holds it, or -1.
	Parent int
}

// IsFloat tells a captioned table or figure from a section.
func (p Part) IsFloat() bool { return p.Level == 0 }

// PartAt gives the index of the innermost part at an offset in Text, or -1.
func (d *Document) PartAt(at int) int {
	i := sort.Search(len(d.Parts), func(i int) bool { return d.Parts[i].Start > at }) - 1
	for i >= 0 && !d.Parts[i].Contains(at) {
		i = d.Parts[i].Parent
	}
	return i
}

// label is a name for the heading, caption or float with an index in Elements.
type label struct {
	name    string
	element int
}

func (d *Document) findParts(labels []label) {
	names := map[int][]string{}
	for _, l := range labels {
		names[l.element] = append(names[l.element], l.name)
	}
	d.Parts = append(d.sections(names), d.floats(names)...)
	slices.SortStableFunc(d.Parts, func(a, b Part) int {
		if a.Start != b.Start {
			return a.Start - b.Start
		}
		return b.End - a.End
	})
	for i := range d.Parts {
		parent := i - 1
		for parent >= 0 && !d.Parts[parent].Contains(d.Parts[i].Start) {
			parent = d.Parts[parent].Parent
		}
		d.Parts[i].Parent = parent
	}
	for i := range d.Tables {
		table := &d.Tables[i]
		for p := d.PartAt(table.Start); p >= 0 && d.Parts[p].IsFloat(); p = d.Parts[p].Parent {
			table.Labels = append(table.Labels, d.Parts[p].Labels...)
			if table.Caption == "" {
				table.Caption = d.Parts[p].Title
			}
		}
	}
}

func (d *Document) sections(names map[int][]string) []Part {
	var parts []Part
	var open []int
	for i, e := range d.Elements {
		if e.Level() == 0 {
			continue
		}
		for len(open) > 0 && parts[open[len(open)-1]].Level >= e.Level() {
			last := &parts[open[len(open)-1]]
			last.End, open = min(last.End, e.Start), open[:len(open)-1]
		}
		part := Part{Span: Span{e.Start, len(d.Text)}, Title: d.Slice(e.Span), Level: e.Level(), Labels: names[i]}
		// An abstract ends with its environment, though no heading follows.
		if d.Format == LaTeX && i > 0 && d.Elements[i-1].Name == "section" && d.Elements[i-1].Depth < e.Depth {
			part.End = d.Elements[i-1].End
		}
		open, parts = append(open, len(parts)), append(parts, part)
	}
	return parts
}

// floats gives a part to each caption, and to each float that has only a label.
func (d *Document) floats(names map[int][]string) []Part {
	captions := d.captions()
	var parts []Part
	for i, e := range d.Elements {
		own := captions[i]
		if len(own) == 0 && e.Name == "figure" && len(names[i]) > 0 {
			parts = append(parts, Part{Span: e.Span, Labels: names[i]})
		}
		for n, span := range d.shares(i, own) {
			part := Part{Span: span, Title: strings.TrimSpace(d.Slice(d.Elements[own[n]].Span)), Labels: names[own[n]]}
			if own[n] == i {
				part.Span = d.withNeighbour(span)
			} else if n == 0 {
				part.Labels = slices.Concat(part.Labels, names[i])
			}
			parts = append(parts, part)
		}
	}
	return parts
}

// captions lists them by the element that they describe: the table or figure that holds them. Where
// a figure has several, or there is none, it is the box round a caption and its table or image.
// Failing that, a caption is listed under itself.
func (d *Document) captions() map[int][]int {
	type holders struct{ caption, box, float int }
	var found []holders
	var ancestors []int
	inFloat := map[int]int{}
	for i, e := range d.Elements {
		ancestors = append(ancestors[:e.Depth], i)
		if e.Name != "caption" && e.Name != "figcaption" {
			continue
		}
		h := holders{i, -1, -1}
		for _, outer := range slices.Backward(ancestors[:e.Depth]) {
			name := d.Elements[outer].Name
			if name == "table" || name == "figure" {
				h.float = outer
				break
			}
			if h.box < 0 && name == "div" && d.firstContent(outer) >= 0 {
				h.box = outer
			}
		}
		found = append(found, h)
		inFloat[h.float]++
	}
	captions := map[int][]int{}
	for _, h := range found {
		owner := h.caption
		if h.float >= 0 && (inFloat[h.float] == 1 || h.box < 0) {
			owner = h.float
		} else if h.box >= 0 {
			owner = h.box
		}
		captions[owner] = append(captions[owner], h.caption)
	}
	return captions
}

// withNeighbour extends a caption over the table that directly follows it, or else precedes it.
func (d *Document) withNeighbour(caption Span) Span {
	const gap = len("\n\n")
	next := sort.Search(len(d.Tables), func(i int) bool { return d.Tables[i].Start >= caption.End })
	if next < len(d.Tables) && d.Tables[next].Start <= caption.End+gap {
		caption.End = d.Tables[next].End
	} else if next > 0 && d.Tables[next-1].End+gap >= caption.Start {
		caption.Start = min(caption.Start, d.Tables[next-1].Start)
	}
	return caption
}

// firstContent gives the index of the first table or image among the first elements inside one, or -1.
func (d *Document) firstContent(parent int) int {
	const searched = 1000
	for i := parent + 1; i < min(len(d.Elements), parent+searched); i++ {
		e := d.Elements[i]
		if e.Depth <= d.Elements[parent].Depth {
			break
		}
		if e.Name == "table" || e.Name == "img" {
			return i
		}
	}
	return -1
}

// shares divides a float among its captions. They are all above their tables or all below, as the first is.
func (d *Document) shares(float int, captions []int) []Span {
	if len(captions) == 0 {
		return nil
	}
	content := d.firstContent(float)
	below := content >= 0 && content < captions[0]
	rest := d.Elements[float].Span
	var spans []Span
	for n := 1; n < len(captions); n++ {
		cut := d.Elements[captions[n]].Start
		if below {
			cut = d.Elements[captions[n-1]].End
		}
		spans, rest.Start = append(spans, Span{rest.Start, cut}), cut
	}
	return append(spans, rest)
}
