package printed

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pubcheck/internal/data/document"
)

func parse(t *testing.T, source string) *document.Document {
	t.Helper()
	doc, err := document.Parse(document.Markdown, source)
	if err != nil {
		t.Fatal(err)
	}
	return doc
}

func TestRead(t *testing.T) {
	doc := parse(t, `<table>
<tr><th>Family<th>Size<th colspan=2>Accuracy (%) ↑
<tr><th><th><th>Dev<th>Test
<tr><th colspan=4>Open
<tr><td>a<td>small<td>97.0 [95.0, 98.7]<td>0.85 F1
<tr><td><td>large<td>63% ± 4<td>-
<tr><td>Closed<td><td><td>
<tr><td>Family<td>Size<td colspan=2>Accuracy (%) ↑
<tr><td>b<td>large<td>1<td>2
</table>`)
	table := Read(doc, doc.Tables[0], Shape{})
	if last := table.Columns[3]; !slices.Equal(Texts(last.Headers), []string{"Accuracy (%) ↑", "Test"}) || last.Scale != 0.01 {
		t.Errorf("the last column is %+v", last)
	}
	var rows []string
	for r, labels := range table.Labels(table.Stub) {
		if row := table.Rows[r]; !row.IsGroup {
			var values []float64
			for _, n := range Numbers(doc, table.Cell(row.Index, 2).Span, nil) {
				values = append(values, n.Value())
			}
			rows = append(rows, fmt.Sprint(row.Group.Text, Texts(labels), values))
		}
	}
	if want := []string{"Open[a small] [97 95 98.7]", "Open[a large] [0.63 0.04]", "Closed[b large] [1]"}; !slices.Equal(rows, want) {
		t.Errorf("got %q, want %q", rows, want)
	}
}

func TestForms(t *testing.T) {
	for _, c := range []struct {
		a, b         string
		folds, plain bool
	}{
		{"JSON compact†", "json_compact", true, true}, {"Acc@CI (↑)", "acc@ci", false, true}, {"Coef.", "coef", false, true},
		{"Game-AI ↑", "game ai", false, true}, {"n = 3", "n=3", false, true}, {"Cohen’s d", "Cohen's d", false, true},
		{"en→de", "en←de", false, false}, {"-5", "5", false, false}, {"10⁻³", "10⁻⁴", false, false}, {"1.5", "15", false, false},
	} {
		if folds, plain := Fold(c.a) == Fold(c.b), Plain(c.a) == Plain(c.b); folds != c.folds || plain != c.plain {
			t.Errorf("%q and %q: fold alike %v, plain alike %v", c.a, c.b, folds, plain)
		}
	}
}

// Each text marks the numbers that are results with a star after the word.
func TestFigures(t *testing.T) {
	for _, marked := range []string{
		"see https://example.org/99, run7.csv:12, 10.1000/182, arXiv: 2501.15000 or ISBN 0-306-40615-2 for 12* more",
		"Python 3.11, v1.4.2, torch>=2.1 and CC BY 4.0; Python 8.5* s, Go 95.2*",
		"Tested with fastthing 0.4 and other>=2.1, we got 0.4*",
		"on 2026-08-17 at 10:30, March 3, 2026 or 2026 年 3 月; 17* in all",
		"(Smith 2021), since 2019. In 2000* steps",
		"Table 2, §4.1, #12 and [3] show: (1) a gain of 2.5x*, and (2) page 7* tokens",
		"Mistral 7B, Llama 3.1 8B and tinylm:7b read 7B* tokens",
		"95% CI, 5-shot, 8-bit, GPT-4, the 3rd, 7f3a and 007 give 95%*",
		"| # | Top 5 |\n|-|-|\n| 1 | [94.8*](r.csv) |\n| 2 | `7`* |",
	} {
		var got, want []string
		for word := range strings.FieldsSeq(strings.NewReplacer("[", " ", "`", "").Replace(marked)) {
			if starred, _, ok := strings.Cut(word, "*"); ok {
				want = append(want, strings.TrimRight(starred, "xB%"))
			}
		}
		for _, n := range Figures(parse(t, strings.ReplaceAll(marked, "*", "")), nil) {
			got = append(got, n.Digits)
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s: got %q", marked, got)
		}
	}
}
