package document

import (
	"strings"
	"testing"
	"testing/fstest"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
)

func parse(t *testing.T, format Format, source string) *Document {
	t.Helper()
	doc, err := Parse(format, source)
	if err != nil {
		t.Fatal(err)
	}
	return doc
}

func TestRenderedText(t *testing.T) {
	for source, want := range map[string]string{
		"*a* **b** `c*` [d](e) ![f](g) ~~h~~ <https://example.org>":    "a b c* d h https://example.org",
		"1[^n] 2<sup>a</sup> 3† 4¹ 5<sub>6</sub>":                      "1 2 3 4 5 6",
		`&lt;5 &amp; &#37; \* &bogus; a&nbsp;b<br>c AT&T &plusmn4`:     "<5 & % * &bogus; a b c AT&T ±4",
		"2×10<sup>-3</sup> 10⁻³ 10<sup>a</sup> 110² top10<sup>1</sup>": "2×10^-3 10⁻³ 10 110 top10",
		"95~100 and 80~90, 2**10":                                      "95~100 and 80~90, 2**10",
		"**（一）**的":                                                     "（一）的",
		"# a\r\n\r\nb\r\nc\r\n\r\n- d\r\n- e":                          "a\n\nb\rc\n\nd\ne",
		"a\r\rb":                                                       "a\n\nb",
		"```\r\n**a**  &lt;\r\nb\r\n```":                               "**a**  &lt;\nb",
		"|a|b|\n|-|-|\n||`x\\|y`|":                                     "a | b\n | x|y",
		"> <table>\n> <tr><td>1\n> <td>2</table>":                      "1 | 2",
		"---\nscore: 0.5\n---\na":                                      "---\nscore: 0.5\n---\n\na",
		"a[^1]\n\n[^1]: 42%":                                           "a\n\n42%",
	} {
		if got := strings.TrimSpace(parse(t, Markdown, source).Text); got != want {
			t.Errorf("%q\n got %q\nwant %q", source, got, want)
		}
	}
}

func TestPosition(t *testing.T) {
	source := "# é\r\n\r\n" + strings.Repeat("é", 2000) + " &amp; **42**"
	doc := parse(t, Markdown, source)
	if place := doc.Place(strings.Index(doc.Text, "42")); place.Line != 3 || place.Column != 2010 {
		t.Errorf("got %d:%d", place.Line, place.Column)
	}
}

func TestSpansFillTheGrid(t *testing.T) {
	doc := parse(t, HTML, `<table><tr><td rowspan=2>a<td colspan=2>b<tr><td>c<td rowspan=0>d<tr><td><table><td>e</table><td>f</table>`)
	var rows []string
	for _, row := range doc.Tables[0].Rows {
		text := ""
		for _, cell := range row {
			text += strings.TrimSpace(doc.Slice(cell.Span))
		}
		rows = append(rows, text)
	}
	if got := strings.Join(rows, " "); got != "abb acd efd" || len(doc.Tables) != 2 {
		t.Errorf("got %q in %d tables", got, len(doc.Tables))
	}
}

func TestRewriteKeepsEveryOtherByte(t *testing.T) {
	const before, after = "😀 é\r\n\r\n**9**.5&#37; x\r\n", "😀 é\r\n\r\n**12**.0&#37; x\r\n"
	for _, e := range []encoding.Encoding{
		unicode.UTF8, unicode.UTF8BOM, unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), unicode.UTF16(unicode.BigEndian, unicode.UseBOM),
	} {
		stored, _ := e.NewEncoder().Bytes([]byte(before))
		want, _ := e.NewEncoder().Bytes([]byte(after))
		if got := rewrite(t, "a.md", string(stored), "9.5", "12.0"); got != string(want) {
			t.Errorf("%v: got %q", e, got)
		}
	}
}

// open reads the first of some files, given as name, content, name, content.
func open(files ...string) (*Document, error) {
	fsys := fstest.MapFS{}
	for i := 0; i < len(files); i += 2 {
		fsys[files[i]] = &fstest.MapFile{Data: []byte(files[i+1])}
	}
	return Open(fsys, files[0])
}

func mustOpen(t *testing.T, files ...string) *Document {
	t.Helper()
	doc, err := open(files...)
	if err != nil {
		t.Fatalf("%q: %v", files[1], err)
	}
	return doc
}

// rewrite replaces the last place where a document prints some text. It gives "" if that cannot be edited.
func rewrite(t *testing.T, name, source, old, with string) string {
	t.Helper()
	doc := mustOpen(t, name, source)
	at := strings.LastIndex(doc.Text, old)
	if at < 0 {
		t.Fatalf("%q does not print %q but %q", source, old, doc.Text)
	}
	edit := Edit{doc, Span{at, at + len(old)}, with}
	if !doc.Editable(Span{edit.End - len(strings.TrimLeft(old, "+-")), edit.End}, edit) {
		return ""
	}
	files, err := Rewrite([]Edit{edit, edit})
	if err != nil {
		t.Fatal(err)
	}
	return string(files[0].Data)
}

func TestLimits(t *testing.T) {
	for format, source := range map[Format]string{
		Markdown: strings.Repeat(">", 1000),
		HTML:     "<table><tr>" + strings.Repeat("<td colspan=1000 rowspan=0>", 100) + strings.Repeat("<tr>", 100),
		JSON:     strings.Repeat("[", 1<<20),
	} {
		if _, err := Parse(format, source); err == nil || !strings.Contains(err.Error(), "limit") {
			t.Errorf("format %d: got %v", format, err)
		}
	}
	wide := strings.Repeat("|a", 2000) + "\n" + strings.Repeat("|-", 2000) + strings.Repeat("\nx", 2000)
	if _, err := Parse(Markdown, wide); err == nil || !strings.Contains(err.Error(), "1,000,000 cells") {
		t.Errorf("short rows under a wide header: got %v", err)
	}
}

func FuzzParse(f *testing.F) {
	f.Add("# a\n|b|c|\n|-|-|\n|1&lt;|`2`[^1]|\n\n<table><td rowspan=2>3<sup>4</table> <a@example.org>\n> - **5**\\.")
	f.Add(`{"a": [1, NaN, "\u00b1\ud83d\ude00\n"], "b": {}}`)
	f.Add(`{"cells": [{"cell_type": "markdown", "source": ["# 1\n", "\u00b12"]},
		{"cell_type": "code", "outputs": [{"text": "m  a\nx  1\n"}, {"data": {"text/html": "<td>3"}}]}]}`)
	f.Add("```\n     a  b\nk\nx  1.5 -2\n---\n| y | 3 |\n```")
	f.Fuzz(func(t *testing.T, source string) {
		for _, format := range []Format{Markdown, HTML, JSON, Notebook} {
			doc, err := Parse(format, source)
			if err != nil {
				continue
			}
			for _, e := range doc.Elements {
				doc.Slice(e.Span)
			}
			for at := range len(doc.Text) {
				// --update relies on this: a digit maps to itself, or to the entity or escape that spells it.
				from := doc.runs.sourceOf(at, at+1)
				if spelt := source[from.Start:from.End]; isDigit(doc.Text[at]) && spelt != doc.Text[at:at+1] && !strings.ContainsAny(spelt, `&\`) {
					t.Fatalf("format %d: the digit at %d maps to %q", format, at, spelt)
				}
				doc.Place(at)
			}
		}
	})
}
