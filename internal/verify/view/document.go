package view

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"pubcheck/internal/data/document"
	"pubcheck/internal/output"
	"pubcheck/internal/verify/claim"
)

// concealed owns the text that the mask would change.
const concealed = -1

// sheet draws one document.
type sheet struct {
	*page
	index  int
	doc    *document.Document
	marks  [][]claim.Figure // the figures of each marked span, the worst first
	owners []int32          // for each byte of the text: 0, concealed, or 1 + the index of its mark
	open   []document.Element
	at     int
}

func (p *page) document(index int, shown *claim.Page) {
	s := &sheet{page: p, index: index, doc: shown.Doc, owners: make([]int32, len(shown.Doc.Text))}
	s.paintFigures(shown.Figures)
	s.conceal()
	for _, e := range s.doc.Elements {
		s.closeDownTo(e.Depth)
		s.textUpTo(e.Start)
		s.start(e)
	}
	s.closeDownTo(0)
	s.textUpTo(len(s.doc.Text))
}

// paintFigures lays short spans over long ones, so that a number shows inside a statement.
func (s *sheet) paintFigures(figures []claim.Figure) {
	figures = slices.Clone(figures)
	slices.SortStableFunc(figures, func(a, b claim.Figure) int {
		return cmp.Or((b.Span.End-b.Span.Start)-(a.Span.End-a.Span.Start), a.Span.Start-b.Span.Start,
			slices.Index(statuses[:], a.Status)-slices.Index(statuses[:], b.Status))
	})
	for i, f := range figures {
		if i == 0 || f.Span != figures[i-1].Span {
			s.marks = append(s.marks, nil)
		}
		s.marks[len(s.marks)-1] = append(s.marks[len(s.marks)-1], f)
		for at := f.Span.Start; at < f.Span.End; at++ {
			s.owners[at] = int32(len(s.marks))
		}
	}
}

// conceal hides the words that masking takes out. The whole text is masked at once, since markup
// or a marked number may cut a secret into pieces that would each pass.
func (s *sheet) conceal() {
	masked := s.mask(s.doc.Text)
	if masked == s.doc.Text {
		return
	}
	isGap := func(r rune) bool { return r > unicode.MaxASCII && !unicode.Is(unicode.Latin, r) || unicode.IsSpace(r) }
	kept := map[string]bool{}
	for word := range strings.FieldsFuncSeq(masked, isGap) {
		kept[word] = true
	}
	at := 0
	for word := range strings.FieldsFuncSeq(s.doc.Text, isGap) {
		at += strings.Index(s.doc.Text[at:], word)
		for i := 0; i < len(word) && !kept[word]; i++ {
			s.owners[at+i] = concealed
		}
		at += len(word)
	}
}

// tagOf gives the tag that draws an element, or "" for one that is left out.
func tagOf(name string) string {
	switch name {
	case "p", "h1", "h2", "h3", "h4", "h5", "h6", "pre", "blockquote", "ul", "ol", "li", "dl", "dt", "dd",
		"table", "caption", "thead", "tbody", "tfoot", "tr", "th", "td",
		"b", "strong", "i", "em", "s", "del", "code", "kbd", "sub", "sup", "small":
		return name
	case "a", "u", "ins":
		return "u"
	case "tt", "samp":
		return "code"
	case "summary", "figcaption":
		return "h6"
	case "div", "details", "section", "article", "main", "header", "footer", "nav", "aside", "figure", "center", "address":
		return "div"
	}
	return ""
}

func (s *sheet) start(e document.Element) {
	switch tag := tagOf(e.Name); {
	case e.Name == "br" || e.Name == "hr":
		s.printf("<%s>", e.Name)
		return
	case e.Name == "img":
		s.printf(`<span class="image">%s</span>`, cmp.Or(s.mask(e.Note), "image"))
		return
	case tag == "td" || tag == "th":
		s.printf(`<%s colspan="%d" rowspan="%d">`, tag, max(e.ColSpan, 1), max(e.RowSpan, 1))
	case tag != "":
		s.printf("<%s>%s", tag, s.mask(e.Note))
	}
	s.open = append(s.open, e)
}

func (s *sheet) closeDownTo(depth int) {
	for len(s.open) > depth {
		e := s.open[len(s.open)-1]
		s.textUpTo(e.End)
		if tag := tagOf(e.Name); tag != "" {
			s.printf("</%s>", tag)
		}
		s.open = s.open[:len(s.open)-1]
	}
}

func (s *sheet) textUpTo(end int) {
	if len(s.open) > 0 && s.open[len(s.open)-1].Name == "tr" {
		s.at = max(s.at, end) // the bars between cells
	}
	for s.at < end {
		start, owner := s.at, s.owners[s.at]
		for s.at < end && s.owners[s.at] == owner {
			s.at++
		}
		switch text := s.doc.Text[start:s.at]; owner {
		case 0:
			s.printf("%s", text)
		case concealed:
			s.WriteString(`<span class="image">hidden</span>`)
		default:
			s.mark(s.marks[owner-1], start, text)
		}
	}
}

func (s *sheet) mark(figures []claim.Figure, start int, text string) {
	s.printf(`<span class="figure %s" id="%s" tabindex="0">%s<span class="card" role="tooltip">`, figures[0].Status, anchor(s.index, start), text)
	for _, f := range figures {
		s.printf(`<span class="verdict %s">%s</span>`, f.Status, wording(f.Status))
		s.fact("Value of", f.Name)
		s.fact("Printed", f.Printed)
		if f.Computed != nil {
			s.fact("Computed", output.Show(f.Computed))
		}
		if f.Message != "" {
			s.printf(`<span class="remark">%s</span>`, s.mask(f.Message))
		}
		if f.Claim != nil {
			s.printf(`<span class="query">%s</span>`, s.mask(strings.TrimSpace(f.Claim.SQL)))
		}
	}
	s.WriteString("</span></span>")
}

func (s *sheet) fact(name, value string) {
	if value != "" {
		s.printf(`<span class="fact"><span>%s</span> %s</span>`, name, s.mask(value))
	}
}
