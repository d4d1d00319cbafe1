package claim

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode/utf8"

	"pubcheck/internal/data/document"
	"pubcheck/internal/data/record"
	"pubcheck/internal/output"
	"pubcheck/internal/verify/number"
)

// uncovered lists the numbers that look like figures and lie outside some merged spans.
func uncovered(doc *document.Document, taken []document.Span, units map[string]float64) []Figure {
	var numbers []number.Number
	if doc.Root != nil {
		numbers = jsonNumbers(doc, doc.Root, nil)
	} else {
		numbers = number.Between(doc.Text, 0, len(doc.Text), units)
	}
	numbers = slices.DeleteFunc(numbers, func(n number.Number) bool { return overlaps(taken, digitsOf(n)) })
	if doc.Root == nil {
		numbers = keepFigures(doc, numbers, units)
	}
	figures := make([]Figure, len(numbers))
	for i, n := range numbers {
		figures[i] = newFigure(doc, output.Uncovered, spanOf(n))
		figures[i].publish(doc, n)
		figures[i].Message = "no claim backs it"
	}
	return figures
}

func digitsOf(n number.Number) document.Span {
	return document.Span{Start: n.DigitsAt, End: n.DigitsEnd}
}

// keepFigures drops the numbers that look like versions, dates, references, names or code.
func keepFigures(doc *document.Document, numbers []number.Number, units map[string]float64) []number.Number {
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
		ignored = append(ignored, rowNumbers(doc, table)...)
		for _, cell := range slices.Concat(table.Rows[:table.HeaderRows]...) {
			if cell != nil && cell.End > cell.Start && len(table.Rows) > 1 {
				titles = append(titles, cell.Span)
			}
		}
	}
	ignored, titles = merge(append(ignored, notFigures(doc.Text, numbers)...)), merge(titles)
	return slices.DeleteFunc(numbers, func(n number.Number) bool {
		digits := digitsOf(n)
		// In headings, headers, links and code, only a percentage or a precise decimal is a result.
		_, decimals, _ := strings.Cut(n.Digits, ".")
		return overlaps(ignored, digits) || isPartOfName(doc.Text, n) || isNumbered(doc.Text, n) ||
			n.Unit != "%" && len(decimals) < 2 && overlaps(titles, digits)
	})
}

// rowNumbers gives the cells of a first column that only counts the rows.
func rowNumbers(doc *document.Document, table document.Table) []document.Span {
	if header := table.Cell(0, 0); header == nil || !slices.Contains([]string{"", "#", "no.", "rank"}, fold(doc.Slice(header.Span))) {
		return nil
	}
	var spans []document.Span
	for r := table.HeaderRows; r < len(table.Rows); r++ {
		if cell := table.Cell(r, 0); cell != nil && doc.Slice(cell.Span) == strconv.Itoa(len(spans)+1) {
			spans = append(spans, cell.Span)
		}
	}
	return spans
}

func jsonNumbers(doc *document.Document, v *document.Value, found []number.Number) []number.Number {
	if v.Kind == record.Number && !strings.HasSuffix(strings.ToLower(v.Key), "version") {
		return append(found, number.Between(doc.Text, v.Start, v.End, nil)...)
	}
	for i := range v.Members {
		found = jsonNumbers(doc, &v.Members[i], found)
	}
	return found
}

var patterns = sync.OnceValue(func() (p struct{ code, notFigure, numbered, measure *regexp.Regexp }) {
	const (
		month     = `(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)(?:uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?\.?`
		year      = `(?:19|20)\d\d`
		dotted    = `\d+(?:\.\d+)*`
		versioned = `[A-Za-z][\w.+-]*\s?(?:[<>≥]=?\s?|\s)\d+(?:\.\d+)+\+?`
		reference = `figures?|fig\.|tables?|sections?|sec\.|chapters?|appendix|equations?|eq\.|steps?|pages?|pp?\.|lines?|part|phase|issues?|` +
			`ports?|rfc|iso|ieee|pep|pr|no\.|vol\.|versions?|release|commit|chrom(?:e|ium)|firefox|driver`
		product = `go|golang|python|node(?:\.js)?|deno|bun|java|jdk|rust|ruby|php|perl|julia|typescript|gcc|clang|llvm|cuda|cudnn|rocm|` +
			`pytorch|torch|tensorflow|jax|numpy|scipy|pandas|polars|scikit-learn|sklearn|transformers|vllm|spacy|duckdb|sqlite|postgres(?:ql)?|mysql|` +
			`docker|git|jq|ubuntu|debian|fedora|windows|macos|ios|android|linux|apache|licen[cs]e|cc.by(?:.sa|.nc)*|gpl|bsd|cc0|tls|http|unicode|` +
			`gpt|claude|sonnet|opus|haiku|gemini|gemma|llama|qwen|grok|phi`
	)
	p.code = regexp.MustCompile(`^\s*(?:[$#>] |//|\w+\(|["'][\w.-]+["']:)|[;{}]\s*$|:=|\w\(\)|\w\.\w+\(|\s--?[a-z][\w-]*[ =]`)
	p.notFigure = regexp.MustCompile(strings.Join([]string{
		`[a-z]+://\S+|www\.\S+|\S+@\S+|10\.\d{4,}/\S+|arXiv:\s?\S+|IS[BS]N(?:-1[03])?:?\s[\d-]+`,   // addresses
		`[\w./-]*[\w/]\.(?:md|jsonl?|csv|tsv|txt|py|go|ya?ml|html|png|gz|sh|js|ts|pdf)\b(?::\d+)*`, // file names
		`\d+(?:\.\d+){2,}(?:[-+:][\w.]+)?|\d+\.x\b|\d+\.\d+\+(?:\s|$)|\w[=~]=` + dotted,            // versions
		`(?i:\b(?:tested with|built with|requires|depends on))\s` + versioned + `(?:(?:,|,? and|,? or)\s` + versioned + `)*`,
		year + `[-/]\d\d?(?:[-/]\d\d?)?\b|\b\d\d?/\d\d?/` + year + `|\b\d\d?:\d\d(?::\d\d)?\b`, // dates and times
		`(?:\d\d?\s)?\b` + month + `\s(?:\d\d?,?\s)?` + year + `|\b` + month + `\s\d\d?\b|\b\d\d?\s` + month + `\b`,
		year + `\s?年(?:\s?\d+\s?月)?(?:\s?\d+\s?日)?|\d+\s?月\s?\d+\s?日`,
		`(?:(?i:\b(?:in|since|of|from|until|copyright|al\.,?)\s|©\s?|\(c\)\s|\(|,\s)|(?:\bQ[1-4]|\b\w*[A-Z]{2}|\(\p{Lu}\pL+)\s)` +
			year + `(?:[-–]\d+)?(?:[),;:]|\.\D|\s[A-Z]|\.?[\r\n]|\.?$)`,
		`(?i:\b(?:llama|mistral|qwen|gemma|phi|falcon|olmo|pythia)[\d.]*\s(?:` + dotted + `\s)?)` + dotted + `[BM]\b`, // a model's size is its name
		`[§#]\s?` + dotted + `|[图表第]\s?` + dotted + `|\[\d+(?:,\d+|, \d\b)*\]|(?m:^\(?\d+[.)]\s)`,
		`\b9\d%\s(?:CI|(?:\w+\s)?(?:confidence|credible|interval))|\b\d+[- ](?:bit|shot)\b|\bx(?:86|64)\b`,
	}, "|"))
	p.numbered = regexp.MustCompile(`(?i)\b(?:(?:` + reference + `),?\s[1-9][\d.]*|(?:` + product + `)(?:\s|\s?[<>≥]=?\s?)[1-3]?\d(?:\.\d+)?)$`)
	p.measure = regexp.MustCompile(`^\s?(?:×|/s\b|(?:[nuµm]?s|secs?|seconds|min|minutes|x|times|[KMG]i?B|tokens)\b)`)
	return p
})

// isNumbered tells Table 2 and Python 3.11 from "Python 8.5 s" and "Go 95.2".
func isNumbered(text string, n number.Number) bool {
	return n.Unit == "" && patterns().numbered.MatchString(text[max(0, n.DigitsAt-24):n.DigitsEnd]) && !patterns().measure.MatchString(text[n.End:])
}

// notFigures searches only the lines that have one of the numbers.
func notFigures(text string, numbers []number.Number) []document.Span {
	var spans []document.Span
	end := 0
	for _, n := range numbers {
		if n.DigitsAt < end {
			continue
		}
		start := strings.LastIndexByte(text[:n.DigitsAt], '\n') + 1
		line, _, _ := strings.Cut(text[start:], "\n")
		for _, found := range patterns().notFigure.FindAllStringIndex(line, -1) {
			spans = append(spans, document.Span{Start: start + found[0], End: start + found[1]})
		}
		end = start + len(line)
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

// endsName tells the digits of GPT-4 and NDCG@10 from those of x5 and 2s-5s.
func endsName(text string, digitsAt int) bool {
	head := strings.TrimRight(text[max(0, digitsAt-64):digitsAt], "0123456789.-")
	last, _ := utf8.DecodeLastRuneInString(head)
	isUnit := len(head) >= 2 && isDigit(rune(head[len(head)-2])) && strings.ContainsRune("xskKMB", last) || strings.HasSuffix(head, "ms")
	return (number.IsLatin(last) || last == '_' || last == '@') && !strings.HasSuffix(head, " x") && !isUnit
}

// isPartOfName tells the digits of GPT-4, 3rd, 7f3a and 007 from 348s and 2.5x.
func isPartOfName(text string, n number.Number) bool {
	if endsName(text, n.DigitsAt) {
		return true
	}
	tail := text[n.DigitsEnd:]
	word := tail[:len(tail)-len(strings.TrimLeftFunc(tail, number.IsLatin))]
	next, _ := utf8.DecodeRuneInString(tail[len(word):])
	return next == '_' || word != "" && word != "x" && isDigit(next) || slices.Contains([]string{"st", "nd", "rd", "th", "D", "xx"}, word) ||
		len(n.Digits) > 1 && n.Digits[0] == '0' && isDigit(rune(n.Digits[1])) || n.Digits == "0" && strings.HasPrefix(word, "x")
}
