package extract

import (
	"errors"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf8"

	"pubcheck/internal/study"
	"pubcheck/internal/testkit"
	"pubcheck/internal/text/wtf8"
)

// filler is long enough for its element to count as content. Cases write it as ~.
const filler = "The night crew counted the brass hinges and the mooring ropes in light rain."

func TestHTML(t *testing.T) {
	cases := []struct{ name, host, source, want string }{
		{"implied ends", "", "<body>~<ul><li>a<li>b</ul><p>c<p>d</body>", "~\n\na\n\nb\n\nc\n\nd"},
		{"an unclosed tag dissolves the body", "", "<!DOCTYPE html><html><title>T</title><body><span>~</body></html>", "<!DOCTYPE html>T~"},
		{"end tags keep their case", "", "<main><DIV>~</div>x</main>", "~x"},
		{"a repeated tag closes", "", "<div>~<H3>a<h3>b</h3><span><span>c", "~\na\n\nb\nc"},
		{"comments end only at -->", "", "~<!-- a --!> b -->c<!-->d", "~c<!-->d"},
		{"CDATA is text", "", "~<![CDATA[<b>x</b>]]>", "~<![CDATA[<b>x</b>]]>"},
		{"quotes hide > before a boundary", "", `~<i a="x>y">1</i><i a="x>y"b>2</i>`, `~1y"b>2`},
		{"what is no tag is text", "", "~<a=b> <?x <b>y</b> </ z>", "~<a=b> <?x y </ z>"},
		{"title is an ordinary element", "", "<title>a<b>c</b></title>~", "ac~"},
		{"raw text ends at its exact tag", "", "<body>~<script>a</SCRIPT>b</script>c</body>", "~c"},
		{"code text", "", "~<pre>\n<b>a</b> &amp;lt;<br>b\n</pre><code>c<i>d</i></code>", "~\n```\na &lt;\nb\n```\n`cd`"},
		{"links and images", "", `~<a HREF='HTTP://example.org/?a&copy'> x </a><a href=/y>y</a><a href=https://example.org></a><img alt="" alt=z>`, "~[x](HTTP://example.org/?a©)y[图片: z]"},
		{"a br in mixed case hides its children", "", "~<a>x<Br>y</Br>z</a>", "~x\nz"},
		{"depth", "", "<main>~" + strings.Repeat("<u>", 39) + "a<u>b" + strings.Repeat("</u>", 40) + "</main>", "~a"},
		{"clean-up order", "", "~\n\n\n\n \n\t\nx \r\ny", "~\n\n\n\nx \ny"},
		{"only the first match is tried", "", "<body>a<article>b</article><article>~</article></body>", "a\nb\n\n~"},
		{"furniture goes", "", "<main>~<footer>f</footer></main>", "~"},
		{"furniture stays on a known site", "gist.github.com", `x<div class="a markdown-body">~<footer>f</footer></div>`, "~\nf"},
		{"a look-alike host has no rule", "notgithub.com", `x<div class="markdown-body">~</div>`, "x\n~"},
		{"JSON-LD", "", `<script type="application/ld+json">{</script><script type="application/ld+json">[1,{"articleBody":" ~&amp;"}]</script>`, "~&"},
		{"short pages fall back to the source", "", "<p>a &amp;\n b</p><script>c</script>", "a &amp; b c"},
	}
	expand := strings.NewReplacer("~", filler).Replace
	for _, c := range cases {
		text, err := Response([]byte(expand(c.source)), "text/html", c.host)
		if got := strings.ReplaceAll(text, filler, "~"); err != nil || got != c.want {
			t.Errorf("%s: got %q (%v), want %q", c.name, got, err, c.want)
		}
	}
}

func TestDecodingAndKinds(t *testing.T) {
	for _, c := range []struct{ contentType, body, want string }{
		{"", "\xef\xbb\xbf a\r\nb\r", " a\nb\r"},
		{"text/plain", "\xd6\xd0\xfc\xdf", "中\ue3ea"},
		{`text/plain; charset="latin1"`, "\xd6\xd0", "中"},
		{"text/plain; Charset=ISO-8859-1", "\x80\x9d", "€\u009d"},
		{"text/plain; charset=nonsense", "\xd6a", "\ufffda"},
		{"application/octet-stream", "< !DOCTYPE x><p>a", "a"},
		{"application/json", strings.Repeat("a", maxUnits+1), strings.Repeat("a", maxUnits) + "\n\n(Content truncated at 200000 characters.)"},
	} {
		if text, err := Response([]byte(c.body), c.contentType, ""); err != nil || text != c.want {
			t.Errorf("%s: got %.40q (%v), want %.40q", c.contentType, text, err, c.want)
		}
	}
	if _, err := Response([]byte("%PDF"), "application/pdf", ""); !errors.Is(err, errNotText) {
		t.Errorf("a PDF gave %v", err)
	}
}

func TestTangledMarkupIsRefusedAndDeepMarkupIsNot(t *testing.T) {
	if _, err := Response([]byte(filler+strings.Repeat("<pre>", 100_000)+"</pre>"), "text/html", ""); !errors.Is(err, ErrTangled) {
		t.Errorf("got %v", err)
	}
	if text, err := Response([]byte(strings.Repeat("<u>a<s>", 100_000)), "text/html", ""); err != nil || len(text) != 100_000 {
		t.Errorf("got %d bytes (%v)", len(text), err)
	}
}

func TestPagesOfTheHarvester(t *testing.T) {
	names, _ := filepath.Glob(filepath.Join(testkit.Shared(t, "reference", "pages"), "*.json"))
	if len(names) < 34 {
		t.Fatalf("%d cases", len(names))
	}
	for _, name := range names {
		var want struct {
			URL         string      `json:"url"`
			ContentType string      `json:"contentType"`
			Text        wtf8.String `json:"text"`
		}
		raw, err := os.ReadFile(name)
		body, bodyErr := os.ReadFile(strings.TrimSuffix(name, "json") + "html")
		decodeErr := study.Decode(raw, &want)
		at, urlErr := url.Parse(want.URL)
		if err := errors.Join(err, bodyErr, decodeErr, urlErr); err != nil {
			t.Fatal(err)
		}
		if got, err := Response(body, want.ContentType, at.Hostname()); got != string(want.Text) {
			t.Errorf("%s differs (%v)", filepath.Base(name), err)
		}
	}
}

func FuzzTree(f *testing.F) {
	f.Add(filler + `<p><a href="x>y" '>b</div><pre><code>&amp;<!--</pre><![CDATA[ ]]><Br>x</p`)
	f.Add(`<script type="application/ld+json">{"articleBody":"\ud83d` + filler + `"}</script><img alt="`)
	f.Fuzz(func(t *testing.T, source string) {
		text, err := Response([]byte(source), "text/html", "")
		if err == nil && (!utf8.Valid(wtf8.UTF8(text)) || text != wtf8.Trim(text)) {
			t.Errorf("got %q", text)
		}
		for n := range (&reader{effort: maxEffort}).parse(source).walk() {
			if n.next != nil && n.next.previous != n || n.last != nil && n.last.next != nil || !strings.Contains(source, n.text) {
				t.Fatal("the tree is broken")
			}
		}
	})
}
