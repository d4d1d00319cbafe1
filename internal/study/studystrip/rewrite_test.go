package studystrip

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"pubcheck/internal/config"
	"pubcheck/internal/data/field"
	"pubcheck/internal/scan/private"
	"pubcheck/internal/strip"
	"pubcheck/internal/study"
	"pubcheck/internal/testkit"
)

const (
	snapshotPath = "data/candidates.v1/a.json"
	aPage        = `{"blocks":[{"end":3,"hash":"a9993e364706816a","start":0,"text":"abc"}],"text":"abc 😀","title":"T"}`
	onePage      = `{"pages":[` + aPage + `]}`
)

func stripped(t testing.TB, snapshot string) (string, error) {
	raw, out := t.TempDir(), t.TempDir()
	testkit.WriteFile(t, filepath.Join(raw, snapshotPath), snapshot)
	_, err := strip.Run(context.Background(), strip.Options{Raw: raw, Out: out, Config: &config.Config{}, Layout: Layout{}})
	if err != nil {
		return "", err
	}
	return string(testkit.Must(os.ReadFile(filepath.Join(out, snapshotPath)))), nil
}

func FuzzSnapshotComesOutAsJSONWithoutText(f *testing.F) {
	for _, seed := range []string{
		onePage, onePage[:40], `{"pages":[{"text":{"text":""},"blake3":1},[]]}`,
		`{ "pages" : [ { "title" : "" , "text":"" } ] }`, `{"taskId":[{"text":"a"}]}`,
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, raw string) {
		out, err := stripped(t, raw)
		if err != nil {
			return
		}
		isJSON := study.FindText([]byte(out), true, func(text study.Text) {
			if text.Kind < study.LongString {
				t.Errorf("text is left in %s", out)
			}
		})
		if !isJSON {
			t.Errorf("not JSON: %s", out)
		}
	})
}

func TestBlocksMayComeBeforeTheirPageAndCutAPair(t *testing.T) {
	half := `,{"text":"\ude00","start":5,"end":6.0,"hash":"` + study.Hash([]byte("\ufffd")) + `"}]`
	for _, raw := range []string{onePage, strings.Replace(onePage, `]`, half, 1)} {
		if out, err := stripped(t, raw); err != nil || !strings.Contains(out, `"textLength":6`) {
			t.Errorf("%s, %v", out, err)
		}
	}
}

func TestALargeSnapshotIsStrippedLikeASmallOne(t *testing.T) {
	const count = 30
	page := strings.Replace(aPage, "abc 😀", "abc"+strings.Repeat(" ", 100_000), 1)
	snapshot := func(page string, count int) string {
		return `{"html":"","pages":[` + strings.Repeat(page+",", count-1) + page + `],"taskId":"a"}`
	}
	small := testkit.Must(stripped(t, snapshot(page, 1)))
	published := small[strings.Index(small, "[")+1 : strings.LastIndex(small, "]")]
	want := strings.Replace(snapshot(published, count), `"html":"",`, "", 1) + "\n"
	if got, err := stripped(t, snapshot(page, count)); err != nil || got != want {
		t.Errorf("%v: %s", err, got)
	}
	wrong := strings.Replace(snapshot(page, count), `],"taskId"`, `,{"text":1}],"taskId"`, 1)
	if _, err := stripped(t, wrong); err == nil || !strings.Contains(err.Error(), "at /pages/30/text") {
		t.Errorf("got %v", err)
	}
}

func TestPrivateTexts(t *testing.T) {
	raw := fstest.MapFS{
		snapshotPath:      {Data: []byte(onePage)},
		"restored/a.json": {Data: []byte(`{"blocks":[{"blockId":"b_1","hash":"","text":"block"}]}`)},
		"crawl/a.jsonl":   {Data: []byte(`{"body":"hashed","more":{"a":["dropped"]},"id":"public"}`)},
		"crawl/b.jsonl":   {Data: []byte(`{"body":"cut`)},
		"tsconfig.json":   {Data: []byte(`{// a comment`)},
	}
	rule := config.StripRule{Files: config.Globs{"crawl/*"}, Hash: []string{"/body"}, Drop: []string{"/more"}, Keep: []string{"/id"}}
	rules := testkit.Must(field.Compile(&config.Config{Strip: []config.StripRule{rule}}))
	harvest := private.Harvest{FS: raw, Rules: rules, Layout: Layout{}}
	for name, want := range map[string][]string{
		snapshotPath: {"/pages/0/text abc 😀"}, "restored/a.json": {"/blocks/0/text block"},
		"crawl/a.jsonl": {"/body hashed", "/more dropped"}, "crawl/b.jsonl": nil, "tsconfig.json": nil,
	} {
		var got []string
		err := harvest.Each(t.Context(), name, func(text private.Text) error {
			got = append(got, text.Pointer+" "+string(text.Text))
			return nil
		})
		if (err != nil) != (name == "crawl/b.jsonl") || !slices.Equal(got, want) {
			t.Errorf("%s: got %q, %v", name, got, err)
		}
	}
}

func TestOnlyTheResultsOfASnapshotAreSnippets(t *testing.T) {
	const snippet = "/engineRuns/0/results/3/snippet"
	is := Layout{}.IsSnippet
	if !is("x.zip!top/"+snapshotPath, snippet) || is("data/a.json", snippet) || is(snapshotPath, "/pages/0/title") {
		t.Error("a snippet was missed, or another value taken for one")
	}
}
