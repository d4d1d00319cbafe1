package view

import (
	"cmp"
	"fmt"
	"strings"

	"pubcheck/internal/data/document"
	"pubcheck/internal/output"
	"pubcheck/internal/verify/claim"
)

// mark is a span of a document with the figures about it, the worst first. Markup and shorter marks
// cut it into pieces, each of which opens its card.
type mark struct {
	document.Span
	figures []claim.Figure
	// target is the piece that links lead to, or nil.
	target *piece

	previous, next *mark
	position, of   int
}

type piece struct {
	*mark
	id, text string
}

func (m *mark) status() output.Status { return m.figures[0].Status }

func (m *mark) anchor() string {
	if m == nil || m.target == nil {
		return ""
	}
	return m.target.id
}

// chain links each mark to the next of its kind: to look at, unbacked or agreeing.
func chain(sheets []*sheet) {
	kinds := map[output.Status][]*mark{}
	for _, s := range sheets {
		for _, part := range s.parts {
			if p := part.piece; p != nil && p.target == p {
				kind := p.status()
				if isProblem(kind) {
					kind = output.Mismatch
				}
				kinds[kind] = append(kinds[kind], p.mark)
			}
		}
	}
	for _, marks := range kinds {
		for i, m := range marks {
			m.position, m.of = i+1, len(marks)
			if i > 0 {
				m.previous, marks[i-1].next = marks[i-1], m
			}
		}
	}
}

func (w *writer) piece(p *piece) {
	w.printf(`<span class="figure %s" id="%s" tabindex="0">%s<span class="card" role="note">`, p.status(), p.id, p.text)
	w.steps(p.mark)
	for _, f := range p.figures {
		w.verdict(f)
	}
	w.WriteString("</span></span>")
}

func (w *writer) steps(m *mark) {
	w.printf(`<span class="steps"><span>%s of %s</span>`, output.Grouped(m.position), output.Grouped(m.of))
	if m.previous != nil {
		w.printf(`<a href="#%s">Previous</a>`, m.previous.anchor())
	}
	if m.next != nil {
		w.printf(`<a href="#%s">Next</a>`, m.next.anchor())
	}
	w.WriteString(`<a href="#close">Close</a></span>`)
}

func (w *writer) verdict(f claim.Figure) {
	w.printf(`<span class="verdict %s">%s</span>`, f.Status, wording(f.Status))
	w.fact("Value of", f.Name)
	w.fact("Printed", f.Printed)
	if f.Computed != nil {
		w.fact("Computed", cmp.Or(f.Shown, output.Show(f.Computed)))
	}
	w.fact("Source", place(f.Path, f.Line, 0, ""))
	if f.UsedAt != nil {
		w.fact("Used at", fmt.Sprintf("%s:%d", f.UsedAt.Path, f.UsedAt.Line))
	}
	if f.Message != "" {
		w.printf(`<span class="remark">%s</span>`, w.mask(f.Message))
	}
	if f.Claim != nil && f.Claim.SQL != "" {
		w.printf(`<span class="query" tabindex="0">%s</span>`, w.mask(strings.TrimSpace(f.Claim.SQL)))
	}
}

func (w *writer) fact(name, value string) {
	if value != "" {
		w.printf(`<span class="fact"><span>%s</span> %s</span>`, name, w.mask(value))
	}
}
