package claim

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"pubcheck/internal/document"
	"pubcheck/internal/number"
	"pubcheck/internal/output"
	"pubcheck/internal/record"
)

// uncovered lists the numbers of a page that look like figures and that no claim is about.
func uncovered(page *Page, labelled []document.Span, units map[string]float64) []Figure {
	doc, taken := page.Doc, labelled
	for _, f := range page.Figures {
		if f.Span.End > f.Span.Start {
			taken = append(taken, f.Span)
		}
	}
	taken = merge(taken)
	var figures []Figure
	for _, n := range Candidates(doc, units) {
		if !overlaps(taken, document.Span{Start: n.DigitsAt, End: n.DigitsEnd}) {
			f := newFigure(doc, output.Uncovered, spanOf(n))
			f.publish(doc, n)
			f.Message = "no claim backs it"
			figures = append(figures, f)
		}
	}
	return figures
}

// Candidates finds the numbers of a document that look like figures, and not like versions, dates,
// references, names or code.
func Candidates(doc *document.Document, units map[string]float64) []number.Number {
	if doc.Root != nil {
		return jsonCandidates(doc, doc.Root, nil)
	}
	var ignored, titles []document.Span
	for _, e := range doc.Elements {
		switch {
		case e.Name == "pre":
			ignored = append(ignored, codeLines(doc, e)...)
		case e.Name == "a" || e.Level() > 0:
			titles = append(titles, e.Span)
		case e.Name == "code" && !strings.Contains(doc.Slice(e.Span), "\n"):
			if _, isNumber := number.Parse(doc.Slice(e.Span), units); !isNumber {
				ignored = append(ignored, e.Span)
			}
			titles = append(titles, e.Span)
		}
	}
	for _, table := range doc.Tables {
		for _, cell := range slices.Concat(table.Rows[:table.HeaderRows]...) {
			if cell != nil && cell.End > cell.Start && len(table.Rows) > 1 {
				titles = append(titles, cell.Span)
			}
		}
	}
	ignored, titles = merge(append(ignored, notFigures(doc.Text)...)), merge(titles)
	return slices.DeleteFunc(number.Between(doc.Text, 0, len(doc.Text), units), func(n number.Number) bool {
		digits := document.Span{Start: n.DigitsAt, End: n.DigitsEnd}
		// In headings, headers, links and code, only a percentage or a precise decimal is a result.
		_, decimals, _ := strings.Cut(n.Digits, ".")
		return overlaps(ignored, digits) || isPartOfName(doc.Text, n) || n.Unit != "%" && len(decimals) < 2 && overlaps(titles, digits)
	})
}

func jsonCandidates(doc *document.Document, v *document.Value, found []number.Number) []number.Number {
	if v.Kind == record.Number && !strings.HasSuffix(strings.ToLower(v.Key), "version") {
		return append(found, number.Between(doc.Text, v.Start, v.End, nil)...)
	}
	for i := range v.Members {
		found = jsonCandidates(doc, &v.Members[i], found)
	}
	return found
}

var patterns = sync.OnceValue(func() (p struct{ code, notFigure *regexp.Regexp }) {
	const (
		month   = `(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)(?:uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?\.?`
		year    = `(?:19|20)\d\d`
		dotted  = `\d+(?:\.\d+)*`
		pointer = `figures?|fig\.|tables?|sections?|sec\.|chapters?|appendix|equations?|eq\.|steps?|pages?|pp?\.|lines?|part|phase|issues?|` +
			`ports?|rfc|iso|ieee|pep|pr|no\.|vol\.|versions?|release|go|golang|python|node(?:\.js)?|java|rust|ruby|php|cuda|pytorch|torch|` +
			`ubuntu|debian|windows|macos|ios|android|apache|licen[cs]e|cc.by|gpl|bsd|tls|http|unicode|linux|cc0`
	)
	p.code = regexp.MustCompile(`^\s*(?:[$#>] |//|\w+\(|["'][\w.-]+["']:)|[;{}]\s*$|:=|\w\(\)|\w\.\w+\(|\s--?[a-z][\w-]*[ =]`)
	p.notFigure = regexp.MustCompile(strings.Join([]string{
		`[a-z]+://\S+|www\.\S+|\S+@\S+|10\.\d{4,}/\S+|arXiv:\s?\S+`,                                // addresses
		`[\w./-]*[\w/]\.(?:md|jsonl?|csv|tsv|txt|py|go|ya?ml|html|png|gz|sh|js|ts|pdf)\b(?::\d+)*`, // file names
		`\d+(?:\.\d+){2,}(?:[-+:][\w.]+)?|\d+\.x\b|\d+\.\d+\+(?:\s|$)`,                             // versions
		year + `[-/]\d\d?(?:[-/]\d\d?)?\b|\b\d\d?/\d\d?/` + year + `|\b\d\d?:\d\d(?::\d\d)?\b`,     // dates and times
		`(?:\d\d?\s)?\b` + month + `\s(?:\d\d?,?\s)?` + year + `|\b` + month + `\s\d\d?\b|\b\d\d?\s` + month + `\b`,
		year + `\s?年(?:\s?\d+\s?月)?(?:\s?\d+\s?日)?|\d+\s?月\s?\d+\s?日`,
		`(?i:\b(?:in|since|of|from|until|copyright|al\.,?)\s|©\s?|\(c\)\s|\(|,\s)` + year + `(?:[-–]\d+)?(?:[),.;:]|\s[A-Z]|[\r\n]|$)`,
		`(?i:\b(?:` + pointer + `),?\s)` + dotted + `(?:[^\d%.]|\.\D|\.?$)`, // references and products
		`(?i:\b(?:claude|sonnet|opus|haiku|gemini|gemma|llama|qwen|grok)\s)\d(?:\.\d)?(?:[^\d%.]|\.\D|\.?$)`,
		`[§#]\s?` + dotted + `|[图表第]\s?` + dotted + `|\[\d+(?:,\d+|, \d\b)*\]|(?m:^\(?\d+[.)]\s)`,
		`\b9\d%\s(?:CI|(?:\w+\s)?(?:confidence|credible|interval))|\b\d+[- ]bit\b|\bx(?:86|64)\b`,
	}, "|"))
	return p
})

// notFigures searches only the lines that have a digit.
func notFigures(text string) []document.Span {
	var spans []document.Span
	at := 0
	for line := range strings.Lines(text) {
		if strings.ContainsFunc(line, isDigit) {
			for _, found := range patterns().notFigure.FindAllStringIndex(line, -1) {
				spans = append(spans, document.Span{Start: at + found[0], End: at + found[1]})
			}
		}
		at += len(line)
	}
	return spans
}

// codeLines gives the parts of a code block that are a program, not a chart or printed results.
func codeLines(doc *document.Document, block document.Element) []document.Span {
	if !slices.Contains([]string{"", "text", "txt", "plain", "plaintext", "console", "output"}, block.Language) {
		return []document.Span{block.Span}
	}
	var spans []document.Span
	at, lines := block.Start, 0
	for line := range strings.Lines(doc.Slice(block.Span)) {
		if patterns().code.MatchString(line) {
			spans = append(spans, document.Span{Start: at, End: at + len(line)})
		}
		at, lines = at+len(line), lines+1
	}
	if len(spans) > 1 && 4*len(spans) > lines {
		return []document.Span{block.Span}
	}
	return spans
}

// isPartOfName tells the digits of GPT-4, NDCG@10, 3rd, 7f3a and 007 from 348s and 2.5x.
func isPartOfName(text string, n number.Number) bool {
	isName := func(r rune) bool { return number.IsLatin(r) || r == '_' || r == '@' }
	head := strings.TrimRight(text[max(0, n.DigitsAt-64):n.DigitsAt], "0123456789.-")
	if last, _ := utf8.DecodeLastRuneInString(head); isName(last) && !strings.HasSuffix(head, " x") &&
		(len(head) < 2 || !isDigit(rune(head[len(head)-2])) || !strings.ContainsRune("xskKMB", last)) {
		return true
	}
	tail := text[n.DigitsEnd:]
	word := tail[:len(tail)-len(strings.TrimLeftFunc(tail, number.IsLatin))]
	next, _ := utf8.DecodeRuneInString(tail[len(word):])
	return next == '_' || word != "" && word != "x" && isDigit(next) || slices.Contains([]string{"st", "nd", "rd", "th", "D", "xx"}, word) ||
		len(n.Digits) > 1 && n.Digits[0] == '0' && isDigit(rune(n.Digits[1])) || n.Digits == "0" && strings.HasPrefix(word, "x")
}
