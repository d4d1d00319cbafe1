package claim

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"testing/fstest"

	"pubcheck/internal/config"
	"pubcheck/internal/data/document"
	"pubcheck/internal/output"
	"pubcheck/internal/verify/query"
)

// find matches a template whose placeholder {key} is a label, and whose others are numbers.
func find(source, text string) []occurrence {
	t := parseTemplate(source)
	for i, p := range t.parts {
		if p.text == "key" {
			t.parts[i].column = 1
		}
	}
	keys := &vocabulary{values: map[string]string{}}
	for _, label := range []string{"gpt-4", "a", "a b"} {
		keys.add(label, label)
	}
	m := matcher{template: t, keys: map[int]*vocabulary{1: keys.withLabels(labels{})}, nullable: map[int]bool{0: true}}
	return m.findAll(text, []document.Span{{End: len(text)}})
}

func TestTemplates(t *testing.T) {
	for _, c := range []struct{ template, text, want string }{
		{"{n} runs", "126 runs, v1.5 runs, 1.2.3 runs, -2 runs", "126 -2"},
		{"{a} {b}", "123", ""},
		{"T{n}", "T16", "16"},
		{"top 5 {n}", "top 50", ""},
		{"{n} Models", "5 Models, 5M Models", "5 5e+06"},
		{"{n} K-means", "5 K-means", "5"},
		{"{a}-{b}%", "95-100%", "95 100"},
		{"{a} +/- {b}", "63% +/- 4", "0.63 0.04"},
		{"{a}/{b}", "3/4K", "3 4000"},
		{"a {*} {n}%", "a b\nc 5%", ""},
		{"a {*} {n}%", "a b\rc 5%", "5"},
		{"提升{n}", "提升-3%", "-0.03"},
		{"{key} {*} {n}", "A_b x 1\ngpt-4o 2\ngpt-4-mini 3\nGPT 4 4", "a b 1 gpt 4 4"},
	} {
		var got []string
		for _, o := range find(c.template, c.text) {
			for _, captured := range o.captures {
				if captured.number != nil {
					got = append(got, fmt.Sprint(captured.number.Value()))
				} else {
					got = append(got, captured.label)
				}
			}
		}
		if strings.Join(got, " ") != c.want {
			t.Errorf("%q in %q: got %q, want %q", c.template, c.text, got, c.want)
		}
	}
}

// Without its memory of failures this search would not end.
func TestWildcardsDoNotMultiply(t *testing.T) {
	if found := find("a{*}a{*}a{*}a{*}a{*}b", strings.Repeat("a ", 50_000)); len(found) > 0 {
		t.Errorf("found %v", found)
	}
}

// Whatever a table prints, one update makes it agree.
func TestUpdateMendsAnyTable(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	styles := []string{"0", "**0.00**", "+0.0%", "`0,000`", "−0.0K", "<i>0</i>.00 s", "0.0e-3", "~.0", "0.0×10⁻⁵", "0 million"}
	text := "| k | v |\n|-|-|\n"
	result := query.Result{Columns: []string{"k", "v"}}
	for row := range int64(300) {
		text += fmt.Sprintf("| %d | %s |\n", row, strings.Replace(styles[random.IntN(len(styles))], "0,", "1,", 1))
		result.Rows = append(result.Rows, []any{row, (2 + random.Float64()) * float64(1-row%2*2) * 1e7})
	}
	claims := []config.Claim{{SQL: "q", Table: &config.Axes{Rows: []string{"k"}}}}
	cfg := &config.Config{Claims: []config.Named[[]config.Claim]{{Name: "a.md", Value: claims}}}
	k := Open(t.Context(), fstest.MapFS{"a.md": {Data: []byte(text)}}, cfg)
	k.queries.answers["q"] = query.Answer{Result: result}
	agreeing := func() int {
		k.Check(t.Context(), NewAccepts(cfg), false)
		return (&output.Result{Figures: k.Figures(false)}).Tally(output.OK)
	}
	before := agreeing()
	changes, err := k.Update(func([]document.File) error { return nil })
	if after := agreeing(); err != nil || before != 0 || after != 300 || len(changes) != 300 {
		t.Errorf("%d agreed before and %d after %d changes: %v", before, after, len(changes), err)
	}
}

func FuzzTemplate(f *testing.F) {
	f.Add("{key} {*} {a} ±{b} ({{c})", "GPT-4 ██ 63.1% ±4.5 ({c})\na b n/a")
	f.Fuzz(func(t *testing.T, source, text string) {
		end := 0
		for _, o := range find(source, text) {
			at := o.Start
			for _, captured := range o.captures {
				if captured.Start < at || captured.End > o.End {
					t.Fatalf("capture %+v lies outside %+v", captured, o.Span)
				}
				at = captured.End
			}
			if o.Start < end || o.End > len(text) {
				t.Fatalf("occurrence %+v overlaps", o.Span)
			}
			end = o.End
		}
	})
}

// Whatever a document prints, checking and updating it ends without a panic.
func FuzzSentences(f *testing.F) {
	f.Add("{m} scored {v}", "# T\n- a scored 1 500 ms, b (7B) scored 2×10⁻³ and Llama 3 scored four")
	f.Fuzz(func(t *testing.T, template, source string) {
		claims := []config.Claim{{SQL: "q", Text: []string{template}, Labels: map[string]string{"four": "4"}}}
		cfg := &config.Config{Units: map[string]float64{"ms": 1}, Claims: []config.Named[[]config.Claim]{{Name: "a.md", Value: claims}}}
		k := Open(t.Context(), fstest.MapFS{"a.md": {Data: []byte(source)}}, cfg)
		k.queries.answers["q"] = query.Answer{Result: query.Result{Columns: []string{"m", "v"}, Rows: [][]any{{"a", -7.5}, {"b", nil}}}}
		k.Check(t.Context(), NewAccepts(cfg), true)
		if len(k.Unread) == 0 && len(k.Figures(false)) == 0 {
			t.Fatal("it passed without a figure")
		}
		_, _ = k.Update(func([]document.File) error { return nil }) // it may refuse
	})
}

func FuzzTable(f *testing.F) {
	f.Add("<table><tr><th rowspan=2>k<th colspan=2>x<tr><th>1<th>2<tr><td>a<td>1<td>2</table>\n\n|k|v|\n|-|-|\n|a|1|\n||2|")
	f.Fuzz(func(t *testing.T, source string) {
		doc, err := document.Parse(document.Markdown, source)
		if err != nil {
			return
		}
		uncovered(doc, nil, nil)
		for _, axes := range []config.Axes{
			{Rows: []string{"k"}}, {Columns: []string{"k"}}, {Rows: []string{"k", "c"}}, {Rows: []string{"k"}, Columns: []string{"c", "n"}},
		} {
			c := check{claim: &config.Claim{Table: &axes}, doc: doc, outline: newOutline(doc), result: query.Result{
				Columns: []string{"k", "c", "n", "v"}, Rows: [][]any{{"a", "x", int64(1), 1.0}},
			}}
			if err := c.run(placedClaim{}); err != nil || len(c.figures) == 0 {
				t.Fatalf("%v passed without a figure: %v", axes, err)
			}
		}
	})
}
