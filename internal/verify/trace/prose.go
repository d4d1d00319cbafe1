package trace

import (
	"context"
	"math"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"pubcheck/internal/data/document"
	"pubcheck/internal/verify/claim/printed"
	"pubcheck/internal/verify/number"
	"pubcheck/internal/verify/trace/compose"
	"pubcheck/internal/verify/trace/search"
	"pubcheck/internal/verify/trace/sheet"
)

// draftSentences traces the figures in prose that repeat a traced figure, in a sentence that names its row.
func (f *Found) draftSentences(ctx context.Context) error {
	proposals := make([]proposal, len(f.documents))
	count := 0
	for i, p := range f.documents {
		proposals[i] = proposal{path: p.page.Path, drafts: p.draftSentences(f.release.Config.Units)}
		count += len(proposals[i].drafts)
	}
	if count == 0 {
		return ctx.Err()
	}
	err := f.confirm(ctx, proposals)
	for i, p := range f.documents {
		p.sentences = proposals[i].drafts
	}
	return err
}

// tracedRow is the figures of one row that agree with the data.
type tracedRow struct {
	names   []string // each label, as words
	matches []*search.Match
	drafts  []*compose.Draft // for each match
}

func (p *paper) tracedRows() (rows []*tracedRow) {
	for _, t := range p.tables {
		byIndex := map[int]*tracedRow{}
		for _, d := range t.drafts {
			for _, m := range d.Matches {
				heading := t.Sheet.Rows[m.Figure.Row]
				if !m.Agrees || !strings.ContainsFunc(heading.Name(), unicode.IsLetter) {
					continue
				}
				row := byIndex[m.Figure.Row]
				if row == nil {
					row = &tracedRow{}
					for _, label := range heading.Labels {
						row.names = append(row.names, asWords(label))
					}
					byIndex[m.Figure.Row], rows = row, append(rows, row)
				}
				row.matches, row.drafts = append(row.matches, m), append(row.drafts, d)
			}
		}
	}
	return rows
}

// asWords puts a space round each word, so that one text contains another only as whole words.
// A hyphen or a point inside a name keeps it whole: gpt-4 is not in gpt-4-turbo.
func asWords(text string) string {
	words := strings.FieldsFunc(strings.ToLower(text), func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("-_.+", r)
	})
	joined := " "
	for _, word := range words {
		joined += strings.TrimRight(word, ".") + " "
	}
	return joined
}

func (p *paper) draftSentences(units map[string]float64) (drafts []*compose.Draft) {
	const leastBits, margin = 6, 4
	doc, rows := p.page.Doc, p.tracedRows()
	if len(rows) == 0 {
		return nil
	}
	numbers := printed.Figures(doc, units)
	var templates []string
	for i, n := range numbers {
		if sheet.BitsOf(n) < leastBits || p.claimed[n.Start] || inTable(doc, n.Start) {
			continue
		}
		sentence := sentenceAt(doc.Text, n)
		words, named := asWords(doc.Slice(sentence)), 0
		var found *compose.Draft
		template := templateFor(doc, sentence, numbers, i)
		for _, row := range rows {
			if slices.ContainsFunc(row.names, func(name string) bool { return !strings.Contains(words, name) }) {
				continue
			}
			named += len(row.matches)
			for j, m := range row.matches {
				for _, factor := range []float64{1, 100, 0.01} {
					if found == nil && template != "" && n.Agrees(m.Term.Value*factor, number.Tolerance{}) {
						repeat := &search.Match{Figure: &sheet.Figure{Number: n}, Term: m.Term.Times(factor), Agrees: true, Bits: m.Bits}
						found = compose.Sentence(row.drafts[j], repeat, template)
					}
				}
			}
		}
		if found != nil && sheet.BitsOf(n)-math.Log2(float64(named)) >= margin && !slices.Contains(templates, template) {
			drafts, templates = append(drafts, found), append(templates, template)
		}
	}
	return drafts
}

func inTable(doc *document.Document, at int) bool {
	return slices.ContainsFunc(doc.Tables, func(t document.Table) bool { return t.Contains(at) })
}

var sentenceEnd = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[.!?]\s+\p{Lu}|\n|。`) })

func sentenceAt(text string, n number.Number) document.Span {
	const reach = 400
	span := document.Span{Start: max(0, n.Start-reach), End: min(len(text), n.End+reach)}
	if ends := sentenceEnd().FindAllStringIndex(text[span.Start:n.Start], -1); len(ends) > 0 {
		span.Start += ends[len(ends)-1][0] + 1
	}
	if end := sentenceEnd().FindStringIndex(text[n.End:span.End]); end != nil {
		span.End = n.End + end[0]
	}
	return span
}

// templateFor quotes the few words round a figure, up to its neighbours. It gives "" if they are too few.
func templateFor(doc *document.Document, sentence document.Span, numbers []number.Number, i int) string {
	const wordsBefore, wordsAfter, leastLetters = 4, 2, 6
	n := numbers[i]
	if i > 0 {
		sentence.Start = max(sentence.Start, min(numbers[i-1].End, n.Start))
	}
	if i+1 < len(numbers) {
		sentence.End = min(sentence.End, max(numbers[i+1].Start, n.End))
	}
	before := strings.Split(compose.EscapeTemplate(strings.ToValidUTF8(doc.Text[sentence.Start:n.Start], "")), " ")
	after := strings.Split(compose.EscapeTemplate(strings.ToValidUTF8(doc.Text[n.End:sentence.End], "")), " ")
	start, end := strings.Join(before[max(0, len(before)-wordsBefore-1):], " "), strings.Join(after[:min(len(after), wordsAfter+1)], " ")
	isNoLetter := func(r rune) bool { return !unicode.IsLetter(r) }
	if letters := strings.Join(strings.FieldsFunc(start+end, isNoLetter), ""); len(letters) < leastLetters {
		return ""
	}
	return strings.TrimSpace(start + "{value}" + end)
}
