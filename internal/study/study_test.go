package study

import (
	"os"
	"reflect"
	"strings"
	"testing"

	whatwg "github.com/nlnwa/whatwg-url/url"

	"pubcheck/internal/testkit"
	"pubcheck/internal/text/digest"
	"pubcheck/internal/text/wtf8"
)

// The vectors of docs/studies.md, computed with other tools.
func TestVectors(t *testing.T) {
	text := "Boil vinegar 😀 in it. 水垢"
	got := []any{wtf8.Units(text), Hash([]byte(text)), digest.Blake3([]byte(text)), BlockID("https://example.org/kettle", 0)}
	want := []any{25, "6886bf4067a58014", "62690c96e1f702171cfa3bcab6edc85ee9854377440732d8b16685f87d534b69", "b_f7412240e93a"}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	splits := Splits("v1", []Task{{ID: "gn-01"}, {ID: "gn-02"}, {ID: "gn-03"}, {ID: "dc-01", Profile: "docs_code"}})
	if want := map[string]string{"gn-01": Calibration, "gn-03": Calibration, "gn-02": Test, "dc-01": Calibration}; !reflect.DeepEqual(splits, want) {
		t.Errorf("got %v, want %v", splits, want)
	}
	for raw, want := range map[string]string{
		"HTTPS://Example.ORG:443/a/./b/#top":        "https://example.org/a/b",
		"https://example.org":                       "https://example.org/",
		"https://example.org/a//":                   "https://example.org/a/",
		"https://example.org/a/?":                   "https://example.org/a/?",
		"https://example.org/s?q=a b~":              "https://example.org/s?q=a%20b~",
		"https://example.org/s?q=a b~&UTM_Source=x": "https://example.org/s?q=a+b%7E",
		"https://example.org/s/?ref=x":              "https://example.org/s",
		"https://example.org/s?q=%FF%&from=x":       "https://example.org/s?q=%EF%BF%BD%25",
		"https://例子.example/路":                      "https://xn--fsqu00a.example/%E8%B7%AF",
		"example.org/a/#top":                        "example.org/a/#top",
	} {
		if got := CanonicalURL(raw); got != want {
			t.Errorf("%s: got %s, want %s", raw, got, want)
		}
	}
}

func TestCanonicalURLAgreesWithReference(t *testing.T) {
	raw, err := os.ReadFile(testkit.Shared(t, "reference", "urls.json"))
	var pairs []map[string]string
	if err != nil || Decode(raw, &pairs) != nil || len(pairs) == 0 {
		t.Fatal("no pairs", err)
	}
	for _, pair := range pairs {
		if got := CanonicalURL(pair["input"]); got != pair["output"] {
			t.Errorf("%q: got %q, want %q", pair["input"], got, pair["output"])
		}
	}
}

func FuzzPlainPathAgreesWithParser(f *testing.F) {
	for _, rest := range []string{"a.org/b?c=d", "a.0x1/", "1.2.3.4/", "a..b/|[]", "a/./b", "a/%2E%2e/b", "xn--a/", "-a-.b/?/..", "a/c|/..;", "a/%"} {
		f.Add(rest)
	}
	f.Fuzz(func(t *testing.T, rest string) {
		href, _, _ := strings.Cut("http://"+rest, "#")
		path, plain := plainPath(href)
		if parsed, err := whatwg.Parse(href); plain && (err != nil || parsed.Href(true) != href || parsed.Pathname() != path) {
			t.Errorf("%q is taken as plain, but parses as %v, %v", href, parsed, err)
		}
	})
}

func TestFindTellsStudiesFromOtherResults(t *testing.T) {
	if found := Find([]string{"results/a/meta.json", "data/labels.train/a.json", "mydata/labels.v1/a.json", "tasks/tasks.valid.jsonl"}); len(found) > 0 {
		t.Errorf("found %+v", found[0])
	}
	found := Find([]string{"tasks/tasks.v1.jsonl", "data/runs/r/results.jsonl", "results/old/data/labels.v2/a.json.gz", "results/old/results/s/meta.json"})
	if len(found) != 2 || len(found[0].Files) != 2 || found[0].Runs[0].Rows == "" ||
		found[1].Root != "results/old/" || found[1].Sets[0].Labels["a"] == "" || found[1].Runs[0].Name != "s" {
		t.Errorf("found %+v", found)
	}
}
