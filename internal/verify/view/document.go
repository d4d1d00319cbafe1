package view

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"pubcheck/internal/data/document"
	"pubcheck/internal/output"
	"pubcheck/internal/verify/claim"
)

// concealed owns the text that the mask would change.
const concealed = -1

// sheet is one document, drawn. Its marks are written last, when each knows the next.
type sheet struct {
	writer
	index  int
	page   *claim.Page
	doc    *document.Document
	parts  []part
	markOf []*mark // for each figure of the page; nil if it has no place

	marks  []*mark
	owners []int32 // for each byte of the text: 0, concealed, or 1 + the index of its mark
	// unseen are the marks that may turn out to have no piece, by their ends. notes are those still to be drawn.
	unseen []*mark
	notes  []Note
	open   []document.Element
	at     int
}

// part is some HTML, and the piece of a mark that follows it.
type part struct {
	html  string
	piece *piece
}

func newSheet(index int, page *claim.Page, notes []Note, mask func(string) string) *sheet {
	s := &sheet{writer: writer{mask: mask}, index: index, page: page, doc: page.Doc}
	s.notes = slices.DeleteFunc(slices.Clone(notes), func(n Note) bool { return n.Path != page.Path })
	slices.SortStableFunc(s.notes, func(a, b Note) int { return a.Span.Start - b.Span.Start })
	s.paintFigures()
	s.conceal()
	for _, e := range s.doc.Elements {
		s.closeDownTo(e.Depth)
		s.textUpTo(e.Start)
		s.start(e)
	}
	s.closeDownTo(0)
	s.textUpTo(len(s.doc.Text))
	s.drawNotes(len(s.doc.Text))
	s.parts = append(s.parts, part{html: s.String()})
	return s
}

func (s *sheet) write(w *writer) {
	for _, p := range s.parts {
		w.WriteString(p.html)
		if p.piece != nil {
			w.piece(p.piece)
		}
	}
}

// paintFigures lays short spans over long ones, so that a number shows inside a statement.
func (s *sheet) paintFigures() {
	bySpan := map[document.Span]*mark{}
	s.markOf = make([]*mark, len(s.page.Figures))
	for i, f := range s.page.Figures {
		if f.Span.Start < 0 {
			continue
		}
		if bySpan[f.Span] == nil {
			bySpan[f.Span] = &mark{Span: f.Span}
			s.marks = append(s.marks, bySpan[f.Span])
		}
		s.markOf[i] = bySpan[f.Span]
		s.markOf[i].figures = append(s.markOf[i].figures, f)
	}
	s.unseen = slices.Clone(s.marks)
	slices.SortStableFunc(s.unseen, func(a, b *mark) int { return a.End - b.End })
	slices.SortStableFunc(s.marks, func(a, b *mark) int { return (b.End - b.Start) - (a.End - a.Start) })
	s.owners = make([]int32, len(s.doc.Text))
	for i, m := range s.marks {
		slices.SortStableFunc(m.figures, func(a, b claim.Figure) int {
			return slices.Index(statuses[:], a.Status) - slices.Index(statuses[:], b.Status)
		})
		for at := m.Start; at < m.End; at++ {
			s.owners[at] = int32(i + 1)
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
		"b", "strong", "i", "em", "s", "del", "code", "kbd", "sub", "sup", "small", "aside", "figure", "figcaption":
		return name
	case "a", "u", "ins":
		return "u"
	case "tt", "samp":
		return "code"
	case "raised":
		return "sup"
	case "summary":
		return "h6"
	case "div", "details", "section", "article", "main", "header", "footer", "nav", "center", "address":
		return "div"
	}
	return ""
}

func (s *sheet) start(e document.Element) {
	if e.Name == "table" || e.Name == "pre" || e.Name == "p" {
		s.drawNotes(e.End - 1)
	}
	switch tag := tagOf(e.Name); {
	case e.Name == "br" || e.Name == "hr":
		s.printf("<%s>", e.Name)
		return
	case e.Name == "img":
		s.printf(`<span class="image">%s</span>`, cmp.Or(s.mask(e.Note), "image"))
		return
	case tag == "td" || tag == "th":
		s.printf(`<%s colspan="%d" rowspan="%d">`, tag, max(e.ColSpan, 1), max(e.RowSpan, 1))
	case tag == "ol" && e.Number != "":
		s.printf(`<ol start="%s">`, e.Number)
	case tag == "li" && e.Number != "":
		s.printf(`<li value="%s">`, e.Number)
	case tag != "":
		s.printf("<%s>%s", tag, s.mask(e.Note))
	}
	if e.Name == "raised" && strings.HasPrefix(s.doc.Slice(e.Span), "^") {
		s.at++
	}
	s.open = append(s.open, e)
}

// drawNotes draws those that start up to an offset.
func (s *sheet) drawNotes(upTo int) {
	for ; len(s.notes) > 0 && s.notes[0].Span.Start <= upTo; s.notes = s.notes[1:] {
		s.printf(`<div class="note"><b>%s</b>`, s.mask(s.notes[0].Title))
		for _, line := range s.notes[0].Lines {
			s.printf("<div>%s</div>", s.mask(line))
		}
		s.WriteString("</div>")
	}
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
		return
	}
	for s.drawUnseen(); s.at < end; s.drawUnseen() {
		start, owner, stop := s.at, s.owners[s.at], end
		if len(s.unseen) > 0 {
			stop = min(stop, s.unseen[0].End)
		}
		for s.at < stop && s.owners[s.at] == owner {
			s.at++
		}
		switch text := s.doc.Text[start:s.at]; {
		case owner == concealed:
			s.WriteString(`<span class="image">hidden</span>`)
		case owner == 0 || strings.TrimSpace(text) == "":
			s.printf("%s", text)
		default:
			s.addPiece(s.marks[owner-1], fmt.Sprintf("d%d-%d", s.index, start), text)
		}
	}
}

// drawUnseen gives a sign to each mark that has no text of its own: a row that is missing, or a
// statement that consists of its numbers.
func (s *sheet) drawUnseen() {
	for ; len(s.unseen) > 0 && s.unseen[0].End <= s.at; s.unseen = s.unseen[1:] {
		m := s.unseen[0]
		if m.target == nil && m.status() != output.Uncovered {
			s.addPiece(m, fmt.Sprintf("d%d-%d-%d", s.index, m.Start, m.End), wording(m.status()))
		}
	}
}

// addPiece makes the last piece the target, so that a card below it covers none of the mark. A
// bracket or an exponent is too small to be that.
func (s *sheet) addPiece(m *mark, id, text string) {
	const small = 3
	p := &piece{m, id, text}
	if m.target == nil || len(text) > small {
		m.target = p
	}
	s.parts = append(s.parts, part{s.String(), p})
	s.Reset()
}
